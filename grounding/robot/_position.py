"""Whether the origin is known or lost.

A controller counts steps from wherever the tool stood when it started. The origin is known while
that count is unbroken, and can be known across a break only if the tool stood on it.
"""

import math
from contextlib import suppress

from grounding._errors import InputError
from grounding.robot._memory import ZERO, Memory, Point, Record

_SAME_PLACE = 0.05  # mm; reports are rounded to whole steps
_ALARM = "an alarm stopped the machine, which may have skipped steps"


def _same(a: Point, b: Point) -> bool:
    return math.dist(a, b) <= _SAME_PLACE


def _minus(a: Point, b: Point) -> Point:
    return round(a[0] - b[0], 3), round(a[1] - b[1], 3), round(a[2] - b[2], 3)


def written(point: Point) -> str:
    return "({:g}, {:g}, {:g}) mm".format(*(round(value, 1) + 0.0 for value in point))


class Position:
    """Follows one connection. `why_lost` is None while the origin is known."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._record = self._saved = memory.read()
        self.why_lost: str | None = "the controller has not yet said where it is"
        self._must_judge = True  # the count may have been broken
        self._reported: Point | None = None  # the last machine position, moving or not
        self._is_locked = self._after_alarm = self._went_unheard = False

    @property
    def origin(self) -> Point:
        """In machine coordinates."""
        return self._record.origin

    @property
    def tool(self) -> Point | None:
        """From the origin, if the tool stands at a known place."""
        return None if self.why_lost else self._record.tool

    def set_out(self) -> None:
        """Call before a move, so that a crash counts as lost. Raises InputError if it cannot."""
        moving = self._record.model_copy(update={"tool": None})
        self._save(moving)
        self._record = moving

    def moving(self, machine: Point | None) -> None:
        self._reported = machine or self._reported
        if not self._must_judge:
            self._keep(tool=None)

    def arrived(self) -> None:
        """The controller has acknowledged the end of a move, so it did not restart during it."""
        self._reported = None

    def went_unheard(self) -> None:
        self._went_unheard = self._record.tool is None

    def interrupted(self, why: str) -> None:
        """The count may have been broken, which the next report will show."""
        if not self.why_lost:
            self.why_lost, self._must_judge = why, True

    def alarmed(self) -> None:
        """An alarm cuts the steps off without braking."""
        self._after_alarm = True
        if not self.why_lost and not (self._record.tool and _same(self._record.tool, ZERO)):
            self.lose(_ALARM)

    def lose(self, why: str) -> None:
        self.why_lost, self._must_judge = why, False
        self._keep(tool=None)

    def restore(self, machine: Point, origin: Point, stored_offset: Point) -> None:
        """After homing, or on the user's word."""
        self.why_lost, self._reported = None, machine
        self._must_judge = self._after_alarm = self._went_unheard = False
        self._keep(tool=_minus(machine, origin), origin=origin, stored_offset=stored_offset)

    def standing(
        self, machine: Point, stored_offset: Point, offset: Point, *, locked: bool
    ) -> None:
        """The tool stands still. `offset` is `stored_offset` and the temporary ones together."""
        has_jumped = self._reported is not None and not _same(machine, self._reported)
        if machine == ZERO and (has_jumped or self._went_unheard):
            self.interrupted("the board restarted")  # and its banner was lost on the way
        if locked and not self._is_locked:
            self.alarmed()
        if self._after_alarm and has_jumped and not self.why_lost:
            self.lose(_ALARM)
        self._is_locked = locked
        if self._must_judge:
            self._judge(machine, stored_offset, offset)
        if not self.why_lost:
            self.restore(machine, self.origin, stored_offset)

    def _judge(self, machine: Point, stored_offset: Point, offset: Point) -> None:
        left = self._record
        self._must_judge = False
        has_counted_on = machine != ZERO  # as a board does that its port does not restart
        if left.tool is None:
            self.lose("the tool was last seen moving, or was lost already")
        elif has_counted_on and self._is_locked:
            self.lose(_ALARM)
        elif (
            has_counted_on
            and _same(_minus(machine, left.origin), left.tool)
            and _same(stored_offset, left.stored_offset)
        ):
            self.why_lost = None
        elif not _same(left.tool, ZERO) or (has_counted_on and not _same(left.origin, ZERO)):
            self.lose(f"the tool was left at {written(left.tool)}, and the board has lost count")
        elif not _same(offset, ZERO):  # not recorded, since clearing the offset mends it
            self.why_lost = (
                f"the controller holds a work offset of {written(offset)}, "
                "which is only right after homing"
            )
        else:
            self.restore(machine, ZERO, stored_offset)

    def _keep(self, **changes: Point | None) -> None:
        self._record = self._record.model_copy(update=changes)
        with suppress(InputError):  # `set_out` will refuse the next move, and say why
            self._save(self._record)

    def _save(self, record: Record) -> None:
        if record != self._saved:
            self._memory.write(record)
            self._saved = record
