import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score

from grounding.association._equations import (
    class_information,
    gamma_tail,
    kernel_shares,
    mutual_information,
    permutation_p,
    q_values,
    scott_bandwidth,
    word_probability,
)


def bits(table):
    return mutual_info_score(None, None, contingency=np.array(table)) / np.log(2)


def test_the_field_is_the_share_of_a_cells_utterances_that_hold_the_word():
    present, total = np.array([9, 1]), np.array([10, 30])
    assert word_probability(present / 10, total / 40, 10 / 40) == pytest.approx([9 / 10, 1 / 30])


def test_kernel_shares_are_normal_densities_scaled_to_one():
    densities = stats.norm.pdf([0.5, 1, 3], scale=2)
    found = kernel_shares(np.array([0.5, 1, 3]) ** 2, 2)
    assert found == pytest.approx(densities / densities.sum())


def test_the_bandwidth_agrees_with_scipy():
    factor = stats.gaussian_kde(np.random.default_rng(0).random((3, 50)), "scott").factor
    assert scott_bandwidth(2.0, 50, 3) == pytest.approx(2 * factor)


def test_mutual_information_agrees_with_scikit_learn():
    present, total = np.array([9.0, 2, 4]), np.array([10.0, 12, 20])
    assert mutual_information(present, total) == pytest.approx(bits([present, total - present]))


def test_class_information_is_of_the_best_class_that_the_word_favours():
    # Of 40 utterances 10 hold the word. It shuns the first class, more than it favours the second.
    found = class_information(np.array([0.0, 6, 3]), np.array([10.0]), np.array([28.0, 10, 10]), 40)
    assert found == pytest.approx(bits([[6, 4], [4, 26]]))


def test_with_no_pointing_a_class_that_is_there_at_every_use_is_preferred():
    # The second class tells a little more, but is missing at four of the word's ten uses.
    counts = np.array([10.0, 6]), np.array([10.0]), np.array([25.0, 8]), 40
    assert class_information(*counts) == pytest.approx(bits([[6, 4], [2, 28]]))
    assert class_information(*counts, is_pointed=False) == pytest.approx(bits([[10, 0], [15, 15]]))


def test_a_permutation_p_value_counts_the_corpus_itself():
    assert permutation_p(np.array([0, 4]), np.array([99, 9])) == pytest.approx([0.01, 0.5])


def test_the_gamma_tail_of_a_chi_squared_null_is_exact():
    assert gamma_tail(30.0, 5.0, 10.0) == pytest.approx(stats.chi2.sf(30, 5))


def test_q_values_agree_with_scipy():
    p = np.random.default_rng(0).random(40) ** 3
    assert q_values(p) == pytest.approx(stats.false_discovery_control(p))
