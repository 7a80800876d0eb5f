"""The look that all charts share, and their file formats."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, Literal

from matplotlib import rc_context
from matplotlib.figure import Figure

ACCENT, MUTED, INK = "#0b6e99", "#8b929a", "#30363d"

Kind = Literal["svg", "pdf", "png"]

_ANONYMOUS: dict[Kind, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a sensor group's name may hold a dollar sign
    "svg.hashsalt": "grounding",  # the same data gives the same file
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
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


def encoded(figure: Figure, kind: Kind) -> bytes:
    content = io.BytesIO()
    figure.savefig(
        content, format=kind, dpi=130 if kind == "png" else 300, metadata=_ANONYMOUS[kind]
    )
    return content.getvalue()
