"""An utterance in a scene: the joint chance of each reading and each target."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grounding.meaning import POSITION, Sense, Vocabulary
from grounding.reference._parser import parse
from grounding.reference._phrases import Reading, Use
from grounding.reference._scoring import Scored, Scorer
from grounding.reference._situation import Situation
from grounding.reference._terms import Term, read_terms

# How much it speaks for a reading that its landmarks and its asides describe real objects.
COHERENCES = {"coherence:landmarks": 0.8, "coherence:asides": 0.8}
_NEGLIGIBLE = 0.02  # the chance of a reading that is not worth learning from
_MISPLACED_LANDMARK = 0.02  # the chance left to the others when somebody pointed at the landmark


class Mention(NamedTuple):
    """A use of a word, and the objects or the pairs that it was probably about."""

    use: Use
    is_relation: bool
    chances: np.ndarray  # sums to the chance of the reading
    place: float = 0.5  # within its phrase


@dataclass(frozen=True)
class Interpretation:
    terms: list[Term]
    readings: list[Reading]
    targets: list[Scored]
    asides: list[list[Scored]]
    coherences: np.ndarray  # readings × COHERENCES
    log_odds: np.ndarray  # readings × objects

    def joint(self, target: int | None = None) -> np.ndarray:
        """Readings × objects, summing to 1; given the target if it is known."""
        log_odds = self.log_odds
        if target is not None:
            log_odds = np.where(np.arange(log_odds.shape[1]) == target, log_odds, -np.inf)
        odds = np.exp(log_odds - log_odds.max())
        return odds / odds.sum()

    def fit(self) -> float:
        """How true the utterance is of the object that it fits best, from 0 to 1."""
        fits = [scored.fit.max() if scored.findings else 0 for scored in self.targets]
        return float(self.joint().sum(axis=1) @ fits)

    def mentions(self, target: int | None, landmark: int | None) -> Iterator[Mention]:
        for chances, scored, asides in zip(
            self.joint(target), self.targets, self.asides, strict=True
        ):
            if (total := chances.sum()) > _NEGLIGIBLE:
                yield from _mentions(scored, chances, landmark)
                for aside in asides:
                    yield from _mentions(aside, total * aside.shares, None)


def interpret(situation: Situation, text: str, among: np.ndarray | None = None) -> Interpretation:
    """Read the text in a scene that has objects. `among` weighs the candidates beforehand."""
    vocabulary = situation.vocabulary
    terms = read_terms(vocabulary, text, situation.is_measured)
    readings = parse(
        vocabulary,
        terms,
        has_positions=situation.is_measured(POSITION),
        opposite=situation.listener == "opposite",
    )
    scorer = Scorer(situation)
    targets = [scorer.score(reading.target, among) for reading in readings]
    asides = [[scorer.score(aside) for aside in reading.asides] for reading in readings]
    coherences = np.array(
        [
            (target.landmark_coherence, sum(o.coherence + o.landmark_coherence for o in others))
            for target, others in zip(targets, asides, strict=True)
        ]
    )
    weights = [weight + vocabulary.habits.get(name, 0.0) for name, weight in COHERENCES.items()]
    priors = coherences @ weights + [reading.log_prior for reading in readings]
    log_odds = np.array([target.scores for target in targets]) + priors[:, None]
    return Interpretation(terms, readings, targets, asides, coherences, log_odds)


def target_senses(vocabulary: Vocabulary, text: str) -> list[Sense]:
    """The senses that the likeliest reading affirms of its target, whatever the scene."""
    reading = parse(vocabulary, read_terms(vocabulary, text), has_positions=True, opposite=False)[0]
    affirmed = (use.term for use in reading.target.uses if not use.denied and not use.degree)
    return [term.attribute for term in affirmed if term.attribute]


def _mentions(scored: Scored, chances: np.ndarray, landmark: int | None) -> Iterator[Mention]:
    for at, finding in enumerate(scored.findings):
        if finding.cue.mode == "ordinal":
            continue  # the third from the left need not be on the left
        if finding.pairs is not None:
            shares = finding.landmarks[0].shares
            if landmark is not None:
                shares = shares * np.where(
                    np.arange(len(shares)) == landmark, 1, _MISPLACED_LANDMARK
                )
            pairs = (finding.pairs + 0.01) * (shares + 1e-12)
            np.fill_diagonal(pairs, 0)
            pairs *= (chances / (pairs.sum(axis=1) + 1e-30))[:, None]
            for use in finding.uses:
                yield Mention(use, True, pairs.T if finding.inverted else pairs)
            yield from _mentions(finding.landmarks[0], pairs.sum(axis=0), None)
        elif finding.uses and not finding.landmarks and not finding.uses[0].person:
            yield Mention(finding.uses[0], False, chances, (at + 0.5) / len(scored.findings))
