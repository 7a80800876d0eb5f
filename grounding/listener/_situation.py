"""A vocabulary applied to one scene: what each sense says of each object."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from grounding._example import Listener
from grounding.meaning import (
    COLOR,
    POSITION,
    Aspect,
    Sense,
    View,
    Vocabulary,
    color_log_odds,
    seen_as,
)
from grounding.reference._geometry import reframed
from grounding.reference._traits import color_traits, plain_traits

_UNMEASURED_LOG_ODDS = -1.0  # of a word being true of an object that lacks its measurement
# Differences at which one object is "more so" than another with odds of e to 1.
_AXIS_GRAIN, _LOG_ODDS_GRAIN = 0.035, 0.2
_CENTRE_AND_CORNERS = 1.5 * np.array([(0, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)], np.float32)
_SEAT_DISTANCE = 1.0  # table lengths beyond its edge, where people sit


class Situation:
    """Everything is computed once, on first use."""

    def __init__(self, vocabulary: Vocabulary, view: View, listener: Listener = "beside") -> None:
        self.vocabulary, self.view, self.listener = vocabulary, view, listener
        self.count = view.count
        self._known: dict[Hashable, Any] = {}

    def is_measured(self, group: str) -> bool:
        space = self.vocabulary.spaces.get(group)
        return space is not None and self.view.coordinates(space.group) is not None

    def points(self, group: str, aspect: Aspect = "") -> np.ndarray:
        """Coordinates in the group's space, with 0 where there is no measurement."""
        points = self._placed(group)[0]
        return seen_as(aspect, group, points)

    def log_odds(self, sense: Sense, aspect: Aspect = "") -> np.ndarray:
        """That the sense applies: n values, or n×n for a relation."""
        return self._once((sense, aspect), lambda: self._log_odds(sense, aspect))

    def applicability(self, sense: Sense, aspect: Aspect = "") -> np.ndarray:
        return self._once((sense, aspect, expit), lambda: expit(self.log_odds(sense, aspect)))

    def applicability_among(self, sense: Sense, aspect: Aspect, members: np.ndarray) -> np.ndarray:
        """Of a region, taken within the members ("the left red one") instead of the frame."""
        points = reframed(self.points(POSITION, aspect), members)
        basis = self.vocabulary.spaces[POSITION].basis(points)
        return expit(basis[:, : len(sense.weights)] @ sense.weights)

    def is_central(self, region: Sense) -> bool:
        def compute() -> bool:
            basis = self.vocabulary.spaces[POSITION].basis(_CENTRE_AND_CORNERS)
            odds = basis[:, : len(region.weights)] @ region.weights
            return bool(odds[0] > odds[1:].max())

        return region.axis is None and self._once(("central", region), compute)

    def scale(self, sense: Sense, aspect: Aspect = "") -> np.ndarray:
        """How much so each object is. A difference is the log odds that one outranks another."""
        if sense.axis is None:
            return self.log_odds(sense, aspect) / _LOG_ODDS_GRAIN
        return self.points(sense.group, aspect) @ sense.axis / _AXIS_GRAIN

    def closeness(self, person: str) -> np.ndarray:
        """To "you" or "me", on the same footing as `scale`."""
        _, size = self.view.table
        side = -1 if person == "you" and self.listener == "opposite" else 1
        seat = np.array([0, side * (size[1] / 2 + _SEAT_DISTANCE * size.max())])
        return -np.linalg.norm(self.pixels - seat, axis=1) / (size[1] / 4) / _AXIS_GRAIN

    @cached_property
    def pixels(self) -> np.ndarray:
        """Centroids from the centre of the table."""
        return np.nan_to_num(self.view.centroids - self.view.table[0])

    def traits(self, group: str, aspect: Aspect = "") -> np.ndarray:
        """n×t ways in which objects differ from the rest of their scene."""

        def compute() -> np.ndarray:
            points = self.points(group, aspect)
            return color_traits(points, self.view.rgb) if group == COLOR else plain_traits(points)

        return self._once(("traits", group, aspect), compute)

    def lacks(self, group: str) -> np.ndarray:
        """Which objects have no measurement in a group."""
        return self._placed(group)[1]

    def _placed(self, group: str) -> tuple[np.ndarray, np.ndarray]:
        def compute() -> tuple[np.ndarray, np.ndarray]:
            points = self.vocabulary.spaces[group].points(self.view)
            assert points is not None
            missing = np.isnan(points[..., 0])
            return np.where(missing[..., None], np.float32(0), points), missing

        return self._once(("points", group), compute)

    def _log_odds(self, sense: Sense, aspect: Aspect) -> np.ndarray:
        missing = self._placed(sense.group)[1]
        odds = np.zeros(missing.shape)
        if len(sense.weights):
            space = self.vocabulary.spaces[sense.group]
            basis = self._once(
                ("basis", sense.group, aspect),
                lambda: space.basis(self.points(sense.group, aspect)),
            )
            odds += basis[..., : len(sense.weights)] @ sense.weights
        if sense.colors:
            model = self.vocabulary.color_model
            odds += sense.trust * color_log_odds(model, sense.colors, self.view.rgb)
        odds[missing] = _UNMEASURED_LOG_ODDS
        if odds.ndim == 2:
            np.fill_diagonal(odds, -np.inf)
        return odds

    def _once(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        if key not in self._known:
            self._known[key] = compute()
        return self._known[key]
