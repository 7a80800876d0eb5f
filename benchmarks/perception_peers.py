"""The two usual ways of finding blocks, each at its best single setting. Both return boxes."""

import cv2
import numpy as np

_LONG_SIDE = 640
_HUE_BANDS = [(170, 8), (9, 20), (21, 35), (36, 85), (86, 128), (129, 169)]  # of 180; red wraps


def _scaled(rgb: np.ndarray) -> tuple[np.ndarray, float]:
    scale = _LONG_SIDE / max(rgb.shape)
    if scale != 1:
        rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return rgb, scale


def hsv_bands(rgb: np.ndarray) -> list[np.ndarray]:
    """Fixed hue bands, an opening and connected components: the usual robot script."""
    rgb, scale = _scaled(rgb)
    hsv = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)
    boxes = []
    for low, high in _HUE_BANDS:
        mask = cv2.inRange(hsv, (low, 160, 30), (high if low < high else 179, 255, 255))
        if low > high:
            mask |= cv2.inRange(hsv, (0, 160, 30), (high, 255, 255))
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        stats = cv2.connectedComponentsWithStats(mask)[2][1:]
        boxes += list(stats[stats[:, 4] >= 400, :4] / scale)
    return boxes


def felzenszwalb(rgb: np.ndarray) -> list[np.ndarray]:
    """scikit-image's graph segmentation, keeping the larger regions that are off the border."""
    from skimage import measure, segmentation

    rgb, scale = _scaled(rgb)
    labels = segmentation.felzenszwalb(rgb, scale=300, sigma=0.8, min_size=100)
    boxes = []
    for region in measure.regionprops(labels + 1):
        top, left, bottom, right = region.bbox
        if region.area >= 1200 and top and left and bottom < len(rgb) and right < rgb.shape[1]:
            boxes.append(np.array([left, top, right - left, bottom - top]) / scale)
    return boxes
