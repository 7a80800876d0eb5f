"""Where things are to go: choosing how to split a clause, and finding the place in the scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from grounding.listener import _equation as equation
from grounding.listener._interpretation import Interpretation, interpret
from grounding.listener._layout import Layout
from grounding.listener._resolution import Destination
from grounding.listener._situation import Situation
from grounding.listener._spots import DEFAULT_PLACE_WEIGHTS, PREFERENCES, Site, preferences
from grounding.parsing import Anchor, Description, Place, Placement

_LEAST_FIT = 0.1  # of a free spot to the words, under which there is no room
_EXCLUDED = 1e-9  # the weight of an object that cannot be the landmark
_LEAST_EVIDENCE = 0.02  # that a description leaves to its split, however badly it fits
_RIVAL = 0.15  # of the best landmark's share, from which another is worth asking about
_CONTAINER = 2.0  # times an object's length, from which "to" a landmark means into it
_TOUCH = 0.03  # object lengths of overlap that are put down to noisy outlines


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


class _Found(NamedTuple):
    """The objects that a landmark's description picks."""

    description: Description
    objects: list[int]
    share: float
    exists: float
    rivals: list[int]


def choose(
    situation: Situation, placements: Sequence[Placement], among: np.ndarray | None = None
) -> tuple[Interpretation, Placement]:
    """The split whose descriptions best single out objects, and its referent's interpretation."""
    found = [interpret(situation, each.referent, among) for each in placements]
    scores = np.array([each.log_prior for each in placements])
    for at, (placement, referent) in enumerate(zip(placements, found, strict=True)):
        shares = equation.shares(referent.scores)
        evidence = [_exists(situation, referent) * np.sqrt(shares.max())]
        for anchor in placement.place.anchors if placement.place else ():
            landmarks = _landmarks(situation, anchor, [int(shares.argmax())], {})
            evidence += [each.exists * np.sqrt(each.share) for each in landmarks]
        scores[at] += np.log(np.maximum(evidence, _LEAST_EVIDENCE)).sum()
    best = int(scores.argmax())
    chosen = placements[best]
    if chosen.place is None:
        return found[best], chosen
    certainty = float(equation.softmax(scores)[best])
    return found[best], replace(chosen, place=replace(chosen.place, certainty=certainty))


def locate(
    situation: Situation,
    place: Place,
    moved: Sequence[int],
    *,
    known: Mapping[Description, Sequence[int]] | None = None,
    earlier: Mapping[int, Destination] | None = None,
) -> Located:
    """A destination for each moved object, in order.

    `known` gives the objects of landmarks that are settled already, such as "it". `earlier` says
    where the steps before this one have put objects.
    """
    view, layout = situation.view, situation.once("layout", lambda: Layout.of(situation.view))
    earlier, say = dict(earlier or {}), situation.vocabulary.grammar.reason
    found = [_landmarks(situation, anchor, moved, known or {}) for anchor in place.anchors]
    every = [each for landmarks in found for each in landmarks]
    landmarks = [index for each in every for index in each.objects]
    if absent := [each for each in every if not each.objects]:
        return Located(reason=say("no_landmark", words=_said(absent[0].description)))
    if np.isnan(view.centroids[[*moved, *landmarks]]).any():
        return Located(reason=say("no_positions"))
    is_metric = any(each.is_metric for anchor in place.anchors for each in anchor.distances)
    if is_metric and view.scene.table_transform is None:
        return Located(reason=say("uncalibrated", place=place.text))

    located = Located(probability=place.certainty, landmarks=landmarks)
    for index, reached in earlier.items():
        layout = layout.moved(index, reached.point)
    for index in moved:
        objects = [tuple(i for each in landmarks for i in each.objects) for landmarks in found]
        sites = _sites(situation, layout, place, index, objects)
        destination, reason = _put(sites, place, earlier)
        located = replace(located, reason=located.reason or reason)
        if destination is None:
            return Located(reason=reason, landmarks=landmarks)
        located.destinations.append(destination)
        earlier.pop(index, None)
        earlier[index], layout = destination, layout.moved(index, destination.point)
    return _with_doubts(situation, located, every)


def _with_doubts(situation: Situation, located: Located, landmarks: Sequence[_Found]) -> Located:
    if absent := [each for each in landmarks if each.exists < 0.5]:
        reason = situation.vocabulary.grammar.reason(
            "no_landmark", words=_said(absent[0].description)
        )
        return replace(located, probability=0.0, reason=reason)
    probability = located.probability * float(np.prod([e.share * e.exists for e in landmarks]))
    weakest = min(landmarks, key=lambda each: each.share, default=None)
    if weakest and len(weakest.rivals) > len(weakest.objects):
        doubt = replace(located, doubtful=weakest.description, rivals=weakest.rivals, reason=None)
        return replace(doubt, probability=0.0 if located.reason else probability)
    return replace(located, probability=0.0 if located.reason else probability)


def _said(description: Description) -> str:
    return " ".join(t.text for t in description.terms if not t.classes & {"stop", "comma"})


def _exists(situation: Situation, found: Interpretation) -> float:
    if not any(match.claims for match in found.targets):
        return 1.0
    return equation.exists(found.fit(), situation.vocabulary.none_threshold)


