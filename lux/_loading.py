"""Finding a colour model by name or path."""

import os
from functools import cache
from pathlib import Path

from lux._errors import InputError
from lux._model import ColorModel
from lux._parameters import read_parameters

SHIPPED = ("lux", "paper", "best")


def load(name: str | os.PathLike[str] = "lux") -> ColorModel:
    """A shipped model ("lux", "paper" or "best"), or the one in a file.

    The file comes from `grounding lux fit`, or is the original release's lux.xml or JSON.
    """
    if name in SHIPPED:
        return _shipped(name)
    path = Path(name)
    if not path.is_file():
        raise InputError(f"{path}: no such file, and not one of the models {', '.join(SHIPPED)}")
    return ColorModel(read_parameters(path))


@cache
def _shipped(name: str) -> ColorModel:
    return ColorModel(read_parameters(Path(__file__).parent / "data" / f"{name}.npz"))
