"""From a region of the reduced picture to exact silhouettes in the whole one."""

import math

import cv2
import numpy as np

from sensors._measure import Cutout

_MARGIN = 4  # pixels of the reduced picture, kept around a region to see what surrounds it
_DETAIL_PIXELS = 120 * 120  # an object's window is reduced to about this, which shows any shape
_MAX_ZOOM = 3  # and to at most this many times the detail at which the object was found
_SMALL_HOLE = 0.2  # of the object; a smaller hole is a highlight, a print or a hollow in it
_DISC = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))


def cut_out(
    rgb: np.ndarray, labels: np.ndarray, members: np.ndarray, bounds: np.ndarray
) -> Cutout:
    """The object made of these patches, whose left, top, right and bottom are in `bounds`."""
    scale_y, scale_x = np.divide(rgb.shape[:2], labels.shape)
    left, top = (max(int(side) - _MARGIN, 0) for side in bounds[:2])
    coarse = members.view(np.uint8)[labels[top : int(bounds[3]) + _MARGIN, left : int(bounds[2]) + _MARGIN]]
    coarse = _solid(coarse)
    x, y = round(left * scale_x), round(top * scale_y)
    window = rgb[y : round((top + len(coarse)) * scale_y), x : round((left + coarse.shape[1]) * scale_x)]
    height, width = window.shape[:2]
    step = max(math.ceil(math.sqrt(height * width / _DETAIL_PIXELS)), math.ceil(scale_x / _MAX_ZOOM))
    step = min(step, height, width)
    if step > 1:
        window = cv2.resize(window, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    rough = cv2.resize(coarse * np.uint8(255), window.shape[1::-1])
    mask = _snapped(window, rough, max(1, round(scale_x / step)))
    return Cutout(mask, window, (x, y), (width / window.shape[1], height / window.shape[0]))


def _solid(mask: np.ndarray) -> np.ndarray:
    """The largest piece, with its small holes filled."""
    contours, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if len(contours) <= 1:
        return mask
    areas = [cv2.contourArea(each) for each in contours]
    largest = int(np.argmax(areas))
    holes = [
        contour
        for contour, area, parent in zip(contours, areas, nesting[0, :, 3], strict=True)
        if parent == largest and area > _SMALL_HOLE * areas[largest]
    ]
    return cv2.drawContours(np.zeros_like(mask), [contours[largest], *holes], -1, 1, cv2.FILLED)


def _snapped(rgb: np.ndarray, rough: np.ndarray, doubt: int) -> np.ndarray:
    """Give each pixel within `doubt` of the rough edge to the side whose colour nearby is closer."""
    mask = (rough > 127).view(np.uint8)
    inside = cv2.erode(mask, _DISC, iterations=doubt)
    if not inside.any():
        return (rough >= min(128, rough.max())).view(np.uint8)
    # Whiskers, such as a grid line that runs into a block, vanish with the erosion.
    near = cv2.dilate(inside, _DISC, iterations=3 * doubt + 1) & cv2.dilate(mask, _DISC, iterations=doubt + 1)
    band = np.flatnonzero((near ^ inside).view(bool))
    pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)  # the fourth channel counts the pixels
    own = pixels.reshape(-1, 4).take(band, axis=0).astype(np.float32)
    window = (6 * doubt + 3,) * 2
    distances = []
    for side in (inside, 1 - cv2.dilate(mask, _DISC, iterations=doubt)):
        sums = cv2.boxFilter(cv2.copyTo(pixels, side), cv2.CV_32S, window, normalize=False)
        sums = sums.reshape(-1, 4).take(band, axis=0).astype(np.float32)
        apart = own - sums * (255 / np.maximum(sums[:, 3:], 1))
        distances.append(np.einsum("ij,ij->i", apart, apart) + 1e6 * (sums[:, 3] == 0))
    # Where the colours say little, the rough edge stands.
    leaning = (rough.ravel()[band] - np.float32(127.5)) * 2
    inside.ravel()[band] = distances[0] - leaning < distances[1]
    return _solid(inside)
