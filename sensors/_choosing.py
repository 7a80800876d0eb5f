"""Choosing, among all the regions that joining made, those that are whole objects."""

from dataclasses import dataclass

import numpy as np

from sensors._joining import Round
from sensors._scorer import Scorer

_SHORTLIST = 300  # candidates that get a second look; a crowded table has several to an object
_WORTH_A_LOOK = 0.04  # the least first score for that


@dataclass(frozen=True)
class Candidates:
    """Regions that may be objects. They overlap: a face, its cube, the cube with its shadow."""

    members: np.ndarray  # candidates × patches, True where the patch is part of the candidate
    cues: np.ndarray  # a column for each candidate
    bounds: np.ndarray  # candidates × (left, top, right, bottom), in the reduced picture


def candidates_of(history: list[Round]) -> Candidates:
    """Every region that any round made."""
    reach = np.hstack([each.regions.reach[:4, each.last] for each in history])
    return Candidates(
        np.vstack([each.last.nonzero()[0][:, None] == each.owners for each in history]),
        np.hstack([each.cues.for_objects(each.joins, each.last) for each in history]),
        np.tile(history[0].regions.size, 2) / 2 + reach.T * (-1, -1, 1, 1),
    )


def shortlist(candidates: Candidates, scorer: Scorer) -> tuple[Candidates, np.ndarray]:
    """The candidates that deserve a second look, with their first scores."""
    scores = scorer(candidates.cues)
    count = min(np.count_nonzero(scores >= _WORTH_A_LOOK), _SHORTLIST)
    kept = np.argsort(-scores, kind="stable")[:count]
    likely = Candidates(candidates.members[kept], candidates.cues[:, kept], candidates.bounds[kept])
    return likely, scores[kept]


def pick(members: np.ndarray, scores: np.ndarray, least: float) -> list[int]:
    """The best candidates that share no patch, best first."""
    taken = np.zeros(members.shape[1], bool)
    picked = []
    for index in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores >= least)]:
        if not (taken & members[index]).any():
            taken |= members[index]
            picked.append(int(index))
    return picked
