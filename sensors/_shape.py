"""Short descriptors of a silhouette, free of its position and size."""

import math

import cv2
import numpy as np

SHAPE_NAMES = ("elongation", "corners", "three", "four", "five", "six", "concavity")

_SAMPLES = 2500  # a larger silhouette is thinned to between this many pixels and four times it
_HARMONIC_GAIN = 1.5  # brings a triangle's third and a star's fifth harmonic to about 1
_CONCAVITY_GAIN = 2.5  # does the same for a star's bays
_CORNERED = 0.25  # the total of the harmonics at which a shape plainly has corners
_PIXEL_POWER = 0.1  # pixels add this, divided by the area, to each squared harmonic of a disc
_PIXEL_STEP = 0.4  # pixels; how far a pixelated edge falls inside its convex hull
_PIXEL_VARIANCE = np.eye(2) / 12  # a pixel is a unit square
_WAVELET_SIDE = 32  # pixels


def shape_descriptor(mask: np.ndarray, contour: np.ndarray) -> tuple[float, ...]:
    """Seven numbers from 0 to about 1, which are also free of rotation and mirroring.

    `elongation` is 1 − width / length. The silhouette is then squeezed until it spreads equally in
    all directions, which makes every triangle equilateral, every rectangle square and every
    ellipse round, whatever the camera's angle. `three` to `six` are the strengths of its n-fold
    symmetries, |Σ r³ exp(inθ)| / Σ r³, and `corners` is 0 for a disc and near 1 for any polygon.
    `concavity` grows with the share of the convex hull that is empty.
    """
    stride = max(1, int(math.sqrt(cv2.countNonZero(mask) / _SAMPLES)))
    points = cv2.findNonZero(mask[::stride, ::stride]).reshape(-1, 2).astype(np.float32)
    count = len(points)
    z = points.view(np.complex64).ravel()
    z -= z.sum() / count
    _, variances, axes = cv2.eigen(points.T @ points / count + _PIXEL_VARIANCE)
    z = (points @ (axes / np.sqrt(variances)).T.astype(np.float32)).view(np.complex64).ravel()
    radius = np.abs(z) + 1e-6
    term, turn, total = z * z * z, z * (1 / radius), float(radius * radius @ radius)
    harmonics = []
    for _ in range(3, 9):
        power = (abs(complex(term.sum())) / total) ** 2
        harmonics.append(math.sqrt(max(power - _PIXEL_POWER / count, 0)))
        term *= turn

    hull = cv2.convexHull(contour)
    hull_area = cv2.contourArea(hull)
    bays = hull_area - cv2.contourArea(contour) - _PIXEL_STEP * cv2.arcLength(hull, True)
    return (
        1 - math.sqrt(variances[1, 0] / variances[0, 0]),
        math.tanh(math.hypot(*harmonics) / _CORNERED),
        *(_HARMONIC_GAIN * each for each in harmonics[:4]),
        _CONCAVITY_GAIN * max(bays, 0) / max(hull_area, 1),
    )


def wavelet_descriptor(outline: np.ndarray) -> tuple[float, ...]:
    """A reconstruction of the three-number shape vector of Oates (2003).

    The silhouette is scaled into a square and taken through the Haar transform (Stollnitz et al.
    1996). The numbers are the shares of its energy in the details across x, across y and along the
    diagonals, over all levels. They change as the object turns.
    """
    low, extent = outline.min(axis=0), np.ptp(outline, axis=0)
    side = 4 * _WAVELET_SIDE  # drawn larger, then averaged down, for smooth edges
    placed = ((outline - low - extent / 2) / max(extent.max(), 1e-9) + 0.5) * (side - 1)
    drawn = cv2.fillPoly(np.zeros((side, side), np.float32), [placed.round().astype(np.int32)], 1)
    image = cv2.resize(drawn, (_WAVELET_SIDE, _WAVELET_SIDE), interpolation=cv2.INTER_AREA)
    total, energies = (image**2).sum(), np.zeros(3)
    while len(image) > 1:
        a, b, c, d = image[::2, ::2], image[::2, 1::2], image[1::2, ::2], image[1::2, 1::2]
        energies += [(each**2).sum() / 4 for each in (a - b + c - d, a + b - c - d, a - b - c + d)]
        image = (a + b + c + d) / 2
    return tuple((energies / total).tolist())
