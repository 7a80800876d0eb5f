"""The permutation test of the mutual information, for all words and groups at once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from grounding.association._equations import gamma_tail, permutation_p
from grounding.association._observations import Observations

FALSE_DISCOVERY_RATE = 0.05
_ENOUGH_EXCEEDANCES = 15  # a word beaten this often has its p-value (Besag and Clifford 1991)
_SELDOM = 2  # exceedances; with so few, the margin below lets a word pass
_FIRST_BATCH = 40  # permutations, which settle the third of the words that are most hopeless
_LEAST_PERMUTATIONS = 200  # for a steady mean and variance of the null
_MARGIN = 3  # times the permutations with which a word that is never beaten would just pass
_BATCH_VALUES = 1_000_000  # floats in one batch of permutations, so that it stays in the cache
_ROUNDING = 1e-4  # the share by which float32 sums may differ and still be a tie


@dataclass(frozen=True)
class TestResult:
    """For each word. A word that the rows never hold has no information and a p-value of 1."""

    bits: np.ndarray
    p: np.ndarray
    permutations: np.ndarray
    tail: np.ndarray  # p again, from a Gamma curve through the null, which reaches past the draws
    excess: np.ndarray  # the bits beyond the null's mean


def permutation_tests(
    groups: Mapping[str, Observations],
    testable: np.ndarray,
    *,
    family: int,
    rng_for: Callable[[str], np.random.Generator],
    discoveries: int = 0,
    jobs: int = 1,
) -> dict[str, TestResult]:
    """Test the testable words in each group, until the survivors could pass among `family` tests,
    of which other groups have passed `discoveries`."""
    tests = {name: _SequentialTest(rows, testable, rng_for(name)) for name, rows in groups.items()}
    done = 0
    with Parallel(n_jobs=jobs, require="sharedmem") as parallel:
        while survivors := sum(len(test.alive) for test in tests.values()):
            # With k discoveries, each needs p ≤ rate × k / family.
            # A survivor that has been beaten a few times may be none of them.
            likely = sum(int((t.beaten[t.alive] <= _SELDOM).sum()) for t in tests.values())
            passing = (likely or survivors) + discoveries
            needed = _MARGIN * family / (FALSE_DISCOVERY_RATE * passing)
            if done >= max(_LEAST_PERMUTATIONS, needed):
                break
            count = max(_FIRST_BATCH, done // 2)
            parallel(delayed(test.permute)(count) for test in tests.values())
            done += count
    return {name: test.result() for name, test in tests.items()}


class _SequentialTest:
    """One group's test. A word leaves it as soon as its p-value is plainly large."""

    def __init__(self, rows: Observations, testable: np.ndarray, rng: np.random.Generator) -> None:
        self.rows, self.rng = rows, rng
        self.alive = np.flatnonzero(rows.said.sum(axis=1) * testable)
        self.bits, self.beaten, self.tried, self.sum, self.squares = np.zeros((5, len(testable)))
        self.bits[self.alive] = rows.information(self.alive)[:, 0]

    def permute(self, count: int) -> None:
        rows = self.rows
        width = (rows.cells if rows.classes is None else rows.classes).shape[1]
        while count > 0 and len(alive := self.alive):
            size = max(len(rows.heard), len(alive)) * width
            batch = min(count, max(1, _BATCH_VALUES // size))
            null = rows.information(alive, rows.draw(batch, self.rng))
            least = self.bits[alive, None] * (1 - _ROUNDING) - 1e-9
            self.beaten[alive] += (null >= least).sum(axis=1)
            self.tried[alive] += batch
            self.sum[alive] += null.sum(axis=1)
            self.squares[alive] += (null**2).sum(axis=1)
            self.alive = alive[self.beaten[alive] < _ENOUGH_EXCEEDANCES]
            count -= batch

    def result(self) -> TestResult:
        mean, square = np.array([self.sum, self.squares]) / np.maximum(self.tried, 1) + 1e-15
        tail = gamma_tail(self.bits, mean, np.maximum(square - mean**2, 1e-18))
        p = permutation_p(self.beaten, self.tried)
        return TestResult(self.bits, p, self.tried, tail, self.bits - mean)
