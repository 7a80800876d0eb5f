"""Writing a session down as it happens.

A request is written in one order: its scene, its event, and last the utterance's line, which makes
it count. If a write fails, the earlier ones are taken back. After a kill, an event whose line was
never written is the last one, and the next session removes it.
"""

import hashlib
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from grounding._errors import InputError
from grounding.lexicon import Lexicon
from grounding.live._refusals import NotNow, NotStored
from grounding.live._sight import Sight, point_on
from grounding.live._state import Step, Values
from grounding.recording import Event, Recording, Utterance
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
        events = [] if recording is None else recording.events
        if self.writer is not None and events and self._is_unfinished(events[-1]):
            self.writer.remove_last_event()
        times = [each.time for each in events]
        self._epoch = time.monotonic() - max(filter(None, times), default=0.0)

    @property
    def time(self) -> float:
        """Seconds of recording. A continued session counts on from the last one's end."""
        return round(time.monotonic() - self._epoch, 3)

    def utterance(
        self,
        sight: Sight,
        reading: Values,
        measured: str | None,
        answer: Callable[[], dict[str, Any]],
        **fields: Any,
    ) -> tuple[str, str, dict[str, Any]]:
        """Store a frame, what was said of it and the answer. Returns both ids and the answer.

        `reading` is what the sensor says, and `measured` the id of the object that it is of.
        `answer` is called once the frame is stored, so that its latency can include that.
        """
        if self.writer is None:
            number = next(self._numbers)
            return f"s{number}", f"u{number}", answer()
        scene = self._scene_fields(sight, reading, measured)
        with self.together():
            scene_id, id = self.writer.add_scene(**scene), self.writer.next_utterance_id()
            answered = answer()
            self.event("answer", utterance=id, **answered)
            self.writer.add_utterance(scene_id, id=id, time=self.time, **fields)
        return scene_id, id, answered

    def event(self, type: str, **fields: Any) -> Step:
        """Store an event, and return the step that replay will read from it."""
        fields = {key: value for key, value in fields.items() if value is not None and value != {}}
        if self.writer is not None:
            with self._writing():
                self.writer.add_event(type, time=self.time, **fields)
        return Step.read({"type": type, **fields})

    def amend(self, type: str, utterance: str, changes: dict[str, Any], /, **fields: Any) -> Step:
        """Store an event, and keep the utterance's line true for `learn`, which reads no events."""
        if self.writer is None:
            return self.event(type, utterance=utterance, **fields)
        said = self._said(utterance)
        assert said is not None
        was = _stored(said, changes)
        differs = was != json.loads(json.dumps(changes))
        with self.together():
            step = self.event(type, utterance=utterance, was=was if differs else None, **fields)
            if differs:
                self.writer.amend(utterance, **changes)
        return step

    @contextmanager
    def together(self) -> Iterator[None]:
        """All of the block's writes, or none."""
        if self.writer is None:
            yield
        else:
            with self._writing(), self.writer.together():
                yield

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
        except NotStored:
            raise
        except InputError as error:
            self.problem = str(error)
            raise NotStored(f"not recorded, and so not done: {error}") from error
        self.problem = None

    def _said(self, id: str | None) -> Utterance | None:
        utterances = self.recording.utterances if self.recording else ()
        return next((each for each in reversed(utterances) if each.id == id), None)

    def _is_unfinished(self, event: Event) -> bool:
        """Whether a kill came between this event and the utterance's line."""
        said, was = self._said(event.utterance), (event.model_extra or {}).get("was")
        if event.utterance is None or said is None:
            return event.type == "answer"
        return isinstance(was, dict) and was == _stored(said, was)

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


def _stored(said: Utterance, keys: dict[str, Any]) -> dict[str, Any]:
    """What the utterance's line holds under these keys."""
    line = json.loads(json.dumps(said.to_dict()))
    return {key: line.get(key) for key in keys}


def _ends_blanked(recording: Recording) -> bool:
    last = next(reversed([*recording.scenes.values()]), None)
    return last is not None and bool((last.model_extra or {}).get("blanked"))


def _blanked(rgb: np.ndarray, setup: Setup) -> np.ndarray:
    assert setup.workspace is not None
    x, y, width, height = setup.workspace
    kept = np.zeros_like(rgb)
    kept[y : y + height, x : x + width] = rgb[y : y + height, x : x + width]
    return kept
