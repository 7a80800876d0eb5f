"""Lasting ids for the objects of a video."""

import math
from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from sensors._errors import InputError
from sensors._scene import Scene, SceneObject, checked_scene

_MEMORY_S = 3.0  # how long a hidden object is waited for; a hand passes in about one second
_REACH_SIZES = 1.0  # an object is sought this many of its own sizes from where it should be,
_REACH_SIZES_PER_S = 6.0  # and further for the time that it went unseen: a brisk push by hand
_COLOR_LIMIT = 0.45  # log units of RGB, between two views of one object in different light
_SHADE_WEIGHT = 0.3  # a hand's shadow changes brightness much more than it changes hue
_AREA_LIMIT = math.log(6)  # a half-hidden object may show a sixth of itself
_SMOOTHING = 0.3  # weight of the newest view in an object's remembered colour, size and velocity
_COAST_S = 0.5  # a hidden object is assumed to keep moving for this long at most
_NO_MATCH = 1e6


@dataclass
class _Track:
    id: str
    seen: float
    place: np.ndarray
    velocity: np.ndarray
    look: np.ndarray  # log area, then log R, G, B; NaN where unknown
    views: int = 1


class Tracker:
    """Gives each object the same id in frame after frame, also after it was hidden briefly."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._issued = 0

    def update(self, scene: Scene, time: float) -> Scene:
        """The scene with lasting ids. `time` is the frame's, in seconds. No id is used twice."""
        checked_scene(scene)
        if not isinstance(time, Real) or not math.isfinite(time):
            raise InputError(f"time must be a number of seconds, such as frame.time, not {time!r}")
        self._tracks = [each for each in self._tracks if abs(time - each.seen) <= _MEMORY_S]
        places = np.array([_place(each) for each in scene.objects]).reshape(-1, 2)
        looks = np.array([_look(each) for each in scene.objects]).reshape(-1, 4)
        matched = self._match(places, looks, time, max(scene.size or (640,)))
        objects = []
        for index, each in enumerate(scene.objects):
            track = matched.get(index)
            if track is None:
                track = _Track(str(self._issued), time, places[index], np.zeros(2), looks[index])
                self._issued += 1
                self._tracks.append(track)
            else:
                _follow(track, places[index], looks[index], time)
            objects.append(replace(each, id=track.id))
        return replace(scene, objects=tuple(objects))

    def _match(
        self, places: np.ndarray, looks: np.ndarray, time: float, long_side: int
    ) -> dict[int, _Track]:
        from scipy.optimize import linear_sum_assignment  # slow to import, and only needed here

        if not self._tracks or not len(places):
            return {}
        costs = np.array([_costs(each, places, looks, time, long_side) for each in self._tracks])
        # Leaving a track unmatched has a price too, so that one good match beats two poor ones.
        unmatched = np.full((len(costs), len(costs)), 2.0)
        rows, columns = linear_sum_assignment(np.hstack([costs, unmatched]))
        pairs = zip(rows, columns, strict=True)
        return {column: self._tracks[row] for row, column in pairs if column < len(places)}


def _place(each: SceneObject) -> np.ndarray:
    if each.centroid is not None:
        return np.array(each.centroid, float)
    polygon = each.polygon
    return np.full(2, np.nan) if polygon is None else polygon.mean(axis=0)


def _look(each: SceneObject) -> np.ndarray:
    color = np.full(3, np.nan) if each.rgb is None else np.add(each.rgb, 30.0)  # 30 calms the darks
    return np.log([each.area or np.nan, *color])


def _costs(
    track: _Track, places: np.ndarray, looks: np.ndarray, time: float, long_side: int
) -> np.ndarray:
    """How unlike the track each object is, in place, colour and size."""
    unseen = abs(time - track.seen)
    size = np.nan_to_num(np.exp(track.look[0] / 2), nan=long_side / 16)
    expected = track.place + track.velocity * min(unseen, _COAST_S)
    distance = np.minimum(*(np.linalg.norm(places - at, axis=1) for at in (expected, track.place)))
    change = np.nan_to_num(looks - track.look)
    shade = change[:, 1:].mean(axis=1)
    tint = np.linalg.norm(change[:, 1:] - shade[:, None], axis=1)
    color = np.hypot(tint, _SHADE_WEIGHT * shade) / _COLOR_LIMIT
    area = np.abs(change[:, 0]) / _AREA_LIMIT
    near = distance <= size * (_REACH_SIZES + _REACH_SIZES_PER_S * unseen)
    cost = distance / (distance + size) + (color + area) / 2 + 0.2 / track.views
    return np.where(near & (color < 1) & (area < 1), cost, _NO_MATCH)


def _follow(track: _Track, place: np.ndarray, look: np.ndarray, time: float) -> None:
    if time > track.seen:
        velocity = (place - track.place) / (time - track.seen)
        track.velocity = track.velocity + _SMOOTHING * (velocity - track.velocity)
    track.look = track.look + _SMOOTHING * (look - track.look)
    track.place, track.seen, track.views = place, time, track.views + 1
