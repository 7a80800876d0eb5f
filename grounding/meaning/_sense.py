"""One meaning of a word: a field over one sensor group."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from scipy.special import logit

import lux
from grounding.meaning._view import POSITION, RELATION

# LUX's certainties are tempered to these, so that evidence can move them.
_LEAST_APPLICABLE, _MOST_APPLICABLE = 1e-4, 0.99
# People discount shade: a dim yellow is yellow, though the same patch on a screen is mustard.
_SHADE, _SHADED = 1.4, 0.15  # the light that may be missing, and the chance that it is
_MOSTLY = 0.6  # the share of an axis's squared length that names its direction


@dataclass(frozen=True, eq=False)
class Sense:
    """Applicability is the logistic of `trust` × LUX's log odds + the space's basis · `weights`."""

    group: str
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0))
    colors: Mapping[str, float] = field(default_factory=dict)  # LUX descriptions and their shares
    trust: float = 1.0
    axis: np.ndarray | None = None  # a unit vector toward "more so", if the field is a slope
    uses: float = 0.0  # how often it was heard in this sense
    place: float = 0.5  # where it stands among the words of a phrase, from 0 (first) to 1
    on_trial: bool = False  # unproven: it may tip a choice, but not shape a reading or be said

    @property
    def is_sideways(self) -> bool:
        """Whether it is like "left" or "right of"."""
        return self._runs_along(0)

    @property
    def is_lengthways(self) -> bool:
        """Whether it is like "back" or "in front of"."""
        return self._runs_along(1)

    def _runs_along(self, dimension: int) -> bool:
        if self.group not in (POSITION, RELATION) or self.axis is None:
            return False
        return bool((self.axis[dimension:4:2] ** 2).sum() > _MOSTLY)

    @property
    def remoteness(self) -> int:
        """1 for a relation like "far", −1 for one like "near", else 0."""
        if self.group != RELATION or self.axis is None or (self.axis[4:] ** 2).sum() < _MOSTLY:
            return 0
        return 1 if self.axis[4:].sum() > 0 else -1


def color_log_odds(model: Any, colors: Mapping[str, float], rgb: np.ndarray) -> np.ndarray:
    """The log odds that a mixture of LUX descriptions applies to each of N×3 colours."""
    gain = np.minimum(_SHADE, 255 / np.maximum(rgb.max(axis=1, keepdims=True), 1))
    both = np.vstack([rgb, (rgb * gain).astype(np.uint8)])
    seen, lit = np.reshape(
        sum(share * model.applicability(name, both) for name, share in colors.items()), (2, -1)
    )
    mixed = np.maximum(seen, _SHADED * lit)
    return logit(np.clip(mixed, _LEAST_APPLICABLE, _MOST_APPLICABLE))


@cache
def color_frequencies() -> dict[str, float]:
    """How often each of LUX's descriptions is said, over all colours; the commonest first."""
    model = lux.load()
    colors = np.stack(np.meshgrid(*[np.arange(16, 256, 32)] * 3), -1).reshape(-1, 3)
    shares = model.posterior(colors.astype(np.uint8)).mean(axis=0)
    return dict(sorted(zip(model.labels, shares.tolist(), strict=True), key=lambda each: -each[1]))
