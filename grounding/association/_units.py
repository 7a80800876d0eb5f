"""Runs of words that may mean something together, such as "left of" and "light blue"."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from grounding.parsing import COMMA, STOP

_LEAST_COUNT = 4
_LEAST_LIFT = 2.5  # times as often as chance would put the parts side by side
_LEAST_SHARE = 0.15  # of one part's uses
_MOST_UNITS = 300


def candidate_units(sentences: Sequence[Sequence[str]]) -> dict[str, float]:
    """Runs of two and three words that recur, each with its bond: the share of its commonest
    part's uses that fall inside it."""
    runs = Counter(
        run for words in sentences for length in (1, 2, 3) for run in _runs(words, length)
    )
    size = sum(map(len, sentences))
    found: dict[str, float] = {}
    for run, count in sorted(runs.items(), key=lambda item: (-item[1], item[0])):
        if count < _LEAST_COUNT or len(found) == _MOST_UNITS:
            break
        halves = [(runs[run[:cut]], runs[run[cut:]]) for cut in range(1, len(run))]
        if halves and all(
            count * size >= _LEAST_LIFT * first * second
            and count >= _LEAST_SHARE * min(first, second)
            for first, second in halves
        ):
            found[" ".join(run)] = count / max(runs[word,] for word in run)
    return found


def find_units(words: Sequence[str], units: Mapping[str, float]) -> Iterator[str]:
    runs = (" ".join(run) for length in (2, 3) for run in _runs(words, length))
    return (run for run in runs if run in units)


def _runs(words: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    runs = zip(*(words[start:] for start in range(length)), strict=False)
    return (run for run in runs if STOP not in run and COMMA not in run)
