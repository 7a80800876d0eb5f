"""The camera frames and text messages in a ROS 1 or ROS 2 bag."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from grounding._errors import InputError, import_extra
from grounding.importing._pictures import counting_order
from grounding.importing._remark import Remark
from grounding.importing._ros_images import is_depth, to_rgb

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_TEXT_TYPES = ("std_msgs/msg/String",)


def is_bag(path: Path) -> bool:
    if path.is_dir():
        return any(path.glob("*.db3*")) or any(path.glob("*.mcap*"))
    return path.suffix.lower() in (".bag", ".db3", ".mcap")


class Bag:
    """A bag, whose times are seconds since its first message was recorded."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._reading() as reader:
            self.unix_start: float = reader.start_time / 1e9

    def frames(self, topic: str | None) -> Iterator[tuple[float, Callable[[], np.ndarray]]]:
        """Each frame's time, and a function that decodes it."""
        with self._reading() as reader:
            for time, message in self._messages(reader, _IMAGE_TYPES, topic, "--topic"):
                yield time, partial(to_rgb, message, f"{self.path}, frame at {time:.2f} s")

    def remarks(self, topic: str) -> list[Remark]:
        with self._reading() as reader:
            return [
                Remark(f"{self.path}, {topic} at {time:.2f} s", message.data.strip(), start=time)
                for time, message in self._messages(reader, _TEXT_TYPES, topic, "--text-topic")
            ]

    def _parts(self) -> list[Path]:
        """A recorder that is killed leaves its storage files, and no metadata.yaml."""
        index = self.path / "metadata.yaml"
        if not self.path.is_dir() or (index.is_file() and index.stat().st_size):
            return [self.path]
        files = [*self.path.glob("*.db3"), *self.path.glob("*.mcap")]
        return sorted(files, key=counting_order) or [self.path]

    @contextmanager
    def _reading(self) -> Iterator[Any]:
        highlevel = import_extra("rosbags.highlevel", "ros")
        types = import_extra("rosbags.typesys", "ros")
        # Older ROS 2 bags hold no message definitions, and these types have never changed.
        store = types.get_typestore(types.Stores.ROS2_HUMBLE)
        try:
            with highlevel.AnyReader(self._parts(), default_typestore=store) as reader:
                yield reader
        except InputError:
            raise
        except Exception as error:  # rosbags passes on its storage libraries' own errors
            raise InputError(f"{self.path}: not a ROS bag, or damaged: {error}") from error

    def _messages(
        self, reader: Any, types: tuple[str, ...], topic: str | None, option: str
    ) -> Iterator[tuple[float, Any]]:
        usable = [each for each in reader.connections if each.msgtype in types]
        topics = sorted({each.topic for each in usable})
        if not topics:
            raise InputError(f"{self.path}: it has no topic of type {' or '.join(types)}")
        if topic is None:
            chosen = [name for name in topics if _shows_colour(reader, usable, name)] or topics
        else:
            chosen = [name for name in topics if name.lstrip("/") == topic.lstrip("/")]
        if len(chosen) != 1:
            raise InputError(f"{self.path}: give {option} one of {', '.join(topics)}")
        for each, stamp, raw in reader.messages([c for c in usable if c.topic == chosen[0]]):
            yield (stamp - reader.start_time) / 1e9, reader.deserialize(raw, each.msgtype)


def _shows_colour(reader: Any, connections: list[Any], topic: str) -> bool:
    """False for a topic of depths, or one with no frames."""
    for each, _, raw in reader.messages([c for c in connections if c.topic == topic]):
        return not is_depth(reader.deserialize(raw, each.msgtype), topic)
    return False
