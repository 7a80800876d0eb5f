"""How objects differ from the others in their scene. Words learn to prefer some of these.

Stored preferences rest on the order of the columns: a change needs a new lexicon format.
"""

import numpy as np

_RANK_GRAIN = 0.03  # coordinate steps within which two objects nearly tie
_ALIKE = 1.5  # coordinate steps within which two colours invite a comparison


def plain_traits(points: np.ndarray) -> np.ndarray:
    """Each coordinate against the scene's mean, and its rank from −1 to 1."""
    return np.hstack([(points - points.mean(axis=0)) / 2, _ranks(points)])


def color_traits(points: np.ndarray, rgb: np.ndarray) -> np.ndarray:
    """The plain traits over more aspects of colour, and the contrast with look-alikes.

    "The darker one" is darker than the colour that it could be mistaken for, not than the rest.
    """
    value = rgb.max(axis=1) / 255
    saturation = 1 - rgb.min(axis=1) / np.maximum(255 * value, 1)
    chroma = np.hypot(points[:, 1], points[:, 2])
    aspects = np.column_stack([points, chroma, 3 * saturation, 4 * value])
    hue = (points[:, 1] + 1j * points[:, 2]) / (chroma + 0.2)
    harmonics = (hue[:, None] ** np.arange(1, 4)).astype(complex).view(float)
    shape = np.column_stack([harmonics, aspects[:, [0, 3]] ** 2 / 4])

    alike = np.exp(-((points - points[:, None]) ** 2).sum(axis=2) / (2 * _ALIKE**2))
    np.fill_diagonal(alike, 0)
    differences = aspects[:, None] - aspects
    contrast = (alike[..., None] * np.tanh(differences * 4)).sum(axis=1)
    contrast /= np.maximum(1, alike.sum(axis=1))[:, None]
    ranks = _ranks(aspects)
    rest = np.column_stack([shape, alike.max(axis=1), ranks[:, [0, 3]] ** 2])
    centred = np.hstack([aspects / 2, rest])
    return np.hstack([centred - centred.mean(axis=0), ranks, contrast])


def _ranks(points: np.ndarray) -> np.ndarray:
    ahead = np.tanh((points[:, None] - points) / (2 * _RANK_GRAIN)).sum(axis=1)
    return ahead / max(1, len(points) - 1)
