"""A field: the probability that a word applies, at each point of one domain."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from grounding.meaning._domain import Domain
from grounding.meaning._prototype import Prototype
from grounding.meaning._view import View

_MOSTLY = 0.6  # the share of an axis's squared length that names its direction


@dataclass(frozen=True, eq=False)
class Field:
    """applicability = logistic(the space's basis · `weights` + `color_weight` × LUX's log odds)"""

    domain: Domain
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0))
    colors: Mapping[str, float] = field(default_factory=dict)  # LUX descriptions and their shares
    color_weight: float = 1.0
    axis: np.ndarray | None = None  # a unit vector toward "more so", if the field is a slope
    prototype: Prototype | None = None  # from pointed lessons; the word applies there as well
    is_denied: bool = False  # the word applies where all this does not
    judge: Callable[[View], np.ndarray] | None = None  # a name's log odds, which the scene gives

    @property
    def group(self) -> str:
        return self.domain.name

    @property
    def is_blank(self) -> bool:
        """Whether it has neither weights nor colours."""
        return not len(self.weights) and not self.colors

    def with_prototype(self, log_odds: np.ndarray, coordinates: np.ndarray) -> np.ndarray:
        """The field's log odds, given those of its weights and colours at these coordinates."""
        if self.prototype is not None:
            near = self.prototype.log_odds(coordinates)
            log_odds = near if self.is_blank else np.maximum(log_odds, near)
        return -log_odds if self.is_denied else log_odds

    @cached_property
    def is_sideways(self) -> bool:
        """Whether it is like "left" or "right of"."""
        return self._runs_along(self.domain.sideways)

    @cached_property
    def is_lengthways(self) -> bool:
        """Whether it is like "back" or "in front of"."""
        return self._runs_along(self.domain.lengthways)

    @cached_property
    def remoteness(self) -> int:
        """1 for a relation like "far", −1 for one like "near", else 0."""
        if not self._runs_along(self.domain.distances):
            return 0
        return 1 if self._along(self.domain.distances).sum() > 0 else -1

    @cached_property
    def heading(self) -> np.ndarray | None:
        """Of a word like "left" or "above": its direction, a unit vector (right, down)."""
        if not self._runs_along(self.domain.sideways + self.domain.lengthways):
            return None
        down = -1 if self.domain.pairwise else 1  # a relation's angles are counted upward
        x, y = (self._along(each).sum() for each in (self.domain.sideways, self.domain.lengthways))
        return np.array([x, down * y]) / np.hypot(x, y)

    def _along(self, coordinates: Sequence[str]) -> np.ndarray:
        return np.zeros(0) if self.axis is None else self.axis[self.domain.columns(coordinates)]

    def _runs_along(self, coordinates: Sequence[str]) -> bool:
        return bool((self._along(coordinates) ** 2).sum() > _MOSTLY)
