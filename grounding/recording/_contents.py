"""A recording's folder as read into memory, and the rules that hold between its lines."""

import gc
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from grounding._errors import InputError
from grounding.recording._lines import Problem, R, Report, read_document, read_lines
from grounding.recording._records import FORMAT, Event, Header, SceneRecord, Utterance
from sensors import GROUPS, Scene, Setup
from sensors import InputError as SensorsError

HEADER = "recording.json"
SCENES = "scenes.jsonl"
UTTERANCES = "utterances.jsonl"
EVENTS = "events.jsonl"


def refuse(problem: Problem) -> None:
    """The report that stops at the first error."""
    if problem.error:
        raise InputError(str(problem))
    logging.getLogger("grounding").warning("warning: %s", problem)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Records form no cycles, and searching them for some doubles the time that reading takes."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


class Contents:
    """The header, scenes and utterances of a folder, with the lines that they came from."""

    def __init__(self, folder: Path, report: Report = refuse) -> None:
        self.folder = folder
        self._root = Path(os.path.realpath(folder))
        self.read(report)

    @_collector_paused()
    def read(self, report: Report = refuse) -> None:
        """Read the folder anew."""
        self.header = self._read_header(report)
        self.scenes: dict[str, SceneRecord] = {}
        self.utterances: list[Utterance] = []
        self.utterance_ids: dict[str, int] = {}
        self.scene_lines: dict[str, int] = {}
        self.utterance_lines: list[int] = []
        self._calibrations: dict[str, Setup] = {}
        self.dimensions = {
            name: len(group.periods)
            for name, group in (self.header.groups or {}).items()
            if group.periods
        }
        # Utterances are read first: a running writer stores a scene before what is said of it.
        utterances = list(self._lines(UTTERANCES, Utterance, report))
        for line, scene in self._lines(SCENES, SceneRecord, report):
            if self._passes(self.check_scene, scene, SCENES, line, report):
                self.keep_scene(scene, line)
        for line, utterance in utterances:
            if self._passes(self.check_utterance, utterance, UTTERANCES, line, report):
                self.keep_utterance(utterance, line)

    def events(self, report: Report = refuse) -> Iterator[tuple[int, Event]]:
        if os.path.lexists(self.folder / EVENTS):
            yield from self._lines(EVENTS, Event, report)

    def place(self, name: str) -> Path:
        """Where a name leads, which must be inside the folder also after following links."""
        path = Path(os.path.realpath(self._root / name))
        if not path.is_relative_to(self._root):
            raise InputError(f"{name} leads outside the recording's folder")
        return path

    def file(self, name: str) -> Path:
        """Like `place`, for a file that must be there."""
        path = self.place(name)
        if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on overlong names)
            raise InputError(f"{name}: no such file in the recording's folder")
        return path

    def calibrated(self, scene: Scene, setup: Setup | None, record: SceneRecord) -> Scene:
        """The scene with the table calibration of `setup`, or else of its stored set-up."""
        name = record.setup or self.header.setup
        if setup is None and name and name not in self._calibrations:
            with suppress(InputError, SensorsError):  # stored objects are of use without it
                self._calibrations[name] = replace(Setup.load(self.file(name)), empty_table=None)
        setup = setup or self._calibrations.get(name or "")
        return setup.calibrated(scene) if setup else scene

    def names(self) -> list[str]:
        """The header, scenes and utterances, and the files that they name."""
        names = [HEADER, SCENES, UTTERANCES, self.header.setup]
        names += [name for scene in self.scenes.values() for name in (scene.image, scene.setup)]
        names += [utterance.audio for utterance in self.utterances]
        return list(dict.fromkeys(filter(None, names)))

    def scene_problem(self, scene_id: str, cause: object, error: bool = True) -> Problem:
        return Problem(self.folder / SCENES, self.scene_lines[scene_id], str(cause), error)

    def utterance_problem(self, index: int, cause: object, error: bool = True) -> Problem:
        return Problem(self.folder / UTTERANCES, self.utterance_lines[index], str(cause), error)

    def check_scene(self, scene: SceneRecord) -> None:
        if scene.id in self.scenes:
            raise InputError(f'scene "{scene.id}" is already on line {self.scene_lines[scene.id]}')
        dimensions = dict(self.dimensions)
        for name, size in _extra_sizes(scene):
            if name in GROUPS:
                raise InputError(f'"extra" cannot use "{name}", a built-in sensor group\'s name')
            if dimensions.setdefault(name, size) != size:
                raise InputError(f'"{name}" has {size} values here, {dimensions[name]} elsewhere')

    def keep_scene(self, scene: SceneRecord, line: int) -> None:
        self.scenes[scene.id] = scene
        self.scene_lines[scene.id] = line
        self.dimensions.update(_extra_sizes(scene))

    def check_utterance(self, utterance: Utterance, replaces: int | None = None) -> None:
        if utterance.id and self.utterance_ids.get(utterance.id, replaces) != replaces:
            line = self.utterance_lines[self.utterance_ids[utterance.id]]
            raise InputError(f'utterance "{utterance.id}" is already on line {line}')
        scene = self.scenes.get(utterance.scene)
        if scene is None:
            raise InputError(f'unknown scene "{utterance.scene}"')
        for role, target in utterance.pointed():
            if target.object is None:
                continue
            if scene.objects is None:
                raise InputError(
                    f'scene "{scene.id}" stores no objects, so give the {role} as a point'
                )
            if all(thing.id != target.object for thing in scene.objects):
                raise InputError(f'the {role} "{target.object}" is no object of scene "{scene.id}"')

    def keep_utterance(self, utterance: Utterance, line: int) -> None:
        if utterance.id:
            self.utterance_ids[utterance.id] = len(self.utterances)
        self.utterances.append(utterance)
        self.utterance_lines.append(line)

    def _read_header(self, report: Report) -> Header:
        if not self.folder.is_dir():
            cause = (
                "a recording is a folder, not a file" if self.folder.exists() else "no such folder"
            )
            raise InputError(f"{self.folder}: {cause}")
        if not (self.folder / HEADER).exists():
            raise InputError(
                f"{self.folder}: not a recording: no {HEADER}; `grounding import` makes one"
            )
        path = self._own_file(HEADER, report)
        header = (path and read_document(path, Header, report)) or Header(format=FORMAT)
        if not re.fullmatch(r"[a-z]{2,3}([-_].+)?", header.language):
            cause = f'the language "{header.language}" is no code like en, and is taken as unknown'
            report(Problem(self.folder / HEADER, None, cause, error=False))
        return header

    def _lines(self, name: str, kind: type[R], report: Report) -> Iterator[tuple[int, R]]:
        if not os.path.lexists(self.folder / name):
            report(Problem(self.folder / name, None, "no such file; taken as empty", error=False))
        elif path := self._own_file(name, report):
            yield from read_lines(path, kind, report)

    def _own_file(self, name: str, report: Report) -> Path | None:
        try:
            self.file(name)
        except InputError as error:
            report(Problem(self.folder, None, str(error)))
            return None
        return self.folder / name

    def _passes(
        self, check: Callable[[R], None], record: R, name: str, line: int, report: Report
    ) -> bool:
        try:
            check(record)
        except InputError as error:
            report(Problem(self.folder / name, line, str(error)))
            return False
        return True


def _extra_sizes(scene: SceneRecord) -> Iterator[tuple[str, int]]:
    for extras in scene.objects, scene.readings:
        for holder in extras or ():
            for name, values in (holder.extra or {}).items():
                yield name, len(values)
