"""Telling from their meanings that two clusters are one word, as when two people say it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon
    from sensors import Scene

_SAME_MEANING = 0.8  # correlation of two fields over the objects seen


def synonyms(lexicon: Lexicon, words: Iterable[str], scenes: Sequence[Scene]) -> dict[str, str]:
    """For each word that means the same as an earlier one, the earliest such word.

    Two words mean the same if the tests tie them to one sensor group, and their fields rise and
    fall together over the objects of the scenes.
    """
    by_group: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for word in words:
        if word in lexicon.words and (group := lexicon.words[word].group):
            values = np.concatenate([_field_values(lexicon, word, scene) for scene in scenes])
            if np.ptp(values) > 0:
                by_group[group][word] = values
    earliest: dict[tuple[str, int], str] = {}
    renamed = {}
    for group, fields in by_group.items():
        if len(fields) > 1:
            tree = linkage(np.array(list(fields.values())), "average", "correlation")
            for word, meaning in zip(
                fields, fcluster(tree, 1 - _SAME_MEANING, "distance"), strict=True
            ):
                if (first := earliest.setdefault((group, meaning), word)) != word:
                    renamed[word] = first
    return renamed


def _field_values(lexicon: Lexicon, word: str, scene: Scene) -> np.ndarray:
    field = lexicon.field(word, scene)
    if field is None:
        return np.zeros(0)
    return np.nan_to_num(field if field.ndim == 1 else field[~np.eye(len(field), dtype=bool)])
