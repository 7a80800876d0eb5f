"""An action, and the rules that decide whether a request may become one."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

from grounding.robot._calibration import to_table
from grounding.robot._gcode import coordinates
from grounding.robot._settings import RobotSettings

if TYPE_CHECKING:
    from grounding.reference import Resolution
    from sensors import Setup
    from sensors.devices import Frame

Outcome = Literal["refused", "dry_run", "started", "done", "failed", "stopped"]


@dataclass(frozen=True, slots=True)
class Action:
    """What came of one request. `started` later becomes `done`, `failed` or `stopped`."""

    id: int
    outcome: Outcome
    reason: str
    position_mm: tuple[float, float] | None = None
    lines: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        position = self.position_mm and list(self.position_mm)
        return {**asdict(self), "position_mm": position, "lines": list(self.lines)}


class Refusal(Exception):
    """A safety rule forbids the move. The message says which."""


def why_uncalibrated(setup: Setup | None, settings: RobotSettings) -> str | None:
    """Why no request can move the robot under this set-up, if none can."""
    if setup is None or setup.table_transform is None or setup.size is None:
        return "there is no table calibration; run `grounding calibrate`"
    if (setup.table_error_mm or 0) > settings.max_error_mm:
        return f"the table calibration is {setup.table_error_mm:.0f} mm off; redo it"
    return None


def safe_destination(
    resolution: Resolution,
    frame: Frame | None,
    setup: Setup | None,
    settings: RobotSettings,
    *,
    source_ok: bool,
) -> tuple[float, float]:
    """The referent's place on the table in millimetres, or a Refusal.

    These two numbers are all of a request that goes any further toward the port.
    """
    if resolution.status == "ambiguous":
        raise Refusal("the request is ambiguous")
    if resolution.status != "ok" or not resolution.ranking:
        raise Refusal("no object fits the request")
    centroid = resolution.ranking[0].centroid
    if centroid is None:
        raise Refusal("the object has no position")
    if frame is None:
        raise Refusal("there is no live picture")
    if (age := frame.picture_age) > settings.max_frame_age:
        raise Refusal(f"the picture is stale, {age:.1f} s old")
    if not source_ok:
        raise Refusal("the picture is stale, since its source has stopped delivering")
    if problem := why_uncalibrated(setup, settings):
        raise Refusal(problem)
    assert setup and setup.size and setup.table_transform is not None
    if frame.rgb.shape[1::-1] != setup.size:
        raise Refusal("the table calibration is for {}×{} pictures".format(*setup.size))

    x, y = (round(float(mm), 2) + 0.0 for mm in to_table(setup.table_transform, [centroid])[0])
    if not max(abs(x), abs(y)) < 1e6:  # also if NaN
        raise Refusal("the object is not on the calibrated table")
    if settings.limits:
        is_gcode = settings.protocol == "grbl"
        for axis, value in coordinates(settings.gcode(x, y)) if is_gcode else [("x", x), ("y", y)]:
            if breach := settings.limits.breach(axis, value):
                raise Refusal(breach)
    return x, y
