"""CSV, TSV and XLSX files as numbered rows of text, from the header down."""

import csv
import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from grounding._errors import InputError
from grounding.importing._remark import read_text

MAX_TITLE_ROWS = 50  # how far down the header is looked for
MAX_CELLS = 3_000_000  # of a workbook's sheet, each of which is held in memory

Row = tuple[int, list[str]]
HeaderScore = Callable[[list[str]], int]  # 0 for a row that cannot be the header


@dataclass(frozen=True)
class Sheet:
    """A header and the rows below it that are not empty."""

    place: str  # a row's number completes it
    header: Row
    rows: list[Row]
    usual_decimal: str | None  # None where the file gives reason to expect either mark


def read_delimited(path: Path, score: HeaderScore) -> Sheet | None:
    """Read with the separator under which there is a header. None if there is no such."""
    text = read_text(path)

    def rows(delimiter: str, strict: bool) -> Iterator[Row]:
        reader = csv.reader(
            io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
        )
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            if strict:
                raise InputError(
                    f"{path}, line {line}: a quotation mark is unclosed or out of place ({error})"
                ) from None

    headers = {delimiter: _header(rows(delimiter, False), score) for delimiter in ",;\t|"}
    delimiter = max(headers, key=lambda each: score(headers[each][1]))
    if not score(headers[delimiter][1]):
        return None
    usual = None if delimiter == ";" else "."
    return _sheet(f"{path}, line", headers[delimiter], rows(delimiter, True), usual)


def read_workbook(path: Path, score: HeaderScore, name: str | None) -> Sheet | None:
    """Read the named sheet, or the only one that has a header. None if none has."""
    values, formulas = _load(path, data_only=True), _load(path, data_only=False)
    if name is not None and name not in values.sheetnames:
        raise InputError(f'{path}: no sheet "{name}"; it has {", ".join(values.sheetnames)}')
    found = {}
    for sheet in values.worksheets:
        if sheet.title == name or (name is None and sheet.sheet_state == "visible"):
            if sheet.max_row * sheet.max_column > MAX_CELLS:
                raise InputError(
                    f'{path}: sheet "{sheet.title}" spans {sheet.dimensions}, over the limit of '
                    f"{MAX_CELLS:,} cells; delete its unused rows and columns, or save it as CSV"
                )
            header = _header(_cells(sheet), score)
            if score(header[1]):
                found[sheet.title] = header
    if len(found) > 1:
        raise InputError(f"{path}: choose one of its sheets with --sheet: {', '.join(found)}")
    if not found:
        return None
    title, header = found.popitem()
    sheet, place = values[title], f'{path}, sheet "{title}", row'
    for row in formulas[title].iter_rows(min_row=header[0]):
        for cell in row:
            result = sheet.cell(cell.row, cell.column)
            if result.data_type == "e":
                raise InputError(f"{place} {cell.row}: {cell.coordinate} holds {result.value}")
            if cell.data_type == "f" and result.value is None and result.data_type == "n":
                raise InputError(
                    f"{place} {cell.row}: the formula in {cell.coordinate} has no stored result; "
                    "save the file from a spreadsheet program"
                )
    return _sheet(place, header, _cells(sheet), ".")


def _load(path: Path, data_only: bool) -> Any:
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            return openpyxl.load_workbook(path, data_only=data_only)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{path}: not an XLSX workbook, or damaged: {error}") from error


def _cells(sheet: Any) -> Iterator[Row]:
    # A cell merged downward, as for a photo with several remarks, counts for each of its rows.
    merged = {
        (row, area.min_col): sheet.cell(area.min_row, area.min_col)
        for area in sheet.merged_cells.ranges
        for row in range(area.min_row, area.max_row + 1)
    }
    for number, row in enumerate(sheet.iter_rows(), start=1):
        yield number, [_shown(merged.get((number, cell.column), cell)) for cell in row]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, time):
        value = timedelta(0, value.second, value.microsecond, 0, value.minute, value.hour)
    if isinstance(value, timedelta):
        seconds = value.total_seconds()
        if "s" not in cell.number_format.lower() and seconds % 60 == 0:
            seconds /= 60  # Excel takes a typed 1:30 for hours and minutes, and shows 1:30
        elif cell.number_format.lower() == "[h]:mm:ss" and seconds >= 86_400:
            seconds /= 60  # and does the same to 25:30, though it shows 25:30:00
        return f"{seconds // 60:.0f}:{seconds % 60:09.6f}"
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        # A fourth decimal keeps 1.234 from being taken for a thousand.
        return f"{value}0" if len(str(value).partition(".")[2]) == 3 else str(value)
    return "" if value is None else str(value)


def _header(rows: Iterable[Row], score: HeaderScore) -> Row:
    first = islice((row for row in rows if any(row[1])), MAX_TITLE_ROWS)
    return max(first, key=lambda row: score(row[1]), default=(0, []))


def _sheet(place: str, header: Row, rows: Iterable[Row], usual_decimal: str | None) -> Sheet:
    def trimmed(cells: list[str]) -> list[str]:
        return [cell.strip().strip("\ufeff\u200b") for cell in cells]

    names = trimmed(header[1])
    below = ((line, trimmed(cells)) for line, cells in rows if line > header[0])
    # Files that were joined end to end repeat their header.
    body = [(line, cells) for line, cells in below if any(cells) and cells != names]
    return Sheet(place, (header[0], names), body, usual_decimal)
