"""Perceived scenes, kept by the frame's content, the settings and the code that perceived them.

The cache only saves time: an entry that cannot be read or written is passed over.
"""

import hashlib
import inspect
import os
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2
from platformdirs import user_cache_path

import sensors
from grounding._errors import InputError
from grounding._files import replacing
from grounding.recording._records import FORMAT
from sensors import things

_UNKNOWN = object()
_NOT_KEPT = ".unkept"


def _folder() -> Path:
    return Path(os.environ.get("GROUNDING_CACHE") or user_cache_path("lux-grounding")) / "scenes"


@cache
def _code_version() -> str:
    """Changes with the code and weights of `sensors`, and the libraries that it computes with."""
    libraries = [cv2.__version__, *map(version, ("numpy", "scipy", "scikit-image", "pillow"))]
    digest = hashlib.sha256(repr((FORMAT, libraries)).encode())
    package = Path(sensors.__file__).parent
    for source in sorted([*package.glob("*.py"), *package.glob("weights/*.npz")]):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _perceiver_version(perceiver: Any) -> object:
    """What a scene depends on besides the set-up: the models, or a user's source file."""
    if perceiver == "things":
        return things.version()
    if not callable(perceiver):
        return None
    if inspect.isfunction(perceiver) and "<" not in perceiver.__qualname__:
        with suppress(OSError):
            source = Path(inspect.getfile(perceiver)).read_bytes()
            return perceiver.__qualname__, hashlib.sha256(source).hexdigest()
    return _UNKNOWN  # a closure or an object holds state that cannot be seen from here


def _stem(frame: bytes) -> Path:
    content = hashlib.sha256(frame).hexdigest()
    return _folder() / content[:2] / content[2:32]


def entry(frame: bytes, setup: sensors.Setup | None, workspace: tuple[int, ...] | None) -> Path:
    """Where the scene in this image file is kept."""
    perceiver = _perceiver_version(setup and setup.perceiver)
    settings = repr((_code_version(), setup and setup.fingerprint, workspace, perceiver))
    suffix = _NOT_KEPT if perceiver is _UNKNOWN else ".json"
    return Path(f"{_stem(frame)}-{hashlib.sha256(settings.encode()).hexdigest()[:16]}{suffix}")


def load(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def store(path: Path, scene: bytes) -> None:
    if path.suffix == _NOT_KEPT:
        return
    # Waiting for the disk can take longer than perceiving.
    with suppress(InputError), replacing(path, durable=False) as draft:
        draft.write_bytes(scene)


def discard(frame: bytes) -> None:
    """Drop all that was perceived in this image file."""
    stem = _stem(frame)
    with suppress(OSError):
        for path in stem.parent.glob(f"{stem.name}-*"):
            path.unlink()
