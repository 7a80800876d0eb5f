"""Setting blocks down, on the table and on one another. A stack never topples."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from grounding.listener import Step
from grounding.simulation._blocks import Block
from grounding.simulation._look import Look
from grounding.simulation._rendering import View
from grounding.simulation._solids import edge_of, height_of
from sensors import Scene

_MERGED = 0.25  # of the largest block in an outline: a stack of one colour is seen as one object


class CannotCarry(Exception):
    """The simulated arm cannot do a step. The message says why."""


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


def after_each_put(
    view: View, scene: Scene, steps: Sequence[Step], look: Look
) -> list[list[Block]]:
    """The blocks at the start and after each put. The steps name the objects seen in `view`."""
    stages = [list(view.blocks)]
    for step in steps:
        if step.action != "put" or (goal := step.destination) is None:
            continue
        blocks, index = list(stages[-1]), _index_of(view, scene, step.object)
        place = (
            goal.point if goal.object is None else blocks[_index_of(view, scene, goal.object)].foot
        )
        if top_at(blocks, blocks[index].foot, look) is not blocks[index]:
            raise CannotCarry("something stands on that block")
        moved = set_down(blocks.pop(index), place, blocks, look)
        if not all(0 <= a < b for a, b in zip(moved.position, look.resolution, strict=True)):
            raise CannotCarry("the place is outside the picture")
        stages.append([*blocks[:index], moved, *blocks[index:]])
    return stages


def _index_of(view: View, scene: Scene, id_: str) -> int:
    """The block that fills most of a perceived object. Of several, the highest is gripped."""
    polygon = next(each.polygon for each in scene.objects if each.id == id_)
    assert polygon is not None  # perceived objects have outlines
    inside = cv2.fillPoly(np.zeros_like(view.labels), [polygon.round().astype(np.int32)], [1])
    pixels = np.bincount(view.labels[inside > 0], minlength=len(view.blocks) + 1)[1:]
    if not pixels.any():
        raise CannotCarry("there is no block at that place")
    main = np.flatnonzero(pixels >= _MERGED * pixels.max()).tolist()
    return int(max(main, key=lambda index: (view.blocks[index].level, pixels[index])))
