"""Precedent: on an unchanged table, a phrase means the object that it was shown to mean."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from grounding.listener._claims import Match
from grounding.listener._situation import Situation
from grounding.meaning import EXTENTS, Space
from grounding.parsing import Phrase, spell_out

_LEAD = 5.0  # log odds by which a precedent outranks the next object
# Differences that a camera's noise explains: in steps, and as a share of a group's own spread.
_UNMOVED, _UNCHANGED, _UNCHANGED_SHARE = 0.1, 0.9, 0.3


def with_precedents(situation: Situation, phrase: Phrase, match: Match) -> Match:
    precedents = situation.vocabulary.precedents
    name = spell_out(phrase) if precedents else ""
    for precedent in (each for each in precedents if each.phrase == name):
        table = situation.once(coordinates_of, partial(coordinates_of, situation))
        index = counterpart(situation.vocabulary.spaces, precedent.coordinates, table)
        if index is None:
            continue
        scores, fit = match.scores.copy(), match.fit.copy()
        scores[index] = scores.min() - _LEAD if precedent.is_denied else scores.max() + _LEAD
        fit[index] = not precedent.is_denied
        match = replace(match, scores=scores)
        match.fit = fit
    return match


def coordinates_of(situation: Situation) -> dict[str, np.ndarray]:
    """The objects in each group that is measured, but for the groups of pairs."""
    return {
        name: values
        for name, space in situation.vocabulary.spaces.items()
        if not (space.domain.pairwise or space.domain.is_redundant or space.domain in EXTENTS)
        and (values := situation.view.coordinates(space.domain)) is not None
    }


def counterpart(
    spaces: Mapping[str, Space], then: Mapping[str, np.ndarray], now: Mapping[str, np.ndarray]
) -> int | None:
    """The row of `now` that is the first of `then`, if both show one table with nothing changed."""
    apart = []
    # Places first, since most other tables fail there.
    for name in sorted(then.keys() & now.keys(), key=lambda n: spaces[n].domain.role != "place"):
        before, after, domain = then[name], now[name], spaces[name].domain
        if before.shape != after.shape:
            return None
        distances = np.fmax(np.sqrt(((before[:, None] - after) ** 2).sum(axis=2)), 0)  # NaN is 0
        if domain.is_scaled:
            apart.append(distances / (_UNMOVED if domain.role == "place" else _UNCHANGED))
        else:
            apart.append(distances / (_UNCHANGED_SHARE * distances.mean() + 1e-9))
        if apart[-1][0].min() > 1:
            return None
    if not apart:
        return None
    worst = np.max(apart, axis=0)
    is_same = max(worst.min(axis=0).max(), worst.min(axis=1).max()) <= 1
    return int(worst[0].argmin()) if is_same else None
