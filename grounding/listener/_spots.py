"""The spots that a place's words leave open, and their features.

Each feature is the logarithm of how well something holds, so 0 is the best.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import log_expit

from grounding.listener._layout import Layout
from grounding.listener._situation import Situation
from grounding.parsing import HEADINGS, SPACING, Anchor, Distance

_FLOOR = 0.002  # of each feature's value, as for the listener's `truth`
_ANGLE = np.radians(20)  # off a direction, at which it holds at 60%
_EXACT, _ROUGH = 0.12, 0.5  # object lengths off a distance, at which it holds at 60%
_SHIFT = 1.5  # object lengths, of a move that names a direction alone
_FAR = 4.0  # object lengths of gap from which a thing is well away from another
_REGION_WIDTH = 0.13  # of the workspace, off a region's heart, at which it holds at 60%
_SIDE, _RIM = 0.1, 0.03  # of the room: the heart of "the left", and of "the left edge", from it
_INNER = 0.3  # of a container's size, from its centre to the heart of one of its corners
_SEVERAL = 0.1  # what is left of `closeness` where other landmarks fix the distance
_FINE, _FINE_REACH = 4, 3  # spots in an object length near a landmark, and lengths that they span
_ACROSS = 33  # spots across the workspace


@dataclass(frozen=True, eq=False)
class Site:
    """An anchor whose landmarks are known, for one object that is to move."""

    situation: Situation
    layout: Layout
    anchor: Anchor
    moved: int
    landmarks: tuple[int, ...]
    is_alone: bool = True  # whether no other anchor of the place has a landmark

    @cached_property
    def length(self) -> float:
        """The mean length of the object and its landmarks."""
        return float(np.mean([self.layout.length(i) for i in (self.moved, *self.landmarks)]))

    @cached_property
    def origin(self) -> np.ndarray:
        if self.anchor.kind in ("region", "spot"):
            return self.layout.corners[0] + np.ptp(self.layout.corners, axis=0) * self.anchor.spot
        if len(self.landmarks) < 2:
            return self.layout.centroids[(*self.landmarks, self.moved)[0]]
        first, second = self.landmarks
        way = _unit(self.layout.centroids[second] - self.layout.centroids[first])
        ends = (self.layout.contact(self.moved, *end) for end in ((first, way), (second, -way)))
        return np.mean(list(ends), axis=0)

    @cached_property
    def aim(self) -> np.ndarray | None:
        """The point that a direction and its distances lead to."""
        anchor = self.anchor
        if anchor.kind == "shift":
            point = self.origin
            for each in anchor.distances or [Distance(_SHIFT, heading=anchor.heading)]:
                point = self._gone(point, each, each.amount)
            return point
        if anchor.kind == "along":
            start, distance = self.layout.centroids[self.moved], anchor.distances[0]
            way = tuple(_unit(self.origin - start))
            return self._gone(start, distance._replace(heading=way), distance.amount)
        if anchor.kind != "direction":
            return None
        if not anchor.distances:
            return self._beside(anchor.heading, self._margin)
        point = self.origin
        for each in anchor.distances:
            # Centimetres measure the gap. Blocks are counted as squares are on a board.
            start = self._beside(each.heading, 0 if each.is_metric else self._margin)
            amount = each.amount - (not each.is_metric and not each.is_rough)
            point = point + self._gone(start, each, amount) - self.origin
        return point

    def spots(self) -> np.ndarray:
        """Those that are worth scoring for this anchor."""
        if self.anchor.kind in ("region", "far"):
            low, high = self.layout.room(self.moved)
            return lattice((low + high) / 2, (high - low) / (_ACROSS - 1), _ACROSS // 2)
        reach = _FINE * _FINE_REACH
        centre = self.origin if self.aim is None else self.aim
        step = self.length / _FINE
        if self.anchor.kind in ("on", "in"):
            return lattice(centre, self.layout.size(self.landmarks[0]) / reach, reach // 2)
        if self.anchor.kind in ("near", "to"):
            sides = [self._beside(each, self._wanted_gap) for each in HEADINGS.values()]
            step *= 1 + self._wanted_gap / (_FINE_REACH * self.length)
            return np.vstack([sides, lattice(centre, step, reach)])
        return lattice(centre, step, reach)

    def features(self, spots: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        for name, values in self._log_truths(spots):
            yield name, np.logaddexp(values, np.log(_FLOOR))

    def _log_truths(self, spots: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        anchor, layout, offsets = self.anchor, self.layout, spots - self.origin
        if anchor.kind in ("on", "in"):
            shares = offsets / layout.size(self.landmarks[0]) - _INNER * np.array(anchor.heading)
            off_centre = np.linalg.norm(shares, axis=1)
            yield (
                "on",
                np.where(layout.holds(self.landmarks[0], spots), -4 * off_centre**2, -np.inf),
            )
        elif anchor.kind == "region":
            yield "region", self._in_region(spots)
        elif anchor.kind == "spot":
            yield "region", _bell(np.linalg.norm(offsets, axis=1) / self.length)
        elif anchor.kind == "between":
            first, second = layout.centroids[list(self.landmarks)]
            span, way = np.linalg.norm(second - first), _unit(second - first)
            along, across = offsets @ way / (span / 5), offsets @ (way[1], -way[0])
            yield "between", _bell(along) + _bell(across / max(span / 8, self.length / 4))
        elif self.aim is not None and (anchor.distances or anchor.kind == "shift"):
            is_exact = anchor.distances and not anchor.distances[0].is_rough
            slack = (_EXACT if is_exact else _ROUGH) * self.length
            yield "measure", _bell(np.linalg.norm(spots - self.aim, axis=1) / slack)
            if not is_exact and anchor.kind != "along":
                yield "direction", self._along(offsets, self.aim - self.origin)
        else:
            gaps = layout.gaps(self.moved, spots, list(self.landmarks))[:, 0] / self.length
            off = abs(gaps - self._wanted_gap / self.length)
            if anchor.kind == "far":
                now = layout.gaps(self.moved, layout.centroids[[self.moved]], [*self.landmarks])
                yield (
                    "remoteness",
                    log_expit(2 * (gaps - max(_FAR, now.item() / self.length + 2)) + 2),
                )
            elif anchor.distances:
                yield "measure", _bell(off / _EXACT)
            else:
                yield "closeness", -1.5 * off * (1 if self.is_alone else _SEVERAL)
            if self.aim is not None:
                yield "direction", self._along(offsets, self.aim - self.origin)

    def _along(self, offsets: np.ndarray, way: np.ndarray) -> np.ndarray:
        cosine = offsets @ _unit(way) / np.maximum(np.linalg.norm(offsets, axis=1), 1e-9)
        return _bell(np.arccos(cosine.clip(-1, 1)) / _ANGLE)

    def _in_region(self, spots: np.ndarray) -> np.ndarray:
        anchor, (low, high) = self.anchor, self.layout.room(self.moved)
        shares = (spots - low) / np.maximum(high - low, 1e-9) - 0.5  # from −0.5 to 0.5
        if anchor.field is not None:
            odds = self.situation.region_log_odds(anchor.field, shares)
            return log_expit(odds) - log_expit(odds).max()
        heading = np.array(anchor.heading)
        heart = 0.5 - (_RIM if anchor.part == "edge" else _SIDE)
        to_rim = abs(abs(shares) - heart)
        if anchor.part == "edge" and not heading.any():
            return _bell(to_rim.min(axis=1) / _REGION_WIDTH)
        unnamed = {"middle": shares, "corner": to_rim}.get(anchor.part, 0 * shares)
        off = np.where(heading, shares - heart * heading, unnamed)
        return _bell(np.linalg.norm(off, axis=1) / _REGION_WIDTH)

    @property
    def _margin(self) -> float:
        return (SPACING - 1) * self.layout.length(self.moved)

    @property
    def _wanted_gap(self) -> float:
        if not self.anchor.distances:
            return self._margin
        distance = self.anchor.distances[0]._replace(heading=(1, 0))
        gone = self._gone(self.origin, distance, distance.amount)
        return float(np.linalg.norm(gone - self.origin))

    def _beside(self, heading: tuple[float, float], gap: float) -> np.ndarray:
        landmark = self.landmarks[0]
        way = _unit(np.array(heading) * (self.layout.size(self.moved) + self.layout.size(landmark)))
        return self.layout.contact(self.moved, landmark, way) + gap * np.array(heading)

    def _gone(self, start: np.ndarray, distance: Distance, amount: float) -> np.ndarray:
        """Directions are the picture's, also where millimetres are measured on the table."""
        heading = np.array(distance.heading, float)
        if not distance.is_metric:
            return start + amount * heading * self.layout.size(self.moved)
        scene = self.situation.view.scene
        here, ahead = scene.to_mm(tuple(start)), scene.to_mm(tuple(start + heading))
        there = here and ahead and scene.to_pixel(here + amount * _unit(np.subtract(ahead, here)))
        return np.array(there or self.layout.corners[0] - self.layout.corners[1])


def lattice(centre: np.ndarray, step: float | np.ndarray, reach: int) -> np.ndarray:
    """A square of points, `reach` steps to each side of the centre."""
    return centre + step * _steps(reach)


@cache
def _steps(reach: int) -> np.ndarray:
    steps = np.arange(-reach, reach + 1)
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)


def _bell(deviations: np.ndarray) -> np.ndarray:
    return -0.5 * deviations**2


def _unit(vector: np.ndarray) -> np.ndarray:
    length = np.linalg.norm(vector)
    return vector / length if length else np.array([1.0, 0.0])
