"""Parting a white block from its shadow, which has the tint of its faces and may have joined it."""

import numpy as np

from sensors._context import SHARPNESS
from sensors._cues import rows
from sensors._joining import Round
from sensors._regions import AREA

_GREY = 0.3  # the tint cue, below which a patch has the table's colour
_STEP = 0.2  # log units of brightness from the table's, beyond which it is lit or shaded
_LEAST_LIT = 0.25  # of a region, for it to be a white block
_SOFT = 0.3  # of the change across a border; a block's own edge makes more of it in one pixel


def without_shadow(members: np.ndarray, patches: Round) -> np.ndarray:
    """The region's patches, less any dark one that fades into the table beside a white block."""
    lighter, tint = patches.cues.regions[rows("lighter", "tint")]
    grey, area = members & (tint < _GREY), patches.regions.sums[AREA]
    if area @ (grey & (lighter > _STEP)) < _LEAST_LIT * (area @ members):
        return members
    first, second = patches.cues.sides
    inner = np.where(members[first], first, second)
    outline = patches.cues.lengths * (members[first] != members[second])
    softness = np.bincount(inner, outline * (_SOFT - patches.cues.borders[SHARPNESS]), len(members))
    return members & ~(grey & (lighter < -_STEP) & (softness > 0))
