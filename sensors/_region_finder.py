"""The `regions` perceiver: patches are joined into regions, and the best regions are objects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sensors._changes import changed_pixels, weighed_by_change
from sensors._choosing import Candidates, candidates_of, pick, shortlist
from sensors._context import context_cues
from sensors._cues import rows
from sensors._errors import InputError
from sensors._image import checked_rgb
from sensors._joining import Round, rounds
from sensors._light import in_white_light
from sensors._measure import measure
from sensors._outline import cut_out
from sensors._patches import Patches, cut_into_patches, reduced
from sensors._regions import regions_of
from sensors._scene import Rectangle, Scene, SceneObject
from sensors._scorer import shipped
from sensors._setup import Setup, checked_rectangle
from sensors._shadows import without_shadow
from sensors._splitting import split_at_notches

MAX_OBJECTS = 100  # the best are kept
LEAST_SCORE = 0.45  # a region that scores less is no object
_CORNER_ODDS = 0.25  # what fills a corner of a real photo is mostly the floor beside the table


@dataclass(frozen=True)
class Perception:
    """A scene, with the stages that led to it."""

    scene: Scene
    picture: np.ndarray  # the workspace, reduced
    patches: Patches
    history: list[Round]
    candidates: Candidates  # the shortlist
    scores: np.ndarray
    changed: np.ndarray | None  # pixels that differ from the empty table


def perceive_in_stages(
    rgb: np.ndarray, setup: Setup | None, workspace: Sequence[int] | None
) -> Perception:
    rgb, setup = checked_rgb(rgb), setup or Setup()
    size = rgb.shape[1], rgb.shape[0]
    area = checked_workspace(setup, workspace, size)
    left, top, width, height = area or (0, 0, *size)
    window = np.s_[top : top + height, left : left + width]

    picture = reduced(rgb[window])
    patches, scorers = cut_into_patches(picture), shipped()
    history = list(rounds(regions_of(patches), scorers.joining))
    candidates, scores = shortlist(candidates_of(history), scorers.alone)
    if len(scores):
        scores = scorers.in_context(context_cues(history[0], candidates, scores))
        scores = _wary_of_corners(scores, candidates)
    changed = None
    if setup.empty_table is not None:
        changed = changed_pixels(picture, reduced(setup.empty_table[window]))
        scores = weighed_by_change(scores, candidates.members, patches, changed)

    cutouts = [
        cut_out(
            rgb[window],
            (left, top),
            patches.labels,
            without_shadow(candidates.members[i], history[0]),
            candidates.bounds[i],
        )
        for i in pick(candidates.members, scores, LEAST_SCORE)[:MAX_OBJECTS]
    ]
    found = map(measure, split_at_notches(cutouts))
    kept = [each for each in found if not centred_in(each, setup.ignore)][:MAX_OBJECTS]
    kept.sort(key=lambda each: each.centroid or ())
    scene = Scene(named(in_white_light(kept, picture, setup.white)), size, area)
    return Perception(
        setup.calibrated(scene), picture, patches, history, candidates, scores, changed
    )


def scene_of(
    objects: Sequence[SceneObject], setup: Setup, size: tuple[int, int], area: Rectangle | None
) -> Scene:
    """The scene of those objects that the set-up does not ignore."""
    kept = tuple(each for each in objects if not centred_in(each, setup.ignore))
    return setup.calibrated(Scene(kept, size, area))


def _wary_of_corners(scores: np.ndarray, candidates: Candidates) -> np.ndarray:
    """Lower odds for a region that touches two sides of the picture. A sure one stays high."""
    (sides,) = candidates.cues[rows("sides touched")]
    lowered = scores * np.where(sides >= 2, _CORNER_ODDS, 1)
    return lowered / (lowered + 1 - scores)


def named(objects: Sequence[SceneObject]) -> tuple[SceneObject, ...]:
    return tuple(replace(each, id=str(number)) for number, each in enumerate(objects))


def checked_workspace(
    setup: Setup, workspace: Sequence[int] | None, size: tuple[int, int]
) -> Rectangle | None:
    if setup.size is not None and setup.size != size:
        raise InputError(
            f"the picture is {size[0]}×{size[1]}, but the set-up was made for "
            f"{setup.size[0]}×{setup.size[1]}; calibrate again at this size"
        )
    workspace = setup.workspace if workspace is None else workspace
    return None if workspace is None else checked_rectangle(workspace, "workspace", size)


def centred_in(each: SceneObject, rectangles: Sequence[Rectangle]) -> bool:
    x, y = each.centroid or (np.nan, np.nan)
    return any(0 <= x - left < w and 0 <= y - top < h for left, top, w, h in rectangles)
