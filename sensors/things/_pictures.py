"""Pictures in the form that the models take."""

from collections.abc import Sequence

import cv2
import numpy as np

_GREY = 128
_MARGIN = 0.08  # of a box's long side; a little of the table shows where the object ends


def squared(rgb: np.ndarray, side: int, *, is_centred: bool) -> np.ndarray:
    """The picture scaled to fit a grey square. Stretching it would change what things look like."""
    scale = side / max(rgb.shape[:2])
    height, width = (max(1, round(length * scale)) for length in rgb.shape[:2])
    method = cv2.INTER_AREA if scale < 0.75 else cv2.INTER_CUBIC
    top, left = ((side - length) // 2 * is_centred for length in (height, width))
    square = np.full((side, side, 3), _GREY, np.uint8)
    square[top : top + height, left : left + width] = cv2.resize(
        rgb, (width, height), interpolation=method
    )
    return square


def cropped(rgb: np.ndarray, box: Sequence[float]) -> np.ndarray:
    x, y, width, height = map(round, box)
    margin = round(_MARGIN * max(width, height))
    return rgb[max(y - margin, 0) : y + height + margin, max(x - margin, 0) : x + width + margin]
