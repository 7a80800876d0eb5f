"""What differs from a picture of the empty table."""

import cv2
import numpy as np

from sensors._patches import Patches
from sensors._table import local_median

_COARSE_SIDE = 24  # the light's change is a median over a picture this small,
_LIGHT_WINDOW = 19  # in a window that outvotes any block
_LEVELS_PER_LOG = 50  # the median filter wants bytes
_TINT_CHANGE = 0.07  # log units; both are above a camera's noise and the error in the light
_SHADE_CHANGE = 0.13
_SHAKE = np.ones((3, 3), np.uint8)  # the camera may have moved by a pixel of the reduced picture
_LEAST_CHANGE = 0.35  # of a region; with less changed, it was there on the empty table
_ODDS_IF_NEW = 3.0  # a new region may still be a shadow, so it is favoured and not simply taken
_DARK_LEVEL = 20  # added before the logarithm, so that noise in the darks is no change


def changed_pixels(rgb: np.ndarray, empty: np.ndarray) -> np.ndarray:
    """True where the picture is not the empty table under some smooth change of the light."""
    now, before = (cv2.boxFilter(each, cv2.CV_32F, (3, 3)) for each in (rgb, empty))
    before *= _change_of_light(now, before)
    now, before = np.log(now + _DARK_LEVEL), np.log(before + _DARK_LEVEL)
    beyond = now - np.clip(now, cv2.erode(before, _SHAKE), cv2.dilate(before, _SHAKE))
    red, green, blue = cv2.split(beyond)
    tint = np.maximum(np.abs(red - green), np.abs((red + green) / 2 - blue))
    return (tint > _TINT_CHANGE) | (np.abs(red + green + blue) > 3 * _SHADE_CHANGE)


def _change_of_light(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """A factor for each pixel and channel."""
    ratio = cv2.resize(
        (now + 1) / (before + 1), (_COARSE_SIDE,) * 2, interpolation=cv2.INTER_NEAREST
    )
    levels = (np.log(ratio) * _LEVELS_PER_LOG + 128.5).clip(0, 255).astype(np.uint8)
    smooth = local_median(levels, _LIGHT_WINDOW).astype(np.float32)
    return cv2.resize(np.exp((smooth - 128) / _LEVELS_PER_LOG), now.shape[1::-1])


def weighed_by_change(
    scores: np.ndarray, members: np.ndarray, patches: Patches, changed: np.ndarray
) -> np.ndarray:
    """The candidates' scores, raised for what is new and 0 for what has always been there."""
    whole, new = (
        members @ np.bincount(labels, minlength=patches.count)
        for labels in (patches.labels.ravel(), patches.labels[changed])
    )
    favoured = scores * np.where(new >= _LEAST_CHANGE * whole, _ODDS_IF_NEW * new / whole, 0)
    return favoured / (favoured + 1 - scores + 1e-6)
