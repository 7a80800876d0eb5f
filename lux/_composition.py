"""Meanings for descriptions that are no label, learned from the labels that are composed.

A box is summed up in four numbers a dimension. A ridge regression predicts how a step changes
each of them: from what all steps of its kind do, what this word does, and where the tint lies.
"""

from collections.abc import Iterable

import numpy as np

from lux._boxes import OUTWARD, Boxes
from lux._colors import SPANS, hue_difference
from lux._vocabulary import Phrase, Step

_WORD_RIDGE = 1.5  # in labels: a word seen this often gets half of its own effect
_SHARED_RIDGE = 0.1  # in labels; only keeps a small lexicon's regression well posed
_MARGIN = 10.0  # percent: a threshold further outside the range than this was never observed
_LIMIT = 80.0  # percent from the middle: thresholds are squashed, so "dark" slows near black
_SHAPE = 4.0  # of a composed threshold's Gamma, where the box has room for it
_NARROWEST = 6.0  # degrees or percent between a composed box's mean thresholds
_VERY = 0.6  # how far "very" repeats a modifier, in a lexicon that has no label with it
_KINDS = 3  # modifier, plain tint, suffixed tint
_SHARED = 4  # regressors that the steps of one kind share


class Composer:
    """Applies modifiers and tints to the boxes of labels."""

    def __init__(self, boxes: Boxes, derivations: Iterable[tuple[int, int, Step]]) -> None:
        self._summaries = _summarise(boxes)
        self._typical = self._summaries.mean(axis=0)
        self._unit = self._summaries.std(axis=0) + 1e-6
        derivations = list(derivations)
        plain = [(label, head, step) for label, head, step in derivations if step.degree is None]
        self._words = {word: i for i, word in enumerate(sorted({s.word for *_, s in plain}))}

        ridge = np.repeat([_SHARED_RIDGE, _WORD_RIDGE], [_KINDS * _SHARED, 2 * len(self._words)])
        design = np.zeros((3, 4, len(plain), len(ridge)))
        changes = np.zeros((3, 4, len(plain), 1))
        for row, (label, head, step) in enumerate(plain):
            design[:, :, row] = self._regressors(self._summaries[head], step)
            changes[:, :, row, 0] = _difference(self._summaries[label], self._summaries[head])
        transposed = design.swapaxes(2, 3)
        weights = np.linalg.solve(transposed @ design + np.diag(ridge), transposed @ changes)
        self._weights = weights[..., 0]
        errors = np.abs(changes - design @ weights)[..., 0]
        self._error = np.median(errors, axis=2) / 0.6745 if plain else np.zeros((3, 4))
        self._very = self._fit_degree([d for d in derivations if d[2].degree is not None])

    def compose(self, phrase: Phrase) -> Boxes:
        """The one box that a phrase means."""
        summary = self._summaries[phrase.head]
        for step in phrase.steps:
            strength = 1.0 if step.degree is None else step.degree * self._very
            summary = summary + strength * self._change(summary, step)
        return _box(summary, self._error[:, :2])

    def _change(self, summary: np.ndarray, step: Step) -> np.ndarray:
        return (self._regressors(summary, step) * self._weights).sum(axis=2)

    def _regressors(self, summary: np.ndarray, step: Step) -> np.ndarray:
        regressors = np.zeros((3, 4, _KINDS * _SHARED + 2 * len(self._words)))
        unusual = (summary - self._typical) / self._unit
        unusual[0, 0] = 0  # no hue is typical
        shared = [np.ones((3, 4)), unusual]
        if step.word in self._words:
            own = _KINDS * _SHARED + 2 * self._words[step.word]
            regressors[..., own : own + 2] = np.stack(shared, axis=2)
        kind = 0
        if step.tint is not None:
            kind = 1 + step.suffixed
            tint = self._summaries[step.tint]
            toward = _difference(tint, summary) / self._unit
            # The narrower of the two has more say: grey has no hue to offer.
            say = _widths(summary) ** 2 / (_widths(summary) ** 2 + _widths(tint) ** 2)
            shared += [toward, toward * say[:, None]]
        regressors[..., kind * _SHARED : kind * _SHARED + len(shared)] = np.stack(shared, axis=2)
        return regressors

    def _fit_degree(self, derivations: list[tuple[int, int, Step]]) -> float:
        """How much of "dark" is applied again by "very dark", judged on saturation and value."""
        agreement = size = 0.0
        for label, head, step in derivations:
            again = (step.degree or 0) * self._change(self._summaries[head], step)[1:, :2]
            agreement += (again * (self._summaries[label] - self._summaries[head])[1:, :2]).sum()
            size += (again**2).sum()
        return min(agreement / size, 1.0) if size else _VERY  # more overshoots on a dark head


def _summarise(boxes: Boxes) -> np.ndarray:
    """K×3×4: two squashed mean thresholds (hue: their middle and log width), two log spreads."""
    means = boxes.threshold_means
    means[:, 1:] = means[:, 1:].clip(-_MARGIN, 100 + _MARGIN)
    means[:, 1:] = np.arctanh((means[:, 1:] - 50) / _LIMIT)
    width = np.clip(means[:, 0, 1] - means[:, 0, 0], _NARROWEST, 360)
    means[:, 0] = np.stack([means[:, 0].mean(axis=1) % 360, np.log(width)], axis=1)
    return np.concatenate([means, np.log(boxes.threshold_spreads)], axis=2)


def _thresholds(summary: np.ndarray) -> np.ndarray:
    """A summary's mean thresholds, in degrees and percent: 3×2."""
    thresholds = 50 + _LIMIT * np.tanh(summary[:, :2])
    thresholds[0] = summary[0, 0] % 360 + OUTWARD * np.exp(summary[0, 1]) / 2
    return thresholds


def _widths(summary: np.ndarray) -> np.ndarray:
    return np.clip(np.diff(_thresholds(summary))[:, 0], _NARROWEST, SPANS)


def _difference(summary: np.ndarray, other: np.ndarray) -> np.ndarray:
    difference = summary - other
    difference[0, 0] = hue_difference(summary[0, 0], other[0, 0])
    return difference


def _box(summary: np.ndarray, error: np.ndarray) -> Boxes:
    """The box with a summary's thresholds, their spreads widened by the regression's error."""
    middles = _thresholds(summary).mean(axis=1).clip(0, SPANS)
    doubt = error * _LIMIT / np.cosh(summary[:, :2].clip(-5, 5)) ** 2
    doubt[0] = error[0, 0]  # both hue thresholds move with the hue's middle
    room = _widths(summary)[:, None] / 2
    spreads = np.hypot(np.exp(summary[:, 2:]), doubt)
    # A Gamma's mean lies √shape spreads beyond its edge, and the two edges must not cross.
    shapes = np.clip((room / spreads) ** 2, 1, _SHAPE)
    scales = spreads / np.sqrt(shapes)
    edges = middles[:, None] + OUTWARD * np.maximum(room - shapes * scales, 0)
    return Boxes.around_hue(edges[None], shapes[None], scales[None])
