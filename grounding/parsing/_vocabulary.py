"""Everything that the listener knows."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import lux
from grounding.meaning import (
    AREA,
    BY_SIZE,
    COLOR,
    Evidence,
    Field,
    Names,
    Precedent,
    Sense,
    Space,
    color_frequencies,
    plain_colors,
)
from grounding.parsing._grammar import Grammar
from grounding.parsing._moves import DEFAULT_READING_WEIGHTS
from grounding.parsing._script import is_unspaced

# An applicability at which "none of these" is as likely as not, until speakers show otherwise.
DEFAULT_NONE_THRESHOLD = 0.04
SPACING = 1.2  # object lengths between neighbours' centres, which leaves room for a gripper
DEFAULT_OK_THRESHOLD = 0.75  # the share from which the best object is "ok"
_COMMON_COLORS = 60  # descriptions; a word that looks like a rarer one is seldom meant as it
_MOST_REMEMBERED = 50_000  # results, which bounds the memory of a long session

T = TypeVar("T")


class Context(NamedTuple):
    """The claims to which a set of weights applies."""

    kind: str  # a sensor group, or another kind of claim such as "(between)"
    condition: str  # such as "plain", "most" or "word red"

    @property
    def is_of_word(self) -> bool:
        return self.condition.startswith("word ") or ", word " in self.condition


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
    feature_weights: Mapping[Context, Mapping[str, float]] = field(default_factory=dict)
    reading_weights: Mapping[str, float] = field(default_factory=lambda: DEFAULT_READING_WEIGHTS)
    none_threshold: float = DEFAULT_NONE_THRESHOLD
    # How often a sure answer was right although these speakers used a word that was unknown.
    harmless_unknown: float = 0.0
    ok_threshold: float = DEFAULT_OK_THRESHOLD
    place_weights: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by context
    spacing: float = SPACING  # of the steps in which those weights count
    conversation: Any = None  # LUX as one conversation has shifted it
    evidence: Mapping[str, Evidence] = field(default_factory=dict)  # of the words taught one by one
    precedents: tuple[Precedent, ...] = ()
    forgotten: frozenset[str] = frozenset()  # words that even LUX gives no meaning
    names: Names | None = None  # the nouns that the scene in hand can judge; see `with_names`
    find_names: Callable[["Vocabulary", list[Any]], list[Any]] | None = None  # among terms

    @property
    def color_model(self) -> Any:
        return self.conversation or lux.load()

    def attribute(self, word: str) -> Sense | None:
        """The learned attribute sense of a word or phrase, or else LUX's."""
        if word in self.attributes:
            return self.attributes[word]
        if word in BY_SIZE and AREA.name in self.spaces:
            return BY_SIZE[word]
        if not self.names_colors or word in self.relations or self.grammar.classes_of(word):
            return None
        if word not in self._named:
            if word in self.forgotten or not self.color_model.knows(word):
                return None
            self._named[word] = Sense((Field(COLOR, colors={word: 1.0}),))
        return self._named[word]

    def has_meaning(self, word: str) -> bool:
        return word in self.relations or self.attribute(word) is not None

    def borrowed(self, word: str) -> tuple[str, str] | None:
        """The known word of which this is a listed synonym, and the class that its ending adds."""
        grammar = self.grammar
        is_listed = grammar.synonym(word) is not None
        stem = (word, "") if is_listed else grammar.stem(word, lambda s: bool(grammar.synonym(s)))
        if stem is None or not self.forgotten.isdisjoint((word, stem[0])):
            return None
        meant = str(grammar.synonym(stem[0]))
        return (meant, stem[1]) if self.has_meaning(meant) else None

    def split(self, text: str) -> list[str]:
        return self.grammar.split(text, self.unspaced_words)

    @cached_property
    def unspaced_words(self) -> frozenset[str]:
        """What it knows in scripts without spaces, where only knowing a word shows its ends."""
        entries = (*self.attributes, *self.relations, *self.fillers, *self.evidence)
        words = {word for entry in filter(is_unspaced, entries) for word in entry.split()}
        if not self.grammar.script.unspaced:
            return frozenset(word for word in words if len(word) > 1)
        return frozenset(map(self.grammar.root, words))

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gives, which must depend on this vocabulary and `key` alone."""
        if (known := self._remembered.get(key)) is None:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            known = self._remembered[key] = compute()
        return known

    @cached_property
    def _remembered(self) -> dict[Hashable, Any]:
        return {}

    @cached_property
    def spellings(self) -> list[str]:
        """The single words that a misspelt or compound word may stand for, most used first."""
        senses = {**self.relations, **self.attributes}
        colors = list(color_frequencies())[: _COMMON_COLORS * self.names_colors]
        colors += [
            name for name in sorted(plain_colors()) if self.names_colors and name not in colors
        ]
        words = [*colors, *sorted(senses, key=lambda word: (-senses[word].uses, word))]
        return [word for word in words if word.isalpha() and word not in self.forgotten]

    @cached_property
    def _named(self) -> dict[str, Sense]:
        return {}
