"""Pixels of more than eight bits, as eight."""

import numpy as np

_TWELVE_BITS = 4095
_TEN_BITS = 1023


def to_eight_bits(pixels: np.ndarray) -> np.ndarray:
    """Scale by the range that the values were stored in, and never by how bright the picture is."""
    values = np.nan_to_num(pixels.astype(np.float32), posinf=0).clip(0)
    full = _float_range(values) if pixels.dtype.kind == "f" else _integer_range(pixels)
    return (values * (255 / full)).round().clip(0, 255).astype(np.uint8)


def _float_range(values: np.ndarray) -> int:
    """Usually 1, which highlights may exceed, but some programs keep their integers' range."""
    typical = np.percentile(values, 99)
    return next((full for full in (1, 255) if typical <= 2 * full), 65535)


def _integer_range(pixels: np.ndarray) -> int:
    """Cameras store 10 or 12 bits in 16 without scaling them, and no tag says so."""
    peak = int(pixels.max())
    if peak > 65535:
        return peak
    # Values that were scaled up to 16 bits leave gaps, however dark the picture.
    if peak > _TWELVE_BITS or not (pixels % 257).any() or not (pixels % 16).any():
        return 65535
    return _TWELVE_BITS if peak > _TEN_BITS else _TEN_BITS if peak > 255 else 255
