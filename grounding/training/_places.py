"""Learning from destinations which mention is the object to move, and where the words put it.

Both are conditional log-linear models, fitted by AdaGrad with dropout on the contexts. Dropout
keeps a sentence frame that one speaker repeats from standing in for the words inside it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from grounding._example import Example
from grounding.listener import (
    CHOICES,
    NO_MOVE,
    Grid,
    Layout,
    Mentioned,
    Situation,
    layout_of,
    offset_features,
    offset_weights,
    stated_truth,
)
from grounding.meaning import View
from grounding.parsing import Mentions, Vocabulary, read_terms

_LEAST_MOVES = 30  # examples with a destination; fewer can only teach single words
_MOST_MOVES = 16_000  # which bounds time and memory
_CHECKED = 200  # examples on which the rules are tried
_RULES_SUFFICE = 0.9  # the share of destinations that they must account for, for none to be learned
_TRUE = 0.1  # the truth from which words account for a destination
_NEIGHBOURS = (0.95, 1.7)  # object lengths between centres that count as one step
_HIT = 0.42  # object lengths from the destination, within which a spot is the one meant
_LEAST_USES = (1, 4)  # of a context, in the smallest and in the largest recordings
_UPDATES = 60_000  # about as many steps are taken, within `_EPOCHS`
_EPOCHS = (8, 40)
_KEPT = 0.5  # the share of contexts that dropout leaves
_RATE, _CHOICE_RATE, _DAMPING = 0.05, 0.3, 0.1  # of AdaGrad
_LAST_RATE = 0.3  # of the rate, in the last epoch
_SETTLED = 0.02  # an error in probability that is not worth a step
_NEGLIGIBLE = 0.015  # log odds; smaller weights would be most of the file, and change no answer

Weights = dict[str, dict[str, float]]


class _Heard(NamedTuple):
    example: Example
    layout: Layout
    mentions: Mentions
    objects: list[int]  # of each mention, or −1 if it is unclear
    choices: list[tuple[str, list[str]]]

    @property
    def choice(self) -> int:
        """The index of the right one."""
        if self.example.destination is None:
            return len(self.objects) + 1
        return (*self.objects, self.example.target).index(self.example.target)


def with_places(
    vocabulary: Vocabulary, examples: Sequence[Example], rng: np.random.Generator
) -> Vocabulary:
    """With weights for places, if there are enough moves and the rules do not account for them."""
    pointed = [e for e in examples if e.target is not None and e.text.strip()]
    pointed = [pointed[at] for at in sorted(rng.permutation(len(pointed))[:_MOST_MOVES])]
    moves = [each for each in pointed if each.destination is not None]
    if len(moves) < _LEAST_MOVES or _rules_suffice(vocabulary, moves):
        return vocabulary
    heard = list(_read(vocabulary, pointed))
    placed = [each for each in heard if each.choice < len(each.objects)]
    placed = [each for each in placed if not np.isnan(each.layout.centroids).any()]
    if len(placed) < _LEAST_MOVES:
        return vocabulary
    if not vocabulary.place_weights:
        vocabulary = replace(vocabulary, spacing=_spacing(placed) or vocabulary.spacing)
    weights = {context: dict(each) for context, each in vocabulary.place_weights.items()}
    for learned in (_fit_offsets(vocabulary, placed, rng), _fit_choices(vocabulary, heard, rng)):
        for context, each in learned.items():
            weights.setdefault(context, {}).update(each)
    return replace(vocabulary, place_weights=dict(sorted(weights.items())))


def _situations(
    vocabulary: Vocabulary, examples: Iterable[Example]
) -> Iterator[tuple[Example, Situation]]:
    situation = None
    for each in examples:
        if not situation or situation.view.scene is not each.scene:
            situation = Situation(vocabulary, View(each.scene), each.listener)
        yield each, situation


def _rules_suffice(vocabulary: Vocabulary, moves: Sequence[Example]) -> bool:
    checked = _situations(vocabulary, moves[:: len(moves) // _CHECKED + 1])
    truths = [stated_truth(situation, example) for example, situation in checked]
    return bool(np.mean(np.array(truths) >= _TRUE) >= _RULES_SUFFICE)


def _read(vocabulary: Vocabulary, examples: Iterable[Example]) -> Iterator[_Heard]:
    for example, situation in _situations(vocabulary, examples):
        found = Mentioned(
            situation, read_terms(vocabulary, example.text, situation.setting.measured)
        )
        objects = [each[0] if len(each) == 1 else -1 for each in found.candidates]
        for at, each in enumerate(found.candidates):
            if example.target in each and example.target not in objects:
                objects[at] = example.target
        yield _Heard(example, layout_of(situation), found.mentions, objects, found.choices())


def _spacing(moves: Sequence[_Heard]) -> float | None:
    """How far from a landmark these speakers put its neighbour, in object lengths."""
    steps = []
    for each in moves:
        layout, moved = each.layout, each.objects[each.choice]
        for index in set(each.objects) - {moved, -1}:
            size = (layout.size(moved) + layout.size(index)) / 2
            steps.append(abs((each.example.destination - layout.centroids[index]) / size).max())
    near = [step for step in steps if _NEIGHBOURS[0] < step < _NEIGHBOURS[1]]
    return round(float(np.median(near)), 3) if near else None


class _Rows:
    """A row of weights for each context that is used often enough, and AdaGrad's steps on them."""

    def __init__(self, items: Iterable[Iterable[Iterable[str]]], width: int) -> None:
        self.numbers: dict[str, int] = {}
        number = self.numbers.setdefault
        self.items = [
            [np.array([number(name, len(self.numbers)) for name in part], int) for part in item]
            for item in items
        ]
        parts = [np.zeros(0, int), *(part for item in self.items for part in item)]
        least = np.interp(len(self.items), (_LEAST_MOVES, _MOST_MOVES / 4), _LEAST_USES)
        is_kept = np.bincount(np.concatenate(parts), minlength=len(self.numbers)) >= least
        renumbered = np.cumsum(is_kept) - 1
        self.items = [[renumbered[part[is_kept[part]]] for part in item] for item in self.items]
        self.names = [name for name, kept in zip(self.numbers, is_kept, strict=True) if kept]
        self.weights = np.zeros((len(self.names), width), np.float32)
        self._squares = np.full(len(self.names), _DAMPING, np.float32)

    def batches(
        self, chances: np.ndarray, rng: np.random.Generator
    ) -> Iterator[tuple[int, list[np.ndarray], float]]:
        """Each item with its chance in each epoch: its number, some of its rows, and the pace."""
        epochs = int(np.clip(_UPDATES / max(chances.sum(), 1), *_EPOCHS))
        for epoch in range(1, epochs + 1):
            for at in rng.permutation(np.flatnonzero(rng.random(len(chances)) < chances)):
                rows = [part[rng.random(len(part)) < _KEPT] for part in self.items[at]]
                yield at, rows, _LAST_RATE if epoch == epochs else 1.0

    def step(self, rows: np.ndarray, gradient: np.ndarray, square: float, rate: float) -> None:
        self._squares[rows] += square
        self.weights[rows] += np.outer(rate / np.sqrt(self._squares[rows]), gradient)

    def named(self, features: Sequence[str]) -> Weights:
        """Scaled for use without dropout."""
        return {
            name: {features[n]: round(float(row[n]), 3) for n in np.flatnonzero(is_kept).tolist()}
            for name, row in zip(self.names, self.weights * _KEPT, strict=True)
            if (is_kept := abs(row) >= _NEGLIGIBLE).any()
        }


