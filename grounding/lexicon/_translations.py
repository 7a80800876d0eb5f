"""The meanings that a language's colour words have before learning: those of the English ones."""

from collections.abc import Sequence

import numpy as np

from grounding._errors import InputError
from grounding._example import Example
from grounding.lexicon._lexicon import Lexicon
from grounding.meaning import COLOR, Field, Sense
from grounding.parsing import Grammar, Vocabulary
from sensors import SensorGroup


def translated(
    grammar: Grammar, examples: Sequence[Example], groups: Sequence[SensorGroup]
) -> Vocabulary:
    """What is known of a language other than English before these examples are learned from."""
    colors = [group for group in groups if group.name == COLOR.name]
    if not (grammar.translations and _measures_any(examples, colors)):
        return Vocabulary(grammar, borrows_colors=True)
    english = Lexicon.builtin()._vocabulary
    senses = {word: _sense(english, names) for word, names in grammar.translations.items()}
    if _measures_any(examples, [group for group in groups if group not in colors]):
        # "Banana" may then be a shape or a kind.
        plain = (grammar.entry(word) for words in grammar.colors.words.values() for word in words)
        senses = {word: senses[word] for word in plain}
    spaces = {COLOR.name: english.spaces[COLOR.name]}
    return Vocabulary(grammar, spaces, senses, borrows_colors=True)


def _measures_any(examples: Sequence[Example], groups: Sequence[SensorGroup]) -> bool:
    values = (group.measure(each.scene) for each in examples for group in groups)
    return any(not np.isnan(each).all() for each in values)


def _sense(english: Vocabulary, names: Sequence[str]) -> Sense:
    """Several of LUX's descriptions make a mixture. The sense has no uses, so it is never said."""
    if all(map(english.color_model.knows, names)):
        return Sense((Field(COLOR, colors=dict.fromkeys(names, round(1 / len(names), 3))),))
    modifier = english.attributes.get(names[0])
    if modifier is None or modifier.group != COLOR.name or len(names) > 1:
        raise InputError(
            f"the language file's colors: {' and '.join(map(repr, names))} must be English colour "
            "descriptions, or one modifier such as 'dark'"
        )
    return Sense(modifier.fields)
