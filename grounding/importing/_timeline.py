"""Which frame of a stream each remark was said of."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from grounding._errors import InputError
from grounding.importing._remark import Remark

ROUNDING_S = 0.001  # transcripts and containers both round their times to milliseconds
OVERHANG_S = 1.0  # talk may begin this long before the first frame, or after the last one ends

Frame = TypeVar("Frame")


def frames_spoken_of(
    frames: Iterable[tuple[float, Frame]], remarks: Sequence[Remark]
) -> Iterator[tuple[float, Frame, list[int]]]:
    """The frames on show in the middle of remarks, with those remarks' indices.

    The stream is read once, and only two frames are held.
    """
    for remark in remarks:
        if remark.start is None:
            raise InputError(f"{remark.place}: a time is needed to find the frame")
        if remark.end is not None and remark.end < remark.start:
            raise InputError(f"{remark.place}: it ends before it starts")
    starts = [remark.start or 0.0 for remark in remarks]
    middles = [
        s if r.end is None else (s + r.end) / 2 for s, r in zip(starts, remarks, strict=True)
    ]
    waiting = deque(sorted(range(len(remarks)), key=middles.__getitem__))

    def refuse(index: int, where: str) -> InputError:
        return InputError(
            f"{remarks[index].place}: {starts[index]:g} s is {where}; "
            "--offset shifts the transcript's times, and --time-unit ms says that a table's are "
            "milliseconds"
        )

    shown: tuple[float, Frame] | None = None
    interval = 0.0
    for time, frame in frames:
        if not waiting:
            return
        if shown is None:
            if middles[waiting[0]] < time - OVERHANG_S:
                raise refuse(waiting[0], f"before the first frame, at {time:g} s")
        else:
            due = []
            while waiting and middles[waiting[0]] < time - ROUNDING_S:
                due.append(waiting.popleft())
            if due:
                yield *shown, due
            interval = time - shown[0]
        shown = time, frame
    if shown is None:
        raise InputError("the source has no frames")
    for index in waiting:
        if starts[index] > shown[0] + interval + OVERHANG_S:
            raise refuse(index, f"after the last frame, at {shown[0]:g} s")
    if waiting:
        yield *shown, list(waiting)


def spaced(
    frames: Iterable[tuple[float, Frame]], every: float
) -> Iterator[tuple[float, Frame, list[int]]]:
    """A frame each `every` seconds, of which nothing was said."""
    last = None
    for time, frame in frames:
        if last is None or time >= last + every - ROUNDING_S:
            last = time
            yield time, frame, []
