"""Fitting the three scorers on drawn tables. No photograph and no corpus is read."""

from collections.abc import Callable

import numpy as np

from sensors._fitting._examples import (
    context_examples,
    drawn_lesson,
    joining_examples,
    object_examples,
)
from sensors._fitting._training import fit_scorer
from sensors._scorer import Scorers

PICTURES = 8000  # whose regions take 2 GB
# The borders that come up depend on the scorer that joins, so it is fitted, run on further
# pictures and fitted again. A row holds the first and last picture, and the steps of the fit.
_JOINING_PASSES = ((0, 1000, 3000), (1000, 3000, 8000), (3000, 6500, 35_000))
_ALONE_STEPS, _CONTEXT_STEPS = 18_000, 16_000
_HIDDEN = (48, 24)  # units; these two scorers weigh thousands of borders and regions a frame
_CONTEXT_HIDDEN = (96, 48)  # this one weighs only a shortlist
_DRAWING_SHARE = 60  # percent of the time


def fit_scorers(seed: int, progress: Callable[[int, int], None]) -> Scorers:
    """The tables are always the same. The seed picks examples of them, and the starting weights."""
    rng, lessons = np.random.default_rng(seed), []
    for number in range(PICTURES):
        lessons.append(drawn_lesson(number))
        progress(_DRAWING_SHARE * number // PICTURES, 100)

    joining, examples = None, []
    for start, stop, steps in _JOINING_PASSES:
        examples.append(joining_examples(lessons[start:stop], joining, rng))
        cues, truths = map(np.concatenate, zip(*examples, strict=True))
        joining = fit_scorer(cues, truths, _HIDDEN, steps, rng)
    assert joining is not None
    progress((_DRAWING_SHARE + 100) // 2, 100)
    cues, truths = object_examples(lessons[PICTURES // 3 :], joining, rng)
    alone = fit_scorer(cues, truths, _HIDDEN, _ALONE_STEPS, rng)
    cues, truths = context_examples(lessons, joining, alone)
    return Scorers(joining, alone, fit_scorer(cues, truths, _CONTEXT_HIDDEN, _CONTEXT_STEPS, rng))
