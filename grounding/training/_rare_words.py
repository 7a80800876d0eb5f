"""A second look at the content words of a small corpus that passed no test, or are rare.

The tests use only what was said of a target. Once the other words are known, a word's landmarks and
denials are evidence too, and so is its likeness to a known word: three uses can show a synonym.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grounding.association import AttributeEvidence, Corpus, Referents
from grounding.listener import Situation, interpret_text
from grounding.meaning import Field, Sense
from grounding.parsing import Vocabulary

_SLIP = 0.05  # the chance that a word is untrue of its object
_IMAGINED_USES = 1.0  # of a word at random, which keep a rare word's field humble


class Guess(NamedTuple):
    log_odds: float  # for this meaning, against none
    prior: Field  # the synonym's, or else a blank one
    referents: Referents


class _Use(NamedTuple):
    scene: int
    chances: np.ndarray  # that it was about each object
    is_denied: bool


def guessed_meanings(
    corpus: Corpus,
    vocabulary: Vocabulary,
    words: Sequence[str],
    evidence: Mapping[str, AttributeEvidence],
) -> Iterator[tuple[str, Guess]]:
    """The likeliest meaning of each word that was said of something, among these groups."""
    known = [s for s in vocabulary.attributes.values() if s.group in evidence and not s.on_trial]
    situations = [Situation(vocabulary, view) for view in corpus.views]
    truths = [np.concatenate([_truth(each, sense) for each in situations]) for sense in known]
    for word, uses in _uses(corpus, vocabulary, words, evidence).items():
        chances = np.zeros((len(uses), corpus.first_objects[-1]))
        for row, use in zip(chances, uses, strict=True):
            row[corpus.first_objects[use.scene] :][: len(use.chances)] = use.chances
        denied = np.array([use.is_denied for use in uses])
        options = [
            (_as_synonym(truth, chances, denied) - np.log(len(known)), sense.main, truth)
            for sense, truth in zip(known, truths, strict=True)
            if sense is not vocabulary.attributes.get(word)
        ]
        for each in evidence.values():
            log_odds, fit = _on_its_own(each.shares, chances[~denied])
            options.append((log_odds - np.log(len(evidence)), Field(each.domain), fit))
        log_odds, prior, fit = max(options, key=lambda option: option[0])
        weights = chances[~denied] * (fit + _SLIP)
        weights = (weights / weights.sum(axis=1, keepdims=True)).sum(axis=0)
        referents = Referents()
        referents.add(evidence[prior.group].points, weights, corpus.rgb)
        yield word, Guess(log_odds, prior, referents)


def _truth(situation: Situation, sense: Sense) -> np.ndarray:
    is_measured = all(situation.is_measured(field.group) for field in sense.fields)
    return situation.applicability(sense) if is_measured else np.zeros(situation.count)


def _uses(
    corpus: Corpus,
    vocabulary: Vocabulary,
    words: Sequence[str],
    evidence: Mapping[str, AttributeEvidence],
) -> dict[str, list[_Use]]:
    """Words that are no qualities yet are read as ones that fit everything, and steer nothing."""
    anything = Sense((Field(next(iter(evidence.values())).domain),))
    qualities = {w for w, sense in vocabulary.attributes.items() if sense.role != "place"}
    blank = {word: anything for word in words if word not in qualities}
    reader = replace(vocabulary, attributes={**vocabulary.attributes, **blank})
    uses = defaultdict(list)
    for number in sorted({n for word in words for n in corpus.holders[corpus.index[word]]}):
        example, scene = corpus.examples[number], corpus.scene_of[number]
        if example.target is None or example.destination is not None:
            continue
        found = interpret_text(
            Situation(reader, corpus.views[scene], example.listener), example.text
        )
        said: defaultdict[tuple[str, bool], np.ndarray] = defaultdict(lambda: np.zeros(1))
        for use, is_relation, chances, _ in found.mentions(example.target, example.landmark):
            if use.term.key in words and not is_relation and len(use.denied) < 2:
                key = use.term.key, bool(use.denied)
                said[key] = said[key] + chances
        for (word, is_denied), chances in said.items():
            uses[word].append(_Use(scene, chances / chances.sum(), is_denied))
    return uses


def _as_synonym(truth: np.ndarray, chances: np.ndarray, denied: np.ndarray) -> float:
    """The log likelihood ratio of the uses, against their being said of any object."""
    truth = _SLIP + (1 - 2 * _SLIP) * truth
    found, usual = chances @ truth, truth.mean()
    return float(np.log(np.where(denied, (1 - found) / (1 - usual), found / usual)).sum())


def _on_its_own(shares: np.ndarray, chances: np.ndarray) -> tuple[float, np.ndarray]:
    """The same ratio for a field over one group's cells, each use being predicted by those before
    it; and that field at each object."""
    usual = shares.mean(axis=0) + 1e-9
    counts, log_odds = _IMAGINED_USES * usual, 0.0
    for seen in chances @ shares:
        joint = (seen + 1e-9) * counts / counts.sum() / usual
        log_odds += float(np.log(joint.sum()))
        counts = counts + joint / joint.sum()
    fit = shares @ (counts / usual)
    return log_odds, fit / fit.max()
