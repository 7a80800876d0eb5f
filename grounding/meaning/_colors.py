"""LUX's colour descriptions as fields."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from scipy.special import logit

import lux

# LUX's certainties are tempered to these applicabilities, so that evidence can move them.
_LEAST_APPLICABLE, _MOST_APPLICABLE = 1e-4, 0.99
_COMMON_COLORS = 19  # past this rank, many of LUX's names are those of things: olive, salmon
# People discount shade: a dim yellow is yellow, though the same patch on a screen is mustard.
_SHADE, _SHADED = 1.4, 0.15  # the factor of light that may be missing, and the chance that it is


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


@cache
def plain_colors() -> set[str]:
    """The commonest names, and those that speakers modify ("off white") but never use to modify
    another, as they do the names of things ("cherry red")."""
    names = [name.split() for name in color_frequencies()]
    common = [name[0] for name in names if len(name) == 1][:_COMMON_COLORS]
    compounds = [name for name in names if len(name) > 1]
    return {*common, *({name[-1] for name in compounds} - {name[0] for name in compounds})}
