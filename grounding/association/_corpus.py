"""The examples as learning sees them: words reduced to stems, and scenes measured once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from scipy import sparse

from grounding._example import Example
from grounding.association._discovery import Splitter, discovered_words
from grounding.association._own_words import own_words
from grounding.association._units import candidate_units, find_units
from grounding.meaning import View
from grounding.parsing import COMMA, STOP, Vocabulary

_SMALL = 400  # utterances, in which a word is heard too seldom to stand out from much noise
_SHARED_SENTENCE = 0.02  # a sentence of more scenes than this share recurs by chance
_VARIANTS = 4  # sentences that differ in one word alone, from which they are a frame with a slot
_STOCK_SHARE = 0.3  # of the different sentences that must fill slots for the talk to be formulaic


class Corpus:
    """`entries` are the stems, then the multi-word units that are worth a test."""

    def __init__(
        self, examples: Sequence[Example], start: Vocabulary, splitter: Splitter | None = None
    ) -> None:
        self.examples = [each for each in examples if each.scene.objects and each.text.strip()]
        self._index_scenes()
        pointed = list(zip(self.scene_of, (each.target for each in self.examples), strict=True))
        times = Counter(pointed)
        # For each example, how many point at the same object of the same scene.
        self.repeats = np.array([1 if at is None else times[scene, at] for scene, at in pointed])

        self.grammar, self.fillers = start.grammar, start.fillers
        texts = [each.text for each in self.examples]
        known = discovered_words(texts, start, splitter)
        said = [start.grammar.split(text, known) for text in texts]
        self.forms = Counter(word for words in said for word in set(words) - {STOP, COMMA})
        self.stem_of = _stems(self.forms, start)
        self.sentences = [[self.stem_of.get(word, word) for word in words] for words in said]
        stems = sorted(set(self.stem_of.values()))
        self.units = candidate_units(self.sentences)
        self.entries = [*stems, *self.units]
        self.index = {entry: number for number, entry in enumerate(self.entries)}
        self.held = [self.entries_in(sentence) for sentence in self.sentences]
        # A small corpus leans on its language file, where a large one can let the data speak.
        self.has_only_grammar = bool(start.grammar.cues) and not start.names_colors
        self.is_guided = self.has_only_grammar and len(said) < _SMALL
        self.own = self.held  # the entries that may be about the target
        if self.is_guided:
            self.own = [
                self.entries_in(
                    [
                        w if keeps else STOP
                        for w, keeps in zip(stems, own_words(words, self.grammar), strict=True)
                    ]
                )
                if example.target is not None
                else held
                for example, words, stems, held in zip(
                    self.examples, said, self.sentences, self.held, strict=True
                )
            ]
        self.holders: list[list[int]] = [[] for _ in self.entries]  # examples, by entry
        for number, held in enumerate(self.held):
            for entry in held:
                self.holders[entry].append(number)
        self.counts = np.array([len(holders) for holders in self.holders], int)

    def _index_scenes(self) -> None:
        # By identity: two recordings may use the same scene id.
        numbers: dict[int, int] = {}
        self.scene_of = [numbers.setdefault(id(e.scene), len(numbers)) for e in self.examples]
        self.views = [
            View(scene) for scene in {id(e.scene): e.scene for e in self.examples}.values()
        ]
        # Where each scene starts among all the corpus's objects, and where the last one ends.
        self.first_objects = np.cumsum([0, *(view.count for view in self.views)])
        # Each example's target and landmark; −1 where it has none.
        pairs = ((each.target, each.landmark) for each in self.examples)
        self.pointed = np.array([-1 if at is None else at for pair in pairs for at in pair], int)
        self.pointed = self.pointed.reshape(-1, 2)

    def with_scenes(self, examples: Sequence[Example]) -> Self:
        """The same utterances, in the same order, said of these examples' scenes."""
        other = copy(self)
        other.examples = list(examples)
        other._index_scenes()
        for name in ("rgb", "family_of"):
            vars(other).pop(name, None)
        return other

    @cached_property
    def rgb(self) -> np.ndarray:
        """Of each object, scene after scene."""
        return np.vstack([view.rgb for view in self.views])

    @cached_property
    def is_function_word(self) -> np.ndarray:
        """For each entry, whether the language file lists it, or a part of it."""
        listed = self.grammar.is_listed
        return np.array([any(map(listed, entry.split())) for entry in self.entries], bool)

    def entries_in(self, words: Sequence[str]) -> list[int]:
        found = (*words, *find_units(words, self.units))
        return sorted({self.index[entry] for entry in found if entry in self.index})

    def tally(self, rows: Sequence[Iterable[tuple[Sequence[int], float]]]) -> sparse.csr_array:
        """Entries × rows, from each row's weighted lists of entries."""
        lists = [(row, held, weight) for row, each in enumerate(rows) for held, weight in each]
        sizes = np.array([len(held) for _, held, _ in lists], int)
        entries = np.fromiter(chain.from_iterable(held for _, held, _ in lists), int)
        columns = np.repeat(np.array([row for row, _, _ in lists], int), sizes)
        weights = np.repeat([weight for _, _, weight in lists], sizes)
        return sparse.csr_array((weights, (entries, columns)), (len(self.entries), len(rows)))

    @cached_property
    def family_of(self) -> list[int]:
        """For each scene, the first of the scenes that were told the very same rare sentences.

        One sentence said of several scenes is one piece of evidence. That does not hold of a stock
        sentence, such as "look at the …", which recurs because people have few ways to say a thing.
        """
        told: defaultdict[int, set[tuple[str, ...]]] = defaultdict(set)
        for scene, sentence in zip(self.scene_of, self.sentences, strict=True):
            told[scene].add(tuple(word for word in sentence if word not in (STOP, COMMA)))
        talks = [frozenset(told[scene]) for scene in range(len(self.views))]
        sizes = Counter(talks)
        stock = _stock_sentences(set().union(*talks)) if len(sizes) < len(talks) else set()

        def is_stock(talk: frozenset[tuple[str, ...]]) -> bool:
            return (len(talk) == 1 and talk <= stock) or sizes[talk] > _SHARED_SENTENCE * len(talks)

        first: dict[frozenset[tuple[str, ...]], int] = {}
        return [
            scene if sizes[talk] == 1 or is_stock(talk) else first.setdefault(talk, scene)
            for scene, talk in enumerate(talks)
        ]


