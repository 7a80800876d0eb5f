"""Acknowledged JSON lines, for a home-made controller. docs/devices.md gives the protocol."""

import json
from contextlib import suppress

from grounding.robot._controller import Controller, Fault, Reply
from grounding.robot._moves import Move

_PING_ID = 0
_STOP_ID = -1
_RECOVER_ID = -2


def _command(id_: int, name: str, **numbers: float) -> str:
    return json.dumps({"id": id_, "cmd": name, **numbers}, separators=(",", ":"))


class JsonLines(Controller):
    probe = _command(_PING_ID, "ping").encode() + b"\n"
    reports_while_moving = False  # a simple sketch reads nothing until its move is over
    _awaited: int | None = None
    _last_id = 0

    def lines_for(self, action_id: int, move: Move) -> tuple[str, ...]:
        def line(name: str, place: tuple[float, float], **height: float) -> str:
            self._last_id = max(action_id, self._last_id + 1)
            return _command(self._last_id, name, x=place[0], y=place[1], **height)

        if move.to is None:  # a controller that cannot put knows only "move"
            points = move.action == "point" and self._settings.put is not None
            return (line("point" if points else "move", move.place),)
        low, high = (round(n * self._settings.block_height, 1) for n in (move.level, move.to_level))
        return line("take", move.place, z=low), line("put", move.to, z=high)

    def halt(self) -> None:
        self._send(_command(_STOP_ID, "stop"))
        reply = self._skip_to({"ok", "error"}, self._settings.reply_timeout)
        if reply is None:
            raise self._unanswered()
        if reply.kind == "error":
            self._skip_to({"banner"}, self._settings.reply_timeout)  # a pause before asking again
            raise Fault("error", f"The controller refused to stop: {reply.detail}.")

    def recover(self) -> None:
        self.halt()  # which also gets past any alarms that are still on their way
        self.perform([_command(_RECOVER_ID, "recover")])

    def _send(self, line: str) -> None:
        self._awaited = json.loads(line)["id"]
        super()._send(line)

    def _parse(self, line: str) -> Reply:
        message = None
        with suppress(ValueError, RecursionError):
            message = json.loads(line)
        match message:
            case {"alarm": cause} if cause:
                return Reply("alarm", str(cause)[:80])
            case {"ready": True}:
                return Reply("banner")
            case {"id": id_, "error": cause} if cause and id_ == self._awaited:
                return Reply("error", str(cause)[:80])
            case {"id": id_, "ok": False} if id_ == self._awaited:
                return Reply("error", "it gave no reason")
            case {"id": id_, "ok": True} if id_ in (_PING_ID, self._awaited):
                return Reply("idle" if id_ == _PING_ID else "ok")
            case dict():  # a log message, or the late answer to an abandoned command
                return Reply("remark")
        return Reply("garbage", line)
