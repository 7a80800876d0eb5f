"""Weighing cues into a probability, with weights that the project fits on drawn tables."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np

WEIGHTS = Path(__file__).parent / "weights" / "scorers.npz"  # by `grounding rebuild perception`


@dataclass(frozen=True)
class Scorer:
    """A small perceptron. The last column of each layer is its bias."""

    layers: tuple[np.ndarray, ...]

    def __call__(self, cues: np.ndarray) -> np.ndarray:
        """The probability for each column of cues."""
        values = cues
        for depth, layer in enumerate(self.layers):
            values = layer[:, :-1] @ (np.maximum(values, 0, out=values) if depth else values)
            values += layer[:, -1:]
        return 0.5 + 0.5 * np.tanh(values[0] / 2)


class Scorers(NamedTuple):
    joining: Scorer  # are the regions on both sides of this border one thing?
    alone: Scorer  # is this region a whole object?
    in_context: Scorer  # and is it, given the other likely regions?

    @classmethod
    def read(cls, file: IO[bytes]) -> "Scorers":
        with np.load(file) as stored:
            keys = ([key for key in stored.files if key.startswith(name)] for name in cls._fields)
            return cls(*(Scorer(tuple(stored[key] for key in each)) for each in keys))

    def write(self, file: IO[bytes]) -> None:
        arrays = {
            f"{name}{depth}": layer
            for name, scorer in self._asdict().items()
            for depth, layer in enumerate(scorer.layers)
        }
        np.savez(file, **arrays)


@cache
def shipped() -> Scorers:
    with WEIGHTS.open("rb") as file:
        return Scorers.read(file)
