"""From pixels to millimetres on the table: a homography, and how far to trust it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from grounding._errors import InputError
from grounding.robot._markers import find_markers

# Points are too nearly in a line below this. The corners of a 10:1 rectangle score 0.05.
_LEAST_SPREAD = 0.03
_SOUND_COUNT = 8  # points; with fewer, the estimated error can be out by a factor of two or more


@dataclass(frozen=True, eq=False)
class TableFit:
    """A calibration. `error_mm` is None for four points, which any homography fits exactly."""

    transform: np.ndarray
    error_mm: float | None
    pixels: np.ndarray
    millimetres: np.ndarray
    residuals_mm: np.ndarray
    unseen_markers: tuple[int, ...] = ()

    @property
    def summary(self) -> str:
        count = len(self.pixels)
        if self.error_mm is None:
            text = (
                "Four points always fit exactly, so the error is unknown. "
                f"Give {_SOUND_COUNT} or more to measure it."
            )
        else:
            x, y = self.millimetres[self.residuals_mm.argmax()]
            text = (
                f"Expect an error of about {self.error_mm:.1f} mm on the table's surface, "
                f"among the {count} points. The worst fit is {self.residuals_mm.max():.1f} mm, "
                f"at ({x:g}, {y:g}) mm."
            )
            if count < _SOUND_COUNT:
                text += f" With fewer than {_SOUND_COUNT} points that estimate is rough."
        if self.unseen_markers:
            text += f" Markers not seen, and left out: {_listed(self.unseen_markers)}."
        return text

    def to_dict(self) -> dict[str, Any]:
        points = zip(self.pixels, self.millimetres, self.residuals_mm, strict=True)
        return {
            "transform": self.transform.tolist(),
            "error_mm": self.error_mm,
            "points": [
                {"pixel": pixel.tolist(), "mm": mm.tolist(), "residual_mm": float(residual)}
                for pixel, mm, residual in points
            ],
            "unseen_markers": list(self.unseen_markers),
            "summary": self.summary,
        }


def to_table(transform: np.ndarray, pixels: ArrayLike) -> np.ndarray:
    """N×2 pixels to N×2 millimetres; not finite on the horizon."""
    mapped = _homogeneous(np.asarray(pixels, float)) @ transform.T
    with np.errstate(divide="ignore", invalid="ignore"):
        return mapped[:, :2] / mapped[:, 2:]


def fit_table(pixels: ArrayLike, millimetres: ArrayLike) -> TableFit:
    """Fit by least squares to four or more pixels and their places on the table.

    The fit's eight parameters absorb the errors of four points, so the error is
    √(Σ residual² / (n − 4)). The plain root mean square would flatter a fit to few points.
    """
    seen, true = _checked_points(pixels), _checked_points(millimetres)
    if len(seen) != len(true):
        raise InputError(f"{len(seen)} pixels were given, but {len(true)} table positions")
    for points, where in (seen, "in the picture"), (true, "on the table"):
        if len(np.unique(points, axis=0)) < len(points):
            raise InputError(f"two calibration points are at the same place {where}")
        if _spread(points) < _LEAST_SPREAD:
            raise InputError(
                f"the calibration points lie too nearly in a line {where}; "
                "use the four corners of the area, and more points between them"
            )
    transform, _ = cv2.findHomography(seen, true)
    # A real table lies wholly on one side of its horizon.
    if transform is None or np.ptp(np.sign(_homogeneous(seen) @ transform[2])) > 0:
        raise InputError("no view of a flat table fits these points; are two of them swapped?")
    residuals = np.linalg.norm(to_table(transform, seen) - true, axis=1)
    error = math.sqrt((residuals**2).sum() / (len(seen) - 4)) if len(seen) > 4 else None
    return TableFit(transform, error, seen, true, residuals)


def calibrate_table(
    rgb: np.ndarray,
    points: Sequence[str] = (),
    markers: Sequence[str] = (),
    dictionary: str = "4X4_50",
) -> TableFit:
    """Fit to points written `PX,PY=X,Y` and to ArUco markers' centres written `ID=X,Y`."""
    height, width = rgb.shape[:2]
    pairs = [_parse(text, 2, f"--point {text}: expected PX,PY=X,Y") for text in points]
    for text, ((x, y), _) in zip(points, pairs, strict=True):
        if not (0 <= x <= width and 0 <= y <= height):
            raise InputError(f"--point {text}: the pixel is outside the {width}×{height} picture")

    found = find_markers(rgb, dictionary) if markers else {}
    unseen = []
    for text in markers:
        (id_,), place = _parse(text, 1, f"--marker {text}: expected ID=X,Y")
        centres = found.get(int(id_), [])
        if len(centres) > 1:
            raise InputError(f"--marker {text}: that marker is in the picture more than once")
        if centres:
            pairs.append((centres[0], place))
        else:
            unseen.append(int(id_))
    if unseen and len(pairs) < 4:
        raise InputError(
            f"markers not seen: {_listed(unseen)}; seen in dictionary {dictionary}: "
            f"{_listed(sorted(found)) or 'none'}. Each needs a white margin and even light"
        )
    fit = fit_table([pixel for pixel, _ in pairs], [place for _, place in pairs])
    return replace(fit, unseen_markers=tuple(unseen))


def _parse(text: str, count: int, complaint: str) -> tuple[list[float], list[float]]:
    """`count` numbers, an equals sign and two more."""
    try:
        left, right = ([float(part) for part in side.split(",")] for side in text.split("="))
    except ValueError:
        raise InputError(complaint) from None
    if (len(left), len(right)) != (count, 2) or not np.isfinite(left + right).all():
        raise InputError(complaint)
    return left, right


def _checked_points(values: ArrayLike) -> np.ndarray:
    try:
        points = np.array(values, float, ndmin=1)
    except (TypeError, ValueError):
        raise InputError("each calibration point must be two numbers") from None
    if len(points) < 4:
        raise InputError(f"a table calibration needs four or more points, not {len(points)}")
    if points.shape[1:] != (2,) or not np.isfinite(points).all():
        raise InputError("each calibration point must be two numbers")
    return points


def _spread(points: np.ndarray) -> float:
    """How firmly the points pin a homography down: 0 if all, or all but one, are in a line.

    It is the inverse condition number of the mapped points' derivative by the eight parameters.
    """
    centred = points - points.mean(axis=0)
    unit = centred / np.sqrt((centred**2).sum(axis=1).mean())
    affine, zeros = _homogeneous(unit), np.zeros((len(unit), 3))
    derivative = np.block(
        [[affine, zeros, -unit[:, :1] * unit], [zeros, affine, -unit[:, 1:] * unit]]
    )
    singular = np.linalg.svd(derivative, compute_uv=False)
    return float(singular[-1] / singular[0])


def _homogeneous(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points, np.ones(len(points))])


def _listed(ids: Sequence[int]) -> str:
    return ", ".join(map(str, ids))
