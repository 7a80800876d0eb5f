"""Training all boxes together, on the probability of what each speaker said.

On a grid over HSV, the speaker's normaliser Σ_k α_k φ_H φ_S φ_V is a matrix product of three
small tables, so a step over millions of responses takes a fraction of a second.
"""

from collections.abc import Callable

import numpy as np
import scipy

from lux._adam import Adam
from lux._boxes import OUTWARD, Boxes, gamma_density
from lux._colors import SPANS, bin_centres, hue_difference
from lux._focal import focal_examples
from lux._parameters import Parameters
from lux._responses import Responses, grid_cells

_GRID = (144, 50, 64)  # finer grids gain nothing on the survey's development split
_STEPS = 400
_RATES = (1.0, 0.06, 0.06, 0.06)  # a step in edges, log reaches, log shapes, log availability
_FLOOR = 3e-5  # the applicability that a careless answer acts as if it had
# The speaker's likelihood hardly changes if all labels of a colour become less true together.
# This weight on the log applicability of what was said settles it: people say what is true.
_TRUTH = 0.1
_DOUBTFUL = 0.5  # added to applicability in that term, so that stray answers stretch no box
# This weight holds the speaker's normaliser near 1, so that α still says how often a true label
# is said.
_BALANCE = 0.015
# A box cannot fit a common word everywhere. This weight on a smooth count of the first choice's
# misses has it fit best along the borders between words.
_FIRST_CHOICE = 2.0
_SHARPNESS = 8  # the power of the speaker's probabilities in that count
_CONTENDERS = 80  # the commonest labels; no other is anywhere the first choice
_SHAPES = (1.0, 20.0)  # below 1 a curve falls vertically at its edge; above 20 nothing changes
_REACHES = (0.5, 300.0)  # degrees or percent from an edge to its mean threshold
_TYPICAL_SHAPE, _TYPICAL_REACH = 2.5, 15.0  # the prior's centre, which steadies rare labels
_PRIOR_PRECISION = 5.0  # of the log shape and the log reach
_LEAST = 1e-10  # φ is held above this, so that a product of three stays a normal float32


def fit_jointly(responses: Responses, progress: Callable[[int, int], None]) -> Parameters:
    """Maximise the speaker's likelihood, with a weak prior, from each label's quartiles."""
    edges, reaches = starting_edges(responses)
    log_reaches, log_shapes = np.log(reaches), np.full(edges.shape, np.log(_TYPICAL_SHAPE))
    loss = TrainingLoss(responses)

    def boxes() -> Boxes:
        return Boxes.around_hue(edges, np.exp(log_shapes), np.exp(log_reaches - log_shapes))

    log_availability = np.log(availability_of(boxes(), responses))
    descent = Adam([edges, log_reaches, log_shapes, log_availability], _RATES, _STEPS)
    for step in range(_STEPS):
        _, gradients = loss(boxes(), np.exp(log_availability))
        gradients[1] += _PRIOR_PRECISION * (log_reaches - np.log(_TYPICAL_REACH))
        gradients[2] += _PRIOR_PRECISION * (log_shapes - np.log(_TYPICAL_SHAPE))
        descent.step(gradients)
        np.clip(log_shapes, *np.log(_SHAPES), out=log_shapes)
        np.clip(log_reaches, *np.log(_REACHES), out=log_reaches)
        np.minimum(log_availability, 0, out=log_availability)
        edges[:, 1:] = edges[:, 1:].clip(0, 100)
        widths = np.clip(edges[..., 1] - edges[..., 0], 0, SPANS)
        edges[:] = edges.mean(axis=2, keepdims=True) + OUTWARD * widths[..., None] / 2
        progress(step + 1, _STEPS)
    return Parameters(responses.labels, np.exp(log_availability), boxes(), _FLOOR)


def starting_edges(responses: Responses) -> tuple[np.ndarray, np.ndarray]:
    """Each label's quartiles as edges, and how far its colours reach beyond: both K×3×2."""
    order = np.argsort(responses.said, kind="stable")
    quantiles = []
    for hsv in np.split(responses.hsv[order], np.cumsum(responses.counts)[:-1]):
        middle = np.angle(np.exp(1j * np.radians(hsv[:, 0])).sum(), deg=True) % 360
        hsv[:, 0] = middle + hue_difference(hsv[:, 0], middle)
        quantiles.append(np.quantile(hsv, [[0.25, 0.75], [0.05, 0.95]], axis=0))
    inner, outer = np.transpose(quantiles, (1, 0, 3, 2))
    return inner.copy(), np.abs(outer - inner) + 3


