"""From what a user types to a running source."""

import os
import re
from pathlib import Path

import numpy as np

from sensors._errors import InputError
from sensors._image import read_image
from sensors.devices._feeds import (
    CameraFeed,
    ImagesFeed,
    StreamFeed,
    VideoFeed,
    without_credentials,
)
from sensors.devices._source import Feed, FrameSource, Timing

_SCHEMES = ("rtsp", "rtsps", "http", "https")
_IMAGE_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif"}


def open_source(
    source: str | int | os.PathLike[str],
    *,
    loop: bool = False,
    size: tuple[int, int] | None = None,
    exposure: float | None = None,
    white_balance: float | None = None,
    timing: Timing | None = None,
) -> FrameSource:
    """Start reading a camera (index or device), stream, video, image or folder of images.

    A bad file raises InputError. A camera or stream that is away is a state, and is retried.
    """
    text, timing = str(source), timing or Timing()
    if text.isdecimal() or text.startswith(("/dev/video", "/dev/v4l/")):
        device = int(text) if text.isdecimal() else text
        return FrameSource(CameraFeed(device, size, exposure, white_balance), timing)
    feed = _stream(text, timing, loop) if "://" in text else _files(Path(text), loop)
    if (size, exposure, white_balance) != (None, None, None):
        raise InputError(
            f"{feed.name}: only a local camera takes a size, exposure or white balance"
        )
    return FrameSource(feed, timing)


def snapshot(
    source: str | int | os.PathLike[str],
    timing: Timing | None = None,
    *,
    size: tuple[int, int] | None = None,
    exposure: float | None = None,
    white_balance: float | None = None,
) -> np.ndarray:
    """One RGB picture from any source; from a camera, once its exposure has settled."""
    with open_source(
        source, size=size, exposure=exposure, white_balance=white_balance, timing=timing
    ) as frames:
        while (frame := frames.wait(timeout=0.1)) is None:
            status = frames.status
            if status.state != "connecting" and frames.latest() is None:
                raise InputError(status.message.removesuffix(" Trying again."))
        return frame.rgb.copy()


def _stream(url: str, timing: Timing, loop: bool) -> Feed:
    scheme, _, rest = url.strip().partition("://")
    if scheme.lower() not in _SCHEMES:
        known = ", ".join(f"{name}://" for name in _SCHEMES)
        raise InputError(f"{without_credentials(url)}: a stream's address starts with {known}")
    return StreamFeed(f"{scheme.lower()}://{rest}", timing, loop)


def _files(path: Path, loop: bool) -> Feed:
    if path.is_dir():
        images = sorted(filter(_is_image, path.iterdir()), key=_natural_order)
        if not images:
            raise InputError(f"{path}: this folder holds no images")
        return ImagesFeed(path.resolve().name, images)
    if not path.exists():
        if re.search(r":.*@", str(path)):
            raise InputError("the source looks like a stream's address: start it with rtsp://")
        raise InputError(f"{path}: no such file or folder; `grounding devices` lists cameras")
    if _is_image(path):
        read_image(path)  # a damaged one is bad input, not a fault to wait out
        return ImagesFeed(path.name, [path])
    return VideoFeed(path, loop)


def _is_image(path: Path) -> bool:
    return path.suffix.lower() in _IMAGE_SUFFIXES and not path.name.startswith(".")


def _natural_order(path: Path) -> list[str | int]:
    """A key that puts 2.png before 10.png."""
    parts = re.split(r"(\d+)", path.name.casefold())
    return [int(part) if part.isdecimal() else part for part in parts]
