"""Which object a serial sensor's values belong to."""

import threading
from dataclasses import dataclass

from grounding.live._conversation import Values, with_values
from grounding.live._refusals import NotNow
from sensors import Scene
from sensors.devices import SensorPort

_REMEMBERED_OBJECTS = 1_000  # tracked ids are never used again, so the oldest can go


@dataclass(frozen=True)
class _Attached:
    values: Values
    on_purpose: bool


class Readings:
    """Values stay with a tracked object until it is measured again."""

    def __init__(self, port: SensorPort | None) -> None:
        self.port = port
        self.held: str | None = None  # the object that takes every new reading
        self._attached: dict[str, _Attached] = {}
        self._lock = threading.Lock()

    def present(self) -> Values:
        """What the sensor says at this moment. Empty if it is silent or absent."""
        return {} if self.port is None else self.port.reading()

    def measure(self, object_id: str, *, hold: bool = False) -> Values:
        """Give the object the present reading and, with `hold`, all later ones until `release`."""
        if self.port is None:
            raise NotNow("there is no sensor; start the session with --sensor PORT")
        if not (values := self.present()):
            raise NotNow(f"the sensor has no reading. {self.port.status.message}")
        self.held = object_id if hold else None
        self.attach(object_id, values, on_purpose=True)
        return values

    def release(self) -> None:
        self.follow()
        self.held = None

    def follow(self) -> None:
        """Bring the held object up to date."""
        if (held := self.held) is not None:
            self.attach(held, self.present(), on_purpose=True)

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
            self._attached.pop(object_id, None)
            self._attached[object_id] = _Attached(values, on_purpose)
            if len(self._attached) > _REMEMBERED_OBJECTS:
                del self._attached[next(iter(self._attached))]

    def forget(self) -> None:
        with self._lock:
            self.held, self._attached = None, {}

    def added_to(self, scene: Scene) -> Scene:
        for each in scene.objects:
            if (known := self._attached.get(each.id)) is not None:
                scene = with_values(scene, each.id, known.values)
        return scene
