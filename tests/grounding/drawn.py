"""Scenes laid out by the tests themselves, so that the right answer is plain to see."""

import cv2
import numpy as np

import sensors
from sensors import Scene, SceneObject

PAINTS = {
    "red": (205, 35, 35),
    "blue": (35, 70, 205),
    "green": (40, 160, 60),
    "yellow": (240, 220, 40),
    "teal": (20, 150, 150),
    "navy": (15, 25, 110),
}


def table(*things, **extras):
    """Objects "a", "b", … from (paint, x, y) or (paint, x, y, side). `extras` are readings."""
    objects = []
    for index, (paint, x, y, *rest) in enumerate(things):
        side = rest[0] if rest else 40
        objects.append(
            SceneObject(
                id=chr(ord("a") + index),
                rgb=PAINTS[paint],
                centroid=(x, y),
                box=(x - side / 2, y - side / 2, side, side),
                area=side * side,
                extra={name: (values[index],) for name, values in extras.items()},
            )
        )
    return Scene(tuple(objects), (640, 480))


def scattered(rng, count=3, **extras):
    """Differently painted objects, well apart, and their paints."""
    cells = rng.permutation(20)[:count]
    paints = rng.permutation(list(PAINTS)[:4])[:count].tolist()
    places = np.c_[cells % 5 * 120 + 80, cells // 5 * 110 + 70] + rng.uniform(-20, 20, (count, 2))
    return table(*((p, *at) for p, at in zip(paints, places, strict=True)), **extras), paints


def flat_picture():
    """A large red square, a small red square, a blue disc, a green triangle and a yellow bar."""
    rgb = np.full((480, 640, 3), 200, np.uint8)
    cv2.rectangle(rgb, (60, 60), (160, 160), PAINTS["red"], -1)
    cv2.rectangle(rgb, (200, 300), (240, 340), PAINTS["red"], -1)
    cv2.circle(rgb, (360, 320), 35, PAINTS["blue"], -1)
    cv2.fillPoly(rgb, [np.array([(500, 60), (460, 140), (540, 140)])], PAINTS["green"])
    cv2.rectangle(rgb, (470, 400), (590, 435), PAINTS["yellow"], -1)
    return rgb, sensors.perceive(rgb)
