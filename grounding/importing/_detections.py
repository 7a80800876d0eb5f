"""Objects found by the user's own detector, and measuring them in the image."""

import warnings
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
    """A box, polygons or a mask, in pixels or (`relative`) in shares of the image."""

    place: str
    id: str
    box: Sequence[float] | None  # x, y, width, height
    polygons: Sequence[Sequence[float]] = ()  # each x, y, x, y, …
    mask: dict[str, Any] | None = None  # COCO's run lengths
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
        mask = _mask(each, scale, (height, width))
        if each.box is None:
            x, y, w, h = cv2.boundingRect(mask)
        else:
            x, y, w, h = (np.reshape(each.box, (2, 2)) * scale).ravel().round(3).tolist()
        if each.box is None and each.score is not None and not mask.any():
            continue  # a detector may find a mask with no pixels
        if not (w >= 1 and h >= 1 and 0 <= x + w / 2 <= width and 0 <= y + h / 2 <= height):
            raise InputError(
                f"{each.place}: the box {x:g},{y:g},{w:g},{h:g} (x,y,w,h in pixels) is under a "
                f"pixel in size, or outside the {width}×{height} image"
            )
        if left <= x + w / 2 <= left + across and top <= y + h / 2 <= top + down:
            region: dict[str, Any] = {"masks": [mask]} if mask.any() else {"boxes": [(x, y, w, h)]}
            scene = sensors.from_detections(rgb, **region, labels=[each.label], setup=setup)
            stored = scene_fields(sensors.Scene((replace(scene.objects[0], id=each.id),)))
            score = {} if each.score is None else {"score": each.score}
            objects.append(stored["objects"][0] | score)
    return objects


def _mask(detection: Detection, scale: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The pixels of the object, or none if it has only a box."""
    if detection.mask:
        return _decoded(detection.mask, shape, detection.place)
    mask = np.zeros(shape, np.uint8)
    for polygon in detection.polygons:
        corners = (np.reshape(polygon, (-1, 2)) * scale).round().clip(-(2**15), 2**15)
        cv2.fillPoly(mask, [corners.astype(np.int32)], 1)
    return mask


def _decoded(runs: dict[str, Any], shape: tuple[int, int], place: str) -> np.ndarray:
    from pycocotools import mask as coco

    size, counts = runs.get("size"), runs.get("counts")
    if size != list(shape):
        raise InputError(
            f"{place}: the mask's height and width are {size}, but the image's are {list(shape)}"
        )
    try:
        if not isinstance(counts, str):
            if sum(counts or ()) != shape[0] * shape[1]:
                raise ValueError("its runs do not add up to the image")
            runs = coco.frPyObjects(runs, *shape)
        with warnings.catch_warnings(action="ignore"):  # about its use of numpy
            mask = coco.decode(runs)
        # Runs that stop short are decoded without complaint, and the rest is left unset.
        if isinstance(counts, str) and coco.encode(mask)["counts"].decode() != counts:
            raise ValueError("its runs do not add up to the image")
        return np.ascontiguousarray(mask)
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{place}: the mask is damaged: {error}") from None
