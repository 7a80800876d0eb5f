"""The blocks as convex solids, seen by an orthographic camera.

The table's x runs to the right, y away from the camera and z up. Lengths are in pixels.
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray

from grounding.simulation._blocks import Block
from grounding.simulation._look import Look

Floats = NDArray[np.float64]

LIGHT_ELEVATION = 58.0  # degrees: a ceiling lamp, which casts short shadows
CONES_LIE_ABOVE = 56.0  # degrees of camera elevation, beyond which a standing cone looks round
ANY_TURN_ABOVE = 78.0  # degrees of camera elevation, beyond which foreshortening is slight
SPHERE_RADIUS = 0.62  # of a cube's edge, which makes the two silhouettes about equal in area

_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_BOX_FACES = ([0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5])
_CONE_FACES = (
    *([i, (i + 1) % len(_ANGLES), len(_ANGLES)] for i in range(len(_ANGLES))),
    list(range(len(_ANGLES))),
)


@dataclass(frozen=True, slots=True)
class Figure:
    """A block in the picture. Polygons are K×2, in pixels."""

    outline: Floats
    shadow: Floats | None = None
    faces: tuple[tuple[Floats, Floats], ...] = ()  # polygon and outward normal; none for a sphere


def direction(azimuth: float, elevation: float) -> Floats:
    """The unit vector at these angles, in degrees."""
    a, e = np.radians([azimuth, elevation])
    return np.array([np.cos(a) * np.cos(e), np.sin(a) * np.cos(e), np.sin(e)])


def camera_axes(look: Look) -> Floats:
    """Rows: the picture's right, the picture's down, and toward the camera."""
    sine, cosine = np.sin(np.radians(look.elevation)), np.cos(np.radians(look.elevation))
    return np.array([[1, 0, 0], [0, -sine, -cosine], [0, -cosine, sine]])


def edge_of(block: Block, look: Look) -> float:
    """The edge of a cube of this block's size."""
    small = look.scale * min(look.resolution) * block.scale
    return small * (look.size_ratio if block.size == "large" else 1)


def height_of(block: Block, look: Look) -> float:
    if block.shape == "sphere":
        return 2 * SPHERE_RADIUS * edge_of(block, look)
    return edge_of(block, look) * float(np.ptp(_vertices(block, look)[:, 2]))


def figure(block: Block, look: Look, *, with_faces: bool = True) -> Figure:
    """Where a block, its visible faces and its shadow fall in the picture."""
    edge = edge_of(block, look)
    if look.flat:
        outline = edge * _flat_outline(block, look) @ _rotation(block.turn)[:2, :2]
        return Figure(outline - _centroid(outline) + block.position)

    axes, light = camera_axes(look), direction(look.light_azimuth, LIGHT_ELEVATION)
    if block.shape == "sphere":
        radius = SPHERE_RADIUS * edge
        centre = np.array([0, 0, radius])
        across = np.linalg.svd(light[None])[2][1:]
        points = centre + radius * _CIRCLE @ axes[:2]
        casting = centre + radius * _CIRCLE @ across
    else:
        points = edge * _vertices(block, look) @ _rotation(_turn(block, look)).T
        points[:, 2] -= points[:, 2].min()
        casting = points

    seen = points @ axes[:2].T
    outline = _hull(seen)
    shift = block.position - _centroid(outline)
    shadow = _hull((casting - casting[:, 2:] * light / light[2]) @ axes[:2].T)
    faces = []
    if with_faces and block.shape != "sphere":
        inside = points.mean(axis=0)
        indices = _CONE_FACES if block.shape == "cone" else _BOX_FACES
        a, b, c = (points[[face[k] for face in indices]] for k in range(3))
        normals = np.cross(b - a, c - a)
        normals *= np.sign(((a - inside) * normals).sum(axis=1, keepdims=True))
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        faces = [
            (seen[face] + shift, normal)
            for face, normal in zip(indices, normals, strict=True)
            if normal @ axes[2] > 1e-6
        ]
    return Figure(outline + shift, shadow + shift, tuple(faces))


def _vertices(block: Block, look: Look) -> Floats:
    """Of a solid whose silhouette is about as large as a unit cube's."""
    if block.shape == "cube":
        return _CORNERS
    if block.shape == "rectangle":
        thickness = 1.05 / np.sqrt(look.bar_ratio)
        # From above, a bar on its end would show only that end, so it lies along the view instead.
        long_axis = 0 if not block.upright else 1 if look.elevation > CONES_LIE_ABOVE else 2
        return _CORNERS * thickness * np.where(np.arange(3) == long_axis, look.bar_ratio, 1)
    radius = 0.74 / np.sqrt(look.cone_ratio)
    height = 2 * radius * look.cone_ratio
    cone = np.vstack([np.column_stack([radius * _CIRCLE, np.zeros(len(_CIRCLE))]), [0, 0, height]])
    if look.elevation <= CONES_LIE_ABOVE:
        return cone
    tipped = np.pi / 2 + np.arctan2(radius, height)
    sine, cosine = np.sin(tipped), np.cos(tipped)
    return cone @ np.array([[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]])


def _turn(block: Block, look: Look) -> float:
    """Seen end on by a tilted camera, a lying cone or bar cannot be told, so it lies across."""
    if look.elevation >= ANY_TURN_ABOVE:
        return block.turn
    across = float(np.degrees(np.arcsin(np.sin(np.radians(block.turn)) * np.sqrt(0.5))))
    if block.shape == "cone" and look.elevation > CONES_LIE_ABOVE:
        return across + np.copysign(90, block.turn)
    return across if block.shape == "rectangle" and not block.upright else block.turn


def _flat_outline(block: Block, look: Look) -> Floats:
    square = np.array([[-0.55, -0.55], [0.55, -0.55], [0.55, 0.55], [-0.55, 0.55]])
    if block.shape == "sphere":
        return SPHERE_RADIUS * _CIRCLE
    if block.shape == "cone":
        half = 0.72 / np.sqrt(look.cone_ratio)
        return half * np.array([[-1, 0], [1, 0], [0, -2 * look.cone_ratio]])
    if block.shape == "cube":
        return square
    stretch = np.sqrt(look.bar_ratio) ** (-1 if block.upright else 1)
    return square * [stretch, 1 / stretch]


def _rotation(degrees: float) -> Floats:
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])


def _hull(points: Floats) -> Floats:
    return cv2.convexHull(points.astype(np.float32)).reshape(-1, 2).astype(np.float64)


def _centroid(polygon: Floats) -> Floats:
    moments = cv2.moments(polygon.astype(np.float32))
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]
