"""Where one object lies as seen from another, after Regier (1996)."""

from collections.abc import Sequence

import cv2
import numpy as np

from sensors._scene import SceneObject

_DEGREES = np.arange(360)
# Unit vectors in image coordinates, where y grows downward, so that 90° points up.
_DIRECTIONS = np.array([np.cos(np.radians(_DEGREES)), -np.sin(np.radians(_DEGREES))], np.float32)
# An outline that fills less of its convex hull than this has bays in which a neighbour may lie.
_CONVEX_SOLIDITY = 0.9
# Outlines nearer than this (pixels) touch, and their two nearest points give no direction.
_TOUCHING_PX = 2.0


def relations(objects: Sequence[SceneObject]) -> np.ndarray:
    """n×n×3: proximal orientation°, centre-of-mass orientation° and distance in pixels.

    [i, j] is object i as seen from landmark j; 0° is right of it and 90° above it. The diagonal,
    and every pair with an object of unknown place, is NaN.
    """
    result = np.full((len(objects), len(objects), 3), np.nan)
    known = {i: polygon for i, each in enumerate(objects) if (polygon := each.polygon) is not None}
    if len(known) < 2:
        return result
    polygons = list(known.values())
    centres = np.array([_centre(objects[i], polygon) for i, polygon in known.items()])
    offsets = centres[:, None] - centres[None]
    central = _orientation(offsets)
    proximal, distance = central.copy(), np.hypot(offsets[..., 0], offsets[..., 1])
    has_extent = np.array([len(polygon) > 1 for polygon in polygons])
    if has_extent.any():
        either = np.logical_or.outer(has_extent, has_extent)
        proximal[either], distance[either] = (each[either] for each in _between_hulls(polygons))

    # From further off than its own radius, an object's bays hardly change the nearest point.
    bay_reach = np.array([_bay_reach(polygon) for polygon in polygons])
    for i, j in np.argwhere(np.triu(distance < np.maximum.outer(bay_reach, bay_reach), 1)):
        gap = _shortest_vector(polygons[i], polygons[j])
        distance[i, j] = distance[j, i] = np.hypot(*gap)
        if distance[i, j] > _TOUCHING_PX:
            proximal[i, j], proximal[j, i] = _orientation(np.array([gap, -gap]))

    result[np.ix_(list(known), list(known))] = np.stack([proximal, central, distance], axis=-1)
    result[np.diag_indices(len(objects))] = np.nan
    return result


def _centre(each: SceneObject, polygon: np.ndarray) -> np.ndarray:
    return np.asarray(polygon.mean(axis=0) if each.centroid is None else each.centroid, float)


def _orientation(vectors: np.ndarray) -> np.ndarray:
    return np.degrees(np.arctan2(-vectors[..., 1], vectors[..., 0])) % 360


def _between_hulls(polygons: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Direction and length of the shortest vector between each two convex hulls.

    It lies along the axis that separates their projections most. That axis also exists for
    objects that touch or overlap, where it is the shortest way to pull them apart.
    """
    farthest = np.array([(polygon @ _DIRECTIONS).max(axis=0) for polygon in polygons])
    nearest = -np.roll(farthest, 180, axis=1)
    best = np.array([(row - farthest).argmax(axis=1) for row in nearest])
    index = np.arange(len(polygons))
    gap = nearest[index[:, None], best] - farthest[index[None], best]
    return _DEGREES[best].astype(float), np.maximum(gap, 0).astype(float)


def _bay_reach(polygon: np.ndarray) -> float:
    """The radius of a concave outline, and 0 for a convex one."""
    if len(polygon) < 4:
        return 0.0
    hull_area = cv2.contourArea(cv2.convexHull(polygon))
    concave = cv2.contourArea(polygon) < _CONVEX_SOLIDITY * hull_area
    return (hull_area / np.pi) ** 0.5 if concave else 0.0


def _shortest_vector(target: np.ndarray, landmark: np.ndarray) -> np.ndarray:
    """From the landmark's outline to the target's. One end of it is always a vertex."""
    first, second = (polygon[:, 0] + 1j * polygon[:, 1] for polygon in (target, landmark))
    gap = min(_from_edges(first, second), -_from_edges(second, first), key=abs)
    return np.array([gap.real, gap.imag])


def _from_edges(points: np.ndarray, polygon: np.ndarray) -> complex:
    """The shortest vector from an edge of the polygon to one of the points, all as x + iy."""
    edges = np.concatenate([polygon[1:], polygon[:1]]) - polygon
    offsets = points[:, None] - polygon
    along = (offsets * edges.conj()).real / np.maximum(np.abs(edges) ** 2, 1e-9)
    gaps = (offsets - along.clip(0, 1) * edges).ravel()
    return complex(gaps[np.abs(gaps).argmin()])
