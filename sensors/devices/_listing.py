"""The cameras and serial ports of this computer."""

import os
import sys
from pathlib import Path
from typing import Any

import cv2
from serial.tools.list_ports import comports

from sensors.devices._video import quieten_opencv

_LINUX_CAMERAS = Path("/sys/class/video4linux")
_MOST_CAMERAS = 8  # indices tried where the system keeps no list that we can read


def list_cameras() -> list[dict[str, Any]]:
    """For each camera: the `source` to type, its `name`, picture `size` and any `problem`."""
    quieten_opencv()
    if sys.platform == "linux":
        return _linux_cameras()
    cameras: list[dict[str, Any]] = []
    while len(cameras) < _MOST_CAMERAS and (size := _picture_size(len(cameras), cv2.CAP_ANY)):
        cameras.append({"source": str(len(cameras)), "name": None, "size": size, "problem": None})
    return cameras


def list_ports() -> list[dict[str, Any]]:
    """For each serial port: the `port` to type, its `name`, `usb` id and any `problem`.

    No port is opened, since that would reset an Arduino.
    """
    return [
        {
            "port": port.device,
            "name": None if port.description == "n/a" else port.description,
            "usb": None if port.vid is None else f"{port.vid:04x}:{port.pid:04x}",
            "problem": _lacking_permission(port.device, "dialout"),
        }
        for port in sorted(comports())
    ]


def _linux_cameras() -> list[dict[str, Any]]:
    cameras = []
    for entry in sorted(_LINUX_CAMERAS.glob("video*"), key=lambda e: (len(e.name), e.name)):
        node = f"/dev/{entry.name}"
        problem = _lacking_permission(node, "video")
        size = None if problem else _picture_size(node, cv2.CAP_V4L2)
        if size is None and (entry / "index").read_text().strip() != "0":
            continue  # a webcam's second node, which holds its metadata
        cameras.append(
            {
                "source": node,
                "name": (entry / "name").read_text(errors="replace").strip(),
                "size": size,
                "problem": problem or (None if size else "gives no picture; is it in use?"),
            }
        )
    return cameras


def _picture_size(device: int | str, backend: int) -> list[int] | None:
    capture = cv2.VideoCapture(device, backend)
    delivered, bgr = capture.read()
    capture.release()
    return [bgr.shape[1], bgr.shape[0]] if delivered else None


def _lacking_permission(node: str, group: str) -> str | None:
    if Path(node).exists() and not os.access(node, os.R_OK | os.W_OK):
        return f"no permission: join the group `{group}` and log in again"
    return None
