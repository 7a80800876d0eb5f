"""Which objects each noun phrase of a request means, given all that was said before it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from grounding.listener._interpretation import Interpretation
from grounding.listener._memory import Memory, Settled, Slot, find_again, find_all
from grounding.listener._selecting import Choice, select
from grounding.listener._situation import Situation
from grounding.parsing import Order, Selection
from sensors import Scene


@dataclass(frozen=True)
class Reference:
    """A choice, with the phrase that a question about it would be about."""

    choice: Choice
    slot: Slot
    order: Order  # whose words it rests on; an earlier one for "it"


@dataclass
class Discourse:
    """The objects that pronouns can mean, as a request is gone through."""

    scene: Scene  # as it is before any step
    settled: Settled
    replied: Mapping[Slot, Choice]  # what the present reply makes of a phrase
    latest: list[int] = field(default_factory=list)  # "it" and "them"
    kin: list[int] = field(default_factory=list)  # among which "the other one" is
    references: list[Reference] = field(default_factory=list)  # that gave `latest`, this turn
    is_gone: bool = False  # whether the last turn's referents have left the scene
    spared: set[int] = field(default_factory=set)
    suspect: set[int] = field(default_factory=set)  # one of these is spared
    spared_before: set[int] = field(default_factory=set)  # by the turns since the last request
    is_piled: bool = False  # whether the last action put one object on another
    picked: set[int] = field(default_factory=set)
    chosen: set[int] = field(default_factory=set)  # for "a red one"; the next such is another

    def recall(self, memory: Memory | None) -> None:
        if memory is not None:
            found = [find_again(self.scene, *sightings) for sightings in memory.referents]
            self.latest = [index for index in found if index is not None]
            self.kin, self.is_gone = find_all(self.scene, memory.kin), None in found
            self.spared_before = set(find_all(self.scene, memory.spared))
            self.is_piled = memory.is_piled

    def note(self, references: Sequence[Reference]) -> None:
        choices = [each.choice for each in references]
        if any(not each.verdict.is_empty for each in choices):
            self.kin = sorted({index for each in choices for index in each.verdict.kin})
        self.latest = list(dict.fromkeys(i for each in choices for i in each.objects))
        self.references, self.is_gone = list(references), False

    @property
    def has_antecedent(self) -> bool:
        return bool(self.latest or self.is_gone)

    def allowed(self, situation: Situation, selection: Selection) -> np.ndarray:
        """The objects that a phrase may mean, before its words are heard."""
        everything = set(range(situation.count))
        allowed, anaphor = everything - self.spared, selection.quantity.anaphor
        if selection.quantity.count != 1 or selection.quantity.kind == "any":
            allowed -= self.suspect
            if not any(term.is_grounded for term in selection.head):  # "everything", "any one"
                allowed -= self.spared_before
        if selection.quantity.kind == "any":
            allowed -= self.chosen
        if anaphor == "other" or selection.is_next:
            allowed -= self.picked
        if anaphor in ("it", "them") and self.has_antecedent:
            allowed = set(self.latest)
            if anaphor == "them" and len(allowed) == 1:  # "the bigger of them", after one of a pair
                allowed |= set(self.kin)
        elif anaphor == "other":
            allowed -= set(self.latest)
            is_described = any(term.is_quality for term in selection.description.terms)
            if (
                self.has_antecedent
                and not is_described
                and len(self.kin) + self.is_gone > len(self.latest)
            ):
                allowed &= set(self.kin)
        return situation.mask(allowed)

    def refer(
        self,
        situation: Situation,
        order: Order,
        slot: Slot,
        selection: Selection,
        found: Interpretation | None = None,
        within: np.ndarray | None = None,
    ) -> list[Reference]:
        """What a selection means. Several references come of a pronoun for several phrases, and a
        failed one of an exception that is unclear."""
        allowed, quantity = self.allowed(situation, selection), selection.quantity
        if not order.acts:
            allowed[list(self.spared | self.suspect)] |= not quantity.anaphor
        allowed &= True if within is None else within
        for number, exception in enumerate(selection.excluded):
            place = Slot(slot.order, "exception", number)
            whole = select(situation, selection, allowed)
            kin = whole.objects if quantity.group else whole.verdict.kin
            of_that_kind = situation.mask(kin)
            excepted = self.refer(situation, order, place, exception, within=of_that_kind)
            if excepted[0].choice.status == "none":
                excepted = self.refer(situation, order, place, exception)
            for each in excepted:
                if each.choice.status != "ok":
                    return [each]
                allowed[each.choice.objects], found = False, None
        if self.spared and quantity.is_plural and not quantity.anaphor:  # one may be left of two
            selection = replace(selection, quantity=replace(quantity, is_plural=False))
        if order.acts and within is None and (focus := self._focus(order, selection)):
            among = allowed & situation.mask(focus)
            if select(situation, selection, among).status != "none":
                allowed, found = among, None
        choice = select(situation, selection, allowed, found)
        if order.acts and within is None and quantity.kind == "any":
            self.chosen.update(choice.objects)
        if slot in self.replied:
            choice = self.replied[slot]
        elif wanted := self.settled.objects.get(slot):
            again = find_all(self.scene, wanted)
            is_there = len(again) == len(wanted)
            choice = choice.settled_on(again) if is_there else choice.failed("gone")
        elif quantity.anaphor in ("it", "them") and choice.verdict.is_empty:
            if self._means_last_phrases(selection, choice):
                return self.references
            choice = self._of_pronoun(selection, choice)
        elif self.is_piled and choice.status == "ok" and _may_name_a_layer(selection):
            choice = choice.doubted()
        return [Reference(choice, slot, order)]

    def _focus(self, order: Order, selection: Selection) -> list[int]:
        """The objects just spoken of, if the phrase names no kind: "the bigger one"."""
        senses = (term.attribute for term in selection.head)
        is_everything = any(word.has("all") and word.has("things") for word in order.words)
        if is_everything or any(sense and sense.role in ("color", "noun") for sense in senses):
            return []
        if self.settled.focus and not self.references:
            return find_all(self.scene, self.settled.focus)
        compares = any(term.degree == "more" for term in selection.head)
        return self.latest if compares and len(self.latest) > 1 else []

    def _means_last_phrases(self, pronoun: Selection, choice: Choice) -> bool:
        """Whether it stands for this turn's last phrases as they are, doubts and all."""
        quantity = pronoun.quantity
        if any(each.choice.status != "ok" for each in self.references):
            return True
        if not self.references or quantity.kind == "any" or pronoun.excluded:
            return False
        is_whole = quantity.anaphor == "it" or quantity.count in (0, len(self.latest))
        return is_whole and len(choice.objects) <= len(self.latest)

    def _of_pronoun(self, pronoun: Selection, choice: Choice) -> Choice:
        quantity = pronoun.quantity
        if self.is_gone:
            return choice.failed("gone")
        if len(self.latest) == 1 == quantity.count and quantity.anaphor == "it":
            return choice.settled_on(self.latest)
        if quantity.is_plural and not (quantity.count or self.latest):
            return choice.doubted()  # "them", out of the blue
        return choice


def _may_name_a_layer(selection: Selection) -> bool:
    """Once there is a pile, "the top one" may be of that, and not of the picture."""
    senses = [term.attribute for term in selection.head if term.attribute]
    is_vertical = any(sense.main.is_lengthways for sense in senses)
    return is_vertical and all(sense.role in ("place", "noun") for sense in senses)
