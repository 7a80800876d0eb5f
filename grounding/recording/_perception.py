"""From stored scenes to perceived ones, a few frames in memory at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from joblib import Parallel, delayed

import sensors
from grounding._errors import InputError
from grounding.recording import _cache
from grounding.recording._contents import Contents
from grounding.recording._lines import Report, build, decode, encode
from grounding.recording._objects import given_scene, scene_fields, with_readings
from grounding.recording._records import SceneRecord
from sensors import Scene, Setup
from sensors._errors import PerceiverError
from sensors._image import decode_image

Rectangle = tuple[int, int, int, int]
MAX_FRAME_BYTES = 2**29  # the largest image that is read, uncompressed at 16 bits with alpha
_BAD_INPUT = InputError, sensors.InputError, OSError


@dataclass(frozen=True, slots=True)
class _Frame:
    """A frame that is not in the cache, and the scenes that show it."""

    path: Path
    entry: Path
    scenes: list[SceneRecord]


def perceive_scenes(
    contents: Contents,
    records: Sequence[SceneRecord],
    setup: Setup | None,
    report: Report,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Scene]:
    """The scenes by id. Those that cannot be perceived are reported and left out."""
    scenes: dict[str, Scene] = {}
    settings = _settings_finder(contents, setup)
    unseen: dict[Path, _Frame] = {}

    def keep(record: SceneRecord, scene: Scene) -> None:
        scenes[record.id] = contents.calibrated(
            with_readings(scene, record.readings), setup, record
        )
        if progress:
            progress(len(scenes), len(records))

    for record in records:
        if record.objects is not None:
            keep(record, given_scene(record, contents.header.workspace))
            continue
        try:
            path = contents.file(str(record.image))
            if path.stat().st_size > MAX_FRAME_BYTES:
                raise InputError(f"{record.image}: over the limit of {MAX_FRAME_BYTES >> 20} MiB")
            entry = _cache.entry(path.read_bytes(), *settings(record))
        except _BAD_INPUT as error:
            report(contents.scene_problem(record.id, error))
            continue
        if (scene := _cached(entry)) is not None:
            keep(record, scene)
        else:
            unseen.setdefault(entry, _Frame(path, entry, [])).scenes.append(record)
    if not unseen:
        return scenes

    # Workers get the bytes and not the path, so a cluster needs no shared disk.
    tasks = (
        delayed(_perceive)(
            frame.path.read_bytes(), frame.scenes[0].image, *settings(frame.scenes[0])
        )
        for frame in unseen.values()
    )
    results = Parallel(min(jobs, len(unseen)), return_as="generator")(tasks)
    for frame, result in zip(unseen.values(), results, strict=True):
        if isinstance(result, bytes):
            _cache.store(frame.entry, result)
        for record in frame.scenes:
            if isinstance(result, bytes):
                keep(record, _restore(result))
            else:
                report(contents.scene_problem(record.id, result))
    return scenes


def _settings_finder(
    contents: Contents, given: Setup | None
) -> Callable[[SceneRecord], tuple[Setup | None, Rectangle | None]]:
    """A function from a scene to its set-up and workspace. The more particular one wins."""
    header = contents.header
    stored = lru_cache(maxsize=4)(lambda name: Setup.load(contents.file(name)))

    def settings(record: SceneRecord) -> tuple[Setup | None, Rectangle | None]:
        if given is None:
            return as_recorded(record)
        if not given.is_perceiver_alone:
            return given, given.workspace or record.workspace or header.workspace
        own, workspace = as_recorded(record)
        return given if own is None else replace(own, perceiver=given.perceiver), workspace

    def as_recorded(record: SceneRecord) -> tuple[Setup | None, Rectangle | None]:
        if record.setup is not None:
            own = stored(record.setup)
            return own, record.workspace or own.workspace or header.workspace
        return stored(header.setup) if header.setup else None, record.workspace or header.workspace

    return settings


def _perceive(
    frame: bytes, name: str, setup: Setup | None, workspace: Rectangle | None
) -> bytes | str:
    """The frame's scene as a line of JSON, or what is wrong with the frame."""
    try:
        scene = sensors.perceive(decode_image(frame, name), setup, workspace=workspace)
    except PerceiverError:
        raise  # no fault of this frame
    except sensors.InputError as error:
        return str(error)
    return encode({"id": "cached", **scene_fields(scene)})


def _restore(line: bytes) -> Scene:
    """Fresh scenes pass through here as well, so a second run gives the very same numbers."""
    return given_scene(build(SceneRecord, decode(line)), None)


def _cached(entry: Path) -> Scene | None:
    line = _cache.load(entry)
    try:
        return None if line is None else _restore(line)
    except InputError:
        return None
