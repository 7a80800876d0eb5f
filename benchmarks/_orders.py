"""Model-written things to say about a simulated table, each with what must be true afterwards."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.random import Generator

from grounding.simulation import COLORS, Block, Look, stands
from grounding.simulation._blocks import DIRECTIONS, pick
from grounding.simulation._solids import figure

MM_PER_PIXEL = 0.5  # across the picture
_NOUNS = {
    "cube": ("cube", "box"),
    "sphere": ("ball", "sphere"),
    "cone": ("cone",),
    "rectangle": ("bar", "rectangle"),
}
_PUTS = (
    "put {a} {where}",
    "Put {a} {where}.",
    "move {a} {where}",
    "place {a} {where}, please",
    "pick up {a} and put it {where}",
    "take {a} and set it down {where}",
    "could you put {a} {where}?",
    "grab {a}, then place it {where}",
    "{a} goes {where}",
    "I'd like you to move {a} {where}",
    "put {other}, no wait, {a} {where}",
    "um, please put {a} {where}, thanks",
)
_SIDES = {
    "left of": ("to the left of", "left of", "on the left side of"),
    "right of": ("to the right of", "just right of"),
    "above": ("behind",),
    "below": ("in front of",),
}
_REGIONS = {
    "in the top left corner": (0, 0),
    "in the top right corner": (1, 0),
    "in the bottom left corner": (0, 1),
    "in the lower right corner": (1, 1),
    "in the middle of the table": (0.5, 0.5),
    "in the centre": (0.5, 0.5),
}
_STILL = {
    "prohibition": (
        "don't touch {a}",
        "do not put {a} on {b}",
        "leave {a} alone",
        "never move {a}",
        "please don't pick up {a}",
        "{a} should stay where it is",
        "no, don't put {a} next to {b}",
        "stop",
        "wait, stop moving {a}",
        "you must not take {a}",
        "keep away from {a}",
        "leave {a} where it is",
    ),
    "chat": (
        "hello there",
        "thanks, that was great",
        "what time is it?",
        "is there a {color} one?",
        "how many are {color}?",
        "where is {a}?",
        "I like {a}",
        "my car is {color}",
        "hmm, let me think",
        "is {a} next to {b}?",
        "I put {a} there yesterday",
        "nice weather today",
    ),
    "absent": (
        "pass me the scissors",
        "pick up the {color} screwdriver",
        "put the purple one on {b}",
        "put {a} on the purple one",
        "take {missing}",
        "put {missing} next to {b}",
        "move {a} to the left of {missing}",
        "put {a} in the bowl",
        "hand me the black cube",
        "put the banana on {b}",
        "grab the {color} mug",
        "put {a} on {b}, then take the pink ball",
    ),
}
STILL_KINDS = tuple(_STILL)

Check = Callable[[Sequence[Block]], bool]


@dataclass(frozen=True)
class Order:
    """`checks` holds, for each block that is to move, a test of the table afterwards."""

    kind: str
    text: str
    checks: dict[int, Check]


class Speaker:
    """Says things that a person who sees these blocks would take one way only."""

    def __init__(self, rng: Generator, blocks: Sequence[Block], look: Look) -> None:
        self._rng, self._blocks, self._look = rng, blocks, look
        self._widths = [float(np.ptp(figure(b, look).outline, axis=0).max()) for b in blocks]

    def put(self, kind: str) -> Order | None:
        """None if this table has no room for the one that was drawn, or it holds already."""
        a, b, c, d = self._rng.permutation(len(self._blocks))[:4].tolist()
        if kind == "two steps":
            first, second = self._on(a, b, b), self._on(c, d, d)
            if not (first and second):
                return None
            text = f"put {self.name(a)} {first[0]}, then put {self.name(c)} {second[0]}"
            return Order(kind, text, {a: first[1], c: second[1]})
        if not (found := PLACES[kind](self, a, b, c)) or found[1](self._blocks):
            return None
        text = pick(self._rng, _PUTS).format(a=self.name(a), other=self.name(d), where=found[0])
        return Order(kind, text, {a: found[1]})

    def still(self, kind: str, number: int) -> Order:
        a, b = self._rng.permutation(len(self._blocks))[:2].tolist()
        present = {(each.color, each.shape) for each in self._blocks}
        color, shape = pick(
            self._rng, [(c, s) for c in COLORS for s in _NOUNS if (c, s) not in present]
        )
        text = _STILL[kind][number % len(_STILL[kind])].format(
            a=self.name(a),
            b=self.name(b),
            color=self._blocks[a].color,
            missing=f"the {color} {_NOUNS[shape][0]}",
        )
        return Order(kind, text, {})

    def name(self, index: int) -> str:
        """One of the shortest descriptions that fit this block alone."""
        block, others = self._blocks[index], [b for i, b in enumerate(self._blocks) if i != index]
        for length in 1, 2, 3:
            fitting = [
                words
                for words in combinations(block.words, length)
                if words != (block.size,) and not any(set(words) <= set(o.words) for o in others)
            ]
            if fitting:
                break
        words = pick(self._rng, fitting)
        noun = pick(self._rng, _NOUNS[block.shape] if block.shape in words else ("one", "block"))
        if noun == "box" and any(
            set(words) <= {*o.words, "cube"} for o in others if o.shape == "rectangle"
        ):
            noun = "cube"  # a bar is a box too
        return " ".join(["the", *(word for word in words if word != block.shape), noun])

    def _is_free(self, a: int, place: Sequence[float], *apart_from: int) -> bool:
        half = self._widths[a] / 2
        inside = all(
            half <= v <= side - half for v, side in zip(place, self._look.resolution, strict=True)
        )
        return inside and all(
            math.dist(place, each.position) > half + self._widths[i] / 2
            for i, each in enumerate(self._blocks)
            if i not in (a, *apart_from)
        )

    def _beside(self, a: int, b: int, degrees: float) -> np.ndarray:
        angle, reach = math.radians(degrees), 0.6 * (self._widths[a] + self._widths[b])
        return self._blocks[b].position + reach * np.array([math.cos(angle), -math.sin(angle)])

    def _is_near(self, after: Sequence[Block], a: int, b: int) -> bool:
        """On the table, with a gap of less than the two's mean width."""
        apart = math.dist(after[a].position, after[b].position)
        return not after[a].level and apart < self._widths[a] + self._widths[b]

    def _on(self, a: int, b: int, _: int) -> tuple[str, Check] | None:
        if self._blocks[b].shape not in ("cube", "rectangle"):
            return None
        where = f"{pick(self._rng, ('on', 'on top of', 'onto'))} {self.name(b)}"
        return where, lambda after: after[a].level == 1 and after[a].foot == after[b].foot

    def _next_to(self, a: int, b: int, _: int) -> tuple[str, Check] | None:
        if not any(self._is_free(a, self._beside(a, b, each), b) for each in DIRECTIONS.values()):
            return None
        where = f"{pick(self._rng, ('next to', 'beside', 'near', 'close to'))} {self.name(b)}"
        return where, lambda after: self._is_near(after, a, b)

    def _side(self, a: int, b: int, _: int) -> tuple[str, Check] | None:
        side = pick(self._rng, list(_SIDES))
        if not self._is_free(a, self._beside(a, b, DIRECTIONS[side]), b):
            return None
        return (
            f"{pick(self._rng, _SIDES[side])} {self.name(b)}",
            lambda after: (
                self._is_near(after, a, b) and stands(side, after[a].position, after[b].position)
            ),
        )

    def _between(self, a: int, b: int, c: int) -> tuple[str, Check] | None:
        ends = self._blocks[b].position, self._blocks[c].position
        middle, reach = np.mean(ends, axis=0), math.dist(*ends) / 4
        if not self._is_free(a, middle):
            return None
        return (
            f"between {self.name(b)} and {self.name(c)}",
            lambda after: not after[a].level and math.dist(after[a].position, middle) < reach,
        )

    def _region(self, a: int, *_: int) -> tuple[str, Check] | None:
        where, size = pick(self._rng, list(_REGIONS)), np.array(self._look.resolution)
        centre = (1 / 6 + np.array(_REGIONS[where]) * 2 / 3) * size  # of a ninth of the picture
        if not self._is_free(a, centre):
            return None
        return where, lambda after: bool(
            not after[a].level and (np.abs(after[a].position - centre) <= size / 6).all()
        )

    def _distance(self, a: int, *_: int) -> tuple[str, Check] | None:
        cm, way = pick(self._rng, (3, 5, 8)), pick(self._rng, ("left", "right"))
        shift = (10 if way == "right" else -10) * cm / MM_PER_PIXEL
        goal = np.add(self._blocks[a].position, (shift, 0))
        if not self._is_free(a, goal):
            return None
        return (
            f"{cm} cm to the {way}",
            lambda after: math.dist(after[a].position, goal) * MM_PER_PIXEL < 5,
        )


PLACES: dict[str, Callable[[Speaker, int, int, int], tuple[str, Check] | None]] = {
    "on": Speaker._on,
    "next to": Speaker._next_to,
    "a side": Speaker._side,
    "between": Speaker._between,
    "a region": Speaker._region,
    "a distance": Speaker._distance,
}
PUT_KINDS = (*PLACES, "two steps")
