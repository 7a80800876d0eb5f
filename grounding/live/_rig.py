"""The devices of a session and their set-up: what sees, what measures and what moves."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from grounding._errors import InputError
from grounding.listener import Resolution
from grounding.live._journal import Journal
from grounding.live._readings import Readings
from grounding.live._refusals import NotNow, NotStored
from grounding.live._requests import Pointer
from grounding.live._rig_requests import (
    Calibration,
    ClickedPoint,
    ClickedPoints,
    Measure,
    SetupChange,
)
from grounding.live._sight import Eye, Sight, point_on
from grounding.live._starting_setup import last_points, starting_setup
from grounding.live._table import SimulatedTable
from grounding.robot import Action, Observation, Robot, TableFit, fit_table
from grounding.robot._calibration import TOLERANCE_MM
from grounding.simulation import CannotCarry
from sensors import Scene, Setup

_TICK_S = 0.1  # between looks at the devices' states
_CAPTURE_S = 5.0  # how long a capture waits for a new picture
_RENDER_S = 0.1  # a simulated frame that comes this soon after a move may have been begun during it


@dataclass(frozen=True)
class Pointed:
    """What a pointer came to."""

    id: str | None = None  # None if it hit no object
    stored: dict[str, Any] | None = None  # the target as a recording keeps it


def locate(pointer: Pointer | None, scene: Scene, *, given: bool) -> Pointed:
    """A perceived object is stored as a point on it, since its id means nothing later."""
    if pointer is None:
        return Pointed()
    if pointer.point is not None:
        found = scene.object_at(pointer.point)
        return Pointed(found.id if found else None, {"point": pointer.point})
    found = next((each for each in scene.objects if each.id == pointer.object), None)
    if found is None:
        raise NotNow(f'there is no object "{pointer.object}" in the picture')
    return Pointed(found.id, {"object": found.id} if given else {"point": point_on(scene, found)})


class Rig:
    """Never waits for the conversation, so the picture and Stop work while a lesson is learned."""

    def __init__(
        self,
        eye: Eye,
        readings: Readings,
        robot: Robot | None,
        table: SimulatedTable | None,
        journal: Journal,
    ) -> None:
        self.eye, self.readings, self.robot, self.table = eye, readings, robot, table
        self.clicked = last_points(journal.recording)
        self._journal = journal
        self._states: dict[str, str] = {}
        self._asked_by: dict[int, str] = {}  # the utterance of each action that is not yet logged
        self._logging = threading.Lock()
        self._setting_up = threading.Lock()
        self._closing = threading.Event()
        self._record_another_start()
        self._thread = threading.Thread(target=self._keep_watch, name="rig", daemon=True)
        self._thread.start()

    @property
    def tolerance_mm(self) -> float:
        """The largest error of a calibration that is still good."""
        return TOLERANCE_MM if self.robot is None else self.robot.settings.max_error_mm

    def measured(self, sight: Sight) -> Sight:
        """The sight with the sensor values that its objects have been given."""
        scene = sight.scene if self.table is None else self.table.weighed(sight.scene)
        return replace(sight, scene=self.readings.added_to(scene))

    def sight(self) -> Sight:
        """The sight to answer with."""
        sight = self._picture()
        while (
            self.table and sight.frame and sight.frame.arrived < self.table.rests_from + _RENDER_S
        ):
            if time.monotonic() > self.table.rests_from + _CAPTURE_S:
                break
            self.eye.look(sight.index)  # until the simulated arm is at rest
            sight = self._picture()
        if sight.problem:
            raise NotNow(sight.problem)
        return self.measured(sight)

    def step(self, by: int) -> None:
        self.eye.step(by)
        self.readings.forget()  # an id in the new picture is not the object that it was

    def measure(self, wish: Measure) -> dict[str, Any]:
        if wish.target is None:
            self.readings.release()
            return {}
        sight = self.sight()
        pointed = locate(wish.target, sight.scene, given=sight.given)
        if pointed.id is None:
            raise NotNow("there is no object at that point")
        return {"id": pointed.id, "extra": self.readings.measure(pointed.id, hold=wish.hold)}

    def change_setup(self, change: SetupChange) -> None:
        with self._setting_up:
            setup = Setup(perceiver=self.eye.setup.perceiver) if change.clear else self.eye.setup
            if "workspace" in change.model_fields_set:
                size = self._size(setup) if change.workspace else setup.size
                setup = replace(setup, size=size, workspace=change.workspace)  # type: ignore[arg-type]
            if "empty_table" in change.model_fields_set:
                picture = self._capture().rgb if change.empty_table else None
                setup = replace(setup, size=self._size(setup), empty_table=picture)
            self._use(setup)
            if change.clear:
                self.clicked = ClickedPoints(points=[])

    def keep_points(self, clicked: ClickedPoints) -> None:
        self.clicked = clicked

    def calibrate(self, points: Calibration) -> TableFit:
        fit = fit_table(points.pixels, points.millimetres)
        with self._setting_up:
            setup = self.eye.setup
            fit.refuse_to_replace(setup, self.tolerance_mm)
            table = {"table_transform": fit.transform, "table_error_mm": fit.error_mm}
            self._use(replace(setup, size=self._size(setup), **table))  # type: ignore[arg-type]
            pairs = zip(points.pixels, points.millimetres, strict=True)
            self.clicked = ClickedPoints(points=[ClickedPoint(pixel=at, mm=mm) for at, mm in pairs])
            with suppress(NotStored):  # the calibration itself is stored, and in use
                self._journal.event("calibration", **self.clicked.model_dump())
        return fit

    def act(self, resolution: Resolution, sight: Sight, utterance: str) -> dict[str, Any] | None:
        """Offer an answer to the robot, which decides by its own rules whether to move."""
        if self.robot is None:
            return self._simulate(resolution, sight)
        source_ok = self._is_delivering()
        with self._logging:
            action = self.robot.act(
                resolution,
                sight.frame,
                sight.setup,
                source_ok=source_ok,
                scene=sight.scene,
                look=self._observe,
            )
            self._asked_by[action.id] = utterance
        return action.to_dict()

    def command(self, name: str) -> dict[str, Any]:
        if self.robot is None:
            raise NotNow("there is no robot; start the session with --robot PORT")
        robot = self.robot
        commands = {
            "arm": robot.arm,
            "disarm": robot.disarm,
            "recover": robot.recover,
            "home": robot.home,
            "confirm_origin": robot.confirm_origin,
        }
        commands[name]()
        warning = self.robot_warning()
        return {"warning": warning} if warning else {}

    def robot_warning(self) -> str | None:
        """Why an armed robot will not move, if its set-up is the reason."""
        if self.robot is None or not self.robot.armed:
            return None
        return self.robot.calibration_warning(self.eye.setup)

    def stop(self) -> None:
        if self.robot is not None:
            self.robot.stop()
        elif self.table is not None:
            self.table.stop()

    def close(self) -> None:
        """After the devices have closed, so that a halt on the way out is recorded too."""
        self._closing.set()
        self._thread.join()
        self._log_changes()

    def _simulate(self, resolution: Resolution, sight: Sight) -> dict[str, Any] | None:
        if self.table is None or all(step.action != "put" for step in resolution.steps):
            return None
        try:
            self.table.carry_out(resolution.steps, sight.scene)
        except CannotCarry as refusal:
            return Action(0, "refused", f"No move: {refusal}.").to_dict()
        return Action(0, "started", "The simulated arm carries this out.").to_dict()

    def _is_delivering(self) -> bool:
        return bool(self.eye.to_dict()["state"] == "ok")

    def _observe(self) -> Observation | None:
        if (sight := self.eye.look(timeout=0)) is None:
            return None
        sight = (self.eye.fresh() if sight.is_estimate else None) or sight
        return Observation(sight.frame, sight.scene, sight.setup, self._is_delivering())

    def _record_another_start(self) -> None:
        """The set-up given to a continued recording is its newest, even if nothing is said."""
        before = starting_setup(None, None, self._journal.recording)
        if before and before.fingerprint != self.eye.setup.fingerprint:
            with suppress(NotNow):  # it cannot be blanked yet, which the page says
                self._journal.setup(self.eye.setup)

    def _picture(self) -> Sight:
        sight = self.eye.fresh()
        if sight is None:
            raise NotNow(f"there is no picture yet. {self.eye.to_dict()['message']}")
        return sight

    def _capture(self) -> Sight:
        """The table as it is now. A source that has failed still holds its last picture."""
        sight, source = self._picture(), self.eye.to_dict()
        if source["kind"] not in ("camera", "stream"):
            return sight
        if source["state"] != "ok":
            raise NotNow(f"the picture is not live, so nothing was captured. {source['message']}")
        newer = self.eye.look(sight.index, _CAPTURE_S)
        if newer is None or newer.frame is sight.frame:
            raise NotNow("the picture is not live, so nothing was captured")
        return newer

    def _size(self, setup: Setup) -> tuple[int, int]:
        rgb = self._picture().rgb
        if rgb is None:
            raise NotNow("this scene has no picture to set anything up in")
        size = rgb.shape[1], rgb.shape[0]
        if setup.size not in (None, size):
            raise InputError("the set-up was made for pictures of another size; clear it first")
        return size

    def _use(self, setup: Setup) -> None:
        self._journal.setup(setup)
        if self.robot is not None:
            self.robot.disarm()  # dry runs vouch only for the set-up that they used
        self.eye.setup = setup
        if (sight := self.eye.fresh()) and sight.frame is None and not sight.given:
            self.readings.forget()  # a recorded scene is not tracked, so its objects are renumbered

    def _keep_watch(self) -> None:
        while not self._closing.wait(_TICK_S):
            if (sight := self.eye.look(timeout=0)) and sight.frame:
                self.readings.keep_up(sight.scene, sight.frame.time)
            self.readings.follow()
            self._log_changes()

    def _log_changes(self) -> None:
        devices = {"source": self.eye, "sensor": self.readings.port}
        with self._logging:
            happenings = self.robot.take_events() if self.robot else []
        with suppress(NotStored):  # the journal keeps the reason, and the page shows it
            for each in happenings:
                utterance = self._asked_by.get(each.get("id", 0))
                if each.get("outcome") not in (None, "started"):
                    self._asked_by.pop(each["id"], None)
                self._journal.event("robot", utterance=utterance, **each)
            for name, device in devices.items():
                now = device and device.to_dict()
                if now and now["state"] != self._states.get(name):
                    self._states[name] = now["state"]
                    kept = {key: now.get(key) for key in ("state", "message", "settings")}
                    self._journal.event("device", device=name, **kept)
