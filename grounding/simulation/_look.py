"""How a table, its blocks, the light and the camera look."""

from __future__ import annotations

import colorsys
from dataclasses import dataclass, replace

from numpy.random import Generator

from grounding.simulation._blocks import pick

Rgb = tuple[int, int, int]

_RESOLUTIONS = ((320, 240), (480, 360), (512, 512), (640, 360), (640, 480), (800, 600))
_TABLES = (
    (205, 202, 195), (235, 235, 232), (160, 160, 162), (120, 122, 126), (62, 62, 66),
    (196, 176, 146), (214, 200, 176), (150, 128, 106), (188, 198, 206),
)  # fmt: skip
# Hue in degrees and value, from and to, of what people would call red, blue, green and yellow.
_PAINT_RANGES = (
    ((-8, 8), (0.72, 0.95)),
    ((210, 236), (0.68, 0.95)),
    ((105, 145), (0.55, 0.80)),
    ((48, 59), (0.88, 0.99)),
)


@dataclass(frozen=True, slots=True)
class Look:
    """Everything that stays the same from scene to scene of one experiment."""

    resolution: tuple[int, int] = (640, 480)
    table: Rgb = (205, 202, 195)
    paints: tuple[Rgb, ...] = ((214, 44, 40), (40, 84, 208), (44, 164, 72), (240, 208, 44))
    elevation: float = 50.0  # degrees of the camera above the table; 90 looks straight down
    flat: bool = False  # unshaded triangles, squares, discs and rectangles, with no shadows
    scale: float = 0.08  # a small cube's edge, as a share of the picture's shorter side
    size_ratio: float = 1.7  # a large block's length over a small one's
    size_jitter: float = 0.04  # share by which a block's length may differ from its kind's
    bar_ratio: float = 2.6  # a rectangle's length over its thickness
    cone_ratio: float = 1.2  # a cone's height over its width
    upright: float = 0.0  # share of rectangles that stand on end
    max_turn: float = 30.0  # degrees either way
    light_azimuth: float = 215.0  # degrees from the right, anticlockwise: over the left shoulder
    shading: float = 0.42  # share of the light that a face loses when turned away
    shadow: float = 0.25  # share of the light that the table loses in a shadow
    unevenness: float = 0.16  # share of the light lost from one side of the table to the other
    noise: float = 3.0  # standard deviation, of 255

    def at_width(self, width: int) -> Look:
        """The same view through a camera with more or fewer pixels."""
        height = round(width * self.resolution[1] / self.resolution[0])
        return replace(self, resolution=(width, height))

    @classmethod
    def random(cls, rng: Generator) -> Look:
        """Another laboratory's version of the experiment. Pin fields with `dataclasses.replace`."""
        return cls(
            resolution=pick(rng, _RESOLUTIONS),
            table=pick(rng, _TABLES),
            paints=tuple(_paint(rng, *ranges) for ranges in _PAINT_RANGES),
            elevation=90.0 if rng.random() < 0.25 else rng.uniform(30, 80),
            flat=bool(rng.random() < 0.25),
            scale=rng.uniform(0.06, 0.09),
            size_ratio=rng.uniform(1.5, 2.0),
            size_jitter=rng.uniform(0, 0.08),
            bar_ratio=rng.uniform(1.9, 3.4),
            cone_ratio=rng.uniform(0.85, 1.45),
            upright=pick(rng, (0.0, 0.0, 0.5, 1.0)),
            max_turn=pick(rng, (0.0, 15.0, 45.0, 180.0)),
            light_azimuth=rng.uniform(160, 380),
            shading=rng.uniform(0.25, 0.55),
            shadow=rng.uniform(0.1, 0.4),
            unevenness=rng.uniform(0.0, 0.3),
            noise=rng.uniform(1, 6),
        )


def _paint(rng: Generator, hues: tuple[float, float], values: tuple[float, float]) -> Rgb:
    hue, saturation, value = rng.uniform(*hues) / 360, rng.uniform(0.7, 0.92), rng.uniform(*values)
    red, green, blue = (round(255 * c) for c in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return red, green, blue
