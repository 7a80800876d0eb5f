"""One meaning of a word: a field over each sensor group that it is about."""

from dataclasses import dataclass

from grounding.meaning._domain import Role
from grounding.meaning._field import Field


@dataclass(frozen=True, eq=False)
class Sense:
    """The word applies as far as all its fields do: "carrot" is orange and conical.

    The first field decides how the word behaves in a sentence.
    """

    fields: tuple[Field, ...]
    uses: float = 0.0  # how often it was heard in this sense
    order: float = 0.5  # where it stands among the words of a phrase, from 0 (first) to 1
    on_trial: bool = False  # unproven: it may tip a choice, but not shape a reading or be said

    @property
    def main(self) -> Field:
        return self.fields[0]

    @property
    def group(self) -> str:
        return self.fields[0].domain.name

    @property
    def role(self) -> Role:
        return self.fields[0].domain.role
