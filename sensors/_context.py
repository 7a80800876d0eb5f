"""A second look at the likely candidates: their make-up, their rivals and their company.

A dark region is a block if it stands alone, and a shadow if it lies against a block. A grey speck
is a block among grey specks, and a crumb among bright bricks.
"""

import numpy as np

from sensors._choosing import Candidates, pick
from sensors._cues import rows
from sensors._joining import Round
from sensors._regions import AREA, TABLE

_COMPARED = rows("size", "lighter", "tint", "saturation", "texture", "enclosure")
_LIGHTER, _TINT, _LIGHTER_NEARBY = rows("lighter", "tint", "lighter nearby")
_PROBABLE = 0.15  # the least first score of a candidate that counts as company
_STRENGTH, SHARPNESS, _TINT_CHANGE = 0, 9, 10  # rows of Cues.borders
_FAINT = np.array([[2.2], [0.25], [0.22]])  # below these, each of the three hardly shows an edge
_TABLE_LIKE = 0.1  # log units of tint or of brightness, within which a patch may be table


def context_cues(patches: Round, candidates: Candidates, scores: np.ndarray) -> np.ndarray:
    """The candidates' cues with more rows, given their first scores."""
    members = candidates.members.astype(np.float32)
    first, second = (members.take(side, axis=1) for side in patches.cues.sides)
    weighted = members * patches.regions.sums[AREA]
    shared = weighted @ members.T
    chosen = np.zeros_like(scores)
    picked = pick(candidates.members, scores, _PROBABLE)
    chosen[picked] = scores[picked]
    contact = (first * patches.cues.lengths) @ second.T
    outline = np.abs(first - second) * patches.cues.lengths
    contact = (contact + contact.T) / (outline.sum(axis=1, keepdims=True) + 1)
    kinds = _kinds(patches)
    # A wall or a strip of tape runs across the whole picture.
    span = ((candidates.bounds[:, 2:] - candidates.bounds[:, :2]) / patches.regions.size).max(1)
    return np.concatenate(
        [
            candidates.cues,
            [scores, np.log(scores / (1.01 - scores)), span],
            _make_up(patches, kinds, weighted),
            _surroundings(patches, kinds, outline * second, outline * first),
            _lines(patches, outline, first * second * patches.cues.lengths),
            _rivals(shared, scores, chosen),
            _company(candidates.cues[_COMPARED], (shared == 0) * chosen, contact),
        ],
        dtype=np.float32,
    )


def _means(weights: np.ndarray, values: np.ndarray, prior: float = 1e-3) -> np.ndarray:
    """Each row of values averaged with each row of weights: values × weights."""
    return values @ weights.T / (weights.sum(axis=1) + prior)


def _kinds(patches: Round) -> np.ndarray:
    """How much each patch looks like table, like shadow and like glare."""
    lighter, tint = patches.cues.regions[[_LIGHTER, _TINT]]
    plain = np.exp(-((tint * tint / _TABLE_LIKE) ** 2))
    return plain * np.array([np.exp(-((lighter / _TABLE_LIKE) ** 2)), lighter < 0, lighter > 0])


def _surroundings(
    patches: Round, kinds: np.ndarray, to_first: np.ndarray, to_second: np.ndarray
) -> np.ndarray:
    """What lies just outside each candidate. A white block has a shadow there, and glare has none.

    The last two arguments are the lengths of the borders whose first, or second, side is outside.
    """
    lighter, tint, nearby = patches.cues.regions[[_LIGHTER, _TINT, _LIGHTER_NEARBY]]
    shade = np.minimum(nearby, 0)
    looks = np.concatenate([kinds, [lighter, tint, shade, shade < -_TABLE_LIKE, nearby * nearby]])
    first, second = (looks.take(side, axis=1) for side in patches.cues.sides)
    length = to_first.sum(axis=1) + to_second.sum(axis=1) + 1
    means = (first @ to_first.T + second @ to_second.T) / length
    means[-3:] = np.sqrt(np.abs(means[-3:]))  # a narrow shadow on one side already says much
    return means


def _make_up(patches: Round, kinds: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """How much of each candidate looks like table, shadow or glare, and how mixed it is."""
    lighter, tint = patches.cues.regions[[_LIGHTER, _TINT]]
    hue = patches.regions.sums[TABLE][:2] / patches.regions.sums[AREA]
    hue = hue / (tint * tint + 0.05)
    varied = np.array([lighter, tint, *hue])
    means = _means(areas, np.concatenate([varied, varied * varied, kinds]))
    variance = np.maximum(means[4:8] - means[:4] ** 2, 0)
    spread = np.sqrt([variance[0], variance[1], variance[2] + variance[3]])
    largest = areas.max(axis=1) / areas.sum(axis=1)
    return np.concatenate([spread, means[8:], [largest, np.log(np.count_nonzero(areas, axis=1))]])


def _lines(patches: Round, outline: np.ndarray, within: np.ndarray) -> np.ndarray:
    """How crisp the outline is from patch to patch, and the lines inside it."""
    looks = patches.cues.borders[[_STRENGTH, SHARPNESS, _TINT_CHANGE]]
    around = _means(outline, np.concatenate([looks, looks[:2] ** 2, looks < _FAINT]))
    inside = _means(within, looks, prior=3)
    around[3:5] = np.sqrt(np.maximum(around[3:5] - around[:2] ** 2, 0))
    busy = np.log1p(within.sum(axis=1) / (outline.sum(axis=1) + 1))
    return np.concatenate([around, inside, [busy]])


def _rivals(shared: np.ndarray, scores: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The best larger and the best smaller candidate in the same place, and the chosen parts."""
    area = shared.diagonal()
    growth = np.log(area / area[:, None])
    larger, smaller = (shared > 0) & (growth > 0), (shared > 0) & (growth < 0)
    cues = []
    for rivals in (larger, smaller):
        strength = rivals * scores
        best = strength.max(axis=1)
        cues += [best, growth[np.arange(len(area)), strength.argmax(axis=1)] * best]
    parts = smaller * chosen
    return np.array([*cues, np.log1p(parts.sum(axis=1)), parts @ area / area])


def _company(looks: np.ndarray, others: np.ndarray, contact: np.ndarray) -> np.ndarray:
    """How each differs from the chosen objects elsewhere, and from those that it touches."""
    cues = []
    size, lighter, tint = looks[:3, :, None] - looks[:3, None]
    for weights, prior in ((others**3, 0.3), (others * contact, 0.03)):
        total = weights.sum(axis=1)
        cues += [
            np.log1p(total),
            *(_means(weights, looks, prior) - looks * total / (total + prior)),
        ]
    same_size = others * np.exp(-size * size / 0.5)
    twins = same_size * np.exp(-lighter * lighter / 0.05 - tint * tint / 0.02)
    return np.array([*cues, others.max(axis=1), *np.log1p([same_size.sum(1), twins.sum(1)])])
