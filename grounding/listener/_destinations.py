"""Where things are to go: choosing how to split a clause, and finding the place in the scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from grounding.listener import _equation as equation
from grounding.listener._interpretation import Interpretation, interpret
from grounding.listener._landmarks import Known, Landmark, landmarks_of
from grounding.listener._layout import Layout, layout_of
from grounding.listener._putting import put, put_as_learned
from grounding.listener._resolution import Destination, Point
from grounding.listener._situation import Situation
from grounding.listener._spots import Site
from grounding.listener._verdicts import EVEN, SURE, Verdict
from grounding.parsing import Description, Place, Placement

_LEAST_EVIDENCE = 0.02  # that a description leaves to its split, however badly it fits
_CONTAINER = 2.0  # times an object's length, from which "to" a landmark means into it


@dataclass(frozen=True)
class Located:
    """`destinations` follow the best reading even where it fails, and are empty if there is none.

    `probability` is that of their being what was meant: 0 with a `reason` if the place cannot be
    had, and low with `rivals` if the landmark `doubtful` could be any of those objects.
    """

    destinations: list[Destination] = field(default_factory=list)
    probability: float = 0.0
    reason: str | None = None
    landmarks: list[int] = field(default_factory=list)
    doubtful: Description | None = None
    rivals: list[int] = field(default_factory=list)


def choose(
    situation: Situation, placements: Sequence[Placement], among: np.ndarray | None = None
) -> tuple[Interpretation, Placement]:
    """The split whose descriptions best single out objects, and its referent's interpretation."""
    found = [interpret(situation, each.referent, among) for each in placements]
    if len(placements) == 1:
        return found[0], placements[0]
    scores = np.array([each.log_prior for each in placements])
    outcomes: list[list[object]] = []  # splits that come to the same are no rivals
    allowed = np.ones(situation.count, bool) if among is None else among == among.max()
    for at, (placement, referent) in enumerate(zip(placements, found, strict=True)):
        verdict = Verdict(situation, referent, allowed, names_thing=True)
        evidence = [verdict.exists * np.sqrt(verdict.shares.max())]
        outcomes.append([verdict.order[:1]])
        for anchor in placement.place.anchors if placement.place else ():
            landmarks = landmarks_of(situation, anchor, verdict.order[:1], {})
            outcomes[-1] += [anchor.kind, anchor.heading, anchor.distances, anchor.part]
            outcomes[-1] += [each.objects for each in landmarks]
            evidence += [each.exists * np.sqrt(each.share) for each in landmarks]
        scores[at] += np.log(np.maximum(evidence, _LEAST_EVIDENCE)).sum()
    best = int(scores.argmax())
    chosen = placements[best]
    if chosen.place is None:
        return found[best], chosen
    certainty = float(equation.softmax(scores) @ [each == outcomes[best] for each in outcomes])
    return found[best], replace(chosen, place=replace(chosen.place, certainty=certainty))


def locate(
    situation: Situation,
    place: Place,
    moved: Sequence[int],
    *,
    known: Known | None = None,
    earlier: Mapping[int, Destination] | None = None,
) -> Located:
    """A destination for each moved object, in order. `earlier` says where the steps before this
    one have put objects."""
    if not place.is_read:
        return Located()
    found = [landmarks_of(situation, anchor, moved, known or {}) for anchor in place.anchors]
    every = list({each.description: each for landmarks in found for each in landmarks}.values())
    landmarks = [index for each in every for index in each.objects]
    if reason := _impossibility(situation, place, every, [*moved, *landmarks]):
        return Located(reason=reason)

    layout, reached = layout_of(situation), dict(earlier or {})
    for index, each in reached.items():
        layout = layout.moved(index, each.point)
    destinations, probability = list[Destination](), place.certainty
    for index in moved:
        sites = _sites(situation, layout, place, index, found)
        spot = put_as_learned(sites) if place.is_learned else put(sites, reached)
        if spot.failure and not reason:
            reason = situation.vocabulary.grammar.reason(spot.failure, place=place.text)
        if spot.destination is None:
            destinations = []
            break
        destinations.append(spot.destination)
        probability *= spot.probability
        reached.pop(index, None)  # so that the last to arrive is last
        reached[index], layout = spot.destination, layout.moved(index, spot.destination.point)
    return _with_doubts(situation, Located(destinations, probability, reason, landmarks), every)


def without_landmarks(situation: Situation, place: Place, objects: Sequence[int]) -> list[int]:
    """In "put everything in the bowl", the bowl stays where it is."""
    found = (each for anchor in place.anchors for each in landmarks_of(situation, anchor, [], {}))
    staying = {i for each in found if each.share * each.exists >= SURE for i in each.objects}
    return [index for index in objects if index not in staying] or list(objects)


def truth_at(situation: Situation, place: Place, moved: int, point: Point) -> float:
    """How true the words for a place would be of an object at a point, from 0 to 1."""
    found = [landmarks_of(situation, anchor, [moved], {}) for anchor in place.anchors]
    every = [each for landmarks in found for each in landmarks]
    objects = [moved, *(index for each in every for index in each.objects)]
    is_there = place.is_read and all(each.exists >= EVEN for each in every)
    if not is_there or _impossibility(situation, place, every, objects):
        return 0.0
    truths = (
        values.item()
        for site in _sites(situation, layout_of(situation), place, moved, found)
        for name, values in site.features(np.array([point]))
        if (site.anchor.kind, name) != ("direction", "closeness")  # far to the left is left too
    )
    return float(np.exp(sum(truths)))


def _impossibility(
    situation: Situation, place: Place, landmarks: Sequence[Landmark], objects: list[int]
) -> str | None:
    """Why no spot can even be looked for."""
    say = situation.vocabulary.grammar.reason
    if absent := [each for each in landmarks if not each.objects]:
        return say("no_landmark", words=absent[0].description.text)
    if np.isnan(situation.view.centroids[objects]).any():
        return say("no_positions")
    is_metric = any(each.is_metric for anchor in place.anchors for each in anchor.distances)
    if is_metric and situation.view.scene.table_transform is None:
        return say("uncalibrated", place=place.text)
    return None


def _with_doubts(situation: Situation, located: Located, landmarks: Sequence[Landmark]) -> Located:
    if absent := [each for each in landmarks if each.exists < EVEN]:
        words = absent[0].description.text
        reason = situation.vocabulary.grammar.reason("no_landmark", words=words)
        return replace(located, probability=0.0, reason=reason)
    sure = float(np.prod([each.share * each.exists for each in landmarks]))
    located = replace(located, probability=0.0 if located.reason else located.probability * sure)
    weakest = min(landmarks, key=lambda each: each.share, default=None)
    if weakest and len(weakest.rivals) > len(weakest.objects):  # another may have room
        return replace(located, doubtful=weakest.description, rivals=weakest.rivals, reason=None)
    return located


def _sites(
    situation: Situation,
    layout: Layout,
    place: Place,
    moved: int,
    found: Sequence[Sequence[Landmark]],
) -> list[Site]:
    sites = []
    for anchor, landmarks in zip(place.anchors, found, strict=True):
        objects = tuple(index for each in landmarks for index in each.objects)
        if anchor.kind == "to" and layout.length(objects[0]) > _CONTAINER * layout.length(moved):
            anchor = replace(anchor, kind="in")
        sites.append(Site(situation, layout, anchor, moved, objects, sum(map(bool, found)) < 2))
    return sites
