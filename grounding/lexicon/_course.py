"""A list of lessons as a lexicon, of which the significance tests have seen the first few.

The lexicon depends on the list and on that number alone, and not on how either came about. So a
replay that knows both gets the same lexicon, however long the tests took.
"""

import operator
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from threadpoolctl import threadpool_limits

import sensors
from grounding._errors import InputError
from grounding._example import Example
from grounding.lexicon._learner import Learner
from grounding.lexicon._lexicon import Lexicon, after_lesson, with_provisional
from grounding.teaching import confirmed, forgotten, untaught

_RECENT = 4  # stages that are all kept; of older ones, one is kept for each doubling of age


class Forgetting(NamedTuple):
    word: str


Item = Example | Forgetting


class Stage(NamedTuple):
    """The lexicon after some lessons, of which the first `tested` have been through the tests."""

    items: tuple[Item, ...]
    tested: int
    lexicon: Lexicon


def begins_with(items: Sequence[Item], first: Sequence[Item]) -> bool:
    return len(first) <= len(items) and all(map(operator.is_, first, items))


def shared_length(one: Sequence[Item], other: Sequence[Item]) -> int:
    """Of the run with which both begin."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a is not b)
    return next(differing, min(len(one), len(other)))


class Course:
    """Lessons taught one by one. It keeps some earlier stages, so that undo is quick too."""

    def __init__(self, start: Lexicon) -> None:
        self._first = Stage((), 0, start)
        self._stages: list[Stage] = []

    def reach(self, items: Sequence[Item]) -> Stage:
        """From the best-tested stage that leads there."""
        ways = [each for each in (self._first, *self._stages) if begins_with(items, each.items)]
        stage = max(ways, key=lambda each: (each.tested, len(each.items)))
        for item in items[len(stage.items) :]:
            stage = Stage((*stage.items, item), stage.tested, _after(stage.lexicon, item))
            self.keep(stage)
        return stage

    def keep(self, stage: Stage) -> None:
        by_age: dict[int, Stage] = {}
        for each in self._stages[:-_RECENT]:
            if begins_with(stage.items, each.items):
                by_age.setdefault((len(stage.items) - len(each.items)).bit_length(), each)
        self._stages = [*by_age.values(), *self._stages[-_RECENT:], stage]


class Examiner:
    """Runs the significance tests over lessons, which takes seconds."""

    def __init__(self, start: Lexicon, seed: int = 0) -> None:
        self._start, self._seed = start, seed
        self._untested, self._course = Course(start), Course(start)
        self._tested: tuple[Item, ...] = ()
        self._learner: tuple[tuple[Item, ...], Learner] | None = None  # as of the last forgetting
        self._learned: Sequence[Item] = ()  # since then

    def stage(self, items: Sequence[Item], tested: int) -> Stage:
        first = tuple(items[:tested])
        if not first:
            return self._untested.reach(items)
        if not (len(first) == len(self._tested) and begins_with(first, self._tested)):
            self._course = Course(self._start)
            self._course.keep(Stage(first, len(first), self._confirmed(first)))
            self._tested = first
        return self._course.reach(items)

    def batch(self, items: Sequence[Item]) -> Lexicon:
        """What batch learning alone makes of the lessons."""
        cut = max(
            (at + 1 for at, each in enumerate(items) if isinstance(each, Forgetting)), default=0
        )
        before, since = tuple(items[:cut]), items[cut:]
        with threadpool_limits(1, "blas"):  # so that replay rounds as the session did
            if not (
                self._learner
                and len(self._learner[0]) == cut
                and begins_with(before, self._learner[0])
            ):
                self._learner, self._learned = (before, self._learner_after(before)), ()
            learner, kept = self._learner[1], shared_length(since, self._learned)
            if not kept == len(since) == len(self._learned):
                added = [each for each in since[kept:] if isinstance(each, Example)]
                learner.extend(added, dropping=len(self._learned) - kept)
            self._learned = since
        return learner.lexicon

    def _learner_after(self, items: Sequence[Item]) -> Learner:
        """A forgotten word is struck from the lessons before it, which still teach the others."""
        start, examples = untaught(self._start._vocabulary), list[Example]()
        rows = dict(self._start.words)
        for item in items:
            if isinstance(item, Example):
                examples.append(item)
                continue
            start = forgotten(start, item.word)
            rows.pop(item.word, None)
            examples = [
                replace(each, text=self._without(item.word, each.text)) for each in examples
            ]
        learner = Learner(Lexicon(start, rows, self._start.sounds), seed=self._seed)
        learner.extend(examples)
        return learner

    def _without(self, word: str, text: str) -> str:
        grammar = self._start._vocabulary.grammar
        kept = (each for each in grammar.split(text) if not grammar.stem(each, word.__eq__))
        return f" {' '.join(kept)} ".replace(f" {word} ", " ").strip()

    def _confirmed(self, items: Sequence[Item]) -> Lexicon:
        found, taught = self.batch(items), self._untested.reach(items).lexicon._vocabulary
        vocabulary, start = taught, self._start
        # Until the tests find something, they leave every answer as it is.
        if any(row.group and row != start.words.get(word) for word, row in found.words.items()):
            vocabulary = confirmed(found._vocabulary, found.words, taught, start._vocabulary)
        lexicon = Lexicon(vocabulary, with_provisional(vocabulary, found.words), found.sounds)
        # A definition may rest on words that only the tests have grounded.
        for item in (each for each in items if isinstance(each, Example) and each.target is None):
            after = lexicon if item.targets else _after(lexicon, item)
            added = after._vocabulary.evidence.keys() - lexicon._vocabulary.evidence.keys()
            if added and not added & (taught.evidence.keys() | vocabulary.forgotten):
                lexicon = after
        return lexicon


def _after(lexicon: Lexicon, item: Item) -> Lexicon:
    """A lesson that teaches nothing by itself, such as one with no target, waits for the tests."""
    if isinstance(item, Forgetting):
        rows = {word: row for word, row in lexicon.words.items() if word != item.word}
        return Lexicon(forgotten(lexicon._vocabulary, item.word), rows, lexicon.sounds)
    with suppress(InputError, sensors.InputError):
        return after_lesson(lexicon, item)
    return lexicon
