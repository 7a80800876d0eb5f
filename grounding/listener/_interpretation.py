"""A description in a scene: the score of each reading and each object."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grounding.listener._claims import OTHER_KINDS, Match
from grounding.listener._equation import prior, softmax
from grounding.listener._matching import Matcher
from grounding.listener._situation import Situation
from grounding.meaning import Sense
from grounding.parsing import Description, Reading, Setting, Use, Vocabulary, read_request

_NEGLIGIBLE = 0.02  # the chance of a reading that is not worth learning from
_PLAUSIBLE = 1.5  # log odds behind the likeliest wording, within which a reading counts in full
_MISPLACED_LANDMARK = 0.02  # the chance left to the others when somebody pointed at the landmark


class Mention(NamedTuple):
    """A use of a word, and the objects or the pairs that it was probably about."""

    use: Use
    is_relation: bool
    responsibilities: np.ndarray  # they sum to the chance of the reading
    order: float = 0.5  # within its phrase


@dataclass(frozen=True)
class Interpretation:
    """The lists have one entry for each reading."""

    readings: Sequence[Reading]
    targets: list[Match]
    asides: list[list[Match]]
    coherences: list[dict[str, float]]  # the features of a reading that come from the scene
    scores: np.ndarray  # readings × objects

    def reading_features(self, number: int) -> dict[str, float]:
        return {**Counter(self.readings[number].moves), **self.coherences[number]}

    def joint(self, target: int | None = None) -> np.ndarray:
        """Readings × objects, summing to 1; given the target if it is known."""
        if target is None:
            return softmax(self.scores)
        return softmax(np.where(np.arange(self.scores.shape[1]) == target, self.scores, -np.inf))

    def fit(self) -> float:
        """How true the description is of the objects that it picks, from 0 to 1."""
        return float(self.joint().sum(axis=0) @ self.fits())

    def fits(self) -> np.ndarray:
        """How true it is of each object. That a far-fetched reading is true counts for little:
        "A left of B" is false where A is on the right, though "B left of A" would hold."""
        priors = np.array([reading.log_prior for reading in self.readings])
        plausible = np.exp(np.minimum(0, priors - priors.max() + _PLAUSIBLE))
        truths = np.array([match.fit * bool(match.claims) for match in self.targets])
        given_object = np.exp(self.scores - self.scores.max(axis=0))
        return plausible @ (given_object * truths) / given_object.sum(axis=0)

    def mentions(self, target: int | None, landmark: int | None) -> Iterator[Mention]:
        for chances, match, asides in zip(
            self.joint(target), self.targets, self.asides, strict=True
        ):
            if (total := chances.sum()) > _NEGLIGIBLE:
                yield from _mentions(match, chances, landmark)
                for aside in asides:
                    yield from _mentions(aside, total * aside.shares, None)


def interpret(
    situation: Situation, description: Description, among: np.ndarray | None = None
) -> Interpretation:
    """Score a description in a scene that has objects. `among` weighs the candidates beforehand."""
    matcher, readings = Matcher(situation), description.readings
    targets = [matcher.match(reading.target, among) for reading in readings]
    asides = [[matcher.match(aside) for aside in reading.asides] for reading in readings]
    coherences = [
        {
            "coherence:landmarks": target.landmark_coherence,
            "coherence:asides": sum(each.coherence + each.landmark_coherence for each in others),
        }
        for target, others in zip(targets, asides, strict=True)
    ]
    # The parser has already weighed each reading's moves.
    scores = [
        reading.log_prior + prior(situation.vocabulary, features) + target.scores
        for reading, features, target in zip(readings, coherences, targets, strict=True)
    ]
    return Interpretation(readings, targets, asides, coherences, np.array(scores))


def interpret_text(situation: Situation, text: str) -> Interpretation:
    """Of the objects that an utterance is first about."""
    request = read_request(situation.vocabulary, text, situation.setting)
    return interpret(situation, request.referent)


def target_senses(vocabulary: Vocabulary, text: str) -> list[Sense]:
    """The senses that the likeliest reading affirms of its target, whatever the scene."""
    reading = read_request(vocabulary, text, Setting()).referent.readings[0]
    affirmed = (use.term for use in reading.target.uses if not use.denied and not use.degree)
    return [term.attribute for term in affirmed if term.attribute]


def _mentions(match: Match, chances: np.ndarray, landmark: int | None) -> Iterator[Mention]:
    for at, claim in enumerate(match.claims):
        if claim.place:
            continue  # the third from the left need not be on the left
        if claim.pairs is not None:
            shares = claim.landmarks[0].shares
            if landmark is not None:
                shares = shares * np.where(
                    np.arange(len(shares)) == landmark, 1, _MISPLACED_LANDMARK
                )
            pairs = (claim.pairs + 0.01) * (shares + 1e-12)
            np.fill_diagonal(pairs, 0)
            pairs *= (chances / (pairs.sum(axis=1) + 1e-30))[:, None]
            for use in claim.uses:
                yield Mention(use, True, pairs.T if claim.inverted else pairs)
            yield from _mentions(claim.landmarks[0], pairs.sum(axis=0), None)
        elif claim.kind not in OTHER_KINDS and not claim.landmarks:
            yield Mention(claim.uses[0], False, chances, (at + 0.5) / len(match.claims))
