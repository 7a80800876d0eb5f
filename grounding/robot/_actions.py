"""An action, and the rules that decide whether a request and a picture may give rise to one."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

from grounding.robot._settings import RobotSettings

if TYPE_CHECKING:
    import numpy as np

    from grounding.listener import Resolution
    from sensors import Scene, Setup
    from sensors.devices import Frame

Outcome = Literal["refused", "dry_run", "started", "done", "failed", "stopped"]


@dataclass(frozen=True, slots=True)
class Action:
    """What came of one request. `started` later becomes `done`, `failed` or `stopped`."""

    id: int
    outcome: Outcome
    reason: str
    position_mm: tuple[float, float] | None = None  # of the first object
    lines: tuple[str, ...] = ()
    step_count: int = 0
    steps_done: int = 0

    def to_dict(self) -> dict[str, Any]:
        position = self.position_mm and list(self.position_mm)
        return {**asdict(self), "position_mm": position, "lines": list(self.lines)}


@dataclass(frozen=True, slots=True)
class Observation:
    """The camera's newest frame, and the objects that were found in it under a set-up."""

    frame: Frame | None
    scene: Scene
    setup: Setup | None
    source_ok: bool = True  # the camera is delivering


class Refusal(Exception):
    """A safety rule forbids the move. The message says which."""


def why_uncalibrated(setup: Setup | None, settings: RobotSettings) -> str | None:
    """Why no request can move the robot under this set-up, if none can."""
    if setup is None or setup.table_transform is None or setup.size is None:
        return "there is no table calibration; run `grounding calibrate`"
    if (setup.table_error_mm or 0) > settings.max_error_mm:
        return f"the table calibration is {setup.table_error_mm:.0f} mm off; redo it"
    return None


def check_understood(resolution: Resolution) -> None:
    """Refuse an answer that a robot may not act on."""
    if resolution.status == "ambiguous":
        raise Refusal("the request is ambiguous")
    if resolution.status != "ok" or not resolution.ranking:
        raise Refusal("no object fits the request, or it asks for no action")


def trusted_transform(seen: Observation, settings: RobotSettings) -> np.ndarray:
    """The mapping from this picture's pixels to millimetres, or a Refusal."""
    frame, setup = seen.frame, seen.setup
    if frame is None:
        raise Refusal("there is no live picture")
    if (age := frame.picture_age) > settings.max_frame_age:
        raise Refusal(f"the picture is stale, {age:.1f} s old")
    if not seen.source_ok:
        raise Refusal("the picture is stale, since its source has stopped delivering")
    if seen.scene.is_partial:
        raise Refusal("the table has changed, and is still being looked at")
    if problem := why_uncalibrated(setup, settings):
        raise Refusal(problem)
    assert setup and setup.size and setup.table_transform is not None
    if frame.rgb.shape[1::-1] != setup.size:
        raise Refusal("the table calibration is for {}×{} pictures".format(*setup.size))
    return setup.table_transform
