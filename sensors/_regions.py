"""Regions and the borders between them, kept as sums, so that joining two is an addition."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.sparse import csc_array

from sensors._patches import Patches
from sensors._table import compare_with_table

# Rows of Regions.sums. Each is summed over the region's pixels.
AREA = 0
PLACE = slice(1, 6)  # x, y, x², y², xy, from the picture's middle
LOOK = slice(6, 10)  # the three opponent channels and edge strength
LOOK_SQUARED = slice(10, 14)
FRAME = 14  # pixel sides that lie on the picture's frame
TABLE = slice(15, None)  # see compare_with_table

# Row 0 of Regions.border_sums is the border's length; see _border_measures for the others.
LENGTH = 0

_INDEX_BITS = 24  # enough to number every pixel side of a reduced picture
_STRIDE = 2  # pixels to each side of a border, from where its whole step in colour is seen


@dataclass(frozen=True)
class Regions:
    """A division of the picture. Arrays have a column for each region, or for each border."""

    size: tuple[int, int]  # width and height of the reduced picture
    sums: np.ndarray
    reach: np.ndarray  # the largest −x, −y, x, y, −x−y, x+y, y−x and x−y: a bounding octagon
    pairs: np.ndarray  # 2×borders, the regions on either side
    border_sums: np.ndarray

    @property
    def count(self) -> int:
        return self.sums.shape[1]

    def joined(self, chosen: np.ndarray) -> tuple["Regions", np.ndarray]:
        """The regions after removing the chosen borders, and the new number of each old region."""
        parents = _components(self.count, *self.pairs[:, chosen])
        count = int(parents.max()) + 1
        first, second = parents[self.pairs]
        kept = np.flatnonzero(first != second)
        pairs, border = _distinct_pairs(first[kept], second[kept], count)
        regions = Regions(
            self.size,
            totals(self.sums, parents, count),
            _largest(self.reach, parents, count),
            pairs,
            totals(self.border_sums.take(kept, axis=1), border, pairs.shape[1]),
        )
        return regions, parents


def regions_of(patches: Patches) -> Regions:
    """Each patch as a region of its own."""
    labels, count = patches.labels, patches.count
    height, width = labels.shape
    flat = labels.ravel()
    starts = np.ones(labels.shape, bool)
    np.not_equal(labels[:, 1:], labels[:, :-1], out=starts[:, 1:])
    runs = np.flatnonzero(starts)
    place, reach = _geometry(runs, flat[runs], count, width, height)

    pixels = cv2.merge([patches.opponent, patches.edges])
    look = pixels.reshape(-1, 4).astype(np.float32)
    members = _membership(flat, count)
    looks = (members @ look).T, (members @ np.square(look, out=look)).T
    frame = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    sums = np.vstack([place, *looks, np.bincount(frame, minlength=count)], dtype=np.float32)

    across = runs[runs % width > 0] - 1
    down = np.flatnonzero(flat[width:] != flat[:-width])
    before = np.concatenate([across, down])
    step = np.repeat([1, width], [len(across), len(down)])
    pairs, border = _distinct_pairs(flat[before], flat[before + step], count)
    border_sums = totals(_border_measures(pixels, before, step), border, pairs.shape[1])

    means = sums / sums[AREA]
    centres = means[PLACE][:2] + np.array([[width], [height]]) / 2
    table = compare_with_table(pixels, means[LOOK], centres, sums[AREA], sums[FRAME], pairs)
    sums = np.vstack([sums, table * sums[AREA]], dtype=np.float32)
    return Regions((width, height), sums, reach, pairs, border_sums)


def totals(values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Add up the columns of each group."""
    return _by_group(np.add, np.zeros((len(values), count), values.dtype), values, groups)


def _membership(groups: np.ndarray, count: int) -> csc_array:
    size = len(groups)
    parts = (
        np.ones(size, np.float32),
        groups.astype(np.int32, copy=False),
        np.arange(size + 1, dtype=np.int32),
    )
    return csc_array(parts, shape=(count, size))


def _largest(values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    return _by_group(np.maximum, np.full((len(values), count), -np.inf, np.float32), values, groups)


def _by_group(
    combine: np.ufunc, result: np.ndarray, values: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Combine each column of values into its group's column of the result."""
    cells = groups + result.shape[1] * np.arange(len(values))[:, None]
    combine.at(result.ravel(), cells.ravel(), values.ravel())
    return result


def _geometry(
    runs: np.ndarray, owners: np.ndarray, count: int, width: int, height: int
) -> tuple[np.ndarray, np.ndarray]:
    """Moments and octagons from the runs of each row, which are far fewer than the pixels."""
    length = np.diff(runs, append=width * height).astype(np.float32)
    row, column = np.divmod(runs, width)
    left, y = (column - width / 2).astype(np.float32), (row + 0.5 - height / 2).astype(np.float32)
    x, right = left + length / 2, left + length
    terms = [np.ones_like(x), x, y, x * x + length * length / 12, y * y + 1 / 12, x * y]
    reach = [-left, 0.5 - y, right, y + 0.5, -left - y, right + y, y - left, right - y]
    return totals(np.array(terms) * length, owners, count), _largest(np.array(reach), owners, count)


def _border_measures(pixels: np.ndarray, before: np.ndarray, step: np.ndarray) -> np.ndarray:
    """For each pixel side on a border: how strong, how sharp and how coloured the change is."""
    packed = pixels.view(np.uint32).ravel()  # one look-up fetches all four channels
    offsets = np.array([[-_STRIDE], [0], [1], [1 + _STRIDE]])
    fetched = packed.take(before + offsets * step, mode="clip").view(np.uint8).reshape(4, -1, 4)
    far_a, near_a, near_b, far_b = np.ascontiguousarray(fetched.transpose(0, 2, 1), np.float32)
    near, far = np.abs(near_a[:3] - near_b[:3]), np.abs(far_a[:3] - far_b[:3])
    strength = np.maximum(near_a[3], near_b[3])
    darkest = np.minimum(near_a[0], near_b[0])
    crack = np.maximum(np.minimum(far_a[0], far_b[0]) - darkest, 0)
    return np.array(
        [
            np.ones_like(strength),
            strength,
            np.log1p(strength),  # its mean is low if any part of the border is faint
            near[0],
            near[1] + near[2],
            far[0],
            far[1] + far[2],
            crack,  # a dark line between two things
        ]
    )


def _distinct_pairs(
    first: np.ndarray, second: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The distinct unordered pairs, and which of them each given pair is."""
    keys = np.minimum(first, second).astype(np.int64) * count + np.maximum(first, second)
    # As np.unique with its inverse, but sorting is twice as fast as finding the order.
    packed = np.sort(keys << _INDEX_BITS | np.arange(len(keys)))
    keys, is_new = packed >> _INDEX_BITS, np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
    which = np.empty(len(keys), np.intp)
    which[packed & (1 << _INDEX_BITS) - 1] = is_new.cumsum() - 1
    return np.array(np.divmod(keys[is_new], count)), which


def _components(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the connected groups from 0, by hooking each root under its lowest neighbour."""
    roots = np.arange(count)
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
        first, second = roots[first], roots[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return (np.cumsum(roots == np.arange(count)) - 1)[roots]
