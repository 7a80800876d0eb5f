"""How far each speaker's utterances count. One who misleads the listener should not teach it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

_FEWEST_SPEAKERS = 5  # among whom one can stand out
_IMAGINED = 10  # faithful utterances that each speaker is credited with, so a few slips cost little
# Shares of stray utterances beyond the usual: up to which a speaker may only be hard to follow,
# and from which the speaker counts nothing.
_EXCUSED, _USELESS = 0.2, 0.45
_STEPS = 30  # of EM


class Attempt(NamedTuple):
    """How the listener fared with one utterance."""

    speaker: str
    chance: float  # that it gave the target
    objects: int


def trust_in_speakers(attempts: Iterable[Attempt]) -> dict[str, float]:
    """From 0 to 1. Speakers are set against the median one, since a listener that has yet to
    learn misunderstands them all."""
    by_speaker = defaultdict(list)
    for each in attempts:
        by_speaker[each.speaker].append(each.chance * each.objects)
    if len(by_speaker) < _FEWEST_SPEAKERS:
        return {}
    strays = np.array([_stray_share(np.array(each)) for each in by_speaker.values()])
    trust = np.interp(strays - np.median(strays), (_EXCUSED, _USELESS), (1, 0))
    return dict(zip(by_speaker, trust.tolist(), strict=True))


def _stray_share(ratios: np.ndarray) -> float:
    """The share of targets that luck explains. `ratios` are their chances over that of a guess."""
    share = 0.5
    for _ in range(_STEPS):
        responsibilities = share / (share + (1 - share) * ratios + 1e-12)
        share = float(responsibilities.sum()) / (len(ratios) + _IMAGINED)
    return share
