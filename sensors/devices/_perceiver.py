"""Perception and tracking, in a process of their own.

They make hundreds of short numpy calls a frame. In a thread, each call would wait for the
interpreter lock while the rest of the program computes, and the picture would stutter.
"""

import multiprocessing
import signal
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from time import monotonic

import numpy as np
from threadpoolctl import threadpool_limits

from sensors._errors import InputError
from sensors._perceive import perceive
from sensors._scene import Scene
from sensors._setup import Setup
from sensors._tracker import Tracker
from sensors.devices._keyframes import Thumbnail, followed
from sensors.things import Follower

_REFRESH_S = 1.5  # after which even a still table is perceived again, well within a track's memory
_REST = 4.0  # times what perceiving takes: the pause before it is done again while things move


@dataclass
class _Keyframe:
    """The last frame that was perceived, and how far its objects have been followed since."""

    setup: Setup
    thumbnail: Thumbnail
    ended: float  # on the `monotonic` clock
    took: float
    scene: Scene
    latest: Thumbnail


class Perceiver:
    """Turns frames into scenes with lasting ids. For one thread at a time."""

    _is_ready: bool
    _rgb: np.ndarray | None  # the frame and the set-up that the process has been given
    _setup: Setup | None
    _keyframe: _Keyframe | None

    def __init__(self) -> None:
        self._start()

    def wait_until_ready(self) -> None:
        """Starting takes seconds on a small computer, so take the frame only after this."""
        if not self._is_ready:
            with suppress(EOFError, OSError):  # `see` reports it
                self._pipe.recv()
            self._is_ready = True

    def glance(self, rgb: np.ndarray, setup: Setup) -> Scene | None:
        """An estimate that costs little, or None if it is time to `see`. It is the very same scene
        for as long as nothing moves."""
        key = self._keyframe
        if key is None or key.setup is not setup or monotonic() - key.ended > _REFRESH_S:
            return None
        thumbnail = Thumbnail.of(rgb, setup)
        if key.latest is key.thumbnail and not thumbnail.differs(key.thumbnail):
            return key.scene
        if monotonic() - key.ended > _REST * key.took:
            return None
        key.scene, key.latest = followed(key.scene, key.latest, thumbnail), thumbnail
        return key.scene

    def see(self, rgb: np.ndarray, time: float, setup: Setup) -> Scene:
        """Raises `InputError` if this frame cannot be perceived."""
        self.wait_until_ready()
        began, self._keyframe = monotonic(), None
        is_held = rgb is self._rgb and setup is self._setup  # a still image, delivered again
        try:
            self._pipe.send(
                (time, None if is_held else rgb.shape, None if setup is self._setup else setup)
            )
            if not is_held:
                self._pipe.send_bytes(np.ascontiguousarray(rgb).reshape(-1).data)
            result = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            self._start()
            raise InputError("perception stopped unexpectedly, and has been restarted") from None
        self._rgb, self._setup = None if isinstance(result, InputError) else rgb, setup
        if isinstance(result, InputError):
            raise result
        if setup.perceiver != "things":  # which follows its objects itself
            thumbnail, ended = Thumbnail.of(rgb, setup), monotonic()
            self._keyframe = _Keyframe(setup, thumbnail, ended, ended - began, result, thumbnail)
        return result

    def close(self) -> None:
        self._pipe.close()
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit ports and locks
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()
        self._is_ready, self._rgb, self._setup, self._keyframe = False, None, None, None


def _serve(pipe: Connection) -> None:
    """Runs until the pipe closes, which it also does when the program is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the program to act on
    _rehearse()
    threadpool_limits(1)  # more would only spin, on the cores that the program needs
    tracker, setup, scene = Tracker(), None, Scene()
    follower = Follower()
    with suppress(EOFError, OSError):
        pipe.send(None)
        while True:
            time, shape, changed = pipe.recv()
            setup = changed or setup
            try:
                if shape is not None:
                    rgb = np.frombuffer(pipe.recv_bytes(), np.uint8).reshape(shape)
                if setup and setup.perceiver == "things":
                    scene = follower.see(rgb, setup)
                elif shape is not None:
                    scene = perceive(rgb, setup)
                pipe.send(tracker.update(scene, time))
            except InputError as error:
                pipe.send(error)


def _rehearse() -> None:
    """Load all that perceiving and tracking load on first use."""
    table = np.full((120, 160, 3), 200, np.uint8)
    table[40:70, 60:90] = 200, 30, 30
    scene, tracker = perceive(table), Tracker()
    for time in (0.0, 0.1):
        tracker.update(scene, time)
