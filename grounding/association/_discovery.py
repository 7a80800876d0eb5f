"""Finding the words of a corpus that is written without spaces."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from grounding.parsing import HAN, Vocabulary, is_unspaced

Splitter = Callable[[str], Iterable[str]]

_OWN_WORD = 4  # uses from which a word stays whole, though a part of it is a word too
_PRODUCTIVE = 3  # different words that a part must combine with to be a word itself
_ROUNDS = 3
_HAN = re.compile(f"[{HAN}]")


def discovered_words(
    texts: Sequence[str], start: Vocabulary, splitter: Splitter | None = None
) -> frozenset[str]:
    """The words that `start` knows, and the smallest parts of which the rest is made.

    A run of characters between closed-class words is a word, unless it is made of other words:
    红球 is 红 and 球 if both are heard, but 圆锥 stays whole. A `splitter` offers its own words.
    """
    grammar, known = start.grammar, start.unspaced_words
    if not grammar.script.unspaced:
        return known
    offered = {
        grammar.root(word)
        for text in dict.fromkeys(texts if splitter else ())
        for word in splitter(grammar.spelled(text))  # type: ignore[misc]
        if is_unspaced(word) and grammar.may_be_a_word(word)
    }

    def parts(text: str, words: Collection[str]) -> list[str]:
        found = grammar.split(text, words)
        return [grammar.root(w) for w in found if is_unspaced(w) and not grammar.is_listed(w)]

    runs = Counter(run for text in texts for run in parts(text, known | offered))
    words = set(known)
    for _ in range(_ROUNDS):
        words.update(_productive_parts(runs, {*words, *runs}))
    for run in sorted(runs, key=lambda run: (len(run), run)):
        found = parts(run, words)
        if not words.issuperset(found):
            is_kana = not _HAN.search(run)  # where a part that is a word is no accident
            words.update([run] if runs[run] >= _OWN_WORD and not is_kana else found)
    return frozenset(word for word in words if len(word) > 1 or _HAN.search(word) or word in known)


def _productive_parts(runs: Iterable[str], words: Collection[str]) -> Iterator[str]:
    """Such as 小 in 小球, 小方块 and 小圆锥, though it is never heard alone."""
    partners = defaultdict(set)
    for run in runs:
        for at in range(1, len(run)):
            for part, partner in ((run[:at], run[at:]), (run[at:], run[:at])):
                if partner in words and _HAN.match(part):
                    partners[part].add(partner)
    found = {part for part, others in partners.items() if len(others) >= _PRODUCTIVE}
    shorter = {*found, *words}
    return (p for p in found if not any(w in p and w != p for w in shorter))
