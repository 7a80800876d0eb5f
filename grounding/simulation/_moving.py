"""Setting blocks down, on the table and on one another. A stack never topples."""

import math
from collections.abc import Sequence
from dataclasses import replace

from grounding.simulation._blocks import Block
from grounding.simulation._look import Look
from grounding.simulation._solids import edge_of, height_of


def top_at(blocks: Sequence[Block], place: Sequence[float], look: Look) -> Block | None:
    """The highest block over a place on the table."""
    over = (each for each in blocks if math.dist(each.foot, place) <= edge_of(each, look) / 2)
    return max(over, key=lambda each: each.level, default=None)


def set_down(block: Block, place: Sequence[float], others: Sequence[Block], look: Look) -> Block:
    """The block at this place: on the table, or squarely on top of what stands there."""
    base = top_at(others, place, look)
    if base is None:
        return replace(block, position=(float(place[0]), float(place[1])), level=0, rise=0.0)
    higher = (height_of(base, look) + height_of(block, look)) / 2
    lift = 0.0 if look.flat else higher * math.cos(math.radians(look.elevation))
    position = base.position[0], base.position[1] - lift
    return replace(block, position=position, level=base.level + 1, rise=base.rise + lift)
