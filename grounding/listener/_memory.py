"""What an answer leaves for the next turn: what "it" means, and the question that is open."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sensors import Scene, SceneObject

_SAME_PAINT = 60.0  # RGB levels within which an object in another frame may be the same one


class Slot(NamedTuple):
    """A noun phrase of a request, by the number of its order and its own number in that."""

    order: int
    role: Literal["object", "exception", "landmark"]
    number: int


@dataclass(frozen=True)
class Settled:
    """What replies have settled about a request."""

    objects: Mapping[Slot, Sequence[SceneObject]] = field(default_factory=dict)
    places: Mapping[int, str] = field(default_factory=dict)  # the words, by order
    ignores_unknown: bool = False
    focus: Sequence[SceneObject] = ()  # of a question that the request came in place of a reply to
    is_put: bool = False  # whether "I want A on B" asks for a put


@dataclass(frozen=True)
class OpenQuestion:
    # "unasked" is for narrowing an "ok" answer.
    kind: Literal["which", "confirm", "place", "put", "unasked"]
    slot: Slot
    objects: Sequence[SceneObject]  # the rivals, best first, or what is to be confirmed
    options: Sequence[tuple[str, SceneObject]] = ()  # as they were offered
    names_unknown: bool = False  # whether a reply also accepts the unknown words


@dataclass(frozen=True)
class Memory:
    """Ids may differ between two frames, so objects are kept whole, and looked for again."""

    # Each referent as it was seen and, if it was to be moved, as it will be.
    referents: Sequence[Sequence[SceneObject]] = ()
    kin: Sequence[SceneObject] = ()  # objects of the referents' kind, for "the other one"
    text: str = ""  # of the request
    before: "Memory | None" = None  # what the request's own pronouns referred to
    settled: Settled = field(default_factory=Settled)
    question: OpenQuestion | None = None
    verb: str = ""  # the words of its last action, if that was carried out and was no pick
    place: str = ""
    spared: Sequence[SceneObject] = ()  # what has been forbidden since the last request
    is_piled: bool = False  # whether its last action put one object on another

    @property
    def context(self) -> "Memory":
        """What the next request is understood by."""
        return Memory(self.referents, self.kin, spared=self.spared, is_piled=self.is_piled)


def find_again(scene: Scene, *sightings: SceneObject) -> int | None:
    """The object of that colour that stands where one of the sightings stood."""
    alike = [
        (index, each)
        for index, each in enumerate(scene.objects)
        if not (each.rgb and sightings[0].rgb)
        or math.dist(each.rgb, sightings[0].rgb) < _SAME_PAINT
    ]
    if same := [index for index, each in alike if each.id == sightings[0].id and each in sightings]:
        return same[0]
    nearby = Scene(tuple(each for _, each in alike), scene.size)
    there = (nearby.object_at(each.centroid) for each in sightings if each.centroid)
    # An id alone is no proof: a perceiver numbers each frame's objects anew.
    unplaced = (each for _, each in alike if each.id == sightings[0].id and not each.centroid)
    found = next(filter(None, (*there, *unplaced)), None)
    return next((index for index, each in alike if each is found), None)


def find_all(scene: Scene, objects: Iterable[SceneObject]) -> list[int]:
    found = (find_again(scene, each) for each in objects)
    return list(dict.fromkeys(index for index in found if index is not None))
