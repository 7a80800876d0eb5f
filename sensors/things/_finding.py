"""From a picture to everyday objects: boxes, masks, measurements and embeddings."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from sensors._changes import changed_pixels
from sensors._light import in_white_light
from sensors._measure import Cutout, measure
from sensors._patches import reduced
from sensors._region_finder import MAX_OBJECTS, named, perceive_in_stages
from sensors._scene import Rectangle, SceneObject
from sensors._setup import Setup
from sensors.things._detector import detector
from sensors.things._encoder import encoder
from sensors.things._models import DETECTOR, ENCODER, require_libraries
from sensors.things._pictures import cropped
from sensors.things._selection import lies_within, overlaps, whole_objects

_DECIMALS = 4  # of an embedding's numbers; more would only fill recordings
_LEAST_NEW = 0.25  # of a mask; an object that differs less from the empty table is a fixture
_ALIKE = 0.85  # the cosine between the embeddings of a part and its whole
_SAME_IOU = 0.7  # of the boxes of one object in two frames


def find_things(
    rgb: np.ndarray, setup: Setup, area: Rectangle | None, unmoved: Sequence[SceneObject] = ()
) -> tuple[SceneObject, ...]:
    """The objects in the area, left to right. Those `unmoved` since an earlier frame keep their
    embeddings, which are most of the work."""
    left, top, width, height = area or (0, 0, *rgb.shape[1::-1])
    window = np.s_[top : top + height, left : left + width]
    picture = np.ascontiguousarray(rgb[window])
    regions = [each.box for each in perceive_in_stages(picture, None, None).scene.objects]
    found = whole_objects(picture, detector().detect(picture), np.array(regions), MAX_OBJECTS)
    if setup.empty_table is not None:
        changed = changed_pixels(reduced(picture), reduced(setup.empty_table[window]))
        found = [cut for cut in found if _share_in(cut, changed, width, height) >= _LEAST_NEW]

    objects = []
    for cut in found:
        x, y = cut.corner[0] + left, cut.corner[1] + top
        # The mask may have lost a part that looks like the table; the detector's box has it.
        box = x, y, cut.mask.shape[1], cut.mask.shape[0]
        objects.append(replace(measure(replace(cut, corner=(x, y))), box=box))
    objects = in_white_light(objects, reduced(picture), setup.white)
    objects = _without_parts(_embedded(rgb, objects, unmoved))
    return named(sorted(objects, key=lambda each: each.centroid or ()))


def _embedded(
    rgb: np.ndarray, objects: Sequence[SceneObject], unmoved: Sequence[SceneObject]
) -> list[SceneObject]:
    vectors = {}
    for at, each in enumerate(objects):
        for known in unmoved:
            if overlaps(np.array(each.box), np.array(known.box)) >= _SAME_IOU:
                vectors[at] = known.appearance
    new = [at for at in range(len(objects)) if at not in vectors]
    fresh = encoder().pictures([cropped(rgb, objects[at].box or ()) for at in new])
    vectors |= {at: v.astype(float).round(_DECIMALS) for at, v in zip(new, fresh, strict=True)}
    return [
        replace(each, appearance=vectors[at], appearance_model=encoder().name)
        for at, each in enumerate(objects)
    ]


def _without_parts(objects: list[SceneObject]) -> list[SceneObject]:
    """A drill's battery looks like the drill whose box it lies in; a can in a bowl does not."""

    def is_part(part: SceneObject, whole: SceneObject) -> bool:
        is_alike = np.dot(np.asarray(part.appearance), np.asarray(whole.appearance)) > _ALIKE
        return is_alike and lies_within(np.array(part.box), np.array(whole.box))

    return [each for each in objects if not any(is_part(each, other) for other in objects)]


def _share_in(cut: Cutout, small: np.ndarray, width: int, height: int) -> float:
    """How much of a mask lies in another, which covers the whole picture at a smaller scale."""
    rows, columns = np.nonzero(cut.mask)
    rows = (rows + cut.corner[1]) * small.shape[0] // height
    return float((small[rows, (columns + cut.corner[0]) * small.shape[1] // width] > 0).mean())


def prepare() -> None:
    """Before a live session: fetch the models, or say why not, and start loading the text tower."""
    require_libraries()
    DETECTOR.folder()
    ENCODER.folder()
    threading.Thread(target=encoder().texts, args=(["object"],), daemon=True).start()


def version() -> tuple[str, ...]:
    """Changes with this perceiver's code and models."""
    return DETECTOR.name, ENCODER.name, _code_checksum()


@cache
def _code_checksum() -> str:
    sources = sorted(path for path in Path(__file__).parent.iterdir() if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
