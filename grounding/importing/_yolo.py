"""Detections in YOLO's text files, one for each image.

A line is a class, then a box (centre and size), a box and its keypoints, or a polygon, all in
shares of the image. A detector may add its score, and a tracker then its id. Nothing in a line
says which of these it holds, so that is settled from data.yaml, or from all lines together.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from grounding._errors import InputError
from grounding.importing._detections import Detection, Detections
from grounding.importing._remark import Warn, read_text

_OVERSHOOT = 0.05  # share of the image by which detectors' boxes stray past its edge
_KEYPOINT_REACH = 0.75  # of a box's size, from its centre; a keypoint may lie a little outside
_MOST_POSE_VALUES = 4 + 3 * 133 + 2  # a whole body with face and hands; longer lines are polygons
_CLASS_LISTS = ("classes.txt", "obj.names", "classes.names", "_darknet.labels")
_LEVELS_UP = 2  # a data set's description lies above labels/train, or train/labels


@dataclass(frozen=True)
class _Line:
    place: str
    kind: str
    values: list[float]
    ends_in_count: bool  # a whole number from 1, as a track's id is


def yolo_files(path: Path) -> list[tuple[str, Path]]:
    """The name of each file's image, and the file."""
    folder = path if path.is_dir() else path.parent
    files = sorted(path.rglob("*.[tT][xX][tT]")) if path.is_dir() else [path]
    names = (file.relative_to(folder).with_suffix("").parts for file in files)
    return [
        ("/".join(part for part in parts if part != "labels"), file)
        for parts, file in zip(names, files, strict=True)
        if file.name.lower() not in _CLASS_LISTS and not file.name.startswith(".")
    ]


def read_yolo(files: Sequence[Path], encoding: str | None, warn: Warn) -> list[Detections]:
    """The detections in each of a data set's files."""
    by_file = [list(_lines(file, encoding)) for file in files]
    lines = [line for each in by_file for line in each]
    folders = dict.fromkeys(file.parent for file in files)
    described = {folder: _description(folder, encoding) for folder in folders}
    is_tracked = sum(line.ends_in_count for line in lines) > len(lines) / 2
    keypoints = next((count for _, count in described.values() if count), 0)
    if not keypoints and (keypoints := _keypoint_values(lines, is_tracked)):
        warn(f"{lines[0].place}: read as a box and keypoints, not a polygon")
    return [
        Detections(
            str(file),
            found=[
                _detection(line, str(number), described[file.parent][0], keypoints, is_tracked)
                for number, line in enumerate(own, start=1)
            ],
        )
        for file, own in zip(files, by_file, strict=True)
    ]


def _lines(path: Path, encoding: str | None) -> Iterator[_Line]:
    for number, text in enumerate(read_text(path, encoding).split("\n"), start=1):
        if text.strip() and not text.lstrip().startswith("#"):
            kind, *words = text.split()
            try:
                values = [float(word.replace(",", ".")) for word in words]
            except ValueError:
                values = []
            counts = len(values) > 4 and values[-1] >= 1 and values[-1].is_integer()
            whole = kind.rstrip("0").removesuffix(".") if "." in kind else kind  # 1.0 is class 1
            yield _Line(f"{path}, line {number}", whole, values, counts)


def _description(folder: Path, encoding: str | None) -> tuple[dict[str, str], int]:
    """The classes' names and the count of keypoint values, from the nearest file that has them."""
    for each in (folder, *folder.resolve().parents[:_LEVELS_UP]):
        for file in sorted(each.glob("*.y*ml"), key=lambda file: file.stem != "data"):
            if found := _from_yaml(file, encoding):
                return found
        for file in filter(Path.is_file, (each / name for name in _CLASS_LISTS)):
            names = read_text(file, encoding).split("\n")
            return {str(i): name.strip() for i, name in enumerate(names) if name.strip()}, 0
    return {}, 0


