"""A word's first field, over one group's cells, and how well it predicts."""

from dataclasses import dataclass

import numpy as np

from grounding.association._equations import word_probability
from grounding.association._observations import Observations

_EM_STEPS = 10  # more would fit a rare word's accidents
_IMAGINED_USES = 2.0  # of a word at random, which keep a rare word's field humble


@dataclass(frozen=True)
class CellField:
    """p(word | cell) / p(word), and its gain: how many bits a use it predicts of unseen rows."""

    ratios: np.ndarray
    gain: float
    gain_by_use: float  # leaving out one use at a time, and not its whole row
    uses: float


def cell_field(rows: Observations, word: int) -> CellField:
    """Starts as the paper's kernel field. Then each use goes to the cells that explain it (EM),
    since a word is true of some object in view and not of each. Where the cells form classes, the
    uses go to whole classes."""
    holding, counts = rows.uses(word)
    # Many utterances about one object are hardly more evidence than a few.
    weights = np.minimum(counts, np.sqrt(counts))
    observed, expected = rows.observed[holding], rows.expected[holding]
    background = (weights @ expected + rows.background) / (weights.sum() + 1)
    if rows.classes is not None:
        observed, expected, background = (
            each @ rows.classes + 1e-9 for each in (observed, expected, background)
        )
    seen, prior = observed / background, background / background.sum()
    shares, imagined = prior, _IMAGINED_USES * prior
    for _ in range(_EM_STEPS - 1):  # both steps at once, and free of scale
        shares = shares * (weights / (seen @ shares) @ seen) + imagined
    responsibilities = seen * shares / (seen @ shares)[:, None]
    total = weights @ responsibilities + imagined
    shares = total / total.sum()

    def gain(left_out: np.ndarray) -> float:
        if not len(holding):  # a known word that was only denied, or said of landmarks
            return 0.0
        rest = total - left_out[:, None] * responsibilities
        predicted = (seen * rest).sum(axis=1) / (expected / background * rest).sum(axis=1)
        return float(weights @ np.log2(predicted) / weights.sum())

    ratios = word_probability(shares, background)
    ratios = ratios if rows.classes is None else rows.classes @ ratios
    by_use = gain(weights / np.maximum(counts, 1))
    return CellField(ratios, gain(weights), by_use, float(counts.sum()))
