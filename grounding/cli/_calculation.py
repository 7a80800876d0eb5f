"""Printing every number of the listener's equation, for `--explain`."""

from typing import TYPE_CHECKING

from grounding.cli._output import print_table, say

if TYPE_CHECKING:
    from grounding.listener import Calculation

_SHOWN = 8  # objects whose features fit across a terminal


def print_calculation(found: "Calculation") -> None:
    import numpy as np

    odds = np.exp(found.scores).sum(axis=0)
    shown = np.argsort(-odds, kind="stable")[:_SHOWN]
    names = [f"object {found.objects[index]}" for index in shown]

    def cells(values: np.ndarray, form: str = ".3f") -> list[str]:
        return [format(value, form) for value in values[shown]]

    print_table(
        ["words", "feature", "weight", *names],
        ([s.words, s.feature, f"{s.weight:.3f}", *cells(s.values)] for s in found.summands),
        title="score = Σ weight × feature, in the first reading",
    )
    rows = [[text, *cells(row)] for text, row in zip(found.readings, found.scores, strict=True)]
    print_table(
        ["reading", *names],
        [*rows, ["Σ exp(score)", *cells(odds, ".4g")]],
        title="score, in each reading",
    )
    say(f"Σ all exp(score) = {odds.sum():.4g}, n = {len(odds)}, lapse = {found.lapse}")
    say(
        f"fit = {found.fit:.3f}, none_threshold = {found.none_threshold}, "
        f"exists = {found.exists:.3f}"
    )
