"""The newest frame of a feed, kept by a thread, and what is wrong if there is none."""

from __future__ import annotations

import atexit
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from threading import Condition, Event, Thread
from time import monotonic
from typing import Any, Self

import numpy as np

from sensors.devices._status import DeviceLost, Status

Pictures = Generator[np.ndarray, None, None]

_RATE_WINDOW = 2.0  # s over which the frame rate is measured
_LONGEST_BACK_OFF = 8  # times the retry time; a struggling network camera is not hammered
_REPEAT_PAUSE = 0.005  # s; a dead camera can repeat its last frame as fast as it is asked


@dataclass(frozen=True, slots=True)
class Timing:
    """How long to wait, in seconds, before a camera or stream counts as faulty."""

    stalled: float = 1.5  # with no frame; longer than the gap of a 1 fps camera
    frozen: float = 3.0  # with identical frames; H.264 may repeat one until its next key frame
    connect: float = 8.0  # for a stream to open, which includes waiting for a key frame
    read: float = 4.0  # for a stream's next frame, before connecting afresh
    retry: float = 0.5  # between attempts


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """A picture, and when it came. `arrived` and `changed` are on the `time.monotonic` clock."""

    rgb: np.ndarray = field(repr=False)
    index: int = 0
    time: float = 0.0  # s since the source was opened
    arrived: float = field(default_factory=monotonic)
    changed: float | None = None  # when these pixels first came, if they are a repeat

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """So that a frame can be passed wherever a picture can."""
        return np.array(self.rgb, dtype, copy=copy)

    @property
    def age(self) -> float:
        """Seconds since the frame arrived."""
        return monotonic() - self.arrived

    @property
    def picture_age(self) -> float:
        """Seconds since these pixels were new: more than `age` on a frozen camera."""
        return self.age if self.changed is None else monotonic() - self.changed


class Feed:
    """Where pictures come from. A subclass gives `pictures`."""

    kind: str
    watches_world = False  # if so, a pause or a repeated picture is a fault

    def __init__(self, name: str) -> None:
        self.name = name
        self.settings: dict[str, Any] = {}
        self.remark = ""  # shown while all is well

    def pictures(self, closed: Event) -> Pictures:
        """Connect, and yield RGB pictures as they fall due, to the end or to DeviceLost."""
        raise NotImplementedError

    def step(self, by: int) -> None:
        """Go to another picture, where there is a choice."""


class _RenderedFeed(Feed):
    kind = "function"

    def __init__(self, name: str, render: Callable[[], np.ndarray], fps: float) -> None:
        super().__init__(name)
        self._render, self._period = render, 1 / fps

    def pictures(self, closed: Event) -> Pictures:
        due = monotonic()
        while not closed.wait(due - monotonic()):
            yield self._render().copy()
            due = max(due + self._period, monotonic())


def _is_repeat(rgb: np.ndarray, last: np.ndarray) -> bool:
    """A camera's noise usually shows in the first row, which saves reading the rest."""
    return np.array_equal(rgb[0], last[0]) and np.array_equal(rgb, last)


