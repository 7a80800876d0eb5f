"""Colour-naming data: the labels that people gave to colours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lux._colors import bin_of, rgb_to_hsv


@dataclass(frozen=True, eq=False)
class Responses:
    """N responses: `said` indexes `labels`, and `rgb` is N×3 uint8."""

    labels: tuple[str, ...]
    said: np.ndarray
    rgb: np.ndarray

    def __len__(self) -> int:
        return len(self.said)

    @cached_property
    def hsv(self) -> np.ndarray:
        return rgb_to_hsv(self.rgb)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each label was said."""
        return np.bincount(self.said, minlength=len(self.labels))

    @cached_property
    def hue_start(self) -> np.ndarray:
        """Where the paper cuts each label's hue circle: at −180 for reds, which wrap, else at 0."""
        redness = np.bincount(self.said, np.cos(np.radians(self.hsv[:, 0])), len(self.labels))
        return np.where(redness > 0, -180.0, 0.0)

    def histograms(self, dimension: int, bins: int) -> np.ndarray:
        """Each label's counts along one HSV dimension: labels × bins."""
        cells = self.said * bins + bin_of(self.hsv[:, dimension], dimension, bins)
        return np.bincount(cells, minlength=len(self.labels) * bins).reshape(-1, bins)

    def cells(self, grid: tuple[int, int, int]) -> np.ndarray:
        """Each response's flat index in a grid over HSV."""
        return grid_cells(self.hsv, grid)

    def with_labels(self, labels: tuple[str, ...]) -> "Responses":
        """The responses that use one of these labels, indexed in their order."""
        position = {label: index for index, label in enumerate(labels)}
        said = np.array([position.get(label, -1) for label in self.labels])[self.said]
        return Responses(labels, said[said >= 0], self.rgb[said >= 0])


def grid_cells(hsv: np.ndarray, grid: tuple[int, int, int]) -> np.ndarray:
    """Each colour's flat index in a grid over HSV."""
    bins = tuple(bin_of(hsv[:, dimension], dimension, grid[dimension]) for dimension in range(3))
    return np.asarray(np.ravel_multi_index(bins, grid))
