"""The paper's fit: each label and dimension apart, by Metropolis-Hastings on binned counts.

A label's count in a bin is Binomial(all responses in the bin, Z φ). One chain object moves
every label at once, and four chains, on four bin sizes, are compared by Gelman-Rubin.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import scipy

from lux._boxes import OUTWARD, Boxes
from lux._colors import SPANS, bin_centres
from lux._joint import availability_of, starting_edges
from lux._parameters import Parameters
from lux._responses import Responses

_BINS = ((72, 90, 120, 144), (20, 25, 32, 40), (26, 32, 43, 64))  # hue, saturation, value
_ROUND = 25  # sweeps between adjustments of the step sizes
_WINDOW = 8  # rounds whose draws give the next directions
_BURN_IN, _KEPT = 5 * _WINDOW + 4, 100  # rounds
_FIRST_STEPS = (1.0, 0.3, 0.3, 1.0, 0.3, 0.3, 0.1)  # the paper's, and a guess for log Z
_ACCEPTANCE = 0.44  # the best rate for a step in one dimension
_SHAPES = (0.5, 40.0)
_SHAPE_PRIOR = (np.log(4.0), 1.0)  # mean and deviation of the log shape
_SPREAD_PRIOR = (np.log(15.0), 1.0)  # of the log deviation of a threshold

# The sampler reads the Gamma survival function from a table over shape and standard score.
_TABLE_SHAPES, _TABLE_SCORES, _SCORES = 256, 4096, (-6.5, 18.0)
_LEAST = 1e-4  # of φ: a few careless answers far away must not stretch a common word's threshold


def fit_bayesian(
    responses: Responses, progress: Callable[[int, int], None], *, seed: int = 0, jobs: int = 1
) -> Parameters:
    """Posterior means and spreads of every box. The result does not depend on `jobs`."""
    edges, reaches = starting_edges(responses)
    hue_start = responses.hue_start
    edges[:, 0] -= 360 * ((edges[:, 0].mean(axis=1) - hue_start) // 360)[:, None]

    seeds = iter(np.random.SeedSequence(seed).spawn(sum(map(len, _BINS))))
    chains = [
        _Chain(
            responses.histograms(dimension, bins),
            dimension,
            hue_start if dimension == 0 else np.zeros_like(hue_start),
            edges[:, dimension],
            reaches[:, dimension],
            np.random.default_rng(next(seeds)),
        )
        for dimension, sizes in enumerate(_BINS)
        for bins in sizes
    ]
    with ThreadPoolExecutor(jobs) as pool:
        for done in range(_BURN_IN + _KEPT):
            list(pool.map(_Chain.keep if done >= _BURN_IN else _Chain.tune, chains))
            progress(done + 1, _BURN_IN + _KEPT)

    # chains × labels × dimensions × sides × (edge, shape, scale)
    means, variances = (
        np.reshape(moment, (3, -1, *moment[0].shape)).transpose(1, 2, 0, 3, 4)
        for moment in zip(*(chain.moments() for chain in chains), strict=True)
    )
    mean = means.mean(axis=0)
    boxes = Boxes(mean[..., 0], mean[..., 1], mean[..., 2], hue_start)
    spreads = np.sqrt(variances.mean(axis=0) + means.var(axis=0))
    r_hat = gelman_rubin(means, variances, _KEPT * _ROUND).max(axis=(1, 2, 3))
    availability = availability_of(boxes, responses)
    return Parameters(responses.labels, availability, boxes, spreads=spreads, r_hat=r_hat)


def gelman_rubin(means: np.ndarray, variances: np.ndarray, draws: int) -> np.ndarray:
    """The potential scale reduction, from each chain's mean and variance along axis 0."""
    within = np.maximum(variances.mean(axis=0), 1e-12)
    return np.sqrt((draws - 1) / draws + means.var(axis=0, ddof=1) / within)


