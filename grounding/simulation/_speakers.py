"""Simulated people, who say true things about blocks in English or in an invented language."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, permutations

import numpy as np
from numpy.random import Generator

from grounding.simulation._blocks import GROUPS_OF_WORD, RELATIONS, Block, degrees_off, pick

CLEARLY_WITHIN = 35.0  # degrees off a relation's direction, within which a speaker uses the word
CLEARLY_BEYOND = 55.0  # degrees off, beyond which a rival does not make a request ambiguous
RELATIONAL_SHARE = 0.5  # of remarks, where two blocks stand in a clear relation
MENTION = (0.45, 0.65, 0.65)  # chance that a remark gives a block's size, colour and shape

_OPENERS = ("", "", "", "", "oh", "well", "look", "okay", "um", "so", "now", "i think")
_CLOSERS = ("", "", "", "", "", "here", "there", "too", "you see")
_NOUNS = ("one", "block", "thing")
_SINGLE = ("there is a {}", "i see a {}", "that is a {}", "this is the {}", "we have a {}", "a {}")
_PAIRED = (
    "the {} is {} the {}",
    "the {} is {} the {}",
    "there is a {} {} the {}",
    "i see a {} {} a {}",
    "that {} is {} this {}",
    "we have a {} {} the {}",
)
_REQUESTS = ("the {}", "the {}", "pick up the {}", "give me the {}", "take the {} please")

FILLERS = tuple(
    sorted(
        set(re.findall("[a-z]+", " ".join(_OPENERS + _CLOSERS + _NOUNS + _SINGLE + _PAIRED)))
        | set(re.findall("[a-z]+", " ".join(_REQUESTS)))
    )
)
_WORD = re.compile("left of|right of|[a-z]+")


@dataclass(frozen=True)
class Language:
    """English, with some of its words replaced."""

    code: str = "en"
    replacements: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def invented(cls, seed: int = 0, *, fillers: bool = False) -> Language:
        """Replace the 14 content words, and with `fillers` every other word too."""
        rng = np.random.default_rng(seed)
        english = [*GROUPS_OF_WORD, *(FILLERS if fillers else ())]
        syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
        words = (
            syllables[first] + pick(rng, syllables) + pick(rng, "kmpvz")
            for first in rng.choice(len(syllables), len(english), replace=False)
        )
        return cls("und", dict(zip(english, words, strict=True)))

    def say(self, english: str) -> str:
        """The word or sentence in this language."""
        return _WORD.sub(lambda word: self.replacements.get(word[0], word[0]), english)

    @property
    def content_words(self) -> dict[str, str]:
        """Each of the 14 content words in this language, and the sensor group that it is about."""
        return {self.say(word): group for word, group in GROUPS_OF_WORD.items()}

    @property
    def fillers(self) -> tuple[str, ...]:
        """Every other word that a speaker uses."""
        return tuple(self.say(word) for word in FILLERS)


ENGLISH = Language()


@dataclass(frozen=True, slots=True)
class Saying:
    """An utterance, and the indices of the blocks that the speaker had in mind."""

    text: str
    target: int
    landmark: int | None = None


def remark(rng: Generator, blocks: Sequence[Block], language: Language = ENGLISH) -> Saying:
    """Something true about one or two of the blocks, which need not single them out."""
    pairs = _clear_relations(blocks)
    landmark = None
    if pairs and rng.random() < RELATIONAL_SHARE:
        target, relation, landmark = pick(rng, pairs)
        first, second = (_phrase(rng, blocks[i], _some(rng, blocks[i])) for i in (target, landmark))
        body = pick(rng, _PAIRED).format(first, relation, second)
    else:
        target = int(rng.integers(len(blocks)))
        body = _about_one(rng, blocks[target])
    text = f"{pick(rng, _OPENERS)} {body} {pick(rng, _CLOSERS)}".strip()
    return Saying(language.say(text), target, landmark)


def plain_request(rng: Generator, blocks: Sequence[Block], language: Language) -> Saying | None:
    """Ask for a block by words that are true of it alone."""
    target = int(rng.integers(len(blocks)))
    if not (choices := _distinguishing(blocks, target)):
        return None
    phrase = _phrase(rng, blocks[target], pick(rng, choices))
    return Saying(language.say(pick(rng, _REQUESTS).format(phrase)), target)


def relational_request(
    rng: Generator,
    blocks: Sequence[Block],
    language: Language,
    about: tuple[int, str, int] | None = None,
) -> Saying | None:
    """Ask for a block by a landmark, so that no other block comes near to fitting.

    `about` fixes the target, the relation and the landmark.
    """
    if not (pairs := [pair for pair in _clear_relations(blocks) if about in (None, pair)]):
        return None
    target, relation, landmark = pick(rng, pairs)
    rivals = [
        block
        for index, block in enumerate(blocks)
        if index not in (target, landmark)
        and degrees_off(relation, block.position, blocks[landmark].position) < CLEARLY_BEYOND
    ]
    own, landmarks = (
        _distinguishing([blocks[target], *rivals], 0),
        _distinguishing(blocks, landmark),
    )
    if not own or not landmarks:
        return None
    first = _phrase(rng, blocks[target], pick(rng, own))
    second = _phrase(rng, blocks[landmark], pick(rng, landmarks))
    text = pick(rng, _REQUESTS).format(f"{first} {relation} the {second}")
    return Saying(language.say(text), target, landmark)


def _about_one(rng: Generator, block: Block) -> str:
    words = _some(rng, block)
    if len(words) > 1 and rng.random() < 0.3:
        predicate = pick(rng, [word for word in words if word != block.shape])
        subject = _phrase(rng, block, [word for word in words if word != predicate])
        return f"{pick(rng, ('the', 'that', 'this'))} {subject} is {predicate}"
    return pick(rng, _SINGLE).format(_phrase(rng, block, words))


def _some(rng: Generator, block: Block) -> list[str]:
    said = rng.random(len(MENTION)) < MENTION
    words = [word for word, chosen in zip(block.words, said, strict=True) if chosen]
    return words or [pick(rng, block.words)]


def _phrase(rng: Generator, block: Block, words: Sequence[str]) -> str:
    return " ".join(words if block.shape in words else [*words, pick(rng, _NOUNS)])


def _distinguishing(blocks: Sequence[Block], index: int) -> list[tuple[str, ...]]:
    """Every choice of a block's words that no other block shares in full."""
    others = [set(block.words) for i, block in enumerate(blocks) if i != index]
    return [
        words
        for length in (1, 2, 3)
        for words in combinations(blocks[index].words, length)
        if not any(other.issuperset(words) for other in others)
    ]


def _clear_relations(blocks: Sequence[Block]) -> list[tuple[int, str, int]]:
    return [
        (target, relation, landmark)
        for target, landmark in permutations(range(len(blocks)), 2)
        for relation in RELATIONS
        if degrees_off(relation, blocks[target].position, blocks[landmark].position)
        <= CLEARLY_WITHIN
    ]
