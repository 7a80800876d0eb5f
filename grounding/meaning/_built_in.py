"""The domains of the built-in sensor groups.

Each is scaled so that a step of 1 is a difference that words may tell apart. Stored fields rest on
these constants: a change to any of them needs a new version of the group.
"""

from collections.abc import Callable, Mapping
from functools import partial

import cv2
import numpy as np

from grounding.meaning._domain import Domain
from grounding.meaning._view import View
from sensors import GROUPS, SceneObject, SensorGroup

_MID_LIGHTNESS, _LIGHTNESS_STEP = 55.0, 25.0  # CIELAB L: black to white is four steps
_CHROMA_STEP = 11.0  # CIELAB a and b, once compressed: red to orange is about one step
_CHROMA_KNEE = 20.0  # CIELAB chroma; past it, the same difference matters less
_TYPICAL_SIDE = 0.08  # of the frame's side; only centres the sizes on 0
_AREA_STEPS = (0.5, 0.8)  # natural log of the area: absolute, and against the scene's mean
_SIDE_STEP = 0.3  # natural log of a length: a third longer is one step
_POSITION_STEPS = 4.0  # across the table: room for left, middle and right
_MID_SHAPE, _SHAPE_STEP = 0.3, 0.2  # of shape descriptors, which run from 0 to about 1
_RAGGED = 0.3  # the concavity at which an outline is taken to be wholly damaged
_SQUARE = 0.4  # the fourfold symmetry of a real square
_CONTACT = 0.003  # of the frame's side; an object this near another may lie behind it
# The share of each descriptor that may be due to such damage.
_DAMAGE = {"elongation": 0.45, "three": 0.5, "five": 0.5, "six": 0.3, "concavity": 0.7}
_DIRECTION_RADII = (0.9, 1.3)  # steps; proximal orientation is the noisier of the two
_TOUCHING = 0.03  # of the frame's side; smaller gaps are much alike
_TYPICAL_GAP = 0.25  # of the frame's side; only centres the gaps on 0
_GAP_STEP = 0.7  # natural log of the distance: twice as far is one step


