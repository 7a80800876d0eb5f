"""Decoding a video in order, with the times that its container gives."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from sensors._errors import InputError

_ASSUMED_FPS = 25.0  # FFmpeg's own guess for a file that states no rate
_TIME_SLACK = 1e-3  # s; containers round their times to a millisecond
_WHOLE_SHARE = 0.8  # declared lengths are rough, so only a clear shortfall counts as damage
_WIDEST_PIXEL = 4.0  # times its height; real formats reach about 3, and more is a damaged tag
_ERRORS_ONLY = 2  # OpenCV's log level
_TEXT_CODEC = cv2.VideoWriter.fourcc(*"ansi")  # FFmpeg "plays" a .txt file as a terminal would


def quieten_opencv() -> None:
    """Its warnings would come with each attempt to reconnect, and FFmpeg's can quote a password."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        logging: Any = getattr(cv2.utils, "logging", cv2)  # its home differs between versions
        logging.setLogLevel(_ERRORS_ONLY)


def open_ffmpeg(address: str, parameters: Sequence[int] = ()) -> cv2.VideoCapture:
    """Open a file or stream with the back end that takes timeouts and gives real times."""
    quieten_opencv()
    capture = cv2.VideoCapture(address, cv2.CAP_FFMPEG, list(parameters))
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def open_video(path: Path) -> cv2.VideoCapture:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    capture = open_ffmpeg(str(path.absolute()))  # a relative "12:30.mp4" would be taken for a URL
    if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == _TEXT_CODEC:
        raise InputError(f"{path}: not a video, or a damaged one")
    return capture


def frame_times(capture: cv2.VideoCapture) -> Iterator[float]:
    """Advance `capture` a frame at a time, giving each frame's seconds since the first."""
    origin, time = None, 0.0
    while capture.grab():
        stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if origin is None:
            origin = stamp
        elif stamp - origin > time:
            time = stamp - origin
        else:  # a raw stream has no times, and those of joined files start again
            time += _nominal_period(capture)
            origin = stamp - time if stamp > 0 else origin
        yield time


def current_picture(capture: cv2.VideoCapture) -> np.ndarray | None:
    """The frame that was last grabbed, as RGB with square pixels."""
    decoded, bgr = capture.retrieve()
    if not decoded:
        return None
    across, down = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if 0 < min(across, down) < max(across, down) <= _WIDEST_PIXEL * min(across, down):
        is_turned = capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
        x, y = (1.0, across / down) if is_turned else (across / down, 1.0)
        bgr = cv2.resize(bgr, None, fx=x, fy=y, interpolation=cv2.INTER_CUBIC)
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)


def frame_rate(path: Path) -> float | None:
    """The frames a second that a video declares."""
    capture = open_video(path)
    fps = capture.get(cv2.CAP_PROP_FPS)
    capture.release()
    return fps if fps > 0 else None


def _picture_delay(path: Path) -> float:
    """Seconds by which the picture starts after the sound, of which OpenCV knows nothing."""
    from pymediainfo import MediaInfo

    media = MediaInfo.parse(path.absolute())
    if not (media.video_tracks and media.audio_tracks):
        return 0.0
    # In MP4 and MOV, the start is in an edit list, and "delay" is a camera's timecode.
    key = "source_delay" if media.general_tracks[0].format in ("MPEG-4", "QuickTime") else "delay"
    picture, sound = (getattr(t[0], key) for t in (media.video_tracks, media.audio_tracks))
    if key == "delay" and sound is None:
        return 0.0
    return max(0.0, float(picture or 0) - max(0.0, float(sound or 0))) / 1000


def video_frames(
    path: str | os.PathLike[str],
    *,
    every: float = 0.0,
    warn: Callable[[str], None] | None = None,
) -> Iterator[tuple[float, np.ndarray]]:
    """Yield (seconds, upright RGB) in order, at most one frame each `every` seconds.

    Times are a player's: if the sound starts first, the first frame is on show from 0.
    `warn` is told if the video ends well before the length that it declares.
    """
    capture = open_video(Path(path))
    try:
        declared = capture.get(cv2.CAP_PROP_FRAME_COUNT) * _nominal_period(capture)
        due, end, delay = 0.0, None, _picture_delay(Path(path))
        for own_time in frame_times(capture):
            time = own_time and own_time + delay
            end = own_time + delay + _nominal_period(capture)
            if time + _TIME_SLACK >= due and (rgb := current_picture(capture)) is not None:
                due = ((time + _TIME_SLACK) // every + 1) * every if every else 0.0
                yield time, rgb
    finally:
        capture.release()
    if end is None:
        raise InputError(f"{path}: no frame of this video can be decoded")
    if warn and end < _WHOLE_SHARE * declared:
        warn(f"{path}: the picture ends after {end:.1f} s of {declared:.1f} s; is it cut short?")


def _nominal_period(capture: cv2.VideoCapture) -> float:
    fps = capture.get(cv2.CAP_PROP_FPS)
    return 1 / (fps if fps > 0 else _ASSUMED_FPS)
