"""From an object's pixels to its measurements."""

from dataclasses import dataclass

import cv2
import numpy as np

from sensors._scene import SceneObject
from sensors._shape import shape_descriptor

_OUTLINE_TOLERANCE = 0.7  # pixels; removes the staircase of a slanted edge and keeps corners
_RIM_SHARE = 0.08  # of the object's width; edge pixels there are mixed with the table's colour
_COLOR_SAMPLES = 400
# By rank of brightness: below lie cracks and faces turned from the light, above lie highlights.
_BODY_RANKS = (0.35, 0.85)


@dataclass(frozen=True)
class Cutout:
    """An object's mask over a small, perhaps reduced, copy of its part of the picture."""

    mask: np.ndarray  # uint8, 1 on the object
    rgb: np.ndarray
    corner: tuple[int, int]  # of this part, in the whole picture
    step: tuple[float, float] = (1.0, 1.0)  # the whole picture's pixels to one of these


def measure(cutout: Cutout, name: str, gains: np.ndarray) -> SceneObject:
    """The object in the whole picture's coordinates. `gains` correct the light's cast."""
    mask, (left, top), (step_x, step_y) = cutout.mask, cutout.corner, cutout.step
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    contour = contours[0] if len(contours) == 1 else cv2.convexHull(np.vstack(contours))
    x, y, width, height = cv2.boundingRect(contour)
    moments = cv2.moments(mask, binaryImage=True)
    area = moments["m00"]
    origin = np.array([left + (step_x - 1) / 2, top + (step_y - 1) / 2])
    centre = origin + np.array([moments["m10"], moments["m01"]]) / area * cutout.step
    outline = origin + cv2.approxPolyDP(contour, _OUTLINE_TOLERANCE, True)[:, 0] * cutout.step
    raw = body_color(cutout.rgb, mask, area)
    corrected = raw * gains
    corrected *= 255 / max(corrected.max(), 255)  # clipping one channel would change the hue
    box_x, box_y = round(x * step_x), round(y * step_y)
    return SceneObject(
        id=name,
        centroid=(float(centre[0]), float(centre[1])),
        box=(
            left + box_x,
            top + box_y,
            round((x + width) * step_x) - box_x,
            round((y + height) * step_y) - box_y,
        ),
        area=round(area * step_x * step_y),
        rgb=_whole(corrected),
        raw_rgb=_whole(raw),
        shape=shape_descriptor(mask, contour),
        outline=outline.astype(np.float32),
    )


def body_color(rgb: np.ndarray, mask: np.ndarray, area: float) -> np.ndarray:
    """The mean RGB of the lit body: no edge pixels, no highlights and no deep shade."""
    rim = 2 * max(1, round(_RIM_SHARE * area**0.5)) + 1
    inner = np.flatnonzero(cv2.erode(mask, np.ones((rim, rim), np.uint8), borderValue=0).view(bool))
    if len(inner) < area / 10:  # a thin object is all edge
        inner = np.flatnonzero(mask)
    pixels = rgb.reshape(-1, 3)[inner[:: 1 + len(inner) // _COLOR_SAMPLES]].astype(np.float32)
    ranked = pixels[np.argsort(pixels @ np.ones(3, np.float32), kind="stable")]
    low, high = (int(rank * len(ranked)) for rank in _BODY_RANKS)
    return ranked[low : high + 1].mean(axis=0)


def _whole(color: np.ndarray) -> tuple[int, int, int]:
    red, green, blue = (round(channel) for channel in color.tolist())
    return red, green, blue
