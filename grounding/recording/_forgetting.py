"""Removing one speaker, with everything that is theirs."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grounding._errors import InputError
from grounding._files import replacing
from grounding.recording import _cache, _storage
from grounding.recording._contents import EVENTS, HEADER, SCENES, UTTERANCES, Contents
from grounding.recording._inventory import OWN_FILES, PLAN, files_of, unclaimed
from grounding.recording._lines import build, encode, read_value
from grounding.recording._records import Event, Name, Record, RelativePath
from grounding.recording._traces import ELSEWHERE, traces


@dataclass(frozen=True)
class Forgotten:
    """How much was removed, and the files left that belong to nobody's utterance."""

    speaker: str
    utterances: int
    events: int
    scenes: int
    files: int
    kept: list[str]
    stays: tuple[str, ...] = ()  # sentences on what is left of the speaker


class _Plan(Record):
    speaker: Name
    utterance_ids: frozenset[Name]
    scenes: frozenset[Name] = frozenset()
    files: tuple[RelativePath, ...] = ()
    utterance_count: int = 0
    event_count: int = 0
    stays: tuple[str, ...] = ()

    def takes(self, event: Event) -> bool:
        return (
            event.speaker == self.speaker
            or event.utterance in self.utterance_ids
            or event.scene in self.scenes
        )


def forget(contents: Contents, speaker: str) -> Forgotten:
    """Remove the speaker. The caller holds the lock."""
    events = [event for _, event in contents.events()]
    speakers = {said.speaker for said in contents.utterances} | {e.speaker for e in events}
    if speaker not in speakers:
        known = ", ".join(sorted(filter(None, speakers))[:20]) or "none"
        raise InputError(f'{contents.folder}: there is no speaker "{speaker}"; speakers: {known}')
    plan = _plan(contents, events, speaker)
    with replacing(contents.place(PLAN)) as draft:
        draft.write_bytes(encode(plan.model_dump(mode="json")))
    _storage.sync_folder(contents.folder)
    return _carry_out(contents, plan)


def finish_forgetting(contents: Contents) -> Forgotten | None:
    """Finish a removal that was interrupted, if there is one."""
    if not (contents.folder / PLAN).exists():
        return None
    return _carry_out(contents, build(_Plan, read_value(contents.file(PLAN))))


def _plan(contents: Contents, events: list[Event], speaker: str) -> _Plan:
    theirs = [said for said in contents.utterances if said.speaker == speaker]
    others = [said for said in contents.utterances if said.speaker != speaker]
    plan = _Plan(speaker=speaker, utterance_ids=frozenset(said.id for said in theirs if said.id))

    used = {said.scene for said in theirs} | {e.scene for e in events if plan.takes(e)}
    shared: set[str | None] = {said.scene for said in others}
    shared |= {e.scene for e in events if (e.speaker or e.utterance) and not plan.takes(e)}
    scenes = frozenset(contents.scenes.keys() & (used - shared))
    plan = plan.model_copy(update={"scenes": scenes})

    taken = [event for event in events if plan.takes(event)]
    left = [event for event in events if not plan.takes(event)]
    files = _places(contents, files_of(contents, theirs, scenes, taken))
    files -= _places(contents, files_of(contents, others, contents.scenes.keys() - scenes, left))
    files -= _places(contents, {*OWN_FILES, contents.header.setup or HEADER})
    names = sorted(path.relative_to(contents.place(".")).as_posix() for path in files)
    counts = {"utterance_count": len(theirs), "event_count": len(taken)}
    stays = tuple(traces(contents, theirs, scenes, names))
    return plan.model_copy(update={"files": tuple(names), "stays": stays, **counts})


def _carry_out(contents: Contents, plan: _Plan) -> Forgotten:
    """Lines go before what they name, so the recording opens after each step."""

    def edit(name: str, edits: dict[int, bytes]) -> None:
        if edits:
            _storage.rewrite(contents.place(name), edits)

    edit(EVENTS, {line: b"" for line, event in contents.events() if plan.takes(event)})
    edits = {}
    for line, said in zip(contents.utterance_lines, contents.utterances, strict=True):
        if said.speaker == plan.speaker:
            edits[line] = b""
        elif said.reply_to in plan.utterance_ids:  # the id may be given out again
            edits[line] = encode(said.model_copy(update={"reply_to": None}).to_dict())
    try:
        edit(UTTERANCES, edits)
        edit(SCENES, {line: b"" for id, line in contents.scene_lines.items() if id in plan.scenes})
    finally:
        contents.read()
    with _storage.writing_to(contents.folder):
        for path in _places(contents, plan.files):
            _cache.discard(path.read_bytes())
            path.unlink()
        (contents.folder / PLAN).unlink()
    _storage.sync_folder(contents.folder)
    counts = plan.utterance_count, plan.event_count, len(plan.scenes), len(plan.files)
    return Forgotten(
        plan.speaker, *counts, kept=unclaimed(contents), stays=(*plan.stays, ELSEWHERE)
    )


def _places(contents: Contents, names: Iterable[str]) -> set[Path]:
    """The files inside the recording that these names lead to."""
    places = set()
    for name in names:
        with suppress(ValueError):
            places.add(contents.file(name))
    return places
