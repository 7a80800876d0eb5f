"""Strict robot controllers. Whatever a real one would choke on is noted in `violations`."""

import json
import re

from tests.fakes.ports import FakeBoard


class FakeGrbl(FakeBoard):
    """GRBL 1.1, written from its documented interface.

    `moves` holds the (x, y) of each finished sideways move, and `path` every (x, y, z) reached.
    While `hold_moves` is true, moves are accepted but do not finish.
    """

    SUPPORTED = "G0 G1 G4 G20 G21 G90 G91 M3 M4 M5 M8 M9"  # M7 is a compile-time option

    def __init__(self, homing=False, restarts=True):
        self.lines, self.moves, self.path, self.violations = [], [], [], []
        self.hold_moves = False
        self.homing, self.times_homed = homing, 0
        self.position = (0.0, 0.0, 0.0)
        self._forget()
        self.state = "Idle"
        super().__init__(restarts)

    def boot(self):
        self.position = (0.0, 0.0, 0.0)
        self._start(locked=self.homing)

    def alarm(self, number=1):
        with self._lock:
            self._forget()
            self.state = "Alarm"
            self._say(f"ALARM:{number}")
            if number in (1, 2):
                self._is_deaf = True
                self._say("[MSG:Reset to continue]")

    def press_hold(self):
        with self._lock:
            self.hear(b"!")

    def hear(self, data):
        for byte in data:
            if byte == 0x18:
                self._soft_reset()
            elif self._is_deaf:
                continue
            elif byte == ord("?"):
                x, y, z = self.position
                self._say(f"<{self.state}|MPos:{x:.3f},{y:.3f},{z:.3f}|FS:0,0>")
            elif byte == ord("!"):
                self.state = {"Run": "Hold:1", "Idle": "Hold:0"}.get(self.state, self.state)
            elif byte in b"~\r" or byte > 0x7F:
                self.violations.append(f"the byte {byte:#x}, which GRBL would act on")
            elif byte == ord("\n"):
                line, self._line = self._line, ""
                self._take(line)
            else:
                self._line += chr(byte)

    def tick(self):
        if self.state == "Hold:1":
            self.state = "Hold:0"
        if self.hold_moves or self.state not in ("Idle", "Run", "Home"):
            return
        if self.state == "Home":
            self.position, self.times_homed = (0.0, 0.0, 0.0), self.times_homed + 1
        for target, is_sideways in self.queued:
            self.position = target
            self.path.append(target)
            if is_sideways:
                self.moves.append(target[:2])
        self.queued, self.state = [], "Idle"
        if self._owes_ok:
            self._owes_ok = False
            self._say("ok")

    def _forget(self):
        self.queued, self._line, self._feed = [], "", None
        self._is_relative = self._owes_ok = self._is_deaf = False
        self._motion = "G0"

    def _start(self, locked):
        self._forget()
        self.state = "Alarm" if locked else "Idle"
        self._say("\r\nGrbl 1.1h ['$' for help]")
        if locked:
            self._say("[MSG:'$H'|'$X' to unlock]")

    def _soft_reset(self):
        if self.state in ("Run", "Hold:1", "Home"):
            self.alarm(6 if self.state == "Home" else 3)
        self._start(locked=self.state == "Alarm")

    def _say(self, text):
        self.send(text.encode() + b"\r\n")

    def _take(self, line):
        self.lines.append(line)
        if self._owes_ok:
            self.violations.append(f"{line!r} came before the last line was answered")
        if error := self._execute(line):
            if error in (1, 3, 11, 22):
                self.violations.append(f"error:{error} for {line!r}")
            self._say(f"error:{error}")
        elif not self._owes_ok:
            self._say("ok")

    def _execute(self, line):
        """Returns GRBL's error number, if any."""
        if len(line) > 79:
            return 11
        if line == "$X":
            self.state = "Idle" if self.state == "Alarm" else self.state
            return self._say("[MSG:Caution: Unlocked]")
        if line == "$H":
            if not self.homing:
                return 5
            self.state, self._owes_ok = "Home", True
            return None
        if not re.fullmatch(r"( *[A-Z][-+]?[\d.]+)+", line):
            return 3 if line.startswith("$") else 1
        if self.state == "Alarm":
            return 9
        return self._run_gcode(line)

    def _run_gcode(self, line):
        codes = re.findall(r"[GM]\d+", line)
        values = {k: float(v) for k, v in re.findall(r"([^GM\d\s.+-])([-+]?[\d.]+)", line)}
        if set(codes) - set(self.SUPPORTED.split()) or set(values) - set("XYZFSP"):
            return 20
        self._feed = values.get("F", self._feed)
        for code in codes:
            self._motion = code if code in ("G0", "G1") else self._motion
            self._is_relative = {"G90": False, "G91": True}.get(code, self._is_relative)
            self._owes_ok |= code == "G4" or code[0] == "M"  # these wait for the moves to end
        if set(values) & set("XYZ"):
            if self._motion == "G1" and not self._feed:
                return 22
            start = self.queued[-1][0] if self.queued else self.position
            target = tuple(
                values[axis] + now * self._is_relative if axis in values else now
                for axis, now in zip("XYZ", start, strict=True)
            )
            self.queued.append((target, "X" in values or "Y" in values))
            self.state = "Run" if self.state == "Idle" else self.state
        return None


class FakeJsonController(FakeBoard):
    """The JSON protocol of docs/devices.md. While `refusal` is set, it is the answer to a move."""

    def __init__(self, restarts=True):
        self.lines, self.moves, self.violations = [], [], []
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
            case {"id": int(id_), "cmd": "move", "x": float(x), "y": float(y), **rest} if not rest:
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
