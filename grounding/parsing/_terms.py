"""Looking up an utterance's words: units, stems, misspellings and degrees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from grounding._errors import InputError
from grounding.meaning import COLOR, POSITION, Sense, Vocabulary

MOST_WORDS = 400  # in one utterance; people's longest descriptions have about a hundred
_LONGEST_UNIT = 4  # words
_SHORTEST_GUESS = 4  # letters; shorter words are all one slip apart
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

    @property
    def key(self) -> str:
        return self.keys[0]

    @property
    def is_grounded(self) -> bool:
        return self.attribute is not None or self.relation is not None

    @property
    def is_on_trial(self) -> bool:
        return self.attribute is not None and self.attribute.on_trial

    @property
    def is_region(self) -> bool:
        return not self.is_on_trial and bool(self.attribute and self.attribute.group == POSITION)

    @property
    def is_color(self) -> bool:
        return self.attribute is not None and self.attribute.group == COLOR

    @property
    def is_distance(self) -> bool:
        return not self.attribute and bool(self.relation and self.relation.remoteness)

    @property
    def is_quality(self) -> bool:
        """Whether it says what an object is like, as opposed to where it is."""
        return not self.is_on_trial and bool(self.attribute and self.attribute.group != POSITION)


def read_terms(
    vocabulary: Vocabulary, text: str, is_measured: Callable[[str], bool] = lambda group: True
) -> list[Term]:
    """The terms of a text. A sense over a group that is not measured is left out."""
    words = vocabulary.grammar.split(text)
    if len(words) > MOST_WORDS:
        raise InputError(f"an utterance of {len(words)} words is past the limit of {MOST_WORDS}")
    terms = _with_degrees([_look_up(vocabulary, word) for word in words], _DEGREES)
    terms = _with_degrees(_with_units(vocabulary, terms), _DEGREES | {"hedge"})
    return [_measurable(term, is_measured) for term in terms]


def _look_up(vocabulary: Vocabulary, word: str) -> Term:
    grammar = vocabulary.grammar
    classes = grammar.classes_of(word)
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
    return _guess(vocabulary, word) or Term(word, (word,), known=False)


def _grounded(vocabulary: Vocabulary, text: str, keys: tuple[str, ...], degree: str = "") -> Term:
    attribute, relation = vocabulary.attribute(keys[0]), vocabulary.relations.get(keys[0])
    return Term(text, keys, attribute=attribute, relation=relation, degree=degree)


def _guess(vocabulary: Vocabulary, word: str) -> Term | None:
    """The known word that this one misspells, or is built on. A guess is taken as hedged."""
    if len(word) < _SHORTEST_GUESS or not word.isalpha():
        return None
    for root, degree in _possible_roots(vocabulary, word):
        if slip := next((known for known in vocabulary.spellings if _is_slip(root, known)), None):
            return _grounded(vocabulary, word, (slip,), degree or "hedge")
    endings = ("", *(ending for ending, _, _ in vocabulary.grammar.inflection.endings))
    parts = [
        known
        for known in vocabulary.spellings
        if len(known) >= _SHORTEST_GUESS
        and (known in vocabulary.attributes or known in vocabulary.relations)
        and (
            any(word[_SHORTEST_GUESS:].endswith(known + ending) for ending in endings)
            or word[:-_SHORTEST_GUESS].startswith(known)
            or _letters_in_common(word, known) > max(5, len(known) - 2)
        )
    ]
    return _grounded(vocabulary, word, (max(parts, key=len),), "hedge") if parts else None


def _letters_in_common(word: str, other: str) -> int:
    """At their start."""
    differing = (at for at, (a, b) in enumerate(zip(word, other, strict=False)) if a != b)
    return next(differing, min(len(word), len(other)))


def _is_slip(word: str, known: str) -> bool:
    """Whether one slip of the fingers, after the first letter, turns the known word into this."""
    same = _letters_in_common(word, known)
    if not same or len(known) < _SHORTEST_GUESS:
        return False
    said, meant = word[same:], known[same:]
    swapped = len(said) > 1 and said[1] + said[0] + said[2:] == meant
    doubled = said[1:] == meant and said[:1] == word[same - 1]
    # A short word with any other slip is likely to be another word.
    other = len(known) > _SHORTEST_GUESS and (said[1:] in (meant, meant[1:]) or said == meant[1:])
    return swapped or doubled or other


def _possible_roots(vocabulary: Vocabulary, word: str) -> list[tuple[str, str]]:
    graded = vocabulary.grammar.stem(word, lambda stem: len(stem) >= _SHORTEST_GUESS)
    return [graded, (word, "")] if graded and graded[1] else [(word, "")]


def _with_units(vocabulary: Vocabulary, terms: Sequence[Term]) -> list[Term]:
    joined: list[Term] = []
    at = 0
    while at < len(terms):
        for length in range(min(_LONGEST_UNIT, len(terms) - at), 0, -1):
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
    if unit.relation and (both := [p for p in parts if p.relation and p.attribute]):
        return replace(unit, attribute=both[0].attribute)  # "left of the table" is a region
    return unit


def _is_color_phrase(vocabulary: Vocabulary, name: str, parts: Sequence[Term]) -> bool:
    if not vocabulary.names_colors or any(part.classes for part in parts):
        return False
    # "Brick red" is a colour, but a red brick is a shape.
    others = [p for p in parts if p.relation or (p.attribute and p.attribute.group != COLOR)]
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


def _measurable(term: Term, is_measured: Callable[[str], bool]) -> Term:
    attribute, relation = (
        sense if sense and is_measured(sense.group) else None
        for sense in (term.attribute, term.relation)
    )
    if (attribute, relation) == (term.attribute, term.relation):
        return term
    return replace(term, attribute=attribute, relation=relation)
