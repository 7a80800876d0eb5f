"""The basis in which the fields over one sensor group are written."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from grounding.meaning._domain import Domain
from grounding.meaning._view import View

_SPACING = 0.9  # between kernels of width 1: close enough for a smooth sum
_MOST_NEW_KERNELS = 64
_MOST_KERNELS = 160
_SPREAD = 2.0  # the root-mean-square radius to which a user's group is scaled
# The same for an embedding. A class lies in a direction of its own, so it needs more room.
_EMBEDDING_SPREAD = 4.0
_NOMINAL_SPREAD = 4.0  # the step from the other classes to an object's own
_FARTHEST = 12.0  # steps; a wild reading must not swamp the linear terms


@dataclass(frozen=True, eq=False)
class Space:
    """A constant, the coordinates themselves, and a Gaussian kernel at each of `centres`.

    A space only ever gains centres, so a field's weights stay valid as later data widens it.
    Classes and embeddings have no centres: among so many dimensions, a plane parts any class from
    the rest.
    """

    domain: Domain
    offset: np.ndarray
    scale: np.ndarray
    centres: np.ndarray
    reads_extra: bool = False  # whether the group is a key of the objects' `extra`

    @classmethod
    def fitted(cls, domain: Domain, coordinates: np.ndarray, reads_extra: bool) -> Self:
        """A space with no kernels yet, scaled to these N×d coordinates."""
        width = coordinates.shape[1]
        offset, scale = np.zeros(width, np.float32), np.ones(width, np.float32)
        if domain.kind == "nominal" and not domain.is_scaled:
            scale /= _NOMINAL_SPREAD
        elif domain.kind == "embedding" and not domain.is_scaled:
            # One scale for all dimensions, since the distances are what an embedding means.
            offset[:] = coordinates.mean(axis=0)
            radius = np.sqrt(coordinates.var(axis=0).sum()) or np.linalg.norm(offset) or 1
            scale *= radius / _EMBEDDING_SPREAD
        elif not domain.is_scaled:
            linear = np.array([p is None for p in domain.group.periods for _ in range(1 + bool(p))])
            deviation = coordinates.std(axis=0) * np.sqrt(linear.sum()) / _SPREAD
            offset[linear] = coordinates.mean(axis=0)[linear]
            scale[linear] = np.where(deviation > 0, deviation, 1)[linear]
        return cls(domain, offset, scale, np.empty((0, width), np.float32), reads_extra)

    def covering(self, points: np.ndarray) -> Self:
        """The space with kernels added where these points are many and have none near."""
        if not self.domain.is_ordered:
            return self
        reach = _SPACING**2
        points = points[~(squared_distances(points, self.centres) < reach).any(axis=1)]
        near = squared_distances(points, points) < reach
        uncovered = np.ones(len(points), bool)
        crowd = near.sum(axis=1)
        chosen: list[int] = []
        room = min(_MOST_NEW_KERNELS, _MOST_KERNELS - len(self.centres))
        while uncovered.any() and len(chosen) < room:
            chosen.append(int(np.argmax(crowd * uncovered)))
            covered = near[chosen[-1]] & uncovered
            crowd -= near[covered].sum(axis=0)
            uncovered &= ~covered
        return replace(self, centres=np.vstack([self.centres, points[chosen].round(2)]))

    def points(self, view: View) -> np.ndarray | None:
        """The scene's objects, or its pairs, in this space."""
        coordinates = view.coordinates(self.domain)
        return None if coordinates is None else self.scaled(coordinates)

    def scaled(self, coordinates: np.ndarray) -> np.ndarray:
        if self.domain.is_scaled:
            return coordinates
        return ((coordinates - self.offset) / self.scale).clip(-_FARTHEST, _FARTHEST)

    def basis(self, points: np.ndarray) -> np.ndarray:
        flat = points.reshape(-1, points.shape[-1])
        width = flat.shape[1]
        columns = np.empty(
            (len(flat), 1 + width + len(self.centres)), np.result_type(flat, np.float32)
        )
        columns[:, 0], columns[:, 1 : 1 + width] = 1, flat
        exponents = columns[:, : 1 + width] @ self._kernel_terms  # −½ the squared distances
        exponents -= 0.5 * np.einsum("ij,ij->i", flat, flat)[:, None]
        np.maximum(exponents, -30, out=exponents)  # a denormal result would be slow
        columns[:, 1 + width :] = np.exp(exponents, out=exponents)
        return columns.reshape(*points.shape[:-1], columns.shape[1])

    @cached_property
    def _kernel_terms(self) -> np.ndarray:
        return np.vstack([-0.5 * (self.centres**2).sum(axis=1), self.centres.T])


def squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
