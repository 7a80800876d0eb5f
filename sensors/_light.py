"""The cast of the light, and the gains that undo it."""

import numpy as np


def light_gains(rgb: np.ndarray, white: tuple[float, float, float] | None = None) -> np.ndarray:
    """A factor for each of R, G and B."""
    return np.ones(3) if white is None else 245 / np.array(white)
