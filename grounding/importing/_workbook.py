"""Excel's and LibreOffice's workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

from grounding._errors import InputError
from grounding.importing._remark import Warn
from grounding.importing._sheets import HeaderScore, Row, Sheet, find_header, from_header_down

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_CELLS = 3_000_000  # of a sheet, from its first value to its last; each is held in memory

_DAY_ZERO = datetime(1899, 12, 31)  # a time of 24 hours or more may come as a date after this

Position = tuple[int, int]  # row and column, from 0


@dataclass
class _Details:
    """What calamine, which reads the values of any workbook, does not tell about an XLSX."""

    formats: dict[Position, str] = field(default_factory=dict)
    flaws: dict[Position, str] = field(default_factory=dict)


def read_workbook(path: Path, score: HeaderScore, name: str | None, warn: Warn) -> Sheet | None:
    """Read the named sheet, or the only one that has a header. None if none has."""
    sheets = dict(_sheets(path, name))
    headers = {title: find_header(_rows(values), score) for title, values in sheets.items()}
    found = [title for title, header in headers.items() if score(header[1])]
    if len(found) > 1:
        raise InputError(f"{path}: choose one of its sheets with --sheet: {', '.join(found)}")
    if not found:
        return None
    title, place = found[0], f'{path}, sheet "{found[0]}", row'
    values, details = sheets[title], _details(path, title, len(sheets[title]))
    if typed := _typed_as_minutes(values, details.formats):
        row, column = typed[0]
        for at in typed:
            values[at[0]][at[1]] = (_duration(values[at[0]][at[1]]) or timedelta()) / 60
        seconds = values[row][column].total_seconds()
        warn(f"{place} {row + 1}: the time {seconds // 60:g}:{seconds % 60:02g} is read as m:ss")
    flaws: dict[int, str] = {}
    for (row, column), flaw in details.flaws.items():
        if row >= headers[title][0]:
            flaws.setdefault(column, f"{place} {row + 1}: {flaw}")
    return Sheet(place, *from_header_down(headers[title], _rows(values)), flaws=flaws)


def _sheets(path: Path, name: str | None) -> Iterator[tuple[str, list[list[Any]]]]:
    """The title and values of the named sheet, or of each visible one."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with path.open("rb") as file:  # by content, since files are renamed from .xls to .xlsx
            book = CalamineWorkbook.from_filelike(file)
        if name is not None and name not in book.sheet_names:
            raise InputError(f'{path}: no sheet "{name}"; it has {", ".join(book.sheet_names)}')
        for each in book.sheets_metadata:
            shown = each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
            if each.name == name or (name is None and shown):
                yield each.name, _values(_with_merged_cells(book, each.name), path)
    except CalamineError as error:
        raise InputError(f"{path}: not a workbook, or damaged: {error}") from error


def _with_merged_cells(book: Any, name: str) -> Any:
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in an ODS file
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _values(sheet: Any, path: Path) -> list[list[Any]]:
    height, width = (last + 1 for last in sheet.end or (-1, -1))
    if height * width > MAX_CELLS:
        raise InputError(
            f'{path}: sheet "{sheet.name}" has values in {height:,} rows and {width:,} columns, '
            f"over the limit of {MAX_CELLS:,} cells; delete stray ones, or save it as CSV"
        )
    values = sheet.to_python(skip_empty_area=False)
    # A cell merged downward, as for a photo with several remarks, counts for each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in values[top + 1 : bottom + 1] if left < width else ():
            row[left] = values[top][left]
    return values


def _details(path: Path, title: str, height: int) -> _Details:
    import openpyxl

    def rows(data_only: bool) -> Iterator[Any]:
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=data_only)) as book:
            book[title].reset_dimensions()
            yield from book[title].iter_rows(max_row=height)

    details = _Details()
    # openpyxl reads no other kind of workbook, and then raises whatever its XML reader does.
    with warnings.catch_warnings(), suppress(Exception):
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        for row, (results, formulas) in enumerate(zip(rows(True), rows(False), strict=True)):
            for column, (cell, formula) in enumerate(zip(results, formulas, strict=True)):
                if cell.data_type == "d":
                    details.formats[row, column] = cell.number_format.lower()
                elif cell.data_type == "e" and cell.value != "#N/A":
                    details.flaws[row, column] = f"{cell.coordinate} holds {cell.value}"
                elif formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                    details.flaws[row, column] = (
                        f"the formula in {cell.coordinate} has no stored result; "
                        "save the file from a spreadsheet program"
                    )
    return details


def _typed_as_minutes(values: list[list[Any]], formats: dict[Position, str]) -> list[Position]:
    """The times that a person typed as 1:30, which a spreadsheet takes for hours and minutes.

    It shows them without seconds, or from 24:00 on as 24:00:00. If any time that is shown so has
    seconds, all were typed in full.
    """
    short = {
        (row, column): duration
        for row, cells in enumerate(values)
        for column, value in enumerate(cells)
        if (duration := _duration(value))
        and (
            "s" not in (shown := formats.get((row, column), ""))
            or (shown == "[h]:mm:ss" and duration.days)
        )
    }
    whole = all(round(duration.total_seconds(), 3) % 60 == 0 for duration in short.values())
    return list(short) if whole else []


def _duration(value: Any) -> timedelta | None:
    if isinstance(value, time):
        value = datetime.combine(_DAY_ZERO, value)
    if isinstance(value, datetime) and value.year <= 1900:
        return value - _DAY_ZERO
    return value if isinstance(value, timedelta) else None


def _rows(values: list[list[Any]]) -> Iterator[Row]:
    return ((number, list(map(_shown, row))) for number, row in enumerate(values, start=1))


def _shown(value: Any) -> str:
    if (duration := _duration(value)) is not None:
        minutes, seconds = divmod(round(duration.total_seconds(), 6), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").rstrip(".")
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value))
        # A fourth decimal keeps 1.234 from being taken for a thousand.
        return f"{value}0" if len(str(value).partition(".")[2]) == 3 else str(value)
    return str(value)
