"""Sensor readings in the line format of the Arduino Serial Plotter, or of a balance."""

import math
import re
from collections import deque
from collections.abc import Callable
from statistics import median
from threading import Event, Lock, Thread
from time import monotonic
from typing import Any, Self

from sensors._groups import GROUPS
from sensors.devices._serial import SerialLines
from sensors.devices._status import DeviceLost, Status

_SMOOTHING = 0.3  # s of readings whose median is reported, so that one spike does no harm
_SHORTEST_LIFE = 1.0  # s for which even a fast sensor's reading stays good
_MISSED_READINGS = 3  # after which a slow sensor's reading is stale
_SILENCE = 5.0  # s; the slowest common sensors report every 2 s, and a board takes 2 s to boot
_NOTICE = 3.0  # s for which a reset or garbage stays on show
_RETRY = 0.5  # s between attempts to open the port
_MOST_LABELS = 32  # noise must not be able to invent groups without end

_UNITS = r"[mkµu]?g|lbs?|oz|ct|[mckµu]?m|m?[lsva]|[hk]?pa|k?hz|lu?x|ppm|rpm|deg|[*°]?[cf]|n|%"
_WORD = r"[^\s,;:=|\ufffd\x00-\x1f]+"
# One part: an optional label, a number as Arduino prints it, and after a label perhaps a unit.
# A word before the next label's colon is a unit only if it is a usual one, and else of that label.
_PART = re.compile(
    rf"""(?:(?P<label>(?:(?![-+.\d]){_WORD}\ (?:{_WORD}\ ){{0,3}})?{_WORD})\ ?[:=]\s*)?
        (?P<value>[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf|ovf))
        (?(label)(?:\ ?(?:(?:{_UNITS})(?!\ ?[:=])
                       |(?:[^\W\d]|[%°/^]){{1,8}}2?(?!(?:\ {_WORD})*\ ?[:=])))?)
        (?:[\s,;|]+|$)""",
    re.VERBOSE | re.IGNORECASE,
)
# A balance's line: marks of its state, a sign apart from the number, a unit, and more marks.
# Sartorius sends "N  +  62.25 g", A&D "ST,+00062.25  g", Mettler "S S  62.25 g", Ohaus "62.25 g ?".
_BALANCE = re.compile(
    r"""(?:(?:ST|US|GS|NT|S|D|SD|N|G|[Nn]et|NET|[Gg]ross|GROSS)[\s,]+){0,2}
        (?P<sign>[-+]?)\s*(?P<value>\d+(?:[.,]\d+)?)\s*(?P<unit>(?i:[mk]?g|lbs?|oz|ct))
        (?:\s+(?:[?*]|[SUNG]|NET)){0,2}""",
    re.VERBOSE,
)
_BANNER = re.compile(r"\b(ready|start\w*|boot\w*|reset|rst)\b", re.IGNORECASE)


def parse_plotter_line(line: str) -> dict[str, float] | None:
    """The finite values of a line by label, or None unless the whole line is readings.

    >>> parse_plotter_line("weight:41.5, 7")
    {'weight': 41.5, 'value2': 7.0}
    """
    line = line.strip(" \x02\x03")  # some balances frame a line with STX and ETX
    weighed = _BALANCE.fullmatch(line)
    if weighed:
        unit = weighed["unit"].lower()
        value = float(weighed["sign"] + weighed["value"].replace(",", "."))
        return {"weight" if unit == "g" else unit: value}
    values: dict[str, float] = {}
    position = 0
    while position < len(line):
        part = _PART.match(line, position)
        if part is None or (" " in (part["label"] or "") and _BANNER.search(part["label"])):
            return None
        label = (part["label"] or f"value{len(values) + 1}").replace(" ", "_")
        label = f"serial_{label}" if label in GROUPS else label
        if label in values:  # two lines run together
            return None
        values[label] = math.nan if "ovf" in part["value"].lower() else float(part["value"])
        position = part.end()
    return {label: value for label, value in values.items() if math.isfinite(value)}


