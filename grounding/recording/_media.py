"""A frame or a sound, as a suffix and a function that writes its file."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import cv2

from grounding._errors import InputError
from grounding._inputs import Picture, as_path, as_rgb


def file_saver(
    source: bytes | str | os.PathLike[str], suffix: str
) -> tuple[str, Callable[[Path], object]]:
    if isinstance(source, bytes):
        return suffix, lambda draft: draft.write_bytes(source)
    if not as_path(source).is_file():
        raise InputError(f"{source}: no such file")
    return Path(source).suffix.lower(), lambda draft: shutil.copyfile(source, draft)


def frame_saver(image: Picture) -> tuple[str, Callable[[Path], object]]:
    if isinstance(image, str | os.PathLike):
        return file_saver(image, ".png")
    _, png = cv2.imencode(".png", cv2.cvtColor(as_rgb(image), cv2.COLOR_RGB2BGR))
    return file_saver(png.tobytes(), ".png")
