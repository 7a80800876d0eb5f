"""A live session for a program: what the page's buttons call, with no server and no devices."""

import os
import threading
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

from grounding._errors import InputError
from grounding._example import Listener
from grounding._inputs import (
    Picture,
    SetupLike,
    as_path,
    as_setup,
    check_listener,
    check_run,
    checked_text,
)
from grounding.lexicon import Lexicon, as_lexicon
from grounding.lexicon._pointing import Pointer, index_of, point_of
from grounding.listener import Resolution
from grounding.live import Options, Session, open_session
from grounding.live import _requests as wish
from sensors import Scene


class Conversation:
    """Requests, replies and lessons, one after another, as on the live page.

    It remembers what "it" means and which question is open. `lexicon` is the one to start from,
    and `setup` the camera's; each may be a path. With `record`, all is kept in that folder, and a
    conversation that is there goes on. A scene may be given as a picture, which is perceived.
    """

    def __init__(
        self,
        lexicon: Lexicon | str | os.PathLike[str] | None = None,
        *,
        setup: SetupLike | None = None,
        listener: Listener | None = None,
        record: str | os.PathLike[str] | None = None,
        speaker: str | None = None,
        seed: int = 0,
    ) -> None:
        check_listener("beside" if listener is None else listener)
        check_run(seed)
        options = Options(
            lexicon=None if lexicon is None else as_lexicon(lexicon),
            setup=as_setup(setup),
            listener=listener,
            record=None if record is None else as_path(record),
            speaker=None if speaker is None else checked_text(speaker, "speaker"),
            seed=seed,
            serves=False,
        )
        opened = ExitStack()
        self._opened = opened.enter_context(open_session(None, options))
        self._close = weakref.finalize(self, opened.close)
        self._turn = threading.RLock()
        self._request: tuple[str, Resolution] | None = None  # the last, with its utterance's id

    def __repr__(self) -> str:
        standing = self._opened.standing
        return f"<Conversation of {len(standing.exchanges)} turns, {standing.lessons} lessons>"

    @property
    def lexicon(self) -> Lexicon:
        """With all that was taught, ready to save. It waits for the significance tests."""
        is_open = self._close.alive
        return (self._opened.learn() if is_open else self._opened.knowledge).lexicon

    @property
    def question(self) -> str | None:
        """The question that waits for a reply, if one does."""
        is_open = self._opened.standing.question is not None
        return self._request[1].question if is_open and self._request else None

    def ask(self, scene: Scene | Picture, text: str) -> Resolution:
        """Answer a request. While a question is open, the text may also be the reply to that."""
        with self._turn:
            checked_text(text)
            self._session.show(scene)
            return self._answer(text, self._session.standing.question)

    def reply(self, text: str, scene: Scene | Picture | None = None) -> Resolution:
        """Answer the last request's question, or narrow it. The scene stays unless one is given."""
        with self._turn:
            checked_text(text)
            id, _ = self._last_request("reply to")
            if scene is not None:
                self._session.show(scene)
            return self._answer(text, id)

    def teach(self, scene: Scene | Picture, text: str, target: Pointer | None = None) -> None:
        """Give a lesson about `target`, an object's id or a pixel. A definition needs none."""
        if not checked_text(text).strip():
            raise InputError("a lesson needs some words")
        with self._turn:
            seen = self._session.show(scene).scene
            about = None if target is None else _object(seen, target)
            self._session.say(text, wish.Circumstances(kind="statement", target=about))

    def correct(
        self,
        target: Pointer | None = None,
        *,
        targets: Sequence[Pointer] | None = None,
        destination: Pointer | None = None,
    ) -> None:
        """Teach what the last request meant: one object, several, or where the first was to go."""
        if target is None and targets is None and destination is None:
            raise InputError("a correction needs a target, targets or a destination")
        if targets is not None and (target is not None or not isinstance(targets, list | tuple)):
            raise InputError("give either one object as target, or a list of them as targets")
        with self._turn:
            id, answer = self._last_request("correct")
            scene = answer.scene
            place = None if destination is None else point_of(scene, destination, "destination")
            correction = wish.Correction(
                utterance=id,
                target=None if target is None else _object(scene, target),
                targets=None if targets is None else [_object(scene, each) for each in targets],
                destination=place and wish.Pointer(point=place),
            )
            self._session.correct(correction)

    def forget(self, word: str) -> None:
        """Make a word unknown. `undo` brings it back."""
        self._session.forget_word(checked_text(word, "word"))
        self._session.dismiss()

    def undo(self) -> str:
        """Take back the last lesson or correction, and give its words."""
        return self._after_change(self._session.undo()["text"])

    def redo(self) -> str:
        """Restore what `undo` last took back, and give its words."""
        return self._after_change(self._session.redo()["text"])

    def reset(self, *, keep_words: bool = False) -> None:
        """Begin again, with no open question and nothing that "it" could mean."""
        with self._turn:
            self._session.reset(wish.Reset(keep_words=bool(keep_words)))
            self._request = None

    def close(self) -> None:
        """End the background tests, and let go of the recording."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _session(self) -> Session:
        if not self._close.alive:
            raise InputError("this conversation is closed; begin another Conversation")
        return self._opened

    def _answer(self, text: str, reply_to: str | None) -> Resolution:
        said = self._session.say(text, wish.Circumstances(kind="request", reply_to=reply_to))
        self._request = said["id"], self._session.answer_to(said["id"])
        return self._request[1]

    def _last_request(self, verb: str) -> tuple[str, Resolution]:
        if self._request is None:
            raise InputError(f"there is no request to {verb}; call ask(scene, text) first")
        return self._request

    def _after_change(self, words: str) -> str:
        self._session.dismiss()  # the open question may rest on the lesson that came or went
        return words


def _object(scene: Scene, pointer: Pointer) -> wish.Pointer:
    return wish.Pointer(object=scene.objects[index_of(scene, pointer, "target")].id)
