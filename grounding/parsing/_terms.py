"""Looking up an utterance's words: units, stems, misspellings and degrees."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain

from grounding._words import check_length
from grounding.meaning import NAME, Role, Sense
from grounding.parsing._spelling import guess
from grounding.parsing._vocabulary import Vocabulary

_LONGEST_UNIT = 4  # words
_FIGURE = re.compile(r"(\d+)([^\W\d]{1,2})")  # "16th" may name block 16, as "16" may
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")
_DEGREES = {"more", "most", "less", "least"}


@dataclass(frozen=True, eq=False)
class Term:
    """A word or multi-word unit of an utterance, as the vocabulary understands it."""

    text: str  # as it was said
    keys: tuple[str, ...]  # its entry in the vocabulary, then those of its parts
    classes: frozenset[str] = frozenset()  # closed classes
    attribute: Sense | None = None
    relation: Sense | None = None
    degree: str = ""  # more, most, less, least or hedge
    known: bool = True
    marks: frozenset[str] = (
        frozenset()
    )  # the language's lists for comparisons and places that hold it
    operator: str = ""  # same, different, odd, in or on, where it acts as that in its sentence
    compared: tuple[Role, ...] = ()  # the properties that "same", "different" or "odd" is about
    position: int = 0  # in the utterance, where the words have been put in another order

    @property
    def key(self) -> str:
        return self.keys[0]

    @cached_property
    def is_grounded(self) -> bool:
        return self.attribute is not None or self.relation is not None

    @cached_property
    def is_on_trial(self) -> bool:
        return self.attribute is not None and self.attribute.on_trial

    @cached_property
    def is_region(self) -> bool:
        return not self.is_on_trial and bool(self.attribute and self.attribute.role == "place")

    @cached_property
    def is_color(self) -> bool:
        return self.attribute is not None and self.attribute.role == "color"

    @cached_property
    def is_name(self) -> bool:
        return self.attribute is not None and self.attribute.group == NAME.name

    @cached_property
    def is_distance(self) -> bool:
        return not self.attribute and bool(self.relation and self.relation.main.remoteness)

    @cached_property
    def is_quality(self) -> bool:
        """Whether it says what an object is like, as opposed to where it is."""
        return not self.is_on_trial and bool(self.attribute and self.attribute.role != "place")


def read_terms(
    vocabulary: Vocabulary, text: str, measured: Container[str] | None = None
) -> list[Term]:
    """The terms of a text. A sense over a group that is not among those `measured` is left out."""
    check_length(text)
    words = vocabulary.split(text)
    terms = [vocabulary.once(word, partial(_look_up, vocabulary, word)) for word in words]
    terms = _with_degrees(terms, _DEGREES)
    terms = vocabulary.find_names(vocabulary, terms) if vocabulary.find_names else terms
    terms = _with_degrees(_with_units(vocabulary, terms), _DEGREES | {"hedge"})
    return terms if measured is None else [_measurable(term, measured) for term in terms]


def _look_up(vocabulary: Vocabulary, word: str) -> Term:
    term, marks = _entry(vocabulary, word), vocabulary.grammar.marks_of(word)
    is_operator = bool(marks & {"same", "different", "odd", "as", "in", "color", "shape", "size"})
    if is_operator and term.key != word:  # no misspelling, and no form of another word
        term = Term(word, (word,))
    return replace(term, marks=marks, known=term.known or is_operator)


def _entry(vocabulary: Vocabulary, word: str) -> Term:
    grammar = vocabulary.grammar
    classes = grammar.classes_of(word)
    figure = _FIGURE.fullmatch(word)
    is_length = figure and figure[2] in grammar.places.millimetres
    digits = figure[1] if figure and not is_length else grammar.numeral(word)
    if digits and digits in vocabulary.attributes:
        return Term(word, (digits,), classes & {"number"}, vocabulary.attributes[digits])
    if classes:
        return Term(word, (word,), classes)
    if vocabulary.has_meaning(word):
        return _grounded(vocabulary, word, (word,))
    if stem := grammar.stem(word, vocabulary.has_meaning):
        return _grounded(vocabulary, word, (stem[0],), stem[1])
    if word in vocabulary.fillers:
        return Term(word, (word,))
    if stem := grammar.stem(word, vocabulary.fillers.__contains__):
        return Term(word, (stem[0],))
    if stem := grammar.stem(word, lambda stem: "ordinal" in grammar.classes_of(stem)):
        return Term(word, (stem[0],), grammar.classes_of(stem[0]))
    if borrowed := vocabulary.borrowed(word):
        return _grounded(vocabulary, word, (borrowed[0],), borrowed[1])
    if _DRAWN_OUT.search(word):  # "pleeease", "greeen"
        forms = (_entry(vocabulary, _DRAWN_OUT.sub(r"\1" * count, word)) for count in (1, 2))
        if found := next((each for each in forms if each.known), None):
            return found
    if guessed := guess(vocabulary, word):
        return _grounded(vocabulary, word, (guessed.word,), guessed.degree)
    return Term(word, (word,), known=False)


def _grounded(vocabulary: Vocabulary, text: str, keys: tuple[str, ...], degree: str = "") -> Term:
    attribute, relation = vocabulary.attribute(keys[0]), vocabulary.relations.get(keys[0])
    return Term(text, keys, attribute=attribute, relation=relation, degree=degree)


def _with_units(vocabulary: Vocabulary, terms: Sequence[Term]) -> list[Term]:
    entries = chain(vocabulary.attributes, vocabulary.relations)
    openers = vocabulary.once(_with_units, lambda: {e.split()[0] for e in entries if " " in e})
    joined: list[Term] = []
    # A word that was defined in a script without spaces has a part for each character.
    longest = max([_LONGEST_UNIT, *(word.count(" ") + 1 for word in vocabulary.evidence)])
    at = 0
    while at < len(terms):
        may_open = terms[at].key in openers or (vocabulary.names_colors and not terms[at].classes)
        for length in range(min(longest, len(terms) - at) if may_open else 1, 0, -1):
            unit = terms[at] if length == 1 else _unit(vocabulary, terms[at : at + length])
            if unit is not None:
                joined.append(unit)
                at += length
                break
    return joined


def _unit(vocabulary: Vocabulary, parts: Sequence[Term]) -> Term | None:
    keys = tuple(part.key for part in parts)
    name = " ".join(keys)
    if name not in vocabulary.relations and (
        any(part.degree for part in parts)  # "darker blue" compares the blues
        or not (name in vocabulary.attributes or _is_color_phrase(vocabulary, name, parts))
    ):
        return None
    degree = next((part.degree for part in parts if part.degree), "")
    unit = _grounded(vocabulary, " ".join(part.text for part in parts), (name, *keys), degree)
    unit = replace(unit, marks=vocabulary.grammar.marks_of(name))
    if unit.relation and (both := [p for p in parts if p.relation and p.attribute]):
        return replace(unit, attribute=both[0].attribute)  # "left of the table" is a region
    return unit


def _is_color_phrase(vocabulary: Vocabulary, name: str, parts: Sequence[Term]) -> bool:
    if not vocabulary.names_colors or any(part.classes for part in parts):
        return False
    # "Brick red" is a colour, but a red brick is a shape.
    others = [p for p in parts if p.relation or (p.attribute and not p.is_color)]
    if others and name not in vocabulary.color_model.labels:
        return False
    return vocabulary.attribute(name) is not None


def _with_degrees(terms: Sequence[Term], degrees: set[str]) -> list[Term]:
    """Move each "more", "most" or hedge onto the word that it is about."""
    graded = list(terms)
    for at, term in enumerate(terms):
        degree = min(term.classes & degrees, default="")
        if not degree:
            continue
        skipped = {"article", "place", "link", "your", "my", "hedge"}
        after = next((i for i in range(at + 1, len(terms)) if not terms[i].classes & skipped), None)
        if at and degree == "most" and terms[at - 1].is_region:
            after = at - 1  # "left most"
        if after is not None and terms[after].is_grounded and not graded[after].degree:
            graded[after] = replace(graded[after], degree=degree)
    return graded


def _measurable(term: Term, measured: Container[str]) -> Term:
    attribute, relation = (
        sense if sense and all(field.group in measured for field in sense.fields) else None
        for sense in (term.attribute, term.relation)
    )
    if (attribute, relation) == (term.attribute, term.relation):
        return term
    return replace(term, attribute=attribute, relation=relation)
