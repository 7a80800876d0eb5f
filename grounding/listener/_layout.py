"""The room that objects take up on the table, as they are and as they are moved."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from grounding.listener._situation import Situation
from grounding.meaning import View

_AXES = 8  # along which extents are compared; the first is x, and the one halfway is y
_ANGLES = np.arange(_AXES) * np.pi / _AXES
_DIRECTIONS = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_XY = [0, _AXES // 2]
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_UNKNOWN_SIDE = 0.06  # of the frame's side, for an object of which only the centroid is known


@dataclass(frozen=True, eq=False)
class Layout:
    """Each object is a convex polygon, given by how far it reaches from its centroid along a few
    axes. Two are apart if some axis separates them. Everything is in pixels."""

    centroids: np.ndarray  # n×2, NaN where an object has no place
    low: np.ndarray  # n×axes
    high: np.ndarray
    corners: np.ndarray  # the workspace's top left and bottom right

    @classmethod
    def of(cls, view: View) -> Self:
        reaches = []
        for each, centroid in zip(view.scene.objects, view.centroids, strict=True):
            polygon = each.polygon
            if polygon is None or each.centroid is None or not np.ptp(polygon, axis=0).all():
                offsets = _SQUARE * (np.sqrt(each.area or 0) or _UNKNOWN_SIDE * view.side)
            else:
                offsets = polygon - centroid
            reaches.append(offsets @ _DIRECTIONS)
        low, high = (
            np.array([extreme(r, axis=0) for r in reaches]) for extreme in (np.min, np.max)
        )
        centre, size = view.frame
        return cls(view.centroids, low, high, np.array([centre - size / 2, centre + size / 2]))

    def moved(self, index: int, point: tuple[float, float]) -> Self:
        centroids = self.centroids.copy()
        centroids[index] = point
        return replace(self, centroids=centroids)

    def cleared(self, indices: list[int]) -> Self:
        """With those objects off the table."""
        centroids = self.centroids.copy()
        centroids[indices] = np.nan
        return replace(self, centroids=centroids)

    def size(self, index: int) -> np.ndarray:
        """Width and height."""
        return (self.high[index] - self.low[index])[_XY]

    def length(self, index: int) -> float:
        """The side of a square of about the object's size."""
        return float(np.sqrt(self.size(index).prod()))

    def room(self, index: int) -> np.ndarray:
        """The corners of the rectangle within which the centroid keeps the object inside."""
        return self.corners - np.array([self.low[index, _XY], self.high[index, _XY]])

    def gaps(self, index: int, spots: np.ndarray, others: list[int]) -> np.ndarray:
        """Spots × others: the gap to each, were the object there. Negative where they overlap."""
        at = (spots @ _DIRECTIONS).T.astype(np.float32)[:, None]
        theirs = self.centroids[others] @ _DIRECTIONS
        first = (theirs + self.low[others] - self.high[index]).T.astype(np.float32)[..., None]
        last = (theirs + self.high[others] - self.low[index]).T.astype(np.float32)[..., None]
        return np.maximum(first - at, at - last).max(axis=0).T

    def contact(self, index: int, other: int, heading: np.ndarray) -> np.ndarray:
        """Where the object is when it touches another from the side of a unit heading."""
        along = heading @ _DIRECTIONS
        reach = np.where(
            along > 0, self.high[other] - self.low[index], self.high[index] - self.low[other]
        )
        return self.centroids[other] + heading * (reach / np.maximum(abs(along), 1e-9)).min()

    def holds(self, index: int, points: np.ndarray) -> np.ndarray:
        """Which points lie on the object."""
        along = (points - self.centroids[index]) @ _DIRECTIONS
        return ((along >= self.low[index]) & (along <= self.high[index])).all(axis=-1)

    def obstacles(self, index: int, landmarks: list[int]) -> list[int]:
        """What is in an object's way. A tray under its landmark, or else under itself, is not."""
        placed = np.flatnonzero(~np.isnan(self.centroids[:, 0]))
        lengths = np.sqrt((self.high - self.low)[:, _XY].prod(axis=1))
        resting = landmarks or [index]
        along = (self.centroids[resting, None] - self.centroids) @ _DIRECTIONS
        is_under = ((along >= self.low) & (along <= self.high)).all(axis=-1)
        is_under = (is_under & (lengths[resting, None] < lengths)).any(axis=0)
        return [each for each in placed.tolist() if each != index and not is_under[each]]

    def lies_on(self, index: int, other: int) -> bool:
        is_smaller = self.length(index) < self.length(other)
        return is_smaller and bool(self.holds(other, self.centroids[index]))


def layout_of(situation: Situation) -> Layout:
    return situation.once("layout", lambda: Layout.of(situation.view))