def _landmarks(
    situation: Situation,
    anchor: Anchor,
    moved: Sequence[int],
    known: Mapping[Description, Sequence[int]],
) -> list[_Found]:
    """No object is its own landmark, or both ends of "between"."""
    taken, found = list(moved), []
    count = 2 if anchor.kind == "between" and len(anchor.landmarks) == 1 else 1
    for description in anchor.landmarks:
        if description in known:
            objects = [index for index in known[description] if index not in taken]
            rivals, objects = objects, objects[:count] if len(objects) >= count else []
            found.append(_Found(description, objects, count / max(len(rivals), count), 1, rivals))
        else:
            found.append(_find(situation, description, taken, count))
        taken += found[-1].objects
    return found


def _find(situation: Situation, description: Description, taken: list[int], count: int) -> _Found:
    among = np.ones(situation.count)
    among[taken] = _EXCLUDED
    if situation.count - len(set(taken)) < count:
        return _Found(description, [], 0.0, 0.0, [])
    found = interpret(situation, description, among)
    joint = found.joint() * (among == 1)
    shares = joint.sum(axis=0) / max(joint.sum(), 1e-300)
    order = [int(i) for i in np.argsort(-shares, kind="stable") if i not in taken]
    objects, last = order[:count], order[count - 1]
    if any(match.claims for match in found.targets):
        fit = found.joint().sum(axis=1) @ [match.fit[last] for match in found.targets]
    else:  # "the block" is any object, but an unknown word names none
        fit = float(all(term.known for term in description.terms))
    share = shares[last] / max(shares[order[count - 1 :]].sum(), 1e-300)
    rivals = [index for index in order if shares[index] >= _RIVAL * shares[last]]
    exists = equation.exists(float(fit), situation.vocabulary.none_threshold)
    return _Found(description, objects, float(share), exists, rivals)


def _sites(
    situation: Situation,
    layout: Layout,
    place: Place,
    moved: int,
    landmarks: Sequence[tuple[int, ...]],
) -> list[Site]:
    sites = []
    for anchor, objects in zip(place.anchors, landmarks, strict=True):
        if anchor.kind == "to" and layout.length(objects[0]) > _CONTAINER * layout.length(moved):
            anchor = replace(anchor, kind="in")
        is_alone = sum(map(bool, landmarks)) < 2
        sites.append(Site(situation, layout, anchor, moved, objects, is_alone))
    return sites


def _put(
    sites: Sequence[Site], place: Place, earlier: Mapping[int, Destination]
) -> tuple[Destination | None, str | None]:
    """The best free spot for one object, and why it will not do."""
    layout, moved, objects = sites[0].layout, sites[0].moved, sites[0].situation.view.scene.objects
    say = partial(sites[0].situation.vocabulary.grammar.reason, place=place.text)
    support = next((site for site in sites if site.anchor.kind in ("on", "in")), None)
    spots = np.vstack([site.spots() for site in sites])
    others = [i for i in np.flatnonzero(~np.isnan(layout.centroids[:, 0])).tolist() if i != moved]
    if support:
        base = support.landmarks[0]
        piled = [i for i, each in earlier.items() if each.object and i not in (moved, base)]
        piled = [i for i in piled if layout.holds(base, layout.centroids[i])]
        obstacles = [i for i in others if i in piled or layout.lies_on(i, base)]
        is_inside = np.ones(len(spots), bool)
    else:  # a tray under the landmark is not in the way
        resting = [i for site in sites for i in site.landmarks] or [moved]
        obstacles = [i for i in others if not any(layout.lies_on(r, i) for r in resting)]
        low, high = layout.room(moved)
        is_inside = ((spots >= low - 1e-6) & (spots <= high + 1e-6)).all(axis=1)
    clearance = layout.gaps(moved, spots, obstacles).min(axis=1, initial=np.inf)
    is_free = is_inside & (clearance > -_TOUCH * layout.length(moved))

    features = [pair for site in sites for pair in site.features(spots)]
    features += preferences(layout, moved, spots, clearance)
    summands = [(name, DEFAULT_PLACE_WEIGHTS[name] * values) for name, values in features]
    fit = np.exp(sum(values for name, values in summands if name not in PREFERENCES))
    scores = sum(values for _, values in summands)
    best = int(np.where(is_free, scores, -np.inf).argmax())
    has_room = is_free[best] and fit[best] >= _LEAST_FIT
    if support and not has_room and obstacles:  # a pile grows at its top
        top = (piled or obstacles)[-1]
        return Destination(_point(layout.centroids[top]), objects[top].id), None
    if support:
        is_too_big = support.anchor.kind == "in" and layout.length(moved) > layout.length(base)
        reason = say("too_big") if is_too_big else None
        return Destination(_point(spots[best]), objects[base].id), reason
    if has_room:
        return Destination(_point(spots[best])), None
    wanted = int(fit.argmax())
    if fit[wanted] < _LEAST_FIT:
        return None, say("nowhere")
    if not is_inside[wanted]:
        return Destination(_point(spots[wanted])), say("outside")
    return Destination(_point(spots[wanted])), say("occupied")


def _point(spot: np.ndarray) -> tuple[float, float]:
    return float(spot[0]), float(spot[1])
