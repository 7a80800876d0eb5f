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
_SHADE, _HIGHLIGHT = 0.2, 0.85
_CHANNEL_SUM = np.ones(3, np.float32)


@dataclass(frozen=True)
class Cutout:
    """An object's mask over a small, perhaps reduced, copy of its part of the picture."""

    mask: np.ndarray  # uint8, 1 on the object
    rgb: np.ndarray
    corner: tuple[int, int]  # of this part, in the whole picture
    step: tuple[float, float] = (1.0, 1.0)  # the whole picture's pixels to one of these


def measure(cutout: Cutout) -> SceneObject:
    """The object in the whole picture's coordinates, as yet with no id and no corrected colour."""
    mask, (left, top), (step_x, step_y) = cutout.mask, cutout.corner, cutout.step
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    contour = contours[0] if len(contours) == 1 else cv2.convexHull(np.vstack(contours))
    x, y, width, height = cv2.boundingRect(contour)
    moments = cv2.moments(mask)
    area = moments["m00"]
    origin = left + (step_x - 1) / 2, top + (step_y - 1) / 2
    outline = cv2.approxPolyDP(contour, _OUTLINE_TOLERANCE, True)[:, 0] * cutout.step + origin
    box_x, box_y = round(x * step_x), round(y * step_y)
    return SceneObject(
        id="",
        centroid=(
            origin[0] + moments["m10"] / area * step_x,
            origin[1] + moments["m01"] / area * step_y,
        ),
        box=(
            left + box_x,
            top + box_y,
            round((x + width) * step_x) - box_x,
            round((y + height) * step_y) - box_y,
        ),
        area=round(area * step_x * step_y),
        raw_rgb=_body_color(cutout.rgb, mask, area),
        shape=shape_descriptor(mask, contour),
        outline=outline.astype(np.float32),
    )


def _body_color(rgb: np.ndarray, mask: np.ndarray, area: float) -> tuple[int, int, int]:
    """The mean RGB of the lit body: no edge pixels, no highlights, no sheen and no deep shade."""
    stride = 1 + int((area / _COLOR_SAMPLES) ** 0.5)
    rim = 2 * max(1, round(_RIM_SHARE * area**0.5)) + 1
    inner = cv2.erode(mask, np.ones((rim, rim), np.uint8), borderValue=0)
    pixels = rgb[::stride, ::stride][inner[::stride, ::stride].view(bool)]
    if len(pixels) * stride**2 < area / 10:  # a thin object is all edge
        pixels = rgb[mask.view(bool)]
    values = pixels.astype(np.float32)
    order = (values @ _CHANNEL_SUM).argsort(kind="stable")
    body = values.take(order[int(_SHADE * len(order)) : int(_HIGHLIGHT * len(order)) + 1], axis=0)
    # Sheen adds white to a surface's own colour, so the more coloured half is the truer.
    total = body.sum(axis=0)
    body = body.take((body @ (total - total.mean())).argsort(kind="stable")[len(body) // 2 :], 0)
    red, green, blue = (round(each / len(body)) for each in body.sum(axis=0).tolist())
    return red, green, blue
