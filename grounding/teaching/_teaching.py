"""A vocabulary after a lesson, which is a definition or is said of some objects."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from grounding._errors import InputError
from grounding._example import Example
from grounding.meaning import (
    BUILT_IN,
    Domain,
    Evidence,
    Space,
    View,
    apparent_kind,
)
from grounding.parsing import Vocabulary
from grounding.teaching import _words as words
from grounding.teaching._classes import classes_of, with_classes
from grounding.teaching._definitions import defined, read_definition
from grounding.teaching._lesson import InScene, Lesson
from grounding.teaching._places import said_of_target, with_place_word
from grounding.teaching._precedents import with_precedent
from grounding.teaching._revision import forgotten, with_sense
from sensors import SensorGroup


def taught(
    vocabulary: Vocabulary,
    example: Example,
    groups: Iterable[SensorGroup],
    in_scene: InScene,
) -> Vocabulary:
    if example.destination is not None:
        vocabulary = with_place_word(vocabulary, example)
        example = said_of_target(vocabulary, example)
    reader = words.with_closed_classes(vocabulary, example.text)
    targets = example.targets or (() if example.target is None else (example.target,))
    if definition := read_definition(reader, example.text):
        sense = defined(reader, definition.meaning)
        evidence = Evidence(
            count=1,
            is_relation=sense.main.domain.pairwise,
            known=sense,
            forms=words.stems(reader, definition.word),
            definition=definition.meaning,
        )
        after = with_sense(forgotten(reader, definition.word), definition.word, evidence, sense)
    elif not targets:
        raise InputError(
            "a lesson needs a target, or else a definition in known words, "
            'such as "a dax is a small green cube"'
        )
    else:
        view = View(example.scene)
        labels = sorted({each.label for each in example.scene.objects if each.label is not None})
        after = _with_spaces(with_classes(reader, [*classes_of(reader), *labels]), view, groups)
        for target in targets:
            after = Lesson(after, view, example, target, in_scene).learn()
            after = with_precedent(after, in_scene(after), view, example, target)
    if reader is vocabulary:
        return after
    framing = {
        word for name in words.FRAME_CLASSES for word in reader.grammar.classes.get(name, ())
    }
    return replace(after, grammar=vocabulary.grammar, fillers=after.fillers | framing)


def _with_spaces(vocabulary: Vocabulary, view: View, groups: Iterable[SensorGroup]) -> Vocabulary:
    """With a space for each group that this scene is the first to measure."""
    spaces = dict(vocabulary.spaces)
    for group in (each for each in groups if each.name not in spaces):
        values = group.measure(view.scene).reshape(-1, len(group.periods))
        if not len(values := values[~np.isnan(values).any(axis=1)]):
            continue
        domain = BUILT_IN.get(group.name) or Domain.plain(group, apparent_kind(group, values))
        if (found := view.coordinates(domain)) is not None:
            found = found.reshape(-1, found.shape[-1])
            is_extra = any(group.name in each.extra for each in view.scene.objects)
            spaces[group.name] = Space.fitted(domain, found[~np.isnan(found[:, 0])], is_extra)
    return replace(vocabulary, spaces=spaces)
