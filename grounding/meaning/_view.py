"""A scene as fields see it: each sensor group's values as coordinates.

Coordinates are free of the resolution and have no seam at 360°. They are scaled so that a step of
1 is a difference that words may tell apart. Stored fields rest on these constants: a change to any
of them needs a new lexicon format.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from sensors import GROUPS, Scene, SensorGroup

COLOR, POSITION, RELATION = "hsi", "centroid", "relation"

# How a word looks at places: as the speaker sees them, as a listener facing the speaker does, or
# along one dimension, as "middle" does in "top middle".
Aspect = Literal["", "facing", "x alone", "y alone"]

_LIGHTNESS_STEP = 25.0  # CIELAB L
_CHROMA_STEP = 11.0  # CIELAB a and b, once compressed
_CHROMA_KNEE = 20.0  # CIELAB chroma; past it, the same step matters less
_TYPICAL_SIDE = 0.08  # of the frame's side; only centres the sizes on 0
_AREA_STEPS = (0.5, 0.8)  # natural log of the area: absolute, and against the scene's mean
_SIDE_STEP = 0.3  # natural log of a box's side
_POSITION_STEPS = 4.0  # across the frame
_CROWD = (4, 10)  # objects, between which their extent takes over from the frame
_MARGIN, _THINNEST = 1.15, 0.4  # of that extent; the second keeps a row from having a top
_SHAPE_STEP = 0.2
_DIRECTION_RADII = (0.9, 1.3)  # proximal orientation is the noisier of the two
_TOUCHING = 0.03  # of the frame's side; smaller gaps are much alike
_TYPICAL_GAP = 0.25  # of the frame's side
_GAP_STEP = 0.7  # natural log of the distance
_CIRCLE_RADIUS = 1.5  # for the circular dimensions of a user's group
_DIRECTIONS = {POSITION: 2, RELATION: 4}  # leading coordinates that turn with the viewer


class View:
    """One scene's coordinates, computed on first use."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.count = len(scene.objects)
        self._coordinates: dict[str, np.ndarray | None] = {}

    def coordinates(self, group: SensorGroup) -> np.ndarray | None:
        """n×d, or n×n×d for pairs. NaN where unmeasured; None if no object is measured."""
        if group.name not in self._coordinates:
            self._coordinates[group.name] = self._measure(group)
        return self._coordinates[group.name]

    def _measure(self, group: SensorGroup) -> np.ndarray | None:
        if not self.count:
            return None
        values = group.measure(self.scene)
        missing = np.isnan(values).any(axis=-1)
        if missing.all() and not (group.pairwise and self.count == 1):
            return None
        found = _LENSES.get(group.name, _plain)(self, group, values).astype(np.float32)
        found[missing] = np.nan
        return found

    @cached_property
    def rgb(self) -> np.ndarray:
        """n×3 uint8; black stands in where there is no colour."""
        colors = [(0, 0, 0) if each.rgb is None else each.rgb for each in self.scene.objects]
        return np.rint(np.reshape(colors, (-1, 3))).clip(0, 255).astype(np.uint8)

    @cached_property
    def centroids(self) -> np.ndarray:
        """n×2 pixels."""
        return GROUPS[POSITION].measure(self.scene)

    @cached_property
    def frame(self) -> tuple[np.ndarray, np.ndarray]:
        """The centre and the size, in pixels, of what the speaker sees."""
        if self.scene.workspace or self.scene.size:
            x, y, width, height = self.scene.workspace or (0, 0, *(self.scene.size or ()))
            return np.array([x + width / 2, y + height / 2]), np.array([width, height], float)
        placed = self.centroids[~np.isnan(self.centroids).any(axis=1)]
        if len(placed) < 2 or not np.ptp(placed, axis=0).any():
            return placed[0] if len(placed) else np.zeros(2), np.array([640.0, 480.0])
        low, high = placed.min(axis=0), placed.max(axis=0)
        return (low + high) / 2, np.full(2, 1.25 * (high - low).max())

    @cached_property
    def table(self) -> tuple[np.ndarray, np.ndarray]:
        """The centre and the size of what "left" and "middle" divide up: the frame, giving way to
        the objects' own extent as they become many."""
        centre, size = self.frame
        placed = self.centroids[~np.isnan(self.centroids).any(axis=1)]
        share = np.interp(len(placed), _CROWD, (0, 1))
        if not share:
            return centre, size
        low, high = placed.min(axis=0), placed.max(axis=0)
        extent = _MARGIN * np.maximum(high - low, _THINNEST * max(*(high - low), 1))
        return centre + share * ((low + high) / 2 - centre), size + share * (extent - size)

    @cached_property
    def side(self) -> float:
        """The side of a square as large as the frame, in pixels."""
        return float(np.sqrt(self.frame[1].prod()))


