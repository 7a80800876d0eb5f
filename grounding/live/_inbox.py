"""Pictures that a program hands in, for a session that has no source."""

import threading
from dataclasses import replace
from typing import Any

import numpy as np

from grounding._errors import InputError
from grounding._inputs import Picture, as_rgb, as_scene
from grounding.live._refusals import NotNow
from grounding.live._sight import Sight
from sensors import Scene, Setup, Tracker

_BETWEEN_S = 0.1  # what the tracker is told: pictures come in turn, however long the pauses are


class Inbox:
    """It holds the last picture or scene. Without a tracker, ids are those of `perceive`."""

    def __init__(self, setup: Setup, tracker: Tracker | None) -> None:
        self._setup, self._tracker = setup, tracker
        self._sight: Sight | None = None
        self._turn = threading.RLock()
        self._changed = threading.Condition()

    @property
    def setup(self) -> Setup:
        return self._setup

    @setup.setter
    def setup(self, setup: Setup) -> None:
        with self._turn:
            self._setup = setup
            if self._sight is not None and self._sight.rgb is not None:
                self._see(self._sight.rgb)

    def show(self, picture: Scene | Picture) -> Sight:
        """One that is refused still ends the one before: the table may have changed since."""
        with self._turn:
            sight = self._see(picture)
        if sight.problem:
            raise InputError(sight.problem)
        return sight

    def look(self, after: int = -1, timeout: float = 1.0) -> Sight | None:
        with self._changed:
            self._changed.wait_for(lambda: self._sight and self._sight.index > after, timeout)
            return self._sight

    def fresh(self) -> Sight | None:
        return self._sight

    def step(self, by: int) -> None:
        raise NotNow("this session has no source to step through; send it the next picture")

    def to_dict(self) -> dict[str, Any]:
        sight = self._sight
        return {
            "name": "uploads",
            "kind": "uploads",
            "state": "ok" if sight else "waiting",
            "message": "" if sight else "Send one to /api/picture.",
            "problem": sight and sight.problem,
        }

    def close(self) -> None:
        """Nothing is held open."""

    def _see(self, picture: Scene | Picture) -> Sight:
        index = 0 if self._sight is None else self._sight.index + 1
        sight = Sight(index, Scene(), self._setup, None, given=isinstance(picture, Scene))
        try:
            if not isinstance(picture, Scene):
                picture = np.array(as_rgb(picture))  # a copy: the caller may reuse its buffer
                sight = replace(sight, rgb=picture)
            scene = as_scene(picture, self._setup)
            if self._tracker is not None:
                scene = self._tracker.update(scene, index * _BETWEEN_S)
            sight = replace(sight, scene=scene)
        except InputError as error:
            sight = replace(sight, problem=str(error))
        with self._changed:
            self._sight = sight
            self._changed.notify_all()
        return sight
