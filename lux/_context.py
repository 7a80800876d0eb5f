"""Thresholds in context: telling one colour from others, and learning from a use."""

import numpy as np
import scipy

from lux._boxes import OUTWARD, Boxes

# One hearing moves a threshold no further than it had this chance of lying, so that a slip of
# the tongue cannot stretch a word across the colour circle. Repeated use can.
_PLAUSIBLE = 0.01


def distinction(boxes: Boxes, target: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each box, the probability that its thresholds include `target` and exclude `others`.

    The same thresholds judge every colour, so a vague word still separates two colours if a
    threshold is likely to fall between them. Exact for one other colour; for several, a lower
    bound that treats their exclusions as independent.
    """
    inclusion = boxes.inclusion(target[None])[0]
    included = inclusion.prod(axis=(1, 2))
    probability = included.copy()
    for other in others:
        both = np.minimum(inclusion, boxes.inclusion(other[None])[0]).prod(axis=(1, 2))
        probability *= 1 - both / np.maximum(included, 1e-300)
    return probability


def including(boxes: Boxes, hsv: np.ndarray) -> Boxes:
    """The boxes, given that their thresholds include one colour.

    A threshold known to lie beyond the colour has a truncated Gamma distribution. The edge moves
    to the colour, and the new Gamma has the mean and variance of what is left.
    """
    shapes, scales = boxes.shapes, boxes.scales
    survival = scipy.special.gammaincc
    furthest = scipy.special.gammainccinv(shapes, _PLAUSIBLE)
    move = np.minimum(boxes.overshoot(hsv[None])[0] / scales, furthest)
    first = shapes * survival(shapes + 1, move) / survival(shapes, move)
    second = shapes * (shapes + 1) * survival(shapes + 2, move) / survival(shapes, move)
    mean, variance = first - move, second - first**2
    edges = boxes.edges + OUTWARD * move * scales
    return Boxes(edges, mean**2 / variance, scales * variance / mean, boxes.hue_start)
