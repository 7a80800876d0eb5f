"""The words between two phrases, and the pairs of objects that they may relate.

Every scene holds both orders of every pair, so co-occurrence cannot tell "above" from "below".
The words that describe objects must be known first: those on each side of a word pick its pair.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, takewhile
from typing import NamedTuple

import numpy as np

from grounding._example import Example
from grounding.association._corpus import Corpus
from grounding.listener import Situation
from grounding.meaning import Sense
from grounding.parsing import STOP, Grammar, Vocabulary

_LEAST_CONFIDENCE = 0.2  # in the likeliest pair, below which a gap teaches nothing
_MOST_PAIRS, _RIVAL = 6, 0.2  # that a gap may be about, and their least odds against the likeliest
_MISSPOKEN = 0.02  # the chance that a word is untrue of its object
_LONGEST_GAP = 7  # words before a phrase that may relate it


class Pair(NamedTuple):
    figure: int
    landmark: int
    chance: float = 1.0


class Gap(NamedTuple):
    """The words between two phrases, and the pairs that those phrases may mean."""

    scene: int
    pairs: tuple[Pair, ...]
    words: list[int]  # entries of the corpus
    phrases: list[int]  # the entries that picked the pair
    figure_follows: bool


def find_gaps(corpus: Corpus, vocabulary: Vocabulary, describing: Mapping[str, Sense]) -> list[Gap]:
    gaps: list[Gap] = []
    for example, scene, words in zip(
        corpus.examples, corpus.scene_of, corpus.sentences, strict=True
    ):
        situation = Situation(vocabulary, corpus.views[scene])
        # The landmarks of a move say where the object is to be, and not where it is.
        if situation.count < 2 or example.destination is not None:
            continue
        chances = partial(_chances, situation, describing)
        usable = {
            w for w in words if w in describing and situation.is_measured(describing[w].group)
        }
        # Some particles only join the words of one phrase, as 的 does in 红色的球.
        words = [word for word in words if word not in corpus.grammar.cues.get("attributive", ())]
        if corpus.grammar.order.landmark_first:
            gaps += _gaps_after_landmarks(corpus, example, scene, words, usable, chances)
            continue
        before = None
        earlier: list[str] = []
        for between, phrase in _phrases(words, usable):
            after = chances(phrase)
            if between and (picked := _pairs(example, before, after)):
                pairs, follows = picked
                picking = corpus.entries_in([*earlier, STOP, *phrase])
                turned, rest = _split_at_pronoun(between, corpus.grammar)
                if turned and not follows:
                    back = tuple(Pair(p.landmark, p.figure, p.chance) for p in pairs)
                    gaps.append(Gap(scene, back, corpus.entries_in(turned), [], False))
                gaps.append(Gap(scene, pairs, corpus.entries_in(rest), picking, follows))
            before, earlier = after, phrase
    return gaps


def _chances(situation: Situation, senses: Mapping[str, Sense], phrase: list[str]) -> np.ndarray:
    """That the phrase is about each object."""
    fit = np.prod([situation.applicability(senses[word]) + _MISSPOKEN for word in phrase], axis=0)
    return fit / fit.sum()


def _gaps_after_landmarks(
    corpus: Corpus,
    example: Example,
    scene: int,
    words: Sequence[str],
    describing: set[str],
    chances: Callable[[list[str]], np.ndarray],
) -> Iterator[Gap]:
    """Where a relation word follows its landmark. The figure is named next, as in "the ball's
    left's box", or else it was named before, as in "the box is at the ball's left"."""
    runs = [(is_phrase, list(run)) for is_phrase, run in groupby(words, describing.__contains__)]
    for at, (is_phrase, phrase) in enumerate(runs[:-1]):
        if not is_phrase:
            continue
        following = list(takewhile(lambda word: word != STOP, runs[at + 1][1][:_LONGEST_GAP]))
        other = next(
            (run for _, run in (*runs[at + 2 : at + 3], *runs[: at - 1 if at else 0][-1:])), []
        )
        picked = _pairs(example, chances(other) if other else None, chances(phrase))
        if following and picked and not picked[1]:
            picking = corpus.entries_in([*other, STOP, *phrase])
            yield Gap(scene, picked[0], corpus.entries_in(following), picking, False)


def _phrases(words: Sequence[str], describing: set[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each run of describing words, with the words that lead up to it in its sentence."""
    between: list[str] = []
    for is_phrase, run in groupby(words, describing.__contains__):
        if is_phrase:
            yield between, list(run)
        else:
            between = list(run)[-_LONGEST_GAP:]
            while STOP in between:
                between = between[between.index(STOP) + 1 :]


def _split_at_pronoun(words: list[str], grammar: Grammar) -> tuple[list[str], list[str]]:
    """The words that lead up to a pronoun, and those after it: "above it is a ball" is said of the
    ball."""
    found = [at for at, word in enumerate(words) if "pronoun" in grammar.classes_of(word)]
    return (words[: found[-1]][-2:], words[found[-1] + 1 :]) if found else ([], words)


def _pairs(
    example: Example, before: np.ndarray | None, after: np.ndarray
) -> tuple[tuple[Pair, ...], bool] | None:
    """The likely pairs, and whether the figure is the one named second."""
    target, chance = example.target, 1 / len(after)
    if target is None:
        if before is None:
            return None
        joint = np.outer(before, after)
        same = np.trace(joint)  # "a red thing that is small"
        np.fill_diagonal(joint, 0)
        is_clear = joint.max() > _LEAST_CONFIDENCE * (joint.sum() + same) and same < 0.6
        return (_likeliest(joint), False) if is_clear else None
    follows = after[target] > max(chance, 0 if before is None else before[target])
    other = before if follows else after
    if other is None or other[target] > 0.8 * other.max():
        return None
    if example.landmark is not None:
        fits = example.landmark != target and other[example.landmark] > chance
        return ((Pair(target, example.landmark),), bool(follows)) if fits else None
    joint = np.zeros((len(other), len(other)))
    joint[target] = other * (np.arange(len(other)) != target)
    return (_likeliest(joint), bool(follows)) if other.max() > _LEAST_CONFIDENCE else None


def _likeliest(joint: np.ndarray) -> tuple[Pair, ...]:
    best = np.argsort(-joint, axis=None, kind="stable")[:_MOST_PAIRS]
    best = np.sort(best[joint.flat[best] > _RIVAL * joint.max()])
    chances = (joint.flat[best] / joint.flat[best].sum()).round(1).tolist()
    return tuple(
        Pair(at // len(joint), at % len(joint), chance)
        for at, chance in zip(best.tolist(), chances, strict=True)
    )
