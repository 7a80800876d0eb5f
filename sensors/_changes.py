"""What differs from a picture of the empty table."""

import cv2
import numpy as np

_COARSE_SIDE = 24  # the light's change is a median over a picture this small,
_LIGHT_WINDOW = 19  # in a window that outvotes any block
_LEVELS_PER_LOG = 50  # the median filter wants bytes
_TINT_CHANGE = 0.07  # log units; both are above a camera's noise and the error in the light
_SHADE_CHANGE = 0.13
_SHAKE = np.ones((3, 3), np.uint8)  # the camera may have moved by a pixel of the reduced picture
_LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + 20)


def changed_pixels(rgb: np.ndarray, empty: np.ndarray) -> np.ndarray:
    """True where the picture is not the empty table under some smooth change of the light."""
    now, before = (cv2.LUT(cv2.blur(each, (3, 3)), _LOG_LEVELS) for each in (rgb, empty))
    coarse = cv2.resize(now - before, (_COARSE_SIDE,) * 2, interpolation=cv2.INTER_NEAREST_EXACT)
    half = _LIGHT_WINDOW // 2
    levels = np.pad(coarse * _LEVELS_PER_LOG + 128.5, [(half, half)] * 2 + [(0, 0)], "reflect")
    light = cv2.medianBlur(levels.clip(0, 255).astype(np.uint8), _LIGHT_WINDOW)[half:-half, half:-half]
    now -= cv2.resize((light.astype(np.float32) - 128) / _LEVELS_PER_LOG, rgb.shape[1::-1])
    beyond = now - np.clip(now, cv2.erode(before, _SHAKE), cv2.dilate(before, _SHAKE))
    red, green, blue = cv2.split(beyond)
    tint = np.maximum(np.abs(red - green), np.abs((red + green) / 2 - blue))
    return (tint > _TINT_CHANGE) | (np.abs(red + green + blue) > 3 * _SHADE_CHANGE)
