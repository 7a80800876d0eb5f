"""Cameras, streams, videos and serial sensors. Each is read in a thread and reports its state."""

from sensors.devices._listing import list_cameras, list_ports
from sensors.devices._opening import open_source, snapshot
from sensors.devices._perceiver import Perceiver
from sensors.devices._plotter import SensorPort
from sensors.devices._serial import SerialLines
from sensors.devices._source import Frame, FrameSource, Timing
from sensors.devices._status import DeviceLost, Status
from sensors.devices._video import video_frames

__all__ = [
    "DeviceLost",
    "Frame",
    "FrameSource",
    "Perceiver",
    "SensorPort",
    "SerialLines",
    "Status",
    "Timing",
    "list_cameras",
    "list_ports",
    "open_source",
    "snapshot",
    "video_frames",
]
