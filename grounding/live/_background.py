"""The significance tests, which follow the lessons in the background."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager

from grounding.lexicon import ExaminerProcess
from grounding.live._state import ConversationState

_QUIET_S = 0.5  # after a lesson, since a request or the next lesson often follows at once
_CATCHING_UP = 4  # rounds in which the process takes over the lessons that came meanwhile
_FEW = 1  # such lessons, which the session itself has the time to teach again

_EXAMINER = ExaminerProcess()  # shared by the sessions of one program
_log = logging.getLogger("grounding")


class BackgroundTests:
    """`turn` is the session's lock, and `adopted` is called with it held after each result."""

    def __init__(
        self,
        turn: AbstractContextManager[object],
        conversation: Callable[[], ConversationState],
        adopted: Callable[[], None],
    ) -> None:
        self._turn, self._conversation, self._adopted = turn, conversation, adopted
        self._thread = ThreadPoolExecutor(1, "tests")
        self._hurry = threading.Event()
        self._last: Future[None] | None = None
        self._is_closed = False

    @property
    def is_busy(self) -> bool:
        return self._last is not None and not self._last.done()

    def follow(self) -> None:
        """Have the lessons so far tested soon. The caller holds the turn."""
        is_queued = self.is_busy and self._last is not None and not self._last.running()
        if not (is_queued or self._is_closed or self._conversation().is_tested):
            self._last = self._thread.submit(self._test)
            self._last.add_done_callback(self._report)

    def wait(self) -> None:
        """Until the lessons so far are tested. The caller must not hold the turn."""
        with self._turn:
            if self._conversation().is_tested:
                return
            self.follow()
            last = self._last
            self._hurry.set()
        if last is not None:
            last.result()

    def close(self) -> None:
        self._is_closed = True
        self._hurry.set()
        _EXAMINER.interrupt(self)
        self._thread.shutdown()

    def _test(self) -> None:
        with self._turn:
            if self._conversation().is_tested:
                self._hurry.clear()
                return
        self._hurry.wait(_QUIET_S)
        with self._turn:
            conversation = self._conversation()
            items, is_tested = conversation.items, conversation.is_tested
            self._hurry.clear()
        tested = len(items)
        for _ in range(_CATCHING_UP):
            if is_tested or self._is_closed:
                return
            stage = _EXAMINER.stage(conversation.start, conversation.seed, items, tested, self)
            with self._turn:
                items = conversation.items
                if not conversation.rests_on(stage):
                    return  # an undo came between, and has asked for new tests
                if len(items) - len(stage.items) <= _FEW:
                    conversation.adopt(stage)
                    self._adopted()
                    return
        with self._turn:
            conversation.adopt(stage)
            self._adopted()

    def _report(self, done: "Future[None]") -> None:
        if (error := done.exception()) and not self._is_closed:
            _log.warning("The significance tests failed, so meanings stay provisional: %r", error)
