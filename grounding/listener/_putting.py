"""The best free spot for one object. One equation scores the spots, as docs/method.md gives it.

    score(spot) = Σ anchors Σ features  weight × feature(anchor, spot)

An anchor that the rules have read has the features of `_spots`, with the weights below. One that
was read by its mentions has those of `_offsets`, with the weights learned for the words around it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from grounding.listener._offsets import OVERLAP, Grid, offset_features
from grounding.listener._resolution import Destination
from grounding.listener._spots import Site
from grounding.parsing import SPACING, Vocabulary

WEIGHTS = {
    **dict.fromkeys(("on", "direction", "closeness", "remoteness", "measure"), 1.0),
    **dict.fromkeys(("between", "region"), 1.0),
    "travel": 0.3,
    "crowding": 0.5,
}

_LEAST_TRUTH = 0.1  # of the words at a free spot, under which there is no room
_TOUCH = 0.03  # object lengths of overlap that are put down to noisy outlines
_SAME_PLACE = 0.42  # object lengths within which a spot is as good as the one meant
_LEAST_FREE = 0.2  # of the probability on an otherwise empty table, that must be on free spots
_LIKELIEST = 4  # spots, between which a compromise is looked for


class Spot(NamedTuple):
    destination: Destination | None
    failure: str = ""  # the name of the reason's frame
    probability: float = 1.0  # that the speaker would accept it


def put(sites: Sequence[Site], earlier: Mapping[int, Destination]) -> Spot:
    """`earlier` holds the objects that have been put already, the latest last."""
    spots = np.vstack([site.spots() for site in sites])
    if support := next((site for site in sites if site.anchor.kind in ("on", "in")), None):
        return _put_on(support, sites, spots, earlier)
    layout, moved = sites[0].layout, sites[0].moved
    low, high = layout.room(moved)
    is_inside = ((spots >= low - 1e-6) & (spots <= high + 1e-6)).all(axis=1)
    obstacles = layout.obstacles(moved, [index for site in sites for index in site.landmarks])
    best, truth = _best(sites, spots, obstacles, is_inside)
    if best is not None:
        return Spot(_at(spots[best]))
    wanted = int(truth.argmax())
    if truth[wanted] < _LEAST_TRUTH:
        return Spot(None, "nowhere")
    return Spot(_at(spots[wanted]), "occupied" if is_inside[wanted] else "outside")


def _put_on(
    support: Site, sites: Sequence[Site], spots: np.ndarray, earlier: Mapping[int, Destination]
) -> Spot:
    layout, moved, base = support.layout, support.moved, support.landmarks[0]
    objects = support.situation.view.scene.objects
    apart = {moved, base, *_beneath(base, [each.id for each in objects], earlier)}
    others = [index for index in range(len(objects)) if index not in apart]
    piled = [i for i in earlier if i in others and earlier[i].object]
    piled = [i for i in piled if layout.holds(base, layout.centroids[i])]
    obstacles = [i for i in others if layout.lies_on(i, base) and i not in piled] + piled
    best, truth = _best(sites, spots, obstacles, layout.holds(base, spots))
    if support.anchor.kind == "in" and layout.length(moved) > layout.length(base):
        return Spot(_at(layout.centroids[base], objects[base].id), "too_big")
    if best is not None:
        return Spot(_at(spots[best], objects[base].id))
    if truth.max() < _LEAST_TRUTH or not obstacles:
        return Spot(None, "nowhere")
    top = base if support.anchor.kind == "in" else obstacles[-1]  # a pile grows at its top
    return Spot(_at(layout.centroids[top], objects[top].id))


def _beneath(top: int, ids: Sequence[str], earlier: Mapping[int, Destination]) -> list[int]:
    """What the earlier steps have left under an object. From above, those seem to lie on it."""
    below: list[int] = []
    while top in earlier and (support := earlier[top].object):
        if (top := ids.index(support)) in below:
            break
        below.append(top)
    return below


def _best(
    sites: Sequence[Site], spots: np.ndarray, obstacles: list[int], is_allowed: np.ndarray
) -> tuple[int | None, np.ndarray]:
    """The best free spot, if the words are true enough there, and their truth at every spot."""
    layout, moved = sites[0].layout, sites[0].moved
    gaps = layout.gaps(moved, spots, obstacles).min(axis=1, initial=np.inf) / layout.length(moved)
    said = np.sum([WEIGHTS[n] * values for site in sites for n, values in site.features(spots)], 0)
    scores = said + sum(WEIGHTS[n] * values for n, values in _preferences(sites[0], spots, gaps))
    is_fit = is_allowed & (gaps > -_TOUCH) & (said >= np.log(_LEAST_TRUTH))
    return int(np.where(is_fit, scores, -np.inf).argmax()) if is_fit.any() else None, np.exp(said)


def _preferences(
    site: Site, spots: np.ndarray, gaps: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    """The features that choose among the spots of which the words are true."""
    travel = np.linalg.norm(spots - site.layout.centroids[site.moved], axis=1)
    yield "travel", -travel / np.ptp(site.layout.corners, axis=0).max()
    yield "crowding", (gaps / (SPACING - 1)).clip(0, 1) - 1


def put_as_learned(sites: Sequence[Site]) -> Spot:
    """The point that has the most probability near it."""
    layout, moved, situation = sites[0].layout, sites[0].moved, sites[0].situation
    vocabulary = situation.vocabulary
    origins = [(moved,) if site.anchor.kind == "shift" else site.landmarks for site in sites]
    grid = Grid.of(layout, moved, origins, vocabulary.spacing)
    if not len(grid.spots):
        return Spot(None, "occupied")
    weights = [_summed(vocabulary, site.anchor.contexts) for site in sites]
    chances = grid.probabilities(weights)
    landmarks = [index for site in sites for index in site.landmarks]
    obstacles = layout.obstacles(moved, landmarks)
    # Nobody asked for a taken place in training, so the weights would just choose the next best.
    others = [index for index in obstacles if index not in landmarks]
    wanted = Grid.of(layout.cleared(others), moved, origins, vocabulary.spacing)
    gaps = layout.gaps(moved, wanted.spots, others).min(axis=1, initial=np.inf)
    is_free = (gaps > -OVERLAP * layout.length(moved)) | (wanted.supports >= 0)
    failure = "occupied" if wanted.probabilities(weights) @ is_free < _LEAST_FREE else ""
    likeliest = np.argsort(-chances, kind="stable")[:_LIKELIEST]
    if (support := grid.supports[likeliest[0]]) >= 0:
        on = situation.view.scene.objects[support].id
        return Spot(_at(grid.spots[likeliest[0]], on), failure, float(chances[likeliest[0]]))
    spots = grid.spots[likeliest[grid.supports[likeliest] < 0]]
    points = ((spots[:, None] + spots) / 2).reshape(-1, 2)
    gaps = layout.gaps(moved, points, obstacles).min(axis=1, initial=np.inf)
    apart = np.linalg.norm(points[:, None] - grid.spots, axis=2) / layout.length(moved)
    masses = np.exp(-((apart / _SAME_PLACE) ** 4)) @ chances
    best = int((masses * (gaps >= min(gaps[0], 0))).argmax())
    return Spot(_at(points[best]), failure, float(masses[best]))


def _summed(vocabulary: Vocabulary, contexts: Sequence[str]) -> np.ndarray:
    """Each offset feature's weight: the sum of its weights in these contexts."""
    rows = (
        vocabulary.once(("place weights", each), partial(offset_weights, vocabulary, each))
        for each in contexts
        if each in vocabulary.place_weights
    )
    return sum(rows, np.zeros(len(offset_features()[0])))


def offset_weights(vocabulary: Vocabulary, context: str) -> np.ndarray:
    stored = vocabulary.place_weights.get(context, {})
    return np.array([stored.get(name, 0.0) for name in offset_features()[0]], np.float32)


def _at(spot: np.ndarray, on: str | None = None) -> Destination:
    return Destination((float(spot[0]), float(spot[1])), on)