def _chances(heard: Sequence[_Heard]) -> np.ndarray:
    """A sentence frame that is said n times counts √n times."""
    counts = Counter(tuple(each.mentions.words) for each in heard)
    return np.array([counts[tuple(each.mentions.words)] for each in heard]) ** -0.5


def _fit_offsets(start: Vocabulary, moves: Sequence[_Heard], rng: np.random.Generator) -> Weights:
    grids: list[tuple[Grid, np.ndarray]] = []  # each with the spots that are right

    def contexts() -> Iterator[Iterable[list[str]]]:
        for each in moves:
            moved = each.objects[each.choice]
            origins = [
                (tuple(each.objects[number] for number in origin), said)
                for origin, said in each.mentions.origins(each.choice)
                if all(each.objects[number] >= 0 for number in origin)
            ]
            grid = Grid.of(each.layout, moved, [origin for origin, _ in origins], start.spacing)
            apart = np.linalg.norm(grid.spots - each.example.destination, axis=1)
            grids.append((grid, apart < _HIT * each.layout.length(moved)))
            yield (said for _, said in origins)

    features = list(offset_features()[0])
    rows = _Rows(contexts(), len(features))
    for number, name in enumerate(rows.names if start.place_weights else ()):
        rows.weights[number] = offset_weights(start, name) / _KEPT
    is_possible = np.array([is_right.any() for _, is_right in grids])
    for at, parts, pace in rows.batches(_chances(moves) * is_possible, rng):
        grid, is_right = grids[at]
        chances = grid.probabilities([rows.weights[part].sum(axis=0) for part in parts])
        wanted = (chances + 1e-9) * is_right
        errors = wanted / wanted.sum() - chances
        if abs(errors).sum() > _SETTLED:
            spread = np.repeat(errors, grid.features.shape[2])
            for part, held in zip(parts, grid.features, strict=True):
                gradient = np.bincount(held.ravel(), spread, len(features)).astype(np.float32)
                rows.step(part, gradient, gradient @ gradient / held.shape[1], pace * _RATE)
    return rows.named(features)


def _fit_choices(start: Vocabulary, heard: Sequence[_Heard], rng: np.random.Generator) -> Weights:
    """Where every example is a move, nothing is learned of what is none."""
    has_others = any(each.example.destination is None for each in heard)
    choices = [[c for c in each.choices if has_others or c[0] != NO_MOVE] for each in heard]
    rows = _Rows(((contexts for _, contexts in each) for each in choices), len(CHOICES))
    for number, name in enumerate(rows.names):
        known = start.place_weights.get(name, {})
        rows.weights[number] = [known.get(choice, 0.0) / _KEPT for choice in CHOICES]
    directions = dict(zip(CHOICES, np.eye(len(CHOICES), dtype=np.float32), strict=True))
    for at, parts, pace in rows.batches(_chances(heard), rng):
        sides = [directions[name] for name, _ in choices[at]]
        pairs = list(zip(parts, sides, strict=True))
        errors = -softmax([rows.weights[part].sum(axis=0) @ side for part, side in pairs])
        errors[heard[at].choice] += 1
        for (part, side), error in zip(pairs, errors, strict=True):
            if abs(error) > _SETTLED / 2:
                rows.step(part, error * side, error**2, pace * _CHOICE_RATE)
    return rows.named(CHOICES)
