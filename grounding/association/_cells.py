"""Overlapping cells over a group's values, and the first field of a word over them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from grounding.association._significance import Observations
from grounding.meaning import squared_distances

_MOST_CELLS = 24
_SAMPLE = 2000  # points that place the cells
_LLOYD_STEPS = 8
_EM_STEPS = 10
_IMAGINED_USES = 2.0  # of a word at random, which keep a rare word's field humble


@dataclass(frozen=True)
class Cells:
    centres: np.ndarray
    bandwidth: float

    @classmethod
    def over(cls, points: np.ndarray, rng: np.random.Generator) -> Self:
        """Cells placed by k-means, with Gaussian edges as wide as Scott's rule gives."""
        size, width = points.shape
        bandwidth = np.sqrt(points.var(axis=0).mean()) * min(size, _SAMPLE) ** (-1 / (width + 4))
        points = sample(points, _SAMPLE, rng)
        count = min(size, _MOST_CELLS, 4 + 4 * width, 4 + size // 10)
        centres = points[[rng.integers(len(points))]]
        while len(centres) < count:
            gaps = squared_distances(points, centres).min(axis=1).clip(1e-12).astype(float)
            centres = np.vstack([centres, points[rng.choice(len(points), p=gaps / gaps.sum())]])
        for _ in range(_LLOYD_STEPS):
            owners = squared_distances(points, centres).argmin(axis=1)
            centres = np.array([points[owners == each].mean(axis=0) for each in np.unique(owners)])
        return cls(centres, max(float(bandwidth), 0.05))

    def shares(self, points: np.ndarray) -> np.ndarray:
        """N × cells, each row summing to 1."""
        distances = squared_distances(points, self.centres)
        excess = (distances - distances.min(axis=1, keepdims=True)) / (2 * self.bandwidth**2)
        shares = np.exp(-np.minimum(excess, 30))
        return (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)


def sample(rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    return rows if len(rows) <= most else rows[np.sort(rng.choice(len(rows), most, replace=False))]


@dataclass(frozen=True)
class CellField:
    """p(cell | word) / p(cell), and how many bits a use it predicts of unseen rows."""

    ratios: np.ndarray
    gain: float
    gain_by_use: float  # leaving out one use at a time, and not its whole row
    uses: float


def cell_field(rows: Observations, word: int) -> CellField:
    """Starts as the paper's kernel field. Then each use goes to the cells that explain it (EM),
    since a word is true of some object in view and not of each."""
    said = rows.said[[word]]
    counts = said.data.astype(float)
    # Many utterances about one object are hardly more evidence than a few.
    weights = np.minimum(counts, np.sqrt(counts))
    expected = rows.expected[said.indices]
    background = (weights @ expected + rows.background) / (weights.sum() + 1)
    seen = rows.observed[said.indices] / background
    shares = background
    for _ in range(_EM_STEPS):
        responsibilities = seen * shares
        responsibilities /= responsibilities.sum(axis=1, keepdims=True)
        total = weights @ responsibilities + _IMAGINED_USES * background
        shares = total / total.sum()

    def gain(left_out: np.ndarray) -> float:
        rest = total - left_out[:, None] * responsibilities
        predicted = (seen * rest).sum(axis=1) / (expected / background * rest).sum(axis=1)
        return float(weights @ np.log2(predicted) / weights.sum())

    by_use = gain(weights / np.maximum(counts, 1))
    return CellField(shares / background, gain(weights), by_use, float(counts.sum()))
