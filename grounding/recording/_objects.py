"""Scenes to stored fields and back."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from grounding.recording._records import ObjectRecord, Reading, SceneRecord, Target
from sensors import Scene, SceneObject


def scene_fields(scene: Scene) -> dict[str, Any]:
    """Everything that a scene holds, unrounded, under the keys of a scene's line."""
    objects = [
        {
            field.name: value
            for field in fields(thing)
            if (value := getattr(thing, field.name)) is not None
            and (field.name != "extra" or value)
        }
        for thing in scene.objects
    ]
    return {"size": scene.size, "workspace": scene.workspace, "objects": objects}


def given_scene(record: SceneRecord, workspace: tuple[int, int, int, int] | None) -> Scene:
    """The scene of a record's stored objects."""
    objects = tuple(map(_given_object, record.objects or ()))
    return Scene(objects=objects, size=record.size, workspace=record.workspace or workspace)


def _given_object(record: ObjectRecord) -> SceneObject:
    label = record.label if isinstance(record.label, str) and record.label.strip() else None
    is_embedded = record.appearance_model is not None and isinstance(record.appearance, tuple)
    return SceneObject(
        id=record.id,
        centroid=record.centroid,
        box=record.box,
        area=record.area,
        rgb=record.rgb,
        raw_rgb=record.raw_rgb,
        shape=record.shape,
        outline=None if record.outline is None else np.array(record.outline, np.float32),
        extra=record.extra or {},
        label=label,
        appearance=np.array(record.appearance) if is_embedded else None,
        appearance_model=record.appearance_model if is_embedded else None,
    )


def with_readings(scene: Scene, readings: Iterable[Reading] | None) -> Scene:
    """Add each reading to the `extra` of the object at its point."""
    if not readings:
        return scene
    objects = list(scene.objects)
    for reading in readings:
        index = None if reading.point is None else Target(point=reading.point).index_in(scene)
        if index is not None:
            extra: Mapping[str, tuple[float, ...]] = {**objects[index].extra, **reading.extra}
            objects[index] = replace(objects[index], extra=extra)
    return replace(scene, objects=tuple(objects))
