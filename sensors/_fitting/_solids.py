"""Blocks of many kinds, painted as a camera above or beside the table would see them."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import ArrayLike

PENTOMINOES = {
    "F": ".##/##./.#.", "I": "#####", "L": "####/#...", "N": "###./..##", "P": "###/##.",
    "T": "###/.#./.#.", "U": "#.#/###", "V": "#../#../###", "W": "#../##./.##",
    "X": ".#./###/.#.", "Y": "####/.#..", "Z": "##./.#./.##",
}  # fmt: skip
KINDS = {
    "cube": 0.28, "bar": 0.18, "plank": 0.04, "sphere": 0.1, "cone": 0.07, "cylinder": 0.08,
    "wedge": 0.05, "hexagon": 0.03, "star": 0.04, "pentomino": 0.07, "ring": 0.01,
    "lump": 0.03, "arch": 0.02,
}  # fmt: skip


@dataclass(frozen=True)
class Style:
    """What the blocks of one picture share."""

    tilt: float  # radians from straight above
    light: np.ndarray  # unit vector toward the lamp: x, y (toward the camera), z (up)
    ambient: float  # brightness of a face turned from the lamp; 1 for no shading
    flat: bool = False  # drawn shapes with no height
    inked: bool = False  # edges drawn as dark lines
    detail: str = ""  # "studs", "holes", "print" or "grain"
    gloss: float = 0.0


def float32(values: ArrayLike) -> np.ndarray:
    """So that a product with an image stays in single precision, which is twice as fast."""
    return np.asarray(values, np.float32)


def ring_of(corners: int, radii: tuple[float, ...] = (1.0,)) -> np.ndarray:
    angles = np.arange(corners) * 2 * np.pi / corners + np.pi / 2
    return np.stack([np.cos(angles), -np.sin(angles)], 1) * np.resize(radii, corners)[:, None]


def footprint(kind: str, rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """The base polygon and the height, in units of about half the block's width."""
    square = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)], float)
    if kind == "pentomino":
        kind = rng.choice(list(PENTOMINOES))
    if kind in PENTOMINOES:
        cells = np.array([[c == "#" for c in row] for row in PENTOMINOES[kind].split("/")])
        large = np.kron(cells, np.ones((50, 50))).astype(np.uint8)
        contour = cv2.findContours(large, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0]
        corners = np.round(cv2.approxPolyDP(contour, 5, True)[:, 0] / 50)
        return (corners - corners.mean(axis=0)) * 0.85, 0.6
    if kind == "lump":  # a pebble, a heart or a toy
        waves = np.outer([2, 3, 4], np.arange(24) * np.pi / 12) + rng.uniform(0, 7, (3, 1))
        return ring_of(24, tuple(1.1 + rng.uniform(0, 0.2, 3) @ np.cos(waves))), 0.9
    if kind == "arch":  # from a half disc to a bridge
        half = ring_of(24)[:13] * 1.4
        return np.vstack([half, half[::-1] * rng.uniform(0.05, 0.55)]) + np.array([0.7, 0]), 0.9
    return {
        "cube": (square * 0.85, 1.7),
        "bar": (square * (rng.uniform(1.1, 1.8), 0.65), rng.uniform(0.4, 1.3)),
        "plank": (square * (rng.uniform(2, 3.2), 0.45), rng.uniform(0.3, 0.9)),
        "sphere": (ring_of(36), 2.0),
        "cone": (ring_of(36), rng.uniform(1.8, 2.8)),
        "cylinder": (ring_of(36), rng.uniform(0.4, 2.4)),
        "ring": (ring_of(36) * 1.2, 0.4),
        "wedge": (ring_of(3) * 1.3, 0.9),
        "hexagon": (ring_of(int(rng.integers(5, 7))), 0.9),
        "star": (ring_of(10, (1.35, rng.uniform(0.5, 0.8))), 0.7),
    }[kind]


def fill(image: np.ndarray, polygon: np.ndarray, value: float | np.ndarray) -> None:
    cv2.fillPoly(image, [np.round(polygon * 16).astype(np.int32)], float(value), shift=4)


