"""A folder of scenes and of what was said about them."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self

import numpy as np
from pydantic import ValidationError

from grounding._errors import InputError
from grounding._example import Example, Listener
from grounding._inputs import SetupLike, as_path, as_setup, check_run, checked_text
from grounding._words import check_length
from grounding.recording._contents import HEADER, SCENES, Contents, refuse
from grounding.recording._inventory import PLAN
from grounding.recording._lines import Problem
from grounding.recording._objects import given_scene
from grounding.recording._perception import perceive_scenes
from grounding.recording._records import Event, GroupRecord, Header, SceneRecord, Utterance
from grounding.recording._starting import start_recording
from grounding.recording._writer import Writer
from sensors import InputError as SensorsError
from sensors import Scene, SensorGroup, read_image


class Recording:
    """Scenes and the utterances said of them. Get one from `open` or `create`."""

    def __init__(self, contents: Contents) -> None:
        self._stored = contents
        self._half_forgotten = (contents.folder / PLAN).exists()

    @property
    def _contents(self) -> Contents:
        """Nothing is read of a speaker whose removal has begun: opening a writer finishes it."""
        if self._half_forgotten:
            try:
                self.writer().close()
            except InputError as error:
                raise InputError(
                    f"{self.path}: the removal of a speaker is not finished: {error}"
                ) from None
        return self._stored

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Read a recording's lines. Its frames are read when they are needed."""
        try:
            return cls(Contents(as_path(path)))
        except OSError as error:
            raise InputError(f"{error.filename or path}: {error.strerror}") from error

    @classmethod
    def create(
        cls,
        path: str | os.PathLike[str],
        *,
        title: str | None = None,
        language: str = "en",
        listener: Listener = "beside",
        workspace: Sequence[int] | None = None,
        groups: Mapping[str, Sequence[float | None]] | None = None,
        setup: SetupLike | None = None,
        exist_ok: bool = False,
        **more: Any,
    ) -> Self:
        """Start an empty recording. With `exist_ok`, one that is there is opened as it is.

        `groups` gives the periods of circular `extra` keys; `more` is kept in the header.
        """
        path, setup = as_path(path), as_setup(setup)
        if not isinstance(groups, Mapping | None):
            raise InputError('groups maps each name to its periods, such as {"heading": [360]}')
        if not (exist_ok and (path / HEADER).exists()):
            periods = {name: {"periods": periods} for name, periods in (groups or {}).items()}
            fields: dict[str, Any] = {"title": title, "language": language, "listener": listener}
            fields |= {"workspace": workspace, "groups": periods or None, **more}
            start_recording(path, fields, setup)
        return cls.open(path)

    def __repr__(self) -> str:
        return (
            f"<Recording {self.path}: {len(self.scenes)} scenes, {len(self.utterances)} utterances>"
        )

    @property
    def path(self) -> Path:
        return self._stored.folder

    @property
    def header(self) -> Header:
        """All of recording.json. Keys that the format does not define are in `model_extra`."""
        return self._contents.header

    @property
    def title(self) -> str | None:
        return self.header.title

    @property
    def language(self) -> str:
        return self.header.language

    @property
    def listener(self) -> Listener:
        return self.header.listener

    @property
    def workspace(self) -> tuple[int, int, int, int] | None:
        return self.header.workspace

    @property
    def groups(self) -> tuple[SensorGroup, ...]:
        """A sensor group for each key of the objects' `extra`."""
        declared = dict.fromkeys(self._contents.dimensions, GroupRecord()) | (
            self.header.groups or {}
        )
        return tuple(
            SensorGroup.from_extra(
                name, declared[name].periods or (None,) * size, kind=declared[name].kind
            )
            for name, size in self._contents.dimensions.items()
        )

    @property
    def scenes(self) -> Mapping[str, SceneRecord]:
        """The scenes as stored, by id. `perceive` gives a scene's objects."""
        return MappingProxyType(self._contents.scenes)

    @property
    def utterances(self) -> Sequence[Utterance]:
        return self._contents.utterances

    @property
    def events(self) -> list[Event]:
        """What else happened in live sessions, in order, as it is on disk at this moment."""
        return [event for _, event in self._contents.events()]

    def file(self, name: str) -> Path:
        """The file that a relative path in the recording names. It cannot be outside the folder."""
        name = name if isinstance(name, str) else as_path(name).as_posix()
        try:
            return self._contents.file(name)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None

    def image(self, scene_id: str) -> np.ndarray | None:
        """A scene's frame as H×W×3 RGB, or None if it has only objects."""
        name = self._scene(scene_id).image
        try:
            return None if name is None else read_image(self._contents.file(name))
        except (InputError, SensorsError) as error:
            raise InputError(str(self._contents.scene_problem(scene_id, error))) from None

    def perceive(self, scene_id: str, setup: SetupLike | None = None) -> Scene:
        """A scene's stored objects, or else those in its frame. `setup` replaces the stored one."""
        return perceive_scenes(self._contents, [self._scene(scene_id)], as_setup(setup), refuse)[
            scene_id
        ]

    def seen(self, scene_id: str) -> Scene:
        """The objects as a live session saw them, whatever would be found in the frame today."""
        seen = (self._scene(scene_id).model_extra or {}).get("seen")
        if seen is None:
            return self.perceive(scene_id)
        try:
            scene = given_scene(SceneRecord.model_validate({**seen, "id": scene_id}), None)
        except (ValidationError, TypeError):
            problem = self._contents.scene_problem(scene_id, '"seen" is not a scene')
            raise InputError(str(problem)) from None
        return self._contents.calibrated(scene, None, self._scene(scene_id))

    def examples(
        self,
        setup: SetupLike | None = None,
        jobs: int = 1,
        progress: Callable[[int, int], None] | None = None,
    ) -> list[Example]:
        """Each utterance, in order, with its perceived scene. `progress` gets (done, total)."""
        check_run(jobs=jobs)
        utterances = list(self.utterances)
        sounds = [self._usable(index, said) for index, said in enumerate(utterances)]
        used = [self._contents.scenes[name] for name in dict.fromkeys(u.scene for u in utterances)]
        scenes = perceive_scenes(self._contents, used, as_setup(setup), refuse, jobs, progress)
        return [
            Example(
                scene_id=said.scene,
                scene=scenes[said.scene],
                text=said.text or "",
                speaker=said.speaker,
                listener=self.listener,
                audio=sound,
                utterance=said,
                **said.meant_in(scenes[said.scene]),
            )
            for said, sound in zip(utterances, sounds, strict=True)
        ]

    def fingerprint(self) -> str:
        """A SHA-256 of the header, scenes and utterances, and of the files that they name."""
        digest = hashlib.sha256()
        for name in self._contents.names():
            try:
                with self._contents.file(name).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
            except InputError:  # a frame that nothing needs may be absent
                digest.update(bytes(digest.digest_size))
        return digest.hexdigest()

    def writer(self, *, durable: bool = True) -> Writer:
        """Lock the recording for writing. Without `durable`, a power cut can lose recent lines."""
        writer = Writer(self._stored, durable)
        self._half_forgotten = False
        return writer

    def _scene(self, scene_id: str) -> SceneRecord:
        if checked_text(scene_id, "a scene's id") not in self.scenes:
            raise InputError(str(Problem(self.path / SCENES, None, f'unknown scene "{scene_id}"')))
        return self.scenes[scene_id]

    def _usable(self, index: int, utterance: Utterance) -> Path | None:
        """Refuse an utterance that cannot be listened to, and give the place of its sound."""
        # A transcribed utterance is of use also where its sound was not passed on.
        locate = self._contents.place if utterance.text else self._contents.file
        try:
            check_length(utterance.text)
            return locate(utterance.audio) if utterance.audio else None
        except InputError as error:
            raise InputError(str(self._contents.utterance_problem(index, error))) from None


RecordingLike = Recording | str | os.PathLike[str]


def as_recording(recording: object) -> Recording:
    """A recording, or the one in a folder."""
    if not isinstance(recording, Recording | str | os.PathLike):
        raise InputError(
            f"expected a Recording or its folder's path, not {type(recording).__name__}"
        )
    return recording if isinstance(recording, Recording) else Recording.open(recording)
