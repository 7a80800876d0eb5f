"""GRBL 1.1."""

import re
from contextlib import suppress

from grounding.robot._controller import Controller, Reply

_HOLD, _RESET = b"!", b"\x18"
_BRAKING = 1.5  # s allowed for slowing down; a reset in motion stops too, but loses the position
_ALARMS = {
    "1": "a limit switch was hit",
    "2": "the target is beyond the machine's travel",
    "3": "it was reset while moving",
    **dict.fromkeys("45", "probing failed"),
    **dict.fromkeys("6789", "homing failed"),
}
_ERRORS = {
    "5": "homing is not enabled",
    "9": "it is locked by an alarm",
    "11": "the line is too long",
    "20": "the command is unsupported",
    "22": "there is no feed rate",
}


class Grbl(Controller):
    probe = b"?"
    reports_while_moving = True
    _is_homing = False

    def lines_for(self, action_id: int, x: float, y: float) -> tuple[str, ...]:
        return self._settings.gcode(x, y)

    def halt(self) -> None:
        # A hold alone could be resumed, so a reset follows to empty the queue.
        if not self._is_homing:  # homing heeds nothing but a reset
            self._port.write(_HOLD)
            with suppress(TimeoutError):
                braking = min(_BRAKING, self._settings.reply_timeout)
                self._skip_to({"held", "idle", "alarm"}, braking, self._probe_if_due)
        self._is_homing = False
        self._port.write(_RESET)
        try:
            self._skip_to({"banner"}, self._settings.reply_timeout)
        except TimeoutError:
            raise self._unanswered() from None

    def recover(self) -> None:
        self.halt()  # after a limit switch, GRBL is deaf until it is reset
        self._is_homing = self._settings.home
        self.perform(["$H" if self._is_homing else "$X"], probing=False)
        self._is_homing = False

    def _parse(self, line: str) -> Reply:
        if line == "ok":
            return Reply("ok")
        if match := re.fullmatch(r"(error|ALARM):(\d+)", line):
            is_error = match[1] == "error"
            meaning = (_ERRORS if is_error else _ALARMS).get(match[2])
            return Reply(
                "error" if is_error else "alarm", f"{meaning} ({line})" if meaning else line
            )
        if match := re.fullmatch(r"<([A-Za-z]+(?::\d)?)[|,].*>", line):
            return _status(match[1])
        if re.search(r"Grbl\w* \d", line):  # noise from the restart may come before it
            return Reply("banner")
        if re.fullmatch(r"\[.*\]|>.*:(ok|error:\d+)", line):  # a message, or a start-up line
            return Reply("remark")
        return Reply("garbage", line)


def _status(state: str) -> Reply:
    match state:
        case "Idle":
            return Reply("idle")
        case "Run" | "Jog" | "Home" | "Hold:1" | "Door:2" | "Door:3":
            return Reply("busy")
        case "Alarm":
            return Reply("alarm", "the controller is locked")
    return Reply("held", f"it is in its {state.partition(':')[0]} state")
