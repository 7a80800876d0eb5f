"""Asking which object is meant."""

from collections.abc import Sequence

import numpy as np

from grounding.listener._describing import Speaker
from grounding.listener._situation import Situation
from grounding.meaning import POSITION


def question(situation: Situation, rivals: Sequence[int]) -> str:
    """The question that tells these objects apart, such as "the left one or the right one?"."""
    among = np.isin(np.arange(situation.count), rivals)
    speaker = Speaker(situation, among)
    if situation.is_measured(POSITION.name):
        rivals = sorted(rivals, key=lambda index: situation.pixels[index, 0])
    options = [
        next(speaker.by_qualities(index), None)
        or next(speaker.by_place(index, ()), None)
        or f"#{situation.view.scene.objects[index].id}"
        for index in rivals
    ]
    return speaker.say.question.format(first=", ".join(options[:-1]), last=options[-1])
