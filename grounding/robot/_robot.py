"""The robot as a session sees it: armed or not, well or not, and never in the caller's way."""

from __future__ import annotations

import atexit
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from threading import Event, RLock, Thread
from time import monotonic
from typing import TYPE_CHECKING, Any, Self

from grounding._errors import InputError
from grounding.robot._actions import Action, Refusal, safe_destination
from grounding.robot._controller import Fault
from grounding.robot._grbl import Grbl
from grounding.robot._json_lines import JsonLines
from grounding.robot._settings import RobotSettings
from grounding.robot._state import RobotState
from sensors.devices import DeviceLost, SerialLines, Status

if TYPE_CHECKING:
    from grounding.reference import Resolution
    from sensors import Setup
    from sensors.devices import Frame

_RETRY = 0.5  # s between attempts to open the port
_START_DELAY = 0.5  # s that an action may wait for the status report which precedes it


class _Interrupted(Exception):
    """Stop was pressed."""


class Robot:
    """A thread owns the port. Callers only leave wishes for it, so none of them waits."""

    def __init__(self, port: str, settings: RobotSettings | None = None) -> None:
        self.port, self.settings = port, settings or RobotSettings()
        self._lines = SerialLines(port, self.settings.baud)
        protocol = Grbl if self.settings.protocol == "grbl" else JsonLines
        self._controller = protocol(self._lines, self.settings, self._checkpoint)
        self._ids = count(1)
        self._start_by = 0.0
        self._state, self._lock, self._closed = RobotState(port), RLock(), Event()
        self._thread = Thread(target=self._run, name="robot", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def act(
        self,
        resolution: Resolution,
        frame: Frame | None,
        setup: Setup | None,
        *,
        source_ok: bool = True,
    ) -> Action:
        """Go to the referent, if armed and if every safety rule allows it. Nothing is queued."""
        with self._locked() as state:
            id_ = next(self._ids)
            try:
                if state.under_way:
                    raise Refusal("the robot is still moving")
                x, y = safe_destination(resolution, frame, setup, self.settings)
                if not source_ok:
                    raise Refusal("the picture is stale, since its source is not delivering")
            except Refusal as refusal:
                return state.add(Action(id_, "refused", f"No move: {refusal}."))
            lines, where = self._controller.lines_for(id_, x, y), f"({x:.1f}, {y:.1f}) mm"
            if not state.armed:
                reason = f"Dry run: once armed, the robot would go to {where}."
                return state.add(Action(id_, "dry_run", reason, (x, y), lines))
            self._start_by = monotonic() + self.settings.max_frame_age + _START_DELAY
            return state.add(Action(id_, "started", f"Going to {where}.", (x, y), lines))

    def arm(self) -> None:
        """Let requests move the robot. Raises InputError with the reason if it is not ready."""
        with self._locked() as state:
            if obstacle := self._obstacle_to_arming():
                raise InputError(f"The robot cannot be armed. {obstacle}")
            state.set_armed(True)

    def disarm(self) -> None:
        """Go back to dry runs. A move under way is finished; `stop` cuts it short."""
        with self._locked() as state:
            state.set_armed(False)

    def stop(self) -> None:
        """Halt, drop what is left of the action, and disarm."""
        with self._locked() as state:
            state.stop()

    def recover(self) -> None:
        """Clear an alarm or a reset, homing if the settings say so. The robot stays disarmed."""
        with self._locked() as state:
            if not state.can_recover:
                raise InputError(f"There is no alarm or reset to clear. {state.status.message}")
            state.must_recover = True

    def home(self) -> None:
        """Run the machine's homing cycle."""
        if not self.settings.home:
            raise InputError("Homing needs `home = true` in the robot's settings.")
        with self._locked() as state:
            state.must_recover = True

    def confirm_origin(self) -> None:
        """The user vouches that the tool stands at its origin."""
        self.recover()

    @property
    def armed(self) -> bool:
        return self._state.armed

    @property
    def status(self) -> Status:
        with self._locked() as state:
            return state.status

    def to_dict(self) -> dict[str, Any]:
        with self._locked() as state:
            obstacle = self._obstacle_to_arming()
            return {
                "port": self.port,
                "protocol": self.settings.protocol,
                **state.status.to_dict(),
                "armed": state.armed,
                "can_arm": not state.armed and not obstacle,
                "why_not_arm": obstacle,
                "can_recover": state.can_recover,
                "position": "lost" if state.can_recover else "known",
                "position_note": state.status.message if state.can_recover else None,
                "last": state.last and state.last.to_dict(),
            }

    def take_events(self) -> list[dict[str, Any]]:
        """What has happened since the last call, in order."""
        with self._locked() as state:
            return [state.events.popleft() for _ in range(len(state.events))]

    def close(self) -> None:
        """Halt any motion and release the port."""
        with self._locked() as state:
            if state.under_way or state.must_recover:
                state.stop()
            state.set_armed(False)
            self._closed.set()
        self._thread.join()
        atexit.unregister(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _locked(self) -> Iterator[RobotState]:
        """The state, to read or change. The port is never used inside."""
        with self._lock:
            yield self._state
            self._state.log_change()

    def _obstacle_to_arming(self) -> str | None:
        if self.settings.limits is None:
            return "It has no limits: give them in a file, with --robot-settings."
        return "Its port is closed." if self._closed.is_set() else self._state.obstacle_to_arming

    def _checkpoint(self) -> None:
        if self._state.must_halt or self._closed.is_set():
            raise _Interrupted

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                with self._lines:
                    self._converse()
                return
            except DeviceLost as lost:
                trouble = lost.status
            except Exception as error:  # a dead thread would leave the robot looking armed and well
                trouble = Status("disconnected", f"{self.port} failed: {error}")
            with self._locked() as state:
                state.disconnected(trouble)
            self._closed.wait(_RETRY)

    def _converse(self) -> None:
        with self._locked() as state:
            state.connected()
        with suppress(_Interrupted):
            self._controller.await_boot()
        is_last_turn = False
        while not is_last_turn:
            is_last_turn = self._closed.is_set()  # closing leaves one turn, for a halt that is owed
            try:
                self._take_turn()
            except Fault as fault:
                with self._locked() as state:
                    state.faulted(fault.status)
            except _Interrupted:
                pass

    def _take_turn(self) -> None:
        with self._locked() as state:
            must_halt, action = state.must_halt, state.under_way
            state.is_recovering = recovering = state.must_recover and not must_halt
        if must_halt:
            self._controller.halt()
            self._state.must_halt = False
        elif recovering:
            self._controller.recover()
            with self._locked() as state:
                self._checkpoint()
                state.recovered()
        elif action:
            self._carry_out(action)
        self._hear_report()

    def _carry_out(self, action: Action) -> None:
        if monotonic() > self._start_by:
            raise Fault("timeout", "The controller was slow to answer, and the picture went stale.")
        self._state.has_moved = True
        self._controller.perform(action.lines)
        with self._locked() as state:
            state.finished("done", "Done.")

    def _hear_report(self) -> None:
        report = self._controller.report()
        if report.kind == "held":
            raise Fault("alarm", f"The controller cannot move: {report.detail}. Recover to go on.")
        with self._locked() as state:
            self._checkpoint()
            if report.kind == "busy":
                state.reported_busy()
            else:
                state.reported_idle()