def _from_yaml(path: Path, encoding: str | None) -> tuple[dict[str, str], int] | None:
    import yaml

    try:
        # As text alone, since a class may be named "no" or "1".
        stored: Any = yaml.load(read_text(path, encoding), yaml.BaseLoader)
        if not isinstance(stored, dict) or not stored.keys() & {"names", "kpt_shape"}:
            return None
        names = stored.get("names") or {}
        pairs = enumerate(names) if isinstance(names, list) else names.items()
        keypoints = math.prod(map(int, stored.get("kpt_shape") or [0]))
        return {str(number): str(name) for number, name in pairs}, keypoints
    except (yaml.YAMLError, ValueError, TypeError, AttributeError, RecursionError) as error:
        if path.stem != "data":
            return None  # some other program's
        cause = " ".join(str(error).split())
        raise InputError(f"{path}: not a YOLO data set's description: {cause}") from None


def _without_track(line: _Line, is_tracked: bool) -> list[float]:
    """A last 1 could also be a polygon's corner on the image's edge."""
    is_id = line.ends_in_count and (is_tracked or line.values[-1] > 1 or len(line.values) <= 6)
    return line.values[: -1 if is_id else None]


def _keypoint_values(lines: list[_Line], is_tracked: bool) -> int:
    """How many values after the box are keypoints: x and y, perhaps with a visibility."""
    shortest = min((len(line.values) for line in lines), default=0)
    is_even = all(len(line.values) <= shortest + 1 for line in lines)  # some may have no track
    if not (is_even and 6 <= shortest <= _MOST_POSE_VALUES):
        return 0
    rows = np.array([line.values[:shortest] for line in lines])
    centres, sizes = rows[:, None, :2], rows[:, None, 2:4]
    # A polygon's second corner is near its first, but a box's size is not near its centre.
    apart = np.linalg.norm(sizes - centres, axis=2) > np.linalg.norm(sizes, axis=2) / 2
    for width, trailing in product((3, 2), range(3 if is_tracked else 2)):
        count = shortest - 4 - trailing
        if count < width or count % width:
            continue
        points = rows[:, 4 : 4 + count].reshape(len(rows), -1, width)
        is_unseen = (points[..., :2] == 0).all(axis=2) | (points[..., 2:] < 0.5).any(axis=2)
        is_inside = (np.abs(points[..., :2] - centres) <= _KEYPOINT_REACH * sizes).all(axis=2)
        is_flagged = width == 3 and np.isin(points[..., 2], (0, 1, 2)).all()
        fits = (is_inside | is_unseen).all() and is_inside.any()
        if is_flagged and points[..., 2].max() == 2:
            return count
        if fits and (apart.mean() > 0.5 or _crosses_itself(rows[0, : (4 + count) // 2 * 2])):
            return count
    return 0


def _crosses_itself(values: np.ndarray) -> bool:
    """Whether two edges would cross if these were a polygon's corners, as no outline's do."""
    starts = values[::2] + 1j * values[1::2]
    ends = np.roll(starts, -1)
    along = (ends - starts).conj()[:, None]
    sides = [(along * (points - starts[:, None])).imag for points in (starts, ends)]
    straddles = sides[0] * sides[1] < -1e-12
    return bool((straddles & straddles.T).any())


def _detection(
    line: _Line, name: str, labels: dict[str, str], keypoints: int, is_tracked: bool
) -> Detection:
    if keypoints and len(line.values) >= 4 + keypoints:
        line = replace(line, values=line.values[:4] + line.values[4 + keypoints :])
        line = replace(line, ends_in_count=line.ends_in_count and len(line.values) > 4)
    values = _without_track(line, is_tracked)
    if len(values) < 4 or not all(-_OVERSHOOT <= value <= 1 + _OVERSHOOT for value in values):
        raise InputError(
            f"{line.place}: expected a class, then centre x, centre y, width and height from 0 "
            "to 1; if keypoints follow, give their kpt_shape in a data.yaml beside the labels"
        )
    score = values.pop() if len(values) % 2 else None
    known: dict[str, Any] = {
        "relative": True,
        "label": labels.get(line.kind, line.kind),
        "score": score,
    }
    if len(values) > 4:
        return Detection(line.place, name, None, [values], **known)
    x, y, w, h = values
    return Detection(line.place, name, (x - w / 2, y - h / 2, w, h), **known)
