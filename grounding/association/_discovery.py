"""Finding the words of a corpus that is written without spaces."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from grounding.parsing import Vocabulary, cut, is_unspaced

Splitter = Callable[[str], Iterable[str]]

_OWN_WORD = 4  # uses from which a word stays whole, though a part of it is a word too
_PRODUCTIVE = 3  # different words that a part must combine with to be a word itself
_ROUNDS = 3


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
    runs = Counter(
        grammar.root(word)
        for text in texts
        for word in grammar.split(text, known | offered)
        if is_unspaced(word) and not grammar.is_listed(word)
    )
    words = set(known)
    for _ in range(_ROUNDS):
        words.update(_productive_parts(runs, {*words, *runs}))
    for run in sorted(runs, key=lambda run: (len(run), run)):
        parts = _parts(run, words)
        is_compound = all(part in words for part in parts)
        if not is_compound:
            words |= {run} if runs[run] >= _OWN_WORD else set(parts)
    return frozenset(words)


def _parts(run: str, words: Collection[str]) -> list[str]:
    """A word of one kana is no part of another."""
    parts = cut(run, words)
    return [run] if any(len(part) == 1 and "\u3040" < part < "\u3100" for part in parts) else parts


def _productive_parts(runs: Iterable[str], words: Collection[str]) -> Iterator[str]:
    """Such as 小 in 小球, 小方块 and 小圆锥, though it is never heard alone."""
    partners = defaultdict(set)
    for run in runs:
        for at in range(1, len(run)):
            for part, partner in ((run[:at], run[at:]), (run[at:], run[:at])):
                if partner in words and not "\u3040" < part[0] < "\u3100":
                    partners[part].add(partner)
    found = {part for part, others in partners.items() if len(others) >= _PRODUCTIVE}
    shorter = {*found, *words}
    return (p for p in found if not any(w in p and w != p for w in shorter))
