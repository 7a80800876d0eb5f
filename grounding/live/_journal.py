"""Writing a session down as it happens."""

import hashlib
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from grounding._errors import InputError
from grounding.lexicon import Lexicon
from grounding.live._conversation import Step, Values
from grounding.live._refusals import NotNow, NotStored
from grounding.live._sight import Sight, point_on
from grounding.recording import Recording
from grounding.recording._objects import scene_fields
from sensors import Setup


class Journal:
    """Each call is on disk when it returns. With no recording, it only hands out ids."""

    def __init__(self, recording: Recording | None, *, blank: bool = False) -> None:
        self.recording = recording
        # Store nothing of what lies outside the workspace. A restart must not undo that unnoticed.
        self.blank = blank or (recording is not None and _ends_blanked(recording))
        self.problem: str | None = None  # why the last write failed, if it did
        self.writer = None if recording is None else recording.writer()
        self._numbers = count(1)
        times = [] if recording is None else [each.time for each in recording.events]
        self._epoch = time.monotonic() - max(filter(None, times), default=0.0)

    @property
    def time(self) -> float:
        """Seconds of recording. A continued session counts on from the last one's end."""
        return round(time.monotonic() - self._epoch, 3)

    def utterance(
        self, sight: Sight, reading: Values, measured: str | None, **fields: Any
    ) -> tuple[str, str]:
        """Store the frame and what was said of it. Returns the scene's id and the utterance's.

        `reading` is what the sensor says, and `measured` the id of the object that it is of.
        """
        if self.writer is None:
            number = next(self._numbers)
            return f"s{number}", f"u{number}"
        scene = self._scene_fields(sight, reading, measured)
        with self._writing():
            scene_id = self.writer.add_scene(**scene)
            said = self.writer.add_utterance(scene_id, time=self.time, **fields)
        assert said.id is not None
        return scene_id, said.id

    def event(self, type: str, **fields: Any) -> Step:
        """Store an event, and return the step that replay will read from it."""
        fields = {key: value for key, value in fields.items() if value is not None and value != {}}
        if self.writer is not None:
            with self._writing():
                self.writer.add_event(type, time=self.time, **fields)
        return Step.read({"type": type, **fields})

    def amend(self, utterance: str, **changes: Any) -> None:
        """Keep the utterance's own line true, for `learn` and `evaluate`, which read no events."""
        if self.writer is not None:
            with self._writing():
                self.writer.amend(utterance, **changes)

    def lexicon(self, lexicon: Lexicon) -> str | None:
        """Store a lexicon under a name that only its contents decide."""
        if self.writer is None:
            return None
        text = saved(lexicon)
        name = f"lexicons/{hashlib.sha256(text).hexdigest()[:16]}.json"
        with self._writing():
            return self.writer.add_file(name, lambda draft: draft.write_bytes(text))

    def setup(self, setup: Setup) -> None:
        """Store a change of set-up, so that a continued session starts with the newest."""
        if self.writer is not None:
            with self._writing():
                name = self.writer.add_setup(self._storable(setup))
            self.event("setup", setup=name)

    def close(self) -> None:
        if self.writer is not None:
            self.writer.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problem = str(error)
            raise NotStored(f"not recorded, and so not done: {error}") from error
        self.problem = None

    def _storable(self, setup: Setup) -> Setup:
        if not self.blank or setup.empty_table is None:
            return setup
        table = None if setup.workspace is None else _blanked(setup.empty_table, setup)
        return replace(setup, empty_table=table)

    def _scene_fields(self, sight: Sight, reading: Values, measured: str | None) -> dict[str, Any]:
        scene, rgb, setup = sight.scene, sight.rgb, sight.setup
        if self.blank and rgb is not None:
            if setup.workspace is None:
                raise NotNow("frames are to be blanked outside the workspace: set one first")
            rgb = _blanked(rgb, setup)
            setup = self._storable(setup)
        fields: dict[str, Any] = {"image": rgb, "time": self.time, "blanked": self.blank or None}
        if sight.frame is not None:
            fields["time"] = round(self.time - sight.frame.age, 3)
            fields["source_time"] = round(sight.frame.time, 3)
        if sight.given:
            return fields | {
                "objects": scene,
                "readings": [{"extra": reading}] if reading else None,
            }
        readings = [
            {"point": point_on(scene, each), "extra": extra}
            for each in scene.objects
            if (extra := {**each.extra, **(reading if each.id == measured else {})})
        ]
        if reading and measured is None:
            readings.append({"extra": reading})
        return fields | {"setup": setup, "readings": readings or None, "seen": scene_fields(scene)}


def saved(stored: Lexicon | Setup) -> bytes:
    """The file that `save` would write."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "saved.json"
        stored.save(path)
        return path.read_bytes()


def _ends_blanked(recording: Recording) -> bool:
    last = next(reversed([*recording.scenes.values()]), None)
    return last is not None and bool((last.model_extra or {}).get("blanked"))


def _blanked(rgb: np.ndarray, setup: Setup) -> np.ndarray:
    assert setup.workspace is not None
    x, y, width, height = setup.workspace
    kept = np.zeros_like(rgb)
    kept[y : y + height, x : x + width] = rgb[y : y + height, x : x + width]
    return kept
