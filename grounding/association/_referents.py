"""The objects, or the pairs, that a word was probably said of."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

NEGLIGIBLE = 0.03  # of the likeliest referent's chance
_MOST_REFERENTS = 1000


@dataclass
class Referents:
    """Weighted points in a group's space."""

    points: list[np.ndarray] = field(default_factory=list)
    weights: list[np.ndarray] = field(default_factory=list)
    rgb: list[np.ndarray] = field(default_factory=list)

    def add(self, points: np.ndarray, chances: np.ndarray, rgb: np.ndarray | None = None) -> None:
        kept = (chances > NEGLIGIBLE * chances.max(initial=0)) & ~np.isnan(points[..., 0])
        self.points.append(points[kept])
        self.weights.append(chances[kept])
        self.rgb.append(np.zeros((kept.sum(), 3), np.uint8) if rgb is None else rgb[kept])

    @classmethod
    def joined(cls, parts: Iterable["Referents"]) -> "Referents":
        whole = cls()
        for part in parts:
            whole.points += part.points
            whole.weights += part.weights
            whole.rgb += part.rgb
        return whole

    @property
    def total(self) -> float:
        return float(sum(weights.sum() for weights in self.weights))

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Points, weights and colours, thinned by systematic sampling if there are many."""
        points, weights, rgb = map(np.concatenate, (self.points, self.weights, self.rgb))
        if len(weights) <= _MOST_REFERENTS:
            return points, weights, rgb
        step = weights.sum() / _MOST_REFERENTS
        picks = np.searchsorted(np.cumsum(weights), (np.arange(_MOST_REFERENTS) + 0.5) * step)
        kept, counts = np.unique(picks, return_counts=True)
        return points[kept], counts * step, rgb[kept]
