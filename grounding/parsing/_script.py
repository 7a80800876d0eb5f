"""Cutting text that has no spaces into words, by the cheapest path through a lattice."""

import re
from collections.abc import Collection, Container, Iterable, Iterator

HAN, HIRAGANA, KATAKANA = "\u3005\u3400-\u9fff", "\u3041-\u309f", "\u30a0-\u30ff"
LONGEST_WORD = 12  # characters

_UNSPACED = re.compile(f"[{HAN}{HIRAGANA}{KATAKANA}]")
_NEEDLESS_SPACE = re.compile(f"(?<={_UNSPACED.pattern}) (?={_UNSPACED.pattern})")
_LETTERS = re.compile(f"\\d+(?:[.,/⁄]\\d+)?|[^\\d{HAN}{HIRAGANA}{KATAKANA}]+")
_UNKNOWN = re.compile(
    f"(?P<han>[{HAN}]+)(?P<ending>[{HIRAGANA}]{{0,2}})|(?P<kana>[{HIRAGANA}ー]+|[{KATAKANA}]+)"
)
# A known word costs 1. Any known word interrupts a run of Han characters. Kana only spell sounds,
# so a particle of one kana is cut off the end of an unknown word, but not out of its middle.
_HAN_WORD, _HAN_CHARACTER = 0.5, 2.0
_KANA_WORD, _KANA_CHARACTER, _ODD_KANA = 2.0, 1.2, 2.0
_NEVER_FIRST = "っゃゅょんーッャュョン"


def is_unspaced(text: str) -> bool:
    return _UNSPACED.search(text) is not None


def spelled_out(words: Iterable[str]) -> str:
    """The words as one text, with spaces only where the script has them."""
    return _NEEDLESS_SPACE.sub("", " ".join(filter(None, words)))


def cut(text: str, listed: Container[str], known: Container[str] = ()) -> list[str]:
    """The words of a text without spaces or punctuation. What is neither `listed` nor `known`
    stays together as far as its script goes."""
    if not is_unspaced(text):
        return [text]
    best = [(0.0, len(text))] * (len(text) + 1)  # the cost from each place on, and the next cut
    for start in reversed(range(len(text))):
        paths = ((cost + best[end][0], -end) for end, cost in _words(text, start, listed, known))
        cost, end = min(paths)
        best[start] = round(cost, 3), -end
    words, start = [], 0
    while start < len(text):
        words.append(text[start : best[start][1]])
        start = best[start][1]
    return words


def _words(
    text: str, start: int, listed: Container[str], known: Container[str]
) -> Iterator[tuple[int, float]]:
    """Where each word that may start here ends, and its cost."""
    if letters := _LETTERS.match(text, start):
        yield letters.end(), 1.0
    for end in range(start + 1, min(start + LONGEST_WORD, len(text)) + 1):
        if (word := text[start:end]) in listed or word in known:
            yield end, 1.0
        elif (found := _UNKNOWN.fullmatch(word)) and found["han"]:
            ending = _KANA_CHARACTER * len(found["ending"])
            yield end, _HAN_WORD + _HAN_CHARACTER * len(found["han"]) + ending
        elif found:
            is_odd = len(word) == 1 or word[0] in _NEVER_FIRST
            yield end, _KANA_WORD + _KANA_CHARACTER * len(word) + _ODD_KANA * is_odd


def with_suffixes(words: list[str], suffixes: Container[str], closed: Container[str]) -> list[str]:
    """Each suffix joins the content word before it. After any other word it says nothing."""
    joined: list[str] = []
    for word in words:
        if word not in suffixes:
            joined.append(word)
        elif joined and joined[-1] not in closed and is_unspaced(joined[-1]):
            joined[-1] += word
    return joined


def rejoined(characters: list[str], known: Collection[str]) -> list[str]:
    """For a lexicon that reads character by character: the runs that spell a word it was taught."""
    words, at = [], 0
    while at < len(characters):
        ends = range(min(at + LONGEST_WORD, len(characters)), at + 1, -1)
        end = next((end for end in ends if "".join(characters[at:end]) in known), at + 1)
        words.append("".join(characters[at:end]))
        at = end
    return words
