"""Finding everything that is wrong with a recording, in one pass."""

import difflib
import os
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

import sensors
from grounding._errors import InputError
from grounding._words import check_length
from grounding.recording._contents import EVENTS, HEADER, Contents
from grounding.recording._inventory import PLAN, grammar_name
from grounding.recording._lines import Problem
from grounding.recording._perception import perceive_scenes
from grounding.recording._records import Record, SceneRecord, Utterance
from sensors import Scene, Setup

MISSPELLING_SIMILARITY = 0.8  # "taget" and "speker" are over it, "label" and "score" far under

Reader = Callable[[Path], object]


def find_problems(
    folder: Path,
    setup: Setup | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
    *,
    read_audio: Reader,
    read_grammar: Reader,
) -> list[Problem]:
    """Every error, and every warning of something that is probably not meant, by file and line.

    The readers raise an InputError for a file that is of no use.
    """
    problems: list[Problem] = []
    contents = Contents(folder, problems.append)
    records = list(contents.scenes.values())
    scenes = perceive_scenes(contents, records, setup, problems.append, jobs, progress)
    problems += [
        Problem(folder / HEADER, None, cause, False) for cause in _misspelt(contents.header)
    ]
    for record in records:
        if record.objects is not None and record.image:
            problems += [
                contents.scene_problem(record.id, e) for e in _frame_errors(contents, record)
            ]
        for cause in _scene_doubts(record, scenes.get(record.id)):
            problems.append(contents.scene_problem(record.id, cause, error=False))
    spellings: dict[str, str] = {}
    for index, said in enumerate(contents.utterances):
        problems += [
            contents.utterance_problem(index, e)
            for e in _utterance_errors(contents, said, read_audio)
        ]
        for cause in _utterance_doubts(contents, said, scenes.get(said.scene), spellings):
            problems.append(contents.utterance_problem(index, cause, error=False))
    for line, event in contents.events(problems.append):
        if event.utterance and event.utterance not in contents.utterance_ids:
            cause = f'unknown utterance "{event.utterance}"'
            problems.append(Problem(folder / EVENTS, line, cause, error=False))
    problems += _grammar_problems(contents, read_grammar)
    if (folder / PLAN).exists():
        cause = "removing a speaker was interrupted; any other command on the recording finishes it"
        problems.append(Problem(folder / PLAN, None, cause, error=False))
    return sorted(problems, key=lambda problem: (problem.file, problem.line or 0))


def _misspelt(*records: Record | None) -> Iterator[str]:
    for record in filter(None, records):
        for key in record.model_extra or ():
            for meant in _keys_like(key, type(record)):
                if meant not in record.model_fields_set:
                    yield f'"{key}" is not used; did you mean "{meant}"?'


@lru_cache
def _keys_like(key: str, kind: type[Record]) -> list[str]:
    return difflib.get_close_matches(key.lower(), kind.model_fields, 1, MISSPELLING_SIMILARITY)


def _grammar_problems(contents: Contents, read_grammar: Reader) -> Iterator[Problem]:
    name = grammar_name(contents.folder)
    if os.path.lexists(contents.folder / name):
        try:
            read_grammar(contents.file(name))
        except (InputError, OSError) as error:
            yield Problem(contents.folder / name, None, str(error).rpartition(f"{name}: ")[2])


def _frame_errors(contents: Contents, record: SceneRecord) -> Iterator[str]:
    try:
        sensors.read_image(contents.file(str(record.image)))
    except (InputError, sensors.InputError) as error:
        yield str(error)


def _utterance_errors(contents: Contents, said: Utterance, read_audio: Reader) -> Iterator[str]:
    try:
        check_length(said.text)
        if said.audio:
            read_audio(contents.file(said.audio))
    except InputError as error:
        yield str(error)


def _outside(point: tuple[float, float], area: tuple[int, ...] | None) -> bool:
    if area is None:
        return False
    x, y, width, height = (0, 0, *area)[-4:]
    return not (x <= point[0] <= x + width and y <= point[1] <= y + height)


def _scene_doubts(record: SceneRecord, scene: Scene | None) -> Iterator[str]:
    yield from dict.fromkeys(_misspelt(record, *(record.objects or ())))
    if scene is None:
        return
    if not scene.objects:
        yield f'scene "{record.id}" has no objects'
    if record.size and scene.size != record.size:
        yield f'"size" is {record.size}, but the image is {scene.size}'
    channels = [channel for thing in record.objects or () for channel in thing.rgb or ()]
    if channels and 0 < max(channels) <= 1:
        yield '"rgb" seems to run from 0 to 1; it is read as 0 to 255'
    for thing in record.objects or ():
        if thing.centroid and _outside(thing.centroid, record.size):
            yield f'object "{thing.id}" lies outside the scene\'s size'
    for reading in record.readings or ():
        if reading.point and scene.object_at(reading.point) is None:
            yield f"no object is found for the reading at {_shown(reading.point)}"


def _utterance_doubts(
    contents: Contents, said: Utterance, scene: Scene | None, spellings: dict[str, str]
) -> Iterator[str]:
    yield from _misspelt(said, *(target for _, target in said.pointed()))
    if not said.audio and not (said.text or "").strip():
        yield "the text is empty"
    if said.reply_to and said.reply_to not in contents.utterance_ids:
        yield f'"reply_to" names an unknown utterance, "{said.reply_to}"'
    if said.speaker:
        first = spellings.setdefault(said.speaker.casefold(), said.speaker)
        if first != said.speaker:
            yield f'"{said.speaker}" and "{first}" count as two speakers'
    for role, target in said.pointed():
        if scene is None or not target.point or target.index_in(scene) is not None:
            continue
        if _outside(target.point, scene.size):
            yield f"the {role} at {_shown(target.point)} is outside the image"
        elif _outside(target.point, scene.workspace):
            yield f"the {role} at {_shown(target.point)} is outside the workspace"
        elif role != "destination":
            yield f'no object is found for the {role} at {_shown(target.point)} in "{said.scene}"'


def _shown(point: tuple[float, float]) -> str:
    return f"({point[0]:g}, {point[1]:g})"
