"""The objects on the table in millimetres, with the stacks that the robot has built.

One camera cannot measure height, so an object counts as lying on the table unless the robot put it
on another and still sees it there.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import cv2
import numpy as np

from grounding.robot._calibration import to_table
from sensors import SceneObject

Point = tuple[float, float]

_UNKNOWN_HALF_WIDTH = 5.0  # mm, of an object that is known only by its centroid
_OVERLAP = 0.2  # of the smaller outline; outlines seen at a slant overlap where objects do not
_TOUCHING = 1.15  # an outline that is enlarged this much meets the outlines that it touches
_TINT = 0.3  # log units of RGB between two views of one object, apart from brightness
_SHADE = 0.7  # log units of brightness: of a covered block, only a shaded side shows
_DARK_OFFSET = 30.0  # of 255, added before the logarithm to calm the noise of dark colours
_FARTHEST = 1e6  # mm; beyond this lies the horizon


@dataclass(frozen=True, eq=False)
class Thing:
    """An object on the table."""

    id: str
    place: Point  # mm
    outline: np.ndarray  # convex, K×2, in mm from `place`
    rgb: tuple[float, float, float] | None = None
    level: int = 0  # the number of objects under it

    @property
    def area(self) -> float:
        return cv2.contourArea(self.outline)

    @property
    def hull(self) -> np.ndarray:
        return (self.outline + self.place).astype(np.float32)

    def overlaps(self, other: "Thing") -> bool:
        shared, _ = cv2.intersectConvexConvex(self.hull, other.hull)
        return shared > _OVERLAP * min(self.area, other.area)

    def touches(self, other: "Thing") -> bool:
        enlarged = replace(self, outline=self.outline * _TOUCHING)
        return cv2.intersectConvexConvex(enlarged.hull, other.hull)[0] > 0

    def covers(self, other: "Thing") -> bool:
        return self.level > other.level and self.overlaps(other)

    def lies_within(self, other: "Thing") -> bool:
        return self.area < other.area and cv2.pointPolygonTest(other.hull, self.place, False) > 0

    def looks_like(self, other: "Thing") -> bool:
        if self.rgb is None or other.rgb is None:
            return True
        change = np.log(np.add(self.rgb, _DARK_OFFSET) / np.add(other.rgb, _DARK_OFFSET))
        return bool(np.linalg.norm(change - change.mean()) < _TINT and abs(change.mean()) < _SHADE)


def place_of(pixel: Sequence[float], transform: np.ndarray) -> Point | None:
    """A pixel's place in millimetres, or None if it is not on the table's plane."""
    x, y = (round(float(mm), 2) + 0.0 for mm in to_table(transform, [pixel])[0])
    return (x, y) if abs(x) < _FARTHEST and abs(y) < _FARTHEST else None


def things_of(objects: Iterable[SceneObject], transform: np.ndarray) -> list[Thing]:
    """Those objects that have a place on the table."""
    things = []
    for each in objects:
        place = each.centroid and place_of(each.centroid, transform)
        if not place or each.polygon is None:
            continue
        corners = (to_table(transform, each.polygon) - place).astype(np.float32)
        if not np.abs(corners).max() < _FARTHEST or cv2.contourArea(corners) == 0:
            corners = _UNKNOWN_HALF_WIDTH * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], "f4")
        things.append(Thing(each.id, place, cv2.convexHull(corners)[:, 0], each.rgb))
    return things


def found_again(known: Sequence[Thing], seen: Sequence[Thing], *, keep_ids: bool) -> list[Thing]:
    """What is seen, with the levels that are known, and with what is hidden under a stack.

    The result has the ids of `known` if `keep_ids`, and otherwise those of `seen`.
    """
    stacked = [a for a in known if a.level or any(b.covers(a) for b in known)]
    taken = {each.id for each in (*known, *seen)}
    spare_ids = (name for number in count() if (name := f"unnamed {number}") not in taken)
    unmatched, things = list(seen), list[Thing]()

    # Objects on the table go first, since they are seen where they are.
    pairs = [(old, new) for old in known if old not in stacked for new in seen]
    matched = set()
    for old, new in sorted(filter(_is_nudged, pairs), key=_distance):
        if old not in matched and new in unmatched:
            matched.add(old)
            unmatched.remove(new)
            things.append(replace(new, id=old.id) if keep_ids else new)
    for old, views in reversed(_views_of_stacks(stacked, unmatched).items()):
        is_covered = any(each.covers(old) for each in things)
        if left := [(old, new) for new in views if new in unmatched]:
            _, new = max(left, key=_distance)  # of look-alikes, the highest seems farthest off
            unmatched.remove(new)
            found = old if old.level or is_covered else new
            things.append(replace(found, id=old.id if keep_ids else new.id))
        elif is_covered:
            things.append(old if keep_ids else replace(old, id=next(spare_ids)))
    return things + [replace(new, id=next(spare_ids)) if keep_ids else new for new in unmatched]


def _distance(pair: tuple[Thing, Thing]) -> float:
    return math.dist(pair[0].place, pair[1].place)


def _is_nudged(pair: tuple[Thing, Thing]) -> bool:
    old, new = pair
    return _distance(pair) <= math.sqrt(old.area) and old.looks_like(new)


def _views_of_stacks(stacked: Sequence[Thing], seen: Sequence[Thing]) -> dict[Thing, list[Thing]]:
    """For each object of a stack, from the bottom up, the seen objects that it could be.

    Seen at a slant, a stack leans out of its footprint, but each level touches the one below.
    """
    views: dict[Thing, list[Thing]] = {}
    for old in sorted(stacked, key=lambda each: each.level):
        below = [new for low in views if low.level and old.covers(low) for new in views[low]]
        views[old] = [
            new
            for new in seen
            if old.looks_like(new) and (new.overlaps(old) or any(map(new.touches, below)))
        ]
    return views
