"""The pixels of sensor_msgs/Image and CompressedImage, as RGB."""

import re
from typing import Any

import cv2
import numpy as np

from grounding._errors import InputError
from sensors._depth import to_eight_bits
from sensors._image import decode_image

# OpenCV names a Bayer pattern by its second row.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
# Values a pixel, and the way to RGB. These come with 8 or 16 bits a value.
_CHANNELS = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    **{f"bayer_{pattern}": (1, conversion) for pattern, conversion in _BAYER.items()},
}
_ENCODINGS = {
    **{f"{name}{bits}": way for name, way in _CHANNELS.items() for bits in (8, 16)},
    "8uc1": _CHANNELS["mono"],
    "8uc3": _CHANNELS["bgr"],  # an OpenCV image that was published as it was
    "8uc4": _CHANNELS["bgra"],
    **dict.fromkeys(("yuv422", "uyvy"), (2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), (2, cv2.COLOR_YUV2RGB_YUY2)),
}
# A plane of brightness, and below it one of colour with half as many rows.
_PLANAR = {"nv12": cv2.COLOR_YUV2RGB_NV12, "nv21": cv2.COLOR_YUV2RGB_NV21}


def is_depth(message: Any, topic: str) -> bool:
    """Whether it holds distances. A topic's name cannot say: /depth_camera/color is in colour."""
    encoding = (message.format if hasattr(message, "format") else message.encoding).lower()
    is_grey = encoding.startswith(("mono", "8uc1"))
    return bool(re.search(r"^(16[us]|32f|64f)c1|compresseddepth", encoding)) or (
        is_grey and "depth" in topic.lower().split("/")
    )


def to_rgb(message: Any, place: str) -> np.ndarray:
    try:
        return _compressed(message, place) if hasattr(message, "format") else _raw(message, place)
    except cv2.error:
        raise InputError(f"{place}: the image's size does not fit its encoding") from None


def _compressed(message: Any, place: str) -> np.ndarray:
    """The format is like "bayer_rggb8; jpeg compressed mono8", and a mosaic is stored as grey."""
    rgb = decode_image(message.data.tobytes(), place)
    mosaic = re.search(rf"bayer_({'|'.join(_BAYER)})", message.format.lower())
    if mosaic and (rgb == rgb[..., :1]).all():
        return cv2.cvtColor(np.ascontiguousarray(rgb[..., 0]), _BAYER[mosaic[1]])
    return rgb


def _raw(message: Any, place: str) -> np.ndarray:
    encoding, height, width = message.encoding.lower(), message.height, message.width
    if encoding in _PLANAR:
        # Publishers differ on whether the step, and even the height, count both planes.
        rows = height if len(message.data) == height * width else height * 3 // 2
        planes = _rows(message, rows, width, len(message.data) // max(rows, 1), place)
        return cv2.cvtColor(planes, _PLANAR[encoding])
    if encoding not in _ENCODINGS:
        known = ", ".join([*_ENCODINGS, *_PLANAR])
        raise InputError(f'{place}: the encoding "{message.encoding}" is none of {known}')
    channels, conversion = _ENCODINGS[encoding]
    is_deep = encoding.endswith("16")
    used = width * channels * (2 if is_deep else 1)
    pixels = _rows(message, height, used, message.step or used, place)
    if is_deep:
        pixels = to_eight_bits(pixels.view(">u2" if message.is_bigendian else "<u2"))
    pixels = pixels.reshape(height, width, channels)
    return pixels if conversion is None else cv2.cvtColor(pixels, conversion)


def _rows(message: Any, count: int, used: int, step: int, place: str) -> np.ndarray:
    """The bytes of each row, without its padding."""
    if not 0 < used <= step or not 0 < count * step == len(message.data):
        size = f"{message.width}×{message.height}"
        raise InputError(f"{place}: {len(message.data)} bytes are no {size} image")
    return np.array(message.data.reshape(count, step)[:, :used])
