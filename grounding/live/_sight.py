"""One picture with its objects, and the two ways in which a session comes by them."""

import math
from dataclasses import dataclass
from typing import Any, Protocol

import cv2
import numpy as np

from sensors import Scene, SceneObject, Setup
from sensors.devices import Frame


@dataclass(frozen=True)
class Sight:
    """What the robot sees at one moment."""

    index: int  # grows with each sight
    scene: Scene
    setup: Setup
    rgb: np.ndarray | None  # None for a recorded scene that has only objects
    frame: Frame | None = None  # None for a recorded scene
    given: bool = False  # the objects came from a user's detector, and their ids last
    problem: str | None = None  # why there are no objects, if perception refused the picture
    is_estimate: bool = False  # the objects were carried over from an earlier frame, for display


class Eye(Protocol):
    """Where sights come from: a running source, or a recording that is stepped through."""

    setup: Setup

    def look(self, after: int = -1, timeout: float = 1.0) -> Sight | None:
        """The newest sight. It waits for one whose index is above `after`, but not for ever."""

    def fresh(self) -> Sight | None:
        """The sight to answer with."""

    def step(self, by: int) -> None:
        """Go to another picture, where there is a choice."""

    def to_dict(self) -> dict[str, Any]:
        """The name, kind and state, for the page."""

    def close(self) -> None: ...


def point_on(scene: Scene, thing: SceneObject) -> tuple[float, float]:
    """A point that names the object: its centroid, unless that lies off it, as on an L or a U."""
    polygon = thing.polygon
    assert polygon is not None  # perceived objects have outlines
    if thing.centroid is not None and scene.object_at(thing.centroid) is thing:
        return round(thing.centroid[0], 1), round(thing.centroid[1], 1)
    corner = np.floor(polygon.min(axis=0)) - 1
    width, height = (math.ceil(side) + 2 for side in polygon.max(axis=0) - corner)
    own = np.zeros((height, width), np.uint8)
    cv2.fillPoly(own, [np.round(polygon - corner).astype(np.int32)], [1])
    for other in scene.objects:  # one that lies on top would take the point for itself
        if (other.area or 0) < (thing.area or 0) and other.polygon is not None:
            cv2.fillPoly(own, [np.round(other.polygon - corner).astype(np.int32)], [0])
    y, x = np.unravel_index(cv2.distanceTransform(own, cv2.DIST_L2, 3).argmax(), own.shape)
    return float(x + corner[0]), float(y + corner[1])
