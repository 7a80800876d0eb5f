"""Every box's φ curves, tabulated once, so that a colour costs a few row look-ups.

Value has 256 levels. Hue and saturation are interpolated between knots, which include every
edge and crowd beside the sharp ones: no corner of a curve falls between two knots.
"""

import numpy as np
import scipy

from lux._boxes import OUTWARD, Boxes
from lux._colors import SPANS

_KNOT_STEP = 0.25  # degrees or percent between knots, away from any edge
_KNOT_ERROR = 3e-4  # of φ: a larger interpolation error beside an edge earns another knot
_HALVINGS = 9  # of the step, which gets below the gap between two 8-bit colours
_TAIL_SAMPLES = 144  # Gamma evaluations for each threshold; log φ is nearly straight between them
_LEAST = 1e-11  # φ is held above this, so that a product of three stays a normal float32
_SEAM = 1e-7  # degrees between the two knots at which a box's hue circle is cut


class CurveTables:
    """Applicabilities of all boxes at once, within about 1e-3 of the Gamma functions."""

    def __init__(self, boxes: Boxes) -> None:
        self._knots = [_knots(boxes, 0), _knots(boxes, 1), np.arange(256) / 2.55]
        self._curves = [_curves(boxes, d, knots) for d, knots in enumerate(self._knots)]

    def applicabilities(self, hsv: np.ndarray) -> np.ndarray:
        """N×K float32."""
        product = self._curves[2][np.rint(hsv[:, 2] * 2.55).astype(np.intp)]
        for dimension in (0, 1):
            knots, curves, values = (
                self._knots[dimension],
                self._curves[dimension],
                hsv[:, dimension],
            )
            left = np.searchsorted(knots[:-1], values, side="right") - 1
            share = (values - knots[left]) / (knots[left + 1] - knots[left])
            start, curve = curves[left], curves[left + 1]
            curve -= start
            curve *= share.astype(np.float32)[:, None]
            curve += start
            product *= curve
        return product


def _knots(boxes: Boxes, dimension: int) -> np.ndarray:
    span = SPANS[dimension]
    edges, shapes, scales = (
        array[:, dimension, :, None] for array in (boxes.edges, boxes.shapes, boxes.scales)
    )
    offsets = 2 * _KNOT_STEP / 2.0 ** np.arange(_HALVINGS + 2)
    curve = scipy.special.gammaincc(shapes, offsets / scales)
    bent = np.abs(curve[..., 1:] - (1 + curve[..., :-1]) / 2) > _KNOT_ERROR
    beside = (edges + OUTWARD[:, None] * offsets[1:])[bent]
    corners = np.concatenate([edges.ravel(), beside])
    if dimension == 0:
        corners = np.concatenate([corners, boxes.hue_start, boxes.hue_start - _SEAM]) % 360
    regular = np.linspace(0, span, round(span / _KNOT_STEP) + 1)
    return np.union1d(regular, corners.clip(0, span))


def _curves(boxes: Boxes, dimension: int, knots: np.ndarray) -> np.ndarray:
    """φ of every box at every knot: knots × K."""
    edges, shapes, scales = (
        array[:, dimension, :, None] for array in (boxes.edges, boxes.shapes, boxes.scales)
    )
    # Sampled densely near the edge, where the curve bends, and out to where it is negligible.
    reach = np.minimum(shapes + 6 * np.sqrt(shapes) + 22, 2 * SPANS[dimension] / scales)
    distances = reach * np.linspace(0, 1, _TAIL_SAMPLES) ** np.where(shapes < 1, 4, 2)
    logs = np.log(np.maximum(scipy.special.gammaincc(shapes, distances), _LEAST))
    places = edges + OUTWARD[:, None] * distances * scales
    places, logs = (np.hstack([sides[:, 0, ::-1], sides[:, 1]]) for sides in (places, logs))

    curves = np.empty((len(boxes), len(knots)), np.float32)
    for box, start in enumerate(boxes.hue_start % 360):
        at = knots
        if dimension == 0:
            at = knots + (boxes.hue_start[box] - start) + 360 * (knots < start)
        curves[box] = np.interp(at, places[box], logs[box])
    return np.exp(curves.T, order="C")
