"""The examples as learning sees them: words reduced to stems, and scenes measured once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from grounding._example import Example
from grounding.association._units import candidate_units, find_units
from grounding.meaning import View
from grounding.parsing import COMMA, STOP, Vocabulary

_SHARED_SENTENCE = 0.02  # a sentence of more scenes than this share recurs by chance


class Corpus:
    """`entries` are the stems, then the multi-word units that are worth a test."""

    def __init__(self, examples: Sequence[Example], start: Vocabulary) -> None:
        self.examples = [each for each in examples if each.scene.objects and each.text.strip()]
        # By identity: two recordings may use the same scene id.
        numbers: dict[int, int] = {}
        self.scene_of = [numbers.setdefault(id(e.scene), len(numbers)) for e in self.examples]
        self.views = list({id(e.scene): View(e.scene) for e in self.examples}.values())

        self.grammar, self.fillers = start.grammar, start.fillers
        said = [start.grammar.split(each.text) for each in self.examples]
        self.forms = Counter(word for words in said for word in set(words) - {STOP, COMMA})
        self.stem_of = _stems(self.forms, start)
        self.sentences = [[self.stem_of.get(word, word) for word in words] for words in said]
        stems = sorted(set(self.stem_of.values()))
        self.units = candidate_units(self.sentences)
        self.entries = [*stems, *self.units]
        self.index = {entry: number for number, entry in enumerate(self.entries)}
        self.held = [self.entries_in(sentence) for sentence in self.sentences]
        self.holders: list[list[int]] = [[] for _ in self.entries]  # examples, by entry
        for number, held in enumerate(self.held):
            for entry in held:
                self.holders[entry].append(number)
        self.counts = np.array([len(holders) for holders in self.holders], int)

    def entries_in(self, words: Sequence[str]) -> list[int]:
        found = (*words, *find_units(words, self.units))
        return sorted({self.index[entry] for entry in found if entry in self.index})

    def tally(self, rows: Sequence[Iterable[tuple[Sequence[int], float]]]) -> sparse.csr_array:
        """Entries × rows, from each row's weighted lists of entries."""
        cells = [(n, row, w) for row, lists in enumerate(rows) for held, w in lists for n in held]
        entries, columns, weights = np.array(cells, float).reshape(-1, 3).T
        shape = (len(self.entries), len(rows))
        return sparse.csr_array((weights, (entries.astype(int), columns.astype(int))), shape)

    @cached_property
    def family_of(self) -> list[int]:
        """For each scene, the first of the scenes that were told the very same rare sentences.

        One sentence said of several scenes is one piece of evidence.
        """
        told: defaultdict[int, set[tuple[str, ...]]] = defaultdict(set)
        for scene, sentence in zip(self.scene_of, self.sentences, strict=True):
            told[scene].add(tuple(word for word in sentence if word not in (STOP, COMMA)))
        talks = [frozenset(told[scene]) for scene in range(len(self.views))]
        sizes = Counter(talks)
        first: dict[frozenset[tuple[str, ...]], int] = {}
        return [
            first.setdefault(talk, scene) if sizes[talk] <= _SHARED_SENTENCE * len(talks) else scene
            for scene, talk in enumerate(talks)
        ]

    @cached_property
    def repeats(self) -> np.ndarray:
        """For each example, how many point at the same object of the same scene."""
        pointed = list(zip(self.scene_of, (each.target for each in self.examples), strict=True))
        counts = Counter(pointed)
        return np.array([1 if target is None else counts[s, target] for s, target in pointed])


def _stems(forms: Mapping[str, int], start: Vocabulary) -> dict[str, str]:
    """A word is a form of another only if that other is heard too, or is known."""
    grammar = start.grammar

    def is_word(word: str) -> bool:
        return (word in forms or start.has_meaning(word)) and not grammar.classes_of(word)

    def stem(word: str) -> str:
        for _ in range(2):
            if start.has_meaning(word) or grammar.classes_of(word) or word in start.fillers:
                break
            shorter, degree = grammar.stem(word, is_word) or (word, "")
            if not (degree and shorter in start.fillers):  # "upper" is not more "up"
                word = shorter
        return word

    return {word: stem(word) for word in forms}
