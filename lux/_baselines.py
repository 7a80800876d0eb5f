"""The paper's two baselines, fitted by counting."""

import numpy as np

from lux._colors import hue_difference, rgb_to_hsv
from lux._responses import Responses, grid_cells

_MIXTURE = {(90, 10, 10): 0.322, (45, 5, 5): 0.643, (1, 1, 1): 0.035}  # the paper's grids
_LEAST_VARIANCE = 1.0  # square degrees or percent, for a label said of one colour only


class HistogramModel:
    """HM: the labels' frequencies in a colour's cell of three HSV grids, mixed."""

    def __init__(self, responses: Responses) -> None:
        self.labels = responses.labels
        self.parameter_count = 0
        self._shares = {}
        for grid, weight in _MIXTURE.items():
            counts = np.zeros((int(np.prod(grid)), len(self.labels)), np.float32)
            np.add.at(counts, (responses.cells(grid), responses.said), 1)
            self._shares[grid] = weight * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
            self.parameter_count += int(np.count_nonzero(counts))

    def posterior(self, rgb: np.ndarray) -> np.ndarray:
        hsv = rgb_to_hsv(rgb)
        mixed = np.sum([shares[grid_cells(hsv, grid)] for grid, shares in self._shares.items()], 0)
        return mixed / mixed.sum(axis=1, keepdims=True)  # an empty cell has no say


class GaussianModel:
    """GM: a diagonal Gaussian in HSV for each label, times its frequency."""

    def __init__(self, responses: Responses) -> None:
        self.labels = responses.labels
        self.parameter_count = 7 * len(self.labels)
        said, counts = responses.said, responses.counts
        self._hue_start = responses.hue_start
        hsv = responses.hsv.copy()
        hsv[:, 0] = (hsv[:, 0] - self._hue_start[said]) % 360 + self._hue_start[said]
        means = np.array([np.bincount(said, values) / counts for values in hsv.T])
        squares = np.array([np.bincount(said, values**2) / counts for values in hsv.T])
        variances = np.maximum(squares - means**2, _LEAST_VARIANCE)
        # The log of each joint density is linear in a colour's values and their squares.
        constant = np.log(counts / len(said))
        constant -= (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=0) / 2
        plain = np.vstack([constant, means / variances, -0.5 / variances])
        wraps = self._hue_start < 0
        self._weights = np.vstack([plain * ~wraps, plain * wraps])

    def log_joint(self, rgb: np.ndarray) -> np.ndarray:
        """The natural log of the density of each colour and label: N×K."""
        hsv = rgb_to_hsv(rgb)
        wrapped, ones = hsv.copy(), np.ones((len(hsv), 1))
        wrapped[:, 0] = hue_difference(hsv[:, 0], np.zeros(1))
        return np.hstack([ones, hsv, hsv**2, ones, wrapped, wrapped**2]) @ self._weights

    def posterior(self, rgb: np.ndarray) -> np.ndarray:
        log_joint = self.log_joint(rgb)
        weights = np.exp(np.maximum(log_joint - log_joint.max(axis=1, keepdims=True), -700))
        return weights / weights.sum(axis=1, keepdims=True)
