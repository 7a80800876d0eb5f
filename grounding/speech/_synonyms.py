"""Telling from the scenes that two clusters are one word, as when two people say it.

Each cluster is tried with the field of every grounded word. The evidence for a field is the log of
how much better it fits the objects spoken of than objects at large, summed over the scenes. For a
cluster that has nothing to do with the field, the ratio has a mean of 1, so by Markov's inequality
the evidence exceeds log(1/α) with a chance of α at most.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from grounding._example import Example

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon

_FALSE_MERGES = 0.05  # chance of merging any cluster that means something else, or nothing
_NEARLY_AS_WELL = 0.75  # of the evidence for a word's own field, which was fitted to its uses
_SLIP = 0.1  # share of words that are misheard, or about another object
_MOST_EXAMPLES = 2000


class _Use(NamedTuple):
    scene: str
    before: Sequence[str]  # the other words, nearest first
    after: Sequence[str]


def synonyms(lexicon: Lexicon, words: Iterable[str], examples: Sequence[Example]) -> dict[str, str]:
    """For each of the words whose uses a grounded one's field explains, that word.

    Of two grounded words, the rarer gives way.
    """
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    uses: dict[str, list[_Use]] = {word: [] for word in words}
    for example in examples:
        said = example.text.split()
        for place, word in enumerate(said):
            if word in uses and example.scene.objects:
                uses[word].append(_Use(example.scene_id, said[:place][::-1], said[place + 1 :]))
    fields = _Fields(lexicon, uses, examples)
    enough = np.log(max(1, len(uses) * len(fields.usual)) / _FALSE_MERGES)
    renamed: dict[str, str] = {}
    standing: list[str] = []
    for word in sorted(uses, key=lambda word: (word not in fields.usual, -len(uses[word]))):
        own = fields.evidence(word, uses[word]) if word in fields.usual else 0
        rivals = [(fields.evidence(other, uses[word]), other) for other in standing]
        evidence, best = max(rivals, default=(0, ""))
        # A word that the tests have tied to the same group needs no second proof of that.
        is_proven = own > 0 and fields.groups[word] == fields.groups.get(best)
        if evidence > max(0 if is_proven else enough, _NEARLY_AS_WELL * own):
            renamed[word] = best
        elif word in fields.usual:
            standing.append(word)
    return renamed


class _Fields:
    """The fields of the words that passed the significance tests, over every scene."""

    def __init__(self, lexicon: Lexicon, words: Iterable[str], examples: Sequence[Example]):
        scenes = {each.scene_id: each.scene for each in examples if each.scene.objects}
        self.sizes = {name: len(scene.objects) for name, scene in scenes.items()}
        self.groups = {w: lexicon.words[w].group for w in words if w in lexicon.words}
        self.values: dict[tuple[str, str], np.ndarray] = {}
        self.usual: dict[str, float] = {}  # each field's mean
        for word in filter(self.groups.get, self.groups):
            means = []
            for name, scene in scenes.items():
                field = lexicon.field(word, scene)
                if field is not None and field.shape != (1, 1):
                    self.values[word, name] = field = np.nan_to_num(field)
                    means.append(self._expected(field, _Use(name, (), ()), word))
            if any(means):
                self.usual[word] = float(np.mean(means))

    def evidence(self, word: str, uses: Sequence[_Use]) -> float:
        """In nats. The uses in one scene are not independent, and count as one."""
        by_scene = defaultdict(list)
        for use in uses:
            if (field := self.values.get((word, use.scene))) is not None:
                ratio = self._expected(field, use, word) / self.usual[word]
                by_scene[use.scene].append(np.log(_SLIP + (1 - _SLIP) * ratio))
        return sum(sum(logs) / len(logs) for logs in by_scene.values())

    def _expected(self, field: np.ndarray, use: _Use, word: str) -> float:
        """The field at the object, or pair of objects, that the neighbouring words pick out."""
        if field.ndim == 1:
            phrase = (*self._phrase(use.before, use.scene), *self._phrase(use.after, use.scene))
            others = (other for other in phrase if self.groups[other] != self.groups[word])
            return float(field @ self._referents(others, use.scene))
        figure, landmark = (
            self._referents(self._phrase(side, use.scene, past_fillers=True), use.scene)
            for side in (use.before, use.after)
        )
        pairs = np.outer(figure, landmark) * (1 - np.eye(len(field)))
        return float((field * pairs).sum() / pairs.sum())

    def _phrase(
        self, words: Iterable[str], scene: str, past_fillers: bool = False
    ) -> Iterator[str]:
        """The first run of words that describe single objects."""

        def describes(word: str) -> bool:
            return (word, scene) in self.values and self.values[word, scene].ndim == 1

        if past_fillers:
            words = dropwhile(lambda word: not describes(word), words)
        return takewhile(describes, words)

    def _referents(self, phrase: Iterable[str], scene: str) -> np.ndarray:
        chances = np.ones(self.sizes[scene])
        for word in phrase:
            chances = chances / chances.sum() * (self.values[word, scene] + _SLIP)
        return chances / chances.sum()