def availability_of(boxes: Boxes, responses: Responses) -> np.ndarray:
    """The paper's α: a label's count over the number of responses of which it is true.

    A box that is too small gives more than 1. All are then scaled alike, which leaves the
    speaker as the formula has it.
    """
    tables = [_Curves(boxes, dimension).values for dimension in range(3)]
    shown = np.bincount(responses.cells(_GRID), minlength=np.prod(_GRID)).astype(np.float32)
    true = (
        _Rivals(tables, np.ones(len(boxes), np.float32))
        .by_label(shown.reshape(_GRID[0], -1))
        .sum(axis=0)
    )
    availability = responses.counts / np.maximum(true, 1)
    return availability / max(availability.max(), 1)


class TrainingLoss:
    """The loss of binned responses, in nats: the speaker's likelihood and the terms above."""

    def __init__(self, responses: Responses) -> None:
        count, cells = len(responses.labels), responses.cells(_GRID)
        pairs, repeats = np.unique(cells * count + responses.said, return_counts=True)
        focal_hsv, focal_labels, focal_weights = focal_examples(responses)
        cells = np.concatenate([pairs // count, grid_cells(focal_hsv, _GRID)])
        labels = np.concatenate([pairs % count, focal_labels])
        self._said = np.pad(repeats, (0, len(focal_labels))).astype(np.float32)
        self._truths = np.concatenate([_TRUTH * repeats, focal_weights], dtype=np.float32)
        self._all = _Entries(cells, labels, count)
        self._shown = self._all.by_cell(self._said).astype(np.float32)
        self._counts = responses.counts

        self._common = np.sort(np.argsort(-self._counts, kind="stable")[:_CONTENDERS])
        kept = np.isin(labels, self._common)
        ranks = np.searchsorted(self._common, labels[kept])
        self._contenders = _Entries(cells[kept], ranks, len(self._common))
        self._contenders_said = self._said[kept]

    def __call__(self, boxes: Boxes, availability: np.ndarray) -> tuple[float, list[np.ndarray]]:
        """The loss, and its gradients in edges, log reaches, log shapes and log availability."""
        curves = [_Curves(boxes, dimension) for dimension in range(3)]
        loss, pulls, by_availability = self._likelihood([c.values for c in curves], availability)
        tables = [curve.values[:, self._common].astype(float) for curve in curves]
        misses, more_pulls = self._misses(tables, availability[self._common])
        for pull, more in zip(pulls, more_pulls, strict=True):
            pull[:, self._common] += more
        by_availability[self._common] += more_pulls[0].sum(axis=0)
        by_box = [curve.gradients(pull) for curve, pull in zip(curves, pulls, strict=True)]
        return loss + misses, [*np.stack(by_box, axis=2), by_availability]

    def _likelihood(
        self, tables: list[np.ndarray], availability: np.ndarray
    ) -> tuple[float, list[np.ndarray], np.ndarray]:
        """The likelihood and truth terms. A pull is a derivative in a table of log φ."""
        alpha = availability.astype(np.float32)
        rivals = _Rivals(tables, alpha)
        normaliser = rivals.total + _FLOOR * alpha.sum()
        demand = self._shown * ((1 - _BALANCE) / normaliser + _BALANCE)
        pulls = rivals.pulls(demand)
        expected = pulls[0].sum(axis=0) + _FLOOR * alpha * demand.sum()

        true = self._all.product(tables)
        said, doubted = true + _FLOOR, true + _DOUBTFUL
        self._all.attract(pulls, true * (self._said / said + self._truths / doubted))
        loss = (
            (self._shown * ((1 - _BALANCE) * np.log(normaliser) + _BALANCE * normaliser)).sum(
                dtype=float
            )
            - (self._said * np.log(said) + self._truths * np.log(doubted)).sum(dtype=float)
            - self._counts @ np.log(availability)
        )
        return float(loss), pulls, expected - self._counts

    def _misses(
        self, tables: list[np.ndarray], availability: np.ndarray
    ) -> tuple[float, list[np.ndarray]]:
        """A smooth count of the responses that the likeliest label misses, up to a constant."""
        entries = self._contenders
        tables = [table**_SHARPNESS for table in tables]
        alpha = availability**_SHARPNESS
        rivals = _Rivals(tables, alpha)
        shares = entries.product(tables) * alpha[entries.labels] / rivals.total.take(entries.cells)
        hits = _FIRST_CHOICE * self._contenders_said * shares
        pulls = rivals.pulls(entries.by_cell(_SHARPNESS * hits) / rivals.total)
        entries.attract(pulls, _SHARPNESS * hits)
        return -float(hits.sum()), pulls


class _Rivals:
    """Σ_k α_k φ_H φ_S φ_V in every cell of the grid, as hue × (saturation and value)."""

    def __init__(self, tables: list[np.ndarray], alpha: np.ndarray) -> None:
        self._hue = tables[0] * alpha
        self._rest = (tables[1][:, None] * tables[2]).reshape(-1, len(alpha))
        self.total = self._hue @ self._rest.T

    def by_label(self, weights: np.ndarray) -> np.ndarray:
        """Each label's part of Σ weights × total, in each bin of hue."""
        return weights @ self._rest * self._hue

    def pulls(self, weights: np.ndarray) -> list[np.ndarray]:
        """The derivatives of Σ weights × total in the three tables of log φ."""
        rest = (weights.T @ self._hue * self._rest).reshape(*_GRID[1:], -1)
        return [self.by_label(weights), rest.sum(axis=1), rest.sum(axis=0)]


class _Entries:
    """Pairs of a grid cell and a label, and where each lies in the three bins × labels tables."""

    def __init__(self, cells: np.ndarray, labels: np.ndarray, count: int) -> None:
        self.cells, self.labels = cells, labels
        self._places = [bins * count + labels for bins in np.unravel_index(cells, _GRID)]

    def product(self, tables: list[np.ndarray]) -> np.ndarray:
        hue, saturation, value = map(np.take, tables, self._places)
        return hue * saturation * value

    def by_cell(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.cells, weights, int(np.prod(_GRID))).reshape(_GRID[0], -1)

    def attract(self, pulls: list[np.ndarray], weights: np.ndarray) -> None:
        """Let each pair draw its label toward its cell."""
        weights = weights.astype(float, copy=False)
        for pull, places in zip(pulls, self._places, strict=True):
            pull -= np.bincount(places, weights, pull.size).reshape(pull.shape)


class _Curves:
    """Every box's φ at the bin centres of one dimension (bins × K), and its derivatives."""

    def __init__(self, boxes: Boxes, dimension: int) -> None:
        places = bin_centres(dimension, _GRID[dimension])[:, None]
        if dimension == 0:
            places = (places - boxes.hue_start) % 360 + boxes.hue_start
        lower, upper = boxes.edges[:, dimension].T
        self._above = places > upper
        self._shapes, self._scales = (
            np.where(self._above, sides[:, dimension, 1], sides[:, dimension, 0])
            for sides in (boxes.shapes, boxes.scales)
        )
        self._distances = np.maximum(np.maximum(lower - places, places - upper), 0) / self._scales
        self._exact = scipy.special.gammaincc(self._shapes, self._distances) + _LEAST
        self.values = self._exact.astype(np.float32)

    def gradients(self, pull: np.ndarray) -> np.ndarray:
        """From the loss's derivative in log φ, those in (edge, log reach, log shape) × K × 2."""
        pull = pull / self._exact
        density = gamma_density(self._shapes, self._distances)
        nudge = 1e-4  # SciPy has no derivative in the shape
        nudged = scipy.special.gammaincc(self._shapes * (1 + nudge), self._distances * (1 + nudge))
        slopes = pull * np.stack(
            [
                np.where(self._above, density, -density) / self._scales,
                density * self._distances,
                (nudged + _LEAST - self._exact) / nudge,
            ]
        )
        return np.stack([(slopes * side).sum(axis=1) for side in (~self._above, self._above)], 2)
