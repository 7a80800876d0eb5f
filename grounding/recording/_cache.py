"""Perceived scenes, kept by the frame's content, the settings and the code that perceived them.

The cache only saves time: an entry that cannot be read or written is passed over.
"""

import hashlib
import os
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import cv2
from platformdirs import user_cache_path

import sensors
from grounding._errors import InputError
from grounding._files import replacing
from grounding.recording._records import FORMAT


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


def _stem(frame: bytes) -> Path:
    content = hashlib.sha256(frame).hexdigest()
    return _folder() / content[:2] / content[2:32]


def entry(frame: bytes, setup: sensors.Setup | None, workspace: tuple[int, ...] | None) -> Path:
    """Where the scene in this image file is kept."""
    settings = repr((_code_version(), setup and setup.fingerprint, workspace))
    return Path(f"{_stem(frame)}-{hashlib.sha256(settings.encode()).hexdigest()[:16]}.json")


def load(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def store(path: Path, scene: bytes) -> None:
    # Waiting for the disk can take longer than perceiving.
    with suppress(InputError), replacing(path, durable=False) as draft:
        draft.write_bytes(scene)


def discard(frame: bytes) -> None:
    """Drop all that was perceived in this image file."""
    stem = _stem(frame)
    with suppress(OSError):
        for path in stem.parent.glob(f"{stem.name}-*"):
            path.unlink()
