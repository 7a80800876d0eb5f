"""A transcript in a spreadsheet, as a remark for each row."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from grounding._errors import InputError
from grounding.importing import _premiere, _tiers, _times, _workbook
from grounding.importing._columns import TIMES, find_columns, header_score, name_and_unit
from grounding.importing._delimited import read_delimited
from grounding.importing._numbers import decimal_marks, number
from grounding.importing._options import Options
from grounding.importing._remark import Remark, Warn, read_text
from grounding.importing._sheets import Sheet
from lux._text import MISSING

_COORDINATES = ("target x", "target y", "landmark x", "landmark y")
_POINT = re.compile(r"[(\[]?(\d+(?:\.\d+)?)(?!,0$)(?:[,;] ?| )(\d+(?:\.\d+)?)[)\]]?")  # not 14,0
_NO_NUMBER = ("na", "n/a", "nan", "null", "none", "-", "?")  # as people mark a gap
_DITTO = ('"', "''", "〃", "”", "“", "„")  # the same as in the row above
_RESERVED = ("scene", "original", "self")  # an unknown column cannot be kept under these keys
_WHISPER_HEADINGS = {"start", "end", "text"}


def read_table(path: Path, options: Options, warn: Warn, needs_time: bool = True) -> list[Remark]:
    """The rows of a transcript. Columns that mean nothing here are kept as text."""
    table = _transcript_sheet(path, options, warn)
    reader = _RowReader(table, find_columns(table, needs_time), options)
    try:
        reader.settle_units(needs_time, lambda text: warn(f"{path}: {text}"))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    remarks, ids = [], set()
    for line, cells in table.rows:
        place = f"{table.place} {line}"
        try:
            remarks.append(reader.remark(line, cells))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if (id := remarks[-1].fields.get("id")) and id in ids:
            raise InputError(
                f'{place}: the id "{id}" is given twice; if the column is not for utterances, '
                "rename it"
            )
        ids.add(id)
    return remarks


def _transcript_sheet(path: Path, options: Options, warn: Warn) -> Sheet:
    def score(cells: list[str]) -> int:
        return header_score(cells) + _tiers.elan_header_score(cells)

    if path.suffix.lower() in _workbook.SUFFIXES:
        table = _workbook.read_workbook(path, score, options.sheet, warn)
    else:
        text = read_text(path, options.encoding)
        table = (
            _premiere.from_blocks(path, text)
            or read_delimited(path, text, score)
            or _tiers.without_header(path, text)
        )
    if table is None:
        raise InputError(
            f"{path}: no header row found; it must name a column text (or audio), "
            "and a column image or time"
        )
    return _tiers.from_tier_columns(table) if _tiers.elan_header_score(table.header[1]) else table


class _RowReader:
    """Reads a table's rows in order."""

    def __init__(self, table: Sheet, columns: dict[str, int], options: Options) -> None:
        table.require(columns.values())
        self.table, self.columns, self.fps = table, columns, options.fps
        self.headings = table.header[1]
        self.cells: list[str] = [""] * len(self.headings)
        numbers = (cell for name in (*TIMES, *_COORDINATES) for cell in self._column(name))
        marks = decimal_marks(numbers)
        self.decimal = options.decimal or (marks.pop() if len(marks) == 1 else None)
        self.units = {
            name: options.time_unit or name_and_unit(self.headings[columns[name]])[1]
            for name in TIMES
            if name in columns
        }

    def settle_units(self, needs_time: bool, warn: Warn) -> None:
        """Give a unit to each column of times whose heading names none."""
        unit = next(filter(None, self.units.values()), None)
        if unit is None and (needs_time or "image" not in self.columns):
            spans = []
            ends = self._column("end") or [""] * len(self.table.rows)
            for start, end in zip(self._column("time"), ends, strict=False):
                with suppress(InputError):  # it is no bare number, or its row will be refused
                    spans.append((self._number(start), self._number(end) if end else None))
            by_whisper = _WHISPER_HEADINGS.issubset(map(str.lower, self.headings))
            unit = _times.unstated_unit(spans, by_whisper)
            if unit != "s":
                warn("its times are read as milliseconds, as Whisper writes them")
        self.units = {name: own or unit for name, own in self.units.items()}

    def remark(self, line: int, cells: list[str]) -> Remark:
        above = self.cells + [""] * len(cells)
        cells = [above[i] if cell in _DITTO else cell for i, cell in enumerate(cells)]
        self.cells = ["" if cell in MISSING else cell for cell in cells]
        self.cells += [""] * (len(self.headings) - len(cells))
        fields: dict[str, Any] = self._unknown_columns()
        self._check_commas(line)
        for name in "speaker", "condition", "id", "reply to", "audio":
            fields[name.replace(" ", "_")] = self._cell(name)
        fields |= {role: self._pointing(role) for role in ("target", "landmark")}
        text = self._cell("text")
        return Remark(
            f"{self.table.place} {line}",
            text and " ".join(text.split()),
            self._cell("image"),
            self._read("time", partial(self._seconds, "time")),
            self._read("end", partial(self._seconds, "end")),
            {key: value for key, value in fields.items() if value is not None},
            self._cell("tier"),
        )

    def _column(self, name: str) -> list[str]:
        return self._cells_at(self.columns[name]) if name in self.columns else []

    def _cells_at(self, index: int) -> list[str]:
        return [cells[index] if index < len(cells) else "" for _, cells in self.table.rows]

    def _cell(self, column: str) -> str | None:
        return (self.cells[self.columns[column]] or None) if column in self.columns else None

    def _check_commas(self, line: int) -> None:
        """A comma of the talk, which a space follows, may have pushed words into the next cell."""
        lines, after = self.table.lines, self.columns.get("text", len(self.cells)) + 1
        if not lines or after >= len(self.cells) or ", " in lines[self.table.header[0] - 1]:
            return
        text, moved = self.cells[after - 1 : after + 1]
        if (
            text
            and f"{text}, {moved}" in lines[line - 1]
            and re.fullmatch(r"[^\W\d]\D*", moved)
            and any(re.search(r",\S", each) for each in lines[self.table.header[0] :])
            and self._cells_at(after).count(moved) == 1
        ):
            raise InputError(
                f'is "{moved}" part of the text? If so, put quotation marks around the text; '
                f'if it belongs under "{self.headings[after]}", remove the space before it'
            )

    def _unknown_columns(self) -> dict[str, str]:
        kept: dict[str, str] = {}
        for index, cell in enumerate(self.cells):
            if not cell or index in self.columns.values():
                continue
            heading = self.headings[index] if index < len(self.headings) else ""
            if not heading and not any(self.headings[:index]):
                continue  # row numbers, as pandas and R write them
            if not heading:
                raise InputError(
                    f'"{cell}" is under no heading; name its column, or put quotation marks '
                    "around a cell that holds the separator"
                )
            key = "_".join(heading.lower().split())
            while key in kept or key in _RESERVED or key in TIMES:
                key += "_"
            kept[key] = cell
        return kept

    def _read(self, column: str, parse: Callable[[str], float]) -> float | None:
        if (cell := self._cell(column)) is None or cell.lower() in _NO_NUMBER:
            return None
        try:
            return parse(cell)
        except InputError as error:
            raise InputError(f'column "{self.headings[self.columns[column]]}": {error}') from None

    def _number(self, cell: str) -> float:
        return number(cell, self.decimal or (self.table.usual_decimal if "." in cell else None))

    def _seconds(self, column: str, cell: str) -> float:
        return _times.seconds(cell, self.units[column], self._number, self.fps)

    def _pointing(self, role: str) -> dict[str, Any] | None:
        x, y = (self._read(f"{role} {axis}", self._number) for axis in "xy")
        if x is not None and y is not None:
            return {"point": [x, y]}
        if x is not None or y is not None:
            raise InputError(f"the {role} needs both x and y")
        cell = self._cell(role)
        if cell and (point := _POINT.fullmatch(cell)):
            return {"point": [float(point[1]), float(point[2])]}
        return None if cell is None else {"object": cell}
