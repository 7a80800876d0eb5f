"""The robot as a session sees it: armed or not, well or not, and never in the caller's way."""

from __future__ import annotations

import atexit
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from threading import Event, RLock, Thread
from typing import TYPE_CHECKING, Any, Self

from grounding._errors import InputError
from grounding.robot._actions import (
    Action,
    Observation,
    Refusal,
    check_understood,
    why_uncalibrated,
)
from grounding.robot._controller import Fault, alarm
from grounding.robot._gcode import why_refused
from grounding.robot._grbl import Grbl
from grounding.robot._job import Job, Look
from grounding.robot._json_lines import JsonLines
from grounding.robot._plan import Plan, scene_of
from grounding.robot._settings import RobotSettings
from grounding.robot._state import Remedy, RobotState
from sensors.devices import DeviceLost, SerialLines, Status

if TYPE_CHECKING:
    from grounding.listener import Resolution
    from grounding.robot._table import Thing
    from sensors import Scene, Setup
    from sensors.devices import Frame

_RETRY = 0.5  # s between attempts to open the port

_log = logging.getLogger("grounding")


class _Interrupted(Exception):
    """Stop was pressed."""


class Robot:
    """A thread owns the port. Callers only leave wishes for it, so none of them waits."""

    def __init__(self, port: str, settings: RobotSettings | None = None) -> None:
        self.port, self.settings = port, settings or RobotSettings()
        self._lines = SerialLines(port, self.settings.baud)
        protocol = Grbl if self.settings.protocol == "grbl" else JsonLines
        self._controller = protocol(self._lines, self.settings, self._checkpoint)
        # Such a file still opens, and gives dry runs.
        self._refused_line = next(filter(None, map(why_refused, self.settings.own_lines)), None)
        if self._refused_line:
            _log.warning("warning: the robot cannot be armed: GRBL refuses %s.", self._refused_line)
        self._ids = count(1)
        self._job: Job | None = None  # of the action under way
        self._things: list[Thing] = []  # the table as the robot left it
        self._state, self._lock, self._closed = RobotState(port), RLock(), Event()
        self._learn()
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
        scene: Scene | None = None,
        look: Look | None = None,
    ) -> Action:
        """Carry out the steps, if armed and if every safety rule allows them all. None is queued.

        `source_ok` says that the camera is delivering. If not, a frame of any age is refused.
        `scene` is the one that was answered about; its colours help to find objects again.
        Several steps need `look`, which gives the newest observation at once, on any thread.
        """
        with self._locked() as state:
            id_ = next(self._ids)
            try:
                if state.under_way:
                    raise Refusal("the robot is still moving")
                check_understood(resolution)
                seen = Observation(frame, scene or scene_of(resolution), setup, source_ok)
                plan = Plan(resolution, seen, self._things, self.settings)
                job = Job(id_, plan, look, self._controller, self.settings)
            except Refusal as refusal:
                return state.add(Action(id_, "refused", f"No move: {refusal}."))
            if not state.armed:
                return state.add(job.dry_run)
            self._job = job
            return state.add(job.started)

    def arm(self) -> None:
        """Let requests move the robot. Raises InputError with the reason if it is not ready."""
        with self._locked() as state:
            if obstacle := self._obstacle_to_arming():
                raise InputError(f"The robot cannot be armed. {obstacle}")
            state.set_armed(True)

    def disarm(self) -> None:
        """Go back to dry runs. A step under way is finished; `stop` cuts it short."""
        with self._locked() as state:
            state.set_armed(False)

    def stop(self) -> None:
        """Disarm and halt. This returns at once; the status says when the controller confirms."""
        with self._locked() as state:
            state.stop()

    def recover(self) -> None:
        """Clear an alarm or a reset, homing if the settings say so. The robot stays disarmed."""
        with self._locked() as state:
            if not state.needs_recovery:
                raise InputError(f"There is no alarm or reset to clear. {state.status.message}")
            self._ask_for("recover", "The robot cannot be recovered.")

    def home(self) -> None:
        """Run the homing cycle, which restores the origin. It moves the machine, and disarms."""
        if not self.settings.home:
            raise InputError(
                "The robot cannot be homed. If it has homing switches, set home = true in its "
                "settings; if not, put the tool at its origin and confirm that."
            )
        self._ask_for("home", "The robot cannot be homed.")

    def confirm_origin(self) -> None:
        """Vouch that the tool stands at its origin. This also clears an alarm, and disarms."""
        with self._lock:
            self._ask_for("confirm_origin", "The origin cannot be confirmed.")
            self._controller.tool_was_carried()

    def calibration_warning(self, setup: Setup | None) -> str | None:
        """What to tell someone who arms the robot under a set-up that allows no move."""
        problem = why_uncalibrated(setup, self.settings)
        return problem and f"No request will move the robot: {problem}."

    @property
    def armed(self) -> bool:
        return self._state.armed

    @property
    def status(self) -> Status:
        with self._locked() as state:
            return state.status

    def to_dict(self) -> dict[str, Any]:
        with self._locked() as state:
            obstacle, note = self._obstacle_to_arming(), self._position_note()
            return {
                "port": self.port,
                "protocol": self.settings.protocol,
                **state.status.to_dict(),
                "armed": state.armed,
                "can_arm": not state.armed and not obstacle,
                "why_not_arm": obstacle,
                "can_recover": state.can_recover,
                "position": "lost" if note else "known",
                "position_note": note,
                "last": state.last and state.last.to_dict(),
            }

    def take_events(self) -> list[dict[str, Any]]:
        """What has happened since the last call, in order."""
        with self._locked() as state:
            return [state.events.popleft() for _ in range(len(state.events))]

    def close(self) -> None:
        """Halt any motion and release the port."""
        with self._locked() as state:
            if state.under_way or state.remedy:
                state.stop()
            state.set_armed(False)
            self._closed.set()
        self._thread.join()
        if self._state.must_halt and self._state.has_moved:
            _log.warning("warning: %s", self.status.message)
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

    def _ask_for(self, remedy: Remedy, refusal: str) -> None:
        with self._locked() as state:
            closed = "Its port is closed." if self._closed.is_set() else None
            if obstacle := closed or state.obstacle_to_remedy:
                raise InputError(f"{refusal} {obstacle}")
            state.ask_for(remedy)

    def _obstacle_to_arming(self) -> str | None:
        if self.settings.limits is None:
            return "It has no limits: give them in a file, with --robot-settings."
        if self._refused_line:
            return f"In its settings, GRBL refuses {self._refused_line}."
        if self._closed.is_set():
            return "Its port is closed."
        state = self._state
        note = None if state.obstacle_to_remedy else self._position_note()
        return " ".join(filter(None, [state.obstacle_to_arming, note])) or self._position_note()

    def _position_note(self) -> str | None:
        if self._state.why_lost is None:
            return None
        if not self._state.is_connected:
            return "The position is not known until the controller answers."
        how = "Home the machine, or put" if self.settings.home else "Put"
        return (
            f"The position is lost: {self._state.why_lost}. "
            f"{how} the tool at its origin and confirm the origin."
        )

    def _learn(self) -> None:
        """Copy what the controller knows. Call it inside the lock, with the change it explains."""
        controller = self._controller
        if controller.unsupported and not self._state.unsupported:
            _log.warning("warning: the robot cannot be armed. %s", controller.unsupported)
        self._state.learned(controller.why_lost, controller.reset_hazard, controller.unsupported)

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
                self._controller.disconnected()
                self._learn()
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
                    self._learn()
                    state.faulted(fault.status)
            except _Interrupted:
                pass

    def _take_turn(self) -> None:
        with self._locked() as state:
            must_halt, job = state.must_halt, self._job if state.under_way else None
            remedy = None if must_halt else state.remedy
            state.is_recovering = remedy is not None
        if must_halt:
            self._halt()
        elif remedy:
            self._apply(remedy)
        elif job and job.must_look:
            self._look_again(job)
        elif job:
            self._carry_out(job)
        self._hear_report()

    def _halt(self) -> None:
        try:
            self._controller.halt()
        except Fault as fault:
            with self._locked() as state:
                state.halt_failed(fault.status)
            raise
        with self._locked() as state:
            self._learn()
            state.halted()

    def _apply(self, remedy: Remedy) -> None:
        getattr(self._controller, remedy)()
        with self._locked() as state:
            self._checkpoint()
            self._learn()
            state.recovered()

    def _look_again(self, job: Job) -> None:
        seen = job.new_observation()  # outside the lock, since it runs the caller's code
        with self._locked() as state:
            self._checkpoint()
            try:
                if not state.armed:
                    state.finished("stopped", job.cut_short("the robot was disarmed"))
                elif job.look_again(seen):
                    state.add(job.started)
            except Refusal as refusal:
                state.finished("failed", job.cut_short(str(refusal)))

    def _carry_out(self, job: Job) -> None:
        if job.is_overdue:
            raise Fault("timeout", "The controller was slow to answer, and the picture went stale.")
        self._state.has_moved = True
        self._things = job.plan.things_if_cut_short
        self._controller.carry_out(job.next_lines)
        with self._locked() as state:
            job.step_done()
            self._things, state.under_way = job.plan.things, job.started
            if job.plan.moves:
                state.add(job.started)
            else:
                state.finished("done", "Done.")

    def _hear_report(self) -> None:
        report = self._controller.report()
        if report.kind == "locked":
            raise alarm(report.detail)
        if report.kind == "held":
            raise Fault("alarm", f"The controller cannot move: {report.detail}. Recover to go on.")
        with self._locked() as state:
            self._checkpoint()
            if self._controller.why_lost and not state.why_lost and state.armed:
                raise Fault("reset", "The board restarted. Check its position, then recover.")
            self._learn()
            if report.kind == "busy":
                state.reported_busy()
            else:
                state.reported_idle()
