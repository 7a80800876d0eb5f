"""Diagrams: flat shapes in pure colours, as a program or a slide would draw them."""

import cv2
import numpy as np

from sensors._fitting._solids import KINDS, fill, footprint
from sensors._fitting._tables import Size, block_color, surroundings, table_color


def drawing(rng: np.random.Generator, size: Size) -> tuple[np.ndarray, np.ndarray]:
    """Like `random_picture`. Shapes may rest on the frame, and stand in rows with hairline gaps."""
    paper = table_color(rng) if rng.random() < 0.3 else rng.choice([0, 1, 1, rng.uniform(0.4, 1)])
    image = np.full((size[1], size[0], 3), paper, np.float32)
    surroundings(rng, image, plain=True)
    numbers = np.zeros(image.shape[:2], np.uint8)
    inks = [_ink(rng, image[0, 0].copy()) for _ in range(rng.choice([2, 4, 12]))]
    typical, smooth = np.exp(rng.uniform(np.log(4), np.log(min(size) / 4))), rng.random() < 0.5
    for _ in range(rng.integers(1, 13)):
        cover = _shape(rng, np.clip(typical * np.exp(rng.normal(0, 0.4)), 2.5, min(size) / 3))
        cover = cover if smooth else np.round(cover)
        extent = np.array(cover.shape)
        room = np.array(numbers.shape) - extent
        at = (rng.uniform(-0.2, 1.2, 2).clip(0, 1) * room).astype(int)
        step = np.eye(2, dtype=int)[rng.integers(2)] * (extent + rng.integers(3))
        step *= rng.choice([-1, 1])
        last_ink = None
        for _ in range(rng.choice([1, 1, 2, 3, 4])):
            window, ink = tuple(map(slice, at, at + extent)), inks[rng.integers(len(inks))]
            if (at < 0).any() or (at > room).any() or numbers[window][cover > 0].any():
                break
            unseen = np.abs(image[window] - ink).max(axis=2)[cover > 0].min() < 0.15
            if unseen or (ink is last_ink and (np.abs(step) == extent).any() and cover.min() > 0):
                break
            image[window] += (ink - image[window]) * cover[..., None]
            numbers[window][cover > 0.5] = numbers.max() + 1
            at, last_ink = at + step, ink
    return (image * 255).round().clip(0, 255).astype(np.uint8), numbers


def _ink(rng: np.random.Generator, paper: np.ndarray) -> np.ndarray:
    if rng.random() < 0.3:
        return np.full(3, rng.choice([0, 0, 0, 1, rng.random()]))
    return (
        rng.choice([0, 0.55, 1], 3) if rng.random() < 0.4 else block_color(rng, paper, vivid=False)
    )


def _shape(rng: np.random.Generator, radius: float) -> np.ndarray:
    """How much of each pixel of its bounding box a random shape covers."""
    outline = footprint(rng.choice([*KINDS, "cube", "cube", "cube", "wedge", "wedge"]), rng)[0]
    turn = rng.uniform(0, 2 * np.pi) if rng.random() < 0.3 else 0
    outline = outline @ [(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))]
    outline -= outline.min(axis=0)
    width, height = (max(3, round(side * radius)) for side in outline.max(axis=0))
    large = np.zeros((3 * height, 3 * width), np.float32)
    fill(large, outline / outline.max(axis=0) * (3 * width - 1, 3 * height - 1), 1)
    return cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA)
