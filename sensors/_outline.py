"""From a region of the reduced picture to an exact silhouette in the whole one."""

import math

import cv2
import numpy as np

from sensors._measure import Cutout

_MARGIN = 4  # pixels of the reduced picture, kept around a region to see what surrounds it
_DETAIL_PIXELS = 120 * 120  # an object's window is reduced to about this, which shows any shape
_MAX_ZOOM = 3  # and to at most this many times the detail at which the object was found
_SMALL_HOLE = 0.2  # of the object; a smaller hole is a highlight, a print or a hollow in it
_DISC = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_CHANNEL_SUM = np.ones(4, np.float32)
_NO_MIXTURE = 40  # levels by which the way from one colour to another is longer through a third
_NO_SUCH_SIDE = 1e6  # added to the squared distance from a side of which no pixel is near


def cut_out(
    rgb: np.ndarray,
    corner: tuple[int, int],
    labels: np.ndarray,
    members: np.ndarray,
    bounds: np.ndarray,
) -> Cutout:
    """The object made of these patches, whose left, top, right and bottom are in `bounds`.

    `rgb` is the workspace, and `corner` its place in the whole picture.
    """
    scale_y, scale_x = rgb.shape[0] / labels.shape[0], rgb.shape[1] / labels.shape[1]
    left, top, right, bottom = map(int, bounds.tolist())
    left, top = max(left - _MARGIN, 0), max(top - _MARGIN, 0)
    around = labels[top : bottom + _MARGIN, left : right + _MARGIN]
    coarse = _solid(members.view(np.uint8).take(around))
    x, y = round(left * scale_x), round(top * scale_y)
    right, bottom = left + coarse.shape[1], top + coarse.shape[0]
    window = rgb[y : round(bottom * scale_y), x : round(right * scale_x)]
    height, width = window.shape[:2]
    wanted = max(math.sqrt(height * width / _DETAIL_PIXELS), scale_x / _MAX_ZOOM)
    step = min(math.ceil(wanted), height, width)
    if step > 1:
        window = cv2.resize(window, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    rough = cv2.resize(coarse * np.uint8(255), window.shape[1::-1])
    mask = _snapped(window, rough, max(1, round(scale_x / step)))
    steps = width / window.shape[1], height / window.shape[0]
    return Cutout(mask, window, (corner[0] + x, corner[1] + y), steps)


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
    """Give each pixel within `doubt` of the rough edge to the side of the closer colour nearby."""
    mask = (rough > 127).view(np.uint8)
    inside: np.ndarray = cv2.erode(mask, _DISC, iterations=doubt)
    if not cv2.countNonZero(inside):
        return (rough >= min(128, rough.max())).view(np.uint8)
    grown: np.ndarray = cv2.dilate(mask, _DISC, iterations=doubt)
    # Whiskers, such as a grid line that runs into a block, vanish with the erosion.
    reach: np.ndarray = cv2.dilate(inside, _DISC, iterations=3 * doubt + 1)
    near = reach & cv2.dilate(grown, _DISC)
    band = (near ^ inside).view(bool).ravel().nonzero()[0]
    pixels = cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)  # the fourth channel counts the pixels
    window = (6 * doubt + 3,) * 2
    sums = np.empty((2, len(band), 4), np.float32)
    for index, side in enumerate((inside, grown ^ 1)):
        summed = cv2.boxFilter(cv2.copyTo(pixels, side), cv2.CV_32S, window, normalize=False)
        sums[index] = summed.reshape(-1, 4).take(band, axis=0)
    counts = sums[..., 3].copy()
    sums *= (255 / np.maximum(counts, 1)).repeat(4).reshape(sums.shape)
    sums -= pixels.reshape(-1, 4).take(band, axis=0)
    to_object, to_table = (sums * sums) @ _CHANNEL_SUM + _NO_SUCH_SIDE * (counts == 0)
    # Where the colours say little, the rough edge stands.
    leaning = (rough.take(band) - np.float32(127.5)) * 2
    inside.put(band, to_object - leaning < to_table)
    # A dark line on the table is nearer to a dark block's colour than to the table's. Unlike a
    # corner, which is thin too, it is no mixture of the two.
    square = np.ones((2 * doubt + 1,) * 2, np.uint8)
    thick: np.ndarray = cv2.morphologyEx(inside, cv2.MORPH_OPEN, square)
    thin = (inside ^ thick).take(band).nonzero()[0]
    apart = np.sqrt(np.square(sums[0, thin] - sums[1, thin]) @ _CHANNEL_SUM)
    detour = np.sqrt(to_object[thin]) + np.sqrt(to_table[thin]) - apart
    if len(line := band[thin[(detour > _NO_MIXTURE) & counts[:, thin].all(axis=0)]]):
        marked = np.zeros_like(inside)
        marked.put(line, 1)
        inside &= thick | (cv2.dilate(marked, _DISC) == 0)  # with its blurred edges
    return _solid(inside)
