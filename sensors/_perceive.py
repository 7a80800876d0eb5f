"""From a picture to a scene."""

from collections.abc import Sequence

import cv2
import numpy as np

from sensors._image import checked_rgb
from sensors._scene import Scene, SceneObject
from sensors._setup import Setup, checked_rectangle
from sensors._shape import shape_descriptor


VERSION = 1  # changes whenever the same picture gives another scene, so that caches can tell


def perceive(
    rgb: np.ndarray, setup: Setup | None = None, *, workspace: Sequence[int] | None = None
) -> Scene:
    """Find the objects in an H×W×3 uint8 RGB picture and measure them."""
    rgb = checked_rgb(rgb)
    size = rgb.shape[1], rgb.shape[0]
    if workspace is None and setup is not None:
        workspace = setup.workspace
    area = None if workspace is None else checked_rectangle(workspace, "workspace", size)
    left, top, width, height = area or (0, 0, *size)
    view = rgb[top : top + height, left : left + width]
    log = np.log(cv2.blur(view, (3, 3)).astype(np.float32) + 15)
    log -= np.median(log[::8, ::8], axis=(0, 1))
    mask = (np.ptp(log, axis=2) > 0.35) | (log.max(axis=2) < -1.3)
    count, labels, stats, centres = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    objects: list[SceneObject] = []
    for label in range(1, count):
        x, y, w, h, pixels = stats[label].tolist()
        if pixels < 40:
            continue
        own = (labels[y : y + h, x : x + w] == label).astype(np.uint8)
        contour = cv2.findContours(own, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0]
        r, g, b = np.median(view[y : y + h, x : x + w][own > 0], axis=0).astype(int).tolist()
        objects.append(
            SceneObject(
                id=str(len(objects)),
                centroid=(float(centres[label, 0] + left), float(centres[label, 1] + top)),
                box=(x + left, y + top, w, h),
                area=pixels,
                rgb=(r, g, b),
                raw_rgb=(r, g, b),
                shape=shape_descriptor(own, contour),
                outline=(contour[:, 0] + (x + left, y + top)).astype(np.float32),
            )
        )
    return Scene(tuple(objects), size, area)
