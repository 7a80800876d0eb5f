"""Numbers and times as they are typed in spreadsheets of any country."""

import re
from collections.abc import Iterable

from grounding._errors import InputError

_SPACES = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")  # 1 234 and 1'234
_CLOCK = re.compile(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)")


def _grammar(decimal: str) -> re.Pattern[str]:
    mark, grouping = (r"\.", ",") if decimal == "." else (",", r"\.")
    whole = rf"(?:[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+|\d+)"
    return re.compile(rf"[+-]?(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d+)?")


_GRAMMARS = {mark: _grammar(mark) for mark in ".,"}


def _readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that it can have."""
    cell = _SPACES.sub("", cell.replace("−", "-"))
    return {
        mark: float(cell.replace("," if mark == "." else ".", "").replace(",", "."))
        for mark, grammar in _GRAMMARS.items()
        if grammar.fullmatch(cell)
    }


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells use for certain."""
    return {mark for cell in cells if len(found := _readings(cell)) == 1 for mark in found}


def number(cell: str, decimal: str | None) -> float:
    """The cell's value. `decimal` decides only what could be read in two ways."""
    readings = _readings(cell)
    if not readings:
        raise InputError(f'"{cell}" is not a number')
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if decimal is None:
        low, high = sorted(readings.values())
        raise InputError(f"\"{cell}\" could be {low:g} or {high:g}; give --decimal ',' or '.'")
    return readings[decimal]


def clock_time(cell: str) -> float | None:
    """The seconds in m:ss or h:mm:ss, with any fraction; None for anything else."""
    if (match := _CLOCK.fullmatch(cell)) is None:
        return None
    hours, minutes, seconds = match.groups("0")
    return round(float(hours) * 3600 + float(minutes) * 60 + float(seconds.replace(",", ".")), 9)
