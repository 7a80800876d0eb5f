"""An answer drawn over its picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import sensors

if TYPE_CHECKING:
    from grounding.listener import Resolution


def draw_answer(rgb: np.ndarray, scene: sensors.Scene, answer: Resolution) -> np.ndarray:
    """A ring around each referent and an arrow for each put. An answer of `none` marks nothing."""
    if answer.status == "none":
        return sensors.draw(rgb, scene)
    referents = answer.referents or [each.id for each in answer.ranking[:1]]
    puts = [(step.object, step.destination) for step in answer.steps]
    places, arrows = {each.id: each.centroid for each in scene.objects}, []
    for id_, destination in puts or [(referents[0], answer.destination)]:
        if destination and (start := places[id_]):
            arrows.append((start, destination.point))
            places[id_] = destination.point
    marked = [*referents, *(step.object for step in answer.steps)]
    return sensors.draw(rgb, scene, marked, arrows=arrows)
