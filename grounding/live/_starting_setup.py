"""The set-up that a session starts with."""

from dataclasses import replace

from grounding.recording import Recording
from sensors import Setup


def starting_setup(
    setup: Setup | None, workspace: tuple[int, int, int, int] | None, recording: Recording | None
) -> Setup | None:
    if setup is None and recording is not None:
        names = [recording.header.setup, *(scene.setup for scene in recording.scenes.values())]
        if last := next(filter(None, reversed(names)), None):
            setup = Setup.load(recording.file(last))
        if recording.workspace and not (setup and setup.workspace):
            setup = replace(setup or Setup(), workspace=recording.workspace)
    if workspace is not None:
        setup = replace(setup or Setup(), workspace=workspace)
    return setup
