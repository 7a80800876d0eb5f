"""The cast and the dimness of the light, and the gains that undo them.

A white table under a lamp and a wooden one by daylight give the same pixels. So each possible cast
is weighed by how usual it is, and by how usual it would make the table and the objects.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sensors._errors import InputError
from sensors._scene import SceneObject
from sensors._setup import checked_rectangle

# Log R, G and B to warmth (red over blue) and greenness (green over both), and back.
_TO_TINT = np.array([[1, 0, -1], [-0.5, 1, -0.5]])
_FROM_TINT = np.array([[0.5, 0, -0.5], [-1 / 3, 2 / 3, -1 / 3]])
_CASTS = np.mgrid[-0.48:0.91:0.04, -0.15:0.151:0.025].reshape(2, -1).T

# Mixtures of tints. A row is a share, the mean warmth and greenness, and their spreads.
_LIGHTS = np.array(
    [
        [0.6, 0.0, 0.0, 0.07, 0.03],  # balanced by the camera
        [0.4, 0.15, 0.0, 0.3, 0.06],  # what it leaves of a lamp or of the sky
    ]
)
_TABLES = np.array(
    [
        [0.65, 0.0, 0.0, 0.04, 0.02],  # white, grey or black
        [0.2, 0.5, 0.03, 0.25, 0.05],  # wood or card
        [0.15, 0.0, 0.0, 0.9, 0.45],  # dyed
    ]
)
_OBJECTS = np.array([[0.15, 0.0, 0.0, 0.05, 0.03], [0.85, 0.3, 0.0, 1.1, 0.6]])

_DARK_LEVEL = 8  # added to each channel, so that noise in the darks is not a tint
_WHITE_LEVEL = 245  # what a white reference becomes; a little below 255, as white paper is
_LEAST_WHITE = 40  # in a channel; gains above 6 would amplify little but noise
_BRIGHT_RANK = 0.98  # the pixel of this rank in brightness is taken for white; above lie highlights
_MAX_GAIN = 1.5  # a picture that is dimmer still may truly hold only dark things
_DRAWN_SHARE = 0.4  # of the pixels; no camera gives so many the very same colour
_STRIDE = 4  # pixels between samples


def in_white_light(
    objects: Sequence[SceneObject], picture: np.ndarray, white: Sequence[float] | None
) -> list[SceneObject]:
    """The objects with `rgb` corrected, by the white reference or else from the reduced picture."""
    if not objects:
        return []
    colors = np.array([each.raw_rgb for each in objects], float)
    colors *= _estimated_gains(picture, colors) if white is None else _WHITE_LEVEL / np.array(white)
    colors *= 255 / colors.max(axis=1, keepdims=True).clip(255)  # clipping would change the hue
    whole = colors.round().astype(int).tolist()
    return [replace(each, rgb=tuple(rgb)) for each, rgb in zip(objects, whole, strict=True)]


def _estimated_gains(picture: np.ndarray, colors: np.ndarray) -> np.ndarray:
    """A factor for each of R, G and B."""
    samples = np.ascontiguousarray(picture[::_STRIDE, ::_STRIDE].reshape(-1, 3).T)
    table = np.sort(samples, kind="stable")[:, samples.shape[1] // 2]
    if (samples == table[:, None]).all(axis=0).mean() >= _DRAWN_SHARE:
        return np.ones(3)
    tints = np.log(np.vstack([table, colors]) + float(_DARK_LEVEL)) @ _TO_TINT.T
    belief = _density(_CASTS, _LIGHTS) * _density(tints[0] - _CASTS, _TABLES)
    # The mean, since five grey blocks of one plastic are no more evidence than one.
    belief *= _density(tints[1:, None] - _CASTS, _OBJECTS).mean(axis=0)
    gains = np.exp(-(belief @ _CASTS / belief.sum()) @ _FROM_TINT)
    rank = int(_BRIGHT_RANK * samples.shape[1])
    # A white block on a dark table may be too small to reach that rank.
    bright = max(np.partition(gains @ samples / 3, rank)[rank], (colors @ gains).max() / 3)
    return gains * np.clip(_WHITE_LEVEL / max(bright, 1), 1, _MAX_GAIN)


def _density(tints: np.ndarray, mixture: np.ndarray) -> np.ndarray:
    """Of a mixture of Gaussians, up to a constant."""
    total = np.zeros(tints.shape[:-1])
    for share, warmth, greenness, along, across in mixture.tolist():
        away = ((tints[..., 0] - warmth) / along) ** 2 + ((tints[..., 1] - greenness) / across) ** 2
        total += share / (along * across) * np.exp(-np.minimum(away, 60) / 2)  # no slow underflow
    return total


def white_reference(rgb: np.ndarray, patch: Sequence[int]) -> tuple[float, float, float]:
    """The camera's RGB for the white thing that fills this rectangle."""
    x, y, width, height = checked_rectangle(patch, "white", (rgb.shape[1], rgb.shape[0]))
    red, green, blue = np.median(rgb[y : y + height, x : x + width], axis=(0, 1)).tolist()
    shown = f"white {x},{y},{width},{height} reads {red:.0f},{green:.0f},{blue:.0f}"
    if max(red, green, blue) == 255:
        raise InputError(f"{shown}: it is overexposed, which hides the cast; lower the exposure")
    if min(red, green, blue) < _LEAST_WHITE:
        raise InputError(f"{shown}: that is too dark or too coloured to be white")
    return red, green, blue
