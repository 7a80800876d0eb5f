"""The charts of an evaluation, for the report and for a paper."""

from collections.abc import Mapping, Sequence
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from grounding.charts import ACCENT, INK, MUTED, Kind, drawing, encoded
from grounding.evaluation._folds import CurvePoint
from grounding.evaluation._statistics import CalibrationBin, Interval, summarize, wilson

Size = tuple[float, float]  # inches

PAGE: Size = (5, 3.5)
COLUMN: Size = (3.4, 2.6)  # of a two-column paper, so that the letters are not scaled
_LABEL_WIDTH = 20  # characters on each of a label's two lines


def curve_chart(
    curves: Mapping[str, Sequence[CurvePoint]], kind: Kind = "svg", size: Size = PAGE
) -> bytes:
    with drawing(*size) as figure:
        axes = _share_axes(figure, "utterances learned from", "held-out accuracy")
        lines = (ACCENT, "o-"), (MUTED, "s--")  # which differ in greyscale too
        for (name, points), (color, line) in zip(curves.items(), lines, strict=False):
            sizes = [max(point.utterances, 1) for point in points]
            summaries = [summarize(point.outcomes) for point in points]
            low, high = zip(*(each.interval or (0, 1) for each in summaries), strict=True)
            accuracies = [each.accuracy or 0 for each in summaries]
            axes.fill_between(sizes, low, high, color=color, alpha=0.14, linewidth=0)
            axes.plot(sizes, accuracies, line, color=color, label=name, clip_on=False)
        axes.axhline(summaries[0].chance or 0, color=MUTED, linestyle=":", label="Chance")
        axes.set_xscale("log")
        axes.set_xticks(sizes, [f"{size:,.0f}" for size in sizes])
        axes.xaxis.set_minor_locator(NullLocator())
        columns = 3 if size == PAGE else 2
        figure.legend(loc="outside upper center", ncols=columns, fontsize=8, columnspacing=1)
        return encoded(figure, kind)


def calibration_chart(
    bins: Sequence[CalibrationBin], kind: Kind = "svg", size: Size = PAGE
) -> bytes:
    with drawing(*size) as figure:
        axes = _share_axes(
            figure, "probability given to the chosen object", "how often it was right"
        )
        axes.plot([0, 1], [0, 1], color=MUTED, linestyle=":", label="Perfect calibration")
        total = sum(each.n for each in bins)
        for each in bins:
            low, high = wilson(round(each.accuracy * each.n), each.n)
            axes.vlines(each.probability, low, high, color=ACCENT, alpha=0.35)
        axes.scatter(
            [each.probability for each in bins],
            [each.accuracy for each in bins],
            [12 + 260 * each.n / total for each in bins],
            color=ACCENT,
            clip_on=False,
            zorder=3,
        )
        axes.plot([], [], "o", color=ACCENT, label="Answers, by number")
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(loc="outside upper center", ncols=2, fontsize=8, columnspacing=1)
        return encoded(figure, kind)


def bar_chart(
    bars: Mapping[str, tuple[float | None, Interval | None]], across: str, kind: Kind
) -> bytes:
    """A bar for each share that is not None, with its interval."""
    shares = {name: (share, span) for name, (share, span) in bars.items() if share is not None}
    with drawing(COLUMN[0], 0.6 + 0.3 * len(shares)) as figure:
        axes = figure.add_subplot(xlabel=across, xlim=(0, 1), ylim=(len(shares) - 0.5, -0.5))
        for row, (share, interval) in enumerate(shares.values()):
            axes.barh(row, share, 0.6, color=ACCENT, alpha=0.6)
            if interval:
                axes.plot(interval, (row, row), "|-", color=INK, linewidth=1, clip_on=False)
        labels = [fill(name, _LABEL_WIDTH, max_lines=2, placeholder="…") for name in shares]
        axes.set_yticks(range(len(shares)), labels, fontsize=8)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        return encoded(figure, kind)


def _share_axes(figure: Figure, across: str, up: str) -> Axes:
    axes = figure.add_subplot(xlabel=across, ylabel=up, ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color="#e8eaed")
    axes.set_axisbelow(True)
    return axes
