"""The words that describe some objects, with the ways in which they can be read."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from grounding.meaning import POSITION, Sense
from grounding.parsing._parser import parse
from grounding.parsing._phrases import Link, Phrase, Reading, Use
from grounding.parsing._script import spelled_out
from grounding.parsing._terms import Term
from grounding.parsing._vocabulary import Vocabulary


@dataclass(frozen=True)
class Setting:
    """All that parsing is told of the world."""

    measured: Container[str] | None = None  # the sensor groups that have readings; None for all
    opposite: bool = False  # whether "you" faces the speaker
    beam: int = 12  # readings that are kept of a description

    @property
    def has_positions(self) -> bool:
        return self.measured is None or POSITION.name in self.measured


@dataclass(frozen=True, eq=False)
class Description:
    terms: Sequence[Term]
    readings: Sequence[Reading]  # best first; there is always one

    @property
    def text(self) -> str:
        return text_of(self.terms)


def text_of(terms: Sequence[Term]) -> str:
    said = sorted(terms, key=lambda term: term.position)
    return spelled_out(term.text for term in said if not term.classes & {"stop", "comma"})


def read_description(
    vocabulary: Vocabulary, terms: Sequence[Term], setting: Setting
) -> Description:
    readings = parse(
        vocabulary,
        terms,
        has_positions=setting.has_positions,
        opposite=setting.opposite,
        width=setting.beam,
    )
    return Description(terms, readings)


def with_senses(description: Description, senses: Mapping[Sense, Sense]) -> Description:
    """The same readings, with some senses in the place of others."""
    if not senses:
        return description

    @cache
    def term(old: Term) -> Term:
        attribute, relation = (
            each and senses.get(each, each) for each in (old.attribute, old.relation)
        )
        return replace(old, attribute=attribute, relation=relation)

    @cache
    def use(old: Use) -> Use:
        options = tuple(tuple(map(term, option)) for option in old.options)
        return old._replace(
            term=term(old.term), denied=tuple(map(term, old.denied)), options=options
        )

    @cache
    def link(old: Link) -> Link:
        return Link(
            old.kind, tuple(map(use, old.uses)), tuple(map(phrase, old.landmarks)), old.inverted
        )

    @cache
    def phrase(old: Phrase) -> Phrase:
        return Phrase(
            tuple(map(use, old.uses)), tuple(map(link, old.links)), old.ordinal, old.number
        )

    readings = [
        each._replace(target=phrase(each.target), asides=tuple(map(phrase, each.asides)))
        for each in description.readings
    ]
    return Description(description.terms, readings)
