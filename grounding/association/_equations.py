"""The equations of Oates (2003), "Grounding Word Meanings in Sensor Data", on plain arrays.

The paper gives the field by Bayes' rule over Gaussian kernel estimates, and associates a word with
a group when their mutual information is significant. Its estimator and its test are reconstructed
here, and each borrowed step names its own source.
"""

import numpy as np
from scipy.special import gammaincc

_TINY = 1e-30  # makes 0 log 0 equal 0
_FARTHEST_KERNEL = 30.0  # nats; a smaller weight would be a slow, denormal float32

_HANDICAP, _ABSENT = 4.0, 0.35  # nats, in full from this share of uses without the class


def word_probability(
    value_given_word: np.ndarray, value: np.ndarray, word: float = 1.0
) -> np.ndarray:
    """Oates's conditional probability field: p(word | x) = p(x | word) p(word) / p(x).

    With `word` left at 1, it says how many times likelier than usual the word is at x.
    """
    return value_given_word * word / value


def kernel_shares(squared_distances: np.ndarray, bandwidth: float) -> np.ndarray:
    """Oates's Gaussian kernel, exp(−d² / 2h²), scaled to sum to 1 over the last axis."""
    excess = squared_distances - squared_distances.min(axis=-1, keepdims=True)
    kernels = np.exp(-np.minimum(excess / (2 * bandwidth**2), _FARTHEST_KERNEL))
    return kernels / kernels.sum(axis=-1, keepdims=True)


def scott_bandwidth(deviation: float, count: int, dimensions: int) -> float:
    """Scott's (1992) rule: h = σ n^(−1 / (d + 4))."""
    return deviation * count ** (-1 / (dimensions + 4))


def mutual_information(present: np.ndarray, total: np.ndarray) -> np.ndarray:
    """Oates's measure, in bits: I(W; X) = Σ p(w, x) log₂ [p(w, x) / (p(w) p(x))].

    W is whether the word was said and X is the cell. The last axis runs over the cells: `present`
    counts the utterances with the word, and `total` counts all.
    """
    absent, size = np.maximum(total - present, 0), total.sum(axis=-1)
    uses = present.sum(axis=-1)
    joint = (_n_log_n(present) + _n_log_n(absent)).sum(axis=-1)
    margins = _n_log_n(total).sum(axis=-1) + _n_log_n(uses) + _n_log_n(np.maximum(size - uses, 0))
    return np.maximum((joint - margins) / size + np.log(size), 0) / np.log(2)


def class_information(
    inside: np.ndarray,
    uses: np.ndarray,
    members: np.ndarray,
    size: float,
    *,
    is_pointed: bool = True,
) -> np.ndarray:
    """The largest I(W; class c is there), over the classes with which the word is commoner than
    usual. A name picks out one class of many, and chance differences among the rest would drown it.

    The last axis runs over the classes. Of `size` utterances, `uses` hold the word, `members` are
    about something of the class, and `inside` do both.

    Where nobody points, a name's class is on the table at nearly every use, which only a few of the
    many classes can be. The others start with a handicap, so that they take little of the test's
    power, and still win on strong evidence.
    """
    outside, others = np.maximum(uses - inside, 0), np.maximum(size - members, 0)
    joint = sum(
        _n_log_n(said) + _n_log_n(np.maximum(heard - said, 0)) - _n_log_n(heard)
        for said, heard in ((inside, members), (outside, others))
    )
    nats = (joint - _n_log_n(uses) - _n_log_n(np.maximum(size - uses, 0))) / size + np.log(size)
    if not is_pointed:
        nats = np.maximum(nats - _HANDICAP / size * np.minimum(1, outside / uses / _ABSENT), 0)
    return (nats * (inside * size > uses * members)).max(axis=-1, initial=0) / np.log(2)


def permutation_p(exceedances: np.ndarray, permutations: np.ndarray) -> np.ndarray:
    """p = (b + 1) / (m + 1), which counts the real corpus among the permutations and is never 0
    (Phipson and Smyth 2010)."""
    return (exceedances + 1) / (permutations + 1)


def gamma_tail(value: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """P(X ≥ value) for the Gamma distribution that has this mean and variance."""
    scale = variance / mean
    return gammaincc(mean / scale, value / scale)


def q_values(p: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg (1995): q(i) = the least m p(j) / j over the ranks j ≥ i.

    SciPy has this, but importing scipy.stats costs more than the tests do (benchmarks.learning).
    """
    order = np.argsort(p, kind="stable")
    scaled = p[order] * len(p) / np.arange(1, len(p) + 1)
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q


def _n_log_n(counts: np.ndarray) -> np.ndarray:
    return counts * np.log(counts + _TINY)
