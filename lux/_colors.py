"""Colours as text, as RGB arrays and in LUX's HSV space."""

import re

import numpy as np
from numpy.typing import ArrayLike

from lux._errors import InputError

DIMENSIONS = ("hue", "saturation", "value")
SPANS = (360.0, 100.0, 100.0)

_HEX = re.compile(r"#?([0-9a-f]{6}|[0-9a-f]{3})")
_TRIPLE = re.compile(r"(?:rgb)?\(?\s*(\d{1,3})[\s,;]+(\d{1,3})[\s,;]+(\d{1,3})\s*\)?")


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f'expected a colour as a str, such as "teal", not {type(text).__name__}')
    return text


def parse_color(text: str) -> tuple[int, int, int]:
    """Read hex (`#008080`, `088`), `r,g,b` from 0 to 255, or a CSS name."""
    written = checked_text(text).strip().lower()
    if match := _TRIPLE.fullmatch(written):
        red, green, blue = map(int, match.groups())
        if max(red, green, blue) > 255:
            raise InputError(f"{text!r} is not a colour: r, g and b go from 0 to 255")
    elif match := _HEX.fullmatch(written):
        digits = match[1] if len(match[1]) == 6 else "".join(2 * digit for digit in match[1])
        red, green, blue = bytes.fromhex(digits)
    else:
        from PIL import ImageColor

        name = written.replace(" ", "")
        if name not in ImageColor.colormap:
            raise InputError(
                f"{text!r} is not a colour: expected hex (#008080), r,g,b (0,128,128) or a CSS name"
            )
        red, green, blue = ImageColor.getrgb(name)[:3]
    return red, green, blue


def as_rgb(colors: ArrayLike) -> np.ndarray:
    """Check colours and return them as …×3 uint8. Fractions are rounded, and text is parsed."""
    if isinstance(colors, str):
        return np.array(parse_color(colors), np.uint8)
    if isinstance(colors, list | tuple) and colors and all(isinstance(c, str) for c in colors):
        return np.array([as_rgb(each) for each in colors])
    try:
        rgb = np.asarray(colors)
    except ValueError:
        raise InputError("colours must be an N×3 array of r, g and b") from None
    if rgb.shape == (0,):
        return np.empty((0, 3), np.uint8)
    if rgb.shape[-1:] != (3,) or rgb.dtype.kind not in "uif":
        raise InputError(
            f"colours must be an N×3 array of r, g and b, not {rgb.dtype} of shape {rgb.shape}"
        )
    if rgb.dtype == np.uint8 or rgb.size == 0:
        return rgb.astype(np.uint8, copy=False)
    brightest = rgb.max()
    if not (rgb.min() >= 0 and brightest <= 255):
        raise InputError("r, g and b must lie from 0 to 255")
    if rgb.dtype.kind == "f":
        if 0 < brightest <= 1:
            raise InputError("these colours seem to go from 0 to 1; multiply them by 255")
        rgb = np.rint(rgb)
    return rgb.astype(np.uint8)


def rgb_to_hsv(rgb: np.ndarray) -> np.ndarray:
    """N×3 RGB from 0 to 255 to hue in degrees, and saturation and value from 0 to 100.

    (0, 128, 128) gives (180, 100, 50.2). A pure grey has hue 0.
    """
    red, green, blue = rgb.T.astype(np.float64)
    top = np.maximum(np.maximum(red, green), blue)
    chroma = top - np.minimum(np.minimum(red, green), blue)
    sixths = np.where(
        top == red,
        green - blue,
        np.where(top == green, blue - red + 2 * chroma, red - green + 4 * chroma),
    )
    hsv = np.empty((len(rgb), 3))
    hsv[:, 0] = 60 * sixths / np.maximum(chroma, 1e-9) % 360
    hsv[:, 1] = 100 * chroma / np.maximum(top, 1e-9)
    hsv[:, 2] = top / 2.55
    return hsv


def hsv_to_rgb(hsv: np.ndarray) -> np.ndarray:
    """The inverse of `rgb_to_hsv`, for …×3 arrays, rounded to uint8."""
    hue, saturation, value = (hsv[..., [dimension]] for dimension in range(3))
    sector = (hue / 60 + (5, 3, 1)) % 6
    fall = np.clip(np.minimum(sector, 4 - sector), 0, 1)
    return np.rint(2.55 * value * (1 - fall * saturation / 100)).astype(np.uint8)


def bin_of(values: np.ndarray, dimension: int, bins: int) -> np.ndarray:
    """Which of `bins` equal parts of an HSV dimension holds each value."""
    return np.minimum((values * bins / SPANS[dimension]).astype(np.intp), bins - 1)


def bin_centres(dimension: int, bins: int) -> np.ndarray:
    return (np.arange(bins) + 0.5) * SPANS[dimension] / bins


def hue_difference(hue: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The signed turn from `other` to `hue`, from −180 to 180 degrees."""
    return (hue - other + 180) % 360 - 180
