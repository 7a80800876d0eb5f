"""What a corpus shows of words and one group of pairs.

Every scene holds both orders of every pair, so co-occurrence cannot tell "above" from "below".
The words that describe objects must be known first: those on each side of a word pick its pair.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from grounding._example import Example
from grounding.language import STOP, Grammar
from grounding.learning._cells import CellField, Cells
from grounding.learning._corpus import Corpus
from grounding.learning._fields import Referents
from grounding.learning._significance import Observations
from grounding.meaning import Sense, Space, Vocabulary
from grounding.reference import Situation

_LEAST_CONFIDENCE = 0.2  # in the likeliest pair, below which a gap teaches nothing
_MISSPOKEN = 0.02  # the chance that a word is untrue of its object
_LONGEST_GAP = 7  # words before a phrase that may relate it


class Gap(NamedTuple):
    """The words between two phrases, and the pair that those phrases pick."""

    scene: int
    figure: int
    landmark: int
    words: list[int]  # entries of the corpus
    phrases: list[int]  # the entries that picked the pair
    figure_follows: bool


@dataclass(frozen=True)
class RelationStudy:
    rows: Observations
    gaps: list[Gap]
    points: np.ndarray  # of each gap's pair
    cells: Cells

    def referents(self, corpus: Corpus, word: int, field: CellField) -> Referents:
        points = self.points[[word in gap.words for gap in self.gaps]]
        odds = self.cells.shares(points) @ field.ratios
        found = Referents()
        found.add(points, odds / (odds + 0.3))  # a pair that the field doubts was mispicked
        return found


def find_gaps(corpus: Corpus, vocabulary: Vocabulary, describing: Mapping[str, Sense]) -> list[Gap]:
    gaps: list[Gap] = []
    for example, scene, words in zip(
        corpus.examples, corpus.scene_of, corpus.sentences, strict=True
    ):
        situation = Situation(vocabulary, corpus.views[scene])
        if situation.count < 2:
            continue
        usable = {
            w for w in words if w in describing and situation.is_measured(describing[w].group)
        }
        before = None
        earlier: list[str] = []
        for between, phrase in _phrases(words, usable):
            truths = [situation.applicability(describing[word]) + _MISSPOKEN for word in phrase]
            after = np.prod(truths, axis=0)
            after /= after.sum()
            if between and (pair := _pair(example, before, after)):
                figure, landmark, follows = pair
                picking = corpus.entries_in([*earlier, STOP, *phrase])
                turned, rest = _split_at_pronoun(between, corpus.grammar)
                if turned and not follows:
                    gaps.append(Gap(scene, landmark, figure, corpus.entries_in(turned), [], False))
                gaps.append(Gap(scene, figure, landmark, corpus.entries_in(rest), picking, follows))
            before, earlier = after, phrase
    return gaps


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


def _pair(
    example: Example, before: np.ndarray | None, after: np.ndarray
) -> tuple[int, int, bool] | None:
    """The figure, its landmark, and whether the figure is the one named second."""
    target, chance = example.target, 1 / len(after)
    if target is None:
        if before is None:
            return None
        joint = np.outer(before, after)
        same = np.trace(joint)  # "a red thing that is small"
        np.fill_diagonal(joint, 0)
        figure, landmark = np.unravel_index(joint.argmax(), joint.shape)
        is_clear = joint.max() > _LEAST_CONFIDENCE * (joint.sum() + same) and same < 0.6
        return (int(figure), int(landmark), False) if is_clear else None
    follows = after[target] > max(chance, 0 if before is None else before[target])
    other = before if follows else after
    if other is None or other[target] > 0.8 * other.max():
        return None
    if example.landmark is not None:
        fits = example.landmark != target and other[example.landmark] > chance
        return (target, example.landmark, bool(follows)) if fits else None
    return (target, int(other.argmax()), bool(follows)) if other.max() > _LEAST_CONFIDENCE else None


def study_relation(
    corpus: Corpus, space: Space, gaps: Sequence[Gap], rng: np.random.Generator
) -> RelationStudy | None:
    """Lay out the rows: each picked pair against the other pairs of its scene."""
    by_scene: defaultdict[int, defaultdict[tuple[int, int], list[Gap]]]
    by_scene = defaultdict(lambda: defaultdict(list))
    for gap in gaps:
        by_scene[gap.scene][gap.figure, gap.landmark].append(gap)
    alternatives, layout, rows, kept, observed = [], [], [], [], []
    start = 0
    for scene, pairs in by_scene.items():
        points = space.points(corpus.views[scene])
        if points is None:
            continue
        order = rng.permutation(len(points))
        for pair, same in pairs.items():
            figures, landmarks = (np.roll(order, -order.tolist().index(each)) for each in pair)
            turned = points[figures, landmarks]
            if np.isnan(turned[0, 0]):
                continue
            turned = turned[~np.isnan(turned[:, 0])]
            alternatives.append(turned)
            layout.append((start, 0, len(turned), scene))
            start += len(turned)
            rows.append([(sorted({*gap.words, *gap.phrases}), 1.0) for gap in same])
            kept += same
            observed += [turned[0]] * len(same)
    if not rows:
        return None
    cells = Cells.over(np.vstack(alternatives), rng)
    starts, positions, choices, scenes = np.array(layout).T
    shares, heard = cells.shares(np.vstack(alternatives)), np.array([float(len(r)) for r in rows])
    observations = Observations(
        shares, starts, positions, choices, scenes, corpus.tally(rows), heard
    )
    return RelationStudy(observations, kept, np.array(observed), cells)
