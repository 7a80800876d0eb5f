"""From a picture to a scene, by the perceiver that the set-up names."""

from collections.abc import Sequence

from sensors._image import Picture, checked_rgb
from sensors._own_function import own_objects
from sensors._region_finder import checked_workspace, perceive_in_stages, scene_of
from sensors._scene import Scene, SceneObject
from sensors._setup import SetupLike, checked_setup


def perceive(
    rgb: Picture, setup: SetupLike | None = None, *, workspace: Sequence[int] | None = None
) -> Scene:
    """Find the objects in a picture and measure them.

    The picture is an H×W×3 uint8 RGB array, a PIL image or a path, and `setup` may be a path too.
    `workspace` is x, y, width, height, and overrides the set-up's. Coordinates are always those of
    the whole picture. Ids count from "0", left to right; `Tracker` gives ids that last.
    """
    rgb, setup = checked_rgb(rgb), checked_setup(setup)
    if setup is None or setup.perceiver in (None, "regions"):
        return perceive_in_stages(rgb, setup, workspace).scene
    size = rgb.shape[1], rgb.shape[0]
    area = checked_workspace(setup, workspace, size)
    if callable(setup.perceiver):
        objects: Sequence[SceneObject] = own_objects(setup.perceiver, rgb, area)
    else:
        from sensors.things import find_things  # which needs an extra

        objects = find_things(rgb, setup, area)
    return scene_of(objects, setup, size, area)
