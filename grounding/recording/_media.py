"""A frame or a sound, as a suffix and a function that writes its file."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from grounding._errors import InputError


def file_saver(
    source: bytes | str | os.PathLike[str], suffix: str
) -> tuple[str, Callable[[Path], object]]:
    if isinstance(source, bytes):
        return suffix, lambda draft: draft.write_bytes(source)
    if not Path(source).is_file():
        raise InputError(f"{source}: no such file")
    return Path(source).suffix.lower(), lambda draft: shutil.copyfile(source, draft)


def frame_saver(
    image: np.ndarray | str | os.PathLike[str],
) -> tuple[str, Callable[[Path], object]]:
    if not isinstance(image, np.ndarray):
        return file_saver(image, ".png")
    if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
        raise InputError(f"a frame is H×W×3 uint8, not {image.shape} {image.dtype}")
    _, png = cv2.imencode(".png", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    return file_saver(png.tobytes(), ".png")
