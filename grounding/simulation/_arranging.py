"""Putting blocks on the table, in full view and apart."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.random import Generator

from grounding.simulation._blocks import COLORS, DIRECTIONS, SHAPES, SIZES, Block, pick
from grounding.simulation._look import Look
from grounding.simulation._solids import Floats, figure

Kind = tuple[str, str, str]

KINDS: tuple[Kind, ...] = tuple(product(SIZES, COLORS, SHAPES))
MOST_BLOCKS = 10
GAP = 0.03  # between two blocks' boxes, as a share of the picture's shorter side
ATTEMPTS = 2000  # arrangements tried before the blocks are declared too large for the table


def arrange(rng: Generator, look: Look | None = None, count: int | None = None) -> list[Block]:
    """Different blocks at random places: `count` of them, or one to three as in the experiment."""
    look = look or Look()
    count = pick(rng, (1, 2, 2, 3, 3, 3)) if count is None else count
    if not 0 <= count <= MOST_BLOCKS:
        raise ValueError(f"the table holds 0 to {MOST_BLOCKS} blocks, not {count}")
    for _ in range(ATTEMPTS):
        kinds = [KINDS[i] for i in rng.choice(len(KINDS), count, replace=False)]
        if (blocks := scatter(rng, look, kinds)) is not None:
            return blocks
    raise ValueError(f"{count} blocks of this size do not fit on the table")


def scatter(rng: Generator, look: Look, kinds: Sequence[Kind]) -> list[Block] | None:
    """Blocks of these kinds at random places, or None if one of them found no room."""
    blocks, taken = [], np.empty((0, 4))
    for kind in kinds:
        block = _take(rng, look, kind)
        places = rng.random((64, 2)) * look.resolution
        boxes = _padded_box(block, look) + np.tile(places, 2)
        free = np.flatnonzero(_in_view(boxes, look) & ~_overlaps(boxes, taken).any(axis=1))
        if not free.size:
            return None
        blocks.append(_moved(block, places[free[0]]))
        taken = np.vstack([taken, boxes[free[0]]])
    return blocks


def arrange_twins(rng: Generator, look: Look, relation: str) -> list[Block] | None:
    """Three identical blocks and two landmarks, or None if this attempt does not fit.

    In order: the target; its landmark; a twin about as near to that landmark in another direction;
    a second landmark; and a twin that stands in the same relation to the second landmark, and so
    far out that a listener who hears "above" as "topmost" takes it.
    """
    twin, first, second = (KINDS[i] for i in rng.choice(len(KINDS), 3, replace=False))
    blocks = [_take(rng, look, kind) for kind in (twin, first, twin, second, twin)]
    boxes = np.array([_padded_box(block, look) for block in blocks])
    heading, side = DIRECTIONS[relation], pick(rng, (-90, 90))

    def step(degrees: float, shortest: float, longest: float) -> Floats:
        angle = np.radians(degrees + rng.uniform(-20, 20))
        length = rng.uniform(shortest, longest) * min(look.resolution)
        return length * np.array([np.cos(angle), -np.sin(angle)])

    reach, apart = rng.uniform(0.2, 0.38), step(heading + side, 0.4, 0.75)
    places = np.array(
        [
            step(heading, reach, reach),
            (0, 0),
            step(heading + pick(rng, (180, -side)), 0.9 * reach, 1.1 * reach),
            apart,
            apart + step(heading, 0.2, 0.4),
        ]
    )
    axis = np.cos(np.radians(heading)), -np.sin(np.radians(heading))
    if (places[4] - places[0]) @ axis <= 0:
        return None
    boxes += np.tile(places, 2)
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    slack = look.resolution - (high - low)
    if (slack < 0).any() or _overlaps(boxes, boxes).sum() > len(blocks):
        return None
    places += rng.random(2) * slack - low
    return [_moved(block, place) for block, place in zip(blocks, places, strict=True)]


def _take(rng: Generator, look: Look, kind: Kind) -> Block:
    return Block(
        *kind,
        position=(0.0, 0.0),
        turn=rng.uniform(-look.max_turn, look.max_turn),
        scale=1 + rng.uniform(-look.size_jitter, look.size_jitter),
        upright=bool(rng.random() < look.upright),
    )


def _moved(block: Block, place: Floats) -> Block:
    return replace(block, position=(float(place[0]), float(place[1])))


def _padded_box(block: Block, look: Look) -> Floats:
    """Left, top, right and bottom, with half the gap all round."""
    outline, pad = figure(block, look, with_faces=False).outline, GAP * min(look.resolution) / 2
    return np.concatenate([outline.min(axis=0) - pad, outline.max(axis=0) + pad])


def _in_view(boxes: Floats, look: Look) -> np.ndarray:
    pad = GAP * min(look.resolution) / 2
    return np.all((boxes[:, :2] >= pad) & (boxes[:, 2:] + pad <= look.resolution), axis=1)


def _overlaps(boxes: Floats, others: Floats) -> np.ndarray:
    each = boxes[:, None]
    return np.all((each[..., :2] < others[:, 2:]) & (each[..., 2:] > others[:, :2]), axis=2)
