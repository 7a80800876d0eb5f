"""What pointed lessons have shown, kept so that teaching can go on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from grounding.meaning._sense import Sense

MOST_OBSERVATIONS = 16  # of one word; by then the significance tests have enough


@dataclass(frozen=True, eq=False)
class Observation:
    """One object that a word was said of, in the first row, and the others on the table.

    For a relation, each row is that object as seen from the landmark.
    """

    coordinates: Mapping[str, np.ndarray]  # by group, rows × d; NaN where unmeasured
    rgb: np.ndarray  # rows × 3
    rivals: np.ndarray  # how far each row fits the other words that were said of the first
    is_denied: bool = False  # "this is not a blicket"
    company: tuple[str, ...] = ()  # other new words, which may be the ones that were meant
    named: tuple[str, ...] = ()  # the groups that known words of the phrase were about


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that a word's posterior is computed from."""

    observations: tuple[Observation, ...] = ()  # the latest, oldest first
    count: int = 0  # lessons, the older ones included
    is_relation: bool = False
    known: Sense | None = None  # what it meant before
    trust: float = 1.0  # the prior probability that this still holds
    meaningless: float = 0.0  # the least prior probability that it is about nothing in view
    forms: tuple[str, ...] = ()  # stems that it may be a form of, which mean the same
    definition: str = ""  # the words that `known` was made from, if any
    confirmed: str | None = None  # the group that the significance tests chose


@dataclass(frozen=True, eq=False)
class Precedent:
    """The object that a phrase was shown to mean. It holds while the table stays as it was."""

    phrase: str
    coordinates: Mapping[str, np.ndarray]  # by group, objects × d, with that object first
    is_denied: bool = False

    @classmethod
    def of(cls, phrase: str, table: Mapping[str, np.ndarray], index: int, is_denied: bool) -> Self:
        rows = {name: np.roll(values, -index, axis=0) for name, values in table.items()}
        return cls(phrase, rows, is_denied)
