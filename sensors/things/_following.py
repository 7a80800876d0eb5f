"""The `things` perceiver on a video: the models run in the background, when the table has changed.

Each frame is compared with the last one that the models saw. An object whose pixels differ from
that frame is left out at once, so the scene never holds a place that is out of date.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sensors._errors import InputError
from sensors._image import checked_rgb
from sensors._region_finder import checked_workspace, scene_of
from sensors._scene import Rectangle, Scene, SceneObject
from sensors._setup import Setup
from sensors.things._finding import find_things

_SIDE = 200  # pixels; frames are compared at this size, which averages the camera's noise away
_CHANGE = 18  # of 255, in some channel, after allowing for exposure
_MOVED = 0.08  # of an object's pixels; a shift by a tenth of its width changes about so many
_LEAST_PIXELS = 6  # at that size; a smaller change is no object
_STILL_S = 0.3  # a change is looked at when it has rested this long
_ARRIVING_S = 1.5  # a change that is still moving by then is a passer-by, and is not waited for
_RETRY_S = 5.0  # after a failure, such as a download's

Finder = Callable[[np.ndarray, Setup, Rectangle | None, list[SceneObject]], tuple[SceneObject, ...]]


@dataclass(frozen=True)
class _Look:
    """What the models found in one frame."""

    setup: Setup
    small: np.ndarray
    objects: tuple[SceneObject, ...]
    masks: list[np.ndarray]  # the size of `small`


class Follower:
    """Gives a scene for each frame within milliseconds. For one thread at a time."""

    def __init__(self, find: Finder = find_things, clock: Callable[[], float] = time.monotonic):
        self._find, self._clock = find, clock
        self._worker = ThreadPoolExecutor(1, "things")
        self._running: Future[_Look] | None = None
        self._look: _Look | None = None
        self._failure: tuple[float, InputError] | None = None
        self._rested = np.zeros((0, 0, 3), np.float32)  # each pixel as it was when it last moved
        self._moved_at: np.ndarray = np.zeros((0, 0))
        self._calm_at = clock()  # when nothing last differed from the look

    def see(self, rgb: np.ndarray, setup: Setup) -> Scene:
        """The objects that are still where the models found them. The scene `is_partial` while
        others may be there."""
        rgb, now = checked_rgb(rgb), self._clock()
        size = rgb.shape[1], rgb.shape[0]
        area = checked_workspace(setup, None, size)
        small = _reduced(rgb)
        is_still = self._note_motion(small, now)
        self._collect(now)

        look, kept = self._look, []
        is_due = is_partial = True
        if look and look.setup == setup and look.small.shape == small.shape:
            changed = _differences(small, look.small) & _watched(setup, area, size, small.shape)
            pairs = zip(look.objects, look.masks, strict=True)
            kept = [each for each, mask in pairs if changed[mask].mean() < _MOVED]
            is_whole = len(kept) == len(look.objects)
            if is_whole and changed.sum() < _LEAST_PIXELS:
                self._calm_at = now
            is_lasting = now - self._calm_at > _ARRIVING_S
            has_landed = (changed & is_still).sum() >= _LEAST_PIXELS
            is_resting = (changed & ~is_still).sum() < _LEAST_PIXELS
            is_due = (has_landed or not is_whole) and (is_resting or is_lasting)
            is_partial = has_landed or not is_whole or (self._calm_at < now and not is_lasting)
        if is_due and self._running is None and self._failure is None:
            self._running = self._worker.submit(self._looked, rgb.copy(), small, setup, area, kept)
        if self._failure and is_partial:
            raise self._failure[1]
        return replace(scene_of(kept, setup, size, area), is_partial=is_partial)

    def _note_motion(self, small: np.ndarray, now: float) -> np.ndarray:
        """Which pixels have rested."""
        if self._rested.shape != small.shape:
            self._rested, self._moved_at = small.copy(), np.full(small.shape[:2], -np.inf)
        moved = _differences(small, self._rested)
        self._rested[moved], self._moved_at[moved] = small[moved], now
        return now - self._moved_at >= _STILL_S

    def _collect(self, now: float) -> None:
        if self._failure and now - self._failure[0] > _RETRY_S:
            self._failure = None
        if self._running is not None and self._running.done():
            done, self._running = self._running, None
            try:
                self._look = done.result()
            except InputError as error:
                self._failure = now, error

    def _looked(
        self,
        rgb: np.ndarray,
        small: np.ndarray,
        setup: Setup,
        area: Rectangle | None,
        unmoved: list[SceneObject],
    ) -> _Look:
        found = self._find(rgb, setup, area, unmoved)
        objects = scene_of(found, setup, (rgb.shape[1], rgb.shape[0]), area).objects
        masks = [_mask(each, small.shape, small.shape[1] / rgb.shape[1]) for each in objects]
        return _Look(setup, small, objects, masks)


def _reduced(rgb: np.ndarray) -> np.ndarray:
    scale = _SIDE / max(rgb.shape[:2])
    size = [max(1, round(side * scale)) for side in rgb.shape[1::-1]]
    return cv2.resize(rgb, size, interpolation=cv2.INTER_AREA).astype(np.float32)


def _differences(picture: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """Where two pictures differ by more than the camera's exposure and white balance explain."""
    gains = np.median((earlier[::4, ::4] + 8) / (picture[::4, ::4] + 8), axis=(0, 1))
    red, green, blue = np.abs(picture * gains - earlier).transpose(2, 0, 1)
    return np.maximum(np.maximum(red, green), blue) > _CHANGE


def _watched(
    setup: Setup, area: Rectangle | None, size: tuple[int, int], shape: tuple[int, ...]
) -> np.ndarray:
    watched = np.zeros(shape[:2], np.uint8)
    for value, rectangles in ((1, [area or (0, 0, *size)]), (0, setup.ignore)):
        for each in rectangles:
            cv2.rectangle(watched, [round(n * shape[1] / size[0]) for n in each], value, -1)
    return watched.view(bool)


def _mask(thing: SceneObject, shape: tuple[int, ...], scale: float) -> np.ndarray:
    mask = np.zeros(shape[:2], np.uint8)
    corners = np.minimum(np.asarray(thing.polygon) * scale, (shape[1] - 1, shape[0] - 1))
    cv2.fillPoly(mask, [corners.clip(0).astype(np.int32)], [1])
    return mask.view(bool)
