"""Drawing blocks as a camera would see them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from grounding.simulation._blocks import COLORS, Block
from grounding.simulation._look import Look
from grounding.simulation._solids import (
    LIGHT_ELEVATION,
    Figure,
    Floats,
    camera_axes,
    direction,
    figure,
)

OVERSAMPLING = 3  # samples along a pixel's side, for soft edges
PENUMBRA = 0.006  # blur of a shadow, as a share of the picture's shorter side
GLOSS = 0.16  # share of white at the centre of a sphere's highlight
NOISE_MARGIN = 64  # pixels by which the stored noise exceeds a frame, which takes a random crop


@dataclass(frozen=True, slots=True)
class View:
    """A picture, and the truth about it."""

    rgb: NDArray[np.uint8]
    labels: NDArray[np.uint8]  # 0 on the table, i + 1 on block i
    blocks: tuple[Block, ...]

    @property
    def masks(self) -> NDArray[np.bool_]:
        """N×H×W, in the order of `blocks`."""
        return self.labels == np.arange(1, len(self.blocks) + 1, dtype=np.uint8)[:, None, None]

    def truth(self) -> list[dict[str, Any]]:
        """Each block as a recording's `truth` lists it."""
        return [
            {
                "size": block.size,
                "color": block.color,
                "shape": block.shape,
                "centroid": [round(value, 1) for value in block.position],
                "box": list(cv2.boundingRect(mask.view(np.uint8))),
                "area": int(mask.sum()),
            }
            for block, mask in zip(self.blocks, self.masks, strict=True)
        ]


def render(blocks: Sequence[Block], look: Look | None = None, *, seed: int = 0) -> View:
    """Draw the blocks. The seed chooses the sensor noise; nearer blocks hide farther ones."""
    look = look or Look()
    width, height = look.resolution
    table, light = _lit_table(look)
    rgb, labels = table.copy(), np.zeros((height, width), np.uint8)
    figures = [figure(block, look) for block in blocks]

    blur = PENUMBRA * min(look.resolution)
    on_table = (each for each, block in zip(figures, blocks, strict=True) if not block.level)
    for shadow in (each.shadow for each in on_table if each.shadow is not None):
        if patch := _Patch.around(shadow, look, margin=3 * blur):
            dark = cv2.GaussianBlur(patch.coverage(shadow), (0, 0), blur)
            rgb[patch.window] = rgb[patch.window] * (1 - look.shadow * dark[..., None])

    for index in sorted(range(len(blocks)), key=lambda i: (blocks[i].foot[1], blocks[i].level)):
        outline = figures[index].outline
        if patch := _Patch.around(outline, look, margin=1):
            cover = patch.coverage(outline)[..., None]
            surface = _surface(blocks[index], figures[index], patch, look)
            lit = surface * light[patch.window][..., None]
            rgb[patch.window] = (cover * lit + (1 - cover) * rgb[patch.window]).clip(0, 255)
            labels[patch.window][cover[..., 0] >= 0.5] = index + 1

    x, y = np.random.default_rng(seed).integers(NOISE_MARGIN, size=2)
    noise = _unit_noise(look.resolution)[y : y + height, x : x + width]
    noisy = cv2.addWeighted(rgb, 1, noise, look.noise / 16, 0, dtype=cv2.CV_8U)
    return View(np.asarray(noisy, np.uint8), labels, tuple(blocks))


@dataclass(frozen=True, slots=True)
class _Patch:
    """The part of the picture that one polygon touches."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, polygon: Floats, look: Look, margin: float) -> _Patch | None:
        low = np.maximum(np.floor(polygon.min(axis=0) - margin), 0).astype(int)
        high = np.minimum(np.ceil(polygon.max(axis=0) + margin + 1), look.resolution).astype(int)
        return cls(*low.tolist(), *(high - low).tolist()) if (high > low).all() else None

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    def paint(self, layers: Sequence[tuple[Floats, float]], ground: float) -> NDArray[Any]:
        """Fill convex polygons with values, and average down to pixels."""
        canvas = np.full((self.height * OVERSAMPLING, self.width * OVERSAMPLING), ground, "f4")
        for polygon, value in layers:
            fine = (polygon - (self.left, self.top) + 0.5) * OVERSAMPLING - 0.5
            cv2.fillConvexPoly(canvas, np.round(fine * 16).astype(np.int32), (value,), shift=4)
        return cv2.resize(canvas, (self.width, self.height), interpolation=cv2.INTER_AREA)

    def coverage(self, polygon: Floats) -> NDArray[Any]:
        return self.paint([(polygon, 1.0)], ground=0.0)


def _surface(block: Block, shape: Figure, patch: _Patch, look: Look) -> Floats:
    """The block's colour under even light, over the patch: Lambert's law and an ambient term."""
    paint = np.array(look.paints[COLORS.index(block.color)], float)
    if look.flat:
        return paint
    lamp = direction(look.light_azimuth, LIGHT_ELEVATION)
    if shape.faces:
        facing = [(polygon, max(float(normal @ lamp), 0)) for polygon, normal in shape.faces]
        lit = patch.paint(facing, ground=float(np.mean([value for _, value in facing])))
        return paint * (1 - look.shading * (1 - lit[..., None]))

    axes, radius = camera_axes(look), np.ptp(shape.outline[:, 0]) / 2
    rows, columns = np.mgrid[patch.window]
    x, y = (columns - block.position[0]) / radius, (rows - block.position[1]) / radius
    normals = np.dstack([x, y, np.sqrt((1 - x**2 - y**2).clip(0))]) @ axes
    halfway = (lamp + axes[2]) / np.linalg.norm(lamp + axes[2])
    highlight = GLOSS * (normals @ halfway).clip(0, 1)[..., None] ** 40
    matte = paint * (1 - look.shading * (1 - (normals @ lamp).clip(0, 1)[..., None]))
    return matte + highlight * (255 - matte)


@lru_cache(maxsize=2)
def _lit_table(look: Look) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The empty table, and the light on it, which falls off with the distance from the lamp."""
    width, height = look.resolution
    lamp_x, lamp_y, _ = direction(look.light_azimuth, 0)
    x, y = np.linspace(-1, 1, width, dtype="f4"), np.linspace(1, -1, height, dtype="f4")[:, None]
    squared = (x - np.float32(0.6 * lamp_x)) ** 2 + (y - np.float32(0.6 * lamp_y)) ** 2
    light = 1 - np.float32(look.unevenness) * squared / squared.max()
    table = cv2.merge([cv2.convertScaleAbs(light, alpha=channel) for channel in look.table])
    return np.asarray(table, np.uint8), light


@lru_cache(maxsize=8)
def _unit_noise(resolution: tuple[int, int]) -> NDArray[np.int8]:
    """Gaussian noise in sixteenths of a standard deviation. Drawing it anew would take 10 ms."""
    shape = (resolution[1] + NOISE_MARGIN, resolution[0] + NOISE_MARGIN, 3)
    return np.round(16 * np.random.default_rng(0).standard_normal(shape, "f4")).astype(np.int8)
