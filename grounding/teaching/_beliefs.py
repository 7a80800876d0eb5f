"""What a taught word is believed to be about, and what would best settle it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from grounding.listener import Situation
from grounding.meaning import Sense

_WORTH_ASKING = 0.02  # nats that an answer must be expected to give


class Belief(NamedTuple):
    """The probability that a word is about these sensor groups, or names one very thing."""

    groups: tuple[str, ...]
    probability: float
    is_thing: bool = False


def belief(sense: Sense) -> list[Belief]:
    """Likeliest first."""
    shares: defaultdict[tuple[tuple[str, ...], bool], float] = defaultdict(float)
    for each in sense.hypotheses:
        shares[each.about] += each.probability
    found = [Belief(groups, share, is_thing) for (groups, is_thing), share in shares.items()]
    certain = [Belief(tuple(sorted(sense.groups)), 1.0)]
    return sorted(found, key=lambda each: -each.probability) or certain


def most_informative(situation: Situation, sense: Sense) -> int | None:
    """The object of which it would tell most to hear whether the word applies: the one with the
    greatest mutual information between that answer and the hypothesis."""
    if not sense.hypotheses or sense.main.domain.pairwise or not situation.count:
        return None
    shares = np.array([each.probability for each in sense.hypotheses])
    applies = np.array([situation.product(each.fields) for each in sense.hypotheses])
    gains = _entropy(shares @ applies) - shares @ _entropy(applies)
    return int(gains.argmax()) if gains.max() > _WORTH_ASKING else None


def _entropy(chance: np.ndarray) -> np.ndarray:
    chance = chance.clip(0, 1)
    return entr(chance) + entr(1 - chance)
