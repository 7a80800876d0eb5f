"""Telling look-alike kinds apart by which objects are seen together.

From above, a cow is more like a horse than like a cow from the side, and clustering mixes the two.
But where tables hold one thing of a kind, two animals on one table are of two kinds. No word is
consulted, so the permutation test stays valid.
"""

from collections.abc import Iterator

import numpy as np

from grounding.meaning import squared_distances

_MOST_KINDS = 4  # in one branch
_LEAST_PAIRS = 10  # of objects that share a scene; fewer can be parted by accident
_LEFT_TOGETHER = 0.2  # the share of the pairs that chance would leave in one kind, at most
_STARTS, _SWEEPS = 3, 8  # scenes that k-means starts from, and its steps
_PAIR_COST = 3.0  # of two objects of one kind in a scene, in mean squared distances of the branch


def kinds_seen_apart(
    branches: np.ndarray, centres: np.ndarray, counts: np.ndarray
) -> Iterator[np.ndarray]:
    """The parts of each branch that divides into kinds of which a scene seldom has two.

    `branches` is branches × cells, and `counts` is scenes × cells: the objects of each.
    """
    for branch in branches & counts.any(axis=0):
        cells = np.flatnonzero(branch)
        held = counts[:, cells]
        present = held.sum(axis=1)
        pairs = present @ (present - 1) / 2
        if pairs < _LEAST_PAIRS:
            continue
        # A few scenes may have more, where something was perceived twice.
        number = int(np.quantile(present[present > 1], 0.95, method="lower"))
        starts = held[(present == number) & (held.max(axis=1) == 1)][:_STARTS]
        if number > _MOST_KINDS or not len(starts):
            continue
        kinds = _best_division(centres[cells], held, starts)
        left = ((held @ kinds) ** 2 - held @ kinds).sum() / 2
        if left <= _LEFT_TOGETHER * pairs / number:
            parts = np.zeros((number, len(branch)), bool)
            parts[:, cells] = kinds.T
            yield from parts[parts.any(axis=1)]


def _best_division(centres: np.ndarray, held: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Cells × kinds. Each of `starts` is a scene with one object of each kind. The other cells
    first join the one that they look like, or else the one whose company they keep."""
    sizes, number = held.sum(axis=0), int(starts[0].sum())
    together = held.T @ held - np.diag(sizes)
    distances = squared_distances(centres, centres)
    distances = distances / (sizes @ distances @ sizes / sizes.sum() ** 2 + 1e-9)
    # The lowest eigenvectors put cells that meet on opposite sides, as in spectral colouring.
    roots = np.sqrt(sizes)[:, None]
    company = np.linalg.eigh(together / roots / roots.T)[1][:, : number - 1] / roots
    firsts = (
        np.eye(number)[each[:, start > 0].argmin(axis=1)]
        for each in (distances, squared_distances(company, company))
        for start in starts
    )
    divisions = (_settled(first, distances, together, sizes) for first in firsts)
    return min(divisions, key=lambda each: each[0])[1]


def _settled(
    kinds: np.ndarray, distances: np.ndarray, together: np.ndarray, sizes: np.ndarray
) -> tuple[float, np.ndarray]:
    """k-means from these kinds, with a cost for each pair that shares both a scene and a kind.
    The whole cost, and cells × kinds."""
    choices = np.eye(kinds.shape[1])
    for _ in range(_SWEEPS):
        before = kinds.copy()
        shares = kinds * sizes[:, None] / np.maximum(sizes @ kinds, 1)
        mean = distances @ shares
        misfits = sizes[:, None] * (mean - (shares * mean).sum(axis=0) / 2)
        for cell, misfit in enumerate(misfits):
            kinds[cell] = choices[np.argmin(misfit + _PAIR_COST * together[cell] @ kinds)]
        if (kinds == before).all():
            break
    return float((kinds * (misfits + _PAIR_COST * together @ kinds / 2)).sum()), kinds
