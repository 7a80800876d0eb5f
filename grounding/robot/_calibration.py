"""From pixels to millimetres on the table: a homography, and how far to trust it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from grounding._errors import InputError
from grounding.robot._markers import find_markers

if TYPE_CHECKING:
    from sensors import Setup

# Points are too nearly in a line below this. The corners of a 10:1 rectangle score 0.05.
_LEAST_SPREAD = 0.03
_SOUND_COUNT = 8  # points; with fewer, the estimated error can be out by a factor of two or more
TOLERANCE_MM = 10.0  # a calibration worse than this would miss a block
# One point is an outlier if leaving it out cuts the error by this factor. Noise alone does so
# now and then, so the point must also lie twice the tolerance from where the others put it.
_OUTLIER_RATIO = 5.0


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

    def warning(self, tolerance_mm: float = TOLERANCE_MM) -> str | None:
        """Why the fit is not to be trusted, naming the point that is most likely wrong."""
        if self.error_mm is None:
            return None
        suspect = _suspect(self.pixels, self.millimetres)
        if suspect and suspect.stands_out(self.error_mm, tolerance_mm):
            return f"The points disagree by {self.error_mm:.1f} mm. {suspect.advice}."
        if self.error_mm > tolerance_mm:
            advice = f"{suspect.advice}, and then the others" if suspect else "Check each of them"
            return f"The points disagree by {self.error_mm:.1f} mm. {advice}."
        return None

    def refuse_to_replace(self, setup: "Setup", tolerance_mm: float = TOLERANCE_MM) -> None:
        """Raise `InputError` if this fit is doubtful and the set-up holds a good one."""
        is_good = setup.table_transform is not None and (setup.table_error_mm or 0) <= tolerance_mm
        if is_good and (warning := self.warning(tolerance_mm)):
            raise InputError(f"{warning} The calibration from before is kept.")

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
            "warning": self.warning(),
        }


@dataclass(frozen=True)
class _Suspect:
    """The point without which the others agree best."""

    index: int
    given: np.ndarray  # mm
    expected: np.ndarray  # mm, according to the others
    error_without_mm: float | None  # None if only four are left

    def stands_out(self, error_mm: float, tolerance_mm: float) -> bool:
        return (
            self.error_without_mm is not None
            and error_mm > _OUTLIER_RATIO * self.error_without_mm
            and math.dist(self.given, self.expected) > 2 * tolerance_mm
        )

    @property
    def advice(self) -> str:
        (x, y), (near_x, near_y) = self.given, self.expected.round() + 0.0
        return (
            f"Check point {self.index + 1}, given as ({x:g}, {y:g}) mm, "
            f"which the others put near ({near_x:g}, {near_y:g})"
        )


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
        for later, point in enumerate(points):
            if (same := np.flatnonzero((points[:later] == point).all(axis=1))).size:
                raise InputError(
                    f"points {same[0] + 1} and {later + 1} are at the same place {where}"
                )
        if _spread(points) < _LEAST_SPREAD:
            # One far-off number has the same effect as a line.
            raise InputError(
                f"the calibration points lie too nearly in a line {where}; use the four corners "
                f"of the area, and more points between them.{_advice(seen, true)}"
            )
    fit = _least_squares(seen, true)
    if fit is None:
        raise InputError(
            "no view of a flat table fits these points; are two of them swapped?"
            + _advice(seen, true)
        )
    return fit


def _advice(seen: np.ndarray, true: np.ndarray) -> str:
    suspect = _suspect(seen, true) if _spread(seen) >= _LEAST_SPREAD else None
    return f" {suspect.advice}." if suspect else ""


def _least_squares(seen: np.ndarray, true: np.ndarray) -> TableFit | None:
    transform, _ = cv2.findHomography(seen, true)
    # A real table lies wholly on one side of its horizon.
    if transform is None or np.ptp(np.sign(_homogeneous(seen) @ transform[2])) > 0:
        return None
    residuals = np.linalg.norm(to_table(transform, seen) - true, axis=1)
    error = math.sqrt((residuals**2).sum() / (len(seen) - 4)) if len(seen) > 4 else None
    return TableFit(transform, error, seen, true, residuals)


def _suspect(seen: np.ndarray, true: np.ndarray) -> _Suspect | None:
    """Leave each point out in turn. The largest residual would mislead: a fit bends to a corner."""
    if len(seen) <= 4:
        return None
    ranked = []
    for index in range(len(seen)):
        pixels, places = np.delete(seen, index, axis=0), np.delete(true, index, axis=0)
        is_pinned = min(_spread(pixels), _spread(places)) >= _LEAST_SPREAD
        fit = _least_squares(pixels, places) if is_pinned else None
        if fit is not None and fit.error_mm is not None:
            misfit, expected = fit.error_mm, to_table(fit.transform, seen[[index]])[0]
        else:  # any four points fit a homography, so ask which are nearest to a view from above
            misfit, expected = _from_above(pixels, places, seen[index])
        error = None if fit is None else fit.error_mm
        ranked.append((misfit, _Suspect(index, true[index], expected, error)))
    return min(ranked, key=lambda each: each[0])[1]


def _from_above(seen: np.ndarray, true: np.ndarray, pixel: np.ndarray) -> tuple[float, np.ndarray]:
    """The misfit of the best similarity, of either handedness, and where it puts the pixel."""
    places, fits = true @ (1, 1j), []
    for axes in (1, 1j), (1, -1j):
        rows = np.column_stack([seen @ axes, np.ones(len(seen))])
        (scale, shift), *_ = np.linalg.lstsq(rows, places, rcond=None)
        place = scale * (pixel @ axes) + shift
        misfit = float(np.linalg.norm(rows @ (scale, shift) - places))
        fits.append((misfit, np.array([place.real, place.imag])))
    return min(fits, key=lambda each: each[0])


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
    # A few markers read the same in a mirror, so it is the larger count that tells.
    if unseen and _count_mirrored(rgb, dictionary) > len(found):
        raise InputError(
            "the picture is mirrored, which would also swap left and right in requests. "
            "Turn off the mirror or flip setting of the camera or its app, and calibrate again"
        )
    if unseen and len(pairs) < 4:
        raise InputError(
            f"markers not seen: {_listed(unseen)}; seen in dictionary {dictionary}: "
            f"{_listed(sorted(found)) or 'none'}. Each needs a white margin and even light"
        )
    fit = fit_table([pixel for pixel, _ in pairs], [place for _, place in pairs])
    return replace(fit, unseen_markers=tuple(unseen))


def _count_mirrored(rgb: np.ndarray, dictionary: str) -> int:
    return len(find_markers(cv2.flip(rgb, 1), dictionary))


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
