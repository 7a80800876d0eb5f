"""Fitting a word's field to the objects that it was said of.

A word's referents are drawn from the objects in view in proportion to its applicability. The
likeliest field is then the smallest smooth region that holds them.
"""

from dataclasses import replace
from functools import cached_property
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
_CLASS_BIAS_SPREAD = 6.0  # a name is false of nearly everything
_STEPS, _SETTLED = 25, 1e-4  # of L-BFGS, and the share of the loss that a step must still gain
_CURVATURE = 0.02  # of the loss in one use's log odds, typically
# Along an embedding's direction, 0 is the usual object and 1 the usual referent.
_EDGE, _RISE, _RISE_SPREAD = 0.5, 12.0, 3.0  # where a new field rises, and by how many log odds
_WHITENED = 40  # about so many of an embedding's strongest directions are evened out
# A referent is imagined to have this many fellows, and they this share of its own score.
_IMAGINED, _LIKENESS = 0.5, 0.6
_LEAST_LIKENESS = 0.05  # referents that have less in common get a flat field, not a steep one
_SLOPE_FIT = 0.3  # the share of a field's variance that a slope must explain to give it an axis
_DIRECTED = 0.55  # steps by which a relation's pairs lean one way if it is a direction
_BORROWED = 3  # LUX descriptions that a new colour word starts from


class FieldFitter:
    """Fits fields over one group, against a sample of everything that was in view."""

    def __init__(self, space: Space, points: np.ndarray, rgb: np.ndarray, color_model: Any) -> None:
        self.space, self.points, self.rgb, self.color_model = space, points, rgb, color_model
        self.basis = space.basis(points).astype(np.float32)
        self._color_shares: np.ndarray | None = None
        self._color_odds: dict[tuple[tuple[str, float], ...], np.ndarray] = {}

    def fit(
        self,
        prior: Field,
        referents: Referents,
        latest: Field | None = None,
        *,
        is_rough: bool = False,
    ) -> Field:
        """The prior field moved toward the referents. `latest` is a good place to start. A prior
        that `is_rough`, as a translation is, gives way as readily as a blank one."""
        points, weights, rgb = referents.arrays()
        domain, is_new, width = self.space.domain, prior.is_blank, self.basis.shape[1]
        centre, axis = _padded(prior, width), prior.axis
        if is_new:
            centre[0] = _FIRST_BIAS
        if domain.kind == "embedding":
            return replace(prior, weights=self._along_mean(centre[:-1], points, weights, is_new))
        # Pairs have more dimensions than their words use, so their fields are kept smoother.
        spreads = np.full(width + 1, _KERNEL_SPREAD / (1 + domain.pairwise))
        spreads[: 1 + points.shape[1]] = _SLOPE_SPREAD
        spreads[0] = _BIAS_SPREAD if domain.is_ordered else _CLASS_BIAS_SPREAD
        spreads[:-1] *= 1 if is_new or is_rough else _ADAPTING
        spreads[-1] = _COLOR_SPREAD
        if is_new and domain.distances:
            axis = _heading(domain, np.average(points, 0, weights) - self.points.mean(axis=0))
            spreads[1 : 1 + len(axis)][axis == 0] = _CROSS_SPREAD
        design = np.zeros((len(points) + len(self.basis), width + 1), np.float32)
        said, background = design[: len(points)], design[len(points) :]
        said[:, :-1], background[:, :-1] = self.space.basis(points), self.basis
        if prior.colors:
            said[:, -1] = color_log_odds(self.color_model, prior.colors, rgb)
            background[:, -1] = self._background_odds(prior)
        start = centre if latest is None else _padded(latest, width)
        offsets = design @ centre.astype(np.float32)
        fitted = centre + _likeliest(design, offsets, weights, spreads, start - centre)
        if is_new and domain.is_ordered and not domain.distances:
            axis = _axis(self.points, expit(background @ fitted.astype(np.float32)))
        return replace(
            prior, weights=fitted[:-1].round(3), color_weight=round(float(fitted[-1]), 3), axis=axis
        )

    def _along_mean(
        self, prior: np.ndarray, points: np.ndarray, weights: np.ndarray, is_new: bool
    ) -> np.ndarray:
        """An embedding has room to part the very referents from all others of their kind. So its
        field may rise only along their discriminant direction (shrinkage LDA), and how steeply is
        judged of each referent by the direction that the others give."""
        middle = self.points.mean(axis=0)
        centred, total = points - middle, weights.sum() + 1e-9
        whitened = centred @ self._precision
        direction = weights @ whitened / total
        own = (whitened * centred).sum(axis=1)
        others = total * centred @ direction - weights * own
        held_out = (others + _LIKENESS * _IMAGINED * own) / (total - weights + _IMAGINED)
        unit = max(float(weights @ held_out / total), _LEAST_LIKENESS * float(own.mean()), 1e-9)
        scores = np.concatenate([held_out, (self.points - middle) @ direction]) / unit
        offsets = np.vstack([self.space.basis(points), self.basis]) @ prior
        # The prior is a step halfway to the referents, which the data move and steepen.
        spreads = np.array([_BIAS_SPREAD, _RISE_SPREAD]) * (1 if is_new else _ADAPTING)
        first = _RISE * is_new
        design = np.column_stack([np.ones(len(scores)), scores - _EDGE])
        offsets += first * design[:, 1]
        bias, rise = _likeliest(design, offsets, weights, spreads, np.zeros(2))
        slopes = (first + rise) * direction / unit
        step = np.append(bias - (first + rise) * _EDGE - slopes @ middle, slopes)
        return (prior + np.pad(step, (0, len(prior) - len(step)))).round(4)

    @cached_property
    def _precision(self) -> np.ndarray:
        covariance = np.atleast_2d(np.cov(self.points, rowvar=False, bias=True))
        ridge = np.trace(covariance) / _WHITENED + 1e-6
        return np.linalg.inv(covariance + ridge * np.eye(len(covariance))).astype(np.float32)

    def _background_odds(self, field: Field) -> np.ndarray:
        if (key := tuple(field.colors.items())) not in self._color_odds:
            self._color_odds[key] = color_log_odds(self.color_model, field.colors, self.rgb)
        return self._color_odds[key]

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


def _likeliest(
    design: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    spreads: np.ndarray,
    start: np.ndarray,
) -> np.ndarray:
    """The likeliest change to a field whose log odds are `offsets + design @ change`. The first
    rows are the weighted referents, and the rest are the background."""
    count, pull = len(weights), (1 - _LIFT) * float(weights.sum())
    weights = weights.astype(np.float32)
    # Each step is scaled to the loss's curvature, so that few are needed.
    typical = weights @ design[:count] ** 2 + pull * (design[count:] ** 2).mean(axis=0)
    scales = 1 / np.sqrt(1 / spreads**2 + _CURVATURE * typical)
    stiffness = (scales / spreads) ** 2

    def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
        applies = expit(offsets + design @ (step * scales).astype(design.dtype))
        said = applies[:count] + _SLIP
        usual = float(applies[count:].sum()) / (len(applies) - count) + _SLIP
        slopes = applies * (1 - applies)
        slopes[:count] *= -weights / said
        slopes[count:] *= pull / usual / (len(applies) - count)
        value = pull * np.log(usual) - float(weights @ np.log(said)) + stiffness @ step**2 / 2
        return value, (slopes @ design) * scales + stiffness * step

    options = {"maxiter": _STEPS, "ftol": _SETTLED}
    return scales * minimize(loss, start / scales, jac=True, method="L-BFGS-B", options=options).x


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
