"""Perception and tracking, in a process of their own.

They make hundreds of short numpy calls a frame. In a thread, each call would wait for the
interpreter lock while a lesson is learned or a field is drawn, and the picture would stutter.
"""

import multiprocessing
import signal
from multiprocessing.connection import Connection

import numpy as np

from sensors import InputError, Scene, Setup, Tracker, perceive


class Perceiver:
    """Turns frames into scenes with lasting ids. For one thread at a time."""

    def __init__(self) -> None:
        self._setup: Setup | None = None  # the one that the process has
        self._start()

    def see(self, rgb: np.ndarray, time: float, setup: Setup) -> Scene:
        """Raises `sensors.InputError` if this frame cannot be perceived."""
        try:
            self._pipe.send((rgb.shape, time, None if setup is self._setup else setup))
            self._pipe.send_bytes(np.ascontiguousarray(rgb).reshape(-1).data)
            self._setup = setup
            result = self._pipe.recv()
        except (EOFError, OSError):
            self.close()
            self._start()
            raise InputError("perception stopped unexpectedly, and has been restarted") from None
        if isinstance(result, InputError):
            raise result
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
        self._setup = None


def _serve(pipe: Connection) -> None:
    """Runs until the pipe closes, which it also does when the session is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the session to act on
    tracker, setup = Tracker(), None
    try:
        while True:
            shape, time, changed = pipe.recv()
            rgb = np.frombuffer(pipe.recv_bytes(), np.uint8).reshape(shape)
            setup = changed or setup
            try:
                pipe.send(tracker.update(perceive(rgb, setup), time))
            except InputError as error:
                pipe.send(error)
    except (EOFError, OSError):
        return