def has_natural_scale(group: SensorGroup) -> bool:
    """Whether the group's coordinates need no scaling from data."""
    return group.name in _LENSES


def seen_as(aspect: Aspect, group: str, coordinates: np.ndarray) -> np.ndarray:
    if not aspect:
        return coordinates
    changed = coordinates.copy()
    if aspect == "facing":
        changed[..., : _DIRECTIONS.get(group, 0)] *= -1
    else:
        changed[..., int(aspect == "x alone")] = 0
    return changed


def _color(view: View, group: SensorGroup, values: np.ndarray) -> np.ndarray:
    # In a colour solid a grey's hue has no weight, as it should be.
    lab = cv2.cvtColor(view.rgb[None].astype(np.float32) / 255, cv2.COLOR_RGB2Lab)[0]
    chroma = np.hypot(lab[:, 1], lab[:, 2])[:, None]
    lab[:, 0] = (lab[:, 0] - 55) / _LIGHTNESS_STEP
    lab[:, 1:] /= np.sqrt(1 + chroma / _CHROMA_KNEE) * _CHROMA_STEP
    return lab


def _area(view: View, group: SensorGroup, values: np.ndarray) -> np.ndarray:
    size = np.log(np.maximum(values, 1e-9) / (_TYPICAL_SIDE * view.side) ** 2)
    return np.hstack([size, size - np.nanmean(size)]) / _AREA_STEPS


def _box(view: View, group: SensorGroup, values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(values, 1e-9) / (_TYPICAL_SIDE * view.side)) / _SIDE_STEP


def _position(view: View, group: SensorGroup, values: np.ndarray) -> np.ndarray:
    centre, size = view.table
    return (values - centre) / size * _POSITION_STEPS


def _shape(view: View, group: SensorGroup, values: np.ndarray) -> np.ndarray:
    return (values - 0.3) / _SHAPE_STEP


def _relation(view: View, group: SensorGroup, values: np.ndarray) -> np.ndarray:
    """Both directions as points on circles, then the distance: absolute, and against the
    landmark's nearest neighbour."""
    angles = np.radians(values[..., :2])
    circles = np.stack([np.cos(angles), np.sin(angles)], -1) * np.array(_DIRECTION_RADII)[:, None]
    gap = np.log((values[..., 2] / view.side + _TOUCHING) / _TYPICAL_GAP) / _GAP_STEP
    beyond_nearest = gap - np.fmin.reduce(gap, axis=0)
    return np.dstack([circles.reshape(*gap.shape, 4), gap, beyond_nearest - 1])


def _plain(view: View, group: SensorGroup, values: np.ndarray) -> np.ndarray:
    columns = []
    for index, (period, power) in enumerate(zip(group.periods, group.length_powers, strict=True)):
        column = values[..., index]
        if period is None:
            columns.append(column / view.side**power if power else column)
        else:
            angle = 2 * np.pi * column / period
            columns += [_CIRCLE_RADIUS * np.cos(angle), _CIRCLE_RADIUS * np.sin(angle)]
    return np.stack(columns, axis=-1)


_LENSES: dict[str, Callable[[View, SensorGroup, np.ndarray], np.ndarray]] = {
    COLOR: _color,
    "area": _area,
    "box": _box,
    POSITION: _position,
    "shape": _shape,
    RELATION: _relation,
}
