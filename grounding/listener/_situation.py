"""A vocabulary applied to one scene: what each sense says of each object."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, reduce
from typing import Any, TypeVar

import numpy as np
from scipy.special import expit

from grounding._example import Listener
from grounding.listener._geometry import reframed
from grounding.meaning import Aspect, Domain, Field, Hypothesis, Sense, View, color_log_odds
from grounding.parsing import Setting, Vocabulary

_UNMEASURED_LOG_ODDS = -1.0  # of a word being true of an object that lacks its measurement
_STRAY_TILT = 0.2  # of a unit vector: what a learned direction may have by chance
# Differences at which one object is "more so" than another with odds of e to 1.
_AXIS_GRAIN, _LOG_ODDS_GRAIN = 0.035, 0.2
_CENTRE_AND_CORNERS = 1.5 * np.array([(0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)], np.float32)
_SEAT_DISTANCE = 1.0  # table lengths beyond its edge, where people sit

T = TypeVar("T")


class Situation:
    """Everything is computed once, on first use."""

    def __init__(self, vocabulary: Vocabulary, view: View, listener: Listener = "beside") -> None:
        self.vocabulary, self.view, self.listener = vocabulary, view, listener
        self.count = view.count
        self._known: dict[Hashable, Any] = {}

    @property
    def setting(self) -> Setting:
        return Setting(_Measured(self), opposite=self.listener == "opposite")

    def mask(self, objects: Iterable[int]) -> np.ndarray:
        """For each object, whether it is one of these."""
        return np.isin(np.arange(self.count), list(objects))

    def is_measured(self, group: str) -> bool:
        space = self.vocabulary.spaces.get(group)
        return space is not None and self.view.coordinates(space.domain) is not None

    def points(self, domain: Domain, aspect: Aspect = "") -> np.ndarray:
        """Coordinates in the domain's space, with 0 where there is no measurement."""
        return domain.seen_as(aspect, self._placed(domain)[0])

    def lacks(self, domain: Domain) -> np.ndarray:
        """Which objects have no measurement in a domain."""
        return self._placed(domain)[1]

    def applicability(self, sense: Sense, aspect: Aspect = "") -> np.ndarray:
        """How well a sense applies: n values, or n×n for a relation."""

        def compute() -> np.ndarray:
            if not sense.hypotheses:
                return self.product(sense.fields, aspect)
            total = sum(p * self.product(fields, aspect) for p, fields, _ in self.mixture(sense))
            return np.minimum(total, 1)

        return self.once((sense, aspect), compute)

    def mixture(self, sense: Sense) -> Sequence[Hypothesis]:
        return sense.hypotheses or (Hypothesis(1.0, sense.fields),)

    def product(self, fields: tuple[Field, ...], aspect: Aspect = "") -> np.ndarray:
        """How well all these fields apply."""

        def applies(field: Field) -> np.ndarray:
            if self.is_measured(field.group):
                return expit(self.log_odds(field, aspect))
            return np.full((self.count,) * (1 + field.domain.pairwise), expit(_UNMEASURED_LOG_ODDS))

        return self.once((fields, aspect), lambda: reduce(np.multiply, map(applies, fields)))

    def log_odds(self, field: Field, aspect: Aspect = "") -> np.ndarray:
        return self.once((field, aspect), lambda: self._log_odds(field, aspect))

    def applicability_among(self, region: Field, aspect: Aspect, members: np.ndarray) -> np.ndarray:
        """Of a region, taken within the members ("the left red one") instead of the frame."""
        return expit(self._at(region, reframed(self.points(region.domain, aspect), members)))

    def region_log_odds(self, region: Field, shares: np.ndarray) -> np.ndarray:
        """At points that are given from the table's centre, as shares of its width and height."""
        centre, size = self.view.table
        points = region.domain.locate(self.view, centre + shares * size)
        return self._at(region, points.astype(np.float32))

    def is_central(self, region: Field) -> bool:
        def compute() -> bool:
            centre, *corners = self._at(region, _CENTRE_AND_CORNERS)
            return bool(centre > max(corners))

        return region.axis is None and self.once(("central", region), compute)

    def scale(self, field: Field, aspect: Aspect = "") -> np.ndarray:
        """How much so each object is. A difference is the log odds that one outranks another."""
        if field.axis is None:
            return self.log_odds(field, aspect) / _LOG_ODDS_GRAIN
        axis = field.axis
        if field.domain.role == "place":  # of two that are level, neither is the leftmost
            axis = np.where(np.abs(axis) < _STRAY_TILT, 0, axis)
        return self.points(field.domain, aspect) @ axis / _AXIS_GRAIN

    def closeness(self, person: str) -> np.ndarray:
        """To "you" or "me", on the same footing as `scale`."""
        _, (width, height) = self.view.table
        side = -1 if person == "you" and self.listener == "opposite" else 1
        seat = np.array([0, side * (height / 2 + _SEAT_DISTANCE * max(width, height))])
        return -np.linalg.norm(self.pixels - seat, axis=1) / (height / 4) / _AXIS_GRAIN

    @cached_property
    def pixels(self) -> np.ndarray:
        """Centroids from the centre of the table."""
        return np.nan_to_num(self.view.centroids - self.view.table[0])

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What `compute` gives, which must depend on this situation and `key` alone."""
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]

    def _placed(self, domain: Domain) -> tuple[np.ndarray, np.ndarray]:
        def compute() -> tuple[np.ndarray, np.ndarray]:
            points = self.vocabulary.spaces[domain.name].points(self.view)
            assert points is not None
            missing = np.isnan(points[..., 0])
            return np.where(missing[..., None], np.float32(0), points), missing

        return self.once(("points", domain.name), compute)

    def _at(self, field: Field, points: np.ndarray) -> np.ndarray:
        basis = self.vocabulary.spaces[field.group].basis(points)
        return field.with_prototype(basis[..., : len(field.weights)] @ field.weights, points)

    def learned_log_odds(self, field: Field, aspect: Aspect = "") -> np.ndarray:
        """Without LUX's part."""
        if not len(field.weights):
            return np.zeros(self.lacks(field.domain).shape)
        space = self.vocabulary.spaces[field.group]
        basis = self.once(
            ("basis", field.group, aspect), lambda: space.basis(self.points(field.domain, aspect))
        )
        return (basis[..., : len(field.weights)] @ field.weights.astype(np.float32)).astype(float)

    def _log_odds(self, field: Field, aspect: Aspect) -> np.ndarray:
        odds = self.learned_log_odds(field, aspect)
        if field.colors:
            model = self.vocabulary.color_model
            odds += field.color_weight * color_log_odds(model, field.colors, self.view.rgb)
        if field.judge:
            odds += field.judge(self.view)
        if field.prototype or field.is_denied:
            coordinates = np.nan_to_num(np.asarray(self.view.coordinates(field.domain)))
            odds = field.with_prototype(odds, field.domain.seen_as(aspect, coordinates))
        odds[self.lacks(field.domain)] = _UNMEASURED_LOG_ODDS
        if odds.ndim == 2:
            np.fill_diagonal(odds, -np.inf)
        return odds


class _Measured:
    """The groups that have readings. A group is measured only when a word asks for it."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation

    def __contains__(self, group: object) -> bool:
        return self._situation.is_measured(str(group))
