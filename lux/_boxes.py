"""LUX's meanings: boxes in HSV whose thresholds are uncertain (McMahan and Stone 2015)."""

from dataclasses import dataclass

import numpy as np
import scipy  # scipy.special loads on first use, which keeps `lux.load()` quick

OUTWARD = np.array([-1.0, 1.0])  # the direction in which the lower and the upper threshold lie


@dataclass(frozen=True, eq=False)
class Boxes:
    """K meanings. The first three arrays are K × (hue, saturation, value) × (lower, upper).

    A description surely applies between its two edges. Each threshold lies beyond its edge by a
    Gamma(shape, scale) distance. Hue is read in the 360 degrees from `hue_start`.
    """

    edges: np.ndarray
    shapes: np.ndarray
    scales: np.ndarray
    hue_start: np.ndarray

    @classmethod
    def around_hue(cls, edges: np.ndarray, shapes: np.ndarray, scales: np.ndarray) -> "Boxes":
        """Boxes whose hue circle is cut opposite the middle of their two mean thresholds."""
        thresholds = edges[:, 0] + OUTWARD * shapes[:, 0] * scales[:, 0]
        middle = np.clip(thresholds.mean(axis=1), edges[:, 0, 1] - 180, edges[:, 0, 0] + 180)
        return cls(edges, shapes, scales, middle - 180)

    def __len__(self) -> int:
        return len(self.edges)

    def __getitem__(self, rows: slice | list[int] | np.ndarray) -> "Boxes":
        return Boxes(self.edges[rows], self.shapes[rows], self.scales[rows], self.hue_start[rows])

    @property
    def threshold_means(self) -> np.ndarray:
        return self.edges + OUTWARD * self.shapes * self.scales

    @property
    def threshold_spreads(self) -> np.ndarray:
        """Each threshold's standard deviation."""
        return np.sqrt(self.shapes) * self.scales

    def overshoot(self, hsv: np.ndarray) -> np.ndarray:
        """How far N colours lie beyond each edge, or 0 within it: N×K×3×2."""
        places = np.repeat(hsv[:, None, :], len(self), axis=1)
        places[..., 0] = (places[..., 0] - self.hue_start) % 360 + self.hue_start
        return np.maximum((places[..., None] - self.edges) * OUTWARD, 0)

    def inclusion(self, hsv: np.ndarray) -> np.ndarray:
        """The probability that each threshold lets each of N colours in: N×K×3×2."""
        return scipy.special.gammaincc(self.shapes, self.overshoot(hsv) / self.scales)

    def applicability(self, hsv: np.ndarray) -> np.ndarray:
        """φ_H φ_S φ_V, straight from the Gamma functions: N×K."""
        return self.inclusion(hsv).prod(axis=(2, 3))


def gamma_density(shapes: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """The density of Gamma(shape, 1), taken as 0 at distance 0."""
    safe = np.maximum(distances, 1e-12)
    log_density = (shapes - 1) * np.log(safe) - safe - scipy.special.gammaln(shapes)
    return np.where(distances > 0, np.exp(log_density), 0)
