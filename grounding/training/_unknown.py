"""Learning whether the words that a lexicon does not know tend to matter."""

from collections.abc import Sequence
from dataclasses import replace

from grounding._example import Example
from grounding.listener import SURE, Situation, interpret_text
from grounding.meaning import View
from grounding.parsing import Setting, Vocabulary, read_request

_MOST_TRIED = 150  # utterances, which give the share to about three points
_PRIOR_MISTAKES = 3  # so that a few lucky answers forgive nothing


def with_harmless_unknown(vocabulary: Vocabulary, examples: Sequence[Example]) -> Vocabulary:
    """Words too rare to be learned stand in for those that later speakers will bring."""
    tried = sure = right = 0
    for example in examples:
        if example.target is None or not read_request(vocabulary, example.text, Setting()).unknown:
            continue
        situation = Situation(vocabulary, View(example.scene), example.listener)
        shares = interpret_text(situation, example.text).joint().sum(axis=0)
        sure += int(shares.max() >= SURE)
        right += int(shares[example.target] >= SURE)
        if (tried := tried + 1) == _MOST_TRIED:
            break
    if sure < _PRIOR_MISTAKES:
        return vocabulary
    return replace(vocabulary, harmless_unknown=round(right / (sure + _PRIOR_MISTAKES), 3))
