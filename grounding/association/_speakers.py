"""Keeping who speaks apart from what is meant.

A speaker has pet words, and also a table and a lamp. A test across speakers would take the lamp
for the meaning of those words.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from grounding.association._corpus import Corpus

_LEAST_SCENES = 5  # of one speaker; fewer have too few orders to be shuffled among themselves


def speaker_strata(corpus: Corpus, rows: Sequence[Sequence[int]]) -> list[int]:
    """A number for the speakers of each row's examples. Those with too few rows share the 0."""
    speakers = [frozenset(corpus.examples[number].speaker for number in row) for row in rows]
    frequent = (each for each, count in Counter(speakers).items() if count >= _LEAST_SCENES)
    numbers = {each: number for number, each in enumerate(frequent, 1)}
    return [numbers.get(each, 0) for each in speakers]


def levelled(points: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """The points less their speaker's offset, so that everyone's red falls into the same cells.
    An offset is shrunk as far as chance explains it (empirical Bayes)."""
    _, stratum_of, counts = np.unique(strata, return_inverse=True, return_counts=True)
    if len(counts) < 2:
        return points
    offsets = np.zeros((len(counts), points.shape[1]))
    np.add.at(offsets, stratum_of, points - points.mean(axis=0))
    offsets /= counts[:, None]
    chance = (points - offsets[stratum_of]).var(axis=0) / counts[:, None]
    real = np.maximum((offsets**2 - chance).mean(axis=0), 0)
    return (points - (offsets * real / (real + chance + 1e-12))[stratum_of]).astype(np.float32)
