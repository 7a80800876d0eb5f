"""Ending a command in order when the system asks it to, as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def unwinding_on(*names: str) -> Iterator[None]:
    """Make these signals raise SystemExit, so that drafts are removed and workers are stopped.

    A signal that the system lacks, or that is ignored as under `nohup`, is left as it is.
    """
    in_charge = threading.current_thread() is threading.main_thread()
    known = [getattr(signal, name) for name in names if in_charge and hasattr(signal, name)]
    numbers = [number for number in known if signal.getsignal(number) == signal.SIG_DFL]

    def unwind(received: int, _frame: FrameType | None) -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)  # a second one must not cut the clearing up short
        raise SystemExit(128 + received)

    try:
        for number in numbers:
            signal.signal(number, unwind)
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