def _stock_sentences(sentences: set[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Those that fill a frame's slot. In free talk a few do by chance, and none is then stock."""
    variants = Counter(frame for each in sentences for frame in _frames(each))
    stock = {s for s in sentences if any(variants[frame] >= _VARIANTS for frame in _frames(s))}
    return stock if len(stock) >= _STOCK_SHARE * len(sentences) else set()


def _frames(sentence: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The sentence with each word in turn left blank."""
    return [(*sentence[:at], "", *sentence[at + 1 :]) for at in range(len(sentence))]


def _stems(forms: Mapping[str, int], start: Vocabulary) -> dict[str, str]:
    """A word is a form of another only if that other is heard too, or is known. Of forms that
    agree, such as "rojo" and "rojas", the known or else the commonest one stands for all."""
    grammar = start.grammar

    def is_word(word: str) -> bool:
        is_open = word.isdecimal() or not grammar.classes_of(word)  # a numeral may be a name
        return is_open and (word in forms or start.has_meaning(word))

    def stem(word: str) -> str:
        for _ in range(2):
            if start.has_meaning(word) or grammar.classes_of(word) or word in start.fillers:
                break
            shorter, degree = grammar.stem(word, is_word) or (word, "")
            if shorter in (agreeing := list(filter(is_word, grammar.agreeing(word)))):
                shorter = min(
                    (word, *agreeing), key=lambda w: (not start.has_meaning(w), -forms.get(w, 0), w)
                )
            if not (degree and shorter in start.fillers):  # "upper" is not more "up"
                word = shorter
        return word

    return {word: stem(word) for word in forms}
