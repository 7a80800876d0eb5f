"""Going through a request's orders in turn, each on the table as the one before leaves it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from grounding.listener._destinations import Located, choose, locate, without_landmarks
from grounding.listener._memory import Slot, find_all
from grounding.listener._questions import named
from grounding.listener._referring import Discourse, Reference
from grounding.listener._resolution import Destination, Point, Step
from grounding.listener._selecting import Choice, select, weights_of
from grounding.listener._situation import Situation
from grounding.listener._verdicts import SURE
from grounding.meaning import View
from grounding.parsing import Description, Order, Place, Request, read_place, read_request
from sensors import SceneObject


@dataclass
class Deed:
    """What one order comes to."""

    number: int
    order: Order
    situation: Situation
    references: list[Reference]
    objects: list[int]  # in the order of acting; the base of a stack comes last
    destinations: list[Destination] = field(default_factory=list)
    place: Place | None = None
    located: Located | None = None
    hindrance: str = ""  # the name of the reason's frame, if an earlier order rules this one out

    @property
    def moves(self) -> bool:
        return self.order.act in ("put", "stack")

    @property
    def ends_on_object(self) -> bool:
        return any(each.object for each in self.destinations)

    @property
    def landmarks(self) -> list[Description]:
        anchors = self.place.anchors if self.place else ()
        return [landmark for anchor in anchors for landmark in anchor.landmarks]

    @property
    def is_placed(self) -> bool:
        return bool(self.destinations) and (not self.located or self.located.probability >= SURE)

    @property
    def steps(self) -> list[Step]:
        ids = [self.situation.view.scene.objects[index].id for index in self.objects]
        if self.moves:
            return [Step("put", *pair) for pair in zip(ids, self.destinations, strict=False)]
        return [Step("point" if self.order.act == "point" else "pick", each) for each in ids]

    def doubt(self) -> None:
        """Have its first phrase asked about, unless a reply has settled it."""
        first = self.references[0]
        if first.choice.status == "ok" and not first.choice.is_settled:
            self.references[0] = replace(first, choice=first.choice.doubted())


class Planner:
    def __init__(self, situation: Situation, request: Request, discourse: Discourse) -> None:
        self.situation, self.request, self.discourse = situation, request, discourse
        self.moved: dict[int, Destination] = {}
        self.contained: set[int] = set()  # those of them that went into something

    def deeds(self) -> list[Deed]:
        """Of the orders that act. The others only say what is to be left, or what "it" is."""
        deeds: list[Deed] = []
        for choice in self._spared():
            spared = self.discourse.spared if choice.status == "ok" else self.discourse.suspect
            spared.update(choice.rivals or choice.objects)
        for number, order in enumerate(self.request.orders):
            if not (order.acts or any(word.has("grounded", "unknown") for word in order.words)):
                continue
            deed = self._deed(number, self._with_landmark(order))
            self.discourse.note(deed.references)
            if not order.acts:
                if deeds and order.act == "mention":
                    _doubt_if_singled_out(deeds[-1], deed)
                continue
            if deeds and _only_prepares(deeds[-1], deed):
                self.discourse.picked -= set(deeds[-1].objects)
                deed.references += [r for r in deeds.pop().references if r not in deed.references]
            if deeds:
                _doubt_if_landmark_is_meant_too(deeds[-1], deed)
            deed.hindrance = self._hindrance(deed)
            deeds.append(deed)
            self._move(deed)
        return deeds

    def _spared(self) -> Iterator[Choice]:
        """Wherever it is said: "take them all, but leave the red one"."""
        for number, order in enumerate(self.request.orders):
            for selection in order.selections if order.act == "spare" else ():
                is_described = any(term.is_grounded for term in selection.description.terms)
                if is_described or (selection.quantity.anaphor in ("it", "them") and not number):
                    if selection.quantity.kind == "any":  # "do not take a red one"
                        quantity = replace(selection.quantity, kind="the", count=0)
                        selection = replace(selection, quantity=quantity)
                    slot = Slot(number, "object", 0)
                    refer = partial(self.discourse.refer, self.situation, order, slot, selection)
                    found = refer(within=self._asked_for())
                    found = refer() if found[0].choice.status == "none" else found
                    yield from (each.choice for each in found if each.choice.status != "none")

    def _asked_for(self) -> np.ndarray | None:
        """In "take the red ones, but leave the big one", that one is red."""
        acting = [each for order in self.request.orders if order.acts for each in order.selections]
        if len(acting) != 1 or acting[0].quantity.count == 1:
            return None
        everything = np.ones(self.situation.count, bool)
        kin = select(self.situation, acting[0], everything).verdict.kin
        return self.situation.mask(kin)

    def _with_landmark(self, order: Order) -> Order:
        """In "the one left of it", a description of the antecedent stands in for "it"."""
        if order.pronoun is None or len(self.discourse.latest) != 1:
            return order
        reader, text = self.request.reader, named(self.situation, self.discourse.latest)
        return reader.with_landmark(
            order, read_request(reader.vocabulary, text, reader.setting).words
        )

    def _deed(self, number: int, order: Order) -> Deed:
        situation, discourse = self.situation, self.discourse
        selections, found, place = list(order.selections), None, None
        if order.placements:
            last = selections[-1]
            among = weights_of(discourse.allowed(situation, last))
            found, placement = choose(situation, order.placements, among)
            selections[-1], place = last.narrowed_to(placement.referent), placement.place
            found = found if selections[-1].quantity == last.quantity else None
        references = [
            reference
            for at, each in enumerate(selections)
            for reference in discourse.refer(
                situation,
                order,
                Slot(number, "object", at),
                each,
                found if each is selections[-1] else None,
            )
        ]
        objects = list(dict.fromkeys(i for each in references for i in each.choice.objects))
        deed = Deed(number, order, situation, references, objects, place=place)
        if order.acts and deed.moves:
            self._place(deed)
        return deed

    def _place(self, deed: Deed) -> None:
        situation, reader = self.situation, self.request.reader
        if text := self.discourse.settled.places.get(deed.number):
            deed.place = read_place(reader.vocabulary, text, reader.setting)
        scene, piles = situation.view.scene, deed.order.act == "stack"
        if piles and len(deed.references) == 1:  # the largest goes at the bottom
            deed.objects.sort(key=lambda index: -(scene.objects[index].area or 0))
        if deed.place is not None:
            if not deed.order.selections[-1].quantity.count:
                deed.objects = without_landmarks(situation, deed.place, deed.objects)
            moved = deed.objects[:1] if piles else deed.objects
            known = self._known_landmarks(deed)
            deed.located = locate(situation, deed.place, moved, known=known, earlier=self.moved)
            deed.destinations = list(deed.located.destinations)
            point = deed.destinations[0].point if deed.destinations else None
        else:
            point = scene.objects[deed.objects[0]].centroid
        if piles and len(deed.objects) == 1 and not deed.ends_on_object:
            deed.place, deed.located, deed.destinations = None, None, []  # that would be no stack
        elif piles and point is not None:
            below = (scene.objects[index].id for index in deed.objects[:-1])
            deed.destinations += [Destination(point, each) for each in below]
            if deed.place is None:
                deed.objects = [*deed.objects[1:], deed.objects[0]]

    def _known_landmarks(self, deed: Deed) -> dict[Description, Sequence[int]]:
        discourse, known = self.discourse, dict[Description, Sequence[int]]()
        for number, landmark in enumerate(deed.landmarks):
            slot = Slot(deed.number, "landmark", number)
            classes = {name for term in landmark.terms for name in term.classes}
            if slot in discourse.replied:
                known[landmark] = discourse.replied[slot].rivals or discourse.replied[slot].objects
            elif slot in discourse.settled.objects:
                known[landmark] = find_all(discourse.scene, discourse.settled.objects[slot])
            elif any(term.is_grounded for term in landmark.terms):
                continue
            elif "other" in classes:
                kin = _kin_of(deed) or discourse.kin
                if others := [index for index in kin if index not in deed.objects]:
                    known[landmark] = others
            elif classes & {"pronoun", "pointer", "subject"} and discourse.has_antecedent:
                doubted = (each for each in discourse.references if each.choice.status != "ok")
                deed.references += [each for each in doubted if each not in deed.references]
                known[landmark] = discourse.latest
        return known

    def _hindrance(self, deed: Deed) -> str:
        if deed.located and self.discourse.picked & set(deed.located.landmarks):
            return "taken"
        gone = self.contained | self.discourse.picked
        supports = {i: each.object for i, each in self.moved.items() if i not in gone}
        for index, step in zip(deed.objects, deed.steps, strict=False):
            if step.action != "point" and step.object in supports.values():
                return "covered"
            supports.pop(index, None)
        return ""

    def _move(self, deed: Deed) -> None:
        self.discourse.picked |= set(deed.objects if deed.order.act == "pick" else ())
        self.discourse.is_piled = deed.ends_on_object
        reached = dict(zip(deed.objects, deed.destinations, strict=False))
        if reached:
            self.contained -= set(reached)
            if deed.place and any(anchor.kind == "in" for anchor in deed.place.anchors):
                self.contained |= set(reached)
            self.moved = {i: each for i, each in self.moved.items() if i not in reached} | reached
            scene = self.situation.view.scene
            objects = (
                _shifted(each, reached[index].point) if index in reached else each
                for index, each in enumerate(scene.objects)
            )
            view = View(replace(scene, objects=tuple(objects)), self.situation.view.pictured)
            self.situation = Situation(self.situation.vocabulary, view, self.situation.listener)


def _kin_of(deed: Deed) -> list[int]:
    verdicts = (each.choice.verdict for each in deed.references)
    return [index for verdict in verdicts if not verdict.is_empty for index in verdict.kin]


def _doubt_if_singled_out(deed: Deed, remark: Deed) -> None:
    """After "take everything", "the red one is mine" may leave that one out."""
    is_undescribed = deed.references[0].choice.verdict.is_empty
    if is_undescribed and any(word.has("all") for word in deed.order.words) and _kin_of(remark):
        deed.doubt()


def _doubt_if_landmark_is_meant_too(put: Deed, deed: Deed) -> None:
    """After "put red on blue", "them" may be both."""
    is_plural = any(each.quantity.anaphor == "them" for each in deed.order.selections)
    is_lone = len(deed.objects) == 1 and deed.objects == put.objects and bool(put.landmarks)
    if is_plural and is_lone:
        deed.doubt()


def _only_prepares(first: Deed, second: Deed) -> bool:
    """Whether the first says nothing that the second does not: "take it and put it there"."""
    if first.order.act != "pick" or second.order.act == "point":
        return False
    is_handed_over = any(word.has("me") for word in first.order.words)
    is_found_anew = any(term.degree for each in second.landmarks for term in each.terms)
    may_stay = not (is_handed_over or is_found_anew)
    landmarks = second.located.landmarks if second.located and may_stay else []
    return set(first.objects) <= {*second.objects, *landmarks}


def _shifted(each: SceneObject, point: Point) -> SceneObject:
    if each.centroid is None:
        return each
    x, y = np.subtract(point, each.centroid).tolist()
    return replace(
        each,
        centroid=point,
        box=each.box and (each.box[0] + x, each.box[1] + y, *each.box[2:]),
        outline=None if each.outline is None else each.outline + np.array((x, y), np.float32),
    )
