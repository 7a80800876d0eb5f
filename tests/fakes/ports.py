"""Boards on a pseudo-terminal, which can be unplugged and come back under the same name."""

import os
import select
import shutil
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

tty = pytest.importorskip("tty", reason="needs pseudo-terminals")

NOISE = b"\xf8\x80\x00\xfe\x9e\x86x\x1b[2J\xe0\r\n"  # as at the wrong baud rate


class FakeBoard:
    """Like an Arduino, it restarts when its port is opened, unless `restarts` is false."""

    BOOT_TIME = 0.1  # s
    TICK = 0.02  # s

    def __init__(self, restarts=True):
        self._folder = Path(tempfile.mkdtemp())
        self.port = str(self._folder / "ttyFAKE")
        self.received = b""
        self.mute = False  # it hears and acts, but its answers are lost
        self._restarts = restarts
        self._master, self._is_open, self._boots_at = None, False, None
        self._lock, self._closed = threading.RLock(), threading.Event()
        self.plug()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def boot(self):
        pass

    def hear(self, data):
        pass

    def tick(self):
        pass

    def plug(self):
        with self._lock:
            self._master, slave = os.openpty()
            tty.setraw(slave)
            os.set_blocking(self._master, False)
            name = os.ttyname(slave)
            os.close(slave)
            Path(self.port).symlink_to(name)

    def unplug(self):
        with self._lock:
            if self._master is not None:
                Path(self.port).unlink()
                os.close(self._master)
                self._master, self._is_open = None, False

    def reset(self):
        with self._lock:
            self.boot()

    def send(self, data):
        with self._lock, suppress(OSError):  # nobody is reading
            if self._is_open and not self.mute:
                os.write(self._master, data)

    def close(self):
        self._closed.set()
        self._thread.join()
        self.unplug()
        shutil.rmtree(self._folder)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _run(self):
        while not self._closed.wait(self.TICK):
            with self._lock:
                if self._master is not None:
                    self._serve()

    def _serve(self):
        poll = select.poll()
        poll.register(self._master, select.POLLIN)
        flags = dict(poll.poll(0)).get(self._master, 0)
        was_open, self._is_open = self._is_open, not flags & select.POLLHUP
        if self._is_open and not was_open and self._restarts:
            self._boots_at = time.monotonic() + self.BOOT_TIME
        data = os.read(self._master, 4096) if flags & select.POLLIN else b""
        self.received += data
        if self._boots_at is None:
            self.hear(data)
            self.tick()
        elif time.monotonic() >= self._boots_at:  # what came meanwhile is lost on the bootloader
            self._boots_at = None
            self.boot()


class FakeScale(FakeBoard):
    """Prints what firmware/scale prints, with the weight in `grams`."""

    def __init__(self, grams=0.0):
        self.grams, self.garbage = grams, False
        super().__init__()

    def boot(self):
        self.send(b"\r\n# scale starting\r\n")

    def tick(self):
        self.send(NOISE if self.garbage else f"weight:{self.grams:.1f}\r\n".encode())
