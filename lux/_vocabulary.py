"""From a description's words to a label, and to the modifiers and tints applied to it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lux._english import DEGREES, MODIFIER_SYNONYMS, MODIFIERS, NOT_COLORS, SPELLINGS, UNSAID

Words = tuple[str, ...]

_ATTESTED = 2  # labels that must use a word as a modifier, or as a head, before it counts as one
_VERSATILE = 8  # labels that a modifier must have before it applies to any label at all
_MOST_WORDS = 7  # "very very dark slightly dusty greenish blue"
_APPROXIMATE = "-ish"  # the modifier that turns "green" into "greenish"
_SEPARATORS = re.compile(r"[\s_/\-‐-―]+")
_REWRITES = SPELLINGS | MODIFIER_SYNONYMS
_REWRITTEN = re.compile(rf"\b(?:{'|'.join(_REWRITES)})\b")


class Step(NamedTuple):
    """One change to a meaning: a modifier ("dusty"), or a tint by another label ("reddish")."""

    word: str
    tint: int | None = None
    suffixed: bool = False  # "bluish green", as against "blue green"
    degree: float | None = None  # set where "very" or its like repeats a modifier


class Phrase(NamedTuple):
    """A label, and the steps applied to it, nearest first. With no steps, the label itself."""

    head: int
    steps: tuple[Step, ...] = ()


class Vocabulary:
    """The descriptions that a set of labels can express."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._exact = {label: index for index, label in enumerate(labels)}
        spelled = [words_of(label) or (label,) for label in labels]  # "-" has no words
        self.sayable = [UNSAID.isdisjoint(words) for words in spelled]
        self._closed = {"".join(words): i for i, words in enumerate(spelled) if len(words) > 1}

        # "Light blue" or "bleu clair"? Words are kept with the head last.
        known = set(spelled)
        self._order = 1
        if sum(w[:-1] in known for w in spelled) > sum(w[1:] in known for w in spelled):
            self._order = -1
        self._spelled = [words[:: self._order] for words in spelled]
        self._labels = {words: i for i, words in reversed(list(enumerate(self._spelled)))}
        self._colors = {w: i for w, i in self._labels.items() if " ".join(w) not in NOT_COLORS}
        self._suffixed = {
            form: index
            for words, index in self._colors.items()
            if len(words) == 1
            for form in _suffixed_forms(words[0])
        }

        compounds = [words for words in self._spelled if words[1:] in self._colors]
        self._heads = _attested(Counter(words[-1] for words in compounds))
        firsts = Counter(words[0] for words in compounds)
        self._modifiers = (firsts.keys() & MODIFIERS) | {
            word
            for word in _attested(firsts) - DEGREES.keys()
            if (word,) not in self._labels and word not in self._suffixed
        }
        often = min(_VERSATILE, max(firsts.values(), default=0) / 2)  # a small lexicon has fewer
        self._versatile = {word for word in self._modifiers if firsts[word] >= often}
        self.parse = lru_cache(maxsize=8192)(self._parse)

    def derivations(self) -> Iterator[tuple[int, int, Step]]:
        """Each label that is one step from another: (label, that other label, step)."""
        for label, words in enumerate(self._spelled):
            if len(words) == 1 and words[0].endswith("ish") and words[0] in self._suffixed:
                yield label, self._suffixed[words[0]], Step(_APPROXIMATE)
            elif words[1:] in self._colors and (step := self._step(words[:1], words[1:])):
                yield label, self._colors[words[1:]], step

    def _parse(self, description: str) -> Phrase | None:
        if description in self._exact:
            return Phrase(self._exact[description])
        words = words_of(description)[:: self._order]
        if words in self._labels:
            return Phrase(self._labels[words])
        if len(words) == 1 and words[0] in self._closed:
            return Phrase(self._closed[words[0]])
        return self._compose(words) if 0 < len(words) <= _MOST_WORDS else None

    def _compose(self, words: Words) -> Phrase | None:
        """The reading that takes the most words from a label."""
        if words in self._colors:
            return Phrase(self._colors[words])
        if len(words) == 1 and words[0].endswith("ish") and words[0] in self._suffixed:
            return Phrase(self._suffixed[words[0]], (Step(_APPROXIMATE),))
        for cut in range(1, len(words)):
            step = self._step(words[:cut], words[cut:])
            if not step or not (rest := self._compose(words[cut:])):
                continue
            # Three colours in a row are a list of things, not one colour.
            if step.tint is None or step.suffixed or all(s.tint is None for s in rest.steps):
                return Phrase(rest.head, (*rest.steps, step))
        return None

    def _step(self, first: Words, rest: Words) -> Step | None:
        word = " ".join(first)
        if word in self._modifiers:
            # "Dark coffee" is a colour, but "hot coffee" is a drink.
            return Step(word) if word in self._versatile or rest[-1] in self._heads else None
        if word in DEGREES:
            modifier = next((w for w in rest if w not in DEGREES), "")
            return Step(modifier, degree=DEGREES[word]) if modifier in self._modifiers else None
        if word in rest:
            return None  # "green, dark green" is said twice over
        if word in self._suffixed:
            step = Step(word, self._suffixed[word], suffixed=True)
        elif first in self._colors and rest[0] not in self._modifiers:
            step = Step(word, self._colors[first])
        else:
            return None
        # "Brick red" is a colour, but "red brick" is a brick.
        surely_color = rest[-1] in self._heads or (step.suffixed and word.endswith("ish"))
        return step if surely_color else None


def tidy_label(text: str) -> str:
    """A label without the differences of case, spacing, Unicode form and a full stop."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return " ".join(text.split()).removesuffix(".")


def words_of(description: str) -> Words:
    """A description's words, each in its usual spelling."""
    text = _SEPARATORS.sub(" ", tidy_label(description)).replace("'", "")
    text = re.sub(r" ish\b", "ish", text)
    return tuple(_REWRITTEN.sub(lambda match: _REWRITES[match[0]], text).split())


def _suffixed_forms(color: str) -> set[str]:
    """Reddish, purplish, greeny, orangey and their like."""
    stems = {color, color.removesuffix("e"), color + color[-1]}
    return {stem + suffix for stem in stems for suffix in ("ish", "y")} | {color + "ey"}


def _attested(counts: Counter[str]) -> set[str]:
    return {word for word, count in counts.items() if count >= _ATTESTED}