def paint(
    kind: str, base: np.ndarray, rise: np.ndarray, style: Style, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The block's top left corner, then its coverage, shading and highlight, each 0 to 1.

    `base` is its footprint in the picture, and `rise` the vector from there to its top.
    """
    centre, radius = base.mean(axis=0), np.ptp(base[:, 0]) / 2
    extent = np.vstack([base, base + rise])
    if kind == "sphere":
        extent = centre + rise / 2 + ring_of(36) * radius
    corner = np.floor(extent.min(axis=0)).astype(int) - 2
    width, height = np.ceil(extent.max(axis=0)).astype(int) + 3 - corner
    # Painted at twice the size, for smooth edges.
    base, rise, centre, radius = (base - corner) * 2, rise * 2, (centre - corner) * 2, radius * 2
    shade = np.zeros((2 * height, 2 * width), np.float32)
    shine = np.zeros_like(shade)
    if kind == "sphere":
        _sphere(shade, shine, centre + rise / 2, radius, style)
    else:
        top = np.tile(centre + rise, (len(base), 1)) if kind == "cone" else base + rise
        _prism(shade, base, top, kind == "cone", style)
        if kind == "ring":
            fill(shade, centre + rise / 2 + (base - centre) * rng.uniform(0.4, 0.7), 0)
        elif kind != "cone":
            _decorate(shade, shine, top, style, rng)
    shade /= max(shade.max(), 0.5) ** 0.7  # cameras expose for the lit faces
    cover, shade, shine = (
        cv2.resize(each, (int(width), int(height)), interpolation=cv2.INTER_AREA)
        for each in (float32(shade > 0), shade, shine * (shade > 0))
    )
    return corner, cover, shade, shine


def _lit(normal: tuple[float, ...] | np.ndarray, style: Style) -> np.ndarray:
    return style.ambient + (1 - style.ambient) * np.maximum(np.dot(normal, style.light), 0) * 1.1


def _sphere(
    shade: np.ndarray, shine: np.ndarray, centre: np.ndarray, radius: float, style: Style
) -> None:
    y, x = (np.indices(shade.shape) - centre[::-1, None, None]) / radius
    z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
    shade[:] = _lit(np.dstack([x, y, z]), style) * (z > 0)
    spot = (x - style.light[0] / 2) ** 2 + (y - style.light[1] / 2) ** 2
    shine[:] = style.gloss * np.exp(-spot / 0.04)


def _prism(
    shade: np.ndarray, base: np.ndarray, top: np.ndarray, pointed: bool, style: Style
) -> None:
    rise = (top - base).mean(axis=0)
    sides = []
    for i, j in pairwise([*range(len(base)), 0]):
        along = base[j] - base[i]
        outward = np.array([-along[1], along[0]]) / (np.hypot(*along) + 1e-9)
        normal = (*outward * 0.9, 0.43) if pointed else (*outward, 0)
        depth = -(base[i] + base[j]) @ rise - 1e6 * (outward @ rise > 0)
        sides.append((depth, np.array([base[i], base[j], top[j], top[i]]), _lit(normal, style)))
    faces = [side[1:] for side in sorted(sides, key=lambda side: side[0])]
    for face, brightness in faces if pointed else [*faces, (top, _lit((0, 0, 1), style))]:
        fill(shade, face, brightness)
        if style.inked and (len(base) < 20 or face is top):
            cv2.polylines(shade, [np.round(face).astype(np.int32)], True, 0.25, 1)


def _decorate(
    shade: np.ndarray, shine: np.ndarray, top: np.ndarray, style: Style, rng: np.random.Generator
) -> None:
    inside = shade > 0
    centre, size = top.mean(axis=0), np.sqrt(cv2.contourArea(float32(top)))
    if style.detail == "studs" and len(top) == 4:
        across, along = top[1] - top[0], top[3] - top[0]
        columns = int(np.clip(round(2 * np.hypot(*along) / (np.hypot(*across) + 1)), 2, 6))
        stud = ring_of(12) @ np.array([along / columns, across / 2]) * 0.33
        dark, bright = rng.uniform(0.3, 0.8), rng.uniform(0.85, 1.15)
        if rng.random() < 0.3:  # upside down, showing its hollow
            fill(shade, centre + (top - centre) * 0.82, dark)
        for i, j in np.ndindex(columns, 2):
            at = top[0] + along * (i + 0.5) / columns + across * (j + 0.5) / 2
            fill(shade, at + stud - style.light[:2] * size * 0.06, dark)
            fill(shade, at + stud * 0.9, bright)
            fill(shine, at + stud * 0.3 + stud[0] * 0.6, style.gloss)
    elif style.detail == "holes":
        centre = np.argwhere(inside).mean(axis=0)[::-1]
        hole = ring_of(20) * np.sqrt(inside.sum()) * rng.uniform(0.15, 0.33)
        fill(shade, centre + hole, rng.uniform(0.2, 0.6))
        if rng.random() < 0.5:  # the table shows through
            fill(shade, centre + hole * 0.6 + hole[rng.integers(20)] * 0.35, 0)
        fill(shine, centre + hole * 0.5 + hole[rng.integers(20)] * 0.3, rng.uniform(-0.5, 0.7))
    elif style.detail == "print":
        strokes = (centre + rng.uniform(-0.28, 0.28, (4, 2)) * size).astype(np.int32)
        layer, value = (shade, 0.2) if rng.random() < 0.5 else (shine, 0.8)
        cv2.polylines(layer, [strokes], False, value, max(1, int(size / 10)))
    elif style.detail == "grain":
        streaks = rng.normal(1, 0.1, rng.permutation([3, 14])).astype(np.float32)
        shade *= cv2.resize(streaks, shade.shape[::-1]).clip(0.5)
    if style.gloss and rng.random() < 0.5:  # a worn edge or a whole face catches the light
        edge = np.round(np.roll(top, rng.integers(len(top)), 0)[: len(top) // 2 + 1])
        cv2.polylines(shine, [edge.astype(np.int32)], False, style.gloss * 0.5, 2)
        if rng.random() < 0.4:
            fill(shine, top, style.gloss * rng.uniform(0.1, 0.35))
    shade *= inside
    shine.clip(0, out=shine)
