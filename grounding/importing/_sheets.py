"""A table as numbered rows of text, from the header down, whatever file it was in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice

from grounding._errors import InputError

MAX_TITLE_ROWS = 50  # how far down the header is looked for

Row = tuple[int, list[str]]
HeaderScore = Callable[[list[str]], int]  # 0 for a row that cannot be the header


@dataclass(frozen=True)
class Sheet:
    """A header and the rows below it that are not empty."""

    place: str  # a row's number completes it
    header: Row
    rows: list[Row]
    usual_decimal: str | None = "."  # None where the file gives reason to expect either mark
    lines: list[str] = field(default_factory=list)  # of a file that is separated by commas
    flaws: dict[int, str] = field(default_factory=dict)  # by column, a cell with no usable value

    def require(self, columns: Iterable[int]) -> None:
        """Refuse a flaw in these columns. In the others, it does no harm."""
        for column in columns:
            if column in self.flaws:
                raise InputError(self.flaws[column])


def find_header(rows: Iterable[Row], score: HeaderScore) -> Row:
    first = islice((row for row in rows if any(row[1])), MAX_TITLE_ROWS)
    return max(first, key=lambda row: score(row[1]), default=(0, []))


def from_header_down(header: Row, rows: Iterable[Row]) -> tuple[Row, list[Row]]:
    """The header and the rows below it, without the space around their cells."""

    def trimmed(cells: list[str]) -> list[str]:
        return [cell.strip().strip("\ufeff\u200b") for cell in cells]

    names = trimmed(header[1])
    below = ((line, trimmed(cells)) for line, cells in rows if line > header[0])
    # Files that were joined end to end repeat their header.
    body = [(line, cells) for line, cells in below if any(cells) and cells != names]
    return (header[0], names), body
