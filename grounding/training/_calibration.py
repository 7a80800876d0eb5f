"""The thresholds that the statuses go by, from utterances that were read with held-out fields."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grounding.listener import SURE
from grounding.parsing import Vocabulary

_NEARLY_NONE = 0.02  # of the training utterances that may come near to "none"
# The weights were fitted on the same utterances, so even the first is above the default.
_OK_THRESHOLDS = (0.86, 0.9, 0.95)
_PRECISION = 0.9
_PRIOR_MISTAKES = 3  # so that a few lucky answers forgive nothing
_FEWEST_SURE = 10  # answers, from which their record is worth keeping


class Confidence(NamedTuple):
    """The listener's probabilities for one utterance."""

    highest: float
    of_target: float


def with_none_threshold(vocabulary: Vocabulary, fits: Sequence[float]) -> Vocabulary:
    """Lower where these speakers' words often fit poorly."""
    if len(fits) < 1 / _NEARLY_NONE:
        return vocabulary
    threshold = np.clip(np.quantile(fits, _NEARLY_NONE) / 2, 1e-6, vocabulary.none_threshold)
    return replace(vocabulary, none_threshold=round(float(threshold), 6))


def with_ok_threshold(vocabulary: Vocabulary, answers: Sequence[Confidence]) -> Vocabulary:
    """The lowest at which enough of these speakers' sure answers are right."""
    highest, of_target = np.array(answers).T
    for threshold in _OK_THRESHOLDS:
        if (of_target >= threshold).sum() >= _PRECISION * (highest >= threshold).sum():
            break
    return replace(vocabulary, ok_threshold=threshold)


def with_harmless_unknown(vocabulary: Vocabulary, answers: Sequence[Confidence]) -> Vocabulary:
    """How often a sure answer is right in spite of an unknown word. Words too rare to be learned
    stand in for those that later speakers will bring."""
    sure = sum(each.highest >= SURE for each in answers)
    right = sum(each.of_target >= SURE for each in answers)
    if sure < _FEWEST_SURE:
        return vocabulary
    return replace(vocabulary, harmless_unknown=round(right / (sure + _PRIOR_MISTAKES), 3))
