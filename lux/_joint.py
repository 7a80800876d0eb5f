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
from lux._parameters import Parameters
from lux._responses import Responses

_GRID = (144, 50, 64)  # finer grids gain nothing on the survey's development split
_STEPS = 300
_RATES = (1.0, 0.06, 0.06, 0.06)  # a step in edges, log reaches, log shapes, log availability
_FLOOR = 1e-4  # the applicability that a careless answer acts as if it had
# The speaker's likelihood hardly changes if all labels of a colour become less true together.
# This weight on the log applicability of what was said settles it: people say what is true.
TRUTH = 0.03
_SHAPES = (1.0, 20.0)  # below 1 a curve falls vertically at its edge; above 20 nothing changes
_REACHES = (0.5, 300.0)  # degrees or percent from an edge to its mean threshold
_TYPICAL_SHAPE, _TYPICAL_REACH = 2.5, 15.0  # the prior's centre, which steadies rare labels
_PRIOR_PRECISION = 2.0  # of the log shape and the log reach
_LEAST = 1e-10  # φ is held above this, so that a product of three stays a normal float32


def fit_jointly(responses: Responses, progress: Callable[[int, int], None]) -> Parameters:
    """Maximise the speaker's likelihood, with a weak prior, from each label's quartiles."""
    edges, reaches = starting_edges(responses)
    log_reaches, log_shapes = np.log(reaches), np.full(edges.shape, np.log(_TYPICAL_SHAPE))
    likelihood = SpeakerLikelihood(responses)

    def boxes() -> Boxes:
        return Boxes.around_hue(edges, np.exp(log_shapes), np.exp(log_reaches - log_shapes))

    log_availability = np.log(availability_of(boxes(), responses))
    descent = Adam([edges, log_reaches, log_shapes, log_availability], _RATES, _STEPS)
    for step in range(_STEPS):
        _, gradients = likelihood.loss(boxes(), np.exp(log_availability))
        gradients[1] += _PRIOR_PRECISION * (log_reaches - np.log(_TYPICAL_REACH))
        gradients[2] += _PRIOR_PRECISION * (log_shapes - np.log(_TYPICAL_SHAPE))
        descent.step(gradients)
        np.clip(log_shapes, *np.log(_SHAPES), out=log_shapes)
        np.clip(log_reaches, *np.log(_REACHES), out=log_reaches)
        edges[:, 1:] = edges[:, 1:].clip(0, 100)
        widths = np.clip(edges[..., 1] - edges[..., 0], 0, SPANS)
        edges[:] = edges.mean(axis=2, keepdims=True) + OUTWARD * widths[..., None] / 2
        progress(step + 1, _STEPS)
    availability = np.exp(log_availability - log_availability.max())
    return Parameters(responses.labels, availability, boxes(), _FLOOR)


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
    """The paper's α: a label's count over the number of responses of which it is true."""
    hue, saturation, value = (_Curves(boxes, dimension).values for dimension in range(3))
    shown = np.bincount(responses.cells(_GRID), minlength=np.prod(_GRID)).astype(np.float32)
    true = (shown.reshape(_GRID[0], -1) @ _pairs(saturation, value) * hue).sum(axis=0)
    return responses.counts / np.maximum(true, responses.counts)


class SpeakerLikelihood:
    """The training loss of binned responses, in nats, and its gradients."""

    def __init__(self, responses: Responses) -> None:
        count, cells = len(responses.labels), responses.cells(_GRID)
        shown = np.bincount(cells, minlength=np.prod(_GRID))
        self._shown = shown.reshape(_GRID[0], -1).astype(np.float32)
        self._counts = responses.counts
        pairs, repeats = np.unique(cells * count + responses.said, return_counts=True)
        self._repeats = repeats.astype(np.float32)
        # Where each distinct response lies in each dimension's flattened bins × labels table.
        self._entries = [b * count + pairs % count for b in np.unravel_index(pairs // count, _GRID)]

    def loss(self, boxes: Boxes, availability: np.ndarray) -> tuple[float, list[np.ndarray]]:
        """The loss, and its gradients in edges, log reaches, log shapes and log availability."""
        curves = [_Curves(boxes, dimension) for dimension in range(3)]
        hue, saturation, value = tables = [curve.values for curve in curves]
        alpha = availability.astype(np.float32)

        # Each `pull` is a derivative of the loss in log φ. First, every label competes for a cell.
        weighted, pairs = hue * alpha, _pairs(saturation, value)
        normaliser = weighted @ pairs.T + _FLOOR * alpha.sum()
        demand = self._shown / normaliser
        by_pair = (demand.T @ weighted * pairs).reshape(*_GRID[1:], -1)
        pulls = [demand @ pairs * weighted, by_pair.sum(axis=1), by_pair.sum(axis=0)]
        expected = pulls[0].sum(axis=0) + _FLOOR * alpha * demand.sum()

        # Then each response draws its own label toward its colour.
        true = np.ones_like(self._repeats)
        for table, entries in zip(tables, self._entries, strict=True):
            true *= table.take(entries)
        draw = ((1 + TRUTH) * self._repeats * true / (true + _FLOOR)).astype(float)
        for pull, entries in zip(pulls, self._entries, strict=True):
            pull -= np.bincount(entries, draw, pull.size).reshape(pull.shape)

        loss = (
            (self._shown * np.log(normaliser)).sum(dtype=float)
            - (1 + TRUTH) * (self._repeats * np.log(true + _FLOOR)).sum(dtype=float)
            - self._counts @ np.log(availability)
        )
        by_box = [curve.gradients(pull) for curve, pull in zip(curves, pulls, strict=True)]
        return float(loss), [*np.stack(by_box, axis=2), expected - self._counts]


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


def _pairs(saturation: np.ndarray, value: np.ndarray) -> np.ndarray:
    return (saturation[:, None] * value).reshape(-1, value.shape[1])
