"""Gradient descent for the two trained models.

The network needs steps on small batches, which SciPy lacks: see `python -m benchmarks.libraries`.
"""

from collections.abc import Sequence

import numpy as np

_MOMENTUM = 0.9
_MEMORY = 0.99  # of squared gradients; short, because the runs are


class Adam:
    """Adam (Kingma and Ba 2015), whose rate warms up and then falls to 0 along a cosine."""

    def __init__(self, arrays: Sequence[np.ndarray], rates: Sequence[float], steps: int) -> None:
        self._arrays, self._rates, self._steps = arrays, rates, steps
        self._moments = [(np.zeros_like(array), np.zeros_like(array)) for array in arrays]
        self._taken = 0

    def step(self, gradients: Sequence[np.ndarray], decay: float = 0.0) -> None:
        """Move the arrays, in place, against the gradients, and shrink them by `decay`."""
        self._taken += 1
        done = self._taken / self._steps
        schedule = min(1.0, done / 0.03) * float(1 + np.cos(np.pi * done)) / 2
        unbiased = (1 - _MEMORY**self._taken) ** 0.5 / (1 - _MOMENTUM**self._taken)
        for array, rate, gradient, (mean, square) in zip(
            self._arrays, self._rates, gradients, self._moments, strict=True
        ):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient - square)
            array *= 1 - rate * schedule * decay
            array -= rate * schedule * unbiased * mean / (np.sqrt(square) + 1e-8)
