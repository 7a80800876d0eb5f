"""The labelled pictures that perception is scored on, and the scoring."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks._corpora import DATA

Box = Sequence[float]  # x, y, width, height

_LEAST_IOU = 0.5
_NEAR_PX = 12  # for a corpus that gives centres and no boxes


@dataclass(frozen=True)
class Labelled:
    """A picture. Only `path` and `workspace` may reach the code that is scored."""

    group: str  # counts are pooled within a group
    path: Path
    workspace: Box | None
    objects: list[dict[str, Any]]
    ignore: list[Box] = field(default_factory=list)

    def counted(self, boxes: Sequence[Box]) -> list[int]:
        """The boxes that are centred inside the workspace and in no region to ignore."""
        return [
            index
            for index, box in enumerate(boxes)
            if (self.workspace is None or _centred_in(box, self.workspace))
            and not any(_centred_in(box, region) for region in self.ignore)
        ]

    def matches(self, boxes: Sequence[Box], centres: Sequence[Box]) -> list[tuple[int, int]]:
        """Pairs of a found object and a labelled one, one to one."""
        counted = self.counted(boxes)
        if not counted or not self.objects:
            return []
        if "box" in self.objects[0]:
            truth = np.array([each["box"] for each in self.objects], float)
            fits = _overlaps(np.array(boxes, float)[counted], truth) >= _LEAST_IOU
        else:
            truth = np.array([each["centroid"] for each in self.objects], float)
            fits = np.linalg.norm(np.array(centres)[counted, None] - truth, axis=2) <= _NEAR_PX
        pairs = zip(*linear_sum_assignment(fits, maximize=True), strict=True)
        return [(counted[found], true) for found, true in pairs if fits[found, true]]


def photos(data: Path = DATA, corpus: str = "photos") -> Iterator[Labelled]:
    for line in _lines(data / corpus / "labels.jsonl"):
        path = data / corpus / line["file"]
        yield Labelled(line["setup"], path, line["workspace"], line["objects"], line["ignore"])


def shapes(data: Path = DATA) -> Iterator[Labelled]:
    for line in _lines(data / "shapes" / "scenes.jsonl"):
        yield Labelled("shapes", data / "shapes" / line["image"], None, line["truth"])


def tabletop(data: Path = DATA) -> Iterator[Labelled]:
    workspace = json.loads((data / "tabletop" / "recording.json").read_bytes())["workspace"]
    cubes = {
        each["id"]: each["objects"] for each in _lines(data / "tabletop-objects" / "scenes.jsonl")
    }
    for line in _lines(data / "tabletop" / "scenes.jsonl"):
        yield Labelled("tabletop", data / "tabletop" / line["image"], workspace, cubes[line["id"]])


def f1_by_group(
    results: Iterable[tuple[Labelled, Sequence[Box], Sequence[Box]]],
) -> dict[str, float]:
    """Object F1, from each picture with the boxes and the centres that were found in it."""
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for picture, boxes, centres in results:
        both = len(picture.counted(boxes)) + len(picture.objects)
        counts[picture.group] += 2 * len(picture.matches(boxes, centres)), both
    return {group: float(right / both) for group, (right, both) in counts.items()}


def _lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def _centred_in(box: Box, region: Box) -> bool:
    return all(0 <= box[i] + box[i + 2] / 2 - region[i] <= region[i + 2] for i in (0, 1))


def _overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Intersection over union of each pair of boxes."""
    a, b = first[:, None], second[None]
    ends = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    shared = (ends - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(axis=2)
    return shared / (a[..., 2:].prod(axis=2) + b[..., 2:].prod(axis=2) - shared)
