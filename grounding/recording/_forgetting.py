"""Removing one speaker, with everything that is theirs."""

import os
from dataclasses import dataclass
from pathlib import Path

from grounding._errors import InputError
from grounding._files import replacing
from grounding.recording import _cache, _storage
from grounding.recording._contents import EVENTS, HEADER, SCENES, UTTERANCES, Contents, refuse
from grounding.recording._lines import encode, read_document
from grounding.recording._records import Event, Name, Record, RelativePath, Utterance

# Written before anything is removed, so that the next writer can finish after a kill.
PLAN = ".forgetting.json"
TRANSCRIPT_SUFFIX = ".transcript.json"  # speech keeps a sound's transcript beside it
_OWN_FILES = (HEADER, SCENES, UTTERANCES, EVENTS, PLAN, _storage.LOCK)


@dataclass(frozen=True)
class Forgotten:
    """How much was removed, and the files left whose owner the recording does not state."""

    utterances: int
    events: int
    scenes: int
    files: int
    kept: list[str]


class _Plan(Record):
    speaker: Name
    utterances: frozenset[Name]
    scenes: frozenset[Name]
    files: tuple[RelativePath, ...]

    def takes(self, event: Event) -> bool:
        return event.scene in self.scenes or _is_theirs(event, self.speaker, self.utterances)


def _is_theirs(event: Event, speaker: str, utterances: frozenset[str]) -> bool:
    return event.speaker == speaker or event.utterance in utterances


def forget(contents: Contents, speaker: str) -> Forgotten:
    """Remove the speaker. The caller holds the lock."""
    events = [event for _, event in contents.events()]
    speakers = {record.speaker for record in (*contents.utterances, *events) if record.speaker}
    if speaker not in speakers:
        known = ", ".join(sorted(speakers)[:20]) or "none"
        raise InputError(f'{contents.folder}: there is no speaker "{speaker}"; speakers: {known}')
    plan = _plan(contents, events, speaker)
    said = sum(utterance.speaker == speaker for utterance in contents.utterances)
    with replacing(contents.place(PLAN)) as draft:
        draft.write_bytes(encode(plan.model_dump(mode="json")))
    _storage.sync_folder(contents.folder)
    finish_forgetting(contents)
    kept = sorted(_files_in(contents.folder) - _files_named(contents) - set(_OWN_FILES))
    return Forgotten(said, sum(map(plan.takes, events)), len(plan.scenes), len(plan.files), kept)


def _plan(contents: Contents, events: list[Event], speaker: str) -> _Plan:
    theirs = [said for said in contents.utterances if said.speaker == speaker]
    others = [said for said in contents.utterances if said.speaker != speaker]
    ids = frozenset(said.id for said in theirs if said.id)
    scenes = {said.scene for said in theirs}
    scenes |= {e.scene for e in events if e.scene and _is_theirs(e, speaker, ids)}
    scenes -= {said.scene for said in others}
    scenes -= {
        e.scene for e in events if (e.speaker or e.utterance) and not _is_theirs(e, speaker, ids)
    }
    scenes &= contents.scenes.keys()

    def places(names: set[str]) -> set[Path]:
        return {Path(os.path.realpath(contents.folder / name)) for name in names}

    names = _named_by(contents, theirs, scenes)
    shared = places(_named_by(contents, others, contents.scenes.keys() - scenes) | set(_OWN_FILES))
    # A set-up can hold a picture of the table, but none of a speaker, and events may name it.
    names -= {scene.setup for scene in contents.scenes.values()}
    files = [
        name
        for name in sorted(names)
        if (contents.folder / name).is_file() and contents.place(name) not in shared
    ]
    return _Plan(speaker=speaker, utterances=ids, scenes=frozenset(scenes), files=tuple(files))


def finish_forgetting(contents: Contents) -> None:
    """Carry out the stored plan, if any. The recording opens after each step."""
    if not (contents.folder / PLAN).exists():
        return
    plan = read_document(contents.file(PLAN), _Plan, refuse)
    assert plan is not None  # `refuse` has raised otherwise

    def edit(name: str, edits: dict[int, bytes]) -> None:
        if edits:
            _storage.rewrite(contents.place(name), edits)

    edit(EVENTS, {line: b"" for line, event in contents.events() if plan.takes(event)})
    edits = {}
    for line, said in zip(contents.utterance_lines, contents.utterances, strict=True):
        if said.speaker == plan.speaker:
            edits[line] = b""
        elif said.reply_to in plan.utterances:  # the id may be given out again
            edits[line] = encode(said.model_copy(update={"reply_to": None}).to_dict())
    edit(UTTERANCES, edits)
    edit(SCENES, {line: b"" for id, line in contents.scene_lines.items() if id in plan.scenes})
    contents.read()
    with _storage.writing_to(contents.folder):
        for name in plan.files:
            path = contents.place(name)
            if path.is_file():
                _cache.discard(path.read_bytes())
                path.unlink()
        (contents.folder / PLAN).unlink()
    _storage.sync_folder(contents.folder)


def _named_by(contents: Contents, utterances: list[Utterance], scenes: set[str]) -> set[str]:
    sounds = {said.audio for said in utterances if said.audio}
    names = {
        name for id in scenes for name in (contents.scenes[id].image, contents.scenes[id].setup)
    }
    return sounds | {sound + TRANSCRIPT_SUFFIX for sound in sounds} | set(filter(None, names))


def _files_named(contents: Contents) -> set[str]:
    return _named_by(contents, contents.utterances, set(contents.scenes)) | {
        contents.header.setup or HEADER
    }


def _files_in(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
