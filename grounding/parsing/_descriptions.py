"""The words that describe some objects, with the ways in which they can be read."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from grounding.meaning import POSITION
from grounding.parsing._parser import parse
from grounding.parsing._phrases import Reading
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
