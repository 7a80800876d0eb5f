"""GRBL 1.1h and the machine that it drives, with no port: `hear` takes bytes, `send` gives them."""

import math
import re

import numpy as np

SUPPORTED = "G0 G1 G4 G10 G20 G21 G54 G55 G90 G91 G92 G94 M3 M4 M5 M8 M9"  # M7 is an option
RAPID = 3000  # mm a minute
STEP = 0.05  # s of motion that are worked out at a time
COASTING = 2.0  # mm that the tool slides on, uncounted, when its steps are cut off


def _listed(point, unit):
    return ",".join(f"{value / unit:.{3 if unit == 1 else 4}f}" for value in point)


class GrblFirmware:
    """`position` is where the tool truly is on the table, whatever the firmware believes.

    `moves` holds the true (x, y) of each finished sideways move, and `path` every (x, y, z)
    reached. `lines` holds the commands heard, and `queries` the questions. `offsets`, `startup`
    and `settings` are in EEPROM. While `hold_moves` is true, a move starts but does not finish.
    `gripper` is called with the spindle output's new state and the true position at that moment.
    """

    def __init__(self, homing=False):
        self.lines, self.queries, self.moves, self.path, self.violations = [], [], [], [], []
        self.hold_moves, self.supported = False, set(SUPPORTED.split())
        self.homing, self.times_homed = homing, 0
        self.home_reads = (0.0, 0.0, 0.0)  # machine coordinates at the switches, the true origin
        self.acceleration = 10.0  # mm/s², the default
        self.offsets = {"G54": (0.0, 0.0, 0.0), "G55": (0.0, 0.0, 0.0)}
        self.startup, self.settings = ["", ""], {10: 1, 13: 0}
        self.after_reset = ""  # as FluidNC's macro, which $N does not list
        self.position = (0.0, 0.0, 0.0)
        self.gripper, self._spindle, self._next_spindle = lambda on, position: None, False, False
        self._zero = np.zeros(3)  # the true place of machine zero
        self._forget()
        self.state = "Idle"

    def boot(self):
        self._zero = np.array(self.position)
        self._start(locked=self.homing)

    def alarm(self, number=1):
        self._coast()
        self._forget()
        self.state = "Alarm"
        self._say(f"ALARM:{number}")
        if number in (1, 2):
            self._is_deaf = True
            self._say("[MSG:Reset to continue]")

    def carry_to(self, place):
        """Move the tool by hand, which the firmware does not notice."""
        self._zero = self._zero + place - self.position
        self.position = tuple(map(float, place))

    def hear(self, data):
        for byte in data:
            if byte == 0x18:
                self._soft_reset()
            elif self._is_deaf:
                continue
            elif byte == ord("?"):
                self._report()
            elif byte == ord("!"):
                self.state = {"Run": "Hold:1", "Idle": "Hold:0"}.get(self.state, self.state)
            elif byte in b"~\r" or byte > 0x7F:
                self.violations.append(f"the byte {byte:#x}, which GRBL would act on")
            elif byte == ord("\n"):
                line, self._line = self._line, ""
                self._take(line)
            else:
                self._line += chr(byte)

    def run_for(self, seconds):
        for _ in range(max(1, round(seconds / STEP))):
            if self.state not in ("Run", "Hold:1"):
                break
            self._step()
        if self.state == "Home" and not self.hold_moves:
            self.position, self._zero = (0.0, 0.0, 0.0), -np.array(self.home_reads)
            self.state, self.times_homed = "Idle", self.times_homed + 1
            self._run_startup_lines()
        if self._owes_ok and self.state == "Idle":
            self._owes_ok = False
            self._switch(self._next_spindle)
            self._say("ok")

    def _switch(self, on):
        was_on, self._spindle, self._next_spindle = self._spindle, on, on
        if on != was_on:
            self.gripper(on, self.position)

    def _step(self):
        (target, is_sideways), gain = self.queued[0], self.acceleration * STEP
        left = math.dist(self.position, target)
        if self.state == "Hold:1":
            self._speed = max(0.0, self._speed - gain)
            self.state = "Hold:1" if self._speed else "Hold:0"
        elif self.hold_moves and self._has_set_out:
            self._speed = 0.0
        else:
            can_brake_from = math.sqrt(2 * self.acceleration * left)
            self._speed = min(self._speed + gain, self._feeds[0] / 60, can_brake_from)
        self._has_set_out = True
        if self._speed * STEP < left:
            self.position = self._toward(target, self._speed * STEP)
            return
        self.position, self._speed = target, 0.0
        self.path.append(target)
        if is_sideways:
            self.moves.append(target[:2])
        del self.queued[0], self._feeds[0]
        if not self.queued:
            self.state, self._has_set_out = "Idle" if self.state == "Run" else "Hold:0", False

    def _toward(self, target, distance):
        share = min(1.0, distance / math.dist(self.position, target))
        return tuple(a + share * (b - a) for a, b in zip(self.position, target, strict=True))

    def _coast(self):
        if self._speed:
            self.carry_to(self._toward(self.queued[0][0], COASTING))

    def _forget(self):
        self._switch(False)
        self.queued, self._feeds, self._line, self._feed, self._speed = [], [], "", None, 0.0
        self._is_relative = self._owes_ok = self._is_deaf = self._has_set_out = False
        self._motion, self._system, self._g92, self._unit = "G0", "G54", np.zeros(3), 1

    def _start(self, locked):
        self._forget()
        self.state = "Alarm" if locked else "Idle"
        self._say("\r\nGrbl 1.1h ['$' for help]")
        if locked:
            self._say("[MSG:'$H'|'$X' to unlock]")
        else:
            self._run_startup_lines()

    def _run_startup_lines(self):
        for line in filter(None, self.startup):
            error = self._run_gcode(line)
            self._say(f">{line}:" + (f"error:{error}" if error else "ok"))

    def _soft_reset(self):
        if self.state in ("Run", "Hold:1", "Home"):
            self.alarm(6 if self.state == "Home" else 3)
        self._start(locked=self.state == "Alarm")
        if self.after_reset and self.state == "Idle":
            self._run_gcode(self.after_reset)

    def _say(self, text):
        self.send(text.encode() + b"\r\n")

    @property
    def _report_unit(self):
        return 25.4 if self.settings[13] else 1

    def _report(self):
        name, place = "MPos", self.position - self._zero
        if not self.settings[10] & 1:
            name, place = "WPos", place - self.offsets[self._system] - self._g92
        self._say(f"<{self.state}|{name}:{_listed(place, self._report_unit)}|FS:0,0>")

    def _take(self, line):
        is_query = line in ("$I", "$$", "$N", "$#", "$G")
        (self.queries if is_query else self.lines).append(line)
        if self._owes_ok:
            self.violations.append(f"{line!r} came before the last line was answered")
        if error := self._answer(line) if is_query else self._execute(line):
            if error in (1, 3, 4, 11, 22, 36):
                self.violations.append(f"error:{error} for {line!r}")
            self._say(f"error:{error}")
        elif not self._owes_ok:
            self._say("ok")

    def _answer(self, query):
        if query != "$G" and self.state not in ("Idle", "Alarm"):
            return 8
        offsets = {**self.offsets, "G28": (0, 0, 0), "G92": self._g92}
        answers = {
            "$I": ["[VER:1.1h.20190825:]", f"[OPT:V{'M' * ('M7' in self.supported)},15,128]"],
            "$$": [f"${k}={v}" for k, v in {**self.settings, 22: int(self.homing)}.items()],
            "$N": [f"$N{n}={line}" for n, line in enumerate(self.startup)],
            "$G": [f"[GC:{self._motion} {self._system} G17 G21 G90 G94 M5 M9 T0 F0 S0]"],
        }.get(query) or [
            *(f"[{name}:{_listed(at, self._report_unit)}]" for name, at in offsets.items()),
            *("[TLO:0.000]", "[PRB:0.000,0.000,0.000:0]"),
        ]
        return self._say("\r\n".join(answers))

    def _execute(self, line):
        """Returns GRBL's error number, if any."""
        if len(line) > 79:
            return 11
        if line == "$X":
            if self.state == "Alarm":
                self.state = "Idle"
                self._say("[MSG:Caution: Unlocked]")
            return None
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
        if set(codes) - self.supported or set(values) - set("XYZFSPL"):
            return 20
        if any(values.get(letter, 0) < 0 for letter in "FSP"):
            return 4
        if "G10" not in codes and ("L" in values or ("P" in values and "G4" not in codes)):
            return 36
        self._feed = values.get("F", self._feed)
        for code in codes:
            self._motion = code if code in ("G0", "G1") else self._motion
            self._system = code if code in self.offsets else self._system
            self._unit = {"G20": 25.4, "G21": 1}.get(code, self._unit)
            self._is_relative = {"G90": False, "G91": True}.get(code, self._is_relative)
            self._next_spindle = {"M3": True, "M4": True, "M5": False}.get(code, self._next_spindle)
            self._owes_ok |= code == "G4" or code[0] == "M"  # these wait for the moves to end
        given = np.array([values.get(axis, np.nan) for axis in "XYZ"]) * self._unit
        if np.isnan(given).all():
            return None
        start = np.array(self.queued[-1][0] if self.queued else self.position)
        work = start - self._zero - self.offsets[self._system] - self._g92
        change = np.nan_to_num(given if self._is_relative else given - work)
        if "G92" in codes:
            self._g92 = self._g92 + np.nan_to_num(work - given)
        elif "G10" in codes:  # L20 P1
            self.offsets["G54"] = tuple(self.offsets["G54"] + np.nan_to_num(work - given))
        elif self._motion == "G1" and not self._feed:
            return 22
        elif np.abs(change).max() > 0.002:  # half a step
            target = tuple(round(float(mm), 2) + 0.0 for mm in start + change)
            self.queued.append((target, "X" in values or "Y" in values))
            self._feeds.append(self._feed if self._motion == "G1" else RAPID)
            self.state = "Run" if self.state == "Idle" else self.state
        return None
