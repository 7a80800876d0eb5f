"""A sensor group's space, and the sample of what was in view that its fields are fitted against."""

from collections.abc import Sequence

import numpy as np

from grounding._errors import InputError
from grounding.association import sample
from grounding.meaning import BUILT_IN, Domain, Space, View, apparent_kind
from grounding.parsing import Vocabulary
from grounding.training._crowds import thinned_view
from grounding.training._fields import FieldFitter
from sensors import SensorGroup

_BACKGROUND = 1000  # objects or pairs; a word true of one in a hundred still finds ten
_SCENES = 400  # that they are drawn from
_KIND_OBJECTS = 2000  # whose values show a group's kind


def fitter_for(
    group: SensorGroup, views: Sequence[View], start: Vocabulary, rng: np.random.Generator
) -> FieldFitter | None:
    """None if no scene has the group's measurements. A space that `start` has is kept."""
    known = start.spaces.get(group.name)
    domain = known.domain if known else _domain(group, views, rng)
    if not group.pairwise:
        views = [view for view in views if view.coordinates(domain) is not None]
    views = [views[at] for at in sample(np.arange(len(views)), _SCENES, rng)]
    if group.pairwise:
        views = [thinned_view(view, rng) for view in views]
    found = [(c, view) for view in views if (c := view.coordinates(domain)) is not None]
    if not found:
        return None
    raw = np.vstack([each.reshape(-1, each.shape[-1]) for each, _ in found])
    if domain.kind == "nominal" and ((raw < 0) | (raw > 1)).any():
        raise InputError(
            f"sensor group {group.name!r} is nominal, so it needs a value from 0 to 1 for each "
            "class, such as [0, 0, 1] for the third of three"
        )
    # Each scene counts alike, however many objects or pairs it has, as it does among the uses.
    scene_of = np.repeat(np.arange(len(found)), [each[..., 0].size for each, _ in found])
    measured = ~np.isnan(raw[:, 0])
    if not measured.any():
        return None
    totals = np.cumsum(measured / np.maximum(np.bincount(scene_of, measured), 1)[scene_of])
    steps = (np.arange(_BACKGROUND) + rng.random(_BACKGROUND)) / _BACKGROUND
    kept = np.searchsorted(totals / totals[-1], steps, side="right")
    is_extra = any(group.name in each.extra for each in found[0][1].scene.objects)
    space = known or Space.fitted(domain, raw[kept], is_extra)
    points, rgb = space.scaled(raw[kept]), np.zeros((0, 3), np.uint8)
    if domain.role == "color":
        rgb = np.vstack([view.rgb for _, view in found])[kept]
    return FieldFitter(space.covering(points), points, rgb, start.color_model)


def _domain(group: SensorGroup, views: Sequence[View], rng: np.random.Generator) -> Domain:
    if group.name in BUILT_IN:
        return BUILT_IN[group.name]
    if group.pairwise or group.kind:
        return Domain.plain(group)
    parts, count = [np.empty((0, len(group.periods)))], 0
    for at in rng.permutation(len(views)):
        values = group.measure(views[at].scene)
        parts.append(values[~np.isnan(values).any(axis=1)])
        if (count := count + len(parts[-1])) >= _KIND_OBJECTS:
            break
    return Domain.plain(group, apparent_kind(group, np.vstack(parts)))
