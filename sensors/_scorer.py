"""Weighing cues into a probability, with weights that the project fits on drawn tables."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np


@dataclass(frozen=True)
class Scorer:
    """A small perceptron. The last column of each layer is its bias."""

    layers: tuple[np.ndarray, ...]

    def __call__(self, cues: np.ndarray) -> np.ndarray:
        """The probability for each column of cues."""
        values = cues
        for layer in self.layers:
            values = layer[:, :-1] @ (values if values is cues else np.maximum(values, 0, out=values))
            values += layer[:, -1:]
        return 0.5 + 0.5 * np.tanh(values[0] / 2)


@cache
def fitted(name: str) -> Scorer:
    """The shipped scorer for "joining" or for "objects"."""
    with (files("sensors") / "weights" / f"{name}.npz").open("rb") as file, np.load(file) as stored:
        return Scorer(tuple(stored[key] for key in stored.files))
