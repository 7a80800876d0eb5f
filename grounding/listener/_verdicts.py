"""How sure the listener is that a description means something in view, and which object."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from grounding.listener import _equation as equation
from grounding.listener._claims import Match
from grounding.listener._interpretation import Interpretation
from grounding.listener._situation import Situation

SURE = 0.8  # of a set or a place; one object goes by the lexicon's own
EVEN = 0.5  # the probability that anything fits, under which the status is "none"
FIRM = 0.94  # the same, under which the listener asks whether it has understood
EXCLUDED = 1e-9  # the weight of an object that cannot be meant
MEMBER = 0.3  # of the best object's fit, from which another is one of "the red ones" too
_FITS = 0.3  # the truth under which a word is named as unfitting


@dataclass(frozen=True, eq=False)
class Verdict:
    situation: Situation
    found: Interpretation
    allowed: np.ndarray  # which objects may be meant
    names_thing: bool  # "pick up the block" is about any object; "zorp" is about none

    @cached_property
    def shares(self) -> np.ndarray:
        return equation.shares(self.found.scores)

    @cached_property
    def order(self) -> list[int]:
        """The allowed objects, best first."""
        return [i for i in np.argsort(-self.shares, kind="stable").tolist() if self.allowed[i]]

    @cached_property
    def reading(self) -> int:
        return int(self.found.joint().sum(axis=1).argmax())

    @property
    def match(self) -> Match:
        return self.found.targets[self.reading]

    @property
    def is_empty(self) -> bool:
        """Whether no word of the description has a meaning."""
        return not any(match.claims for match in self.found.targets)

    @cached_property
    def fits(self) -> np.ndarray:
        """How true the description is of each allowed object, from 0 to 1."""
        if self.is_empty:
            return self.allowed * float(self.names_thing)
        return self.allowed * self.found.fits()

    @cached_property
    def fit(self) -> float:
        return float(self.found.joint().sum(axis=0) @ self.fits)

    @cached_property
    def exists(self) -> float:
        """The probability that anything in view is meant."""
        exists = equation.exists(float(self.fit), self.situation.vocabulary.none_threshold)
        return min(exists, EVEN) if self.is_guess else exists

    @cached_property
    def is_guess(self) -> bool:
        """That the others do not fit is no evidence for an object that was not measured."""
        situation, best = self.situation, int(self.shares.argmax())
        return any(
            situation.is_measured(claim.kind)
            and situation.lacks(situation.vocabulary.spaces[claim.kind].domain)[best].all()
            for claim in self.match.claims
            if not claim.landmarks
        )

    @property
    def has_aside(self) -> bool:
        return any(aside.claims for aside in self.found.asides[self.reading])

    @property
    def is_doubtful(self) -> bool:
        """Whether the words fit so poorly that something else may be meant."""
        return self.exists < FIRM

    @property
    def stands_out(self) -> bool:
        return bool(self.shares.max() >= self.situation.vocabulary.ok_threshold)

    @property
    def is_sure(self) -> bool:
        return self.stands_out and not self.is_doubtful

    @cached_property
    def kin(self) -> list[int]:
        """The objects of the colour and kind named, whatever their size and place."""
        truths = (
            claim.truth ** (2 if len(sense.hypotheses) > 1 else 1)  # a new word's rival readings
            for claim in self.match.claims
            if claim.asserted and claim.uses and not claim.landmarks
            if (sense := claim.uses[0].term.attribute) and sense.role not in ("size", "place")
        )
        truth = reduce(np.minimum, truths, np.ones(self.situation.count))
        return np.flatnonzero(truth >= MEMBER * truth.max()).tolist()

    @property
    def unfitting(self) -> list[str]:
        return _unfitting(self.match, int(self.shares.argmax()))


def _unfitting(match: Match, best: int) -> list[str]:
    """The words that fit no object; failing those, the ones that the best object lacks."""
    asserted = [claim for claim in match.claims if claim.asserted]
    nowhere = [claim for claim in asserted if claim.truth.max() < _FITS]
    words: list[str] = []
    for claim in nowhere or [claim for claim in asserted if claim.truth[best] < _FITS]:
        absent = [
            word for each in claim.landmarks for word in _unfitting(each, int(each.shares.argmax()))
        ]
        words += absent or [use.term.text for use in claim.uses]
    return list(dict.fromkeys(words))