class FrameSource:
    """Drains a feed in a thread, since OpenCV would otherwise hand out frames from its backlog."""

    def __init__(self, feed: Feed, timing: Timing | None = None) -> None:
        self.name, self.kind = feed.name, feed.kind
        self._feed, self._timing = feed, timing or Timing()
        self._opened = monotonic()
        self._frame: Frame | None = None
        self._trouble: Status | None = Status("connecting", f"Opening {self.name}.")
        self._arrivals: deque[float] = deque(maxlen=240)
        self._reopened_for: float | None = None  # the freeze that reconnecting was tried on
        self._news = Condition()
        self._closed = Event()
        self._thread = Thread(target=self._drain, name="frames", daemon=True)
        self._thread.start()
        atexit.register(self.close)  # a thread that is inside OpenCV at exit aborts Python

    @classmethod
    def from_function(cls, name: str, render: Callable[[], np.ndarray], fps: float = 30) -> Self:
        """A source that calls `render` for each picture."""
        return cls(_RenderedFeed(name, render, fps))

    def latest(self) -> Frame | None:
        """The newest frame, however old."""
        return self._frame

    def wait(self, after: Frame | None = None, timeout: float = 1.0) -> Frame | None:
        """The newest frame, as soon as it is newer than `after`; None after `timeout` seconds."""

        def newer() -> Frame | None:
            frame = self._frame
            return frame if frame and (after is None or frame.index > after.index) else None

        with self._news:
            return self._news.wait_for(newer, timeout)

    def step(self, by: int = 1) -> None:
        """In a folder of images, go forward or back. Other sources ignore it."""
        self._feed.step(by)

    @property
    def fps(self) -> float:
        """Frames a second as measured, since a source's own claim is often wrong."""
        with self._news:
            since = monotonic() - _RATE_WINDOW
            recent = [time for time in self._arrivals if time > since]
        span = recent[-1] - recent[0] if recent else 0.0
        return (len(recent) - 1) / span if span else 0.0

    @property
    def settings(self) -> dict[str, Any]:
        """What took effect, as read back from the device."""
        frame = self._frame
        size = None if frame is None else [frame.rgb.shape[1], frame.rgb.shape[0]]
        return {"size": size, **self._feed.settings}

    @property
    def status(self) -> Status:
        with self._news:
            frame, trouble = self._frame, self._trouble
        if trouble:
            return trouble
        if frame and self._feed.watches_world:
            if frame.age > self._timing.stalled:
                return Status("stalled", f"No picture from {self.name} for {frame.age:.0f} s.")
            if self._is_frozen(frame):
                return Status(
                    "frozen",
                    f"{self.name} has sent the very same picture for {frame.picture_age:.0f} s. "
                    "Check the camera and its cable.",
                )
        return Status("ok", self._feed.remark or f"Showing {self.name}.")

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "kind": self.kind,
            **self.status.to_dict(),
            "fps": round(self.fps, 1),
            "settings": self.settings,
        }

    def close(self) -> None:
        self._closed.set()
        self._thread.join(max(self._timing.connect, self._timing.read))
        atexit.unregister(self.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _drain(self) -> None:
        pause = self._timing.retry
        while not self._closed.is_set():
            before = self._frame
            try:
                self._follow_connection()
                if not self._closed.is_set():
                    self._trouble = Status("ended", f"{self.name} has ended.")
                return
            except DeviceLost as lost:
                self._trouble = lost.status
            except Exception as error:  # a dead thread would leave an old picture looking well
                self._trouble = Status("disconnected", f"{self.name} failed: {error}")
            if self._frame is not before or self.kind != "stream":
                pause = self._timing.retry
            self._closed.wait(pause)
            pause = min(2 * pause, _LONGEST_BACK_OFF * self._timing.retry)

    def _follow_connection(self) -> None:
        with closing(self._feed.pictures(self._closed)) as pictures:
            for rgb in pictures:
                frame = self._publish(rgb)
                if self._closed.wait(0 if frame.changed is None else _REPEAT_PAUSE):
                    return
                # Once for each freeze: a noise-free stream stays the same however often we try.
                if self._is_frozen(frame) and frame.changed != self._reopened_for:
                    self._reopened_for = frame.changed
                    raise DeviceLost(f"{self.name} repeats one picture. Reconnecting.", "frozen")

    def _publish(self, rgb: np.ndarray) -> Frame:
        now, last, changed = monotonic(), self._frame, None
        if last and self._feed.watches_world and _is_repeat(rgb, last.rgb):
            changed = last.arrived if last.changed is None else last.changed
        rgb.flags.writeable = False
        frame = Frame(rgb, last.index + 1 if last else 0, now - self._opened, now, changed)
        with self._news:
            self._frame, self._trouble = frame, None
            self._arrivals.append(now)
            self._news.notify_all()
        return frame

    def _is_frozen(self, frame: Frame) -> bool:
        return frame.changed is not None and frame.arrived - frame.changed > self._timing.frozen
