"""Making a recording of pictures and a transcript."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import compress
from pathlib import Path, PureWindowsPath

import numpy as np

import sensors
from grounding._errors import InputError
from grounding._files import in_any_case
from grounding._words import check_length
from grounding.importing._bag import Bag, is_bag
from grounding.importing._boxes import read_boxes
from grounding.importing._detections import measure
from grounding.importing._options import Options
from grounding.importing._pictures import SUFFIXES, Pictures, UnknownPicture
from grounding.importing._remark import Remark, Warn
from grounding.importing._timeline import frames_spoken_of, spaced
from grounding.importing._transcript import read_transcript, spoken
from grounding.recording import Recording, Writer
from grounding.recording._storage import new_folder
from sensors._setup import checked_rectangle
from sensors.devices import video_frames
from sensors.devices._video import frame_rate

UNIX_TIME_S = 1e8  # a larger time counts from 1970, since no bag lasts three years

Progress = Callable[[int, int], None]


def import_recording(
    source: Path, output: Path, options: Options, warn: Warn, progress: Progress
) -> Recording:
    """Make a recording of a folder of images, a video or a ROS bag, whole or not at all."""
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")
    if (source / "recording.json").exists():
        raise InputError(f"{source}: this is a recording already")
    bag = Bag(source) if is_bag(source) else None
    stills = not bag and (source.is_dir() or source.suffix.lower() in SUFFIXES)
    for option, misplaced, needs in (
        ("--boxes", options.boxes and not stills, "a folder of images"),
        ("--coco-images", options.coco_images and not options.boxes, "--boxes"),
        ("--topic", options.topic and not bag, "a ROS bag"),
        ("--text-topic", options.text_topic and not bag, "a ROS bag"),
    ):
        if misplaced:
            raise InputError(f"{source}: {option} needs {needs}")
    needs_time = not stills or bool(options.fps)
    if options.transcript and not (stills or bag or options.fps):
        options = replace(options, fps=frame_rate(source))  # for times that count frames
    remarks = _read_remarks(options, bag, warn, needs_time)
    if not stills:
        remarks = _remarks_about(source, remarks, warn)
    pictures = Pictures(source) if stills else None
    with new_folder(output) as draft:
        recording = Recording.create(
            draft,
            title=options.title or source.resolve().stem,
            language=options.language,
            listener=options.listener,
            workspace=options.workspace,
            setup=options.setup,
        )
        with recording.writer(durable=False) as writer:
            if pictures:
                scenes = _name_scenes(pictures, remarks, options.fps)
                _add_pictures(writer, pictures, options, warn, progress)
            else:
                frames = bag.frames(options.topic) if bag else video_frames(source, warn=warn)
                scenes = _add_frames(writer, source, frames, remarks, options, progress)
            for remark, scene in zip(remarks, scenes, strict=True):
                _add_remark(writer, remark, scene, options, draft)
        _warn_of_stray_points(recording, remarks, warn)
    return Recording.open(output)


def _read_remarks(options: Options, bag: Bag | None, warn: Warn, needs_time: bool) -> list[Remark]:
    path = options.transcript
    if path and options.text_topic:
        raise InputError("give either --transcript or --text-topic")
    if bag and options.text_topic:
        remarks = spoken(bag.remarks(options.text_topic), options.text_topic, warn)
    elif path:
        remarks = read_transcript(path, options, warn, needs_time)
    else:
        return []

    def shifted(time: float | None) -> float | None:
        if time is None:
            return None
        origin = bag.unix_start if bag and time > UNIX_TIME_S else 0.0
        return round(time - origin + options.offset, 6)

    return [replace(each, start=shifted(each.start), end=shifted(each.end)) for each in remarks]


def _remarks_about(source: Path, remarks: list[Remark], warn: Warn) -> list[Remark]:
    """One table may serve several videos, and name each row's."""
    names = [PureWindowsPath((remark.image or "").casefold()) for remark in remarks]
    ours = [source.stem.casefold() in (name.stem, name.name) for name in names]
    of_others = source.suffix and all(name.suffix == source.suffix.lower() for name in names)
    if not any(ours):
        if remarks and of_others:
            raise InputError(f"{remarks[0].place}: it is of {remarks[0].image}, not {source.name}")
        return remarks
    if not all(ours):
        place = remarks[ours.index(False)].place
        warn(f"{place}: not of {source.name}; {ours.count(False)} such row(s) are left out")
    return list(compress(remarks, ours))


