"""Telling a new word for a relation, as in "the cube is zorp the ball", from one for a quality."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grounding.listener import Situation
from grounding.parsing import Term
from grounding.teaching._words import FITS, descriptions, is_guess

_PARTING = {"not", "stop", "comma", "and", "copula"}  # classes that no relation reaches across


class NewRelation(NamedTuple):
    place: int  # of the word among the terms
    landmark: int
    is_swapped: bool = False  # the landmark is described before the word


def new_relation(
    situation: Situation,
    terms: Sequence[Term],
    new: Sequence[int],
    target: int,
    landmark: int | None,
) -> NewRelation | None:
    """Of the `new` words, one that ties the target to a landmark, which is given or described."""
    if situation.count < 2 or any(t.relation and (not t.attribute or t.keys[1:]) for t in terms):
        return None
    vocabulary = situation.vocabulary
    unheard = [at for at in new if not terms[at].is_grounded or is_guess(vocabulary, terms[at])]
    if not (places := [at for at in unheard if not _is_noun(terms, at)]):
        return None
    unsure = {at for at in new if (sense := terms[at].attribute) is None or not sense.uses}
    runs = descriptions(terms, {*unsure, *unheard})
    senses = ([sense for at in run if (sense := terms[at].attribute)] for run in runs)
    fits = [np.prod([*map(situation.applicability, each)], axis=0) for each in senses]
    own = next((run for run, fit in zip(runs, fits, strict=True) if fit[target] > FITS), None)
    for run, fit in zip(reversed(runs), reversed(fits), strict=True):
        at = min(places, key=lambda at: min(abs(at - run[0]), abs(at - run[-1])))
        between = terms[at + 1 : run[0]] if at < run[0] else terms[run[-1] + 1 : at]
        classes = {name for term in between for name in term.classes}
        is_other = fit[target] < FITS and (bool(between) or own is not None)
        if run is own or classes & _PARTING or not (is_other or classes & {"article", "link"}):
            continue
        found = _nearest(situation, fit, target) if landmark is None else landmark
        if found is not None:
            return NewRelation(at, found, is_swapped=run[0] < at)
    return None if landmark is None else NewRelation(places[-1], landmark)


def _is_noun(terms: Sequence[Term], at: int) -> bool:
    """As in "the zorp", but not in "to the zorp of the ball"."""
    is_linked = any("link" in term.classes for term in terms[at + 1 : at + 2])
    return at > 0 and "article" in terms[at - 1].classes and not is_linked


def _nearest(situation: Situation, fit: np.ndarray, target: int) -> int | None:
    """Of the other objects that fit a description."""
    fit = np.where(np.arange(len(fit)) == target, 0, fit)
    gaps = np.linalg.norm(situation.pixels - situation.pixels[target], axis=1)
    return int(np.where(fit >= fit.max() / 2, gaps, np.inf).argmin()) if fit.max() > FITS else None
