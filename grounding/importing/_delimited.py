"""CSV and TSV files."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grounding._errors import InputError
from grounding.importing._sheets import HeaderScore, Row, Sheet, find_header, from_header_down


def read_delimited(path: Path, text: str, score: HeaderScore) -> Sheet | None:
    """Read with the separator under which there is a header. None if there is no such."""
    lines = text.split("\n")
    headers = {each: find_header(_single_lines(lines, each), score) for each in ",;\t|"}
    delimiter = max(headers, key=lambda each: score(headers[each][1]))
    if not score(headers[delimiter][1]):
        return None
    rows = delimited_rows(path, lines, delimiter, skipped=headers[delimiter][0])
    (line, names), rows = from_header_down(headers[delimiter], rows)
    if _has_row_names(names, rows, lines, delimiter):
        names = ["", *names]
    usual_decimal = None if delimiter == ";" else "."
    return Sheet(
        f"{path}, line", (line, names), rows, usual_decimal, lines if delimiter == "," else []
    )


def delimited_rows(path: Path, lines: list[str], delimiter: str, skipped: int = 0) -> list[Row]:
    """The rows under the first way of quoting that accounts for every quotation mark."""
    ways: list[dict[str, Any]] = [{}]
    if any('\\"' in line for line in lines):  # as R's write.table and whisper.cpp escape it
        ways.append({"escapechar": "\\", "doublequote": False})
    if delimiter == "\t":  # Whisper, ELAN and Praat never quote, since no cell holds a tab
        ways.append({"quoting": csv.QUOTE_NONE})
    errors = []
    for way in ways:
        try:
            return list(_rows(path, lines, delimiter, skipped, way))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _single_lines(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Each line on its own, so that a quotation mark in a title cannot hide the header."""
    for number, line in enumerate(lines, start=1):
        if len(line) < csv.field_size_limit():
            yield number, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def _rows(
    path: Path, lines: list[str], delimiter: str, skipped: int, way: dict[str, Any]
) -> Iterator[Row]:
    file = io.StringIO("\n".join(lines[skipped:]))
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True, **way)
    done = skipped
    try:
        for cells in reader:
            first, done = done, skipped + reader.line_num
            if _swallows_rows(lines[first:done], cells, delimiter):
                done = first
                raise csv.Error("the rows below it would be part of its cell")
            yield first + 1, cells
    except csv.Error as error:
        raise InputError(
            f"{path}, line {done + 1}: a quotation mark is unclosed or out of place ({error})"
        ) from None


def _swallows_rows(lines: list[str], cells: list[str], delimiter: str) -> bool:
    """Whether a cell of several lines is really rows between two stray quotation marks."""
    if not any(delimiter in cell and "\n" in cell for cell in cells):
        return False
    # Rows resemble each other in some column, as s1.jpg does s2.jpg, or 1.5 does 12.
    first, *others = (re.sub(r"\d+(?:[.:]\d+)*", "0", line).split(delimiter) for line in lines)
    return delimiter == "\t" or any(
        ours.strip() and (ours == theirs or _suffix(ours) == _suffix(theirs) != "")
        for other in others
        if len(other) > 1
        for ours, theirs in zip(first, other, strict=False)
    )


def _suffix(cell: str) -> str:
    return "".join(re.findall(r"\.[a-z]\w{1,3}$", cell.lower()))


def _has_row_names(names: list[str], rows: list[Row], lines: list[str], delimiter: str) -> bool:
    """R's write.table numbers the rows, and leaves that column out of the header."""
    return bool(rows) and all(
        len(cells) == len(names) + 1
        and cells[0].isdecimal()
        and (lines[line - 1].startswith('"') or (delimiter == "\t" and cells[-1]))
        for line, cells in rows
    )
