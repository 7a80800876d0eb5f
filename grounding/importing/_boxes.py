"""Matching a detector's or an annotator's boxes with the pictures."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from grounding._errors import InputError
from grounding.importing._coco import read_coco
from grounding.importing._detections import Detections
from grounding.importing._options import Options
from grounding.importing._pictures import Pictures, UnknownPicture
from grounding.importing._remark import Warn
from grounding.importing._yolo import read_yolo, yolo_files

Boxes = TypeVar("Boxes")


def read_boxes(
    path: Path, pictures: Pictures, options: Options, warn: Warn
) -> dict[str, Detections]:
    """Detections by scene id, from a COCO file or from YOLO files."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    yolo = path.is_dir() or path.suffix.lower() == ".txt"
    if yolo:
        files = _by_scene(path, yolo_files(path), pictures, warn)
        found = read_yolo(list(files.values()), options.encoding, warn)
        by_scene = dict(zip(files, found, strict=True))
    else:
        by_scene = _by_scene(path, read_coco(path, pictures, options, warn), pictures, warn)
    if bare := [scene for scene in pictures.files if scene not in by_scene]:
        fate = "have no objects" if yolo else "are left to perception"
        warn(f"{path}: {len(bare)} image(s) are not in it and {fate}, such as {bare[0]}")
        if yolo:  # a YOLO detector writes no file where it finds nothing
            by_scene |= {scene: Detections(str(path)) for scene in bare}
    return by_scene


def _by_scene(
    path: Path, named: Iterable[tuple[str, Boxes]], pictures: Pictures, warn: Warn
) -> dict[str, Boxes]:
    by_scene: dict[str, Boxes] = {}
    strangers = []
    for name, boxes in named:
        try:
            scene = pictures.find(name)
        except UnknownPicture:
            strangers.append(name)
            continue
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if scene in by_scene:
            raise InputError(f"{path}: the boxes of {pictures.files[scene]} are given twice")
        by_scene[scene] = boxes
    if not by_scene:
        example = f' (it names "{strangers[0]}")' if strangers else ""
        raise InputError(f"{path}: it has boxes for no image in {pictures.folder}{example}")
    if strangers:
        warn(f'{path}: {len(strangers)} name(s) match no image, such as "{strangers[0]}"')
    return by_scene
