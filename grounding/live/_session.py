"""A live session: each thing that happens is first written down, and then takes effect."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from typing import Any
from uuid import uuid4

from grounding._errors import InputError
from grounding._example import Example, Listener
from grounding._inputs import Picture
from grounding.lexicon import Lexicon, asks_to_stop
from grounding.listener import Resolution
from grounding.live._background import BackgroundTests
from grounding.live._corrections import Corrections
from grounding.live._hearing import Hearing
from grounding.live._inbox import Inbox
from grounding.live._journal import Journal
from grounding.live._memory import release_freed_memory
from grounding.live._refusals import NotNow, NotStored
from grounding.live._replay import restore
from grounding.live._requests import Circumstances, Correction, Reset, Study
from grounding.live._rig import Rig, locate
from grounding.live._sight import Sight
from grounding.live._state import ConversationState, Step, Turn
from grounding.live._study import StudySettings
from grounding.live._transcript import Exchange, Transcript
from grounding.speech import Transcriber
from sensors import Scene, SceneObject

STALE_S = 1.0  # an answer from an older picture says so
# Asked and taught about at the start, so that no request waits for what is loaded on first use.
_TWINS = Scene(tuple(SceneObject(id=str(x), centroid=(x, 9), rgb=(200, 30, 30)) for x in (9, 99)))


@dataclass(frozen=True)
class Standing:
    """Where the conversation stands, for readers who must not wait for it."""

    revision: int = 0
    exchanges: tuple[dict[str, Any], ...] = ()
    lessons: int = 0
    undo: str | None = None  # the words that undo would take back
    redo: str | None = None
    current: str | None = None
    question: str | None = None
    frozen: bool = False


@dataclass(frozen=True)
class Knowledge:
    """The lexicon after the last lesson, and the last result of the significance tests."""

    revision: int
    lexicon: Lexicon
    scenes: tuple[Scene, ...]  # those that it was taught with


class Session:
    """One conversation, shared by all clients, and taken one utterance at a time."""

    def __init__(
        self,
        conversation: ConversationState,
        transcript: Transcript,
        rig: Rig,
        journal: Journal,
        *,
        listener: Listener = "beside",
        transcriber: Transcriber | None = None,
        settings: StudySettings,
    ) -> None:
        self.rig, self.journal = rig, journal
        self.instance = uuid4().hex  # tells a client that revisions count anew
        self.settings = settings
        self.hearing = Hearing(conversation.start, transcriber, journal.recording is not None)
        self.standing = Standing()
        self.knowledge = Knowledge(0, conversation.start, ())
        self._conversation = conversation
        self._listener: Listener = listener
        self._transcript = transcript
        self._turn = threading.RLock()
        self._tests = BackgroundTests(self._turn, lambda: self._conversation, self._adopted)
        self._publish()
        self.learn()
        self.try_out(_TWINS, "the red one")
        self.start.teach(_TWINS, "this is a blicket", _TWINS.objects[0].id)

    @property
    def start(self) -> Lexicon:
        """The lexicon before any lesson."""
        return self._conversation.start

    @property
    def learning(self) -> bool:
        """Whether the significance tests are at work."""
        return self._tests.is_busy

    def say(self, words: str | bytes, said: Circumstances) -> Exchange:
        """Answer typed text or a sound file. A lesson in it is taught once it is answered."""
        began, lexicon = time.monotonic(), self.knowledge.lexicon
        text = words if isinstance(words, str) else self.hearing.words(words, lexicon)
        if halts := asks_to_stop(lexicon, text):
            self.rig.stop()
        sound = words if isinstance(words, bytes) else None
        try:
            with self._changing():
                sent = self._transcript.with_key(said.key)
                if sent and sent["text"] != text:
                    raise InputError(f'the key "{said.key}" was sent with other words before')
                return sent or self._answer(text, sound, said, began, may_move=not halts)
        except (NotNow, NotStored) as error:
            if halts and self.rig.robot is not None:
                cause = f"the robot was told to stop. As for the words: {error}"
                raise type(error)(cause) from error
            raise

    def show(self, picture: Scene | Picture) -> Sight:
        """In a session with no source, make this the picture that utterances are about."""
        if not isinstance(self.rig.eye, Inbox):
            raise NotNow("this session has a source of its own; /api/resolve takes any picture")
        return self.rig.eye.show(picture)

    def answer_to(self, utterance: str) -> Resolution:
        """The whole answer to something that was just said."""
        with self._turn:
            answer = self._conversation.answer_to(utterance)
        assert answer is not None
        return answer

    def correct(self, correction: Correction) -> Exchange:
        """Say which object a recent utterance meant. The robot does not move."""
        with self._changing():
            return self._corrections.correct(correction)

    def undo(self) -> dict[str, Any]:
        """Take back the last statement or correction."""
        with self._changing():
            return self._corrections.undo()

    def redo(self) -> dict[str, Any]:
        """Restore what undo last took back."""
        with self._changing():
            return self._corrections.redo()

    def forget_word(self, word: str) -> dict[str, Any]:
        """Make a word unknown. Undo brings it back."""
        with self._changing():
            return self._corrections.forget_word(word)

    def dismiss(self) -> None:
        """Drop the open question."""
        with self._changing():
            self._transcript.question = None

    def reset(self, wish: Reset) -> None:
        """Begin again with the next participant."""
        with self._changing():
            keep = self._conversation.frozen if wish.keep_words is None else wish.keep_words
            if self._conversation.frozen and not keep:
                raise NotNow("the lexicon is frozen; unfreeze it to drop the taught words")
            step = self.journal.event("reset", keep=keep)
            self._conversation.apply(step)
            self._transcript.follow(step, self._conversation)

    def study(self, change: Study) -> None:
        given = change.model_dump(exclude_unset=True)
        if change.frozen:
            self.learn()  # so that no late result changes the frozen lexicon
        with self._changing():
            frozen = given.pop("frozen", self._conversation.frozen)
            settings, step = replace(self.settings, **given), Step()
            with self.journal.together():
                if settings != self.settings:
                    settings.store(self.journal)
                if frozen != self._conversation.frozen:
                    step = self.journal.event("freeze", frozen=frozen)
            self._conversation.apply(step)
            self.settings, self.journal.blank = settings, settings.blank

    def forget(self, speaker: str) -> dict[str, Any]:
        """Remove a speaker from the recording, and what they taught from the lexicon."""
        with self._changing():
            writer, recording = self.journal.writer, self.journal.recording
            if writer is None or recording is None:
                raise NotNow("nothing is being recorded")
            forgotten = writer.forget(speaker)
            restored = restore(recording) or (self._conversation, Transcript())
            self._conversation, self._transcript = restored
            if self.settings.speaker == speaker:
                self.settings = replace(self.settings, speaker=None)
            self._conversation.apply(Step(type="resume"))
            with suppress(NotStored):  # the removal is done, and replay does not need this event
                self.journal.event("resume")
            return asdict(forgotten)

    def step(self, by: int) -> None:
        with self._changing():
            self.rig.step(by)
            self._transcript.leave_picture()

    def learn(self) -> Knowledge:
        """Wait until the significance tests have seen every lesson. Requests go on meanwhile."""
        self._tests.wait()
        return self.knowledge

    def close(self) -> None:
        self._tests.close()

    def describe(self, scene: Scene) -> dict[str, str]:
        """What the robot would call each object, in this conversation's colour words."""
        with self._turn:
            lexicon = self._conversation.lexicon
        return lexicon.describe(scene)

    def try_out(self, scene: Scene, text: str) -> Resolution:
        """An answer that is neither recorded, nor learned from, nor acted on."""
        with self._turn:
            return self._conversation.answer(Example("", scene, text, listener=self._listener))

    def resolve_apart(self, scene: Scene, text: str) -> Resolution:
        """As `try_out`, for a scene that has nothing to do with the turns before."""
        with self._turn:
            lexicon = self._conversation.lexicon
        return lexicon.resolve(scene, text, listener=self._listener)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._turn:
            yield
            self._publish()
            self._tests.follow()

    def _adopted(self) -> None:
        self._take_in()
        release_freed_memory()

    def _take_in(self) -> None:
        """Teach what is new, so that the next request finds nothing left to do."""
        lexicon = self._conversation.stage.lexicon
        if lexicon is not self.knowledge.lexicon:
            scenes = {each.scene_id: each.scene for each in self._conversation.examples}
            self.knowledge = Knowledge(self.knowledge.revision + 1, lexicon, tuple(scenes.values()))
        _ = self._conversation.lexicon

    @property
    def _corrections(self) -> Corrections:
        return Corrections(self._conversation, self._transcript, self.rig, self.journal)

    def _publish(self) -> None:
        self._take_in()
        lessons, undone = self._conversation.lessons, self._conversation.undone
        self.standing = Standing(
            revision=self.standing.revision + 1,
            exchanges=tuple(self._transcript.exchanges.values()),
            lessons=len(self._conversation.examples),
            undo=lessons[-1].example.text if lessons else None,
            redo=undone[-1].example.text if undone else None,
            current=self._transcript.current,
            question=self._transcript.question,
            frozen=self._conversation.frozen,
        )

    def _answer(
        self, text: str, sound: bytes | None, said: Circumstances, began: float, *, may_move: bool
    ) -> Exchange:
        kind = said.kind or ("request" if said.target is None else "statement")
        if said.reply_to is not None:
            self._corrections.check_open_to_reply(said.reply_to)
        sight = self.rig.sight()
        pointed = locate(said.target, sight.scene, given=sight.given)
        due = self.rig.readings.due(pointed.id)
        who = {
            "speaker": said.speaker or self.settings.speaker,
            "condition": said.condition or self.settings.condition,
        }
        # Neither the target nor its reading is in this example: they would give it away.
        example = Example("", sight.scene, text, speaker=who["speaker"], listener=self._listener)
        # Before anything is stored, so that a text which is refused cannot stop a replay.
        resolution = self._conversation.answer(example, said.reply_to)
        answer = resolution.to_dict(explain=True)
        mode = None if sound is None else self.hearing.mode
        event = {
            **{"kind": kind, "key": said.key, "heard": None if sound is None else text},
            **{"target": pointed.stored, "object": pointed.id, "reading": due},
            **{"settled": _settled(resolution), "kept": mode == "kept" or None},
            **{"status": answer["status"], "ranking": answer["ranking"]},
            "tested": self._conversation.stage.tested,
            "explanation": {key: answer[key] for key in answer if key not in ("status", "ranking")},
        }
        scene_id, id, stored = self.journal.utterance(
            sight,
            due or self.rig.readings.present(),
            pointed.id if due else None,
            lambda: event | _timing(began, sight),
            # Spotted words are numbered by one lexicon, and would mislead the next.
            text=text if sound is None or (mode == "transcribed" and text) else None,
            audio=sound,
            target=pointed.stored,
            reply_to=said.reply_to,
            **who,
        )
        turn = Turn(id, replace(example, scene_id=scene_id), said.reply_to)
        self._conversation.note(turn, resolution)
        self._conversation.apply(Step.read({"type": "answer", "utterance": id, **event}))
        self.rig.readings.attach(pointed.id, due)
        moves = kind == "request" and may_move
        exchange = {
            **answer,
            **{"id": id, "scene": scene_id, "text": text, "kind": kind, "key": said.key},
            **{"reply_to": said.reply_to, "target": pointed.id, **who},
            **{key: stored[key] for key in stored if key not in event},
            "lesson": "kept" if mode == "kept" else self._conversation.outcome(id),
            "action": self.rig.act(resolution, sight, id) if moves else None,
        }
        self._transcript.add(exchange, given=sight.given)
        return exchange


def _settled(resolution: Resolution) -> str | None:
    narrowed = resolution.is_reply and resolution.status == "ok"
    return resolution.ranking[0].id if narrowed else None


def _timing(began: float, sight: Sight) -> dict[str, Any]:
    frame = sight.frame
    return {
        "latency_ms": round((time.monotonic() - began) * 1000, 1),
        "frame_age_ms": frame and round(frame.age * 1000, 1),
        "stale": frame is not None and frame.picture_age > STALE_S,
    }
