"""Reading McMahan and Stone's release: its folder of responses and its parameter files."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from lux._boxes import Boxes
from lux._colors import DIMENSIONS, SPANS, hsv_to_rgb
from lux._errors import InputError
from lux._parameters import Parameters
from lux._responses import Responses
from lux._text import read_text
from lux._vocabulary import tidy_label

INDEX = "corpusindex.txt"


def read_release_responses(folder: Path, split: str, encoding: str | None = None) -> Responses:
    """The index has `label,stem` lines, and data/ has each stem's colours as HSV from 0 to 1."""
    colors: dict[str, list[np.ndarray]] = {}
    for number, line in _lines(folder / INDEX, encoding):
        label, _, stem = (part.strip() for part in line.rpartition(","))
        if not label or Path(stem).name != stem:
            raise InputError(f"{folder / INDEX}, line {number}: expected a label and a file's stem")
        base = folder / "data" / stem
        if split == "train":
            columns = [_fractions(Path(f"{base}.{letter}_train"), 1) for letter in "hsv"]
            if len(set(map(len, columns))) > 1:
                raise InputError(f"{base}: its h, s and v files differ in length")
        else:
            columns = [_fractions(Path(f"{base}.{split}"), 3)]
        colors.setdefault(tidy_label(label), []).extend(hsv_to_rgb(np.hstack(columns) * SPANS))
    colors = {label: rgb for label, rgb in colors.items() if rgb}
    if not colors:
        raise InputError(f"{folder}: holds no {split} responses")
    said = np.repeat(np.arange(len(colors)), [len(rgb) for rgb in colors.values()])
    return Responses(tuple(colors), said, np.vstack(list(colors.values())))


def read_release_parameters(path: Path) -> Parameters:
    """lux.xml, which also has each parameter's deviation, or the JSON file."""
    try:
        return (_from_xml if path.suffix.lower() == ".xml" else _from_json)(path)
    except KeyError as error:
        raise InputError(f"{path}: not the release's parameters: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, ElementTree.ParseError) as error:
        raise InputError(f"{path}: not the release's parameters: {error}") from error


def _from_json(path: Path) -> Parameters:
    components = json.loads(read_text(path))["components"]
    entries = [{"name": component["name"], **component["parameters"]} for component in components]
    return _assemble(entries, [_box(entry["name"], entry["parameters"]) for entry in entries])


def _from_xml(path: Path) -> Parameters:
    labels = ElementTree.parse(path).findall("label")

    def box(label: ElementTree.Element, kind: str) -> np.ndarray:
        dimensions = [{e.tag: e.attrib[kind] for e in label.iterfind(f"{d}/*")} for d in DIMENSIONS]
        return _box(label.attrib["name"], dimensions)

    means, spreads = ([box(label, kind) for label in labels] for kind in ("value", "stdev"))
    return _assemble([label.attrib for label in labels], means, np.array(spreads))


def _box(label: str, dimensions: list[dict[str, Any]]) -> np.ndarray:
    """3×2×(edge, shape, scale)."""
    values = [
        _number(label, dimension, name + side)
        for dimension in dimensions
        for side in ("lower", "upper")
        for name in ("mu", "shape", "scale")
    ]
    return np.reshape(values, (3, 2, 3))


def _number(label: str, entry: Mapping[str, Any], key: str) -> float:
    with suppress(ValueError, TypeError):
        if np.isfinite(number := float(entry.get(key, "nan"))):
            return number
    raise ValueError(f"{label!r} has no number for {key}")


def _assemble(
    entries: Sequence[Mapping[str, Any]], boxes: list[np.ndarray], spreads: np.ndarray | None = None
) -> Parameters:
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry["name"], str) or not entry["name"].strip():
            raise ValueError(f"label {number} has no name")
    means = np.reshape(boxes, (-1, 3, 2, 3))
    wraps = [str(entry["hue_adjust"]).strip().lower() in ("true", "1") for entry in entries]
    return Parameters(
        labels=tuple(entry["name"].strip() for entry in entries),
        availability=np.array([_number(entry["name"], entry, "availability") for entry in entries]),
        boxes=Boxes(means[..., 0], means[..., 1], means[..., 2], np.where(wraps, -180.0, 0.0)),
        spreads=spreads,
    )


def _lines(path: Path, encoding: str | None) -> list[tuple[int, str]]:
    lines = read_text(path, encoding).splitlines()
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _fractions(path: Path, width: int) -> np.ndarray:
    rows = []
    for number, line in _lines(path, "utf-8"):
        try:
            row = [float(cell) for cell in line.split(",")]
        except ValueError:
            row = []
        if len(row) != width or not all(0 <= value <= 1 for value in row):
            raise InputError(f"{path}, line {number}: expected {width} number(s) from 0 to 1")
        rows.append(row)
    return np.reshape(rows, (-1, width))
