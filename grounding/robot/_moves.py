"""One step in the robot's own terms, and whether its settings allow it.

A move's numbers are all of a request that goes any further toward the port.
"""

from dataclasses import dataclass
from typing import Literal

from grounding.robot._actions import Refusal
from grounding.robot._gcode import coordinates
from grounding.robot._settings import WAIT, RobotSettings
from grounding.robot._table import Point


@dataclass(frozen=True, slots=True)
class Move:
    """Places are in millimetres. A level is the number of objects underneath."""

    action: Literal["pick", "put", "point"]
    place: Point
    level: int = 0
    to: Point | None = None
    to_level: int = 0

    def __str__(self) -> str:
        where = "({:.1f}, {:.1f}) mm".format(*self.place)
        return where if self.to is None else "{}, then ({:.1f}, {:.1f}) mm".format(where, *self.to)


def gcode(move: Move, settings: RobotSettings) -> tuple[str, ...]:
    """The lines that carry out a move, and wait for its end."""
    if move.action == "pick":
        return settings.gcode(*move.place)
    if move.to is None:
        return (*settings.approach(*move.place), WAIT)
    put = settings.put
    assert put is not None

    def visit(place: Point, level: int, lines: tuple[str, ...]) -> list[str]:
        over = settings.move_to(x=place[0] + put.offset[0], y=place[1] + put.offset[1])
        if put.z is None or settings.travel_z is None:
            return [over, WAIT, *lines]
        down = settings.move_to(z=put.z + level * settings.block_height)
        return [over, down, WAIT, *lines, settings.move_to(z=settings.travel_z)]

    return (
        *settings.setting_out,
        *visit(move.place, move.level, put.grip),
        *visit(move.to, move.to_level, put.release),
        *([settings.move_to(x=put.park[0], y=put.park[1])] if put.park else []),
        WAIT,
    )


def check_move(move: Move, tallest: int, settings: RobotSettings) -> None:
    """Refuse what the robot cannot do. `tallest` counts the objects in the highest other stack."""
    if move.action == "pick" and move.level and (settings.pick or settings.protocol == "json"):
        raise Refusal("the object is on a stack, and a pick reaches down to the table")
    if move.to is not None:
        _check_put(move, tallest, settings)
    if settings.limits is None:
        return
    if settings.protocol == "grbl":
        visited = list(coordinates(gcode(move, settings)))
    else:
        visited = [*zip("xy", move.place, strict=True), *zip("xy", move.to or (), strict=False)]
        if move.to and settings.limits.z:
            visited += [("z", n * settings.block_height) for n in (move.level, move.to_level)]
    for axis, value in visited:
        if breach := settings.limits.breach(axis, value):
            raise Refusal(breach)


def _check_put(move: Move, tallest: int, settings: RobotSettings) -> None:
    put = settings.put
    if put is None:
        raise Refusal("this robot cannot put things down; its settings have no [put] table")
    if put.block_height is None:
        if move.to_level:
            raise Refusal("this robot cannot stack; its [put] settings have no block_height")
    elif put.z is not None and settings.travel_z is not None:
        needed = put.z + max(tallest, move.level) * put.block_height
        if needed > settings.travel_z:
            raise Refusal(f"a stack is too tall to carry over; it needs travel_z = {needed:g}")
