"""The objects that a place is measured from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from grounding.listener._interpretation import interpret
from grounding.listener._selecting import RIVAL, weights_of
from grounding.listener._situation import Situation
from grounding.listener._verdicts import Verdict
from grounding.parsing import Anchor, Description, Grammar

Known = Mapping[Description, Sequence[int]]  # landmarks that are settled already, such as "it"


class Landmark(NamedTuple):
    """What one description picks: one object, or both of "between the red ones"."""

    description: Description
    objects: list[int]  # empty if the table has too few
    share: float  # the probability that these are meant, if any are
    exists: float
    rivals: list[int]


def landmarks_of(
    situation: Situation, anchor: Anchor, moved: Sequence[int], known: Known
) -> list[Landmark]:
    """No object is its own landmark, or both ends of "between"."""
    taken, found = list(moved), []
    count = 2 if anchor.kind == "between" and len(anchor.landmarks) == 1 else 1
    for description in anchor.landmarks:
        if description in known:
            rivals = [index for index in known[description] if index not in taken]
            objects = rivals[:count] if len(rivals) >= count else []
            found.append(Landmark(description, objects, count / max(len(rivals), count), 1, rivals))
        else:
            found.append(_find(situation, description, taken, count))
        taken += found[-1].objects
    return found


def _find(situation: Situation, description: Description, taken: list[int], count: int) -> Landmark:
    allowed = ~np.isin(np.arange(situation.count), taken)
    if allowed.sum() < count:
        return Landmark(description, [], 0.0, 0.0, [])
    names_thing = all(term.known for term in description.terms)  # "the block" is any object
    found = interpret(situation, description, weights_of(allowed))
    verdict = Verdict(situation, found, allowed, names_thing)
    order, shares = verdict.order, verdict.shares
    objects, last = order[:count], order[count - 1]
    if count > 1:  # the second must fit as well
        allowed = allowed & (np.arange(situation.count) != order[0])
        verdict = Verdict(situation, found, allowed, names_thing)
    share = shares[last] / shares[order[count - 1 :]].sum()
    rivals = [index for index in order if shares[index] >= RIVAL * shares[last]]
    if _is_indefinite(situation.vocabulary.grammar, description) and not verdict.is_guess:
        share, rivals = 1.0, objects
    return Landmark(description, objects, float(share), verdict.exists, rivals)


def _is_indefinite(grammar: Grammar, description: Description) -> bool:
    """Whether any object that fits will do, as for "a red one" and "one of the red ones"."""
    terms, cues = description.terms, grammar.completed.cues
    if len(terms) > 1 and "placeholder" in terms[0].classes and "link" in terms[1].classes:
        return True
    return bool(terms) and any(terms[0].text in cues.get(cue, ()) for cue in ("indefinite", "any"))
