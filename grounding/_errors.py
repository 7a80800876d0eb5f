"""The error that bad input raises."""

from importlib import import_module
from types import ModuleType

# For those who installed a wheel or a git URL, and so have no project's folder.
_PACKAGES = {"dask": "distributed", "ros": "rosbags", "whisper": "torch transformers"}


class InputError(ValueError):
    """A file, option or request cannot be used. The message names it and the cause."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"{module} is not installed; run: pip install {_PACKAGES[extra]} "
            f'(or, in the project\'s folder: pip install ".[{extra}]")'
        ) from error
