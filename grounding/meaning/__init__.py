"""Meanings: each sensor group's named coordinates, and fields over them."""

from grounding.meaning._built_in import (
    AREA,
    BOX,
    BUILT_IN,
    COLOR,
    EXTENTS,
    POSITION,
    RELATION,
    SHAPE,
)
from grounding.meaning._by_size import BY_SIZE
from grounding.meaning._colors import color_frequencies, color_log_odds, plain_colors
from grounding.meaning._domain import Aspect, Domain, Kind, Role, apparent_kind
from grounding.meaning._evidence import MOST_OBSERVATIONS, Evidence, Observation, Precedent
from grounding.meaning._field import Field
from grounding.meaning._names import NAME, NAME_SPACE, Names
from grounding.meaning._naming import Paints
from grounding.meaning._prototype import Prototype
from grounding.meaning._sense import Hypothesis, Sense
from grounding.meaning._space import Space, squared_distances
from grounding.meaning._view import View

__all__ = [
    "AREA",
    "BOX",
    "BUILT_IN",
    "BY_SIZE",
    "COLOR",
    "EXTENTS",
    "MOST_OBSERVATIONS",
    "NAME",
    "NAME_SPACE",
    "POSITION",
    "RELATION",
    "SHAPE",
    "Aspect",
    "Domain",
    "Evidence",
    "Field",
    "Hypothesis",
    "Kind",
    "Names",
    "Observation",
    "Paints",
    "Precedent",
    "Prototype",
    "Role",
    "Sense",
    "Space",
    "View",
    "apparent_kind",
    "color_frequencies",
    "color_log_odds",
    "plain_colors",
    "squared_distances",
]
