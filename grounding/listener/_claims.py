"""A claim: what one word, or one link to a landmark, says of each object."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from grounding.listener._situation import Situation
from grounding.parsing import Use

# The kinds of claim that are no sensor group.
PERSON, BETWEEN, THAN, NUMBER = "(person)", "(between)", "(than)", "(number)"
SAME, ODD, CONTACT, EITHER = "(same)", "(odd)", "(contact)", "(either)"
OTHER_KINDS = (PERSON, BETWEEN, THAN, NUMBER, SAME, ODD, CONTACT, EITHER)

_DEGREES = ("more", "most", "less", "relatively", "hedge")
MODES = ("plain", "ordinal", "not", *_DEGREES, *(f"not {degree}" for degree in _DEGREES))


@dataclass(eq=False, slots=True)
class Claim:
    """Features are computed from these. Each array has one value for each object, from 0 to 1."""

    situation: Situation
    kind: str  # a sensor group, or one of OTHER_KINDS
    uses: tuple[Use, ...]
    members: np.ndarray  # how far each object fits the words that this one is compared within
    truth: np.ndarray  # how far the claim holds, all things considered
    applicability: np.ndarray | None = None  # of the word's field
    extreme: np.ndarray | None = None  # the chance of being the most so among the members
    within: np.ndarray | None = None  # a region's applicability, if the members filled the frame
    naming: np.ndarray | None = None  # how good a name the word is, against the other names
    foremost: np.ndarray | None = None  # the chance of being plainly the most so of the members
    base_rate: float | None = None  # the applicability that luck gives; None for the scene's mean
    place: int = 0  # at which an ordinal wants the object
    asserted: bool = True  # whether the request fails where this is untrue
    landmarks: tuple["Match", ...] = ()
    pairs: np.ndarray | None = None  # [object, landmark]: a relation's applicability
    inverted: bool = False  # whether the landmark is what stands in the relation
    known: dict[str, Any] = field(default_factory=dict, init=False)  # what the equation derives

    @property
    def mode(self) -> str:
        """How the word is used: one of MODES."""
        if self.place:
            return "ordinal"
        if not self.uses:
            return "plain"
        use = self.uses[0]
        degree = "" if self.kind == THAN else "less" if use.degree == "least" else use.degree
        return f"not {degree}".strip() if use.denied else degree or "plain"

    @property
    def words(self) -> str:
        if self.kind == EITHER:
            return " or ".join(" ".join(t.text for t in each) for each in self.uses[0].options)
        return " ".join("not " * bool(use.denied) + use.term.text for use in self.uses)

    @property
    def is_on_trial(self) -> bool:
        return any(use.term.is_on_trial for use in self.uses)


@dataclass(eq=False)
class Match:
    """How well each object fits a phrase."""

    claims: Sequence[Claim]
    scores: np.ndarray  # the sum of the claims' weighted features
    shares: np.ndarray = field(init=False)  # the chance that each object is the one meant
    coherence: float = field(init=False)  # log odds that the words go together in this scene
    fit: np.ndarray = field(init=False)  # the weakest truth of each object

    def __post_init__(self) -> None:
        best, count = self.scores.max(), len(self.scores)
        odds = np.exp(self.scores - best)
        total = odds.sum()
        self.shares = odds / total
        self.coherence = float(min(best + np.log(total / count), np.log(count) + 1))
        asserted = [claim.truth for claim in self.claims if claim.asserted]
        self.fit = reduce(np.minimum, asserted) if asserted else np.ones(count)

    @property
    def landmark_coherence(self) -> float:
        landmarks = (each for claim in self.claims for each in claim.landmarks)
        return sum(each.coherence + each.landmark_coherence for each in landmarks)
