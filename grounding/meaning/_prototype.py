"""A region around the examples of a word, whose extent is uncertain."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

_EDGE = 0.2  # of the radius: the distance over which the odds fall by a factor of e
_LEAST = 1e-9  # applicability, which keeps log odds finite


@dataclass(frozen=True, eq=False)
class Prototype:
    """A word applies within some radius of `centre`, in a domain's own coordinates.

    Each coordinate's difference from the centre counts `metric` times. If the region `is_open`,
    their sum is the distance, so that it has no end on one side: what is heavier than the examples
    of "heavy" is heavy too.
    """

    centre: np.ndarray
    metric: np.ndarray
    radii: np.ndarray
    shares: np.ndarray  # the probability of each radius
    is_open: bool = False

    def distance(self, coordinates: np.ndarray) -> np.ndarray:
        steps = (self.centre - coordinates) * self.metric
        return steps.sum(axis=-1) if self.is_open else np.sqrt((steps**2).sum(axis=-1))

    def by_radius(self, coordinates: np.ndarray) -> np.ndarray:
        """The applicability at each point, with one more axis for the radii."""
        return expit((1 - self.distance(coordinates)[..., None] / self.radii) / _EDGE)

    def log_odds(self, coordinates: np.ndarray) -> np.ndarray:
        return logit((self.by_radius(coordinates) @ self.shares).clip(_LEAST, 1 - _LEAST))
