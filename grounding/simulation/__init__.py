"""A seeded simulation of the 32-block experiment of Oates (2003): a table, a camera, speakers."""

from grounding.simulation._arranging import arrange
from grounding.simulation._blocks import (
    COLORS,
    GROUPS_OF_WORD,
    RELATIONS,
    SHAPES,
    SIZES,
    Block,
    is_true,
    stands,
)
from grounding.simulation._episodes import (
    REQUEST_KINDS,
    Episode,
    RequestKind,
    lessons,
    requests,
    to_examples,
)
from grounding.simulation._look import Look
from grounding.simulation._moving import CannotCarry, after_each_put, set_down, top_at
from grounding.simulation._recording import write_recording
from grounding.simulation._rendering import View, render
from grounding.simulation._speakers import ENGLISH, Language, Saying, remark

__all__ = [
    "COLORS",
    "ENGLISH",
    "GROUPS_OF_WORD",
    "RELATIONS",
    "REQUEST_KINDS",
    "SHAPES",
    "SIZES",
    "Block",
    "CannotCarry",
    "Episode",
    "Language",
    "Look",
    "RequestKind",
    "Saying",
    "View",
    "after_each_put",
    "arrange",
    "is_true",
    "lessons",
    "remark",
    "render",
    "requests",
    "set_down",
    "stands",
    "to_examples",
    "top_at",
    "write_recording",
]
