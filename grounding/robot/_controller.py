"""Talking to a controller, one line and one answer at a time. These calls block."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence, Set
from math import inf
from time import monotonic
from typing import Literal, NamedTuple

from grounding.robot._moves import Move
from grounding.robot._settings import RobotSettings
from sensors.devices import SerialLines, Status

_PROBE_PERIOD = 0.25  # s between status queries; GRBL asks for at most five a second
REPORTS = frozenset({"idle", "busy", "held", "locked"})  # the answers to a status query


class Reply(NamedTuple):
    """A line from a controller, in terms that both protocols share."""

    kind: Literal[
        "ok", "error", "idle", "busy", "held", "locked", "alarm", "banner", "remark", "garbage"
    ]
    detail: str = ""
    line: str = ""  # as it came, for a report or a remark that holds more


class Fault(Exception):
    """The controller is in trouble, and whatever was under way is abandoned."""

    def __init__(self, state: str, message: str) -> None:
        super().__init__(message)
        self.status = Status(state, message)


def alarm(detail: str) -> Fault:
    return Fault("alarm", f"Alarm: {detail}. Check the machine, then recover.")


class Controller(ABC):
    """`checkpoint` is called before each line and during each wait; it raises to break off."""

    probe: bytes  # asks for a status report
    reports_while_moving: bool

    def __init__(
        self, port: SerialLines, settings: RobotSettings, checkpoint: Callable[[], None]
    ) -> None:
        self._port, self._settings, self._checkpoint = port, settings, checkpoint
        self._unread: deque[str] = deque()
        self._probed = -inf

    @property
    def why_lost(self) -> str | None:
        """Why the origin is not known. By default a controller answers for its own origin."""
        return None

    @property
    def reset_hazard(self) -> str | None:
        """Why a reset, and so a stop or a recovery, would set the machine moving."""
        return None

    @property
    def unsupported(self) -> str | None:
        """What the settings ask for that this controller cannot do."""
        return None

    @abstractmethod
    def lines_for(self, action_id: int, move: Move) -> tuple[str, ...]:
        """The lines that carry out one move of an action."""

    @abstractmethod
    def halt(self) -> None:
        """Stop, and make the controller drop its queue. Raises a Fault if unconfirmed."""

    @abstractmethod
    def recover(self) -> None:
        """Clear an alarm."""

    def home(self) -> None:
        """Clear an alarm, and find the origin."""
        self.recover()

    def confirm_origin(self) -> None:
        """Clear an alarm, and take the place where the tool stands as the origin."""
        self.recover()

    def tool_was_carried(self) -> None:  # noqa: B027
        """The user has put the tool at its origin by hand. Any thread may call this."""

    def carry_out(self, lines: Sequence[str]) -> None:
        """Perform an action's lines, and return only if the tool is where they send it."""
        self.perform(lines)

    @abstractmethod
    def _parse(self, line: str) -> Reply: ...

    def await_boot(self) -> None:
        """Wait in silence, since some bootloaders stay on for as long as they hear anything."""
        # Not every board restarts when its port is opened.
        self._skip_to({"banner"}, self._settings.boot_time, self._checkpoint)

    def disconnected(self) -> None:
        """The port has gone."""
        self._unread.clear()

    def report(self) -> Reply:
        """Ask what the controller is doing: one of REPORTS."""
        return self._expect(REPORTS, inf, probing=True)

    def perform(self, lines: Sequence[str], *, probing: bool = True) -> None:
        """Send each line once, and only after the one before it is acknowledged."""
        deadline = monotonic() + self._settings.move_timeout
        for line in lines:
            self._checkpoint()
            self._send(line)
            probe = probing and self.reports_while_moving
            reply = self._expect({"ok", "error", "held"}, deadline, probing=probe)
            if reply.kind != "ok":
                raise Fault("error", f"The controller did not carry out {line}: {reply.detail}.")

    def _send(self, line: str) -> None:
        self._port.write(line.encode("ascii") + b"\n")  # to GRBL, CR LF would be two lines

    def _expect(
        self, kinds: Set[str], deadline: float, *, probing: bool, prompt: bool = False
    ) -> Reply:
        """Silence is a fault while `probing`, or if the answer should be `prompt`."""
        heard = monotonic()
        while monotonic() < deadline:
            self._checkpoint()
            reply = self._next(probing)
            if reply is None:
                if (probing or prompt) and monotonic() - heard > self._settings.reply_timeout:
                    raise self._unanswered()
            elif reply.kind in kinds:
                return reply
            elif reply.kind in ("alarm", "locked"):
                raise alarm(reply.detail)
            elif reply.kind == "banner":
                raise Fault("reset", "The board restarted. Check its position, then recover.")
            elif reply.kind == "garbage":  # it may be the answer that we are waiting for
                raise self._garbage(reply.detail)
            elif reply.kind != "remark":
                heard = monotonic()
        limit = self._settings.move_timeout
        raise Fault("timeout", f"The move was not confirmed in {limit:g} s. It is not repeated.")

    def _skip_to(
        self,
        kinds: Set[str],
        timeout: float,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Reply | None:
        """Discard replies up to one of `kinds`, and return it if it comes in time."""
        deadline = monotonic() + timeout
        while monotonic() < deadline:
            meanwhile()
            if (reply := self._next(probing=False)) and reply.kind in kinds:
                return reply
        return None

    def _next(self, probing: bool) -> Reply | None:
        if not self._unread:
            if probing:
                self._probe_if_due()
            self._unread.extend(self._port.read())
        return self._parse(self._unread.popleft()) if self._unread else None

    def _probe_if_due(self) -> None:
        if monotonic() - self._probed >= _PROBE_PERIOD:
            self._probed = monotonic()
            self._port.write(self.probe)

    def _unanswered(self) -> Fault:
        noise, self._port.unfinished = self._port.unfinished, b""
        if noise:
            return self._garbage(noise.decode(errors="replace"))
        return Fault("silent", f"{self._port.port} does not answer. Check power and baud rate.")

    def _garbage(self, line: str) -> Fault:
        settings = self._settings
        return Fault(
            "garbage",
            f"{self._port.port} sent {line[:40]!a}. Check the cable, and that the controller "
            f"speaks {settings.protocol} at {settings.baud} baud.",
        )
