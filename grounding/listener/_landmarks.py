"""The objects that a place is measured from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from grounding.listener._groups import groups_of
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
        elif pile := _pile(situation, description, anchor, taken):
            found.append(pile)
        else:
            found.append(_find(situation, description, taken, count))
        taken += found[-1].objects
    return found


def _pile(
    situation: Situation, description: Description, anchor: Anchor, taken: list[int]
) -> Landmark | None:
    """ "The tower" stands where its lowest object does, and is added to at its highest."""
    cues = situation.vocabulary.grammar.completed.cues.get("pile", ())
    terms = description.terms
    is_bare = all(term.known and not term.is_grounded for term in terms)
    if not (is_bare and any(term.text in cues for term in terms)):
        return None
    piles = groups_of(situation, "pile", range(situation.count))
    left = [index for index in piles[0] if index not in taken] if len(piles) == 1 else []
    left.sort(key=lambda index: situation.pixels[index, 1], reverse=anchor.kind != "on")
    return Landmark(description, left[:1], 1.0, 1.0, left[:1]) if left else None


def _find(situation: Situation, description: Description, taken: list[int], count: int) -> Landmark:
    allowed = ~situation.mask(taken)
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
