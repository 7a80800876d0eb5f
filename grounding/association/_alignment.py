"""Which of an utterance's names is the target's.

In "put the BMW block by the Adidas block" both names go with the target's class, if those two
blocks are often used together. An object has one class, so only one of the names can be its. This
is word alignment (IBM Model 2; Brown et al. 1993): EM learns each name's classes together with the
place among the names at which these speakers put the target's.
"""

from collections.abc import Mapping
from itertools import groupby

import numpy as np

from grounding.association._attributes import AttributeEvidence
from grounding.association._cell_field import CellField

_EM_STEPS = 12  # enough for the places to settle
_PLACES = 4  # later names share the last
_UNNAMED = 0.05  # the odds that no name is the target's, against one that fits it by luck
_FITS = 0.6  # of a name's field at its highest, from which it is true of an object


def names_target(evidence: AttributeEvidence, fields: Mapping[int, CellField]) -> np.ndarray:
    """For each example, whether it holds a name that is true of its target."""
    corpus = evidence.corpus
    targets = corpus.pointed[:, 0]
    shares = evidence.shares[corpus.first_objects[corpus.scene_of] + targets]
    named = np.zeros(len(targets), bool)
    for name, field in fields.items():
        holders = corpus.holders[name]
        named[holders] |= shares[holders] @ field.ratios > _FITS * field.ratios.max()
    return named & (targets >= 0)


def target_chances(
    evidence: AttributeEvidence, fields: Mapping[int, CellField]
) -> dict[int, dict[int, float]]:
    """For each name, by example: the chance that it is said of the target. Only examples with a
    target, no landmark and several names are listed."""
    corpus = evidence.corpus
    mentions = []  # (example, run of adjacent names, place of the run, name, names in the run)
    runs = 0
    for number in sorted({number for word in fields for number in corpus.holders[word]}):
        example = corpus.examples[number]
        if example.target is None or example.landmark is not None:
            continue
        words = [corpus.index.get(word, -1) for word in corpus.sentences[number]]
        named = (tuple(run) for is_name, run in groupby(words, fields.__contains__) if is_name)
        for place, run in enumerate(dict.fromkeys(named)):
            mentions += [(number, runs, min(place, _PLACES - 1), word, len(run)) for word in run]
            runs += 1
    if not mentions:
        return {}
    examples, run_of, places, words, lengths = np.array(mentions).T
    names, name_of = np.unique(words, return_inverse=True)
    scenes = np.array(corpus.scene_of)[examples]
    targets = evidence.shares[corpus.first_objects[scenes] + corpus.pointed[examples, 0]]
    first_ratios = np.array([fields[name].ratios for name in names])
    usual = evidence.rows.background
    ratios, by_place = first_ratios, np.ones(_PLACES)
    for _ in range(_EM_STEPS):
        odds = (targets * ratios[name_of]).sum(axis=1) * by_place[places] / lengths
        totals = np.bincount(examples, odds)[examples] + _UNNAMED
        chances = np.bincount(run_of, odds)[run_of] / totals
        by_place = (np.bincount(places, chances, _PLACES) + 1) / (
            np.bincount(places, minlength=_PLACES) + 2
        )
        counts = first_ratios * usual  # one imagined use, so that a rare name keeps its field
        np.add.at(counts, name_of, targets * chances[:, None])
        ratios = counts / counts.sum(axis=1, keepdims=True) / usual
    found: dict[int, dict[int, float]] = {int(name): {} for name in names}
    has_rivals = np.bincount(examples, 1 / lengths)[examples] > 1.5
    for at in np.flatnonzero(has_rivals):
        chance_of = found[words[at]]
        chance_of[examples[at]] = max(chance_of.get(examples[at], 0), chances[at])
    return found
