"""Short descriptors of a silhouette, free of its position and size."""

import cv2
import numpy as np

SHAPE_NAMES = ("elongation", "corners", "three", "four", "five", "six", "concavity")


def shape_descriptor(mask: np.ndarray) -> tuple[float, ...]:
    """Seven numbers, each from 0 to about 1, also free of rotation and mirroring."""
    ys, xs = np.nonzero(mask)
    points = np.stack([xs - xs.mean(), ys - ys.mean()])
    variances, axes = np.linalg.eigh(points @ points.T / len(xs) + np.eye(2) / 12)
    u, v = (axes / np.sqrt(variances)).T @ points
    z = u + 1j * v
    radius = np.abs(z) + 1e-9
    turn, weight = z / radius, radius**3 / (radius**3).sum()
    three, four, five, six = (abs(weight @ turn**order) for order in (3, 4, 5, 6))
    hull = cv2.convexHull(np.stack([xs, ys], axis=1).astype(np.int32))
    concavity = max(0.0, 1 - len(xs) / max(cv2.contourArea(hull), 1))
    elongation = 1 - np.sqrt(variances[0] / variances[1])
    corners = np.hypot(np.hypot(three, four), np.hypot(five, six))
    values = (elongation, 2 * corners, 2 * three, 2 * four, 2 * five, 2 * six, 2 * concavity)
    return tuple(float(value) for value in values)
