"""A simulated table, camera, scale and arm, for a session with no hardware."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from grounding.listener import Step
from grounding.live._state import with_values
from grounding.simulation import Block, Look, after_each_put, arrange, remark, render, top_at
from sensors import Scene

BLOCKS = 5  # enough for requests to be ambiguous now and then
# Grams. Each block is of wood or of metal, whatever it looks like, so that only the scale can tell.
_WEIGHTS = ((20, 60), (180, 260))
_EXPOSURES = 4  # of each scene, with different noise, shown in turn instead of drawing each frame
_CARRY_S = 1.0  # for one put: slow enough for the eye, and for the tracker, to follow
_ARC = 0.08  # how high a carried block rises, as a share of the picture's height
_LOOK = Look()


class _Layout:
    """Blocks at rest."""

    def __init__(self, blocks: list[Block]) -> None:
        views = [render(blocks, seed=noise) for noise in range(_EXPOSURES)]
        self.blocks, self.view = blocks, views[0]
        self.pictures = [view.rgb for view in views]

    def id_of(self, scene: Scene, index: int) -> str | None:
        """The perceived object that a block is. Of a covered one, the lower part shows."""
        block = self.blocks[index]
        point: Sequence[float] = block.position
        if top_at(self.blocks, block.foot, _LOOK) is not block:
            if not len(shown := np.argwhere(self.view.labels == index + 1)):
                return None
            point = block.position[0], shown[len(shown) * 3 // 4][0]
        found = scene.object_at(point)
        return found.id if found else None


@dataclass(frozen=True)
class _Motion:
    """The table before and after each put of a request."""

    began: float
    stages: list[list[Block]]

    @property
    def progress(self) -> float:
        """The puts that are done, with a share of the one under way."""
        return min((time.monotonic() - self.began) / _CARRY_S, len(self.stages) - 1)


class SimulatedTable:
    """A numbered series of scenes. The same seed gives the same series."""

    rests_from: float  # when the arm's work ends or ended, on the `time.monotonic` clock
    _layout: _Layout

    def __init__(self, seed: int, *, scale: bool = True) -> None:
        self._seed = seed
        self._scale = scale
        self._ticks = count()
        self._rng = np.random.default_rng(seed)
        self._motion: _Motion | None = None
        self._lay_out(0)

    def step(self, by: int) -> None:
        self._lay_out(max(0, self._number + by))

    def picture(self) -> np.ndarray:
        tick, motion = next(self._ticks), self._motion
        if motion is None or (progress := motion.progress) == len(motion.stages) - 1:
            return self._layout.pictures[tick % _EXPOSURES]
        before, after = motion.stages[int(progress) :][:2]
        blocks = [_on_the_way(a, b, progress % 1) for a, b in zip(before, after, strict=True)]
        return render(blocks, seed=tick).rgb

    def carry_out(self, steps: Sequence[Step], scene: Scene) -> None:
        """Begin the puts among these steps, or none of them. Other steps leave the table alone."""
        stages = after_each_put(self._layout.view, scene, steps, _LOOK)
        after = _Layout(stages[-1])
        self._motion = _Motion(time.monotonic(), stages)
        self._layout, self.rests_from = after, self._motion.began + _CARRY_S * (len(stages) - 1)

    def stop(self) -> None:
        """A block that is being carried goes back to where it was."""
        if (motion := self._motion) and time.monotonic() < self.rests_from:
            self._rest(motion.stages[int(motion.progress)])

    def weighed(self, scene: Scene) -> Scene:
        """The scene as if each block had been put on a scale."""
        layout = self._layout
        for index, grams in enumerate(self._grams if self._scale else ()):
            scene = with_values(scene, layout.id_of(scene, index), {"weight": (grams,)})
        return scene

    def suggestion(self, scene: Scene) -> dict[str, str | None]:
        """Something true that one could say, and the id of the object that it is about."""
        layout = self._layout
        saying = remark(self._rng, layout.blocks)
        found = None if saying.target is None else layout.id_of(scene, saying.target)
        return {"text": saying.text, "object": found}

    def _lay_out(self, number: int) -> None:
        rng = np.random.default_rng([self._seed, number])
        blocks = arrange(rng, count=BLOCKS)
        materials = rng.permutation([0, 0, 0, 1, 1])
        self._number = number
        self._grams = [float(rng.integers(*_WEIGHTS[material])) for material in materials]
        self._rest(blocks)

    def _rest(self, blocks: list[Block]) -> None:
        self._layout, self._motion = _Layout(blocks), None
        self.rests_from = time.monotonic()


def _on_the_way(before: Block, after: Block, share: float) -> Block:
    if before is after:
        return before
    eased = (1 - math.cos(math.pi * share)) / 2
    x, y = (a + eased * (b - a) for a, b in zip(before.position, after.position, strict=True))
    height = _LOOK.resolution[1]
    y -= _ARC * height * math.sin(math.pi * share)
    return replace(before, position=(x, y), level=BLOCKS, rise=height)  # in front of all others
