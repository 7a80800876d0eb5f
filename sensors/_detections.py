"""Objects that another detector found, as a scene."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sensors._errors import InputError
from sensors._image import Picture, checked_rgb
from sensors._light import in_white_light
from sensors._measure import Cutout, measure
from sensors._patches import reduced
from sensors._region_finder import named
from sensors._scene import Scene
from sensors._setup import SetupLike, checked_rectangle, checked_setup

_CUT_SIDE = 96  # pixels; a box is reduced to this before the object is cut out of it
_SURROUND = 0.2  # of the box's side; the strip around it that shows what the table looks like
_LEAST_FILL = 0.15  # a cut that keeps less of its box than this has failed


def from_detections(
    rgb: Picture,
    *,
    masks: Sequence[ArrayLike] | np.ndarray | None = None,
    boxes: Sequence[Sequence[float]] | np.ndarray | None = None,
    labels: Sequence[str | None] | None = None,
    setup: SetupLike | None = None,
) -> Scene:
    """Measure objects given as N masks of H×W, or as N boxes (x, y, width, height).

    Ids are "0", "1", … in the order given. Masks win where both are given. From a box, the object
    is cut out by colour, so that its area, colour and shape are not the table's. `labels` are the
    detector's class names, one an object. Of `setup`, the white reference and the table
    calibration are used.
    """
    rgb, setup = checked_rgb(rgb), checked_setup(setup)
    for name, given in {"masks": masks, "boxes": boxes, "labels": labels}.items():
        if given is not None and (isinstance(given, str) or not isinstance(given, Iterable)):
            raise InputError(f"{name}: expected a list with one for each object")
    if masks is not None:
        cutouts = [_from_mask(rgb, mask, f"mask {i}") for i, mask in enumerate(masks)]
    elif boxes is not None:
        cutouts = [_from_box(rgb, box, f"box {i}:") for i, box in enumerate(boxes)]
    else:
        raise InputError("from_detections needs masks or boxes")
    measured = [measure(cutout) for cutout in cutouts]
    if labels is not None:
        if len(labels := list(labels)) != len(measured):
            raise InputError(
                f"labels: expected a list with one for each of {len(measured)} objects"
            )
        names = [None if label is None else str(label).strip() or None for label in labels]
        measured = [replace(each, label=name) for each, name in zip(measured, names, strict=True)]
    objects = in_white_light(measured, reduced(rgb), setup.white if setup else None)
    scene = Scene(named(objects), (rgb.shape[1], rgb.shape[0]))
    return setup.calibrated(scene) if setup else scene


def _from_mask(rgb: np.ndarray, given: ArrayLike, name: str) -> Cutout:
    is_file = isinstance(given, str | os.PathLike)
    values = checked_rgb(given).max(axis=2) if is_file else np.asarray(given)
    if values.shape != rgb.shape[:2]:
        raise InputError(f"{name} has shape {values.shape}, but the image has {rgb.shape[:2]}")
    mask = (values > 0.5).view(np.uint8)
    x, y, width, height = cv2.boundingRect(mask)
    if not width:
        raise InputError(f"{name} is empty")
    window = np.s_[y : y + height, x : x + width]
    return Cutout(mask[window].copy(), rgb[window], (x, y))


def _from_box(rgb: np.ndarray, box: Sequence[float], name: str) -> Cutout:
    x, y, width, height = checked_rectangle(box, name)
    right, bottom = min(x + width, rgb.shape[1]), min(y + height, rgb.shape[0])
    left, top = max(x, 0), max(y, 0)
    if left >= right or top >= bottom:
        size = f"{rgb.shape[1]}×{rgb.shape[0]}"
        raise InputError(f"{name} {x},{y},{width},{height} lies outside the {size} frame")
    margin = 2 + round(_SURROUND * max(right - left, bottom - top))
    x, y = max(left - margin, 0), max(top - margin, 0)
    around = rgb[y : bottom + margin, x : right + margin]
    box_part = np.s_[top - y : bottom - y, left - x : right - x]
    inside = np.zeros(around.shape[:2], np.uint8)
    inside[box_part] = 1
    return Cutout(_cut_out(around, inside)[box_part].copy(), around[box_part], (left, top))


def _cut_out(rgb: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """GrabCut's foreground within the box, or the whole box if nothing stands out."""
    height, width = inside.shape
    scale = min(1, _CUT_SIDE / max(height, width))
    size = max(1, round(width * scale)), max(1, round(height * scale))
    states = cv2.resize(inside * np.uint8(cv2.GC_PR_FGD), size, interpolation=cv2.INTER_NEAREST)
    if not 10 <= np.count_nonzero(states) <= states.size - 10:  # too few to model either colour
        return inside
    small = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
    cv2.setRNGSeed(0)  # GrabCut starts from k-means, and the same input must give the same scene
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.grabCut(small, states, (0, 0, 0, 0), *models, 3, cv2.GC_INIT_WITH_MASK)
    mask = inside & (cv2.resize((states & 1) * np.uint8(255), (width, height)) > 127)
    return mask if mask.sum() >= _LEAST_FILL * inside.sum() else inside
