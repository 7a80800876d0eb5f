"""Detections in COCO JSON: a data set, or a detector's list of results."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from grounding._errors import InputError
from grounding.importing._detections import Detection, Detections
from grounding.importing._options import Options
from grounding.importing._pictures import Pictures
from grounding.importing._remark import Warn, read_text
from grounding.recording._lines import MAX_LINE_BYTES, build
from grounding.recording._records import Name, Number, Record


class _Image(Record):
    id: Name
    file_name: Name
    width: int | None = None
    height: int | None = None


class _Category(Record):
    id: Name
    name: str


class _Attributes(Record):
    """CVAT writes these on every annotation."""

    rotation: Number | None = None  # of the box, in degrees clockwise around its centre


class _Annotation(Record):
    id: Name | None = None
    image_id: Name
    file_name: Name | None = None  # in Ultralytics' results
    category_id: Name | None = None
    category_name: str | None = None  # in SAHI's
    bbox: list[Number] | None = None
    segmentation: list[list[Number]] | dict | None = None  # polygons, or a run-length mask
    iscrowd: bool | None = None
    score: Number | None = None
    attributes: _Attributes | list | None = None


class _Coco(Record):
    images: list[_Image] | None = None
    annotations: list[_Annotation] | None = None
    categories: list[_Category] | None = None


def read_coco(
    path: Path, pictures: Pictures, options: Options, warn: Warn
) -> list[tuple[str, Detections]]:
    """Each image's name and detections."""
    coco = _load(path, options.encoding)
    if coco.annotations is None:
        raise InputError(f'{path}: not COCO JSON: it has no "annotations"')
    data_set = _load(options.coco_images, options.encoding) if options.coco_images else coco
    images = data_set.images or _images_of_results(path, coco.annotations, pictures, warn)
    by_id = {
        image.id: Detections(
            f"{path}, image {image.file_name}",
            (image.width, image.height) if image.width and image.height else None,
        )
        for image in images
    }
    if len(by_id) < len(images):
        raise InputError(f"{path}: two images have the same id")
    labels = {category.id: category.name for category in data_set.categories or ()}
    marks_crowds = not all(each.iscrowd for each in coco.annotations)
    crowds = []
    for number, each in enumerate(coco.annotations, start=1):
        name = each.id or str(number)
        place = f"{path}, annotation {name}"
        if each.image_id not in by_id:
            raise InputError(f'{place}: no image has the id "{each.image_id}"')
        # To CVAT and its like, iscrowd only says that the segmentation is a mask.
        if each.iscrowd and marks_crowds and each.attributes is None:
            crowds.append(place)
        else:
            label = each.category_name or labels.get(each.category_id or "", each.category_id)
            by_id[each.image_id].found.append(_detection(each, place, name, label))
    if crowds:
        warn(f"{crowds[0]}: it is a crowd (iscrowd); {len(crowds)} such are left out")
    return [(image.file_name, by_id[image.id]) for image in images]


def _load(path: Path, encoding: str | None) -> _Coco:
    if path.is_file() and path.stat().st_size > MAX_LINE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_LINE_BYTES >> 20} MiB")
    text = read_text(path, encoding)
    try:
        value: Any = json.loads(text)
        return build(_Coco, {"annotations": value} if isinstance(value, list) else value)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not COCO JSON: {error}") from None


def _images_of_results(
    path: Path, results: list[_Annotation], pictures: Pictures, warn: Warn
) -> list[_Image]:
    """Results name no images, but an image_id is often a file's name."""
    names = {each.image_id: each.file_name or each.image_id for each in results}
    numbers = [name for name in names.values() if name.isdecimal() and name == str(int(name))]
    # Ids that count the images look like the names of numbered files, but may be one off.
    if numbers and min(map(int, numbers)) <= len(pictures.files):
        advice = "give --coco-images with the data set that the detector was run on"
        if strangers := [number for number in numbers if not pictures.has(number)]:
            raise InputError(
                f"{path}: its ids are not file names, since no image in {pictures.folder} is "
                f"named {strangers[0]}; {advice}"
            )
        example = pictures.files[pictures.find(numbers[0])].name
        warn(f"{path}: image_id {numbers[0]} is taken for {example}; if it is not, {advice}")
    return [_Image(id=id, file_name=name) for id, name in names.items()]


def _detection(each: _Annotation, place: str, name: str, label: str | None) -> Detection:
    polygons = each.segmentation if isinstance(each.segmentation, list) else []
    mask = each.segmentation if isinstance(each.segmentation, dict) else None
    if any(len(polygon) % 2 for polygon in polygons):
        raise InputError(f"{place}: a polygon has an odd number of coordinates")
    polygons = [polygon for polygon in polygons if len(polygon) >= 6]
    box = each.bbox or None
    if (box and len(box) != 4) or not (box or polygons or mask):
        raise InputError(f"{place}: it needs a segmentation, or a bbox of x, y, width and height")
    rotation = each.attributes.rotation if isinstance(each.attributes, _Attributes) else None
    if box and rotation and not (polygons or mask):
        x, y, w, h = box
        polygons = [np.ravel(cv2.boxPoints(((x + w / 2, y + h / 2), (w, h), rotation))).tolist()]
    return Detection(place, name, box, polygons, mask or None, label=label, score=each.score)
