"""The kinds of feed: a camera, a network stream, a video and a folder of images."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from threading import Event
from time import monotonic

import cv2

from sensors._errors import InputError
from sensors._image import read_image
from sensors.devices._source import Feed, Pictures, Timing
from sensors.devices._status import DeviceLost
from sensors.devices._video import (
    current_picture,
    frame_times,
    open_ffmpeg,
    open_video,
    quieten_opencv,
)

_WARM_UP = 0.7  # s; a webcam's first frames are dark or green while its exposure settles
_CAUGHT_UP = 0.008  # s; a frame that took this long to come was waited for, not in a backlog
_LONGEST_BACKLOG = 1.0  # s spent skipping it; a slow computer would never seem to catch up
_LATE = 0.1  # s behind its time at which a video's frame is skipped
_REDELIVERY = 0.1  # s between deliveries of a held image, which keeps its frames fresh
_MANUAL_EXPOSURE = {"V4L2": 1.0, "DSHOW": 0.25}  # each back end's code for it; others take 0


class CameraFeed(Feed):
    kind = "camera"
    watches_world = True

    def __init__(
        self,
        device: int | str,
        size: tuple[int, int] | None = None,
        exposure: float | None = None,
        white_balance: float | None = None,
    ) -> None:
        super().__init__(f"camera {device}")
        self._device, self._size = device, size
        self._exposure, self._white_balance = exposure, white_balance

    def pictures(self, closed: Event) -> Pictures:
        capture = self._open()
        try:
            self._configure(capture)
            warm = monotonic() + _WARM_UP
            while monotonic() < warm and capture.grab():
                pass
            self._read_back(capture)
            while capture.grab() and (rgb := current_picture(capture)) is not None:
                yield rgb
        finally:
            capture.release()
        raise DeviceLost(f"Lost {self.name}. Plug it in again; it will be picked up.")

    def _open(self) -> cv2.VideoCapture:
        quieten_opencv()
        backend = cv2.CAP_ANY
        if sys.platform == "linux":
            backend = cv2.CAP_V4L2
            node = f"/dev/video{self._device}" if isinstance(self._device, int) else self._device
            if not Path(node).exists():
                raise DeviceLost(
                    f"There is no {self.name}. Plug it in, or see `grounding devices`."
                )
            if not os.access(node, os.R_OK | os.W_OK):
                raise DeviceLost(f"No permission for {node}: join the group `video`, log in again.")
        capture = cv2.VideoCapture(self._device, backend)
        if not capture.isOpened():
            raise DeviceLost(
                f"Cannot open {self.name}. Is it plugged in, allowed, and not in use elsewhere?"
            )
        return capture

    def _configure(self, capture: cv2.VideoCapture) -> None:
        if self._size:
            # Uncompressed, USB 2 carries only a few large frames a second.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
        if self._exposure is not None:
            manual = _MANUAL_EXPOSURE.get(capture.getBackendName(), 0.0)
            capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, manual)
            capture.set(cv2.CAP_PROP_EXPOSURE, self._exposure)
        if self._white_balance is not None:
            capture.set(cv2.CAP_PROP_AUTO_WB, 0)
            capture.set(cv2.CAP_PROP_WB_TEMPERATURE, self._white_balance)

    def _read_back(self, capture: cv2.VideoCapture) -> None:
        def read(setting: int, unsupported: Sequence[float] = (-1, 0)) -> float | None:
            value = capture.get(setting)  # OpenCV 4 gives 0 for "unsupported", and 5 gives −1
            return None if value in unsupported else value

        self.settings = {
            "backend": capture.getBackendName(),
            "exposure": read(cv2.CAP_PROP_EXPOSURE),
            "auto_exposure": read(cv2.CAP_PROP_AUTO_EXPOSURE, (-1,)),
            "white_balance": read(cv2.CAP_PROP_WB_TEMPERATURE),
            "auto_white_balance": read(cv2.CAP_PROP_AUTO_WB, (-1,)),
        }
        width, height = self._size or (None, None)
        self.remark = " ".join(
            f"Asked for {what} {asked:g}, but the camera reports {f'{got:g}' if got else 'none'}."
            for what, asked, got in [
                ("width", width, read(cv2.CAP_PROP_FRAME_WIDTH)),
                ("height", height, read(cv2.CAP_PROP_FRAME_HEIGHT)),
                ("exposure", self._exposure, self.settings["exposure"]),
                ("white balance", self._white_balance, self.settings["white_balance"]),
            ]
            if asked is not None and asked != got
        )


def without_credentials(url: str) -> str:
    """Scheme, host and port alone: cameras also take passwords in the path and in the query."""
    scheme, _, rest = url.partition("://")
    authority = re.split(r"[/?#]", rest)[0]
    if "@" in rest[len(authority) :]:  # then what looks like the host may be half a password
        return f"{scheme}://…"
    return f"{scheme}://{authority.rpartition('@')[2]}"


class StreamFeed(Feed):
    kind = "stream"
    watches_world = True

    def __init__(self, url: str, timing: Timing, loop: bool) -> None:
        super().__init__(without_credentials(url))
        self._url, self._timing, self._loop = url, timing, loop

    def pictures(self, closed: Event) -> Pictures:
        while True:
            capture = self._open()
            try:
                # A web server hands over a video file as fast as it can be read.
                is_file = self._url.startswith("http") and capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1
                self.watches_world = not is_file
                yield from _play(capture, closed) if is_file else self._follow(capture)
            finally:
                capture.release()
            if is_file and not self._loop:
                return

    def _open(self) -> cv2.VideoCapture:
        asked = monotonic()
        capture = open_ffmpeg(  # OpenCV tries RTSP over TCP first
            self._url,
            [
                *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, round(self._timing.connect * 1000)),
                *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, round(self._timing.read * 1000)),
                *(cv2.CAP_PROP_N_THREADS, 1),  # each further thread holds a frame back
            ],
        )
        if capture.isOpened():
            return capture
        if monotonic() - asked >= self._timing.connect:
            raise DeviceLost(f"{self.name} does not answer. Trying again.", "stalled")
        raise DeviceLost(f"Cannot open {self.name}. Check the address and password. Trying again.")

    def _follow(self, capture: cv2.VideoCapture) -> Pictures:
        # Frames piled up while FFmpeg studied the stream, and would pass for new ones.
        skip_until = monotonic() + _LONGEST_BACKLOG
        while True:
            asked = monotonic()
            grabbed = capture.grab()
            waited = monotonic() - asked
            if waited >= self._timing.read:
                raise DeviceLost(f"{self.name} stopped sending. Reconnecting.", "stalled")
            if grabbed and waited < _CAUGHT_UP and asked < skip_until:
                continue
            skip_until = 0.0
            if not grabbed or (rgb := current_picture(capture)) is None:
                raise DeviceLost(f"Lost {self.name}. Reconnecting.")
            yield rgb


class VideoFeed(Feed):
    kind = "video"

    def __init__(self, path: Path, loop: bool) -> None:
        super().__init__(path.name)
        self._path, self._loop = path, loop
        capture = open_video(path)
        if not capture.grab():
            raise InputError(f"{path}: no frame of this video can be decoded")
        capture.release()

    def pictures(self, closed: Event) -> Pictures:
        while True:
            capture = open_video(self._path)  # seeking back is unreliable
            try:
                yield from _play(capture, closed)
            finally:
                capture.release()
            if not self._loop or closed.wait(_LATE / 3):  # the last frame is shown a while too
                return


def _play(capture: cv2.VideoCapture, closed: Event) -> Pictures:
    """Yield each frame at its own time, skipping late ones rather than falling behind."""
    start, shown = monotonic(), -float("inf")
    for time in frame_times(capture):
        early = start + time - monotonic()
        if early < -_LATE and monotonic() - shown < _LATE:
            continue
        rgb = current_picture(capture)
        if closed.wait(start + time - monotonic()):
            return
        if rgb is not None:
            shown = monotonic()
            yield rgb


class ImagesFeed(Feed):
    kind = "images"

    def __init__(self, name: str, paths: Sequence[Path]) -> None:
        super().__init__(name)
        self._paths, self._position = paths, 0

    def step(self, by: int) -> None:
        self._position = (self._position + by) % len(self._paths)

    def pictures(self, closed: Event) -> Pictures:
        while not closed.is_set():
            position = self._position
            path = self._paths[position]
            try:
                rgb = read_image(path)
            except InputError as error:
                raise DeviceLost(f"{error}. Step on to another image.") from error
            self.settings = {"image": path.name, "number": position + 1, "of": len(self._paths)}
            self.remark = f"Showing {path.name}, {position + 1} of {len(self._paths)}."
            while position == self._position and not closed.is_set():
                yield rgb
                closed.wait(_REDELIVERY)
