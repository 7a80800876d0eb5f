"""A user's own function as the perceiver."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout

import numpy as np

from sensors._errors import InputError
from sensors._scene import Rectangle, Scene, SceneObject


def own_objects(
    function: Callable[[np.ndarray], Scene], rgb: np.ndarray, area: Rectangle | None
) -> list[SceneObject]:
    """What the function finds in the whole picture, less the objects centred outside the area."""
    name = getattr(function, "__qualname__", type(function).__name__)
    try:
        with redirect_stdout(sys.stderr):  # detectors print, and standard output may be JSON alone
            scene = function(rgb.copy())  # it may draw on its picture
    except Exception as error:
        raise InputError(f"the perceiver {name} raised {type(error).__name__}: {error}") from error
    if not isinstance(scene, Scene):
        raise InputError(
            f"the perceiver {name} returned a {type(scene).__name__}, not a Scene; "
            "sensors.from_detections makes one from boxes or masks"
        )
    return [each for each in scene.objects if area is None or not _is_outside(each, area)]


def _is_outside(thing: SceneObject, area: Rectangle) -> bool:
    if (polygon := thing.polygon) is None:
        return False
    x, y = polygon.mean(axis=0) if thing.centroid is None else thing.centroid
    return not (0 <= x - area[0] < area[2] and 0 <= y - area[1] < area[3])
