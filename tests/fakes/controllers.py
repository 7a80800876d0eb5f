"""Strict robot controllers. Whatever a real one would choke on is noted in `violations`."""

import json

from tests.fakes.grbl import GrblFirmware
from tests.fakes.ports import FakeBoard


class FakeGrbl(GrblFirmware, FakeBoard):
    """GRBL on a pseudo-terminal. Its machine runs far faster than the clock."""

    BOOT_TIME, TICK = 0.03, 0.004  # s

    def __init__(self, homing=False, restarts=True):
        GrblFirmware.__init__(self, homing)
        FakeBoard.__init__(self, restarts)

    def alarm(self, number=1):
        with self._lock:
            super().alarm(number)

    def carry_to(self, place):
        with self._lock:
            super().carry_to(place)

    def press_hold(self):
        with self._lock:
            self.hear(b"!")

    def tick(self):
        self.run_for(20)


class FakeJsonController(FakeBoard):
    """The JSON protocol of docs/devices.md. While `refusal` is set, it is the answer to a move.

    Unless it `puts`, it knows no "take", "put" or "point".
    """

    BOOT_TIME, TICK = FakeGrbl.BOOT_TIME, FakeGrbl.TICK

    def __init__(self, restarts=True, puts=False):
        self.lines, self.moves, self.violations = [], [], []
        self._keys = {"move": set()} | (
            {"take": {"z"}, "put": {"z"}, "point": set()} if puts else {}
        )
        self.hold_moves, self.refusal = False, None
        self.queued, self._alarm, self._unfinished, self._last_id = [], None, b"", 0
        super().__init__(restarts)

    def boot(self):
        self.queued, self._alarm, self._unfinished = [], None, b""
        self._say(ready=True)

    def alarm(self, number=1):
        with self._lock:
            self.queued, self._alarm = [], f"end stop {number}"
            self._say(alarm=self._alarm)

    def hear(self, data):
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        for line in lines:
            try:
                self._take(line)
            except ValueError as error:
                self.violations.append(f"{line!r}: {error}")

    def tick(self):
        while self.queued and not self.hold_moves:
            id_, x, y = self.queued.pop(0)
            self.moves.append((x, y))
            self._say(id=id_, ok=True)

    def _say(self, **message):
        self.send(json.dumps(message).encode() + b"\r\n")

    def _take(self, line):
        if len(line) >= 64:
            raise ValueError("too long for an Arduino's buffer")
        command = json.loads(line)
        if command.get("cmd") != "ping":
            self.lines.append(line.decode())
        match command:
            case {"id": int(id_), "cmd": name, "x": float(x), "y": float(y), **rest} if (
                rest.keys() == self._keys.get(name)
            ):
                if id_ <= self._last_id or self.queued:
                    raise ValueError("a repeated or queued move")
                self._last_id = id_
                if self.refusal or self._alarm:
                    self._say(id=id_, error=self.refusal or self._alarm)
                else:
                    self.queued.append((id_, x, y))
            case {"id": 0, "cmd": "ping"} if self._alarm:
                self._say(alarm=self._alarm)
            case {"id": int(id_), "cmd": "ping" | "stop" | "recover" as name, **rest} if not rest:
                self.queued = [] if name == "stop" else self.queued
                self._alarm = None if name == "recover" else self._alarm
                self._say(id=id_, ok=True)
            case _:
                raise ValueError("not in the protocol")
