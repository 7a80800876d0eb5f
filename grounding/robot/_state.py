"""What a robot is doing and may do next. No port, thread or lock: only the rules."""

from collections import deque
from dataclasses import replace
from time import monotonic
from typing import Any, Literal

from grounding.robot._actions import Action, Outcome
from sensors.devices import Status

_GARBAGE_NOTICE = 2.0  # s that a port must stay clean before it is trusted again
_NEEDS_RECOVERY = ("alarm", "reset")  # after these, the tool may not be where the board believes
_UNCONFIRMED = "The stop is not confirmed; the machine may be moving."
_STOPPING = Status("moving", "Stopping. The controller has not yet confirmed it.")

Remedy = Literal["recover", "home", "confirm_origin"]


class RobotState:
    """Every fault disarms and abandons the action, so nothing is left that could be repeated."""

    def __init__(self, port: str) -> None:
        self.armed = False
        self.must_halt = False  # the controller may hold motion that nobody wants any more
        self.remedy: Remedy | None = None  # what the user has asked for
        self.is_recovering = False  # the controller has been told of the remedy
        self.why_lost: str | None = None
        self.reset_hazard: str | None = None
        self.unsupported: str | None = None
        self.has_moved = False
        self.under_way: Action | None = None
        self.last: Action | None = None
        self.events: deque[dict[str, Any]] = deque(maxlen=1000)
        self._connecting = Status("connecting", f"Waiting for the controller on {port}.")
        self._link: Status | None = self._connecting  # trouble that ends by itself
        self._incident: Status | None = None  # trouble on show until the user arms or recovers
        self._is_idle = False  # as the controller has reported since the last trouble
        self._is_stopping = False  # the user's stop awaits the controller's word
        self._unconfirmed: Status | None = None  # why a halt that is owed has failed so far
        self._distrust_until = 0.0
        self._logged_state = ""

    @property
    def status(self) -> Status:
        if trouble := self._unconfirmed:
            return Status(trouble.state, f"{_UNCONFIRMED} {trouble.message}")
        if self._is_stopping:  # which must not hide an alarm
            return self._incident if self._incident and self.needs_recovery else _STOPPING
        if self.under_way:
            return Status("moving", self.under_way.reason)
        if self.remedy:
            return Status("moving", "Homing." if self.remedy == "home" else "Recovering.")
        # After a limit switch GRBL falls silent, and the alarm is what the user must know.
        if self._incident and self.needs_recovery and self._is_reachable:
            return self._incident
        ready = "Armed: a request moves the robot." if self.armed else "Dry run until armed."
        return self._link or self._incident or Status("ready", ready)

    @property
    def can_recover(self) -> bool:
        return self.needs_recovery and not self.obstacle_to_remedy

    @property
    def needs_recovery(self) -> bool:
        return self._incident is not None and self._incident.state in _NEEDS_RECOVERY

    @property
    def is_connected(self) -> bool:
        return self._link is None or self._link.state not in ("connecting", "disconnected")

    @property
    def obstacle_to_remedy(self) -> str | None:
        if self.under_way or self.remedy or not self._is_reachable:
            return self.status.message
        return self.reset_hazard

    @property
    def obstacle_to_arming(self) -> str | None:
        if self._link or self.remedy or self._is_stopping or self._unconfirmed:
            return self.status.message
        if obstacle := self.reset_hazard or self.unsupported:
            return obstacle
        if self.needs_recovery:
            return self.status.message
        return None if self._is_idle else "It has not yet confirmed that it stands still."

    # What the user does.

    def set_armed(self, armed: bool) -> None:
        if armed:
            self._incident = None
        if armed != self.armed:
            self.armed = armed
            self.events.append({"kind": "armed", "armed": armed})

    def add(self, action: Action) -> Action:
        if action.outcome == "started":
            self.under_way = action
        self.last = action
        self.events.append({"kind": "action", **action.to_dict()})
        return action

    def stop(self) -> None:
        """The action stays under way until the controller confirms, or fails to."""
        self._stand_down()
        self.must_halt = self._is_stopping = True

    def ask_for(self, remedy: Remedy) -> None:
        self._stand_down()
        self.remedy = remedy

    # What the controller does.

    def halted(self) -> None:
        if self._is_stopping:
            self.finished("stopped", "Stopped by the user.")
            self._note(Status("stopped", "Stopped. Arm the robot to go on."))
        self.must_halt = self._is_stopping = False
        self._unconfirmed = None

    def halt_failed(self, trouble: Status) -> None:
        self._unconfirmed = trouble
        self.finished("failed", _UNCONFIRMED)

    def learned(self, why_lost: str | None, hazard: str | None, unsupported: str | None) -> None:
        self.why_lost, self.reset_hazard, self.unsupported = why_lost, hazard, unsupported
        if why_lost or hazard or unsupported:
            self.set_armed(False)

    def connected(self) -> None:
        self._link = self._connecting

    def finished(self, outcome: Outcome, reason: str) -> None:
        if action := self.under_way:
            self.under_way = None
            self.add(replace(action, outcome=outcome, reason=reason))

    def recovered(self) -> None:
        self.remedy, self.is_recovering = None, False
        self._incident, self._link = None, self._connecting

    def reported_idle(self) -> None:
        if monotonic() >= self._distrust_until:
            self._link, self._is_idle = None, True

    def reported_busy(self) -> None:
        self._link = Status("moving", "The machine is moving, but not at our request.")
        self._abandon(self._link.message)

    def faulted(self, trouble: Status) -> None:
        if self.remedy and not (self.is_recovering or self.must_halt):
            return  # the trouble that the user has just asked to clear
        was_moving, was_recovering = self.under_way, self.is_recovering
        self._abandon(trouble.message)
        if was_recovering and self._incident:
            self._incident = replace(self._incident, message=f"Not recovered. {trouble.message}")
        if trouble.state not in ("silent", "garbage"):
            self._link = None
            self._note(trouble)
            return
        self._link = trouble
        if trouble.state == "garbage":
            self._distrust_until = monotonic() + _GARBAGE_NOTICE
        if was_moving:
            self._note(Status("timeout", "A move went unconfirmed. It is not repeated."))

    def disconnected(self, trouble: Status) -> None:
        self._link = trouble
        self._abandon(trouble.message)
        if self.must_halt:
            self.halt_failed(trouble)
        if self.has_moved:
            self._note(Status("reset", "The board was cut off. Check its position, then recover."))

    def log_change(self) -> None:
        status = self.status
        if status.state != self._logged_state:
            self._logged_state = status.state
            self.events.append({"kind": "state", **status.to_dict()})

    @property
    def _is_reachable(self) -> bool:
        return self._link is None or self._link.state == "silent"

    def _note(self, incident: Status) -> None:
        if not self.needs_recovery:  # the first such incident names the cause
            self._incident = incident

    def _abandon(self, reason: str) -> None:
        self._stand_down()
        if not self._is_stopping:
            self.finished("failed", reason)

    def _stand_down(self) -> None:
        if self.under_way or self.is_recovering:
            self.must_halt = True
        self.remedy = None
        self.is_recovering = self._is_idle = False
        self.set_armed(False)
