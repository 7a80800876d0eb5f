"""From a picture to a scene, by the perceiver that the set-up names."""

from collections.abc import Sequence

import numpy as np

from sensors._image import checked_rgb
from sensors._own_function import own_objects
from sensors._region_finder import checked_workspace, perceive_in_stages, scene_of
from sensors._scene import Scene, SceneObject
from sensors._setup import Setup


def perceive(
    rgb: np.ndarray, setup: Setup | None = None, *, workspace: Sequence[int] | None = None
) -> Scene:
    """Find the objects in an H×W×3 uint8 RGB picture and measure them.

    `workspace` is x, y, width, height, and overrides the set-up's. Coordinates are always those of
    the whole picture. Ids count from "0", left to right; `Tracker` gives ids that last.
    """
    if setup is None or setup.perceiver in (None, "regions"):
        return perceive_in_stages(rgb, setup, workspace).scene
    rgb = checked_rgb(rgb)
    size = rgb.shape[1], rgb.shape[0]
    area = checked_workspace(setup, workspace, size)
    if callable(setup.perceiver):
        objects: Sequence[SceneObject] = own_objects(setup.perceiver, rgb, area)
    else:
        from sensors.things import find_things  # which needs an extra

        objects = find_things(rgb, setup, area)
    return scene_of(objects, setup, size, area)
