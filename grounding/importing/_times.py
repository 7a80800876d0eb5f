"""A table's times, in the units and notations that programs and people write."""

import re
from collections.abc import Callable, Sequence
from statistics import median

from grounding._errors import InputError
from grounding.importing._numbers import clock_time

SECONDS_IN = {
    "s": 1.0,
    "ms": 1e-3,
    "us": 1e-6,
    "ns": 1e-9,
    "min": 60.0,
    "h": 3600.0,
    "days": 86400.0,
}
UNITS = (*SECONDS_IN, "frames")

# What may follow a column's name, in plain words, and the unit or notation that it stands for.
SPELLINGS = {
    "s": r"s|secs?|seconds?|ss msec|ss ms",
    "ms": r"ms|msecs?|millis|millisec(?:ond)?s?",
    "us": r"[uµμ]s|usecs?|microseconds?",
    "ns": r"ns|nsecs?|nanosec(?:ond)?s?",
    "min": r"mins?|minutes?",
    "h": r"h|hours?",
    "days": r"days",
    "frames": r"frames?",
    "h:mm": r"hh? mm",
    "m:ss": r"(?:hh? )?(?:mm?|min) (?:ss?|sec)(?: (?:ms|msec|s{1,3}|f{1,3}|mmm|0+))?",
    "pal": r"pal",
    "pal 50": r"pal 50",
    "ntsc": r"ntsc",
}

_TELEVISION_FPS = {"pal": 25.0, "pal 50": 50.0, "ntsc": 30_000 / 1001}
_TIMECODE = re.compile(r"(\d+)[:;]([0-5]\d)[:;]([0-5]\d)([:;])(\d{2,3})")
_AMOUNT = re.compile(r"([-+−]?[\d.,][-+\d\s.,'’eE]*?)\s*(s|sec|ms|min)?")
_LONGEST_USUAL_S = 100  # no utterance lasts this long, and few are shorter than as many ms
_ASK = f"give --time-unit, one of {', '.join(UNITS)}"


def is_time(cell: str) -> bool:
    return clock_time(cell) is not None or any(p.fullmatch(cell) for p in (_TIMECODE, _AMOUNT))


def seconds(
    cell: str, unit: str | None, number: Callable[[str], float], fps: float | None
) -> float:
    """The time in a cell. `unit` is that of a bare number, and `number` reads one."""
    if (clock := clock_time(cell)) is not None:
        return clock * 60 if unit == "h:mm" and cell.count(":") == 1 else clock
    if timecode := _TIMECODE.fullmatch(cell):
        hours, minutes, whole, mark, frame = timecode.groups()
        return _timecode_seconds(
            cell,
            (int(hours) * 60 + int(minutes), int(whole), int(frame)),
            _TELEVISION_FPS.get(unit or "", fps),
            drops_frames=mark == ";" or unit == "ntsc",
        )
    if not (amount := _AMOUNT.fullmatch(cell)):
        raise InputError(f'"{cell}" is not a time; write seconds, m:ss or h:mm:ss')
    value, unit = number(amount[1]), {"sec": "s"}.get(amount[2], amount[2]) or unit or "s"
    if unit == "frames":
        return value / _known(fps, cell)
    if unit not in SECONDS_IN and value:
        raise InputError(f'"{cell}" is not written as its heading says; correct it, or {_ASK}')
    return round(value * SECONDS_IN.get(unit, 1.0), 9)


def unstated_unit(spans: Sequence[tuple[float, float | None]], by_whisper: bool) -> str:
    """The unit of bare numbers under headings that name none: seconds, unless that cannot be."""
    times = [time for span in spans for time in span if time is not None]
    lengths = [end - start for start, end in spans if end is not None]
    if lengths and median(lengths) >= _LONGEST_USUAL_S:
        if by_whisper and all(time.is_integer() for time in times):
            return "ms"
        raise InputError(
            f"if its times are seconds, an utterance lasts {median(lengths):g} s; {_ASK}"
        )
    if times and max(times) < 1 and any(time != round(time, 3) for time in times):
        raise InputError(
            f"all its times are under a second, such as {max(times):g}. If they are a "
            "spreadsheet's fractions of a day, give --time-unit days; if not, --time-unit s"
        )
    return "s"


def _known(fps: float | None, cell: str) -> float:
    if not fps:
        raise InputError(f'"{cell}" counts frames; give their rate with --fps')
    return fps


def _timecode_seconds(
    cell: str, parts: tuple[int, int, int], fps: float | None, drops_frames: bool
) -> float:
    """SMPTE timecode counts whole frames a second, and so runs slow at 29.97 unless it drops."""
    minutes, whole, frame = parts
    fps = _known(fps, cell)
    if drops_frames:
        fps = 30_000 / 1001 * max(1, round(fps / 30))
    counted = round(fps)
    if frame >= counted:
        raise InputError(
            f'"{cell}" counts more than {fps:.4g} frames a second; give its rate with --fps'
        )
    if abs(fps * 1.001 - counted) > 0.005:  # not a television rate, but a phone's measured one
        fps = counted
    # Two numbers in 30 are skipped each minute, except in every tenth.
    dropped = counted // 15 * (minutes - minutes // 10) if drops_frames else 0
    return round(((minutes * 60 + whole) * counted + frame - dropped) / fps, 6)
