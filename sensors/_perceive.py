"""From a picture to a scene."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sensors._changes import changed_pixels
from sensors._errors import InputError
from sensors._image import checked_rgb
from sensors._joining import Candidates, candidates_of, pick, rounds
from sensors._light import light_gains
from sensors._measure import measure
from sensors._outline import cut_out
from sensors._patches import Patches, cut_into_patches, reduced
from sensors._regions import regions_of
from sensors._scene import Rectangle, Scene, SceneObject
from sensors._scorer import fitted
from sensors._setup import Setup, checked_rectangle
from sensors._splitting import split_at_notches

VERSION = 2  # changes whenever the same picture gives another scene, so that caches can tell
MAX_OBJECTS = 100  # the best are kept
LEAST_SCORE = 0.4  # a region that scores less is no object


@dataclass(frozen=True)
class Perception:
    """A scene, with the stages that led to it."""

    scene: Scene
    picture: np.ndarray  # the workspace, reduced
    patches: Patches
    candidates: Candidates
    scores: np.ndarray
    changed: np.ndarray | None  # pixels that differ from the empty table


def perceive(
    rgb: np.ndarray, setup: Setup | None = None, *, workspace: Sequence[int] | None = None
) -> Scene:
    """Find the objects in an H×W×3 uint8 RGB picture and measure them.

    `workspace` is x, y, width, height, and overrides the set-up's. Coordinates are always those of
    the whole picture. Ids count from "0", left to right; `Tracker` gives ids that last.
    """
    return perceive_in_stages(rgb, setup, workspace).scene


def perceive_in_stages(
    rgb: np.ndarray, setup: Setup | None, workspace: Sequence[int] | None
) -> Perception:
    rgb, setup = checked_rgb(rgb), setup or Setup()
    size = rgb.shape[1], rgb.shape[0]
    if setup.size not in (None, size):
        made_for = "×".join(map(str, setup.size or ()))
        raise InputError(
            f"the picture is {size[0]}×{size[1]}, but the set-up was made for {made_for}; "
            "calibrate again at this size"
        )
    workspace = setup.workspace if workspace is None else workspace
    area = None if workspace is None else checked_rectangle(workspace, "workspace", size)
    left, top, width, height = area or (0, 0, *size)
    window = np.s_[top : top + height, left : left + width]

    picture = reduced(rgb[window])
    patches = cut_into_patches(picture)
    candidates = candidates_of(list(rounds(regions_of(patches), fitted("joining"))))
    scores = fitted("objects")(candidates.cues)
    changed = None
    if setup.empty_table is not None:
        changed = changed_pixels(picture, reduced(setup.empty_table[window]))

    gains = light_gains(picture, setup.white)
    middle = np.tile(picture.shape[1::-1], 2) / 2
    found = []
    for index in pick(candidates.members, scores, LEAST_SCORE)[:MAX_OBJECTS]:
        bounds = middle + candidates.reach[:4, index] * (-1, -1, 1, 1)
        whole = cut_out(rgb[window], patches.labels, candidates.members[index], bounds)
        whole = replace(whole, corner=(whole.corner[0] + left, whole.corner[1] + top))
        found += [measure(part, "", gains) for part in split_at_notches(whole)]
    kept = [each for each in found if not _centred_in(each, setup.ignore)][:MAX_OBJECTS]
    kept.sort(key=lambda each: each.centroid or ())
    objects = tuple(replace(each, id=str(number)) for number, each in enumerate(kept))
    return Perception(Scene(objects, size, area), picture, patches, candidates, scores, changed)


def _centred_in(each: SceneObject, rectangles: Sequence[Rectangle]) -> bool:
    x, y = each.centroid or (np.nan, np.nan)
    return any(0 <= x - left < w and 0 <= y - top < h for left, top, w, h in rectangles)
