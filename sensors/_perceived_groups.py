"""The two sensor groups whose dimensions depend on the perceiver: `appearance` and `label`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sensors._errors import InputError
from sensors._groups import SensorGroup
from sensors._scene import Scene, SceneObject

APPEARANCE, LABEL = "appearance", "label"


def appearance_group(model: str, width: int) -> SensorGroup:
    """The embedding of each object's picture. It refuses objects that another model embedded."""
    measure = partial(_appearance, model)
    group = SensorGroup.from_function(APPEARANCE, measure, (None,) * width, kind="embedding")
    return replace(group, model=model)


def label_group(classes: Sequence[str]) -> SensorGroup:
    """A detector's class, as a 1 among 0s. A class that is not among these has only 0s."""
    measure, periods = partial(_label, tuple(classes)), (None,) * len(classes)
    group = SensorGroup.from_function(LABEL, measure, periods, kind="nominal", dimensions=classes)
    return replace(group, classes=tuple(classes))


def perceived_groups(scenes: Iterable[Scene]) -> list[SensorGroup]:
    """Those of the two that these scenes measure."""
    objects = [each for scene in scenes for each in scene.objects]
    models = sorted(
        {
            (str(each.appearance_model), len(each.appearance))
            for each in objects
            if each.appearance is not None
        }
    )
    if len(models) > 1:
        raise InputError(
            f"these scenes were embedded by both {models[0][0]} and {models[1][0]}; "
            "perceive them with one model"
        )
    classes = sorted({each.label for each in objects if each.label is not None})
    groups = [appearance_group(*model) for model in models]
    return [*groups, label_group(classes)] if classes else groups


def _appearance(model: str, thing: SceneObject) -> np.ndarray | None:
    if thing.appearance is not None and str(thing.appearance_model) != model:
        raise InputError(
            f"the lexicon was learned over the appearance model {model}, but this scene has "
            f"{thing.appearance_model}; set GROUNDING_ENCODER to the first, or learn it again"
        )
    return thing.appearance


def _label(classes: tuple[str, ...], thing: SceneObject) -> list[bool] | None:
    return None if thing.label is None else [thing.label == each for each in classes]
