"""How old a frame is when a slow reader gets it, and what reading a serial sensor costs.

The peers are a plain `cv2.VideoCapture` and pyserial's `readline`. Both devices are simulated.
"""

import os
import threading
import time
import tty
from collections.abc import Callable

import cv2
import numpy as np
import serial

from sensors.devices import SerialLines, open_source
from tests.fakes.streams import MjpegServer

_WORK = 0.1  # s that the reader spends on each frame
_FRAMES = 40
_BITS, _STRIPE = 20, 32  # the time in ms is painted as 20 stripes, 32 pixels wide
_LINES = 20_000


def _milliseconds() -> int:
    return round(time.monotonic() * 1000) % 2**_BITS


class _ClockCamera(MjpegServer):
    """Each frame shows when it was taken."""

    def _jpeg(self, index: int) -> bytes:
        bits = (_milliseconds() >> np.arange(_BITS)) & 1
        picture = np.tile(np.repeat(255 * bits, _STRIPE).astype(np.uint8), (480, 1))
        return cv2.imencode(".jpg", cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR))[1].tobytes()


def _ages(read: Callable[[], np.ndarray]) -> np.ndarray:
    ages = []
    for _ in range(_FRAMES):
        bits = read()[240, _STRIPE // 2 :: _STRIPE, 0] > 127
        ages.append((_milliseconds() - bits @ 2 ** np.arange(_BITS)) % 2**_BITS)
        time.sleep(_WORK)
    return np.array(ages)


def _cpu_per_line(master: int, count_lines: Callable[[], int]) -> float:
    def send() -> None:
        with os.fdopen(master, "wb", closefd=False) as port:
            port.write(b"weight:41.5,tilt:-3.25\r\n" * _LINES)

    threading.Thread(target=send).start()
    began, heard = time.thread_time(), 0
    while heard < _LINES:
        heard += count_lines()
    return (time.thread_time() - began) / _LINES


def main() -> None:
    with _ClockCamera(None) as camera:
        with open_source(camera.url) as source:
            ours = _ages(lambda: source.wait(timeout=30).rgb)
        capture = cv2.VideoCapture(camera.url, cv2.CAP_FFMPEG)
        peer = _ages(lambda: capture.read()[1])
        capture.release()
    print(f"Frame age in ms, 640×480 at 30 fps, {_FRAMES} reads {_WORK} s apart (median, worst)")
    for name, ages in ("FrameSource", ours), ("cv2.VideoCapture", peer):
        print(f"  {name:18}{np.median(ages):6.0f}{ages.max():6.0f}")
    print(f"  ratio of medians  {np.median(ours) / np.median(peer):6.3f}")

    master, slave = os.openpty()
    tty.setraw(slave)
    with serial.Serial(os.ttyname(slave), 115200) as port:
        by_line = _cpu_per_line(master, lambda: bool(port.readline()))
    with SerialLines(os.ttyname(slave), 115200) as lines:
        chunked = _cpu_per_line(master, lambda: len(lines.read()))
    print("CPU µs for each serial line")
    print(f"  SerialLines       {chunked * 1e6:6.1f}\n  readline          {by_line * 1e6:6.1f}")
    print(f"  ratio             {chunked / by_line:6.3f}")


if __name__ == "__main__":
    main()
