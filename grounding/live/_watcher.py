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

# An older frame is worth waiting a moment for the next: more than one period of a usual camera.
_FRESH_S = 0.06
_NEXT_FRAME_S = 0.5  # how long that wait may be
_STILL_S = 0.15  # between the pictures that are shown of a table on which nothing moves
_FIRST_FRAME_S = 30.0  # cameras warm up, and the perceiving process has to start
_RATE_WINDOW_S = 2.0
_LOOKING_S = 90.0  # for the `things` perceiver's models to load and run, on a slow computer
_STILL_LOOKING = "the table is still being looked at; let it rest, and ask again"


class Watcher:
    """Follows the newest frame, again and again, and perceives it in full where things have moved
    or an answer needs it. Frames that it is too slow for are dropped."""

    def __init__(self, source: FrameSource, setup: Setup, table: SimulatedTable | None) -> None:
        self.setup = setup
        self._source = source
        self._table = table
        self._perceiver = Perceiver()
        self._sight: Sight | None = None
        self._seen_at: deque[float] = deque(maxlen=512)
        self._seen = 0  # frames
        self._counted: Frame | None = None
        self._seeing = threading.Lock()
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
        frame = self._source.latest()
        if sight is None or frame is None or self._closing.is_set():
            return sight
        if self._source.status.state in ("ok", "frozen") and frame.age > _FRESH_S:
            self._source.wait(frame, _NEXT_FRAME_S)
        with self._seeing:
            frame, sight = self._source.latest() or frame, self._sight or sight
            is_current = sight.frame is frame and sight.setup is self.setup
            return sight if is_current and not sight.is_estimate else self._show(self._see(frame))

    def step(self, by: int) -> None:
        if self._table is not None:
            self._table.step(by)
        elif self._source.kind == "images":
            self._source.step(by)
        else:
            raise NotNow(f"a {self._source.kind} cannot be stepped through")
        # One more frame of the old picture may be on its way.
        self._source.wait(self._source.wait(self._source.latest(), 5.0), 5.0)
        self._recent()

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
            "perceived": self._seen,
            "problem": sight and sight.problem,
            "looking": self._is_partial(),
        }

    def close(self) -> None:
        self._closing.set()
        with self._changed:
            self._changed.notify_all()
        self._source.close()
        self._thread.join()
        with self._seeing:
            self._perceiver.close()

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
                with self._seeing:
                    frame = self._source.latest() or frame
                    self._follow(frame)

    def _follow(self, frame: Frame) -> None:
        shown, setup = self._sight, self.setup
        if shown and shown.frame is frame and shown.setup is setup and not self._is_partial():
            return  # an answer has seen to it
        scene = self._perceiver.glance(frame.rgb, setup)
        if scene is None or shown is None or shown.frame is None:
            self._show(self._see(frame))
        elif scene is not shown.scene or frame.arrived - shown.frame.arrived > _STILL_S:
            self._show(Sight(shown.index + 1, scene, setup, frame.rgb, frame, is_estimate=True))
        else:
            self._count(frame)

    def _see(self, frame: Frame) -> Sight:
        setup, problem = self.setup, None
        try:
            scene = self._perceiver.see(frame.rgb, frame.time, setup)
        except InputError as error:
            scene, problem = Scene(size=(frame.rgb.shape[1], frame.rgb.shape[0])), str(error)
        index = 0 if self._sight is None else self._sight.index + 1
        return Sight(index, scene, setup, frame.rgb, frame, problem=problem)

    def _show(self, sight: Sight) -> Sight:
        self._count(sight.frame)
        with self._changed:
            self._sight = sight
            self._changed.notify_all()
        return sight

    def _count(self, frame: Frame | None) -> None:
        with self._changed:
            if frame is not self._counted:
                self._seen, self._counted = self._seen + 1, frame
                self._seen_at.append(time.monotonic())