def _warn_of_stray_points(recording: Recording, remarks: list[Remark], warn: Warn) -> None:
    points = [
        (remark.place, target.point, recording.scenes[said.scene].size or (0, 0))
        for remark, said in zip(remarks, recording.utterances, strict=True)
        for target in (said.target, said.landmark)
        if target and target.point
    ]
    outside = [place for place, (x, y), (w, h) in points if not (0 <= x <= w and 0 <= y <= h)]
    if outside:
        warn(f"{outside[0]}: the point is outside the image ({len(outside)} such in all)")
    elif points and all(max(point) <= 1 for _, point, _ in points):
        warn(f"{points[0][0]}: x and y seem to run from 0 to 1; they are read as pixels")


def _name_scenes(pictures: Pictures, remarks: list[Remark], fps: float | None) -> list[str]:
    """The scene of each remark, by the image's name or else by time."""
    if fps and not any(remark.image for remark in remarks):
        timed = ((index / fps, scene) for index, scene in enumerate(pictures.files))
        found = {i: scene for _, scene, due in frames_spoken_of(timed, remarks) for i in due}
        return [found[index] for index in range(len(remarks))]
    scenes = []
    for remark in remarks:
        if remark.image is None and remark.start is not None:
            raise InputError(
                f"{remark.place}: this has a time but names no image, and images have no times; "
                "give --fps if they are a video's frames, or else a table with a column image"
            )
        if remark.image is None:
            raise InputError(f"{remark.place}: name the image in a column image")
        try:
            scenes.append(pictures.find(remark.image))
        except InputError as error:
            advice = pictures.suggestion(remark.image) if isinstance(error, UnknownPicture) else ""
            raise InputError(f"{remark.place}: {error}{advice}") from None
    return scenes


def _add_pictures(
    writer: Writer, pictures: Pictures, options: Options, warn: Warn, progress: Progress
) -> None:
    boxes = read_boxes(options.boxes, pictures, options, warn) if options.boxes else {}
    workspace = options.workspace or (options.setup.workspace if options.setup else None)
    for index, (scene, file) in enumerate(pictures.files.items()):
        rgb = sensors.read_image(file)
        size = _checked_size(rgb, file, options)
        objects = (
            measure(rgb, boxes[scene], options.min_score, workspace, options.setup)
            if scene in boxes
            else None
        )
        time = round(index / options.fps, 6) if options.fps else None
        writer.add_scene(file, id=scene, size=size, objects=objects, time=time)
        progress(index + 1, len(pictures.files))


def _add_frames(
    writer: Writer,
    source: Path,
    frames: Iterable[tuple[float, np.ndarray | Callable[[], np.ndarray]]],
    remarks: list[Remark],
    options: Options,
    progress: Progress,
) -> list[str]:
    """Store the frames that were spoken of, and return the scene of each remark."""
    scenes: dict[int, str] = {}
    kept = frames_spoken_of(frames, remarks) if remarks else spaced(frames, options.every)
    for time, frame, due in kept:
        rgb = frame() if callable(frame) else frame
        scene = writer.add_scene(rgb, time=round(time, 6), size=_checked_size(rgb, source, options))
        scenes |= dict.fromkeys(due, scene)
        if remarks:
            progress(len(scenes), len(remarks))
    return [scenes[index] for index in range(len(remarks))]


def _checked_size(rgb: np.ndarray, file: Path, options: Options) -> tuple[int, int]:
    size = rgb.shape[1], rgb.shape[0]
    if options.setup and options.setup.size not in (None, size):
        raise InputError(f"{file}: its size is {size}, but the set-up's is {options.setup.size}")
    if options.workspace:
        try:
            checked_rectangle(options.workspace, "workspace", size)
        except sensors.InputError as error:
            raise InputError(f"{file}: {error}") from None
    return size


def _add_remark(writer: Writer, remark: Remark, scene: str, options: Options, draft: Path) -> None:
    fields = {"time": remark.start, "end": remark.end, **remark.fields}
    try:
        check_length(remark.text)
        for role in "target", "landmark":
            if not options.boxes and (name := fields.get(role, {}).get("object")):
                raise InputError(
                    f'the {role} "{name}" is no point, and there are no --boxes that it could '
                    "name; give columns x and y, or rename the column"
                )
        if "audio" in fields and options.transcript:
            from grounding.speech import read_audio

            fields["audio"] = in_any_case(
                options.transcript.parent / fields["audio"].replace("\\", "/")
            )
            read_audio(fields["audio"])
        writer.add_utterance(scene, remark.text, **fields)
    except InputError as error:
        cause = str(error).removeprefix(f"{draft / 'utterances.jsonl'}: ")
        raise InputError(f"{remark.place}: {cause}") from None
