"""Instructions from pixels to the place where a simulated machine truly leaves the blocks.

Each table is rendered, perceived and spoken of. The real robot code drives a simulated GRBL, whose
gripper takes the block under the tool's true position if the tool is at that block's level.
"""

import argparse
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from benchmarks._orders import MM_PER_PIXEL, PUT_KINDS, STILL_KINDS, Order, Speaker
from grounding import Lexicon
from grounding.robot import Observation
from grounding.simulation import Block, Look, arrange, render, set_down, top_at
from sensors import Scene, Setup, perceive
from sensors.devices import Frame
from tests.grounding.robot.bench import Bench

_TABLE_Z, _BLOCK_HEIGHT = -80, 20  # mm; the gripper gives enough to suit both sizes of block
_MACHINE = {
    "limits": {"x": (0, 420), "y": (0, 620), "z": (_TABLE_Z, 0)},
    "feed": 12000,
    "travel_z": 0,
    "pick": [f"G1 Z{_TABLE_Z}", "M3", "G1 Z0"],
    "put": {"grip": ["M3"], "release": ["M5"], "z": _TABLE_Z, "block_height": _BLOCK_HEIGHT},
}


class Table:
    """The blocks, a calibrated camera, and the gripper."""

    def __init__(self, blocks: list[Block], look: Look) -> None:
        self.blocks, self.mishaps, self._look = list(blocks), 0, look
        self._held: int | None = None
        down = MM_PER_PIXEL / math.sin(math.radians(look.elevation))
        transform = [[MM_PER_PIXEL, 0, 0], [0, -down, down * look.resolution[1]], [0, 0, 1]]
        self.setup = Setup(size=look.resolution, table_transform=np.array(transform))
        self._to_pixels = np.linalg.inv(transform)
        self._seen = lru_cache(1)(self._perceive)

    def look(self) -> Observation:
        rgb, scene = self._seen(tuple(self.blocks))
        return Observation(Frame(rgb), scene, self.setup)

    def gripper(self, on: bool, position: tuple[float, float, float]) -> None:
        place = (self._to_pixels @ (*position[:2], 1))[:2]
        level = (position[2] - _TABLE_Z) / _BLOCK_HEIGHT
        if on:
            top = top_at(self.blocks, place, self._look)
            self._held = self.blocks.index(top) if top and top.level == level else None
            self.mishaps += self._held is None
        elif (held := self._held) is not None:
            others = [each for index, each in enumerate(self.blocks) if index != held]
            self.blocks[held] = set_down(self.blocks[held], place, others, self._look)
            self.mishaps += self.blocks[held].level != level
            self._held = None

    def _perceive(self, blocks: tuple[Block, ...]) -> tuple[np.ndarray, Scene]:
        rgb = render(blocks, self._look).rgb
        return rgb, perceive(rgb, self.setup)


@dataclass(frozen=True)
class Trial:
    order: Order
    is_right: bool
    moved: bool
    note: str


def attempt(order: Order, blocks: list[Block], look: Look) -> Trial:
    table = Table(blocks, look)
    answer = Lexicon.builtin().resolve(table.look().scene, order.text)
    with Bench(**_MACHINE) as bench:
        bench.machine.gripper, bench.machine.acceleration = table.gripper, 1000
        robot = bench.start_session()
        robot.arm()
        seen = table.look()
        robot.act(answer, seen.frame, seen.setup, scene=seen.scene, look=table.look)
        while (last := robot.to_dict()["last"])["outcome"] == "started":
            bench.wait(1)
        bench.wait(1)
        moved, after = bool(bench.machine.path), list(table.blocks)
    as_asked = all(
        order.checks[index](after) if index in order.checks else after[index] == block
        for index, block in enumerate(blocks)
    )
    is_right = as_asked and not table.mishaps and moved == bool(order.checks)
    steps = [step.to_dict() for step in answer.steps]
    note = f"{answer.status}: {answer.reason or answer.question or steps}. {last['reason']}"
    return Trial(order, is_right, moved, note)


def tables(count: int, seed: int, random_looks: bool) -> Iterator[tuple[Order, list[Block], Look]]:
    """`count` instructions, then as many things that ask for no move, each of a new table."""
    for number in range(2 * count):
        rng, order = np.random.default_rng([seed, number]), None
        while order is None:
            look = Look.random(rng) if random_looks else Look()
            blocks = arrange(rng, look, int(rng.integers(4, 7)))
            speaker = Speaker(rng, blocks, look)
            if number < count:
                order = speaker.put(PUT_KINDS[number % len(PUT_KINDS)])
            else:
                turn, kind = divmod(number - count, len(STILL_KINDS))
                order = speaker.still(STILL_KINDS[kind], turn)
        yield order, blocks, look


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--random-looks", action="store_true", help="Other tables and cameras.")
    options = parser.parse_args()
    trials = [attempt(*each) for each in tables(options.count, options.seed, options.random_looks)]
    for each in trials:
        if not each.is_right:
            print(f"{'MOVED' if each.moved else 'still'}  {each.order.text!r}\n       {each.note}")
    totals = Counter(each.order.kind for each in trials)
    right = Counter(each.order.kind for each in trials if each.is_right)
    for title, kinds in ("carried out", PUT_KINDS), ("moved nothing", STILL_KINDS):
        by_kind = ", ".join(f"{kind} {right[kind]}/{totals[kind]}" for kind in kinds)
        print(f"Simulated, {title}: {sum(right[k] for k in kinds)} of {options.count} ({by_kind})")
    print(f"Wrong moves: {sum(each.moved and not each.is_right for each in trials)}")


if __name__ == "__main__":
    main()
