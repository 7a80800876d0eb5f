"""A lesson's arguments as an Example."""

from collections.abc import Iterable, Sequence

import numpy as np

from grounding._errors import InputError
from grounding._example import Example, Listener
from grounding.listener import Candidate
from sensors import Scene, SceneObject

Pointer = str | int | SceneObject | Candidate | Sequence[float]  # an object, its id, or a pixel
_NAMING = (SceneObject, Candidate, str, int, np.integer)


def pointed_example(
    scene: Scene,
    text: str,
    target: Pointer | None,
    targets: Sequence[Pointer],
    landmark: Pointer | None,
    listener: Listener,
    destination: Pointer | None = None,
) -> Example:
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"a lesson needs some words, not {text!r}")
    if isinstance(targets, str) or not isinstance(targets, Iterable):
        raise InputError(f"targets is a list of objects; for one, give target={targets!r}")
    given = [*([] if target is None else [target]), *targets]
    meant = tuple(dict.fromkeys(index_of(scene, each, "target") for each in given))
    other = None if landmark is None else index_of(scene, landmark, "landmark")
    if other in meant:
        raise InputError("the landmark must be another object than the target")
    first, several = next(iter(meant), None), meant if len(meant) > 1 else ()
    if destination is not None and first is None:
        raise InputError("a destination needs a target, the object that was to go there")
    point = None if destination is None else point_of(scene, destination, "destination")
    return Example(
        "", scene, text, first, other, listener=listener, targets=several, destination=point
    )


def point_of(scene: Scene, pointer: Pointer, name: str) -> tuple[float, float]:
    if isinstance(pointer, _NAMING):
        if centroid := scene.objects[index_of(scene, pointer, name)].centroid:
            return centroid
        raise InputError(f"{name}: that object's position is not known")
    try:
        x, y = np.asarray_chkfinite(pointer, float).reshape(2).tolist()
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must be an object's id or a point (x, y), not {pointer!r}"
        ) from None
    return x, y


def index_of(scene: Scene, pointer: Pointer, name: str) -> int:
    ids = [each.id for each in scene.objects]
    if isinstance(pointer, _NAMING):
        id = pointer.id if isinstance(pointer, SceneObject | Candidate) else str(pointer)
        if id not in ids:
            raise InputError(f"{name} {id!r} is not in this scene, whose ids are {ids[:20]}")
        return ids.index(id)
    x, y = point_of(scene, pointer, name)
    if (found := scene.object_at((x, y))) is None:
        raise InputError(f"{name}: there is no object at ({x:g}, {y:g})")
    return ids.index(found.id)
