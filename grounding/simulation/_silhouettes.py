"""Silhouettes for the teachers: forms that the renderer lacks, and the flaws of a real camera."""

from collections.abc import Callable, Mapping

import cv2
import numpy as np
from numpy.random import Generator

_CANVAS, _RADIUS = 128, 26  # pixels; a silhouette is redrawn at about this size, with room to grow


def _ring(count: int, radii: float | np.ndarray = 1.0) -> np.ndarray:
    angles = np.arange(count) * 2 * np.pi / count
    return (radii * np.array([np.cos(angles), np.sin(angles)])).T


def _heart(rng: Generator) -> np.ndarray:
    t = np.linspace(0, 2 * np.pi, 40)
    height = 13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)
    return np.c_[16 * np.sin(t) ** 3, height]


def _capsule(rng: Generator) -> np.ndarray:
    """An upright cylinder, seen from above and a little to the side."""
    disc = _ring(32)
    return disc + np.sign(disc[:, :1]) * [rng.uniform(0, 0.45), 0]


def _cross(rng: Generator) -> np.ndarray:
    arm = np.array([(1, -1), (3, -1), (3, 1)], float)
    turn = np.array([(0, 1), (-1, 0)])
    return np.vstack([arm @ np.linalg.matrix_power(turn, each) for each in range(4)])


def _ell(rng: Generator) -> np.ndarray:
    long, short = rng.uniform(3, 4), rng.uniform(2, 3)
    return np.array([(0, 0), (long, 0), (long, 1), (1, 1), (1, short), (0, short)])


FORMS: Mapping[str, Callable[[Generator], np.ndarray]] = {
    "star": lambda rng: _ring(10, np.tile([1, rng.uniform(0.38, 0.7)], 5)),
    "heart": _heart,
    "hexagon": lambda rng: _ring(6),
    "capsule": _capsule,
    "oval": lambda rng: _ring(32) * [rng.uniform(1.3, 2), 1],
    "rod": lambda rng: np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * [rng.uniform(2.5, 8), 1],
    "cross": _cross,
    "slope": lambda rng: np.array([(0, 0), (rng.uniform(1.2, 2.5), 0), (0.5, 1), (0, 1)]),
    "pentagon": lambda rng: _ring(5),
    "crescent": lambda rng: np.vstack([_ring(24)[3:22], 0.8 * _ring(24)[20:3:-1] + (0.4, 0)]),
    "ell": _ell,
    "tee": lambda rng: np.array([(0, 0), (3, 0), (3, 1), (2, 1), (2, 3), (1, 3), (1, 1), (0, 1)]),
}


def drawn(rng: Generator, form: str) -> np.ndarray:
    """A mask of one of the FORMS, turned, a little foreshortened, and with its side in view."""
    angle = rng.uniform(0, 2 * np.pi)
    turn = np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    top = _filled(FORMS[form](rng) @ turn * [1, rng.uniform(0.75, 1)])
    return cv2.dilate(top, np.ones((rng.integers(1, 16), 1), np.uint8))


def redrawn(mask: np.ndarray) -> np.ndarray:
    """A rendered mask, at the size and on the canvas of the drawn ones."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return _filled(max(contours, key=len)[:, 0].astype(float))


def flawed(rng: Generator, mask: np.ndarray, is_box: bool) -> np.ndarray:
    """The mask as a region finder gives it: blurred, and often with a shadow, a line of the table
    or a bite out of it. A box fares worse, since its faces are lit apart, and a part of one still
    looks boxy where another object hides the rest."""
    found = mask.copy()
    centre = np.full(2, _CANVAS // 2)

    def on_edge(reach: float = 1.0) -> list[int]:
        return (centre + reach * _RADIUS * _ring(36)[rng.integers(36)]).astype(int).tolist()

    if rng.random() < 0.25:
        found |= np.roll(found, rng.integers(-8, 9, 2), (0, 1))
    if rng.random() < 0.25:
        cv2.line(found, centre.tolist(), on_edge(rng.uniform(1.1, 1.9)), 1, int(rng.integers(3, 8)))
    for _ in range(rng.poisson(1.2 if is_box else 0.4)):
        cv2.circle(
            found,
            on_edge(1.1),
            int(rng.integers(4, 15 if is_box else 10)),
            int(rng.random() < 0.4),
            -1,
        )
    if is_box and rng.random() < 0.08:
        corners = (
            on_edge(rng.uniform(1, 1.5))
            + 1.4 * _RADIUS * np.roll(_ring(24), rng.integers(6), 0)[::6]
        )
        cv2.fillPoly(found, [corners.astype(np.int32)], 0)
    found = (
        cv2.GaussianBlur(found.astype(np.float32), (0, 0), rng.uniform(0.5, 5 if is_box else 3))
        > 0.5
    )
    return found if found.sum() > mask.sum() / 3 else mask > 0


def _filled(corners: np.ndarray) -> np.ndarray:
    corners = corners - (corners.min(axis=0) + corners.max(axis=0)) / 2
    area = max(cv2.contourArea(corners.astype(np.float32)), 1e-9)
    scale = min(_RADIUS * np.sqrt(np.pi / area), 0.45 * _CANVAS / np.abs(corners).max())
    placed = (corners * scale + _CANVAS / 2).round().astype(np.int32)
    return cv2.fillPoly(np.zeros((_CANVAS, _CANVAS), np.uint8), [placed], 1)
