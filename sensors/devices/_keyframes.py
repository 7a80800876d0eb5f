"""What a frame shows, worked out cheaply from the last one that was perceived in full."""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from sensors._scene import Scene, SceneObject
from sensors._setup import Setup

_THUMBNAIL_SIDE = 160  # cells at least; each averages a camera's noise away, but no small object
_CHANGE = 12  # levels of 255 by which a cell differs if anything in it has moved
_SAME_PAINT = 40.0  # levels of RGB distance at which a cell is no longer an object's own
_MEAN_SHIFT_STEPS = 3


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """The workspace, halved again and again, which is the reduction that OpenCV does fastest."""

    cells: np.ndarray
    corner: np.ndarray  # of the workspace, in pixels
    factor: int

    @classmethod
    def of(cls, rgb: np.ndarray, setup: Setup) -> Self:
        left, top, width, height = setup.workspace or (0, 0, *rgb.shape[1::-1])
        window = rgb[top : top + height, left : left + width]
        cells, factor = window if window.size else rgb, 1
        while max(cells.shape[:2]) >= 2 * _THUMBNAIL_SIDE and min(cells.shape[:2]) > 1:
            rows, columns = (side // 2 for side in cells.shape[:2])
            even = cells[: 2 * rows, : 2 * columns]
            cells = cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)
            factor *= 2
        return cls(cells, np.array([left, top]), factor)

    def differs(self, other: "Thumbnail") -> bool:
        if self.cells.shape != other.cells.shape:
            return True
        return cv2.norm(self.cells, other.cells, cv2.NORM_INF) > _CHANGE

    def centre_of(self, thing: SceneObject, start: np.ndarray) -> np.ndarray | None:
        """The centre of the cells that have an object's colour, by mean shift from `start`."""
        if thing.box is None or thing.raw_rgb is None:
            return None
        place = (start - self.corner) / self.factor
        reach = np.array(thing.box[2:]) / self.factor * 0.75 + 1
        for _ in range(_MEAN_SHIFT_STEPS):
            (left, top), (right, bottom) = np.maximum([place - reach, place + reach + 1], 0).astype(
                int
            )
            window = self.cells[top:bottom, left:right]
            alike = (
                np.linalg.norm(window - np.array(thing.raw_rgb, np.float32), axis=2) < _SAME_PAINT
            )
            rows, columns = np.nonzero(alike)
            if not len(rows):
                return None
            place = np.array([left + columns.mean(), top + rows.mean()])
        return place * self.factor + self.corner


def followed(scene: Scene, before: Thumbnail, after: Thumbnail) -> Scene:
    """The scene with each object shifted as its colour has. It is for display: nothing appears,
    turns or vanishes until the next frame that is perceived."""
    if before.cells.shape != after.cells.shape:
        return scene
    return replace(scene, objects=tuple(_shifted(each, before, after) for each in scene.objects))


def _shifted(thing: SceneObject, before: Thumbnail, after: Thumbnail) -> SceneObject:
    if thing.centroid is None or thing.box is None:
        return thing
    old = before.centre_of(thing, np.array(thing.centroid))
    new = None if old is None else after.centre_of(thing, old)
    if old is None or new is None or np.array_equal(old, new):
        return thing
    (x, y), (left, top, width, height) = (new - old).tolist(), thing.box
    return replace(
        thing,
        centroid=(thing.centroid[0] + x, thing.centroid[1] + y),
        box=(left + x, top + y, width, height),
        outline=None if thing.outline is None else thing.outline + np.array((x, y), np.float32),
    )
