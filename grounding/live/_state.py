"""What a session has been told. The live session and its replay drive this one state machine.

It changes only through events, the same that a recording stores, and knows no device or clock.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from pydantic import BaseModel, NonNegativeInt

from grounding._example import Example
from grounding.lexicon import (
    Course,
    Examiner,
    Forgetting,
    Item,
    Lexicon,
    Stage,
    begins_with,
    cannot_define,
    with_habits,
)
from grounding.listener import Resolution
from sensors import Scene

Kind = Literal["request", "statement"]
Values = dict[str, tuple[float, ...]]

_STEP_TYPES = (
    "start",
    "resume",
    "answer",
    "correct",
    "undo",
    "redo",
    "freeze",
    "reset",
    "forget_word",
)

# How many utterances back can be narrowed or corrected. Bounded, so that memory is.
REMEMBERED_TURNS = 100
# Colour words follow their latest uses; each costs a little on every change of the lexicon.
REMEMBERED_USES = 12
_LONGEST_NARROWING = 400  # characters of a request with its replies; the listener has a limit
# Objects that stay within this share of the picture's long side have not been moved.
_UNMOVED_SHARE = 0.01
_UNCHANGED_RGB = 8.0  # levels of 255: more than a camera's flicker, less than another object


class Step(BaseModel, frozen=True):
    """The part of an event that changes a conversation. Events of other types change nothing."""

    type: str | None = None
    utterance: str | None = None
    kind: Kind = "request"
    object: str | None = None  # the id of the object that was pointed at
    target: dict[str, Any] | None = None  # the same, as the utterance stores it
    objects: tuple[str, ...] = ()  # of a correction to `targets`: their ids
    targets: list[dict[str, Any]] | None = None  # the same, as the utterance stores them
    destination: dict[str, Any] | None = None  # of a correction, as the utterance stores it
    point: tuple[float, float] | None = None  # where that destination is
    reading: Values = {}  # what the serial sensor said of that object
    settled: str | None = None  # the id of the object on which a narrowed request ended
    tested: NonNegativeInt | None = None  # lessons that the significance tests had seen by then
    word: str | None = None  # the one to forget
    frozen: bool = False
    keep: bool = False  # of a reset: the taught words stay

    @property
    def meant(self) -> dict[str, Any]:
        """The ids of the objects that were pointed at, and the place."""
        ids = [self.object] if self.object is not None else list(self.objects)
        return {"objects": ids, "destination": self.point and list(self.point)}

    @classmethod
    def read(cls, event: Mapping[str, Any]) -> Self:
        return cls.model_validate(event) if event.get("type") in _STEP_TYPES else cls()


@dataclass(frozen=True)
class Turn:
    """An utterance, without anything that was pointed at."""

    id: str
    example: Example
    reply_to: str | None = None


@dataclass(frozen=True)
class Lesson:
    """A statement, a correction or a word to forget, which undo takes back."""

    step: Step
    example: Example
    counts: bool  # false if it was given to a frozen lexicon, or pointed at no object
    forgetting: Forgetting | None = None


class ConversationState:
    """The lexicon as teaching, corrections, undo, resets and colour adaptation have left it."""

    def __init__(self, start: Lexicon, *, seed: int = 0) -> None:
        self.start = start
        self.frozen = False
        self.seed = seed
        self._course, self._examiner = Course(start), Examiner(start, seed)
        self._stage: Stage | None = None
        self._kept: list[Item] = []  # taught before a reset that kept the words
        self._lessons: list[Lesson] = []
        self._undone: list[Lesson] = []
        self._uses: list[Lesson] = []  # the lessons and settled requests, in order
        self._turns: dict[str, tuple[Example, Resolution | None]] = {}
        self._adapted: Lexicon | None = None

    @property
    def lessons(self) -> tuple[Lesson, ...]:
        """What undo can take back, oldest first."""
        return tuple(self._lessons)

    @property
    def undone(self) -> tuple[Lesson, ...]:
        """What redo can restore, the next one last. A new lesson empties it."""
        return tuple(self._undone)

    @property
    def items(self) -> list[Item]:
        """What the lexicon has been taught, and told to forget."""
        return self._kept + _standing(self._lessons)

    @property
    def examples(self) -> list[Example]:
        return [each for each in self.items if isinstance(each, Example)]

    @property
    def stage(self) -> Stage:
        """Its lexicon is the one to save: it lacks only this conversation's colour habits."""
        if self._stage is None:
            self._stage = self._course.reach(self.items)
        return self._stage

    @property
    def is_tested(self) -> bool:
        """Whether the significance tests have seen every lesson."""
        return self.stage.tested == len(self.stage.items)

    @property
    def lexicon(self) -> Lexicon:
        """The lexicon that answers."""
        if self._adapted is None:
            uses = [each for each in _standing(self._uses) if isinstance(each, Example)]
            colors = (
                (use.text, rgb)
                for use in uses[-REMEMBERED_USES:]
                if use.target is not None and (rgb := use.scene.objects[use.target].rgb) is not None
            )
            self._adapted = with_habits(self.stage.lexicon, colors)
        return self._adapted

    def rests_on(self, stage: Stage) -> bool:
        """Whether the lessons that a stage has had tested all still stand."""
        return begins_with(self.items, stage.items[: stage.tested])

    def adopt(self, stage: Stage) -> None:
        """Go on from a result of the significance tests."""
        self._course.keep(stage)
        self._stage = self._adapted = None

    def recall(self, tested: int | None) -> None:
        """For replay: take the lexicon that a session had when so many lessons had been tested.
        A session that stored no such number learned in batches alone, and waited for that."""
        items = self.items
        if tested is None:
            stage = Stage(tuple(items), len(items), self._examiner.batch(items))
        else:
            stage = self._examiner.stage(items, tested)
        if self._stage is None or stage.lexicon is not self._stage.lexicon:
            self._stage, self._adapted = stage, None

    def remembered(self, utterance: str) -> Example | None:
        """A recent utterance and its scene, if it can still be narrowed or corrected."""
        return self._turns[utterance][0] if utterance in self._turns else None

    def answer_to(self, utterance: str) -> Resolution | None:
        return self._turns[utterance][1] if utterance in self._turns else None

    def lesson_of(self, utterance: str) -> Lesson | None:
        """The utterance's last lesson that has not been taken back."""
        lessons = (each for each in reversed(self._lessons) if each.step.utterance == utterance)
        return next(lessons, None)

    def outcome(self, utterance: str) -> str | None:
        """What came of that lesson: `learned`, `noted`, `unusable`, `frozen` or `missed`."""
        if (lesson := self.lesson_of(utterance)) is None:
            return None
        if lesson.step.targets == []:
            return "noted"
        if lesson.counts and cannot_define(self.stage.lexicon, lesson.example.text):
            return "unusable"
        return "learned" if lesson.counts else "frozen" if self.frozen else "missed"

    def repeats(self, correction: Step) -> bool:
        """Whether this correction would teach nothing new."""
        lesson = self.lesson_of(correction.utterance or "")
        if lesson is None or lesson.step.meant != correction.meant:
            return False
        return lesson.counts or self.frozen or not lesson.example.text or correction.targets == []

    def answer(self, example: Example, reply_to: str | None = None) -> Resolution:
        """What the utterance refers to. It changes nothing."""
        earlier = self._turns[reply_to][1] if reply_to in self._turns else None
        _, last = next(reversed(self._turns.values()), (None, None))
        return self.lexicon.resolve(
            example.scene, example.text, listener=example.listener, narrowing=earlier, after=last
        )

    def note(self, turn: Turn, resolution: Resolution | None) -> None:
        """Remember an utterance, so that events can name it."""
        example = turn.example
        if turn.reply_to in self._turns and (resolution is None or resolution.is_reply):
            # "The left one" is true of its target only among the things first asked for.
            first = self._turns[turn.reply_to][0].text
            if len(both := f"{first}, {example.text}") <= _LONGEST_NARROWING:
                example = replace(example, text=both)
        self._turns[turn.id] = example, resolution
        if len(self._turns) > REMEMBERED_TURNS:
            del self._turns[next(iter(self._turns))]

    def apply(self, step: Step) -> None:
        """Let an event take effect."""
        match step.type:
            case "answer" if step.kind == "statement" or step.target is not None:
                self._teach(step)
            case "answer" if step.settled is not None and not self.frozen:
                self._settle(step)
            case "correct":
                self._teach(step)
            case "undo" if self._lessons and self._lessons[-1].step.utterance == step.utterance:
                undone = self._lessons.pop()
                self._uses = [use for use in self._uses if use is not undone]
                self._undone.append(undone)
                self._stage = self._adapted = None
            case "redo" if self._undone and self._undone[-1].step.utterance == step.utterance:
                self._add(self._undone.pop())
            case "forget_word" if step.word:
                self._undone = []
                shown = Example("", Scene(), f"forget {step.word}")
                self._add(Lesson(step, shown, counts=True, forgetting=Forgetting(step.word)))
            case "freeze":
                self.frozen = step.frozen
            case "reset":
                self._kept = self.items if step.keep else []
                self._lessons, self._uses, self._turns, self._adapted = [], [], {}, None
                self._undone, self._stage = [], None
            case "resume":
                self._turns = {}

    def _teach(self, step: Step) -> None:
        said = self.remembered(step.utterance or "")
        if said is None:
            return
        scene = with_values(said.scene, step.object, step.reading)
        example = _pointed(self._grouped(scene, said), step.object)
        ids = [each.id for each in example.scene.objects]
        several = tuple(ids.index(each) for each in step.objects if each in ids)
        example = replace(example, targets=several, destination=step.point)
        missed = not scene.objects or (step.target is not None and example.target is None)
        missed |= step.targets == []  # that nothing was meant is kept for scoring only
        self._undone = []
        self._add(Lesson(step, example, bool(said.text) and not (missed or self.frozen)))

    def _add(self, lesson: Lesson) -> None:
        self._lessons.append(lesson)
        if lesson.example.target is not None:
            self._uses.append(lesson)
        self._stage = self._adapted = None

    def _settle(self, step: Step) -> None:
        """A request that a reply has narrowed to one object shows how its words were meant."""
        if (said := self.remembered(step.utterance or "")) is not None:
            self._uses.append(Lesson(step, _pointed(said, step.settled), counts=True))
            self._adapted = None

    def _grouped(self, scene: Scene, said: Example) -> Example:
        """Frames of an untouched table are one scene: the tests must not count them as many."""
        for lesson in self._lessons[-1:]:
            if _unmoved(lesson.example.scene, scene):
                return replace(said, scene_id=lesson.example.scene_id, scene=lesson.example.scene)
        return replace(said, scene=scene)


