"""Cutting a picture into patches, so small and even that none straddles an object's edge."""

from dataclasses import dataclass

import cv2
import numpy as np

# Pixels of the reduced picture in which objects are sought; a 640×480 frame is simply halved.
WORKING_PIXELS = 90_000
_SNAP = 1.15  # a reduction this near to a whole number is rounded to it, which is faster

# RGB to brightness, red − green and yellow − blue. Brightness is halved, since shade changes it
# within one object, while a change of colour usually means another object.
_OPPONENT = np.array([[1 / 6, 1 / 6, 1 / 6, 0], [0.5, -0.5, 0, 128], [0.25, 0.25, -0.5, 128]])
_GAMMA = 0.8  # lifts the darks, where a black block meets its shadow
_MAX_GAIN = 4.0  # a dim picture is brightened by no more than this, or noise would become edges
_FLAT_LEVELS = (2.5, 7.0)  # bounds on the edge strength that still counts as even
# Lenses and video smear a change of colour over several pixels, each of which then looks even.
_SMEAR = np.ones((7, 7), np.uint8)
_EVEN_COLOR = 7  # levels of either colour channel within that window; noise stays under it
_SEED_SPACING = np.ones((5, 5), np.uint8)  # in texture, one patch grows from each such window
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Patches:
    """A reduced picture and the patch of each of its pixels."""

    labels: np.ndarray  # H×W, from 0 to count − 1
    count: int
    opponent: np.ndarray  # H×W×3 uint8
    edges: np.ndarray  # H×W uint8, the largest change of any channel within 3×3 pixels
    tone: np.ndarray  # the look-up table that evened out the exposure


def reduced(rgb: np.ndarray, pixels: int = WORKING_PIXELS) -> np.ndarray:
    """The picture with about so many pixels, or as it is if it has fewer."""
    height, width = rgb.shape[:2]
    factor = (height * width / pixels) ** 0.5
    whole = min(int(factor * _SNAP), height, width)
    if whole > 1:
        rgb = cv2.resize(rgb, None, fx=1 / whole, fy=1 / whole, interpolation=cv2.INTER_AREA)
    if factor > max(whole, 1) * _SNAP:
        rgb = cv2.resize(rgb, (max(1, round(width / factor)), max(1, round(height / factor))))
    return rgb


def to_opponent(rgb: np.ndarray, tone: np.ndarray) -> np.ndarray:
    return cv2.transform(cv2.LUT(rgb, tone), _OPPONENT)


def cut_into_patches(rgb: np.ndarray) -> Patches:
    """A watershed that grows from every even stretch, and from the calmest spots of texture."""
    brightest = max(float(rgb[::4, ::4].max()), 255 / _MAX_GAIN)
    tone = (255 * np.minimum(np.arange(256) / brightest, 1) ** _GAMMA).round().astype(np.uint8)
    opponent = to_opponent(rgb, tone)
    first, second, third = cv2.split(cv2.morphologyEx(opponent, cv2.MORPH_GRADIENT, _NEIGHBOURS))
    edges = cv2.max(first, cv2.max(second, third))

    sample = edges[::5, ::5].ravel()
    typical = int(np.partition(sample, len(sample) // 2)[len(sample) // 2])
    flat = min(max(typical + 1.5, _FLAT_LEVELS[0]), _FLAT_LEVELS[1])
    # Sixteen bits keep the fractions, which break the ties between edge strength's few levels.
    calm = cv2.GaussianBlur(edges.astype(np.uint16) << 4, (3, 3), 0)
    even = (calm <= int(16 * flat)) & (_color_change(opponent) <= _EVEN_COLOR)
    seeds = (calm == cv2.erode(calm, _SEED_SPACING)) | even
    count, markers = cv2.connectedComponents(seeds.view(np.uint8))
    return Patches(flood(opponent, markers) - 1, count - 1, opponent, edges, tone)


def _color_change(opponent: np.ndarray) -> np.ndarray:
    """The range of colour around each pixel, whatever the brightness."""
    smooth = (cv2.blur(channel, (3, 3)) for channel in cv2.split(opponent)[1:])
    return cv2.max(*(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, _SMEAR) for each in smooth))


def flood(image: np.ndarray, markers: np.ndarray) -> np.ndarray:
    """Grow the markers (above 0) over the whole image, leaving no lines between them."""
    height, width = markers.shape
    # OpenCV overwrites the outermost pixels, and marks with −1 those where two floods meet.
    image = cv2.copyMakeBorder(image, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
    grown = cv2.watershed(image, cv2.copyMakeBorder(markers, 1, 1, 1, 1, cv2.BORDER_CONSTANT))
    labels, colors = grown.ravel(), image.reshape(-1, 3)
    undecided = np.zeros(grown.shape, bool)
    undecided[1:-1, 1:-1] = grown[1:-1, 1:-1] <= 0
    lines = np.flatnonzero(undecided)
    steps = np.array([[-1], [1], [-width - 2], [width + 2]])
    while len(lines):  # each joins the neighbour that is most like it
        around = lines + steps
        owners = labels[around]
        change = colors.take(around, axis=0).astype(np.float32) - colors.take(lines, axis=0)
        unlike = np.where(owners > 0, np.abs(change) @ np.ones(3, np.float32), np.inf)
        labels[lines] = chosen = owners[unlike.argmin(axis=0), np.arange(len(lines))]
        lines = lines[chosen <= 0]
    return np.ascontiguousarray(grown[1 : height + 1, 1 : width + 1])
