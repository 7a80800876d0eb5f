"""The camera frames and text messages in a ROS 1 or ROS 2 bag."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from grounding._errors import InputError, import_extra
from grounding.importing._remark import Remark
from sensors._image import decode_image

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_TEXT_TYPES = ("std_msgs/msg/String",)

# Bytes a pixel, and the way to RGB. OpenCV names a Bayer pattern by its second row.
_ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "8uc1": (1, cv2.COLOR_GRAY2RGB),
    "8uc3": (3, cv2.COLOR_BGR2RGB),  # an OpenCV image that was published as it was
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
    "bayer_rggb8": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr8": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg8": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg8": (1, cv2.COLOR_BayerGB2RGB),
}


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
                yield time, partial(_to_rgb, message, f"{self.path}, frame at {time:.2f} s")

    def remarks(self, topic: str) -> list[Remark]:
        with self._reading() as reader:
            return [
                Remark(f"{self.path}, {topic} at {time:.2f} s", message.data.strip(), start=time)
                for time, message in self._messages(reader, _TEXT_TYPES, topic, "--text-topic")
            ]

    @contextmanager
    def _reading(self) -> Iterator[Any]:
        highlevel = import_extra("rosbags.highlevel", "ros")
        types = import_extra("rosbags.typesys", "ros")
        # Older ROS 2 bags hold no message definitions, and these types have never changed.
        store = types.get_typestore(types.Stores.ROS2_HUMBLE)
        try:
            with highlevel.AnyReader([self.path], default_typestore=store) as reader:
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
            chosen = [name for name in topics if "depth" not in name.lower()] or topics
        else:
            chosen = [name for name in topics if name.lstrip("/") == topic.lstrip("/")]
        if len(chosen) != 1:
            raise InputError(f"{self.path}: give {option} one of {', '.join(topics)}")
        for each, stamp, raw in reader.messages([c for c in usable if c.topic == chosen[0]]):
            yield (stamp - reader.start_time) / 1e9, reader.deserialize(raw, each.msgtype)


def _to_rgb(message: Any, place: str) -> np.ndarray:
    if hasattr(message, "format"):
        return decode_image(message.data.tobytes(), place)
    if message.encoding.lower() not in _ENCODINGS:
        raise InputError(
            f'{place}: the encoding "{message.encoding}" is none of {", ".join(_ENCODINGS)}'
        )
    depth, conversion = _ENCODINGS[message.encoding.lower()]
    height, width = message.height, message.width
    step = message.step or width * depth  # rows may be padded
    if not 0 < width * depth <= step or not 0 < height * step == len(message.data):
        raise InputError(f"{place}: {len(message.data)} bytes are no {width}×{height} image")
    pixels = message.data.reshape(height, step)[:, : width * depth].reshape(height, width, depth)
    try:
        return np.array(pixels) if conversion is None else cv2.cvtColor(pixels, conversion)
    except cv2.error:
        raise InputError(f"{place}: {message.encoding} cannot be {width}×{height}") from None
