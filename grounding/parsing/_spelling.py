"""Guessing which known word an unknown one stands for."""

from typing import NamedTuple

from grounding.parsing._vocabulary import Vocabulary

_SHORTEST_GUESS = 4  # letters; shorter words are all one slip apart


class Guess(NamedTuple):
    word: str
    degree: str


def guess(vocabulary: Vocabulary, word: str) -> Guess | None:
    """The known word that this one misspells, or is built on. A guess is taken as hedged."""
    if len(word) < _SHORTEST_GUESS or not word.isalpha():
        return None
    for root, degree in _possible_roots(vocabulary, word):
        alike = (known for known in vocabulary.spellings if known[0] == root[0])
        if slip := next((known for known in alike if _is_slip(root, known)), None):
            return Guess(slip, degree or "hedge")
    endings = ("", *(ending for ending, _, _ in vocabulary.grammar.inflection.endings))
    parts = [
        known
        for known in vocabulary.spellings
        if len(known) >= _SHORTEST_GUESS
        and known[:_SHORTEST_GUESS] in word
        and (known in vocabulary.attributes or known in vocabulary.relations)
        and (
            any(word[_SHORTEST_GUESS:].endswith(known + ending) for ending in endings)
            or word[:-_SHORTEST_GUESS].startswith(known)
            or _letters_in_common(word, known) > max(5, len(known) - 2)
        )
    ]
    return Guess(max(parts, key=len), "hedge") if parts else None


def _letters_in_common(word: str, other: str) -> int:
    """At their start."""
    differing = (at for at, (a, b) in enumerate(zip(word, other, strict=False)) if a != b)
    return next(differing, min(len(word), len(other)))


def _is_slip(word: str, known: str) -> bool:
    """Whether one slip of the fingers, after the first letter, turns the known word into this."""
    same = _letters_in_common(word, known)
    if not same or len(known) < _SHORTEST_GUESS:
        return False
    said, meant = word[same:], known[same:]
    swapped = len(said) > 1 and said[1] + said[0] + said[2:] == meant
    doubled = said[1:] == meant and said[:1] == word[same - 1]
    # A short word with any other slip is likely to be another word.
    other = len(known) > _SHORTEST_GUESS and (said[1:] in (meant, meant[1:]) or said == meant[1:])
    return swapped or doubled or other


def _possible_roots(vocabulary: Vocabulary, word: str) -> list[tuple[str, str]]:
    graded = vocabulary.grammar.stem(word, lambda stem: len(stem) >= _SHORTEST_GUESS)
    return [graded, (word, "")] if graded and graded[1] else [(word, "")]
