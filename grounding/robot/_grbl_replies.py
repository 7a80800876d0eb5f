"""What GRBL's lines mean."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from grounding.robot._controller import Reply
from grounding.robot._memory import ZERO, Point

_MM_AN_INCH = 25.4
_NUMBER = r"(-?\d+(?:\.\d+)?)"
_POINT = ",".join([_NUMBER] * 3)
# An axis word, a return to a stored place, or a system command such as $H.
_MOTION = re.compile(r"[XYZABC]|G0*(28|30)|\$", re.IGNORECASE)
_ALARMS = {
    "1": "a limit switch was hit",
    "2": "the target is beyond the machine's travel",
    "3": "it was reset while moving",
    **dict.fromkeys("45", "probing failed"),
    **dict.fromkeys("6789", "homing failed"),
    "10": "the emergency stop is pressed",  # grblHAL's, as is the next
    "11": "it must be homed",
}
_ERRORS = {
    "5": "homing is not enabled",
    "9": "it is locked by an alarm",
    "11": "the line is too long",
    "20": "the command is unsupported",
    "22": "there is no feed rate",
}


def parse(line: str) -> Reply:
    if line == "ok":
        return Reply("ok")
    if match := re.fullmatch(r"(error|ALARM):(\d+)", line):
        is_error = match[1] == "error"
        meaning = (_ERRORS if is_error else _ALARMS).get(match[2])
        return Reply("error" if is_error else "alarm", f"{meaning} ({line})" if meaning else line)
    if match := re.fullmatch(r"<([A-Za-z]+(?::\d+)?)[|,].*>", line):
        return _status(match[1])._replace(line=line)
    if re.fullmatch(r"\[.*\]|>.*:(ok|error:\d+)|\$\w+=.*", line):  # or a start-up line, or setting
        return Reply("remark", line=line)
    if re.search(r"Grbl\w* \d", line):  # noise from the restart may come before it
        return Reply("banner")
    return Reply("garbage", line)


def _status(state: str) -> Reply:
    name, _, number = state.partition(":")
    if name == "Idle":
        return Reply("idle")
    if name in ("Run", "Jog", "Home") or state in ("Hold:1", "Door:2", "Door:3"):
        return Reply("busy", state)
    if name == "Alarm":
        return Reply("locked", _ALARMS.get(number, "the controller is locked"))
    return Reply("held", f"it is in its {name} state")


@dataclass(frozen=True)
class Configuration:
    """What the controller holds that bears on where a move ends. Lengths are in millimetres."""

    stored_offset: Point  # G54
    offset: Point  # G54, G92 and the tool's length together
    active_offset: Point  # the same, for the coordinate system that is selected now
    unit: float  # of its reports, in mm
    moving_startup_line: str | None
    lacks_mist: bool  # M7 is an option of the build

    QUERIES = ("$I", "$$", "$N", "$#", "$G")

    @classmethod
    def read(cls, answers: Iterable[str]) -> Self | None:
        """From the answers to QUERIES, or None if they are incomplete."""
        text = "\n".join(answers)
        unit = _MM_AN_INCH if re.search(r"^\$13=1", text, re.MULTILINE) else 1.0
        offsets = {
            name: _scaled(numbers, unit)
            for name, *numbers in re.findall(rf"\[(G[\d.]+):{_POINT}", text)
        }
        selected = re.search(r"\[(?:GC:)?G[\d.]+ (G5[\d.]+) ", text)
        if not selected or not {"G54", selected[1]} <= offsets.keys():
            return None
        length = re.search(rf"\[TLO:(?:[-\d.]+,[-\d.]+,)?{_NUMBER}", text)
        temporary = _plus(
            offsets.get("G92", ZERO), (0, 0, float(length[1]) * unit if length else 0)
        )
        startup = re.findall(r"^(\$N\d+=)(.*)", text, re.MULTILINE)
        options = re.search(r"\[OPT:([^,\]]*)", text)
        return cls(
            stored_offset=offsets["G54"],
            offset=_plus(offsets["G54"], temporary),
            active_offset=_plus(offsets[selected[1]], temporary),
            unit=unit,
            moving_startup_line=next((k + v for k, v in startup if _MOTION.search(v)), None),
            lacks_mist=options is not None and "M" not in options[1],
        )

    def machine_position(self, report: Reply) -> Point | None:
        """A report gives machine or work coordinates, as the setting $10 says."""
        if not (match := re.search(rf"([MW])Pos:{_POINT}", report.line)):
            return None
        point = _scaled(match.groups()[1:], self.unit)
        return point if match[1] == "M" else _plus(point, self.active_offset)


def _scaled(numbers: Iterable[str], unit: float) -> Point:
    x, y, z = (float(number) * unit for number in numbers)
    return x, y, z


def _plus(a: Point, b: Point) -> Point:
    return round(a[0] + b[0], 3), round(a[1] + b[1], 3), round(a[2] + b[2], 3)
