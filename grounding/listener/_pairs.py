"""What closed-class words say of pairs of objects: "in", "on" and "the same colour as".

Each function gives n×n values from 0 to 1, indexed [object, landmark].
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from grounding.listener._layout import layout_of
from grounding.listener._situation import Situation
from grounding.meaning import BUILT_IN, Role

_TOUCHING = 0.15  # of the smaller object's length: the gap at which contact has faded to 1/e
_MERE_CONTACT = 0.15  # the truth of "on" for an object that touches another, but not from above
_ROOMY = 4.0  # times the median area
_ASKEW = 2.5  # how much more a step across a direction counts than a step along it


def inside(situation: Situation) -> np.ndarray:
    """The object is the smaller, and its centroid lies within the landmark's outline."""
    return situation.once(inside, lambda: _inside(situation))


def _inside(situation: Situation) -> np.ndarray:
    layout = layout_of(situation)
    numbers = range(situation.count)
    holds = np.array([layout.holds(each, layout.centroids) for each in numbers]).T
    lengths = np.array([layout.length(each) for each in numbers])
    return (holds & (lengths[:, None] < lengths)).astype(float)


def may_hold_others(situation: Situation) -> bool:
    """Whether one object is far larger than most. It is quicker to tell than `inside`."""
    areas = sorted(each.area or 0 for each in situation.view.scene.objects)
    return areas[-1] > _ROOMY * areas[(len(areas) - 1) // 2]


def resting(situation: Situation) -> np.ndarray:
    """Seen from above, the object lies within the landmark; from the side, it touches its top."""
    return situation.once(resting, lambda: _resting(situation))


def _resting(situation: Situation) -> np.ndarray:
    layout = layout_of(situation)
    numbers = list(range(situation.count))
    gaps = np.vstack([layout.gaps(each, layout.centroids[[each]], numbers) for each in numbers])
    lengths = np.array([layout.length(each) for each in numbers])
    contact = np.exp(-((gaps.clip(0) / (_TOUCHING * np.minimum.outer(lengths, lengths))) ** 2))
    right, down = np.moveaxis(situation.pixels[:, None] - situation.pixels, -1, 0)
    upward = np.clip(-2 * down / (np.hypot(right, down) + 1e-9) - 0.4, _MERE_CONTACT, 1)
    return _off_diagonal(np.maximum(np.nan_to_num(contact * upward), inside(situation)))


def alike(situation: Situation, role: Role) -> np.ndarray | None:
    """In colour, shape (the role "noun") or size. None where that is not measured."""
    domain = next(each for each in BUILT_IN.values() if each.role == role and each.tolerances)
    points = situation.view.coordinates(domain)
    if points is None:
        return None
    steps = points / np.array(domain.tolerances)
    pairs = np.nan_to_num(np.exp(-cdist(steps, steps, "sqeuclidean")))
    if role == "color":  # two things that go by one name are alike, whatever their shades
        names = situation.view.paints.basic_names
        names = names / np.linalg.norm(names, axis=0) * ~np.isnan(points[:, 0])
        pairs = np.maximum(pairs, (names.T @ names) ** 2 * (1 + pairs) / 2)
    return _off_diagonal(pairs)


def oddness(pairs: np.ndarray, members: np.ndarray) -> np.ndarray:
    """How far each object is unlike all other members, while those are like one another."""
    lonely = 1 - (pairs * members).max(axis=1)
    weights = _off_diagonal(np.outer(members, members))
    without = [each.sum() - 2 * each.sum(axis=1) for each in (weights * pairs, weights)]
    return lonely * without[0] / np.maximum(without[1], 1)


def detours(situation: Situation, headings: Sequence[np.ndarray]) -> np.ndarray:
    """In pixels, and not from 0 to 1: the way from the landmark to the object, where any part of it
    that runs across the headings counts for more."""
    right, down = np.moveaxis(situation.pixels[:, None] - situation.pixels, -1, 0)
    x, y = np.sum(headings, axis=0) / (np.linalg.norm(np.sum(headings, axis=0)) + 1e-9)
    return np.abs(right * x + down * y) + _ASKEW * np.abs(right * y - down * x) + 1


def _off_diagonal(pairs: np.ndarray) -> np.ndarray:
    np.fill_diagonal(pairs, 0)
    return pairs
