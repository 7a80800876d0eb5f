"""Training the network of the most accurate model, on the same speaker as the boxes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np
import scipy

from lux._adam import Adam
from lux._colors import hsv_to_rgb, rgb_to_hsv
from lux._focal import focal_examples
from lux._network import INPUTS, Network, features, sigmoid
from lux._parameters import Parameters
from lux._responses import Responses
from lux._vocabulary import words_of

_HIDDEN = (128, 128, 64)  # the last is narrow: a label has about 70 responses to set its weights
_CELL = 4  # RGB levels: responses this close are trained as one colour, six times as fast
_BATCH = 512  # colours
_EPOCHS, _LEAST_STEPS = 30, 1500
_RATE = 8e-3
_DECAY = 0.11  # of the hidden layers
_LABEL_PRECISION = 4.0  # of the Gaussian prior on each label's own weights
_WORD_PRECISION = 2.0  # and on a word's weights, which all labels with that word add to theirs
_FLOOR = 1e-5
_FOCAL = 0.04  # of the boxes' weight on focal colours; a network needs less persuading
_TRUTH, _DOUBTFUL, _BALANCE = 0.015, 0.5, 0.002  # the same terms as in training the boxes


def train_network(
    responses: Responses, boxed: Parameters, progress: Callable[[int, int], None], *, seed: int = 0
) -> Parameters:
    """Add a network to a fit of boxes, which stay for composition and context."""
    rng = np.random.default_rng(seed)
    inputs, said, truths = _pooled(responses)
    sizes = [INPUTS, *_HIDDEN, len(responses.labels)]
    layers = [rng.normal(0, n**-0.5, (n + 1, m)).astype(np.float32) for n, m in pairwise(sizes)]
    layers[-1] *= 0.1
    layers[-1][-1] = -2
    log_availability = np.log(boxed.availability, dtype=np.float32)

    batches = -(-len(inputs) // _BATCH)
    epochs = max(_EPOCHS, _LEAST_STEPS // batches)
    hidden = Adam(layers[:-1], [_RATE] * len(_HIDDEN), epochs * batches)
    uses = _word_uses(responses.labels)
    own, shared = layers[-1], np.zeros((len(layers[-1]), uses.shape[1]), np.float32)
    output = Adam([own, shared, log_availability], [_RATE] * 3, epochs * batches)
    for epoch in range(epochs):
        for rows in np.array_split(rng.permutation(len(inputs)), batches):
            _, gradients = network_loss(
                layers, np.exp(log_availability), inputs[rows], said[rows], truths[rows]
            )
            *by_hidden, by_own, by_availability = gradients
            by_shared = by_own @ uses + _WORD_PRECISION / batches * shared
            by_own[:-1] += _LABEL_PRECISION / batches * own[:-1]
            hidden.step(by_hidden, _DECAY)
            output.step([by_own, by_shared, by_availability])
            layers[-1] = own + shared @ uses.T
            np.minimum(log_availability, 0, out=log_availability)
        progress(epoch + 1, epochs)
    availability = np.exp(log_availability, dtype=float)
    return replace(boxed, availability=availability, floor=_FLOOR, network=Network(tuple(layers)))


def network_loss(
    layers: list[np.ndarray],
    availability: np.ndarray,
    inputs: np.ndarray,
    said: "scipy.sparse.csr_array",
    truths: "scipy.sparse.csr_array",
) -> tuple[float, list[np.ndarray]]:
    """The loss in nats, and its gradients in each layer and in the log availability.

    `said` counts each label's responses to each colour, and `truths` weighs its being true.
    """
    activities, slopes = [inputs], []
    for layer in layers[:-1]:
        drive = activities[-1] @ layer[:-1] + layer[-1]
        gate = sigmoid(drive)
        activities.append(drive * gate)
        slopes.append(gate + activities[-1] * (1 - gate))
    true = sigmoid(activities[-1] @ layers[-1][:-1] + layers[-1][-1])

    shown, counts = said.sum(axis=1), said.sum(axis=0)
    normaliser = true @ availability + _FLOOR * availability.sum()
    demand = shown * ((1 - _BALANCE) / normaliser + _BALANCE)
    loss = shown @ ((1 - _BALANCE) * np.log(normaliser) + _BALANCE * normaliser)
    loss -= counts @ np.log(availability)
    gradients = [availability * (demand @ true + _FLOOR * demand.sum()) - counts]
    error = np.outer(demand, availability)
    for weights, floor in ((said.tocoo(), _FLOOR), (truths.tocoo(), _DOUBTFUL)):
        floored = true[weights.row, weights.col] + floor
        loss -= weights.data @ np.log(floored)
        error[weights.row, weights.col] -= weights.data / floored
    error *= true
    error *= 1 - true

    for layer in reversed(layers):
        gradients.append(np.vstack([activities.pop().T @ error, error.sum(axis=0)]))
        if slopes:
            error = error @ layer[:-1].T * slopes.pop()
    return float(loss), gradients[::-1]


def _word_uses(labels: tuple[str, ...]) -> "scipy.sparse.csr_array":
    """Labels × the words that several of them have. Through these, a rare label borrows."""
    spelled = [set(words_of(label)) for label in labels]
    counts = Counter(word for words in spelled for word in words)
    common = sorted(word for word, count in counts.items() if count > 1)
    uses = [[len(words) ** -0.5 if word in words else 0 for word in common] for words in spelled]
    return scipy.sparse.csr_array(np.array(uses, np.float32))


def _pooled(
    responses: Responses,
) -> tuple[np.ndarray, "scipy.sparse.csr_array", "scipy.sparse.csr_array"]:
    """The inputs for each RGB cell's mean colour, and its counts and truth weights by label."""
    focal_hsv, focal_labels, focal_weights = focal_examples(responses)
    rgb = np.vstack([responses.rgb, hsv_to_rgb(focal_hsv)])
    cells = np.ravel_multi_index(tuple((rgb // _CELL).T), (256 // _CELL,) * 3)
    # A focal colour is not pooled: a cell's mean would miss the very corner of the cube.
    cells[len(responses) :] = -1 - rgb[len(responses) :] @ (65536, 256, 1)
    _, rows, sizes = np.unique(cells, return_inverse=True, return_counts=True)
    means = np.stack([np.bincount(rows, channel) / sizes for channel in rgb.T], axis=1)
    places = (rows, np.concatenate([responses.said, focal_labels]))
    said = np.pad(np.ones(len(responses), np.float32), (0, len(focal_labels)))
    truths = np.concatenate(
        [np.full(len(responses), _TRUTH), _FOCAL * focal_weights], dtype=np.float32
    )
    return (
        features(rgb_to_hsv(means)),
        scipy.sparse.csr_array((said, places)),
        scipy.sparse.csr_array((truths, places)),
    )
