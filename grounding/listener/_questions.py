"""Wording the listener's questions, and the objects and words that they name."""

from collections.abc import Iterable, Sequence

import numpy as np

from grounding.listener._describing import Speaker, understood
from grounding.listener._situation import Situation
from grounding.meaning import POSITION
from grounding.parsing import Grammar

_MOST_OPTIONS = 3
_MOST_DESCRIBED = 4  # objects in one sentence; more are given by their ids


def options(situation: Situation, rivals: Sequence[int]) -> list[tuple[str, int]]:
    """Words that tell the likeliest rivals from all the others, each with its object."""
    offered = list(rivals[:_MOST_OPTIONS])
    speaker = Speaker(situation, situation.mask(rivals), offered)
    if situation.is_measured(POSITION.name):
        offered.sort(key=lambda index: situation.pixels[index, 0])
    texts = [
        next(speaker.by_qualities(index), None) or next(speaker.by_place(index, ()), None)
        for index in offered
    ]
    return [
        (text if text and texts.count(text) == 1 else _by_id(situation, index), index)
        for text, index in zip(texts, offered, strict=True)
    ]


def which_of(grammar: Grammar, texts: Sequence[str]) -> str:
    """Such as "the left one or the right one?"."""
    return grammar.say.question.format(first=", ".join(texts[:-1]), last=texts[-1])


def named(situation: Situation, objects: Sequence[int]) -> str:
    """Such as "the red one and the small cube"."""
    speaker = Speaker(situation, np.ones(situation.count, bool), objects)
    is_short = len(objects) <= _MOST_DESCRIBED
    texts = [(is_short and understood(speaker, i)) or _by_id(situation, i) for i in objects]
    wordless = speaker.phrase([])
    texts = [
        _by_id(situation, index) if text == wordless or texts.count(text) > 1 else text
        for text, index in zip(texts, objects, strict=True)
    ]
    return _listed(situation.vocabulary.grammar, texts)


def quoted(grammar: Grammar, words: Iterable[str]) -> str:
    return _listed(grammar, [grammar.reason("quoted", word=word) for word in words])


def _listed(grammar: Grammar, texts: Sequence[str]) -> str:
    if len(texts) < 2:
        return "".join(texts)
    return grammar.reason("list", first=", ".join(texts[:-1]), last=texts[-1])


def _by_id(situation: Situation, index: int) -> str:
    return f"#{situation.view.scene.objects[index].id}"