def with_values(
    scene: Scene, object_id: str | None, values: Mapping[str, tuple[float, ...]]
) -> Scene:
    """The scene with sensor values added to one of its objects."""
    if not values:
        return scene
    objects = (
        replace(each, extra={**each.extra, **values}) if each.id == object_id else each
        for each in scene.objects
    )
    return replace(scene, objects=tuple(objects))


def _standing(lessons: list[Lesson]) -> list[Item]:
    """Of one utterance's lessons, only the last stands: a second click mends the first."""
    last: dict[str | int, Item] = {}
    for number, lesson in enumerate(lessons):
        if lesson.counts:
            last.pop(key := lesson.step.utterance or number, None)
            last[key] = lesson.forgetting or lesson.example
    return list(last.values())


def _pointed(example: Example, object_id: str | None) -> Example:
    ids = [each.id for each in example.scene.objects]
    return replace(example, target=ids.index(object_id) if object_id in ids else None)


def _unmoved(before: Scene, after: Scene) -> bool:
    earlier = {each.id: each for each in before.objects}
    if earlier.keys() != {each.id for each in after.objects}:
        return False
    reach = _UNMOVED_SHARE * max(after.size or (0,))
    for now in after.objects:
        then = earlier[now.id]
        if then.centroid is None or now.centroid is None or then.rgb is None or now.rgb is None:
            if then != now:
                return False
        elif (
            math.dist(then.centroid, now.centroid) > reach
            or math.dist(then.rgb, now.rgb) > _UNCHANGED_RGB
            or then.extra != now.extra
        ):
            return False
    return True
