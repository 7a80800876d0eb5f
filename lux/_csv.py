"""Reading colour-naming data from a table, as people and spreadsheets save it."""

import csv
import logging
import re
from array import array
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lux._colors import parse_color
from lux._errors import InputError
from lux._responses import Responses
from lux._text import MISSING, read_text
from lux._vocabulary import tidy_label

_HEADER_WITHIN = 30  # lines; titles and notes may come before it
_DELIMITERS = ",;\t|"
# Column names without spaces, case or the u of colour; the likelier first.
_COLOR_COLUMNS = [("r", "g", "b"), ("red", "green", "blue"), ("hex",), ("rgb",), ("color",)]
_LABEL_COLUMNS = (
    "label",
    "colorname",
    "description",
    "term",
    "word",
    "response",
    "answer",
    "color",
)
_OTHER_COLUMNS = {
    *("id", "index", "speaker", "participant", "subject", "user", "time", "count", "trial"),
    *("date", "timestamp", "hex", "rgb", *"rgbhsvl"),
}
_EXPECTED = "the columns label,r,g,b or label,hex"


class _Layout(NamedTuple):
    delimiter: str
    skipped: int  # lines before the first response
    width: int
    label: int
    color: tuple[int, ...]


def read_csv(path: Path, encoding: str | None = None) -> Responses:
    """A label and a colour a row. The file may be gzipped."""
    lines = (line[0] for line in re.finditer(r".*\n|.+", read_text(path, encoding)))
    head = list(islice(lines, _HEADER_WITHIN))
    try:
        layout = _find_layout(head, path)
    except csv.Error as error:
        raise InputError(f"{path}: {error}") from error
    responses = _read_rows(chain(head[layout.skipped :], lines), layout, path)
    if len(responses) == 0:
        raise InputError(f"{path}: has a header but no responses")
    if responses.rgb.max() == 1:
        raise InputError(f"{path}: its colours seem to go from 0 to 1; multiply them by 255")
    return responses


def _find_layout(head: list[str], path: Path) -> _Layout:
    rows = [
        (
            number,
            delimiter,
            _cells(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])),
        )
        for number, line in enumerate(head, 1)
        for delimiter in _DELIMITERS
    ]
    rows = [row for row in rows if row[2]]
    if not rows:
        raise InputError(f"{path}: is empty; expected {_EXPECTED}")
    for number, delimiter, cells in rows:
        if columns := _named_columns(cells, f"{path}, line {number}"):
            return _Layout(delimiter, number, len(cells), *columns)
    for number, delimiter, cells in rows[: len(_DELIMITERS)]:
        if len(cells) in (2, 4) and _is_color(cells[1:]):  # no header: the label, then the colour
            return _Layout(delimiter, number - 1, len(cells), 0, tuple(range(1, len(cells))))
    raise InputError(f"{path}, line {rows[0][0]}: expected a header with {_EXPECTED}")


def _named_columns(cells: list[str], where: str) -> tuple[int, tuple[int, ...]] | None:
    names = ["".join(filter(str.isalnum, c.lower())).replace("colour", "color") for c in cells]
    wanted = next((columns for columns in _COLOR_COLUMNS if set(columns) <= set(names)), None)
    others = [name for name in names if name and wanted and name not in wanted]
    if wanted is None or not others:
        return None
    label = next((name for name in _LABEL_COLUMNS if name in others), None)
    # Even "name" may be the person's, if another column could hold the colour's.
    unknown = [name for name in others if name not in _OTHER_COLUMNS] or others
    if label is None and len(unknown) > 1:
        raise InputError(f"{where}: which of {', '.join(unknown)} is the label? Name it label")
    label = label or unknown[0]  # in any language
    if label in _OTHER_COLUMNS:
        raise InputError(f"{where}: no column is named label")
    for name in (label, *wanted):
        if names.count(name) > 1:
            raise InputError(f"{where}: two columns are named {name}")
    return names.index(label), tuple(map(names.index, wanted))


def _read_rows(lines: Iterable[str], layout: _Layout, path: Path) -> Responses:
    labels: dict[str, int] = {}
    said, rgb = array("q"), array("B")
    tidy = lru_cache(maxsize=None)(tidy_label)
    rows = csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=True)
    needed = 1 + max(layout.label, *layout.color)
    line, unanswered = layout.skipped + 1, []
    try:
        for row in rows:
            if not MISSING.isdisjoint(row) and _lacks_response(row, layout):
                unanswered.append(line)
            elif cells := _cells(row):
                if not needed <= len(cells) <= layout.width:
                    raise ValueError(f"expected {layout.width} values, not {len(cells)}")
                label = cells[layout.label]
                if rows.line_num + layout.skipped > line and layout.delimiter in label:
                    raise ValueError("a quotation mark is not closed")
                if not (label := tidy(label)):
                    raise ValueError("the label is empty")
                rgb.extend(_color([cells[column] for column in layout.color]))
                said.append(labels.setdefault(label, len(labels)))
            line = layout.skipped + rows.line_num + 1
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}, line {line}: {error}") from None
    if unanswered:
        logging.getLogger("lux").warning(
            "%s, line %d: no response; %d such row(s) are left out",
            *(path, unanswered[0], len(unanswered)),
        )
    return Responses(tuple(labels), np.array(said), np.array(rgb).reshape(-1, 3))


def _lacks_response(row: list[str], layout: _Layout) -> bool:
    return any(row[i] in MISSING for i in (layout.label, *layout.color) if i < len(row))


def _cells(row: list[str]) -> list[str]:
    """The row without the empty cells that spreadsheets leave at its end."""
    while row and not row[-1].strip():
        row.pop()
    return row


def _color(cells: list[str]) -> Iterable[int]:
    if len(cells) == 3:
        return [_level(cell) for cell in cells]
    text = cells[0].strip()
    if text.isdigit() and len(text) < 6:
        raise ValueError(f"{text!r} may have lost its leading zeros; write hex as #rrggbb")
    return parse_color(text)


def _is_color(cells: list[str]) -> bool:
    try:
        _color(cells)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=4096)
def _level(text: str) -> int:
    try:
        level = float(text.replace(",", "."))  # no level is large enough to group its digits
    except ValueError:
        level = -1
    if not 0 <= level <= 255:
        raise ValueError(f"r, g and b are numbers from 0 to 255, not {text!r}")
    return round(level)
