"""Fitting a word's field to the objects that it was said of.

A word's referents are drawn from the objects in view in proportion to its applicability. The
likeliest field is then the smallest smooth region that holds them.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from grounding.association import Referents
from grounding.meaning import Domain, Field, Space, color_log_odds

_SLIP = 0.02  # the applicability left to any object, since speakers and parsers err
# The likelihood is blind to a field's height. This share of each use rewards being near 1.
_LIFT = 0.1
# Prior standard deviations of the weights, in log odds.
_BIAS_SPREAD, _SLOPE_SPREAD, _KERNEL_SPREAD, _COLOR_SPREAD = 2.0, 1.0, 1.5, 0.15
_CROSS_SPREAD = 0.12  # of a direction's slope in distance, and the reverse: mostly accidents
_ADAPTING = 0.4  # of those spreads, for a field that is known already
_FIRST_BIAS = -1.0
_STEPS = 25
_SLOPE_FIT = 0.3  # the share of a field's variance that a slope must explain to give it an axis
_DIRECTED = 0.55  # steps by which a relation's pairs lean one way if it is a direction
_BORROWED = 3  # LUX descriptions that a new colour word starts from


class FieldFitter:
    """Fits fields over one group, against a sample of everything that was in view."""

    def __init__(self, space: Space, points: np.ndarray, rgb: np.ndarray, color_model: Any) -> None:
        self.space, self.points, self.rgb, self.color_model = space, points, rgb, color_model
        self.basis = space.basis(points).astype(float)
        self._color_shares: np.ndarray | None = None

    def fit(self, prior: Field, referents: Referents, latest: Field | None = None) -> Field:
        """The prior field moved toward the referents. `latest` is a good place to start."""
        points, weights, rgb = referents.arrays()
        design = np.vstack([self.space.basis(points), self.basis])
        width, count = design.shape[1], len(points)
        # Pairs have more dimensions than their words use, so their fields are kept smoother.
        spreads = np.full(width + 1, _KERNEL_SPREAD / (1 + self.space.domain.pairwise))
        spreads[: 1 + points.shape[1]] = _SLOPE_SPREAD
        spreads[0], spreads[-1] = _BIAS_SPREAD, _COLOR_SPREAD
        centre, axis = _padded(prior, width), prior.axis
        domain, is_new = self.space.domain, prior.is_blank
        if is_new:
            centre[0] = _FIRST_BIAS
        else:
            spreads[:-1] *= _ADAPTING
        if is_new and domain.distances:
            axis = _heading(domain, np.average(points, 0, weights) - self.points.mean(axis=0))
            spreads[1 : 1 + len(axis)][axis == 0] = _CROSS_SPREAD
        offsets = np.zeros(len(design))
        if prior.colors:
            offsets = color_log_odds(self.color_model, prior.colors, np.vstack([rgb, self.rgb]))
        design = np.column_stack([design, offsets])
        base, scaled = design @ centre, design * spreads
        pull = (1 - _LIFT) * weights.sum()

        def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
            applies = expit(base + scaled @ step)
            said, usual = applies[:count] + _SLIP, applies[count:].mean() + _SLIP
            slopes = applies * (1 - applies)
            slopes[:count] *= -weights / said
            slopes[count:] *= pull / usual / (len(applies) - count)
            value = pull * np.log(usual) - weights @ np.log(said) + step @ step / 2
            return value, slopes @ scaled + step

        start = (
            np.zeros(width + 1) if latest is None else (_padded(latest, width) - centre) / spreads
        )
        found = minimize(
            loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS, "ftol": 1e-5}
        )
        fitted = centre + spreads * found.x
        if is_new and not domain.distances:
            axis = _axis(self.points, expit(design[count:] @ fitted))
        return replace(
            prior, weights=fitted[:-1].round(3), color_weight=round(float(fitted[-1]), 3), axis=axis
        )

    def borrowed(self, referents: Referents) -> Field:
        """A colour field made of the LUX descriptions that best explain the referents."""
        _, weights, rgb = referents.arrays()
        if self._color_shares is None:
            self._color_shares = self.color_model.applicabilities(self.rgb).mean(axis=0)
        ratios = (self.color_model.applicabilities(rgb) + _SLIP) / (self._color_shares + _SLIP)
        # Tempered, so that a much-used word still draws on several descriptions.
        merit = weights @ np.log(ratios) * min(1, 5 / weights.sum())
        best = np.argsort(-merit, kind="stable")[:_BORROWED]
        shares = np.exp(merit[best] - merit[best[0]])
        names = (self.color_model.labels[index] for index in best)
        return Field(
            self.space.domain,
            colors=dict(zip(names, (shares / shares.sum()).round(3).tolist(), strict=True)),
        )


def _padded(field: Field, width: int) -> np.ndarray:
    return np.concatenate(
        [field.weights, np.zeros(width - len(field.weights)), [field.color_weight]]
    )


def _heading(domain: Domain, offset: np.ndarray) -> np.ndarray:
    """A relation's axis, from how its pairs differ from all pairs. Landmarks are near whatever the
    word, so nearness counts only where there is no direction."""
    is_direction = ~np.isin(domain.coordinates, domain.distances)
    kept = offset * (is_direction == (np.linalg.norm(offset[is_direction]) > _DIRECTED))
    return (kept / (np.linalg.norm(kept) + 1e-9)).round(3)


def _axis(points: np.ndarray, applicability: np.ndarray) -> np.ndarray | None:
    centred, heights = points - points.mean(axis=0), applicability - applicability.mean()
    gram = centred.T @ centred
    ridge = 0.1 * np.trace(gram) / len(gram) + 1e-6
    slope = np.linalg.solve(gram + ridge * np.eye(len(gram)), centred.T @ heights)
    if ((heights - centred @ slope) ** 2).sum() >= (1 - _SLOPE_FIT) * (heights @ heights):
        return None
    return (slope / np.linalg.norm(slope)).round(3)
