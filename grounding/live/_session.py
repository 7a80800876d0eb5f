"""A live session: each thing that happens is first written down, and then takes effect."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

from grounding._errors import InputError
from grounding._example import Example, Listener
from grounding.lexicon import Lexicon
from grounding.live._conversation import REMEMBERED_TURNS, Conversation, Turn
from grounding.live._journal import Journal
from grounding.live._memory import release_freed_memory
from grounding.live._refusals import NotNow
from grounding.live._replay import restore
from grounding.live._requests import Circumstances, Correction, Pointer, Reset, Study
from grounding.live._rig import Rig, locate
from grounding.live._sight import Sight
from grounding.reference import Resolution
from grounding.speech import Transcriber, can_hear, hear, read_audio
from sensors import Scene, SceneObject

STALE_S = 1.0  # an answer from an older picture says so
# Asked about once at the start, so that no real request waits for what is loaded on first use.
_TWINS = Scene(tuple(SceneObject(id=str(x), centroid=(x, 9), rgb=(200, 30, 30)) for x in (9, 99)))


@dataclass(frozen=True)
class Standing:
    """Where the conversation stands, for readers who must not wait for it."""

    revision: int = 0
    exchanges: tuple[dict[str, Any], ...] = ()
    lessons: int = 0
    undo: str | None = None  # the words that undo would take back
    frozen: bool = False


@dataclass(frozen=True)
class Knowledge:
    """The lexicon after the last lesson that has been learned."""

    revision: int
    lexicon: Lexicon
    scenes: tuple[Scene, ...]  # those that it was taught with


class Session:
    """One conversation, shared by all clients, and taken one utterance at a time."""

    def __init__(
        self,
        conversation: Conversation,
        rig: Rig,
        journal: Journal,
        *,
        listener: Listener = "beside",
        transcriber: Transcriber | None = None,
        speaker: str | None = None,
        condition: str | None = None,
    ) -> None:
        self.rig, self.journal = rig, journal
        self.speaker, self.condition = speaker, condition
        self.standing = Standing()
        self.knowledge = Knowledge(0, conversation.start, ())
        self.learning = False
        self._conversation = conversation
        self._listener: Listener = listener
        self._transcriber = transcriber
        self._exchanges: OrderedDict[str, dict[str, Any]] = OrderedDict()
        self._given: set[str] = set()  # the remembered utterances whose objects were given
        self._turn = threading.RLock()
        self._publish()
        self.learn()
        self.try_out(_TWINS, "the red one")

    @property
    def start(self) -> Lexicon:
        """The lexicon before any lesson."""
        return self._conversation.start

    @property
    def hearing(self) -> str | None:
        """What becomes of sound: `transcribed`, `spotted`, only `kept`, or None for nothing."""
        if self._transcriber is not None:
            return "transcribed"
        if can_hear(self.start):
            return "spotted"
        return None if self.journal.recording is None else "kept"

    def say(self, words: str | bytes, said: Circumstances) -> dict[str, Any]:
        """Answer typed text or a sound file. A lesson in it is learned by the next `learn`."""
        began = time.monotonic()
        is_sound = isinstance(words, bytes)
        text = words if isinstance(words, str) else self._hear(words)
        with self._changing():
            if said.reply_to is not None:
                self._remembered(said.reply_to)
            self.learn()  # before taking the frame, which would age meanwhile
            sight = self.rig.sight()
            pointed = locate(said.target, sight.scene, given=sight.given)
            due = self.rig.readings.due(pointed.id)
            kind = said.kind or ("request" if said.target is None else "statement")
            who = {
                "speaker": said.speaker or self.speaker,
                "condition": said.condition or self.condition,
            }
            # Neither the target nor its reading is in this example: they would give it away.
            example = Example(
                "", sight.scene, text, speaker=who["speaker"], listener=self._listener
            )
            # Before anything is stored, so that a text which is refused cannot stop a replay.
            resolution = self._conversation.answer(example, said.reply_to)
            scene_id, id = self.journal.utterance(
                sight,
                due or self.rig.readings.present(),
                pointed.id if due else None,
                # Spotted words are numbered by one lexicon, and would mislead the next.
                text=text if not is_sound or (self._transcriber and text) else None,
                audio=words if is_sound else None,
                target=pointed.stored,
                reply_to=said.reply_to,
                **who,
            )
            answer = resolution.to_dict(explain=True)
            timing = _timing(began, sight)
            step = self.journal.event(
                "answer",
                utterance=id,
                kind=kind,
                heard=text if is_sound else None,
                target=pointed.stored,
                object=pointed.id,
                reading=due,
                settled=_settled(resolution, said),
                status=answer["status"],
                ranking=answer["ranking"],
                **timing,
            )
            turn = Turn(id, replace(example, scene_id=scene_id), said.reply_to)
            self._conversation.note(turn, resolution)
            self._conversation.apply(step)
            self.rig.readings.attach(pointed.id, due)
            exchange = {
                **answer,
                **{"id": id, "scene": scene_id, "text": text, "kind": kind},
                **{"reply_to": said.reply_to, "target": pointed.id, **who, **timing},
                "lesson": "kept" if is_sound and self.hearing == "kept" else self._lesson(id),
                "action": self.rig.act(resolution, sight, id) if kind == "request" else None,
            }
            self._keep(exchange, sight)
            return exchange

    def correct(self, correction: Correction) -> dict[str, Any]:
        """Say which object a recent utterance meant. The robot does not move."""
        id = correction.utterance
        with self._changing():
            scene = self._remembered(id).scene
            pointed = locate(self._then(correction.target, scene), scene, given=id in self._given)
            if pointed.id is None:
                raise NotNow("there was no object at that point")
            due = self.rig.readings.due(pointed.id)
            self.journal.amend(id, target=pointed.stored)
            self._conversation.apply(
                self.journal.event(
                    "correct", utterance=id, target=pointed.stored, object=pointed.id, reading=due
                )
            )
            self.rig.readings.attach(pointed.id, due)
            return self._update(id, target=pointed.id, lesson=self._lesson(id))

    def undo(self) -> dict[str, Any]:
        """Take back the last statement or correction."""
        with self._changing():
            if not self._conversation.lessons:
                raise NotNow("there is nothing to undo")
            *earlier, last = self._conversation.lessons
            if last.counts and self._conversation.frozen:
                raise NotNow("the lexicon is frozen; unfreeze it to undo a lesson")
            id = last.step.utterance
            assert id is not None
            before = next((each for each in reversed(earlier) if each.step.utterance == id), None)
            withdrawn = {"withdrawn": True} if last.step.kind == "statement" else {}
            self.journal.amend(id, target=before and before.step.target, **withdrawn)
            self._conversation.apply(self.journal.event("undo", utterance=id))
            self._update(
                id, target=before and before.step.object, lesson=self._lesson(id) or "undone"
            )
            return {"utterance": id, "text": last.example.text}

    def reset(self, wish: Reset) -> None:
        """Begin again with the next participant."""
        with self._changing():
            keep = self._conversation.frozen if wish.keep_words is None else wish.keep_words
            if self._conversation.frozen and not keep:
                raise NotNow("the lexicon is frozen; unfreeze it to drop the taught words")
            self._conversation.apply(self.journal.event("reset", keep=keep))
            self._exchanges.clear()

    def study(self, change: Study) -> None:
        given = change.model_fields_set
        with self._changing():
            if "frozen" in given and change.frozen != self._conversation.frozen:
                self._conversation.apply(self.journal.event("freeze", frozen=change.frozen))
            if "speaker" in given:
                self.speaker = change.speaker
            if "condition" in given:
                self.condition = change.condition
            if "blank" in given:
                self.journal.blank = change.blank

    def forget(self, speaker: str) -> dict[str, Any]:
        """Remove a speaker from the recording, and what they taught from the lexicon."""
        with self._changing():
            writer, recording = self.journal.writer, self.journal.recording
            if writer is None or recording is None:
                raise NotNow("nothing is being recorded")
            forgotten = writer.forget(speaker)
            self._conversation = restore(recording) or self._conversation
            self._exchanges.clear()
            self.speaker = None if self.speaker == speaker else self.speaker
            self._conversation.apply(self.journal.event("resume"))
            return asdict(forgotten)

    def step(self, by: int) -> None:
        with self._turn:
            self.rig.step(by)

    def learn(self) -> Knowledge:
        """Learn the lessons that are waiting, if any."""
        with self._turn:
            self.learning = True
            try:
                lexicon = self._conversation.taught
                if lexicon is not self.knowledge.lexicon:
                    scenes = {each.scene_id: each.scene for each in self._conversation.examples}
                    revision = self.knowledge.revision + 1
                    self.knowledge = Knowledge(revision, lexicon, tuple(scenes.values()))
                    release_freed_memory()
                _ = self._conversation.lexicon
            finally:
                self.learning = False
            return self.knowledge

    def describe(self, scene: Scene) -> dict[str, str]:
        """What the robot would call each object, in this conversation's colour words."""
        with self._turn:
            lexicon = self._conversation.lexicon
        return lexicon.describe(scene)

    def try_out(self, scene: Scene, text: str) -> Resolution:
        """An answer that is neither recorded, nor learned from, nor acted on."""
        with self._turn:
            return self._conversation.answer(Example("", scene, text, listener=self._listener))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._turn:
            yield
            self._publish()

    def _publish(self) -> None:
        lessons = self._conversation.lessons
        self.standing = Standing(
            revision=self.standing.revision + 1,
            exchanges=tuple(self._exchanges.values()),
            lessons=len(self._conversation.examples),
            undo=lessons[-1].example.text if lessons else None,
            frozen=self._conversation.frozen,
        )

    def _hear(self, sound: bytes) -> str:
        if self.hearing is None:
            raise NotNow(
                "sound needs --transcribe, a --lexicon that was learned from sound, or --record"
            )
        if self.hearing == "kept":
            read_audio(sound)  # refuses what could not be learned from later
            return ""
        return hear(sound, self.knowledge.lexicon, transcriber=self._transcriber)

    def _remembered(self, id: str) -> Example:
        example = self._conversation.remembered(id)
        if example is None:
            raise InputError(
                f'"{id}" is not among the last {REMEMBERED_TURNS} utterances of this conversation'
            )
        return example

    def _then(self, pointer: Pointer, scene: Scene) -> Pointer:
        """An object that the tracker has lost and found again is known by where it lies."""
        if pointer.object is None or any(each.id == pointer.object for each in scene.objects):
            return pointer
        sight = self.rig.sight()
        return Pointer.model_validate(locate(pointer, sight.scene, given=sight.given).stored)

    def _lesson(self, id: str) -> str | None:
        """What came of the utterance's last lesson: `learned`, `frozen` or `missed`."""
        for lesson in reversed(self._conversation.lessons):
            if lesson.step.utterance == id:
                unlearned = "frozen" if self._conversation.frozen else "missed"
                return "learned" if lesson.counts else unlearned
        return None

    def _keep(self, exchange: dict[str, Any], sight: Sight) -> None:
        self._exchanges[exchange["id"]] = exchange
        if len(self._exchanges) > REMEMBERED_TURNS:
            self._exchanges.popitem(last=False)
        self._given &= self._exchanges.keys()
        if sight.given:
            self._given.add(exchange["id"])

    def _update(self, id: str, **changes: Any) -> dict[str, Any]:
        if id in self._exchanges:
            self._exchanges[id] = self._exchanges[id] | changes
        return self._exchanges.get(id, {})


def _settled(resolution: Resolution, said: Circumstances) -> str | None:
    narrowed = said.reply_to is not None and resolution.status == "ok"
    return resolution.ranking[0].id if narrowed else None


def _timing(began: float, sight: Sight) -> dict[str, Any]:
    frame = sight.frame
    return {
        "latency_ms": round((time.monotonic() - began) * 1000, 1),
        "frame_age_ms": frame and round(frame.age * 1000, 1),
        "stale": frame is not None and frame.picture_age > STALE_S,
    }
