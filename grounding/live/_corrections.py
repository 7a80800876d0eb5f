"""Correcting an answer, and taking a lesson back or restoring it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grounding._errors import InputError
from grounding._example import Example
from grounding.lexicon import entry_of
from grounding.live._journal import Journal
from grounding.live._refusals import NotNow
from grounding.live._requests import Correction, Pointer
from grounding.live._rig import Pointed, Rig, locate
from grounding.live._state import REMEMBERED_TURNS, ConversationState, Lesson, Step
from grounding.live._transcript import Exchange, Transcript
from grounding.recording import Place
from sensors import Scene


@dataclass(frozen=True)
class Corrections:
    """The caller holds the session's turn."""

    conversation: ConversationState
    transcript: Transcript
    rig: Rig
    journal: Journal

    def correct(self, correction: Correction) -> Exchange:
        id = correction.utterance
        scene, present = self._recent(id).scene, self.transcript.is_present(id)

        def located(pointer: Pointer) -> Pointed:
            pointer = self._then(pointer, scene) if present else pointer
            return locate(pointer, scene, given=self.transcript.has_given_objects(id))

        last = self.conversation.lesson_of(id)
        before = last.step if last else Step()
        fields = self._objects(correction, before, located)
        if (goal := correction.destination) is not None:
            place = located(goal).stored
            fields |= {"destination": place, "point": Place.model_validate(place).point_in(scene)}
        elif fields["targets"] != []:
            fields |= {"destination": before.destination, "point": before.point}
        step = Step(utterance=id, **fields)
        if not self.conversation.repeats(step):
            due = self.rig.readings.due(step.object if present else None)
            changes = _changes(before, step)
            self._apply(self.journal.amend("correct", id, changes, **fields, reading=due))
            self.rig.readings.attach(step.object, due)
        return self.transcript.exchanges[id]

    def undo(self) -> dict[str, Any]:
        last = self._newest(self.conversation.lessons, "undo")
        step, id = last.step, last.step.utterance or ""
        if last.forgetting:
            return self._toggle_forgetting("undo", last)
        earlier = reversed(self.conversation.lessons[:-1])
        before = next((each.step for each in earlier if each.step.utterance == id), None)
        withdrawn = {"withdrawn": True} if step.kind == "statement" else {}
        changes = _changes(step, before or Step()) | withdrawn
        self._apply(self.journal.amend("undo", id, changes))
        if step.object and step.reading and self.transcript.is_present(id):
            self.rig.readings.detach(step.object, step.reading)
        return {"utterance": id, "text": last.example.text}

    def redo(self) -> dict[str, Any]:
        last = self._newest(self.conversation.undone, "redo")
        step, id = last.step, last.step.utterance or ""
        if last.forgetting:
            return self._toggle_forgetting("redo", last)
        restored = {"withdrawn": None} if step.kind == "statement" else {}
        standing = self.conversation.lesson_of(id)
        changes = _changes(standing.step if standing else Step(), step) | restored
        self._apply(self.journal.amend("redo", id, changes))
        if self.transcript.is_present(id):
            self.rig.readings.attach(step.object, step.reading)
        return {"utterance": id, "text": last.example.text}

    def forget_word(self, word: str) -> dict[str, Any]:
        if self.conversation.frozen:
            raise NotNow("the lexicon is frozen; unfreeze it to forget a word")
        entry = entry_of(self.conversation.stage.lexicon, word)
        self._apply(self.journal.event("forget_word", word=entry))
        return {"word": entry}

    def check_open_to_reply(self, id: str) -> None:
        """In another picture, the ids and places of a question would mean other objects."""
        self._recent(id)
        if not self.transcript.is_present(id):
            raise NotNow(f'"{id}" was said of an earlier picture; ask again about this one')

    def _objects(
        self, correction: Correction, before: Step, located: Callable[[Pointer], Pointed]
    ) -> dict[str, Any]:
        """A destination alone confirms the objects: those last corrected to, else the answer's."""
        pointers = [correction.target] if correction.target else correction.targets
        if pointers is None:
            answer = self.transcript.exchanges[correction.utterance]
            answered = [] if answer["status"] == "none" else answer["referents"]
            pointers = [Pointer(object=each) for each in before.meant["objects"] or answered]
            if not pointers:
                raise NotNow("say which object was meant before saying where it goes")
        found = {each.id: each.stored for each in map(located, pointers)}
        if None in found:
            raise NotNow("there was no object at that point")
        fields: dict[str, Any] = {"targets": None}
        if len(found) == 1:
            ((fields["object"], fields["target"]),) = found.items()
        if len(found) != 1 or correction.targets:
            fields |= {"objects": list(found), "targets": list(found.values())}
        return fields

    def _toggle_forgetting(self, verb: str, lesson: Lesson) -> dict[str, Any]:
        self._apply(self.journal.event(verb, word=lesson.step.word))
        return {"utterance": None, "text": lesson.example.text}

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


def _changes(before: Step, after: Step) -> dict[str, Any]:
    """What turns the utterance's line from one lesson's into another's."""
    was, now = (each.model_dump(include={"targets", "destination"}) for each in (before, after))
    used = {key: now[key] for key in now if now[key] is not None or was[key] is not None}
    return {"target": after.target, **used}
