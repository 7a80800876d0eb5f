"""Stepping through a recording, and mending its texts and targets."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from grounding._errors import InputError
from grounding.live._refusals import NotNow
from grounding.live._sight import Sight
from grounding.recording import Forgotten, Recording, Utterance
from grounding.recording._writer import Writer
from sensors import InputError as SensorsError
from sensors import Scene, Setup


class Review:
    """One step for each utterance, and one for each scene of which nothing was said."""

    def __init__(self, recording: Recording, setup: Setup | None) -> None:
        self.recording = recording
        self._setup = setup  # None: each scene is perceived as it was recorded
        self._changed = threading.Condition()
        self._steps: list[tuple[str, int | None]] = []  # a scene's id, an utterance's index
        self._position = 0
        self._sight: Sight | None = None
        if not recording.scenes:
            raise InputError(f"{recording.path}: the recording has no scenes to step through")
        self._reload()

    @property
    def setup(self) -> Setup:
        return self._setup or self._stored_setup()

    @setup.setter
    def setup(self, setup: Setup) -> None:
        with self._changed:
            self._setup = setup
            self._show()

    @property
    def utterance(self) -> Utterance | None:
        """What was said at this step."""
        with self._changed:
            index = self._steps[self._position][1]
            return None if index is None else self.recording.utterances[index]

    def look(self, after: int = -1, timeout: float = 1.0) -> Sight | None:
        with self._changed:
            self._changed.wait_for(lambda: self._sight and self._sight.index > after, timeout)
            return self._sight

    def fresh(self) -> Sight | None:
        return self.look()

    def step(self, by: int) -> None:
        with self._changed:
            self._position = min(max(self._position + by, 0), len(self._steps) - 1)
            self._show()

    def present(self) -> tuple[dict[str, Any], Sight | None, list[Utterance]]:
        """The step, its sight, and its utterance after the requests that it narrows."""
        with self._changed:
            thread = [said] if (said := self.utterance) else []
            by_id = {each.id: each for each in self.recording.utterances if each.id}
            while thread and (request := by_id.pop(thread[0].reply_to or "", None)):
                thread.insert(0, request)
            return self.to_dict(), self._sight, thread

    def amend(self, position: int, changes: dict[str, Any]) -> None:
        """Change the utterance at this step, or add one if there is none."""
        with self._editing(position) as writer:
            scene_id, index = self._steps[position]
            if index is not None:
                writer.amend(index, **changes)
            elif changes.get("text"):
                writer.add_utterance(scene_id, **changes)
                self._steps = self._list_steps()
                self._position = self._steps.index((scene_id, len(self.recording.utterances) - 1))
            else:
                raise NotNow("type what was said of this scene first")

    def delete(self, position: int) -> None:
        """Remove the utterance at this step. Its scene stays."""
        with self._editing(position) as writer:
            index = self._steps[position][1]
            if index is None:
                raise NotNow("nothing was said at this step")
            writer.remove_utterance(index)
            self._reload()

    def forget(self, speaker: str) -> Forgotten:
        with self._changed, self.recording.writer() as writer:
            try:
                return writer.forget(speaker)
            finally:
                self._reload()

    def sound(self) -> Path | None:
        said = self.utterance
        return self.recording.file(said.audio) if said and said.audio else None

    def to_dict(self) -> dict[str, Any]:
        with self._changed:
            return {
                "name": self.recording.title or self.recording.path.name,
                "kind": "recording",
                "state": "ok",
                "message": "",
                "position": self._position,
                "steps": len(self._steps),
                "scene": self._steps[self._position][0],
                "problem": self._sight and self._sight.problem,
            }

    def close(self) -> None:
        """Nothing is held open: each edit takes the recording's lock and gives it back."""

    @contextmanager
    def _editing(self, position: int) -> Iterator[Writer]:
        with self._changed:
            if position != self._position:
                raise NotNow("another page has moved to a different step; look again, then edit")
            with self.recording.writer() as writer:  # it reads what others have written since
                if self._list_steps() != self._steps:
                    self._reload()
                    raise NotNow("the recording has changed on disk; look again, then edit")
                yield writer

    def _reload(self) -> None:
        self._steps = self._list_steps()
        self.step(0)

    def _list_steps(self) -> list[tuple[str, int | None]]:
        said: dict[str, list[int | None]] = {scene_id: [] for scene_id in self.recording.scenes}
        for index, utterance in enumerate(self.recording.utterances):
            said[utterance.scene].append(index)
        steps = [(scene_id, index) for scene_id in said for index in said[scene_id] or [None]]
        return steps or [("", None)]  # the only speaker has been removed

    def _stored_setup(self) -> Setup:
        record = self.recording.scenes.get(self._steps[self._position][0])
        if record is None:
            return Setup()
        name = record.setup or self.recording.header.setup
        setup = Setup() if name is None else Setup.load(self.recording.file(name))
        workspace = record.workspace or setup.workspace or self.recording.workspace
        return replace(setup, workspace=workspace)

    def _show(self) -> None:
        index = 0 if self._sight is None else self._sight.index + 1
        scene_id = self._steps[self._position][0]
        try:
            if not scene_id:
                raise InputError("the recording is empty")
            given = self.recording.scenes[scene_id].objects is not None
            rgb = self.recording.image(scene_id)
            scene = self.recording.perceive(scene_id, self._setup)
            self._sight = Sight(index, scene, self.setup, rgb, given=given)
        except (InputError, SensorsError) as error:  # one lost frame should not end the review
            self._sight = Sight(index, Scene(), Setup(), None, problem=str(error))
        self._changed.notify_all()
