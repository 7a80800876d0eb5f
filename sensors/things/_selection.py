"""From a detector's many boxes to whole objects: no doubles, no parts and no groups."""

from dataclasses import dataclass

import numpy as np

from sensors._measure import Cutout
from sensors.things._masks import cut_out

LEAST_SCORE = 0.1  # of a box that stands clear of the others
_LEAST_CROWDED_SCORE = 0.15  # of one that overlaps another, as parts and groups do
_CROWDED = 0.3  # of the smaller box
_SAME_IOU = 0.5
_AGREEING_IOU = 0.7  # between a box and a region of one colour
_AGREED_SHARE = 0.3  # of the least score, which is enough for such a box
_INSIDE = 0.7  # of a box, or of a mask, that lies within another
_LARGEST = 0.75  # of the picture; a larger box is the table
_GROUPS = (2, 0.75), (4, 0.4)  # so many members, each with this share of the box's score
_LEAST_SIDE = 4  # pixels
_HELD_SCORE = 0.6  # times a holder's score; a weaker box inside it is its bottom or its pattern


@dataclass(frozen=True)
class Detections:
    """N boxes, with how much each looks like an object, and whether like a bowl or a tray."""

    boxes: np.ndarray  # N×4 whole pixels: x, y, width, height
    scores: np.ndarray
    is_holder: np.ndarray


def whole_objects(
    rgb: np.ndarray,
    found: Detections,
    regions: np.ndarray,
    most: int,
    least_score: float = LEAST_SCORE,
) -> list[Cutout]:
    """Each object's mask, the size of its box. No two masks share a pixel.

    `regions` are the boxes of the default perceiver, whose agreement supports a weak detection.
    """
    boxes, scores = found.boxes, found.scores
    areas = boxes[:, 2:].prod(axis=1)
    agreed = overlaps(boxes[:, None], regions.reshape(-1, 4)).max(1, initial=0) >= _AGREEING_IOU
    usable = scores >= least_score * np.where(agreed, _AGREED_SHARE, 1)
    usable &= boxes[:, 2:].min(axis=1) >= _LEAST_SIDE
    usable &= areas <= _LARGEST * rgb.shape[0] * rgb.shape[1]
    nothing = np.zeros(rgb.shape[:2], bool)
    alone: dict[int, Cutout] = {}

    def cutout(i: int) -> Cutout:
        if i not in alone:
            alone[i] = cut_out(rgb, boxes[i].tolist(), nothing)
        return alone[i]

    def is_beside(weak: int, strong: int) -> bool:
        """Whether the weaker box shows another object than the stronger."""
        shared = _shared_area(boxes[weak], boxes[strong])
        small, large = sorted((weak, strong), key=lambda i: areas[i])
        if overlaps(boxes[weak], boxes[strong]) > _SAME_IOU:
            return False
        if shared < _CROWDED * areas[small]:
            return True
        if scores[weak] < _LEAST_CROWDED_SCORE:
            return False
        if shared < _INSIDE * areas[small]:
            return True
        if found.is_holder[large] and (weak == large or not found.is_holder[small]):
            return weak == large or scores[small] >= _HELD_SCORE * scores[large]
        if weak == large:
            return bool(scores[large] >= _HELD_SCORE * scores[small])
        return _share_on(cutout(small), cutout(large)) < 1 - _INSIDE

    def is_group(whole: int) -> bool:
        """Whether a box holds several things that both perceivers find, nearly as surely as it."""
        members: list[int] = []
        for i in ranked:
            if not agreed[i] or areas[i] > _SAME_IOU * areas[whole]:
                continue
            is_apart = all(_shared_area(boxes[i], boxes[m]) < _CROWDED * areas[i] for m in members)
            if is_apart and lies_within(boxes[i], boxes[whole]):
                members.append(i)
        return not found.is_holder[whole] and any(
            (scores[members] >= share * scores[whole]).sum() >= count for count, share in _GROUPS
        )

    ranked = sorted(np.flatnonzero(usable).tolist(), key=lambda i: -scores[i])
    kept: list[int] = []
    for i in ranked:
        if len(kept) < most and all(is_beside(i, other) for other in kept) and not is_group(i):
            kept.append(i)

    taken, objects = nothing.copy(), []
    for i in sorted(kept, key=lambda i: areas[i]):  # a small thing lies on or before a large one
        x, y, width, height = boxes[i].tolist()
        window = taken[y : y + height, x : x + width]
        cut = cut_out(rgb, (x, y, width, height), taken) if window.any() else cutout(i)
        window |= cut.mask.view(bool)
        objects.append(cut)
    return objects


def overlaps(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Intersection over union of boxes given as x, y, width, height along the last axis."""
    shared = _shared_area(first, second)
    return shared / (first[..., 2:].prod(axis=-1) + second[..., 2:].prod(axis=-1) - shared).clip(1)


def lies_within(small: np.ndarray, large: np.ndarray) -> bool:
    area = small[2:].prod()
    return bool(area < large[2:].prod() and _shared_area(small, large) >= _INSIDE * area)


def _shared_area(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    ends = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    return (ends - np.maximum(first[..., :2], second[..., :2])).clip(0).prod(axis=-1)


def _share_on(small: Cutout, large: Cutout) -> float:
    """How much of one mask lies on another."""
    rows, columns = np.nonzero(small.mask)
    rows, columns = (
        rows + small.corner[1] - large.corner[1],
        columns + small.corner[0] - large.corner[0],
    )
    height, width = large.mask.shape
    within = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    return float(large.mask[rows[within], columns[within]].sum() / len(rows))
