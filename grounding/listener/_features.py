"""The features by which a claim scores objects. To add one, write one more function here.

A feature takes a claim and gives a number for each object, or None where it has nothing to say.
Training, `--explain` and the lexicon's file know it by the function's name.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grounding.listener._claims import BETWEEN, THAN, Claim

Function = Callable[[Claim], np.ndarray | None]

_HEDGED = 0.7  # of the plain weight, for "reddish" and "roughly left"


@dataclass(frozen=True)
class Feature:
    name: str
    compute: Function
    defaults: dict[str, float]
    loosely: float

    def default(self, role: str, mode: str) -> float:
        """The weight in a lexicon that stores none, for a word of this role used in this mode."""
        degree = mode.removeprefix("not").strip() or "plain"
        usual = self.defaults["usual"]
        if degree in ("plain", "hedge"):
            return self.defaults.get(role, usual) * (_HEDGED if degree == "hedge" else 1)
        case = "shade" if role == "color" and degree != "ordinal" else degree
        return self.defaults.get(case, self.defaults.get("graded", usual))


FEATURES: list[Feature] = []


def feature(
    usual: float, *, loosely: float = 1.0, **special: float
) -> Callable[[Function], Function]:
    """Register a feature with its default weights.

    `special` gives them for a plain word of one role (color, size, noun, place, relation, person,
    number), for one degree (more, most, less, relatively, ordinal), for a compared colour (shade),
    or for all other degrees (graded). The defaults suit careful requests, and training on free
    speech starts from `loosely` times them.
    """

    def register(function: Function) -> Function:
        FEATURES.append(Feature(function.__name__, function, {"usual": usual, **special}, loosely))
        return function

    return register


@feature(0.8, color=0.55, size=0.4, noun=0.25, place=0.2, person=0, number=0, graded=0, shade=0.25)
def truth(claim: Claim) -> np.ndarray | None:
    """The word's applicability against the scene's mean, as a careful speaker uses it."""
    return _log_ratio(claim, claim.applicability, _base_rate(claim), floor=0.002)


@feature(
    0.4, color=0.1, size=0.5, noun=0.3, place=0.3, person=0, number=0.7,
    graded=0.1, more=0.2, ordinal=0, shade=0,
)  # fmt: skip
def gist(claim: Claim) -> np.ndarray | None:
    """The same as a careless speaker uses it: a word that does not apply costs little."""
    return _log_ratio(claim, claim.applicability, _base_rate(claim), floor=0.1)


@feature(
    0, size=0.15, place=0.15, person=0.7,
    most=1.3, ordinal=1.3, more=0.9, less=0.9, relatively=0.3, shade=0.5,
)  # fmt: skip
def extreme(claim: Claim) -> np.ndarray | None:
    """Being the most so, or at the ordinal's place, among the objects that fit the other words."""
    return _log_ratio(claim, claim.extreme, _members_mean(claim, claim.extreme), floor=0.02)


@feature(0, place=0.6, person=0.6, most=0.1, more=0.2, relatively=1.0)
def within(claim: Claim) -> np.ndarray | None:
    """A region taken within the objects that fit the other words: "the left red one"."""
    return _log_ratio(claim, claim.within, _members_mean(claim, claim.within), floor=0.03)


@feature(0, size=0.7, color=0.7, place=0.5, relation=1.0, graded=0, loosely=0.3)
def foremost(claim: Claim) -> np.ndarray | None:
    """The same for a plain word, by a margin that anyone would see: "the big one" of two is the
    bigger, and "left of the ball" is the nearest on that side."""
    return _log_ratio(claim, claim.foremost, _members_mean(claim, claim.foremost), floor=0.02)


@feature(0, color=1.2, noun=0.9, shade=0.3, loosely=0.35)
def naming(claim: Claim) -> np.ndarray | None:
    """How good a name a colour or shape word is, whatever the light, and against other names."""
    usual = 0.0 if claim.naming is None else claim.naming.sum() / len(claim.naming)
    return _log_ratio(claim, claim.naming, usual, floor=0.02)


@feature(1.5, graded=0, shade=0)
def uniqueness(claim: Claim) -> np.ndarray | None:
    """Of a taught word: whoever says "the blicket" expects one object to fit, which favours the
    hypotheses under which only one does."""
    sense = claim.uses[0].term.attribute if claim.mode == "plain" and claim.uses else None
    if sense is None or len(sense.hypotheses) < 2 or claim.kind != sense.group or claim.landmarks:
        return None
    situation, held = claim.situation, claim.situation.mixture(sense)
    applies = np.array([situation.product(each.fields, claim.uses[0].aspect) for each in held])
    before = np.array([each.probability for each in held])
    # Once for the chance of there being so few, and once for being the one meant among them.
    after = before / np.maximum(1, applies.sum(axis=1)) ** 2
    return np.log((after @ applies / after.sum() + 0.02) / (before @ applies + 0.02))


def _log_ratio(
    claim: Claim, values: np.ndarray | None, usual: float, floor: float
) -> np.ndarray | None:
    """ln((value + floor) / (usual + floor)), shared among words that are denied together."""
    if values is None:
        return None
    ratio = np.log(values + floor)
    ratio -= math.log(usual + floor)
    denied = claim.uses[0].denied if claim.uses and claim.kind not in (BETWEEN, THAN) else ()
    return ratio / len(denied) if denied else ratio


def _base_rate(claim: Claim) -> float:
    if claim.base_rate is not None or claim.applicability is None:
        return claim.base_rate or 0.0
    return claim.applicability.sum() / len(claim.applicability)


def _members_mean(claim: Claim, values: np.ndarray | None) -> float:
    return 0.0 if values is None else claim.members @ values / claim.members.sum()
