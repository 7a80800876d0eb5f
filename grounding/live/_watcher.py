"""Keeping up with a running source."""

import threading
import time
from collections import deque
from dataclasses import replace
from typing import Any

from grounding.live._refusals import NotNow
from grounding.live._sight import Sight
from grounding.live._table import SimulatedTable
from sensors import InputError, Scene, Setup
from sensors.devices import Frame, FrameSource, Perceiver

# An older sight is worth waiting a moment for the next: the time to perceive and one frame more.
_FRESH_S = 0.06
_NEXT_FRAME_S = 0.5  # how long that wait may be
_FIRST_FRAME_S = 30.0  # cameras warm up, and the perceiving process has to start
_RATE_WINDOW_S = 2.0
_LOOKING_S = 90.0  # for the `things` perceiver's models to load and run, on a slow computer
_STILL_LOOKING = "the table is still being looked at; let it rest, and ask again"


class Watcher:
    """Perceives the newest frame, again and again. Frames that it is too slow for are dropped."""

    def __init__(self, source: FrameSource, setup: Setup, table: SimulatedTable | None) -> None:
        self.setup = setup
        self._source = source
        self._table = table
        self._perceiver = Perceiver()
        self._sight: Sight | None = None
        self._seen_at: deque[float] = deque(maxlen=512)
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def look(self, after: int = -1, timeout: float = 1.0) -> Sight | None:
        with self._changed:
            self._changed.wait_for(lambda: self._sight and self._sight.index > after, timeout)
            return self._sight

    def fresh(self) -> Sight | None:
        sight = self._recent()
        if sight is None or not sight.scene.is_partial:
            return sight
        with self._changed:
            self._changed.wait_for(
                lambda: self._closing.is_set() or not self._is_partial(), _LOOKING_S
            )
            sight = self._sight or sight
        return replace(sight, problem=_STILL_LOOKING) if sight.scene.is_partial else sight

    def _is_partial(self) -> bool:
        return self._sight is not None and self._sight.scene.is_partial

    def _recent(self) -> Sight | None:
        with self._changed:
            if self._source.latest() is not None or self._source.status.state == "connecting":
                self._changed.wait_for(
                    lambda: self._sight and self._sight.setup is self.setup, _FIRST_FRAME_S
                )
            sight = self._sight
        delivering = self._source.status.state in ("ok", "frozen")
        if delivering and sight and sight.frame and sight.frame.age > _FRESH_S:
            return self.look(sight.index, _NEXT_FRAME_S)
        return sight

    def step(self, by: int) -> None:
        if self._table is not None:
            self._table.step(by)
        elif self._source.kind == "images":
            self._source.step(by)
        else:
            raise NotNow(f"a {self._source.kind} cannot be stepped through")
        # One more frame of the old picture may be on its way.
        frame = self._source.wait(self._source.wait(self._source.latest(), 5.0), 5.0)
        with self._changed:
            self._changed.wait_for(lambda: self._has_seen(frame), _FIRST_FRAME_S)

    def to_dict(self) -> dict[str, Any]:
        now = time.monotonic()
        with self._changed:
            recent = sum(now - moment < _RATE_WINDOW_S for moment in self._seen_at)
            sight = self._sight
        state = self._source.to_dict()
        if self._table is not None:
            state["kind"] = "simulator"
        return state | {
            "perceived_fps": recent / _RATE_WINDOW_S,
            "perceived": 0 if sight is None else sight.index + 1,
            "problem": sight and sight.problem,
            "looking": self._is_partial(),
        }

    def close(self) -> None:
        self._closing.set()
        with self._changed:
            self._changed.notify_all()
        self._source.close()
        self._thread.join()
        self._perceiver.close()

    def _has_seen(self, frame: Frame | None) -> bool:
        last = self._sight and self._sight.frame
        return frame is None or (last is not None and last.index >= frame.index)

    def _run(self) -> None:
        frame = None
        while not self._closing.is_set():
            self._perceiver.wait_until_ready()
            newer = self._source.wait(frame, timeout=0.2)
            frame = newer or frame
            # A video that has ended is looked at again when the set-up changes, or the models end.
            if frame is not None and (
                newer or self._is_partial() or (self._sight and self._sight.setup is not self.setup)
            ):
                sight = self._see(frame)
                with self._changed:
                    self._sight = sight
                    self._seen_at.append(time.monotonic())
                    self._changed.notify_all()

    def _see(self, frame: Frame) -> Sight:
        setup, problem = self.setup, None
        try:
            scene = self._perceiver.see(frame.rgb, frame.time, setup)
        except InputError as error:
            scene, problem = Scene(size=(frame.rgb.shape[1], frame.rgb.shape[0])), str(error)
        index = 0 if self._sight is None else self._sight.index + 1
        return Sight(index, scene, setup, frame.rgb, frame, problem=problem)
