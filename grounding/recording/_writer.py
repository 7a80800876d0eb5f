"""Adding to a recording."""

import os
import threading
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, Self

from grounding._errors import InputError
from grounding._files import replacing
from grounding._inputs import Picture, SetupLike, as_setup
from grounding._words import check_length
from grounding.recording import _storage
from grounding.recording._contents import EVENTS, HEADER, SCENES, UTTERANCES, Contents, refuse
from grounding.recording._forgetting import Forgotten, finish_forgetting, forget
from grounding.recording._lines import Problem, checked_line, without_none
from grounding.recording._media import file_saver, frame_saver
from grounding.recording._objects import scene_fields
from grounding.recording._records import Event, Header, SceneRecord, Target, Utterance
from grounding.recording._removal import remove_utterance
from grounding.recording._starting import setup_name
from sensors import Scene, Setup

Pointing = Target | Mapping[str, Any] | None


class Writer:
    """The one writer of a recording, safe to share between threads.

    What a call adds is on disk when it returns. A call that fails raises `InputError` and leaves
    the recording as it was. Keywords that the format does not define are stored as they are.
    """

    def __init__(self, contents: Contents, durable: bool) -> None:
        self._contents = contents
        self._durable = durable
        self._turn = threading.RLock()
        self._added: list[str] | None = None  # the files that came with lines, in `together`
        self._named: set[str | None] | None = None  # the utterances that events name, once read
        self._lock = _storage.lock(contents.folder)
        try:
            contents.read(_refuse_errors)  # another writer may have come and gone since opening
            with _storage.writing_to(contents.folder):
                _storage.remove_drafts(contents.folder)
            self._count_lines()
            self._resumed = finish_forgetting(contents)
            if self._resumed:
                self._count_lines()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let others write."""
        with self._turn:
            self._lock.release()

    @contextmanager
    def together(self) -> Iterator[None]:
        """If the block fails, take back the lines that it added, with their frames and sounds.

        No other thread writes meanwhile. Only lines that were added are taken back, so a block
        may amend as its last step only.
        """
        with self._writing() as contents:
            paths = [contents.place(name) for name in (UTTERANCES, EVENTS, SCENES)]
            sizes = {path: path.stat().st_size if path.exists() else 0 for path in paths}
            outer, added = self._added, list[str]()
            self._added = added
            try:
                yield
            except Exception:
                self._take_back(sizes, added)
                raise
            finally:
                self._added = None if outer is None else outer + added

    def next_utterance_id(self) -> str:
        """An id that no utterance has, and that no event of a removed or unfinished one names."""
        with self._writing() as contents:
            if self._named is None:
                self._named = {event.utterance for _, event in contents.events(lambda _: None)}
            ids = (f"u{n}" for n in count(len(contents.utterances) + 1))
            return next(i for i in ids if i not in contents.utterance_ids and i not in self._named)

    def add_scene(
        self,
        image: Picture | None = None,
        *,
        objects: Scene | Sequence[Mapping[str, Any]] | None = None,
        id: str | None = None,
        setup: SetupLike | None = None,
        **fields: Any,
    ) -> str:
        """Add a scene and return its id.

        `image` is an RGB array or a PIL image, stored as PNG, or a file to copy. With `objects`,
        nothing is perceived when the scene is read; with `setup`, it is perceived with that set-up.
        `fields` are the other keys of a scene: `time`, `workspace`, `readings`, `truth`.
        """
        setup = as_setup(setup)
        with self._writing() as contents:
            given = scene_fields(objects) if isinstance(objects, Scene) else {"objects": objects}
            number = len(contents.scenes) + 1
            frame = save = None
            if image is not None:
                suffix, save = frame_saver(image)
                frame = self._free_name("frames/s", number, suffix)
            id = _free_id("s", number, contents.scenes) if id is None else id
            stored = None if setup is None else setup_name(setup)
            fields = {"id": id, "image": frame, "setup": stored, **given, **without_none(fields)}
            line, scene = checked_line(
                SceneRecord, fields, self._path(SCENES), contents.check_scene
            )
            if setup is not None:
                self.add_setup(setup)
            contents.keep_scene(scene, self._append(SCENES, line, frame, save))
            return scene.id

    def add_utterance(
        self,
        scene: str,
        text: str | None = None,
        *,
        audio: bytes | str | os.PathLike[str] | None = None,
        target: Pointing = None,
        landmark: Pointing = None,
        id: str | None = None,
        **fields: Any,
    ) -> Utterance:
        """Add what was said of a scene. `audio` is the bytes of a WAV file, or a file to copy.

        `fields` are the other keys of an utterance, such as `speaker`, `targets` and `destination`.
        """
        with self._writing() as contents:
            self._resumed = None
            number = len(contents.utterances) + 1
            sound = save = None
            if audio is not None:
                suffix, save = file_saver(audio, ".wav")
                sound = self._free_name("audio/u", number, suffix)
            id = self.next_utterance_id() if id is None else id
            fields = {
                **{"id": id, "scene": scene, "text": text, "audio": sound},
                **{"target": target, "landmark": landmark, **fields},
            }
            line, said = checked_line(Utterance, fields, self._path(UTTERANCES), self._check_new)
            contents.keep_utterance(said, self._append(UTTERANCES, line, sound, save))
            return said

    def add_event(self, type: str, **fields: Any) -> Event:
        """Add an event. Its `utterance`, `scene` and `speaker` say whose it is, for `forget`."""
        with self._writing() as contents:
            line, event = checked_line(Event, {"type": type, **fields}, self._path(EVENTS))
            if EVENTS not in self._lines:
                self._lines[EVENTS] = _storage.mend(contents.place(EVENTS))
                _storage.sync_folder(contents.folder)
            self._append(EVENTS, line)
            return event

    def remove_last_event(self) -> None:
        with self._writing() as contents:
            last = {line: b"" for line, _ in list(contents.events())[-1:]}
            _storage.rewrite(contents.place(EVENTS), last)
            self._count_lines()

    def add_file(self, name: str, save: Callable[[Path], object]) -> str:
        """Have `save` write a file of the recording, whole or not at all. Returns `name`."""
        with self._writing() as contents:
            path = contents.place(name)
            with replacing(path) as draft:
                save(draft)
            if self._durable:
                _storage.sync_folder(path.parent)
            return name

    def add_setup(self, setup: Setup) -> str:
        """Store a set-up, unless it is stored already, and return its file's name."""
        with self._writing() as contents:
            name = setup_name(setup)
            return name if contents.place(name).exists() else self.add_file(name, setup.save)

    def amend(self, utterance: str | int, /, **changes: Any) -> Utterance:
        """Change keys of the utterance with this id or index. None removes a key.

        What a key was before its first change stays in the utterance's `original`.
        """
        with self._writing() as contents:
            path = self._path(UTTERANCES)
            index = self._index_of(utterance)
            if "id" in changes:
                raise InputError(f"{path}: an id cannot change, since events and replies name it")
            old = contents.utterances[index]
            before = old.to_dict()
            original = {key: before.get(key) for key in changes} | (old.original or {})

            def check(said: Utterance) -> None:
                contents.check_utterance(said, replaces=index)
                if said.text != old.text:
                    check_length(said.text)

            fields = {**before, **changes, "original": original}
            line, new = checked_line(Utterance, fields, path, check)
            _storage.rewrite(contents.place(UTTERANCES), {contents.utterance_lines[index]: line})
            contents.utterances[index] = new
            return new

    def remove_utterance(self, utterance: str | int, /) -> Utterance:
        """Remove the utterance with this id or index, with its events and sound. Its scene stays.

        A reply to it becomes a reply to what it narrowed, if anything.
        """
        with self._writing() as contents:
            index = self._index_of(utterance)
            try:
                return remove_utterance(contents, index)
            finally:
                self._count_lines()

    def declare_group(self, name: str, periods: Sequence[float | None]) -> None:
        """Say how the dimensions of an `extra` key wrap around. None is linear."""
        with self._writing() as contents:
            path = self._path(HEADER)
            if contents.dimensions.get(name, len(periods)) != len(periods):
                raise InputError(f'{path}: "{name}" has {contents.dimensions[name]} values')
            groups = {**(contents.header.groups or {}), name: {"periods": periods}}
            kept = contents.header.model_dump(exclude_unset=True, exclude_none=True)
            text, header = checked_line(Header, kept | {"groups": groups}, path)
            self.add_file(HEADER, lambda draft: draft.write_bytes(text))
            contents.header = header
            contents.dimensions[name] = len(periods)

    def forget(self, speaker: str) -> Forgotten:
        """Remove a speaker's utterances, sound and events, and the scenes that only they used."""
        with self._writing() as contents:
            # An interrupted removal has to end before anything new is written, so a writer
            # finishes it on opening.
            resumed, self._resumed = self._resumed, None
            if resumed and resumed.speaker == speaker:
                return resumed
            try:
                return forget(contents, speaker)
            finally:
                self._count_lines()

    @contextmanager
    def _writing(self) -> Iterator[Contents]:
        with self._turn:
            if not self._lock.is_locked:
                raise InputError(f"{self._contents.folder}: the writer is closed")
            yield self._contents

    def _path(self, name: str) -> Path:
        return self._contents.folder / name

    def _index_of(self, utterance: str | int) -> int:
        contents = self._contents
        index = contents.utterance_ids.get(utterance) if isinstance(utterance, str) else utterance
        if index is None or not 0 <= index < len(contents.utterances):
            raise InputError(f"{self._path(UTTERANCES)}: there is no utterance {utterance!r}")
        return index

    def _check_new(self, said: Utterance) -> None:
        self._contents.check_utterance(said)
        check_length(said.text)

    def _take_back(self, sizes: Mapping[Path, int], files: list[str]) -> None:
        """It only shortens and deletes, which a full disk allows."""
        grown = {p: size for p, size in sizes.items() if p.exists() and p.stat().st_size > size}
        if not grown:
            return
        try:
            with _storage.writing_to(self._contents.folder):
                for path, size in grown.items():
                    os.truncate(path, size)
                for name in files:
                    self._path(name).unlink(missing_ok=True)
            self._contents.read(_refuse_errors)
            self._count_lines()
        except InputError:
            self.close()  # what is left stays last, as after a kill
            raise

    def _count_lines(self) -> None:
        self._named = None
        names = [SCENES, UTTERANCES, *([EVENTS] if self._path(EVENTS).exists() else [])]
        self._lines = {name: _storage.mend(self._contents.place(name)) for name in names}

    def _free_name(self, stem: str, number: int, suffix: str) -> str:
        names = (f"{stem}{n}{suffix}" for n in count(number))
        return next(name for name in names if not os.path.lexists(self._path(name)))

    def _append(
        self,
        name: str,
        line: bytes,
        file: str | None = None,
        save: Callable[[Path], object] | None = None,
    ) -> int:
        """Store a file, then the line that names it, and return the line's number."""
        if file and save:
            self.add_file(file, save)
        try:
            _storage.append(self._contents.place(name), line, self._durable)
        except InputError:
            if file:
                self._path(file).unlink()
            raise
        if file and self._added is not None:
            self._added.append(file)
        self._lines[name] += 1
        return self._lines[name]


def _refuse_errors(problem: Problem) -> None:
    """Warnings were given when the recording was opened."""
    if problem.error:
        refuse(problem)


def _free_id(prefix: str, number: int, taken: Container[str]) -> str:
    return next(f"{prefix}{n}" for n in count(number) if f"{prefix}{n}" not in taken)
