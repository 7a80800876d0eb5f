"""The steps of one request, worked out on the table as it was last seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Literal

import numpy as np

from grounding.robot._actions import Observation, Refusal, trusted_transform
from grounding.robot._moves import Move, check_move
from grounding.robot._settings import RobotSettings
from grounding.robot._table import Point, Thing, found_again, place_of, things_of
from sensors import Scene, SceneObject

if TYPE_CHECKING:
    from grounding.listener import Resolution

_ROOMY = 5.0  # times an object's area; on a tray that large it goes where asked, not to the middle


@dataclass(frozen=True, slots=True)
class _Step:
    action: Literal["pick", "put", "point"]
    object: str
    to: Point | None = None  # mm; from the centre of `onto`, if that is given
    onto: str | None = None


class Plan:
    """Every step that is left has been checked, or else a Refusal was raised."""

    things: list[Thing]  # the table after the steps that are done
    moves: list[Move]  # those that are left
    _after_next: list[Thing]

    def __init__(
        self,
        resolution: Resolution,
        seen: Observation,
        known: Sequence[Thing],
        settings: RobotSettings,
    ) -> None:
        self._settings, self._setup = settings, seen.setup
        transform = trusted_transform(seen, settings)
        things = things_of(seen.scene.objects, transform)
        self._steps = _steps_of(resolution, {each.id: each for each in things}, transform)
        self.done = 0
        self._rehearse(found_again(known, things, keep_ids=False))

    def __len__(self) -> int:
        return len(self._steps)

    @property
    def things_if_cut_short(self) -> list[Thing]:
        """The table during the next step, with its object both where it was and where it goes."""
        return list(dict.fromkeys([*self.things, *self._after_next]))

    def step_done(self) -> None:
        self.things, self.moves, self.done = self._after_next, self.moves[1:], self.done + 1

    def look_again(self, seen: Observation) -> None:
        """Find the objects in a new picture, and work out the steps that are left."""
        if seen.setup != self._setup:
            raise Refusal("the set-up has changed")
        things = things_of(seen.scene.objects, trusted_transform(seen, self._settings))
        self._rehearse(found_again(self.things, things, keep_ids=True))

    def _rehearse(self, things: list[Thing]) -> None:
        """Take this as the table, if all the steps that are left can be done on it."""
        table, moves, tables = {each.id: each for each in things}, [], []
        for number in range(self.done, len(self)):
            try:
                moves.append(self._carry_out(number, table))
            except Refusal as refusal:
                if len(self) == 1:
                    raise
                raise Refusal(f"in step {number + 1} of {len(self)}, {refusal}") from None
            tables.append(list(table.values()))
        self.things, self._after_next, self.moves = things, tables[0], moves

    def _carry_out(self, number: int, table: dict[str, Thing]) -> Move:
        """Change the table as this step would."""
        step, earlier, settings = self._steps[number], self._steps[:number], self._settings
        if (thing := table.get(step.object)) is None:
            raise Refusal("the object is gone")
        move = Move(step.action, thing.place, thing.level)
        if step.action != "point":
            del table[thing.id]
            if any(each.covers(thing) for each in table.values()):
                raise Refusal("something stands on the object")
            if settings.pick and not settings.place and any(s.action == "pick" for s in earlier):
                raise Refusal("the gripper is still full, since the settings have no place lines")
        tallest = max((each.level + 1 for each in table.values()), default=0)
        if step.to is not None:
            check_move(replace(move, to=thing.place), tallest, settings)  # can it put at all?
            placed = {each.object for each in earlier if each.action == "put"}
            thing = _set_down(thing, step.to, step.onto, table, placed)
            move = replace(move, to=thing.place, to_level=thing.level)
            table[thing.id] = thing
        check_move(move, tallest, settings)
        return move


def scene_of(resolution: Resolution) -> Scene:
    """The objects as far as an answer tells of them."""
    return Scene(
        tuple(
            SceneObject(id=each.id, centroid=each.centroid, box=getattr(each, "box", None))
            for each in resolution.ranking
        )
    )


def _steps_of(
    resolution: Resolution, things: dict[str, Thing], transform: np.ndarray
) -> list[_Step]:
    pixels = {each.id: each.centroid for each in resolution.ranking}

    def located(id_: str) -> Thing:
        if pixels.get(id_) is None:
            raise Refusal("the object has no position")
        if id_ not in things:
            raise Refusal("the object is not on the calibrated table")
        return things[id_]

    if not getattr(resolution, "steps", None):  # an answer that a user's program put together
        if getattr(resolution, "referents", None):
            raise Refusal("the request asks for no action")
        return [_Step("pick", located(resolution.ranking[0].id).id)]
    steps = []
    for step, following in zip_longest(resolution.steps, resolution.steps[1:]):
        thing, goal = located(step.object), step.destination
        if step.action != "put":
            # A put does its own gripping, and a pick would carry the object off.
            if not (following and (following.action, following.object) == ("put", thing.id)):
                steps.append(_Step(step.action, thing.id))
        elif goal is None or (to := place_of(goal.point, transform)) is None:
            raise Refusal("the destination is not on the calibrated table")
        elif goal.object is None:
            steps.append(_Step("put", thing.id, to))
        else:
            base = located(goal.object)
            is_roomy = base.area > _ROOMY * thing.area and replace(thing, place=to).overlaps(base)
            shift = (to[0] - base.place[0], to[1] - base.place[1]) if is_roomy else (0.0, 0.0)
            steps.append(_Step("put", thing.id, shift, base.id))
    return steps


def _set_down(
    thing: Thing, to: Point, onto: str | None, table: dict[str, Thing], placed: set[str]
) -> Thing:
    """The object at its destination. It may go on top of those that this request has `placed`."""
    if onto is None:
        thing = replace(thing, place=to, level=0)
        if any(thing.overlaps(each) for each in table.values()):
            raise Refusal("the place is taken")
        return thing
    if onto == thing.id:
        raise Refusal("an object cannot go on itself")
    if (base := table.get(onto)) is None:
        raise Refusal("the object that it should go on is gone")
    thing = replace(thing, place=(round(base.place[0] + to[0], 2), round(base.place[1] + to[1], 2)))
    above = [
        each
        for each in table.values()
        if each.level > base.level or (each.level == base.level and each.lies_within(base))
        if each.overlaps(thing)
    ]
    if any(each.id not in placed or not each.covers(base) for each in above):
        raise Refusal("the place is taken")
    return replace(thing, level=max(each.level for each in (base, *above)) + 1)
