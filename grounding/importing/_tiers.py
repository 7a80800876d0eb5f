"""ELAN's and Praat's tables, whose annotations lie on named tiers."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations, takewhile
from pathlib import Path

from grounding._errors import InputError
from grounding.importing._columns import meaning, name_and_unit
from grounding.importing._delimited import delimited_rows
from grounding.importing._numbers import clock_time
from grounding.importing._remark import Remark, Warn
from grounding.importing._sheets import Row, Sheet, from_header_down

# ELAN writes each time in every notation that was ticked, in this order.
_NOTATIONS = {
    "hh:mm:ss.ms": r"\d+:\d\d:\d\d[.,]\d+",
    "ss.msec": r"\d+[.,]\d+",
    "msec": r"\d+",
    "hh:mm:ss:ff": r"\d+:\d\d:\d\d[:;]\d\d",
}
_TIME_HEADING = re.compile(r"(Begin Time|End Time|Duration) - .+", re.IGNORECASE)
_FILE_HEADINGS = ("file", "file path")


def elan_header_score(cells: list[str]) -> int:
    return sum(bool(_TIME_HEADING.fullmatch(cell.strip())) for cell in cells)


def from_tier_columns(table: Sheet) -> Sheet:
    """ELAN's export with a column for each tier, as a row for each annotation."""
    line, headings = table.header
    times = [
        next((i for i, h in enumerate(headings) if h.lower().startswith(f"{name} time - ")), None)
        for name in ("begin", "end")
    ]
    shared = [i for i in times if i is not None]
    others = [i for i, h in enumerate(headings) if h and not _TIME_HEADING.fullmatch(h)]
    files = [i for i in others if name_and_unit(headings[i])[0] in _FILE_HEADINGS]
    tiers = [i for i in others if i not in files]
    rows = [(number, cells + [""] * len(headings)) for number, cells in table.rows]
    if any(meaning(headings[i]) == "text" for i in tiers):  # the tiers are named as our columns
        kept = shared + others
        body = [(number, [cells[i] for i in kept]) for number, cells in rows]
        flaws = {kept.index(i): flaw for i, flaw in table.flaws.items() if i in kept}
        return replace(table, header=(line, [headings[i] for i in kept]), rows=body, flaws=flaws)
    shared += files[:1]
    table.require(shared + tiers)
    body = [
        (number, [*(cells[i] for i in shared), headings[tier], cells[tier]])
        for number, cells in rows
        for tier in tiers
        if cells[tier]
    ]
    return Sheet(table.place, (line, [*(headings[i] for i in shared), "tier", "text"]), body)


def without_header(path: Path, text: str) -> Sheet | None:
    """ELAN's default export: tier, participant, times, text. Audacity's labels have no tier."""
    _, rows = from_header_down((0, []), delimited_rows(path, text.split("\n"), "\t"))
    rows = [row for row in rows if not row[1][0].lstrip('"').startswith(("#", "\\"))]
    headings = _headings(rows) if rows else None
    if headings is None:
        return None
    kept = [i for i, heading in enumerate(headings) if heading]
    body = [(line, [[*cells, ""][i] for i in kept]) for line, cells in rows]
    return Sheet(f"{path}, line", (0, [headings[i] for i in kept]), body)


def _headings(rows: list[Row]) -> list[str] | None:
    """A name for each column that is needed, from the notations of the times."""
    columns = list(zip(*([*cells, ""] for _, cells in rows), strict=False))
    notations = [
        next((name for name, form in _NOTATIONS.items() if _all_match(form, column)), "")
        for column in columns
    ]
    for first in 0, 1, 2:  # a participant may be a number too
        run = list(takewhile(bool, notations[first:]))
        count = len(set(run))
        if run and run in (run[:count] * 2, run[:count] * 3) and first + len(run) < len(columns):
            if first == 0 and run[0] == "msec":
                return None  # without ELAN's tier, whole numbers could be in any unit
            times = [""] * len(run)
            times[0] = f"start {run[0]}"
            if _follows(columns[first + count], columns[first]):  # or else it is the duration
                times[count] = f"end {run[0]}"
            return [*["tier", "speaker"][:first], *times, "text"]
    return None


def _all_match(form: str, cells: Sequence[str]) -> bool:
    return all(re.fullmatch(form, cell) for cell in cells)


def _follows(ends: Sequence[str], starts: Sequence[str]) -> bool:
    def rank(cell: str) -> float:
        return clock_time(cell) or float(re.sub("[:;]", "", cell).replace(",", "."))

    return all(rank(end) >= rank(start) for end, start in zip(ends, starts, strict=True))


def choose_tiers(remarks: list[Remark], chosen: Sequence[str], warn: Warn) -> list[Remark]:
    """Tiers that take turns are speakers. Of tiers that run side by side, the user must choose."""
    tiers: dict[str, list[Remark]] = {}
    for remark in remarks:
        if remark.tier:
            tiers.setdefault(remark.tier, []).append(remark)
    names = ", ".join(tiers)
    if unknown := [name for name in chosen if name not in tiers]:
        raise InputError(f"--tier {unknown[0]}: the transcript's tiers are {names or 'unnamed'}")
    if chosen:
        remarks = [remark for remark in remarks if remark.tier in chosen]
    elif any(_lies_within(one, other) for one, other in permutations(tiers.values(), 2)):
        raise InputError(f"{remarks[0].place}: give --tier for each that holds talk, of {names}")
    elif len(tiers) > 1:
        warn(f"{remarks[0].place}: the tiers {names} are read as speakers; --tier chooses some")
    if len(set(chosen or tiers)) < 2:
        return remarks
    return [replace(r, fields={"speaker": r.tier, **r.fields}) for r in remarks]


def _lies_within(tier: list[Remark], other: list[Remark]) -> bool:
    """Whether most of a tier's annotations have their middle in one of the other's."""
    spans = sorted((r.start, r.end) for r in other if r.start is not None and r.end is not None)
    middles = [(r.start + r.end) / 2 for r in tier if r.start is not None and r.end is not None]
    before = [bisect_left(spans, (middle,)) for middle in middles]
    inside = sum(i > 0 and spans[i - 1][1] > m for i, m in zip(before, middles, strict=True))
    return inside > len(tier) / 2
