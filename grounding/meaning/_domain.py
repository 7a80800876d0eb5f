"""A domain: a sensor group with named coordinates, and the part that its words play."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

import numpy as np

from grounding.meaning._view import View
from sensors import SensorGroup

Kind = Literal["linear", "circular", "nominal", "embedding"]

# How a group's words behave in a sentence.
#   color     LUX's descriptions apply, and shades are compared
#   size      relative to the kind of thing: a small cube is small for a cube
#   noun      says what a thing is, and can stand without "one"
#   place     a region of the table
#   relation  holds of a pair
#   quality   anything else
Role = Literal["color", "size", "noun", "place", "relation", "quality"]

# How a word looks at places: as the speaker sees them, as a listener facing the speaker does, or
# along one dimension, as "middle" does in "top middle".
Aspect = Literal["", "facing", "x alone", "y alone"]

_CIRCLE_RADIUS = 1.5  # steps; opposite angles are then as unlike as a linear group's extremes
_EMBEDDING_WIDTH = 64  # dimensions from which an undeclared group is taken to be an embedding


@dataclass(frozen=True, eq=False)
class Domain:
    """All that the rest of the program may know of a group. Nothing else goes by its name.

    `locate` turns the group's values into `coordinates`, which are free of the resolution and
    have no seam at 360°. `sideways`, `lengthways` and `distances` name those of them that run
    left to right, run top to bottom, and measure a gap.
    """

    group: SensorGroup
    coordinates: tuple[str, ...]
    locate: Callable[[View, np.ndarray], np.ndarray]
    kind: Kind = "linear"
    role: Role = "quality"
    is_scaled: bool = True  # a step of 1 is already a difference that words may tell apart
    is_redundant: bool = False  # it mostly repeats other groups, so it must win a word clearly
    sideways: tuple[str, ...] = ()
    lengthways: tuple[str, ...] = ()
    distances: tuple[str, ...] = ()
    tolerances: tuple[float, ...] = ()  # in each coordinate, for "the same colour" and the like
    restore: Callable[[View, np.ndarray], np.ndarray] | None = None  # undoes a camera's damage

    @classmethod
    def plain(cls, group: SensorGroup, kind: Kind | None = None) -> Self:
        """For a user's group: its values as they are, with each angle as a point on a circle."""
        names = [
            coordinate
            for name, period in zip(group.dimensions, group.periods, strict=True)
            for coordinate in ([name] if period is None else [f"cos {name}", f"sin {name}"])
        ]
        kind = kind or group.kind or ("circular" if any(group.periods) else "linear")
        role: Role = "noun" if kind in ("nominal", "embedding") else "quality"
        role = "relation" if group.pairwise else role
        return cls(group, tuple(names), partial(_unrolled, group), kind, role, is_scaled=False)

    @property
    def name(self) -> str:
        return self.group.name

    @property
    def pairwise(self) -> bool:
        return self.group.pairwise

    @property
    def is_ordered(self) -> bool:
        """Whether more and less of a coordinate mean something."""
        return self.kind in ("linear", "circular")

    def columns(self, names: Iterable[str]) -> list[int]:
        return [self.coordinates.index(name) for name in names]

    def column(self, points: np.ndarray, name: str) -> np.ndarray:
        return points[..., self.coordinates.index(name)]

    def seen_as(self, aspect: Aspect, points: np.ndarray) -> np.ndarray:
        if not aspect:
            return points
        changed = points.copy()
        if aspect == "facing":
            changed[..., self.columns(self.sideways + self.lengthways)] *= -1
        else:
            changed[
                ..., self.columns(self.lengthways if aspect == "x alone" else self.sideways)
            ] = 0
        return changed


def apparent_kind(group: SensorGroup, values: np.ndarray) -> Kind | None:
    """The kind that N×d measured values show, of a group that declares none."""
    if group.kind or group.pairwise or any(group.periods):
        return group.kind
    is_one_hot = np.isin(values, (0, 1)).all() and (values.sum(axis=1) == 1).all()
    if values.shape[1] > 1 and is_one_hot:
        return "nominal"
    return "embedding" if values.shape[1] >= _EMBEDDING_WIDTH else None


def _unrolled(group: SensorGroup, view: View, values: np.ndarray) -> np.ndarray:
    values = values / view.side ** np.array(group.length_powers)
    if not any(group.periods):
        return values
    columns = []
    for column, period in zip(np.moveaxis(values, -1, 0), group.periods, strict=True):
        if period is None:
            columns.append(column)
        else:
            angle = 2 * np.pi * column / period
            columns += [_CIRCLE_RADIUS * np.cos(angle), _CIRCLE_RADIUS * np.sin(angle)]
    return np.stack(columns, axis=-1)
