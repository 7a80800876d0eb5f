"""Correcting an answer, and taking a lesson back or restoring it."""

from dataclasses import dataclass
from typing import Any

from grounding._errors import InputError
from grounding._example import Example
from grounding.live._conversation import REMEMBERED_TURNS, Conversation, Lesson, Step
from grounding.live._journal import Journal
from grounding.live._refusals import NotNow
from grounding.live._requests import Correction, Pointer
from grounding.live._rig import Rig, locate
from grounding.live._transcript import Exchange, Transcript
from sensors import Scene


@dataclass(frozen=True)
class Corrections:
    """The caller holds the session's turn."""

    conversation: Conversation
    transcript: Transcript
    rig: Rig
    journal: Journal

    def correct(self, correction: Correction) -> Exchange:
        id = correction.utterance
        said, present = self._recent(id), self.transcript.is_present(id)
        pointer = self._then(correction.target, said.scene) if present else correction.target
        pointed = locate(pointer, said.scene, given=self.transcript.has_given_objects(id))
        if pointed.id is None:
            raise NotNow("there was no object at that point")
        if not self.conversation.repeats(id, pointed.id):
            due = self.rig.readings.due(pointed.id if present else None)
            target = {"target": pointed.stored}
            self._apply(
                self.journal.amend("correct", id, target, **target, object=pointed.id, reading=due)
            )
            self.rig.readings.attach(pointed.id, due)
        return self.transcript.exchanges[id]

    def undo(self) -> dict[str, Any]:
        last = self._newest(self.conversation.lessons, "undo")
        step, id = last.step, last.step.utterance or ""
        earlier = reversed(self.conversation.lessons[:-1])
        before = next((each.step for each in earlier if each.step.utterance == id), None)
        withdrawn = {"withdrawn": True} if step.kind == "statement" else {}
        changes = {"target": before and before.target, **withdrawn}
        self._apply(self.journal.amend("undo", id, changes))
        if step.object and step.reading and self.transcript.is_present(id):
            self.rig.readings.detach(step.object, step.reading)
        return {"utterance": id, "text": last.example.text}

    def redo(self) -> dict[str, Any]:
        last = self._newest(self.conversation.undone, "redo")
        step, id = last.step, last.step.utterance or ""
        restored = {"withdrawn": None} if step.kind == "statement" else {}
        self._apply(self.journal.amend("redo", id, {"target": step.target, **restored}))
        if self.transcript.is_present(id):
            self.rig.readings.attach(step.object, step.reading)
        return {"utterance": id, "text": last.example.text}

    def check_open_to_reply(self, id: str) -> None:
        """In another picture, the ids and places of a question would mean other objects."""
        self._recent(id)
        if not self.transcript.is_present(id):
            raise NotNow(f'"{id}" was said of an earlier picture; ask again about this one')

    def _recent(self, id: str) -> Example:
        if (example := self.conversation.remembered(id)) is None:
            raise InputError(
                f'"{id}" is not among the last {REMEMBERED_TURNS} utterances of this conversation'
            )
        return example

    def _newest(self, lessons: tuple[Lesson, ...], verb: str) -> Lesson:
        if not lessons:
            raise NotNow(f"there is nothing to {verb}")
        if lessons[-1].counts and self.conversation.frozen:
            raise NotNow(f"the lexicon is frozen; unfreeze it to {verb} a lesson")
        return lessons[-1]

    def _apply(self, step: Step) -> None:
        self.conversation.apply(step)
        self.transcript.follow(step, self.conversation)

    def _then(self, pointer: Pointer, scene: Scene) -> Pointer:
        """An object that the tracker has lost and found again is known by where it lies."""
        if pointer.object is None or any(each.id == pointer.object for each in scene.objects):
            return pointer
        sight = self.rig.sight()
        return Pointer.model_validate(locate(pointer, sight.scene, given=sight.given).stored)
