"""An Examiner in its own process. On a thread it would hold the GIL, and slow every request."""

import io
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import IO, Any

from grounding._example import Example
from grounding.lexicon._course import Examiner, Item, Stage, shared_length
from grounding.lexicon._lexicon import Lexicon
from grounding.meaning import BUILT_IN, Domain
from grounding.parsing import Grammar


class ExaminerProcess:
    """It starts on first use, and ends when this process does, even by a kill."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        self._course: tuple[Lexicon, int] | None = None  # the start and seed that it holds
        self._sent: Sequence[Item] = ()
        self._busy_for: object = None

    def stage(
        self, start: Lexicon, seed: int, items: Sequence[Item], tested: int, asker: object
    ) -> Stage:
        """What `Examiner.stage` gives. Only the lessons that the process lacks are sent."""
        with self._turn:
            if self._process is None or self._process.poll() is not None:
                self._process, self._course = _started(), None
            is_new = self._course != (start, seed)
            kept = 0 if is_new else shared_length(items, self._sent)
            self._course, self._busy_for = None, asker
            try:
                assert self._process.stdin is not None and self._process.stdout is not None
                course = (_bare(start, start._vocabulary.grammar), seed) if is_new else None
                _send(self._process.stdin, (course, kept, items[kept:], tested))
                found = pickle.load(self._process.stdout)
            finally:
                self._busy_for = None
            if isinstance(found, Exception):
                raise found
            self._course, self._sent = (start, seed), items
        return Stage(tuple(items), tested, _bare(found, start._vocabulary.grammar))

    def interrupt(self, asker: object) -> None:
        """End the work for this asker, if any is under way."""
        if self._busy_for is asker and self._process is not None:
            self._process.kill()
            self._process.wait()


def _started() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as examining; examining.serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,  # Ctrl-C is for the session to handle
    )


def _bare(lexicon: Lexicon, grammar: Grammar) -> Lexicon:
    """Without what its vocabulary has cached. The grammar never changes, so it is sent once."""
    return Lexicon(replace(lexicon._vocabulary, grammar=grammar), lexicon.words, lexicon.sounds)


class _Pickler(pickle.Pickler):
    """Built-in domains are compared by identity, so they travel by name."""

    def reducer_override(self, value: Any) -> Any:
        is_built_in = isinstance(value, Domain) and BUILT_IN.get(value.name) is value
        return (_built_in, (value.name,)) if is_built_in else NotImplemented


def _built_in(name: str) -> Domain:
    return BUILT_IN[name]


def _send(pipe: IO[bytes], message: object) -> None:
    whole = io.BytesIO()  # a failure must not leave half a message in the pipe
    _Pickler(whole).dump(message)
    pipe.write(whole.getvalue())
    pipe.flush()


def serve() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    items: list[Item] = []
    try:
        while True:
            course, kept, added, tested = pickle.load(sys.stdin.buffer)
            if course is not None:
                examiner = Examiner(*course)
            del items[kept:]
            for item in added:
                items.append(_sharing_scene(item, items))
            try:
                found: object = _bare(examiner.stage(items, tested).lexicon, Grammar())
            except Exception as error:
                found = error
            _send(replies, found)
    except (EOFError, OSError, pickle.UnpicklingError):
        os._exit(0)  # the session has gone, and there is nobody to flush a reply to


def _sharing_scene(item: Item, earlier: Sequence[Item]) -> Item:
    """The tests know a scene by its identity, which pickling in parts would lose."""
    if not isinstance(item, Example):
        return item
    named = (e.scene for e in earlier if isinstance(e, Example) and e.scene_id == item.scene_id)
    return replace(item, scene=next((each for each in named if each == item.scene), item.scene))
