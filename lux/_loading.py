"""Finding a colour model by name or path, and colour-naming data by path."""

import os
from functools import cache
from pathlib import Path

from lux._csv import read_csv
from lux._errors import InputError
from lux._files import as_path
from lux._model import ColorModel
from lux._parameters import read_parameters
from lux._release import INDEX, read_release_parameters, read_release_responses
from lux._responses import Responses

SHIPPED = ("lux", "paper", "best")

PathLike = str | os.PathLike[str]


def load(name: PathLike = "lux") -> ColorModel:
    """A shipped model ("lux", "paper" or "best"), or the one in a file.

    The file comes from `grounding lux fit`, or is the original release's lux.xml or JSON.
    """
    if isinstance(name, str) and name in SHIPPED:
        return _shipped(name)
    path = as_path(name, InputError)
    if not path.is_file():
        raise InputError(f"{path}: no such file, and not one of the models {', '.join(SHIPPED)}")
    released = path.suffix.lower() in (".xml", ".json")
    return ColorModel(read_release_parameters(path) if released else read_parameters(path))


def as_model(model: ColorModel | PathLike) -> ColorModel:
    return model if isinstance(model, ColorModel) else load(model)


def read_responses(data: PathLike, split: str, encoding: str | None = None) -> Responses:
    """A whole CSV file, or one split of a folder: the release's, or one with SPLIT.csv(.gz)."""
    path = as_path(data, InputError)
    if not path.is_dir():
        return read_csv(path, encoding)
    if (path / INDEX).is_file():
        return read_release_responses(path, split, encoding)
    for table in (path / f"{split}.csv", path / f"{split}.csv.gz"):
        if table.is_file():
            return read_csv(table, encoding)
    raise InputError(f"{path}: holds no {split}.csv, {split}.csv.gz or {INDEX}")


@cache
def _shipped(name: str) -> ColorModel:
    return ColorModel(read_parameters(Path(__file__).parent / "data" / f"{name}.npz"))
