"""A simulated table, camera and scale, for a session with no hardware."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from grounding.live._conversation import with_values
from grounding.simulation import Block, arrange, remark, render
from sensors import Scene

BLOCKS = 5  # enough for requests to be ambiguous now and then
# Grams. Each block is of wood or of metal, whatever it looks like, so that only the scale can tell.
_WEIGHTS = ((20, 60), (180, 260))
_EXPOSURES = 4  # of each scene, with different noise, shown in turn instead of drawing each frame


@dataclass(frozen=True)
class _Layout:
    number: int
    blocks: list[Block]
    grams: list[float]
    pictures: list[np.ndarray]


class SimulatedTable:
    """A numbered series of scenes. The same seed gives the same series."""

    def __init__(self, seed: int, *, scale: bool = True) -> None:
        self._seed = seed
        self._scale = scale
        self._ticks = count()
        self._rng = np.random.default_rng(seed)
        self._layout = self._lay_out(0)

    def step(self, by: int) -> None:
        self._layout = self._lay_out(max(0, self._layout.number + by))

    def picture(self) -> np.ndarray:
        return self._layout.pictures[next(self._ticks) % _EXPOSURES]

    def weighed(self, scene: Scene) -> Scene:
        """The scene as if each block had been put on a scale."""
        layout = self._layout
        for block, grams in zip(layout.blocks, layout.grams, strict=True) if self._scale else ():
            if (found := scene.object_at(block.position)) is not None:
                scene = with_values(scene, found.id, {"weight": (grams,)})
        return scene

    def suggestion(self, scene: Scene) -> dict[str, str | None]:
        """Something true that one could say, and the id of the object that it is about."""
        blocks = self._layout.blocks
        saying = remark(self._rng, blocks)
        found = None if saying.target is None else scene.object_at(blocks[saying.target].position)
        return {"text": saying.text, "object": found.id if found else None}

    def _lay_out(self, number: int) -> _Layout:
        rng = np.random.default_rng([self._seed, number])
        blocks = arrange(rng, count=BLOCKS)
        materials = rng.permutation([0, 0, 0, 1, 1])
        grams = [float(rng.integers(*_WEIGHTS[material])) for material in materials]
        pictures = [render(blocks, seed=noise).rgb for noise in range(_EXPOSURES)]
        return _Layout(number, blocks, grams, pictures)
