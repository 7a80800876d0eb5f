"""Rows, columns, piles and clusters of objects."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse.csgraph import connected_components

from grounding.listener._situation import Situation

# Each is in object lengths.
_ALIGNED = 0.6  # by which neighbours in a row or column may be out of line
_TOUCHING = 0.15  # between the boxes of a pile
_NEIGHBOURING = 0.8  # between the boxes of a cluster
_UNKNOWN_SIDE = 0.06  # of the table's long side, for an object with no box


def groups_of(situation: Situation, kind: str, members: Sequence[int]) -> list[list[int]]:
    """The sets of two or more members that form a row, column, pile or cluster."""
    view = situation.view
    if not members:
        return []
    side = _UNKNOWN_SIDE * max(view.table[1])
    boxes = (view.scene.objects[index].box for index in members)
    sizes = np.array([box[2:] if box else (side, side) for box in boxes], float).reshape(-1, 2)
    centres = view.centroids[list(members)]
    lengths = np.maximum((sizes[:, None] + sizes) / 2, 1e-9)
    across, down = np.moveaxis(np.abs(centres[:, None] - centres) / lengths, 2, 0)
    joined = {
        "row": down < _ALIGNED,
        "column": across < _ALIGNED,
        "pile": (across < 1 - _TOUCHING) & (down < 1 + _TOUCHING),
        "cluster": np.maximum(across, down) < 1 + _NEIGHBOURING,
    }[kind]
    count, labels = connected_components(joined, directed=False)
    groups = (np.array(members)[labels == label].tolist() for label in range(count))
    return [group for group in groups if len(group) > 1]
