"""Sensor groups: named functions from an object, or an ordered pair, to a short vector."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from operator import attrgetter
from types import MappingProxyType
from typing import Any, Literal, get_args

import numpy as np

from sensors._errors import InputError
from sensors._relation import relations
from sensors._scene import Scene, SceneObject, checked_scene
from sensors._shape import SHAPE_NAMES, wavelet_descriptor

Periods = Sequence[float | None]
Kind = Literal["linear", "circular", "nominal", "embedding"]


@dataclass(frozen=True)
class SensorGroup:
    """One kind of measurement. Learning knows groups through this interface alone.

    `periods` has an entry a dimension: None if it is linear, else its period (360 for degrees).
    `length_powers` says how each dimension grows with the picture's resolution: 1 for lengths in
    pixels, 2 for areas and 0 for the rest. `version` changes whenever the values do.
    `dimensions` names them. A `kind` of "nominal" is a class given as one 1 among 0s, and an
    "embedding" is a long vector whose single numbers mean nothing; None leaves it to the values.
    """

    name: str
    periods: tuple[float | None, ...]
    _measure: Callable[[Sequence[SceneObject]], np.ndarray] = field(repr=False, compare=False)
    pairwise: bool = False
    length_powers: tuple[int, ...] = ()
    version: int = 1
    kind: Kind | None = None
    dimensions: tuple[str, ...] = ()
    model: str | None = None  # of `appearance`: what made the embeddings
    classes: tuple[str, ...] = ()  # of `label`: the detector's class in each dimension

    def __post_init__(self) -> None:
        if not self.periods or any(not _is_period(p) for p in self.periods):
            raise InputError(
                f"sensor group {self.name!r}: give a period for each dimension, "
                f"None or a number above 0, not {list(self.periods)}"
            )
        if not self.length_powers:
            object.__setattr__(self, "length_powers", (0,) * len(self.periods))
        if len(self.length_powers) != len(self.periods):
            raise InputError(f"sensor group {self.name!r}: give one length power a dimension")
        if not self.dimensions:
            numbered = tuple(f"value {n + 1}" for n in range(len(self.periods)))
            object.__setattr__(self, "dimensions", numbered)
        if not len(set(self.dimensions)) == len(self.dimensions) == len(self.periods):
            raise InputError(f"sensor group {self.name!r}: give each dimension a name of its own")
        if self.kind is not None and self.kind not in get_args(Kind):
            raise InputError(f"sensor group {self.name!r}: its kind must be among {get_args(Kind)}")
        if self.kind is not None and (self.kind == "circular") != any(self.periods):
            raise InputError(f"sensor group {self.name!r}: periods go with the kind 'circular'")

    def measure(self, scene: Scene) -> np.ndarray:
        """n×d values, NaN where an object lacks the inputs.

        A pairwise group gives n×n×d, where [i, j] is object i as seen from landmark j; the
        diagonal is NaN.
        """
        return self._measure(checked_scene(scene).objects)

    @classmethod
    def from_function(
        cls,
        name: str,
        function: Callable[..., Any],
        periods: Periods = (None,),
        pairwise: bool = False,
        *,
        length_powers: Sequence[int] = (),
        version: int = 1,
        kind: Kind | None = None,
        dimensions: Sequence[str] = (),
    ) -> "SensorGroup":
        """A group from `function(object)`, or `function(object, landmark)` if pairwise.

        The function returns a number for each entry of `periods`, or None if it cannot tell.
        """
        if not callable(function):
            raise InputError(f"sensor group {name!r}: expected a function, not {function!r}")
        if not isinstance(periods, Iterable) or isinstance(periods, str):
            raise InputError(f"sensor group {name!r}: periods is a list, such as [None] or [360]")
        if dimensions and tuple(periods) == (None,):
            periods = (None,) * len(dimensions)
        measure = partial(_each_pair if pairwise else _each_object, name, function, len(periods))
        powers, names = tuple(length_powers), tuple(dimensions)
        return cls(name, tuple(periods), measure, pairwise, powers, version, kind, names)

    @classmethod
    def from_extra(
        cls, name: str, periods: Periods = (None,), *, kind: Kind | None = None
    ) -> "SensorGroup":
        """A group that reads `extra[name]` of each object."""
        return cls.from_function(name, partial(_extra, name), periods, kind=kind)


def _is_period(period: object) -> bool:
    return period is None or (isinstance(period, Real) and 0 < float(period) < np.inf)


def _vector(name: str, width: int, values: Any) -> np.ndarray:
    if values is None:
        return np.full(width, np.nan)
    vector = np.asarray(values, float).ravel()
    if len(vector) != width:
        raise InputError(
            f"sensor group {name!r} has {width} dimension(s) but got {len(vector)} value(s); "
            "its `periods` needs one entry for each, None for a linear one"
        )
    return vector


def _each_object(
    name: str, function: Callable[..., Any], width: int, objects: Sequence[SceneObject]
) -> np.ndarray:
    found = [function(each) for each in objects]
    if all(each is None for each in found):
        return np.full((len(objects), width), np.nan)
    is_table = all(isinstance(each, tuple) and len(each) == width for each in found)
    values = np.array(found if is_table else [_vector(name, width, each) for each in found], float)
    return np.where(np.isfinite(values), values, np.nan).reshape(len(objects), width)


def _each_pair(
    name: str, function: Callable[..., Any], width: int, objects: Sequence[SceneObject]
) -> np.ndarray:
    values = np.full((len(objects), len(objects), width), np.nan)
    for i, j in np.ndindex(values.shape[:2]):
        if i != j:
            values[i, j] = _vector(name, width, function(objects[i], objects[j]))
    return np.where(np.isfinite(values), values, np.nan)


def _extra(name: str, each: SceneObject) -> Sequence[float] | None:
    return each.extra.get(name)


def _height_and_width(each: SceneObject) -> tuple[float, float] | None:
    return None if each.box is None else (each.box[3], each.box[2])


def _wavelet(each: SceneObject) -> tuple[float, ...] | None:
    return None if each.outline is None else wavelet_descriptor(np.asarray(each.outline))


def _built_in(
    name: str, function: Callable[..., Any], dimensions: Sequence[str], length_power: int = 0
) -> SensorGroup:
    width = len(dimensions)
    return SensorGroup.from_function(
        name,
        function,
        (None,) * width,
        length_powers=(length_power,) * width,
        kind="linear",
        dimensions=dimensions,
    )


_SIX = (
    _built_in("area", attrgetter("area"), ["area"], length_power=2),
    _built_in("box", _height_and_width, ["height", "width"], length_power=1),
    _built_in("centroid", attrgetter("centroid"), ["x", "y"], length_power=1),
    SensorGroup.from_function(
        "hsi",
        attrgetter("hsi"),
        (360.0, None, None),
        kind="circular",
        dimensions=["hue", "saturation", "intensity"],
    ),
    _built_in("shape", attrgetter("shape"), SHAPE_NAMES),
    SensorGroup(
        "relation",
        (360.0, 360.0, None),
        relations,
        pairwise=True,
        length_powers=(0, 0, 1),
        kind="circular",
        dimensions=("proximal orientation", "central orientation", "distance"),
    ),
)
GROUPS: Mapping[str, SensorGroup] = MappingProxyType({group.name: group for group in _SIX})

# The paper's variant of `shape`. It is learned over only when passed as a further group.
WAVELET_SHAPE = SensorGroup.from_function("wavelet", _wavelet, (None,) * 3)
