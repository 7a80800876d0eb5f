"""Fitting a small perceptron by Adam."""

from itertools import pairwise

import numpy as np

from sensors._scorer import Scorer

_BATCH = 512
_RATE = 4e-3
_DECAY = 0.03  # of the weights, in each unit of learning rate
_JITTER = 0.22  # noise on each cue, in its own spread; real photos differ from drawn ones


def fit_scorer(
    cues: np.ndarray,
    truth: np.ndarray,
    hidden: tuple[int, ...],
    steps: int,
    rng: np.random.Generator,
) -> Scorer:
    """Minimise the cross-entropy. `cues` has a row for each example and `truth` is from 0 to 1."""
    cues = np.ascontiguousarray(cues)
    sample = cues[:: 1 + len(cues) // 50_000]
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    layers = [
        rng.standard_normal((inputs + 1, outputs), np.float32) / (inputs + 1) ** 0.5
        for inputs, outputs in pairwise((cues.shape[1], *hidden, 1))
    ]
    momenta, powers = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    jitter = rng.standard_normal((64 * _BATCH, cues.shape[1]), np.float32) * _JITTER
    for step in range(steps):
        batch, at = rng.integers(len(cues), size=_BATCH), rng.integers(len(jitter) - _BATCH)
        inputs = (cues.take(batch, axis=0) - mean) / spread + jitter[at : at + _BATCH]
        rate = _RATE * min((step + 1) / 200, 1 - step / steps)
        gradients = _gradients(layers, inputs, truth[batch])
        for layer, gradient, momentum, power in zip(
            layers, gradients, momenta, powers, strict=True
        ):
            momentum += 0.1 * (gradient - momentum)
            power += 0.01 * (gradient * gradient + 1e-16 - power)
            layer -= rate * (momentum / np.sqrt(power) + _DECAY * layer)
            if step % 100 == 0:  # dead units decay into denormal numbers, which are very slow
                layer[np.abs(layer) < 1e-6] = momentum[np.abs(momentum) < 1e-20] = 0
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Scorer(tuple(np.ascontiguousarray(layer.T) for layer in layers))


def _gradients(layers: list[np.ndarray], inputs: np.ndarray, truth: np.ndarray) -> list[np.ndarray]:
    values = [inputs]
    for layer in layers[:-1]:
        values.append(np.maximum(values[-1] @ layer[:-1] + layer[-1], 0))
    logits = values[-1] @ layers[-1][:-1] + layers[-1][-1]
    error = (0.5 + 0.5 * np.tanh(logits / 2) - truth[:, None].astype(np.float32)) / len(truth)
    gradients = []
    for layer, value in zip(layers[::-1], values[::-1], strict=True):
        gradients.append(np.vstack([value.T @ error, error.sum(axis=0)]))
        if value is not inputs:
            error = (error @ layer[:-1].T) * (value > 0)
    return gradients[::-1]
