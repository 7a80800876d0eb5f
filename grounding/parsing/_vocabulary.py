"""Everything that the listener knows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

import lux
from grounding.language import Grammar
from grounding.meaning._sense import Sense, color_frequencies
from grounding.meaning._space import Space
from grounding.meaning._view import COLOR

# An applicability at which "none of these" is as likely as not, until speakers show otherwise.
DEFAULT_DOUBT = 0.04
_COMMON_COLORS = 60  # descriptions; a word that looks like a rarer one is seldom meant as it


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Words with their senses, and how this lexicon's speakers use them.

    A word may have both an attribute sense, true of an object, and a relation sense, true of a
    pair. A multi-word unit is keyed with its spaces.
    """

    grammar: Grammar = field(default_factory=Grammar)
    spaces: Mapping[str, Space] = field(default_factory=dict)
    attributes: Mapping[str, Sense] = field(default_factory=dict)
    relations: Mapping[str, Sense] = field(default_factory=dict)
    fillers: frozenset[str] = frozenset()  # heard often enough, and about nothing in view
    names_colors: bool = False  # whether LUX's English descriptions are words of this language
    borrows_colors: bool = False  # whether a new colour word may start from LUX's categories
    preferences: Mapping[str, np.ndarray] = field(default_factory=dict)  # weights of cues
    habits: Mapping[str, float] = field(default_factory=dict)  # weights of ways to read
    doubt: float = DEFAULT_DOUBT
    conversation: Any = None  # LUX as one conversation has shifted it

    @property
    def color_model(self) -> Any:
        return self.conversation or lux.load()

    def attribute(self, word: str) -> Sense | None:
        """The learned attribute sense of a word or phrase, or else LUX's."""
        if word in self.attributes:
            return self.attributes[word]
        if not self.names_colors or word in self.relations or self.grammar.classes_of(word):
            return None
        if word not in self._named:
            if not self.color_model.knows(word):
                return None
            self._named[word] = Sense(COLOR, colors={word: 1.0})
        return self._named[word]

    def has_meaning(self, word: str) -> bool:
        return word in self.relations or self.attribute(word) is not None

    @cached_property
    def spellings(self) -> list[str]:
        """The single words that a misspelt or compound word may stand for, most used first."""
        senses = {**self.relations, **self.attributes}
        colors = list(color_frequencies())[: _COMMON_COLORS * self.names_colors]
        words = [*colors, *sorted(senses, key=lambda word: (-senses[word].uses, word))]
        return [word for word in words if word.isalpha()]

    @cached_property
    def _named(self) -> dict[str, Sense]:
        return {}