def _color(view: View, hsi: np.ndarray) -> np.ndarray:
    """CIELAB with its chroma compressed. In a colour solid a grey's hue has no weight."""
    lab = cv2.cvtColor(view.rgb[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0]
    lightness, a, b = lab.T
    step = np.sqrt(1 + np.hypot(a, b) / _CHROMA_KNEE) * _CHROMA_STEP
    return np.column_stack([(lightness - _MID_LIGHTNESS) / _LIGHTNESS_STEP, a / step, b / step])


def _area(view: View, pixels: np.ndarray) -> np.ndarray:
    size = np.log(np.maximum(pixels, 1e-9) / (_TYPICAL_SIDE * view.side) ** 2)
    return np.hstack([size, size - np.nanmean(size)]) / _AREA_STEPS


def _lengths(view: View, pixels: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(pixels, 1e-9) / (_TYPICAL_SIDE * view.side)) / _SIDE_STEP


def _position(view: View, pixels: np.ndarray) -> np.ndarray:
    centre, size = view.table
    return (pixels - centre) / size * _POSITION_STEPS


def _shape(view: View, descriptors: np.ndarray) -> np.ndarray:
    return (descriptors - _MID_SHAPE) / _SHAPE_STEP


def _restored_shape(view: View, points: np.ndarray) -> np.ndarray:
    """What each shape may be, if its outline is ragged or another object hides a part of it."""
    descriptors = points * _SHAPE_STEP + _MID_SHAPE
    ragged = np.clip(SHAPE.column(descriptors, "concavity") / _RAGGED, 0, 1)
    boxes = np.array([each.box or (np.nan,) * 4 for each in view.pictured.objects], float)
    low, high = boxes[:, :2], boxes[:, :2] + boxes[:, 2:] + _CONTACT * view.side
    overlap = ((low[:, None] < high) & (low < high[:, None])).all(axis=2)
    touches = overlap.sum(axis=1) > 1
    losses = np.array([_DAMAGE.get(name, 0) for name in SHAPE.coordinates])
    restored = descriptors * (1 - np.maximum(ragged, touches)[:, None] * losses)
    # A corner that a neighbour hides takes a square's fourfold symmetry with it.
    four = SHAPE.column(restored, "four")
    four[:] = np.maximum(four, _SQUARE * ragged * touches * SHAPE.column(restored, "corners"))
    return _shape(view, restored)


def _relation(view: View, values: np.ndarray) -> np.ndarray:
    """Both directions as points on circles, then the distance: absolute, and against the
    landmark's nearest neighbour."""
    *directions, distance = np.moveaxis(values, -1, 0)
    columns = []
    for degrees, radius in zip(directions, _DIRECTION_RADII, strict=True):
        columns += [radius * np.cos(np.radians(degrees)), radius * np.sin(np.radians(degrees))]
    gap = np.log((distance / view.side + _TOUCHING) / _TYPICAL_GAP) / _GAP_STEP
    return np.dstack([*columns, gap, gap - np.fmin.reduce(gap, axis=0) - 1])


def _relative_length(view: View, pixels: np.ndarray) -> np.ndarray:
    lengths = _lengths(view, pixels)
    return lengths - np.nanmean(lengths)


def _length(polygon: np.ndarray) -> float:
    return max(cv2.minAreaRect(polygon)[1])


def _breadth(polygon: np.ndarray) -> float:
    return min(cv2.minAreaRect(polygon)[1])


def _height(polygon: np.ndarray) -> float:
    return np.ptp(polygon[:, 1])


def _width(polygon: np.ndarray) -> float:
    return np.ptp(polygon[:, 0])


def _of_polygon(measure: Callable[[np.ndarray], float], each: SceneObject) -> float | None:
    polygon = each.polygon
    return None if polygon is None or len(polygon) < 3 else measure(polygon)


def _extent(name: str, measure: Callable[[np.ndarray], float]) -> Domain:
    """One length of an object's polygon, against the scene's mean."""
    group = SensorGroup.from_function(name, partial(_of_polygon, measure), length_powers=(1,))
    return Domain(group, ("relative length",), _relative_length, role="size")


AREA = Domain(
    GROUPS["area"], ("size", "relative size"), _area, role="size", tolerances=(0.7, np.inf)
)
BOX = Domain(GROUPS["box"], ("height", "width"), _lengths, is_redundant=True)
POSITION = Domain(
    GROUPS["centroid"], ("x", "y"), _position, role="place", sideways=("x",), lengthways=("y",)
)
COLOR = Domain(
    GROUPS["hsi"],
    ("lightness", "redness", "yellowness"),
    _color,
    role="color",
    tolerances=(1.8, 1.1, 1.1),
)
SHAPE = Domain(
    GROUPS["shape"],
    GROUPS["shape"].dimensions,
    _shape,
    role="noun",
    restore=_restored_shape,
    tolerances=(1.8, 1.8, 2.2, 2.2, 2.2, 3, 3.5),
)
RELATION = Domain(
    GROUPS["relation"],
    ("proximal right", "proximal up", "central right", "central up", "gap", "relative gap"),
    _relation,
    kind="circular",
    role="relation",
    sideways=("proximal right", "central right"),
    lengthways=("proximal up", "central up"),
    distances=("gap", "relative gap"),
)

# For "long", "thin", "tall" and "wide". They follow from the six groups, so learning tests them
# only where they are passed as further groups.
EXTENTS = (
    _extent("outline length", _length),
    _extent("outline breadth", _breadth),
    _extent("box height", _height),
    _extent("box width", _width),
)

BUILT_IN: Mapping[str, Domain] = {
    domain.name: domain for domain in (AREA, BOX, POSITION, COLOR, SHAPE, RELATION, *EXTENTS)
}
