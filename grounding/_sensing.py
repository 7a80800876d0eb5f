"""A scene as `grounding sense` reports it. It is here because sensors knows no colour words."""

from typing import Any

import numpy as np

import lux
from sensors import Scene, things


def sensed(scene: Scene) -> dict[str, Any]:
    """`scene.to_dict()`, with each object's `color`: what people would most likely call it.

    Objects of the `things` perceiver also have a `name`, or None where no noun fits well.
    """
    colors = lux.load()
    result = scene.to_dict()
    for entry, each in zip(result["objects"], scene.objects, strict=True):
        entry["color"] = None
        if each.rgb is not None:
            entry["color"] = colors.names(np.round(each.rgb).astype(np.uint8), 1)[0][0]
    if things.can_name(scene):
        for entry, names in zip(result["objects"], things.names(scene), strict=True):
            entry["name"] = names[0] if names else None
    return result
