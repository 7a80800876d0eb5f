"""GRBL 1.1."""

from collections.abc import Callable, Sequence
from math import inf
from time import monotonic

from grounding._errors import InputError
from grounding.robot._controller import REPORTS, Controller, Fault, Reply
from grounding.robot._gcode import coordinates, words
from grounding.robot._grbl_replies import Configuration, parse
from grounding.robot._memory import Memory, Point
from grounding.robot._moves import Move, gcode
from grounding.robot._position import Position, written
from grounding.robot._settings import RobotSettings
from sensors.devices import SerialLines

_HOLD, _RESET = b"!", b"\x18"
_MODES = "G54 G94"  # a start-up line may have chosen other coordinates, or another kind of feed
_HOLD_PATIENCE = 1.5  # s without a sign of braking, after which a reset must stop the machine
_ARRIVAL = 0.5  # mm from its target that a move may end; more than any machine's step


class Grbl(Controller):
    probe = b"?"
    reports_while_moving = True

    def __init__(
        self, port: SerialLines, settings: RobotSettings, checkpoint: Callable[[], None]
    ) -> None:
        super().__init__(port, settings, checkpoint)
        self._position = Position(Memory(port.port))
        self._configuration: Configuration | None = None
        self._must_reread = True
        self._machine: Point | None = None  # where the tool last stood, in machine coordinates
        self._ignores_hold = False  # as while homing, or in an alarm
        self._awaits_banner = self._moved_on_reset = self._was_carried = False

    @property
    def why_lost(self) -> str | None:
        return self._position.why_lost

    @property
    def reset_hazard(self) -> str | None:
        if line := self._configuration and self._configuration.moving_startup_line:
            return (
                f"The start-up line {line} moves the tool or its origin after every stop. "
                f"Clear it by sending {line.partition('=')[0]}= from your usual sender."
            )
        if self._moved_on_reset:
            return "The machine moves by itself after a reset. Remove the macro that does it."
        return None

    @property
    def unsupported(self) -> str | None:
        lacks_mist = self._configuration and self._configuration.lacks_mist
        if lacks_mist and any("M7" in words(line) for line in self._settings.own_lines):
            return "This build of GRBL has no M7. Use M8 or M3 in its place."
        return None

    def lines_for(self, action_id: int, move: Move) -> tuple[str, ...]:
        return (_MODES, *gcode(move, self._settings))

    def await_boot(self) -> None:
        self._position = Position(Memory(self._port.port))
        self._must_reread = True
        self._ignores_hold = self._awaits_banner = self._moved_on_reset = False
        super().await_boot()

    def disconnected(self) -> None:
        super().disconnected()
        self._note_carrying()
        self._position.interrupted("the board was cut off")

    def report(self) -> Reply:
        report = super().report()
        if report.kind not in ("idle", "locked"):  # GRBL answers no query then
            return report
        if self._must_reread or self._configuration is None:
            self._configuration, self._must_reread = self._read_configuration(), False
        held = self._configuration
        self._machine = held.machine_position(report)
        if self._machine is None:
            raise self._garbage(report.line)
        locked = report.kind == "locked"
        self._position.standing(self._machine, held.stored_offset, held.offset, locked=locked)
        return report

    def carry_out(self, lines: Sequence[str]) -> None:
        start, held = self._position.tool, self._configuration
        if start is None or held is None:
            raise Fault("error", "The tool's position is not known.")
        try:
            self._position.set_out()
        except InputError as error:
            advice = "The position must be stored: set GROUNDING_STATE to a folder that allows it."
            raise Fault("error", f"{error}. {advice}") from error
        self._must_reread = True
        if held.offset != self._position.origin:
            # Unlike G10, this leaves the user's stored offset alone. Every reset undoes it.
            self.perform(["G21 G54", "G92 X{:.3f} Y{:.3f} Z{:.3f}".format(*start)])
        self.perform(lines)
        self._position.arrived()
        self._check_arrival(dict(coordinates(line for line in lines if line != _MODES)))

    def halt(self) -> None:
        if self._configuration is None or self.reset_hazard:
            self._hold_only()
            return
        if not self._ignores_hold:
            self._brake()
        if self._configuration is None:  # it restarted meanwhile, and so holds no queue
            self._hold_only()
        else:
            self._reset()  # a hold alone could be resumed

    def recover(self) -> None:
        if self._settings.home:
            self.home()
        else:
            self._unlock()

    def home(self) -> None:
        self._clear()
        self._position.lose("homing did not finish")
        self._ignores_hold = self._must_reread = True
        self.perform(["$H"], probing=False)
        machine, held = self._standstill()
        self._position.restore(machine, held.offset, held.stored_offset)

    def confirm_origin(self) -> None:
        self._unlock()
        machine, held = self._standstill()
        self._position.restore(machine, machine, held.stored_offset)

    def tool_was_carried(self) -> None:
        self._was_carried = True

    def _note_carrying(self) -> None:
        """The old count is wrong from now on, even if the confirmation never gets through."""
        if self._was_carried:
            self._was_carried = False
            self._position.lose("the confirmation of the origin did not reach the controller")

    def _next(self, probing: bool) -> Reply | None:
        self._note_carrying()
        return super()._next(probing)

    def _parse(self, line: str) -> Reply:
        reply = parse(line)
        if reply.kind == "banner":
            if not self._awaits_banner:
                self._position.interrupted("the board restarted")
                self._configuration = None
            self._awaits_banner, self._must_reread = False, True
        elif reply.kind == "alarm":
            self._position.alarmed()
        elif reply.kind == "busy":
            held = self._configuration
            self._position.moving(held.machine_position(reply) if held else None)
        elif reply.kind == "garbage":
            self._position.went_unheard()
        if reply.kind == "alarm" or reply.kind in REPORTS:
            self._ignores_hold = reply.kind in ("alarm", "locked") or reply.detail == "Home"
        return reply

    def _unanswered(self) -> Fault:
        self._position.went_unheard()
        return super()._unanswered()

    def _read_configuration(self) -> Configuration:
        answers = []
        for query in Configuration.QUERIES:
            self._send(query)
            kinds = {"ok", "error", "remark", "locked"}
            while (reply := self._expect(kinds, inf, probing=False, prompt=True)).line:
                answers.append(reply.line)
        if configuration := Configuration.read(answers):
            return configuration
        raise Fault("error", "The controller did not give its offsets, in answer to $# and $G.")

    def _standstill(self) -> tuple[Point, Configuration]:
        if self.report().kind != "idle" or not self._machine or not self._configuration:
            raise Fault("alarm", "The machine does not stand ready. Check it, then recover.")
        return self._machine, self._configuration

    def _check_arrival(self, target: dict[str, float]) -> None:
        self._standstill()
        if (tool := self._position.tool) is None:
            raise Fault("error", "The position was lost during the move.")
        ends = dict(zip("xyz", tool, strict=True))
        if any(abs(ends[axis] - value) > _ARRIVAL for axis, value in target.items()):
            self._position.lose("a move did not end where it was sent")
            raise Fault("error", f"The move ended at {written(tool)}, not where it was sent.")

    def _unlock(self) -> None:
        self._clear()
        self.perform(["$X"], probing=False)

    def _clear(self) -> None:
        """After a limit switch or a hold, GRBL takes no command until it is reset."""
        if not self._ignores_hold:
            self._brake()
        self._reset()
        self.report()
        if hazard := self.reset_hazard:
            raise Fault("error", hazard)

    def _brake(self) -> bool:
        """Hold, and wait for as long as the machine is braking. True if it then stands still."""
        self._port.write(_HOLD)
        give_up, was_idle = monotonic() + self._settings.move_timeout, False
        patience = min(_HOLD_PATIENCE, self._settings.reply_timeout)
        deadline = monotonic() + patience
        while reply := self._skip_to(
            REPORTS | {"alarm", "banner"}, min(deadline, give_up) - monotonic(), self._probe_if_due
        ):
            # One report of "idle" may be older than the move.
            if reply.kind not in ("busy", "idle") or (was_idle and reply.kind == "idle"):
                return True
            was_idle = reply.kind == "idle"
            if reply.detail == "Home":
                return False
            if reply.detail in ("Run", "Jog"):
                self._port.write(_HOLD)
            else:
                deadline = monotonic() + patience
        self._position.went_unheard()
        return False

    def _reset(self) -> None:
        self._awaits_banner = self._must_reread = True
        self._port.write(_RESET)
        self._skip_to({"banner"}, self._settings.reply_timeout)
        if self._awaits_banner:
            self._awaits_banner = self._ignores_hold = False
            raise self._unanswered()
        if self._is_moving():
            self._moved_on_reset = True
            self._hold_only()

    def _hold_only(self) -> None:
        """Stop with no reset, which would run start-up lines that move, or that are unread."""
        if self._is_moving() and not self._brake():
            raise self._unanswered()

    def _is_moving(self) -> bool:
        """Ask once and listen, so as not to keep a bootloader awake."""
        for _ in range(2):
            self._port.write(self.probe)
            reply = self._skip_to(REPORTS | {"banner"}, self._settings.reply_timeout)
            if reply is None:
                break
            if reply.kind != "banner":
                return reply.kind == "busy"
        raise self._unanswered()
