"""Objects found by the user's own detector, and measuring them in the image."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np

import sensors
from grounding._errors import InputError
from grounding.recording import MAX_OBJECTS
from grounding.recording._objects import scene_fields


@dataclass(frozen=True)
class Detection:
    """A box and perhaps the polygons in it, in pixels or (`relative`) in shares of the image."""

    place: str
    id: str
    box: Sequence[float]  # x, y, width, height
    polygons: Sequence[Sequence[float]] = ()  # each x, y, x, y, …
    relative: bool = False
    label: str | None = None
    score: float | None = None


@dataclass
class Detections:
    """What was found in one image, and the size that the detector took it to have."""

    place: str
    size: tuple[int, int] | None = None
    found: list[Detection] = field(default_factory=list)


def measure(
    rgb: np.ndarray,
    detections: Detections,
    min_score: float,
    workspace: Sequence[int] | None,
    setup: sensors.Setup | None,
) -> list[dict[str, Any]]:
    """The stored form of the detected objects, measured in the image."""
    height, width = rgb.shape[:2]
    if detections.size not in (None, (width, height)):
        raise InputError(
            f"{detections.place}: the boxes are for a picture of {detections.size}, but it is "
            f"{(width, height)}; was it resized, or turned by its EXIF tag?"
        )
    found = [each for each in detections.found if each.score is None or each.score >= min_score]
    if len(found) > MAX_OBJECTS:
        raise InputError(
            f"{detections.place}: {len(found)} boxes are over the limit of {MAX_OBJECTS}; "
            "leave out unsure ones with --min-score"
        )
    left, top, across, down = workspace or (0, 0, width, height)
    objects = []
    for each in found:
        scale = np.array((width, height) if each.relative else (1, 1))
        x, y, w, h = (np.reshape(each.box, (2, 2)) * scale).ravel().round(3).tolist()
        if not (w >= 1 and h >= 1 and 0 <= x + w / 2 <= width and 0 <= y + h / 2 <= height):
            raise InputError(
                f"{each.place}: the box {x:g},{y:g},{w:g},{h:g} (x,y,w,h in pixels) is under a "
                f"pixel in size, or outside the {width}×{height} image"
            )
        if left <= x + w / 2 <= left + across and top <= y + h / 2 <= top + down:
            polygons = [np.reshape(polygon, (-1, 2)) * scale for polygon in each.polygons]
            measured = replace(_measured(rgb, (x, y, w, h), polygons, setup), id=each.id)
            known = {"label": each.label, "score": each.score}
            objects.append(
                scene_fields(sensors.Scene((measured,)))["objects"][0]
                | {key: value for key, value in known.items() if value is not None}
            )
    return objects


def _measured(
    rgb: np.ndarray, box: tuple[float, ...], polygons: list[np.ndarray], setup: sensors.Setup | None
) -> sensors.SceneObject:
    mask = np.zeros(rgb.shape[:2], np.uint8)
    for polygon in polygons:
        cv2.fillPoly(mask, [polygon.round().clip(-(2**15), 2**15).astype(np.int32)], 1)
    if mask.any():
        return sensors.from_detections(rgb, masks=[mask], setup=setup).objects[0]
    return sensors.from_detections(rgb, boxes=[box], setup=setup).objects[0]
