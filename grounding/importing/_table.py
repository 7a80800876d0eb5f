"""A transcript in a spreadsheet: which column is what, and a remark for each row."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grounding._errors import InputError
from grounding.importing._numbers import clock_time, decimal_marks, number
from grounding.importing._remark import Remark
from grounding.importing._sheets import Sheet, read_delimited, read_workbook

# Each column's name, and what else people call it.
COLUMNS = {
    "text": ("utterance", "transcript", "transcription", "sentence", "description", "caption"),
    "audio": ("audio file", "sound", "wav"),
    "image": (
        *("photo", "picture", "img", "frame", "scene", "file", "filename", "file name"),
        *("image file", "image name", "image path", "video"),
    ),
    "time": ("start", "start time", "begin", "begin time", "onset", "seconds", "timestamp"),
    "end": ("end time", "stop"),
    "speaker": ("participant", "subject", "speaker id", "participant id"),
    "condition": (),
    "id": ("utterance id",),
    "reply to": (),
    "target": ("target id", "object id"),
    "target x": ("x",),
    "target y": ("y",),
    "landmark": ("landmark id",),
    "landmark x": (),
    "landmark y": (),
}
_MEANINGS = {name: column for column, others in COLUMNS.items() for name in (column, *others)}
_COORDINATES = ("target x", "target y", "landmark x", "landmark y")
_SECONDS_IN = {
    "s": 1.0,
    "sec": 1.0,
    "seconds": 1.0,
    "ms": 1e-3,
    "msec": 1e-3,
    "ns": 1e-9,
    "min": 60.0,
}
_UNIT = re.compile(rf"(.+?) (?:in )?({'|'.join(_SECONDS_IN)}|px|pixels)")
_POINT = re.compile(r"[(\[]?(\d+(?:\.\d+)?)(?!,0$)(?:[,;] ?| )(\d+(?:\.\d+)?)[)\]]?")  # not 14,0
_NO_NUMBER = ("na", "n/a", "nan", "null", "none", "-")  # as R, pandas and people mark a gap
_RESERVED = ("scene", "original", "self")  # an unknown column cannot be kept under these keys


def read_table(path: Path, *, sheet: str | None = None, decimal: str | None = None) -> list[Remark]:
    """The rows of a CSV, TSV or XLSX file. Columns that mean nothing here are kept as text."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        table = read_workbook(path, _header_score, sheet)
    else:
        table = read_delimited(path, _header_score)
    if table is None:
        raise InputError(
            f"{path}: no header row found; it must name a column text (or audio), "
            "and a column image or time"
        )
    columns = _columns(table)
    numeric = [i for name, i in columns.items() if name in ("time", "end", *_COORDINATES)]
    marks = decimal_marks(cells[i] for _, cells in table.rows for i in numeric if i < len(cells))
    decimal = decimal or (marks.pop() if len(marks) == 1 else None)
    remarks, ids = [], set()
    for line, cells in table.rows:
        place = f"{table.place} {line}"
        try:
            remarks.append(_Row(table, columns, cells, decimal).remark(place))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if (id := remarks[-1].fields.get("id", line)) in ids:
            raise InputError(
                f'{place}: the id "{id}" is given twice; if the column is not for utterances, '
                "rename it"
            )
        ids.add(id)
    return remarks


def _name_and_unit(heading: str) -> tuple[str, str | None]:
    """The heading Start_time (ms) gives "start time" and "ms"."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).lower()
    match = _UNIT.fullmatch(words)
    return (match[1], match[2]) if match else (words, None)


def _header_score(cells: list[str]) -> int:
    found = {_MEANINGS.get(_name_and_unit(cell)[0]) for cell in cells if len(cell) < 40} - {None}
    return len(found) if found & {"text", "audio"} and found & {"image", "time"} else 0


def _columns(table: Sheet) -> dict[str, int]:
    """Where each known column is. One that has the proper name wins over its other names."""
    line, headings = table.header
    names = [_name_and_unit(heading)[0] for heading in headings]
    columns = {}
    for column, others in COLUMNS.items():
        found = [i for i, name in enumerate(names) if name == column]
        found = found or [i for i, name in enumerate(names) if name in others]
        if len(found) > 1:
            both = " and ".join(f'"{headings[i]}"' for i in found)
            raise InputError(f'{table.place} {line}: {both} could each be "{column}"; rename one')
        if found:
            columns[column] = found[0]
    return columns


class _Row:
    def __init__(
        self, table: Sheet, columns: dict[str, int], cells: list[str], decimal: str | None
    ) -> None:
        self.headings = table.header[1]
        self.columns = columns
        self.decimal = decimal
        self.usual_decimal = table.usual_decimal
        self.cells = cells + [""] * (len(self.headings) - len(cells))

    def remark(self, place: str) -> Remark:
        fields: dict[str, Any] = self._unknown_columns()
        for name in "speaker", "condition", "id", "reply to", "audio":
            fields[name.replace(" ", "_")] = self._cell(name)
        fields |= {role: self._pointing(role) for role in ("target", "landmark")}
        text = self._cell("text")
        return Remark(
            place,
            text and " ".join(text.split()),
            self._cell("image"),
            self._read("time", self._seconds),
            self._read("end", self._seconds),
            {key: value for key, value in fields.items() if value is not None},
        )

    def _cell(self, column: str) -> str | None:
        return (self.cells[self.columns[column]] or None) if column in self.columns else None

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
            while key in kept or key in _RESERVED:
                key += "_"
            kept[key] = cell
        return kept

    def _read(self, column: str, parse: Callable[[str, str | None], float]) -> float | None:
        if (cell := self._cell(column)) is None or cell.lower() in _NO_NUMBER:
            return None
        heading = self.headings[self.columns[column]]
        try:
            return parse(cell, _name_and_unit(heading)[1])
        except InputError as error:
            raise InputError(f'column "{heading}": {error}') from None

    def _number(self, cell: str, _unit: str | None = None) -> float:
        return number(cell, self.decimal or (self.usual_decimal if "." in cell else None))

    def _seconds(self, cell: str, unit: str | None) -> float:
        if (seconds := clock_time(cell)) is not None:
            return seconds
        if not re.fullmatch(r"[-+−\d\s.,'’eE]+s?", cell):
            raise InputError(f'"{cell}" is not a time; write seconds, m:ss or h:mm:ss')
        if cell.endswith("s"):
            cell, unit = cell[:-1].strip(), "s"
        return round(self._number(cell) * _SECONDS_IN.get(unit or "s", 1.0), 9)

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
