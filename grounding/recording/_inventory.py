"""Which files belong to a recording, and to whom."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from grounding._errors import InputError
from grounding._files import in_any_case
from grounding.recording._contents import EVENTS, HEADER, SCENES, UTTERANCES, Contents
from grounding.recording._records import Event, Utterance
from grounding.recording._storage import LOCK

GRAMMAR = "grammar.toml"
# Written before a speaker is removed, so that the removal can be finished after a kill.
PLAN = ".forgetting.json"
OWN_FILES = frozenset({HEADER, SCENES, UTTERANCES, EVENTS, GRAMMAR, PLAN, LOCK})
TRANSCRIPT_SUFFIX = ".transcript.json"  # speech keeps a sound's transcript beside it
_FILE_KEYS = ("file", "lexicon", "setup")  # under which an event names a file


def grammar_name(folder: Path) -> str:
    """The name that the recording's grammar file has, in whatever letter case, or would have."""
    return in_any_case(folder / GRAMMAR).name


def files_of(
    contents: Contents, utterances: list[Utterance], scenes: Iterable[str], events: list[Event]
) -> set[str]:
    """The files that these lines name."""
    sounds = [said.audio for said in utterances if said.audio]
    names = [*sounds, *(sound + TRANSCRIPT_SUFFIX for sound in sounds)]
    for scene in map(contents.scenes.__getitem__, scenes):
        names += filter(None, (scene.image, scene.setup))
    names += [getattr(event, key, "") for event in events for key in _FILE_KEYS]
    return {name for name in names if name and isinstance(name, str)}


def unclaimed(contents: Contents) -> list[str]:
    """The files that belong to nobody's utterance."""
    spoken_of = {said.scene for said in contents.utterances}
    claimed = files_of(contents, contents.utterances, spoken_of, []) | OWN_FILES
    claimed |= {grammar_name(contents.folder)}
    files = (path for path in contents.folder.rglob("*") if path.is_file())
    names = {path.relative_to(contents.folder).as_posix() for path in files}
    return sorted(names - claimed - {contents.header.setup})


def recording_files(folder: Path) -> list[Path]:
    """Every file that a recording, even a damaged one, is read from or would be if it existed."""
    names = set(OWN_FILES)
    with suppress(InputError, OSError):
        names.add(grammar_name(folder))
        contents = Contents(folder, lambda problem: None)
        names.update(contents.names())
        events = [event for _, event in contents.events(lambda problem: None)]
        names |= files_of(contents, contents.utterances, (), events)
    return [folder / name for name in names if "\0" not in name]
