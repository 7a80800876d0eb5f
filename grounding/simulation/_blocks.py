"""The 32 blocks, and which words are true of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from numpy.random import Generator

SIZES = ("small", "large")
COLORS = ("red", "blue", "green", "yellow")
SHAPES = ("cone", "cube", "sphere", "rectangle")
# Degrees in the picture, anticlockwise from the right.
DIRECTIONS = {"above": 90.0, "below": 270.0, "left of": 180.0, "right of": 0.0}
RELATIONS = tuple(DIRECTIONS)

# The sensor group that each of the 14 content words is about.
GROUPS_OF_WORD = {
    **dict.fromkeys(SIZES, "area"),
    **dict.fromkeys(COLORS, "hsi"),
    **dict.fromkeys(SHAPES, "shape"),
    **dict.fromkeys(RELATIONS, "relation"),
}

TRUE_WITHIN = 45.0  # degrees: the four relations share the circle equally

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Block:
    """One block on the table. Move it with `dataclasses.replace`."""

    size: str
    color: str
    shape: str
    position: tuple[float, float]  # pixels: the centroid of its silhouette, so a point on it
    turn: float = 0.0  # degrees about the vertical
    scale: float = 1.0  # no two real blocks are quite the same size
    upright: bool = False  # of a rectangle: standing on its end
    level: int = 0  # the number of blocks under it
    rise: float = 0.0  # pixels by which those lift it in the picture

    @property
    def foot(self) -> tuple[float, float]:
        """Its place on the table: the position of the lowest block of its stack."""
        return self.position[0], round(self.position[1] + self.rise, 6)

    @property
    def words(self) -> tuple[str, str, str]:
        return self.size, self.color, self.shape


def degrees_off(relation: str, point: Sequence[float], landmark: Sequence[float]) -> float:
    """How far the direction from landmark to point is from the relation's own, 0 to 180."""
    right, up = point[0] - landmark[0], landmark[1] - point[1]
    return abs((math.degrees(math.atan2(up, right)) - DIRECTIONS[relation] + 180) % 360 - 180)


def stands(relation: str, point: Sequence[float], landmark: Sequence[float]) -> bool:
    """Whether a point is above, below, left of or right of another."""
    return tuple(point) != tuple(landmark) and degrees_off(relation, point, landmark) <= TRUE_WITHIN


def is_true(word: str, block: Block, landmark: Block | None = None) -> bool:
    """Whether an English content word is true of a block or, for a relation, an ordered pair."""
    if word not in GROUPS_OF_WORD:
        raise ValueError(f"{word!r} is not one of the simulator's content words")
    if word not in DIRECTIONS:
        return word in block.words
    if landmark is None:
        raise ValueError(f"{word!r} needs a landmark")
    return stands(word, block.position, landmark.position)


def pick(rng: Generator, options: Sequence[T]) -> T:
    """One of the options, with its own type, which `Generator.choice` would not keep."""
    return options[int(rng.integers(len(options)))]
