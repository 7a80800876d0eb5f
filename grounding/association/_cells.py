"""Cells over a group's values, which turn its kernel densities into counts."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.cluster.vq import kmeans, kmeans2

from grounding.association._equations import kernel_shares, scott_bandwidth
from grounding.association._look_alikes import kinds_seen_apart
from grounding.meaning import Kind, squared_distances

_MOST_CELLS = 24  # more would cost the test its power
_SAMPLE = 2000  # points that place the cells
_SETTLED = 0.005  # coordinate steps of improvement at which k-means stops
_NARROWEST = 0.05  # coordinate steps; the bandwidth of a group that hardly varies
_MOST_CLUSTERS = 96  # of an embedding, and so the most kinds of thing that one corpus can name
_LEAST_MEMBERS = 4  # objects in an average cluster
_CLUSTERED = 1500  # points; Ward's method takes their number squared


class Cells(Protocol):
    @property
    def classes(self) -> np.ndarray | None:
        """Cells × classes: the sets of cells that a word may name. None if values have an order."""

    def shares(self, points: np.ndarray) -> np.ndarray:
        """N × cells, each row summing to 1."""


def cells_over(
    points: np.ndarray, kind: Kind, rng: np.random.Generator, scenes: np.ndarray | None = None
) -> Cells:
    """`scenes` numbers the scene of each point, where the points are objects."""
    if kind == "nominal":
        return _Classes(np.flatnonzero(points.any(axis=0)), float(points.max()) or 1.0)
    return _clusters(points, scenes, rng) if kind == "embedding" else _kernels(points, rng)


def sample(rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
    return rows if len(rows) <= most else rows[np.sort(rng.choice(len(rows), most, replace=False))]


@dataclass(frozen=True)
class _Kernels:
    centres: np.ndarray
    bandwidth: float
    classes: np.ndarray | None = None

    def shares(self, points: np.ndarray) -> np.ndarray:
        # Built as cells × N, since numpy reduces a short axis fastest when it is the outer one.
        distances = squared_distances(self.centres, points).T
        return np.ascontiguousarray(kernel_shares(distances, self.bandwidth), np.float32)


@dataclass(frozen=True)
class _Classes:
    """A cell for each class that occurs, and a last one for objects of none."""

    columns: np.ndarray
    certain: float  # the coordinate of an object that surely is of the class

    @property
    def classes(self) -> np.ndarray:
        return np.eye(len(self.columns) + 1)

    def shares(self, points: np.ndarray) -> np.ndarray:
        shares = points[:, self.columns] / self.certain
        shares = np.column_stack([shares, np.maximum(1 - shares.sum(axis=1), 1e-9)])
        return (shares / shares.sum(axis=1, keepdims=True)).astype(np.float32)


def _kernels(points: np.ndarray, rng: np.random.Generator) -> _Kernels:
    """Cells placed by k-means, with Gaussian edges as wide as Scott's rule gives."""
    points = sample(points, _SAMPLE, rng).astype(float)
    size, width = points.shape
    bandwidth = scott_bandwidth(float(np.sqrt(points.var(axis=0).mean())), size, width)
    points = points.round(4)  # so that points which count as distinct are some way apart
    distinct = len({point.tobytes() for point in points + 0.0})
    count = min(distinct, _MOST_CELLS, 4 + 4 * width, 4 + size // 10)
    seeds, _ = kmeans2(points, count, iter=1, minit="++", seed=rng)
    centres = kmeans(points, seeds, thresh=_SETTLED)[0] if count > 1 else seeds
    return _Kernels(centres.astype(np.float32), max(bandwidth, _NARROWEST))


def _clusters(points: np.ndarray, scenes: np.ndarray | None, rng: np.random.Generator) -> _Kernels:
    """Small clusters by Ward's method. Nobody says how fine a kind of thing is, so every branch of
    the tree above them is a class that a word may name, and so is each kind that the scenes show
    within a branch."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    everything, points = points, sample(points, _CLUSTERED, rng)
    if len(points) < 2:
        return _Kernels(points, _NARROWEST, np.ones((1, 1)))
    distances = np.sqrt(squared_distances(points, points).clip(0))
    tree = linkage(squareform(distances, checks=False), "ward")
    count = min(_MOST_CLUSTERS, 4 + len(points) // _LEAST_MEMBERS)
    _, cluster_of = np.unique(fcluster(tree, count, "maxclust"), return_inverse=True)
    branches = list(np.eye(cluster_of.max() + 1, dtype=bool)[cluster_of])
    members = np.array(branches, np.float32)
    for first, second in tree[:, :2].astype(int):
        branches.append(branches[first] | branches[second])
    centres = members.T @ points / members.sum(axis=0)[:, None]
    classes = np.unique(branches, axis=0)
    if scenes is not None:
        counts = np.zeros((scenes.max() + 1, len(centres)))
        np.add.at(counts, (scenes, squared_distances(everything, centres).argmin(axis=1)), 1)
        kinds = kinds_seen_apart(classes, centres, sample(counts, _SAMPLE, rng))
        classes = np.unique([*classes, *kinds], axis=0)
    return _Kernels(centres, _NARROWEST, classes.T.astype(float))
