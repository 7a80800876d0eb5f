"""Why a request may not be carried out, and the question that would settle it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from grounding.listener._memory import OpenQuestion, Settled, Slot
from grounding.listener._planning import Deed
from grounding.listener._questions import named, options, quoted, which_of
from grounding.listener._referring import Reference
from grounding.listener._resolution import Status
from sensors import Scene


@dataclass(frozen=True)
class Objection:
    status: Status
    reason: str
    question: str | None = None
    open: OpenQuestion | None = None
    unfitting: Sequence[str] = ()


def objection(scene: Scene, deeds: Sequence[Deed], settled: Settled) -> Objection | None:
    """What cannot be done comes before what is only in doubt: no reply could mend it."""
    checks = [_Checks(scene, deed, settled) for deed in deeds]
    for check in checks:
        for found in check.refusals():
            return found
        if any(each.choice.status != "ok" for each in check.deed.references):
            break  # what follows rests on a guess
    return next((found for check in checks for found in check.doubts()), None)


class _Checks:
    def __init__(self, scene: Scene, deed: Deed, settled: Settled) -> None:
        self.scene, self.deed = scene, deed
        self.grammar = deed.situation.vocabulary.grammar
        self.say = self.grammar.reason
        orders = [deed.order, *(each.order for each in deed.references)]
        self.unmeasured = dict(pair for order in orders for pair in order.unmeasured)
        words = (*self.unmeasured, *(word for order in orders for word in order.doubtful))
        self.doubtful = [] if settled.ignores_unknown else list(dict.fromkeys(words))

    def refusals(self) -> Iterator[Objection]:
        deed, refuse = self.deed, partial(Objection, "none")
        for choice in (each.choice for each in deed.references):
            if self.doubtful and choice.verdict.is_empty and not choice.is_settled:
                yield refuse(self._unknown())
            if choice.status == "none":
                unfitting = choice.verdict.unfitting if choice.reason == "unfitting" else []
                reason = self.say(
                    choice.reason, words=quoted(self.grammar, unfitting), **choice.slots
                )
                yield refuse(reason, unfitting=unfitting)
        is_sure = all(each.choice.status == "ok" for each in deed.references)
        if is_sure and deed.located and deed.located.reason:
            yield refuse(deed.located.reason)
        if is_sure and deed.hindrance:
            yield refuse(self.say(deed.hindrance))

    def doubts(self) -> Iterator[Objection]:
        deed = self.deed
        for reference in deed.references:
            if reference.choice.status != "ok":
                yield self._about(reference)
        if deed.located and deed.located.doubtful and not deed.is_placed:
            slot = Slot(deed.number, "landmark", deed.landmarks.index(deed.located.doubtful))
            yield self._which(slot, deed.located.rivals, self.say("unsure_place"))
        if deed.moves and not deed.is_placed:
            lacking = "lone_stack" if deed.order.act == "stack" else "no_place"
            reason = self.say("unsure_place" if deed.place else lacking)
            asked = OpenQuestion("place", Slot(deed.number, "landmark", 0), ())
            yield Objection("ambiguous", reason, self.say("ask_place"), asked)
        if self.doubtful:
            yield self._confirm(deed.references[0], self._unknown())

    def _about(self, reference: Reference) -> Objection:
        choice = reference.choice
        reason = self._unknown() if self.doubtful else self.say(choice.reason, **choice.slots)
        if not choice.rivals:
            return self._confirm(reference, reason)
        found = self._which(reference.slot, choice.rivals, reason)
        assert found.open is not None
        return replace(found, open=replace(found.open, names_unknown=not self.deed.moves))

    def _which(self, slot: Slot, rivals: Sequence[int], reason: str) -> Objection:
        offered = options(self.deed.situation, rivals)
        asked = OpenQuestion(
            "which",
            slot,
            [self.scene.objects[index] for index in rivals],
            [(text, self.scene.objects[index]) for text, index in offered],
        )
        return Objection(
            "ambiguous", reason, which_of(self.grammar, [t for t, _ in offered]), asked
        )

    def _confirm(self, reference: Reference, reason: str) -> Objection:
        objects = reference.choice.objects
        if reference.choice.status == "ok" and (self.deed.moves or len(self.deed.references) > 1):
            question = self.say("proceed")
        else:
            question = self.say("confirm", objects=named(self.deed.situation, objects))
        if self.doubtful:
            question = self.say("warning", reason=reason, question=question)
        meant = [self.scene.objects[index] for index in objects]
        asked = OpenQuestion("confirm", reference.slot, meant, names_unknown=bool(self.doubtful))
        return Objection("ambiguous", reason, question, asked)

    def _unknown(self) -> str:
        if self.unmeasured:
            groups = ", ".join(dict.fromkeys(self.unmeasured.values()))
            return self.say(
                "unmeasured", words=quoted(self.grammar, self.unmeasured), groups=groups
            )
        return self.say("unknown", words=quoted(self.grammar, self.doubtful))
