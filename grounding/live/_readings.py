"""Which object a serial sensor's values belong to."""

import threading
from dataclasses import dataclass
from typing import Any

from grounding.live._refusals import NotNow
from grounding.live._state import Values, with_values
from sensors import Scene
from sensors.devices import SensorPort

_REMEMBERED_OBJECTS = 1_000  # tracked ids are never used again, so the oldest can go
_LOST_S = 3.5  # out of sight; the tracker waits for 3 s, and then never gives that id again
# Below these, the pan is empty: a tared load cell drifts by a few tenths of a gram. Other labels
# have no such floor, since zero may be a true value of theirs.
_LEAST_WEIGHT = {"weight": 0.5, "mass": 0.5, "grams": 0.5, "g": 0.5, "kg": 0.0005}


@dataclass(frozen=True)
class _Attached:
    values: Values
    on_purpose: bool
    before: "_Attached | None" = None  # what undo brings back


class Readings:
    """Values stay with a tracked object until it is measured again."""

    def __init__(self, port: SensorPort | None) -> None:
        self.port = port
        self.held: str | None = None  # the object that takes every new reading
        self._attached: dict[str, _Attached] = {}
        self._last_seen: dict[str, float] = {}  # in the source's time
        self._lost: list[str] = []  # objects whose values have gone since the last measurement
        self._lock = threading.RLock()

    def to_dict(self) -> dict[str, Any]:
        with self._lock:
            return {"held": self.held, "lost": list(self._lost)}

    def present(self) -> Values:
        """What the sensor says of an object. Empty if it is silent, absent or has an empty pan."""
        reading = {} if self.port is None else self.port.reading()
        return {label: each for label, each in reading.items() if not _is_empty_pan(label, each)}

    def measure(self, object_id: str, *, hold: bool = False) -> Values:
        """Give the object the present reading and, with `hold`, all later ones until `release`."""
        if self.port is None:
            raise NotNow("there is no sensor; start the session with --sensor PORT")
        if not self.port.reading():
            raise NotNow(f"the sensor has no reading. {self.port.status.message}")
        values = self.present()
        with self._lock:
            self.held = object_id if hold else None
            if values:
                self._lost = []
            self.attach(object_id, values, on_purpose=True)
        return values

    def release(self) -> None:
        self.follow()
        self.held = None

    def follow(self) -> None:
        """Bring the held object up to date."""
        if (held := self.held) is not None:
            self.attach(held, self.present(), on_purpose=True)

    def keep_up(self, scene: Scene, time: float) -> None:
        """Let go of objects that the tracker has lost.

        One that comes back gets no old value: it may be another that only looks the same.
        """
        in_view = {each.id for each in scene.objects}
        with self._lock:
            known = [*self._attached, *([self.held] if self.held is not None else [])]
            self._last_seen = {
                each: time if each in in_view else self._last_seen.get(each, time) for each in known
            }
            for each, seen in self._last_seen.items():
                if abs(time - seen) > _LOST_S:
                    self._attached.pop(each, None)
                    self._lost = [*self._lost, each][-_REMEMBERED_OBJECTS:]
                    self.held = None if self.held == each else self.held

    def due(self, object_id: str | None) -> Values:
        """The reading for an object that is being talked about.

        One that was measured on purpose has since left the scale, and keeps what it has.
        """
        known = self._attached.get(object_id or "")
        if object_id is None or (known and known.on_purpose) or self.held not in (None, object_id):
            return {}
        return self.present()

    def attach(self, object_id: str | None, values: Values, *, on_purpose: bool = False) -> None:
        if object_id is None or not values:
            return
        with self._lock:
            before = self._attached.pop(object_id, None)
            self._attached[object_id] = _Attached(
                values, on_purpose, None if on_purpose else before
            )
            if len(self._attached) > _REMEMBERED_OBJECTS:
                del self._attached[next(iter(self._attached))]

    def detach(self, object_id: str | None, values: Values) -> None:
        """Take back what a lesson attached, unless the object has been measured since."""
        with self._lock:
            known = self._attached.get(object_id or "")
            if object_id is None or known is None or known.on_purpose or known.values != values:
                return
            if known.before is None:
                del self._attached[object_id]
            else:
                self._attached[object_id] = known.before

    def forget(self) -> None:
        with self._lock:
            self.held, self._attached, self._lost = None, {}, []

    def added_to(self, scene: Scene) -> Scene:
        for each in scene.objects:
            if (known := self._attached.get(each.id)) is not None:
                scene = with_values(scene, each.id, known.values)
        return scene


def _is_empty_pan(label: str, values: tuple[float, ...]) -> bool:
    least = _LEAST_WEIGHT.get(label.lower())
    return least is not None and max(values) < least
