"""Printing: results to standard output, progress and warnings to standard error."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console

# Controls, line separators, overrides of the writing direction, and halves of characters. Joiners
# and other invisible characters stay, since they spell Persian, Hindi and emoji.
_STEERING = re.compile(r"[\x00-\t\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def _console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def _printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _STEERING.sub(" ", text)


def say(text: str = "") -> None:
    """Print a line of the result."""
    print(_printable(text), flush=True)


def warn(text: str) -> None:
    """Print a line that is not part of the result."""
    _console(stderr=True).print(_printable(text), soft_wrap=True)


def print_json(result: Any) -> None:
    """Print one result as one line of JSON."""
    print(json.dumps(result, allow_nan=False), flush=True)


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None
) -> None:
    """Print a table whose cells are shown as plain text."""
    from rich import box
    from rich.table import Column, Table

    headers = (Column(_printable(name), overflow="fold") for name in columns)
    table = Table(*headers, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for row in rows:
        table.add_row(*(_printable(str(cell)) for cell in row))
    if title:
        say(title)
    console = _console()
    if not console.is_terminal:
        console.width = 200  # a pipe has no edge to fold at
    console.print(table)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a progress bar, moved by calling the yielded function with (done, total)."""
    from rich.progress import Progress

    console = _console(stderr=True)
    if not console.is_terminal:
        warn(f"{label}…")
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
