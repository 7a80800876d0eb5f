"""Cutting an object out of the box in which it was detected."""

from collections.abc import Sequence

import cv2
import numpy as np

from sensors._measure import Cutout

_CUT_SIDE = 112  # pixels; a box is reduced to this, as GrabCut's time grows with the area
_SURROUND = 0.15  # of the box's long side; the strip that shows what the background looks like
_CORE = 0.45  # of the box's half-width; a plain box is surest of its object this near the middle
_ROUNDS = 3
_COMMON = 0.7  # a colour's share around the box over its share inside, from which it is background
_LEAST_FILL = 0.1  # of the box; thin things that lie askew fill little more
_LEAST_SPAN = 0.5  # of the box's area; a mask whose own box is smaller has lost most of the object
_CRUMB = 0.15  # of the largest piece; a smaller one is a shadow or a neighbour


def cut_out(rgb: np.ndarray, box: Sequence[int], taken: np.ndarray) -> Cutout:
    """The object in a box (x, y, width, height), less the pixels `taken` by other objects.

    The cut is GrabCut's (Rother, Kolmogorov and Blake 2004). Where it fails, as for white on
    white, the mask is the ellipse that fills the box.
    """
    x, y, width, height = box
    margin = 2 + round(_SURROUND * max(width, height))
    left, top = max(x - margin, 0), max(y - margin, 0)
    around = np.s_[top : y + height + margin, left : x + width + margin]
    part = np.s_[y - top : y - top + height, x - left : x - left + width]
    oval = _radius(width, height) <= 1
    free = ~taken[around][part]
    states = np.full(rgb[around].shape[:2], cv2.GC_BGD, np.uint8)
    is_like_surround = _is_like_surround(rgb[around], part)
    scale = min(1, _CUT_SIDE / max(width, height))
    mask = oval & free if (oval & free).any() else np.ones_like(oval)
    for is_core_sure in (False, True):
        states[part] = np.where(free, cv2.GC_PR_FGD, cv2.GC_BGD)
        if not is_core_sure:
            states[part][free & is_like_surround] = cv2.GC_PR_BGD
        else:
            states[part][free & ~is_like_surround & (_radius(width, height) <= _CORE)] = cv2.GC_FGD
        cut = _without_crumbs(_grab_cut(rgb[around], states, scale)[part] & free)
        span = np.prod(cv2.boundingRect(cut.view(np.uint8))[2:])
        if cut.mean() >= _LEAST_FILL and span >= _LEAST_SPAN * cut.size:
            mask = cut
            break
        if cut.mean() >= _LEAST_FILL and not is_core_sure:
            mask = cut  # a part of the object is still better than a guess
    return Cutout(mask.astype(np.uint8), rgb[around][part], (x, y))


def _is_like_surround(rgb: np.ndarray, part: tuple[slice, slice]) -> np.ndarray:
    """The pixels of a box whose colour is about as common around it as in it."""
    bins = (rgb >> 4).astype(np.int16) @ np.array([256, 16, 1], np.int16)
    inside = np.bincount(bins[part].ravel(), minlength=4096)
    outside = np.bincount(bins.ravel(), minlength=4096) - inside
    return (outside / max(outside.sum(), 1) > _COMMON * inside / inside.sum())[bins[part]]


def _radius(width: int, height: int) -> np.ndarray:
    """0 in the middle of a box, and 1 on the ellipse that fills it."""
    return np.hypot(np.linspace(-1, 1, width), np.linspace(-1, 1, height)[:, None])


def _grab_cut(rgb: np.ndarray, states: np.ndarray, scale: float) -> np.ndarray:
    height, width = states.shape
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small: np.ndarray = cv2.resize(states, size, interpolation=cv2.INTER_NEAREST_EXACT)
    if 10 <= np.count_nonzero(small & 1) <= small.size - 10:  # enough to model both colours
        picture = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
        cv2.setRNGSeed(0)  # GrabCut starts from k-means; the same input must give the same scene
        models = np.zeros((1, 65)), np.zeros((1, 65))
        cv2.grabCut(picture, small, (0, 0, 0, 0), *models, _ROUNDS, cv2.GC_INIT_WITH_MASK)
    return cv2.resize((small & 1) * np.uint8(255), (width, height)) > 127


def _without_crumbs(mask: np.ndarray) -> np.ndarray:
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    areas[0] = 0
    return mask & (areas >= _CRUMB * areas.max())[pieces]
