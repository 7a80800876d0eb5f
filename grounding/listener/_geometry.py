"""Order, betweenness and groups among objects that fit a description only more or less."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from grounding.parsing import Use

_MEMBER_FLOOR = 0.01  # keeps some members where a word fits nothing
_FULL_MEMBER = 0.6  # of the best fit; a slightly duller green counts as much as the greenest
_LEAST_SPREAD = 0.15  # coordinate steps; keeps a row's slight wobble from counting as an extent
_FRAME_SPREAD = 1.1  # the standard deviation of positions that fill the frame
_BETWEEN_WIDTH = 0.45  # radians short of a straight line at which "between" has faded to 60%
# Where nothing is on the line, an object is loosely between up to a bend of about a right angle.
_LOOSELY_BETWEEN, _WIDEST_BEND, _BEND_GRAIN = 0.25, 1.5, 0.15
_MOST_LANDMARKS = 12  # likeliest ones tried on each side of "between"


def members_of(start: np.ndarray, truths: Sequence[np.ndarray] = ()) -> np.ndarray:
    """How much each object counts as one of those that fit, from 0 to 1."""
    for truth in truths:
        start = start * (truth + _MEMBER_FLOOR)
    return np.minimum(1, start * (1 / (_FULL_MEMBER * start.max())))


def rank_probability(use: Use, scale: np.ndarray, members: np.ndarray, place: int) -> np.ndarray:
    """`place_probability`, from the end that the use and a signed place (0 for first) ask for."""
    if (use.degree in ("less", "least")) != (place < 0):
        scale = -scale
    chance = place_probability(scale, members, abs(place) or 1)
    return 1 - chance if use.denied else chance


def place_probability(scale: np.ndarray, members: np.ndarray, place: int = 1) -> np.ndarray:
    """For each object, the chance that exactly `place` − 1 other members are higher on the scale.

    Each other object is ahead independently: it is a member, and wins a logistic comparison.
    """
    ahead = members * expit(scale - scale[:, None])
    np.fill_diagonal(ahead, 0)
    if place == 1:
        return (1 - ahead).prod(axis=1)
    if place > len(scale):
        return np.zeros(len(scale))
    counts = np.zeros((len(scale), place))
    counts[:, 0] = 1
    for chance in ahead.T[members > 0.01, :, None]:
        moved = counts[:, :-1] * chance
        counts *= 1 - chance
        counts[:, 1:] += moved
    return counts[:, -1]


def reframed(positions: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Positions as they would be if the members filled the frame."""
    shares = members / members.sum()
    offsets = positions - shares @ positions
    return offsets / np.sqrt(shares @ offsets**2 + _LEAST_SPREAD**2) * _FRAME_SPREAD


def betweenness(positions: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """How well each object lies between two landmarks, given how well objects fit each of them."""
    ends = [np.argsort(-fit, kind="stable")[:_MOST_LANDMARKS] for fit in (first, second)]
    toward = [positions[end] - positions[:, None] for end in ends]
    lengths = [np.linalg.norm(vectors, axis=2) for vectors in toward]
    reach = lengths[0][:, :, None] * lengths[1][:, None]
    cosine = np.einsum("ijx,ikx->ijk", *toward) / np.maximum(reach, 1e-9)
    bend = np.arccos((-cosine).clip(-1, 1))
    span = lengths[0][:, :, None] + lengths[1][:, None]

    def by(straightness: np.ndarray) -> np.ndarray:
        fit = straightness * (reach > 0) * first[ends[0], None] * second[ends[1]]
        # Of several such triples, people mean a tight one.
        tightest = span.min(where=fit > 0.3 * fit.max(), initial=np.inf) if fit.any() else 1.0
        return (fit * np.minimum(1, tightest / np.maximum(span, 1e-9)) ** 2).max(axis=(1, 2))

    straight = by(np.exp(-0.5 * (bend / _BETWEEN_WIDTH) ** 2))
    if straight.max() >= _LOOSELY_BETWEEN:
        return straight
    return np.maximum(straight, _LOOSELY_BETWEEN * by(expit((_WIDEST_BEND - bend) / _BEND_GRAIN)))


def group_membership(positions: np.ndarray, members: np.ndarray, size: int) -> np.ndarray | None:
    """The chance that each object is in "the group of `size`": members that are close together
    and apart from the rest. None if there are too few members."""
    chosen = np.flatnonzero(members > 0.4)
    if not 2 <= size <= len(chosen):
        return None
    distances = np.linalg.norm(positions[chosen] - positions[chosen, None], axis=2) + 1e-6
    order = np.argsort(distances, axis=1, kind="stable")
    ranked = np.take_along_axis(distances, order, axis=1)
    merit = ranked[:, size - 1] ** -4.0 * (ranked[:, size] ** 2 if size < len(chosen) else 1)
    membership = np.zeros(len(members))
    np.add.at(membership, chosen[order[:, :size]], (merit / merit.sum())[:, None])
    return membership
