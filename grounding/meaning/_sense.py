"""One meaning of a word: a field over each sensor group that it is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from grounding.meaning._domain import Role
from grounding.meaning._field import Field


class Hypothesis(NamedTuple):
    """One thing that a taught word may mean: the product of these fields."""

    probability: float
    fields: tuple[Field, ...]
    is_thing: bool = False  # it is the name of one very thing

    @property
    def about(self) -> tuple[tuple[str, ...], bool]:
        return tuple(sorted({field.group for field in self.fields})), self.is_thing


@dataclass(frozen=True, eq=False)
class Sense:
    """The word applies as far as all its fields do: "carrot" is orange and conical.

    The first field decides how the word behaves in a sentence. A taught word applies as far as its
    `hypotheses` do on average, and `fields` are those of the likeliest.
    """

    fields: tuple[Field, ...]
    uses: float = 0.0  # how often it was heard in this sense
    order: float = 0.5  # where it stands among the words of a phrase, from 0 (first) to 1
    on_trial: bool = False  # unproven: it may tip a choice, but not shape a reading or be said
    hypotheses: tuple[Hypothesis, ...] = ()

    @classmethod
    def of(cls, hypotheses: Sequence[Hypothesis]) -> Self:
        """The mixture of these, of which the first decides how the word behaves."""
        total = sum(each.probability for each in hypotheses)
        mixture = tuple(each._replace(probability=each.probability / total) for each in hypotheses)
        fields: dict[str, Field] = {}
        for field in hypotheses[0].fields:
            fields.setdefault(field.group, field)
        return cls(tuple(fields.values()), hypotheses=mixture)

    @property
    def groups(self) -> set[str]:
        return {field.group for field in self.fields}

    @property
    def main(self) -> Field:
        return self.fields[0]

    @property
    def group(self) -> str:
        return self.fields[0].domain.name

    @property
    def role(self) -> Role:
        return self.fields[0].domain.role
