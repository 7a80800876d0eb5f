import numpy as np
import pytest
from scipy import sparse
from scipy.stats import hypergeom

from grounding.association._observations import Observations
from grounding.association._significance import permutation_tests


def permutation_test(rows, testable, family, rng):
    return permutation_tests({"": rows}, testable, family=family, rng_for=lambda _: rng)[""]


def scenes_in_cells(cells, said):
    """A row for each scene, wholly inside one cell."""
    count = len(cells)
    zeros, ones = np.zeros(count, int), np.ones(count, int)
    shares = np.eye(max(cells) + 1, dtype=np.float32)[cells]
    return Observations(
        shares, np.arange(count), zeros, ones, zeros, zeros, sparse.csr_array(said * 1.0), ones
    )


def test_the_p_value_is_that_of_fishers_exact_test():
    cells = np.repeat([0, 1], 30)
    said = np.isin(np.arange(60), [*range(14), *range(30, 36)])[None]
    result = permutation_test(
        scenes_in_cells(cells, said), np.ones(1), family=100, rng=np.random.default_rng(0)
    )
    assert result.p[0] == pytest.approx(2 * hypergeom.sf(13, 60, 20, 30), rel=0.5)


def test_p_values_of_unrelated_words_are_not_too_small_and_never_zero():
    rng = np.random.default_rng(1)
    cells = rng.integers(4, size=80)
    said = np.vstack([cells == 0, rng.random((600, 80)) < 0.3])
    p = permutation_test(scenes_in_cells(cells, said), np.ones(601), family=601, rng=rng).p
    assert 0 < p[0] < 0.002
    assert (p[1:] <= 0.05).mean() < 0.08
