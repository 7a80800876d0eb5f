"""Joining patches into ever larger regions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from sensors._cues import Cues, cues_of, scene_cues
from sensors._regions import AREA, Regions

# In each round, every region joins its likeliest neighbour if it is at least this likely to be the
# same thing. Sure joins come first, so that doubtful ones are judged on whole faces and shadows.
_ROUNDS = (0.93, 0.88, 0.8, 0.7, 0.55, 0.4, 0.25, 0.12)
_SURE = 0.98  # such a border goes even if it is neither side's likeliest
MIN_AREA = 16  # pixels of the reduced picture; anything smaller is a speck


@dataclass(frozen=True)
class Round:
    """One division of the picture, and the regions that exist in it for the last time."""

    regions: Regions
    cues: Cues
    joins: np.ndarray  # for each border, the probability that both sides are one thing
    owners: np.ndarray  # the region of each patch
    last: np.ndarray  # True for those regions


def rounds(regions: Regions, judge: Callable[[np.ndarray], np.ndarray]) -> Iterator[Round]:
    """Join regions round by round. Every object should be one region in some round."""
    owners, scene = np.arange(regions.count), scene_cues(regions)
    cues = None
    for least in (*_ROUNDS, None):
        if cues is None:
            cues = cues_of(regions, scene)
            joins = judge(cues.for_joining())
        large = regions.sums[AREA] >= MIN_AREA
        if least is None:
            yield Round(regions, cues, joins, owners, large)
            return
        best = np.zeros(regions.count, np.float32)
        for side in cues.sides:
            np.maximum.at(best, side, joins)
        likeliest = joins == best[cues.sides[0]]
        chosen = (joins >= _SURE) | likeliest & (joins >= least)
        if chosen.any():
            joined, parents = regions.joined(chosen)
            yield Round(regions, cues, joins, owners, large & (np.bincount(parents)[parents] > 1))
            regions, owners, cues = joined, parents[owners], None
