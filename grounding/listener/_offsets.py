"""Learned features of a spot: its offset from a landmark, counted in half steps.

A step is the distance between neighbours. Most features leave something open, so that "three" can
be learned once for all directions, and "left" once for all distances.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from grounding.listener._layout import Layout
from grounding.listener._spots import lattice

OVERLAP = 0.1  # object lengths that a spot may overlap an object by, since the spots are coarse
_REACH = 22  # half steps to each side; offsets beyond count as this
_NEAR = 4  # half steps, within which each offset is a feature of its own
_TABLE_STEPS = 6  # across the workspace
_SAME_SPOT = 0.25  # half steps, within which two spots are one
_TOUCHING = 0.3  # object lengths of gap, under which two objects are neighbours
_OF_SCENE = (
    ("not first free", "first free"),  # along one of the eight rays from the landmark
    ("no neighbour", "1 neighbour", "2 neighbours", "more neighbours"),
    ("out of line", "in a row or a column", "in a row and a column"),
)


def _names(x: int, y: int) -> list[str]:
    """Of the features that hold at an offset. Right and down are positive."""
    sides = (("left", "in line", "right")[np.sign(x) + 1], ("up", "level", "down")[np.sign(y) + 1])
    is_near = max(abs(x), abs(y)) <= _NEAR
    return [
        *(f"x {x / 2:+g}", f"y {y / 2:+g}", *sides, " and ".join(sides)),
        f"distance {max(abs(x), abs(y)) / 2:g}",
        f"at {x / 2:+g} {y / 2:+g}" if is_near else "far",
    ]


@cache
def offset_features() -> tuple[dict[str, int], np.ndarray]:
    """Each feature's number by its name, and for each cell the numbers of those that hold there."""
    numbers = {name: n for n, name in enumerate(name for each in _OF_SCENE for name in each)}
    cells = lattice(np.zeros(2, int), 1, _REACH).tolist()
    held = [[numbers.setdefault(name, len(numbers)) for name in _names(*cell)] for cell in cells]
    return numbers, np.array(held, np.uint8)


@dataclass(frozen=True, eq=False)
class Grid:
    """The free spots around some origins, and the features that each has as seen from each.

    An origin is the middle of some objects, or of the table if it has none.
    """

    spots: np.ndarray  # pixels
    supports: np.ndarray  # the landmark that each spot is on, or −1
    features: np.ndarray  # origins × spots × the numbers of the features that hold

    @classmethod
    def of(
        cls, layout: Layout, moved: int, origins: Sequence[tuple[int, ...]], spacing: float
    ) -> Self:
        frames = [_frame(layout, moved, origin, spacing) for origin in origins]
        landmarks = [each[0] for each in origins if len(each) == 1 and each[0] != moved]
        # The first origin's spots cover the table. The others add their own where those miss them.
        spots = lattice(*frames[0], _REACH)
        for origin, (centre, half_step) in zip(origins[1:], frames[1:], strict=True):
            if not landmarks or origin[:1] not in ((), (moved,)):
                own = lattice(centre, half_step, _NEAR if landmarks else _REACH)
                steps = (own - frames[0][0]) / frames[0][1]
                is_new = (abs(steps - np.rint(steps)) > _SAME_SPOT) | (abs(steps) > _REACH)
                spots = np.vstack([spots, own[is_new.any(axis=1)]])
        spots = spots[((spots >= layout.corners[0]) & (spots <= layout.corners[1])).all(axis=1)]

        others = layout.obstacles(moved, landmarks)
        gaps = layout.gaps(moved, spots, others) / layout.length(moved)
        is_free = gaps.min(axis=1, initial=np.inf) > -OVERLAP
        supports = np.r_[np.full(is_free.sum(), -1), landmarks].astype(int)
        spots = np.vstack([spots[is_free], layout.centroids[landmarks]])
        neighbours = np.r_[(gaps[is_free] < _TOUCHING).sum(axis=1), [0] * len(landmarks)]
        apart = abs(spots[:, None] - layout.centroids[others]) / frames[0][1]
        lines = (apart < _SAME_SPOT).any(axis=1).sum(axis=1)

        starts = np.cumsum([0, *map(len, _OF_SCENE[:-1])])
        features = []
        for centre, half_step in frames:
            x, y = np.rint((spots - centre) / half_step).clip(-_REACH, _REACH).astype(int).T
            of_scene = np.column_stack([_first_free(x, y, supports), neighbours.clip(0, 3), lines])
            of_offset = offset_features()[1][(y + _REACH) * (2 * _REACH + 1) + x + _REACH]
            features.append(np.hstack([(of_scene + starts).astype(np.uint8), of_offset]))
        return cls(spots, supports, np.array(features))

    def probabilities(self, weights: Sequence[np.ndarray]) -> np.ndarray:
        """Of the spots, given each origin's weight for each feature."""
        pairs = zip(weights, self.features, strict=True)
        scores = np.sum([each.take(held).sum(axis=1) for each, held in pairs], axis=0)
        odds = np.exp(scores - scores.max())
        return odds / odds.sum()


def _frame(
    layout: Layout, moved: int, origin: tuple[int, ...], spacing: float
) -> tuple[np.ndarray, np.ndarray]:
    """An origin's place, and the size of a half step from it."""
    if not origin:
        return layout.corners.mean(axis=0), np.ptp(layout.corners, axis=0) / _TABLE_STEPS / 2
    sizes = layout.size(moved) + layout.size(origin[0])
    return layout.centroids[list(origin)].mean(axis=0), spacing * sizes / 4


def _first_free(x: np.ndarray, y: np.ndarray, supports: np.ndarray) -> np.ndarray:
    distance = np.maximum(abs(x), abs(y))
    is_on_ray = ((x * y == 0) | (abs(x) == abs(y))) & (distance % 2 == 0) & (supports < 0)
    ray = 3 * np.sign(y) + np.sign(x) + 4
    nearest = np.full(9, _REACH + 1)
    np.minimum.at(nearest, ray[is_on_ray], distance[is_on_ray])
    return is_on_ray & (distance == nearest[ray])
