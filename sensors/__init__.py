"""Pixels to a scene: find the objects on a table, measure them, track them and draw them."""

from sensors._camera import Camera
from sensors._detections import from_detections
from sensors._draw import draw
from sensors._errors import InputError
from sensors._groups import GROUPS, WAVELET_SHAPE, SensorGroup
from sensors._image import read_image
from sensors._perceive import perceive
from sensors._scene import Scene, SceneObject
from sensors._setup import Setup
from sensors._stages import draw_stages
from sensors._tracker import Tracker
from sensors.devices import Frame

__all__ = [
    "GROUPS",
    "WAVELET_SHAPE",
    "Camera",
    "Frame",
    "InputError",
    "Scene",
    "SceneObject",
    "SensorGroup",
    "Setup",
    "Tracker",
    "draw",
    "draw_stages",
    "from_detections",
    "perceive",
    "read_image",
]
