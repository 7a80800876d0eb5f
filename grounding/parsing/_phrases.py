"""What a reading is made of: phrases, the words used in them, and the links between them."""

from typing import NamedTuple

from grounding.meaning import Aspect, Sense
from grounding.parsing._terms import Term


class Use(NamedTuple):
    """A term as said of one object."""

    term: Term
    degree: str = ""
    denied: tuple[Term, ...] = ()  # the terms that are negated together, this one among them
    aspect: Aspect = ""
    person: str = ""  # "you" or "me", if the term relates the object to a person
    turn: int = 0  # meaningful words before it in the utterance
    options: tuple[tuple[Term, ...], ...] = ()  # of "red or blue": the terms of each alternative

    @property
    def attribute(self) -> Sense:
        assert self.term.attribute is not None
        return self.term.attribute

    @property
    def relation(self) -> Sense:
        assert self.term.relation is not None
        return self.term.relation

    def repeats(self, other: "Use") -> bool:
        return self.term.keys[0] == other.term.keys[0] and self.manner == other.manner

    @property
    def manner(self) -> tuple:
        denied = tuple(term.key for term in self.denied)
        return self.degree, denied, self.person, self.options


class Link(NamedTuple):
    """A phrase's tie to its landmarks."""

    kind: str  # "relation", "between", "than", "same", "in" or "on"
    uses: tuple[Use, ...]
    landmarks: tuple["Phrase", ...]
    inverted: bool = False  # the landmark is what stands in the relation ("with a ball above it")


class Phrase(NamedTuple):
    """All that is said of one object."""

    uses: tuple[Use, ...] = ()
    links: tuple[Link, ...] = ()
    ordinal: int = 0  # counted from the other end if negative
    number: int = 0  # the size of the group that the object belongs to

    @property
    def parts(self) -> tuple[Use | Link, ...]:
        return (*self.uses, *self.links)


class Reading(NamedTuple):
    """One way to take an utterance."""

    target: Phrase
    asides: tuple[Phrase, ...]  # objects that are mentioned but not tied to the target
    moves: tuple[str, ...]  # the choices that led here, each with what prompted it
    log_prior: float


def spell_out(phrase: Phrase) -> str:
    """The phrase in brackets, such as "[red cube, left of [blue ball]]"."""
    words = [_spell_use(use) for use in phrase.uses]
    if phrase.ordinal:
        words.insert(0, "last" if phrase.ordinal < 0 else f"#{phrase.ordinal}")
    if phrase.number:
        words.append(f"(one of {phrase.number})")
    parts = [" ".join(words) or "any"]
    for link in phrase.links:
        relation = " ".join(map(_spell_use, link.uses)) + (" than" if link.kind == "than" else "")
        landmarks = " and ".join(map(spell_out, link.landmarks))
        parts.append(f"{landmarks} {relation} it" if link.inverted else f"{relation} {landmarks}")
    return f"[{', '.join(parts)}]"


def _spell_use(use: Use) -> str:
    degree = "roughly" if use.degree == "hedge" else use.degree
    words = (
        "not" * bool(use.denied),
        degree,
        "listener's" * (use.aspect == "facing"),
        " or ".join(" ".join(t.key for t in option) for option in use.options) or use.term.key,
        *(["shape" if role == "noun" else role for role in use.term.compared]),
        use.person,
    )
    return " ".join(filter(None, words))
