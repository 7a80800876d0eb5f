"""Mutual information, its permutation test, and false-discovery control.

A group's values are spread over a few overlapping cells. The information is that between a word's
presence and the cell, so all words are tested at once by one sparse matrix product.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.optimize import nnls
from scipy.special import chdtrc, gammaincc, xlogy

FALSE_DISCOVERY_RATE = 0.05
_ENOUGH_EXCEEDANCES = 15  # a word beaten this often has its p-value (Besag and Clifford 1991)
_FIRST_BATCH = 60
_BATCH_VALUES = 4_000_000  # bounds the memory of one batch of permutations
# A first lesson holds its word in every utterance. Imagined ones without it give the test a
# contrast, and give way to the real ones one for one in four.
_SILENT_UTTERANCES = 10
_MOST_EXPLAINERS = 10
_STILL_SIGNIFICANT = 0.001


@dataclass(frozen=True)
class Observations:
    """Rows that the null hypothesis keeps whole: a scene's utterances, or those about one object.

    Row r lies in `cells[start[r] + position[r]]`. Where somebody pointed, the null lets the row be
    any of the `choices[r]` objects of its scene, turning all rows of one `scene` together. Rows
    with one choice are dealt anew among themselves.
    """

    cells: np.ndarray  # alternatives × cells, each summing to 1
    start: np.ndarray
    position: np.ndarray
    choices: np.ndarray
    scene: np.ndarray
    said: sparse.csr_array  # words × rows: how many of the row's utterances hold the word
    heard: np.ndarray  # how many utterances the row has

    @cached_property
    def observed(self) -> np.ndarray:
        return self.cells[self.start + self.position]

    @cached_property
    def background(self) -> np.ndarray:
        return self.cells.mean(axis=0) + 1e-9

    @cached_property
    def expected(self) -> np.ndarray:
        """Where each row lies on average under the null hypothesis."""
        sums = np.vstack(
            [np.zeros(self.cells.shape[1]), np.cumsum(self.cells, axis=0, dtype=float)]
        )
        means = (sums[self.start + self.choices] - sums[self.start]) / self.choices[:, None]
        return np.where(self.choices[:, None] > 1, means, self.background)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Rows × `count` indices into `cells` under the null hypothesis."""
        turns = rng.integers(1 << 30, size=(self.scene.max() + 1, count), dtype=np.int32)
        drawn = (
            self.start[:, None]
            + (self.position[:, None] + turns[self.scene]) % self.choices[:, None]
        )
        free = self.choices == 1
        drawn[free] = rng.permuted(drawn[free], axis=0)
        return drawn


@dataclass(frozen=True)
class TestResult:
    """For each word. A word that the rows never hold has no information and a p-value of 1."""

    bits: np.ndarray
    p: np.ndarray
    permutations: np.ndarray
    tail: np.ndarray  # p again, from a Gamma curve through the null, which reaches past the draws
    excess: np.ndarray  # the bits beyond the null's mean


def mutual_information(present: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Bits between a word and a cell, from its counts and all counts in the last axis."""

    def sum_n_log_n(counts: np.ndarray) -> np.ndarray:
        return xlogy(counts, counts).sum(axis=-1)

    absent = np.maximum(total - present, 0)
    margins = np.stack([present.sum(axis=-1), absent.sum(axis=-1)], axis=-1)
    size = total.sum(axis=-1)
    nats = sum_n_log_n(present) + sum_n_log_n(absent) - sum_n_log_n(total) - sum_n_log_n(margins)
    return np.maximum(nats / size + np.log(size), 0) / np.log(2)


def permutation_test(
    rows: Observations, testable: np.ndarray, *, family: int, rng: np.random.Generator
) -> TestResult:
    """Test the testable words, until the survivors could pass among `family` tests."""
    alive = np.flatnonzero(rows.said.sum(axis=1) * testable)
    words = rows.said.shape[0]
    bits, beaten, tried = np.zeros(words), np.zeros(words), np.zeros(words)
    bits[alive] = _information(rows, alive, (rows.start + rows.position)[:, None])[:, 0]
    sums = np.zeros((2, words))
    done, largest = 0, max(1, _BATCH_VALUES // (max(len(rows.heard), words) * rows.cells.shape[1]))
    # With k survivors, each needs p ≤ rate × k / family; twice the draws leave a margin.
    while len(alive) and done < max(200, 2 * family / (FALSE_DISCOVERY_RATE * len(alive))):
        count = min(largest, max(_FIRST_BATCH, done))
        null = _information(rows, alive, rows.draw(count, rng))
        beaten[alive] += (null >= bits[alive, None] * (1 - 1e-4) - 1e-9).sum(axis=1)
        tried[alive] += count
        sums[:, alive] += null.sum(axis=1), (null**2).sum(axis=1)
        alive = alive[beaten[alive] < _ENOUGH_EXCEEDANCES]
        done += count
    mean, square = sums / np.maximum(tried, 1) + 1e-15
    scale = np.maximum(square - mean**2, 1e-18) / mean
    tail = gammaincc(mean / scale, bits / scale)
    return TestResult(bits, (beaten + 1) / (tried + 1), tried, tail, bits - mean)


def _information(rows: Observations, words: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """Words × draws."""
    values = rows.cells[drawn].reshape(len(drawn), -1)
    shape = (-1, drawn.shape[1], rows.cells.shape[1])
    counted = sparse.vstack([rows.said[words], sparse.csr_array(rows.heard[None])], format="csr")
    counts = (counted.astype(np.float32) @ values).astype(float).reshape(shape)
    silent = max(0, _SILENT_UTTERANCES - rows.heard.sum() / 4)
    return mutual_information(counts[:-1], counts[-1] + silent * rows.background)


def adjusted(p: np.ndarray) -> np.ndarray:
    """Benjamini-Hochberg q-values."""
    order = np.argsort(p, kind="stable")
    scaled = p[order] * len(p) / np.arange(1, len(p) + 1)
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q


def explainer(rows: Observations, word: int, stronger: np.ndarray) -> int | None:
    """A stronger word whose company accounts for this word's association, if there is one.

    "Of" goes with the relation only because "left" does. The word's presence is regressed on the
    words that it comes with, and what is left is tested against the cells (a score test, with
    Satterthwaite's approximation of its null).
    """
    if not len(stronger):
        return None
    shares = rows.said[np.append(stronger, word)].multiply(1 / rows.heard).tocsr()
    means = shares.mean(axis=1)
    together = (shares @ shares[[-1]].T).toarray()[:, 0] / len(rows.heard) - means * means[-1]
    variances = shares.power(2).mean(axis=1) - means**2
    closeness = (together / np.sqrt(np.maximum(variances, 1e-12)))[:-1]
    company = [
        i for i in np.argsort(-closeness, kind="stable")[:_MOST_EXPLAINERS] if closeness[i] > 0
    ]
    if not company or variances[-1] < 1e-12:
        return None
    centred = shares[[*company, -1]].toarray() - means[[*company, -1], None]
    others, own = centred[:-1], centred[-1]
    weights = nnls(others.T, own)[0]
    residual = own - weights @ others
    cells = rows.observed - rows.observed.mean(axis=0)
    before, after = (((x @ cells) ** 2).sum() / max(x @ x, 1e-9) for x in (own, residual))
    covariance = cells.T @ cells / len(cells)
    mean, spread = np.trace(covariance), (covariance**2).sum()
    if after > before / 2 or chdtrc(mean**2 / spread, after * mean / spread) < _STILL_SIGNIFICANT:
        return None
    return int(stronger[company[np.argmax(weights * np.linalg.norm(others, axis=1))]])
