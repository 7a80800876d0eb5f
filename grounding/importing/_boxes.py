"""Reading a detector's boxes from COCO JSON or YOLO text."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from grounding._errors import InputError
from grounding.importing._detections import Detection, Detections
from grounding.importing._pictures import Pictures, UnknownPicture
from grounding.importing._remark import read_text
from grounding.recording._lines import build, read_value
from grounding.recording._records import Name, Number, Record

YOLO_OVERSHOOT = 0.05  # share of the image by which detectors' boxes stray past its edge
YOLO_CLASSES = "classes.txt"


def read_boxes(
    path: Path, pictures: Pictures, warn: Callable[[str], None]
) -> dict[str, Detections]:
    """Detections by scene id, from a COCO file or from YOLO files."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    yolo = path.is_dir() or path.suffix.lower() == ".txt"
    by_scene: dict[str, Detections] = {}
    strangers = []
    for name, boxes in _yolo_files(path) if yolo else _read_coco(path):
        try:
            scene = pictures.find(name)
        except UnknownPicture:
            strangers.append(name)
            continue
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if scene in by_scene:
            raise InputError(f"{path}: the boxes of {pictures.files[scene]} are given twice")
        by_scene[scene] = _read_yolo(boxes) if isinstance(boxes, Path) else boxes
    if not by_scene:
        example = f' (it names "{strangers[0]}")' if strangers else ""
        raise InputError(f"{path}: it has boxes for no image in {pictures.folder}{example}")
    if strangers:
        warn(f'{path}: {len(strangers)} name(s) match no image, such as "{strangers[0]}"')
    if bare := [scene for scene in pictures.files if scene not in by_scene]:
        fate = "have no objects" if yolo else "are left to perception"
        warn(f"{path}: {len(bare)} image(s) are not in it and {fate}, such as {bare[0]}")
        if yolo:  # a YOLO detector writes no file where it finds nothing
            by_scene |= {scene: Detections(str(path)) for scene in bare}
    return by_scene


class _CocoImage(Record):
    id: Name
    file_name: Name
    width: int | None = None
    height: int | None = None


class _CocoCategory(Record):
    id: Name
    name: str


class _CocoAnnotation(Record):
    id: Name | None = None
    image_id: Name
    category_id: Name | None = None
    bbox: tuple[Number, Number, Number, Number]
    # A run-length mask is an object; its box stands in for it.
    segmentation: list[list[Number]] | dict | None = None
    iscrowd: bool | None = None
    score: Number | None = None


class _Coco(Record):
    images: list[_CocoImage] | None = None
    annotations: list[_CocoAnnotation]
    categories: list[_CocoCategory] | None = None


def _read_coco(path: Path) -> list[tuple[str, Detections]]:
    value = read_value(path)
    try:
        # A detector's results are a bare list, in which image_id names the file.
        coco = build(_Coco, {"annotations": value} if isinstance(value, list) else value)
    except InputError as error:
        raise InputError(f"{path}: not COCO JSON: {error}") from None
    images = coco.images or [
        _CocoImage(id=name, file_name=name)
        for name in dict.fromkeys(each.image_id for each in coco.annotations)
    ]
    by_id = {
        image.id: Detections(
            f"{path}, image {image.file_name}",
            (image.width, image.height) if image.width and image.height else None,
        )
        for image in images
    }
    if len(by_id) < len(images):
        raise InputError(f"{path}: two images have the same id")
    labels = {category.id: category.name for category in coco.categories or ()}
    for number, each in enumerate(coco.annotations, start=1):
        name = each.id or str(number)
        place = f"{path}, annotation {name}"
        if each.image_id not in by_id:
            raise InputError(f'{place}: no image has the id "{each.image_id}"')
        polygons = each.segmentation if isinstance(each.segmentation, list) else []
        if any(len(polygon) % 2 for polygon in polygons):
            raise InputError(f"{place}: a polygon has an odd number of coordinates")
        if not each.iscrowd:
            label = labels.get(each.category_id or "", each.category_id)
            polygons = [polygon for polygon in polygons if len(polygon) >= 6]
            by_id[each.image_id].found.append(
                Detection(place, name, each.bbox, polygons, label=label, score=each.score)
            )
    return [(image.file_name, by_id[image.id]) for image in images]


def _yolo_files(path: Path) -> list[tuple[str, Path]]:
    folder = path if path.is_dir() else path.parent
    files = sorted(path.rglob("*.[tT][xX][tT]")) if path.is_dir() else [path]
    return [
        (file.relative_to(folder).with_suffix("").as_posix(), file)
        for file in files
        if file.name != YOLO_CLASSES and not file.name.startswith(".")
    ]


def _read_yolo(path: Path) -> Detections:
    classes = path.with_name(YOLO_CLASSES)
    labels = [name.strip() for name in read_text(classes).split("\n")] if classes.is_file() else []
    detections = Detections(str(path))
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            name = str(len(detections.found) + 1)
            detections.found.append(_yolo_line(line, f"{path}, line {number}", name, labels))
    return detections


def _yolo_line(line: str, place: str, name: str, labels: list[str]) -> Detection:
    """A class, then a centre and a size or else a polygon's corners, then perhaps a score."""
    kind, *words = line.split()
    try:
        values = [float(word.replace(",", ".")) for word in words]
    except ValueError:
        values = []
    if len(values) < 4 or not all(-YOLO_OVERSHOOT <= v <= 1 + YOLO_OVERSHOOT for v in values):
        raise InputError(
            f"{place}: expected a class, then centre x, centre y, width and height from 0 to 1"
        )
    score = values.pop() if len(values) % 2 else None
    label = labels[int(kind)] if kind in map(str, range(len(labels))) else kind
    if len(values) == 4:
        x, y, w, h = values
        return Detection(place, name, (x - w / 2, y - h / 2, w, h), (), True, label, score)
    corners = np.reshape(values, (-1, 2))
    box = (*corners.min(axis=0), *np.ptp(corners, axis=0))
    return Detection(place, name, box, [values], True, label, score)
