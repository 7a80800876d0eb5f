"""The libraries that offer the words of Chinese and Japanese text to `learn`.

The words that it keeps are stored in the lexicon, so listening needs neither library.
"""

from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from typing import Any

from grounding.association import Splitter

_CONTENT = ("名詞", "形容詞")  # Janome's nouns and adjectives


def splitter_for(language: str) -> Splitter | None:
    if language == "zh":
        return _chinese
    return _japanese if language == "ja" and find_spec("janome") else None


def _chinese(text: str) -> list[str]:
    import rjieba

    return rjieba.cut(text, False)  # without its guesses at new words, which are mostly names


def _japanese(text: str) -> Iterator[str]:
    for token in _janome().tokenize(text):
        if token.part_of_speech.startswith(_CONTENT) and token.reading != "*":
            yield token.surface


@cache
def _janome() -> Any:
    from janome.tokenizer import Tokenizer

    return Tokenizer()
