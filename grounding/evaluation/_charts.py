"""The report's learning curve and calibration plot, as SVG."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import Any, Literal

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from grounding.evaluation._folds import CurvePoint
from grounding.evaluation._statistics import CalibrationBin, summarize, wilson

ACCENT, MUTED, INK = "#0b6e99", "#8b929a", "#30363d"

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a sensor group's name may hold a dollar sign
    "svg.hashsalt": "grounding",  # the same data gives the same file
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "legend.frameon": False,
}
_DRAWING = Lock()  # Matplotlib's settings and font cache are shared by all threads


@contextmanager
def drawing(width: float, height: float) -> Iterator[Figure]:
    """A figure in the report's style. Its size is in inches."""
    with _DRAWING, rc_context(_STYLE):
        yield Figure((width, height), layout="constrained")


def encoded(figure: Figure, kind: Literal["svg", "png"]) -> bytes:
    content = io.BytesIO()
    anonymous = {"Date": None, "Creator": None} if kind == "svg" else {"Software": None}
    figure.savefig(content, format=kind, dpi=130, metadata=anonymous)
    return content.getvalue()


def curve_chart(curves: Mapping[str, Sequence[CurvePoint]]) -> bytes:
    with drawing(5, 3.5) as figure:
        axes = _share_axes(figure, "utterances learned from", "held-out accuracy")
        for (name, points), color in zip(curves.items(), (ACCENT, MUTED), strict=False):
            sizes = [max(point.utterances, 1) for point in points]
            summaries = [summarize(point.outcomes) for point in points]
            low, high = zip(*(each.interval or (0, 1) for each in summaries), strict=True)
            accuracies = [each.accuracy or 0 for each in summaries]
            axes.fill_between(sizes, low, high, color=color, alpha=0.14, linewidth=0)
            axes.plot(sizes, accuracies, "o-", color=color, label=name, clip_on=False)
        axes.axhline(summaries[0].chance or 0, color=MUTED, linestyle=":", label="Chance")
        axes.set_xscale("log")
        axes.set_xticks(sizes, [f"{size:,.0f}" for size in sizes])
        axes.xaxis.set_minor_locator(NullLocator())
        figure.legend(loc="outside upper center", ncols=3, fontsize=8, columnspacing=1)
        return encoded(figure, "svg")


def calibration_chart(bins: Sequence[CalibrationBin]) -> bytes:
    with drawing(5, 3.5) as figure:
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
        figure.legend(loc="outside upper center", ncols=2, fontsize=8)
        return encoded(figure, "svg")


def _share_axes(figure: Figure, across: str, up: str) -> Axes:
    axes = figure.add_subplot(xlabel=across, ylabel=up, ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color="#e8eaed")
    axes.set_axisbelow(True)
    return axes
