"""Tables drawn by hand, with none of the code that the scorers were fitted with."""

import cv2
import numpy as np

RED, GREEN, BLUE, YELLOW = (200, 35, 35), (40, 160, 70), (40, 80, 200), (235, 205, 40)
GREY_TABLE = (190, 190, 190)


def table(color=GREY_TABLE, size=(640, 480)):
    return np.full((size[1], size[0], 3), color, np.uint8)


def polygon(picture, corners, color):
    cv2.fillPoly(picture, [np.round(corners).astype(np.int32)], tuple(map(float, color)))
    return picture


def block(picture, box, color):
    x, y, width, height = box
    picture[y : y + height, x : x + width] = color
    return picture


def regular(corners, centre, radius, turn=0.0, inner=1.0):
    """A regular polygon, or with `inner` below 1 a star of half as many points."""
    angles = turn + np.arange(corners) * 2 * np.pi / corners
    radii = radius * np.resize([1, inner], corners)
    return centre + radii[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])


def cube(picture, centre, radius, color, shadow=True):
    """A cube that shows three faces, with a soft shadow to its right."""
    corners = regular(6, centre, radius)
    if shadow:
        dark = polygon(
            np.zeros(picture.shape[:2], np.float32), corners + np.array([0.6, 0.3]) * radius, [0.4]
        )
        picture[:] = picture * (1 - cv2.GaussianBlur(dark, (0, 0), radius / 12))[..., None]
    for face, light in ([5, 0, 1], 1.0), ([1, 2, 3], 0.6), ([3, 4, 5], 0.8):
        polygon(picture, np.vstack([centre, corners[face]]), np.multiply(color, light))
    return picture


def photographed(picture, light=(1, 1, 1), seed=0):
    """With a lens's blur, a lamp's colour and a sensor's noise."""
    noise = np.random.default_rng(seed).standard_normal(picture.shape, np.float32) * 2.5
    lit = cv2.GaussianBlur(picture, (0, 0), 0.8) * np.float32(light)
    return (lit + noise).round().clip(0, 255).astype(np.uint8)


def centroids(scene):
    return np.array([each.centroid for each in scene.objects]).reshape(-1, 2)