class _Chain:
    """One dimension at one bin size, for every label.

    The state is, for each side, the threshold's mean, log deviation and log shape; then log Z.
    These trade off so closely that steps in one of them alone are tiny. Burn-in therefore
    learns seven directions in which they vary independently, and the chain steps along each.
    """

    def __init__(
        self,
        counts: np.ndarray,
        dimension: int,
        start: np.ndarray,
        edges: np.ndarray,
        reaches: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        span, shown = SPANS[dimension], counts.sum(axis=0)
        self._rng, self._range = rng, np.stack([start, start + span])
        places = (bin_centres(dimension, len(shown)) - start[:, None]) % span + start[:, None]
        self._places = places.astype(np.float32)
        self._said, self._unsaid = counts.astype(np.float32), (shown - counts).astype(np.float32)

        # Chains start apart, or their agreement would show nothing.
        edges = (edges.T + rng.normal(0, 2, edges.T.shape)).clip(start + 1, start + span - 1)
        edges = np.sort(edges, axis=0) + OUTWARD[:, None] / 2
        reach = reaches.T * rng.lognormal(0, 0.3, edges.shape)
        shape = rng.uniform(1, 6, edges.shape)
        sides = [edges + OUTWARD[:, None] * reach, np.log(reach / np.sqrt(shape)), np.log(shape)]
        self._state = np.vstack([*np.stack(sides, axis=1), np.zeros(len(counts))])
        expected = (self._curve(0, self._state) * self._curve(1, self._state)) @ shown
        self._state[6] = np.log(np.clip(counts.sum(axis=1) / expected, 1e-9, 0.99))
        self._curves = [self._curve(side, self._state) for side in (0, 1)]
        self._density = self._log_posterior(self._state, self._curves)

        self._directions = np.diag(_FIRST_STEPS)[..., None] * np.ones(len(counts))
        self._recent: list[np.ndarray] = []
        self._sums = np.zeros((2, len(counts), 2, 3))
        self._draws = 0

    def tune(self) -> None:
        """A round of burn-in, which adjusts the steps' sizes and, at times, their directions."""
        accepted = []
        for _ in range(_ROUND):
            accepted.append(self._sweep())
            self._recent.append(self._state.T.copy())
        self._directions *= np.exp(2 * (np.mean(accepted, axis=0) - _ACCEPTANCE))[:, None]
        if len(self._recent) == _ROUND * _WINDOW:
            draws = np.stack(self._recent, axis=2)
            draws -= draws.mean(axis=2, keepdims=True)
            covariance = draws @ draws.swapaxes(1, 2) / len(self._recent)
            self._directions = 1.5 * np.linalg.cholesky(covariance + 1e-7 * np.eye(7)).T
            self._recent = []

    def keep(self) -> None:
        """A round whose draws count."""
        for _ in range(_ROUND):
            self._sweep()
            _, log_spread, log_shape = _by_side(self._state)
            scale = np.exp(log_spread - log_shape / 2)
            draw = np.array([_edges(self._state), np.exp(log_shape), scale]).T
            self._sums += (draw, draw**2)
            self._draws += 1

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and variance of the kept draws: labels × sides × (edge, shape, scale)."""
        mean, square = self._sums / self._draws
        return mean, np.maximum(square - mean**2, 0)

    def _sweep(self) -> list[np.ndarray]:
        """Propose a step along each direction in turn; return which labels accepted each."""
        accepted = []
        for index, direction in enumerate(self._directions):
            proposal = self._state + direction * self._rng.standard_normal(len(self._density))
            # The directions are triangular: each leaves the parameters before its own alone.
            moved = range(index // 3, 2)
            curves = self._curves[: moved.start] + [self._curve(side, proposal) for side in moved]
            density = self._log_posterior(proposal, curves)
            taken = density > self._density - self._rng.standard_exponential(len(density))
            rows = np.flatnonzero(taken)
            self._state[:, rows], self._density[rows] = proposal[:, rows], density[rows]
            for side in moved:
                self._curves[side][rows] = curves[side][rows]
            accepted.append(taken)
        return accepted

    def _log_posterior(self, state: np.ndarray, curves: list[np.ndarray]) -> np.ndarray:
        probability = curves[0] * curves[1]
        probability *= np.exp(state[6].clip(-25, -1e-6), dtype=np.float32)[:, None]
        terms = self._said * np.log(probability)
        terms += self._unsaid * np.log1p(-probability)
        return terms.sum(axis=1, dtype=float) + self._log_prior(state)

    def _log_prior(self, state: np.ndarray) -> np.ndarray:
        """Flat in log Z, and in the edges, which stay in range and in order."""
        _, log_spread, log_shape = _by_side(state)
        lower, upper = _edges(state)
        allowed = (self._range[0] <= lower) & (lower <= upper) & (upper <= self._range[1])
        allowed &= ((log_shape >= np.log(_SHAPES[0])) & (log_shape <= np.log(_SHAPES[1]))).all(0)
        allowed &= (state[6] < 0) & (state[6] > -25)
        spread = (log_spread - _SPREAD_PRIOR[0]) / _SPREAD_PRIOR[1]
        shape = (log_shape - _SHAPE_PRIOR[0]) / _SHAPE_PRIOR[1]
        return np.where(allowed, -(spread**2 + shape**2).sum(axis=0) / 2, -np.inf)

    def _curve(self, side: int, state: np.ndarray) -> np.ndarray:
        """The probability that one threshold lets each bin in: labels × bins."""
        mean, log_spread, log_shape = state[3 * side : 3 * side + 3]
        per_score = (_TABLE_SCORES - 1) / (_SCORES[1] - _SCORES[0])
        slope = OUTWARD[side] * per_score / np.exp(log_spread)
        columns = self._places * slope.astype(np.float32)[:, None]
        columns += (0.5 - mean * slope - _SCORES[0] * per_score).astype(np.float32)[:, None]
        entries = columns.clip(0, _TABLE_SCORES - 1, out=columns).astype(np.intp)
        rows = np.rint(np.interp(log_shape, np.log(_SHAPES), (0, _TABLE_SHAPES - 1)))
        entries += rows.astype(np.intp)[:, None] * _TABLE_SCORES
        return _survival_table().take(entries)


def _by_side(state: np.ndarray) -> np.ndarray:
    """(mean, log deviation, log shape) × sides × labels."""
    return state[:6].reshape(2, 3, -1).swapaxes(0, 1)


def _edges(state: np.ndarray) -> np.ndarray:
    mean, log_spread, log_shape = _by_side(state)
    return mean - OUTWARD[:, None] * np.exp(log_spread + log_shape / 2)


@cache
def _survival_table() -> np.ndarray:
    shapes = np.geomspace(*_SHAPES, _TABLE_SHAPES)[:, None]
    distances = np.maximum(shapes + np.sqrt(shapes) * np.linspace(*_SCORES, _TABLE_SCORES), 0)
    return np.maximum(scipy.special.gammaincc(shapes, distances), _LEAST).astype(np.float32)
