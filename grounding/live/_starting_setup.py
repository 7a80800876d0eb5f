"""The set-up that a session starts with."""

from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError

from grounding.live._rig_requests import ClickedPoints
from grounding.recording import Recording
from sensors import Setup


def starting_setup(
    setup: Setup | None, workspace: tuple[int, int, int, int] | None, recording: Recording | None
) -> Setup | None:
    perceiver = None if setup is None else setup.perceiver
    if (setup is None or setup.is_perceiver_alone) and recording is not None:
        if last := _newest_name(recording):
            setup = Setup.load(recording.file(last))
        if recording.workspace and not (setup and setup.workspace):
            setup = replace(setup or Setup(), workspace=recording.workspace)
    if setup is not None and perceiver is not None:
        setup = replace(setup, perceiver=perceiver)
    if workspace is not None:
        setup = replace(setup or Setup(), workspace=workspace)
    return setup


def last_points(recording: Recording | None) -> ClickedPoints:
    """The points of the recording's last calibration, so that one of them can be mended."""
    for event in reversed([*recording.events] if recording else []):
        if event.type == "calibration":
            with suppress(ValidationError):  # another program's event of that name
                return ClickedPoints(points=(event.model_extra or {}).get("points", []))
    return ClickedPoints(points=[])


def _newest_name(recording: Recording) -> str | None:
    """Scenes name the set-up that they were seen with, and an event names each change."""
    used = [(scene.time or 0.0, scene.setup) for scene in recording.scenes.values() if scene.setup]
    changed = [
        (event.time or 0.0, name)
        for event in recording.events
        if event.type == "setup" and isinstance(name := (event.model_extra or {}).get("setup"), str)
    ]
    if changed and (not used or changed[-1][0] >= used[-1][0]):
        return changed[-1][1]
    return used[-1][1] if used else recording.header.setup