class Readings:
    """What the lines heard on one connection amount to, at a given time."""

    def __init__(self, port: str, baud: int, opened: float) -> None:
        self._port, self._baud, self._opened = port, baud, opened
        self._series: dict[str, deque[tuple[float, float]]] = {}
        self._is_first_line = True
        self._last_garbage = self._last_reset = -math.inf
        self._garbage = ""

    def hear(self, line: str, now: float) -> None:
        may_be_half, self._is_first_line = self._is_first_line, False
        if may_be_half:
            return
        if values := parse_plotter_line(line):
            self._keep(values, now)
        elif values is None and _BANNER.search(line):
            if self._series:
                self._last_reset = now
            self._series.clear()
        else:
            self._last_garbage, self._garbage = now, line

    def current(self, now: float) -> dict[str, tuple[float, ...]]:
        current: dict[str, tuple[float, ...]] = {}
        for label, series in self._series.items():
            if len(series) < 2:  # a label heard once is a banner's "version:2", or a garbled one
                continue
            newest = series[-1][0]
            period = (newest - series[0][0]) / (len(series) - 1)
            if now - newest <= min(max(_SHORTEST_LIFE, _MISSED_READINGS * period), _SILENCE):
                current[label] = (median(v for time, v in series if newest - time <= _SMOOTHING),)
        return current

    def status(self, now: float) -> Status:
        if now - self._last_reset < _NOTICE:
            return Status("reset", f"The board on {self._port} restarted. Check a scale's zero.")
        if current := self.current(now):
            return Status("ok", f"Reading {', '.join(current)} from {self._port}.")
        if now - self._last_garbage < _NOTICE:
            return Status(
                "garbage",
                f"{self._port} sends {self._garbage[:40]!a}, not readings such as 'weight:41.5'. "
                f"Check the sensor, and that the sketch uses {self._baud} baud.",
            )
        if now - self._opened < _SILENCE and all(len(s) < 2 for s in self._series.values()):
            return Status("connecting", f"Waiting for readings from {self._port}.")
        return Status("silent", f"No readings from {self._port}. Is the sketch running?")

    def _keep(self, values: dict[str, float], now: float) -> None:
        self._series = {k: s for k, s in self._series.items() if now - s[-1][0] <= _SILENCE}
        for label, value in values.items():
            if label in self._series or len(self._series) < _MOST_LABELS:
                self._series.setdefault(label, deque(maxlen=64)).append((now, value))


class SensorPort:
    """Reads a serial sensor in a thread, and reconnects when it is lost."""

    def __init__(
        self, port: str, baud: int = 115200, *, clock: Callable[[], float] = monotonic
    ) -> None:
        self.port, self._clock = port, clock
        self._lines = SerialLines(port, baud)
        self._link: Readings | Status = Status("connecting", f"Opening {port}.")
        self._lock, self._closed = Lock(), Event()
        self._thread = Thread(target=self._listen, name="sensor", daemon=True)
        self._thread.start()

    def reading(self) -> dict[str, tuple[float, ...]]:
        """The present value of each label, fit for an object's `extra`. Never a stale one."""
        with self._lock:
            link = self._link
            return {} if isinstance(link, Status) else link.current(self._clock())

    @property
    def status(self) -> Status:
        with self._lock:
            link = self._link
            return link if isinstance(link, Status) else link.status(self._clock())

    def to_dict(self) -> dict[str, Any]:
        reading = {label: list(values) for label, values in self.reading().items()}
        return {"port": self.port, **self.status.to_dict(), "reading": reading}

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _listen(self) -> None:
        while not self._closed.is_set():
            try:
                with self._lines:
                    self._link = readings = Readings(self.port, self._lines.baud, self._clock())
                    while not self._closed.is_set():
                        lines = self._lines.read()
                        with self._lock:
                            for line in lines:
                                readings.hear(line, self._clock())
            except DeviceLost as lost:
                self._link = lost.status
                self._closed.wait(_RETRY)
