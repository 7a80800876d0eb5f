"""A scene as fields see it: each sensor group's values as coordinates."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from grounding.meaning._naming import Paints
from sensors import Scene

if TYPE_CHECKING:
    from grounding.meaning._domain import Domain

_CROWD = (4, 10)  # objects, between which their extent takes over from the frame
_MARGIN = 1.15  # times the objects' extent, so that the outermost is not on the very edge
_THINNEST = 0.4  # of the extent's long side, which keeps a row of objects from having a top
_USUAL_FRAME = (640.0, 480.0)  # pixels, for a scene that gives no size and has no extent
_FRAME_MARGIN = 1.25  # times the objects' extent, for a scene that gives no size


class View:
    """One scene's coordinates, computed on first use."""

    def __init__(self, scene: Scene, pictured: Scene | None = None) -> None:
        self.scene = scene
        self.pictured = pictured or scene  # as it was measured, before any step that is planned
        self.count = len(scene.objects)
        self._coordinates: dict[str, np.ndarray | None] = {}

    def coordinates(self, domain: Domain) -> np.ndarray | None:
        """n×d, or n×n×d for pairs. NaN where unmeasured; None if no object is measured."""
        if domain.name not in self._coordinates:
            self._coordinates[domain.name] = self._measure(domain)
        return self._coordinates[domain.name]

    def _measure(self, domain: Domain) -> np.ndarray | None:
        if not self.count:
            return None
        values = domain.group.measure(self.scene)
        missing = np.isnan(values).any(axis=-1)
        if missing.all() and not (domain.pairwise and self.count == 1):
            return None
        found = domain.locate(self, values).astype(np.float32)
        found[missing] = np.nan
        return found

    @cached_property
    def rgb(self) -> np.ndarray:
        """n×3 uint8; black stands in where there is no colour."""
        colors = [(0, 0, 0) if each.rgb is None else each.rgb for each in self.scene.objects]
        return np.rint(np.reshape(colors, (-1, 3))).clip(0, 255).astype(np.uint8)

    @cached_property
    def paints(self) -> Paints:
        return Paints(self.scene, self.rgb)

    @cached_property
    def centroids(self) -> np.ndarray:
        """n×2 pixels, NaN where an object has no place."""
        nowhere = (np.nan, np.nan)
        places = [nowhere if o.centroid is None else o.centroid for o in self.scene.objects]
        return np.array(places, float).reshape(-1, 2)

    @cached_property
    def frame(self) -> tuple[np.ndarray, np.ndarray]:
        """The centre and the size, in pixels, of what the speaker sees."""
        if self.scene.workspace or self.scene.size:
            x, y, width, height = self.scene.workspace or (0, 0, *(self.scene.size or ()))
            return np.array([x + width / 2, y + height / 2]), np.array([width, height], float)
        placed = self._placed
        if len(placed) < 2 or not np.ptp(placed, axis=0).any():
            return placed[0] if len(placed) else np.zeros(2), np.array(_USUAL_FRAME)
        low, high = placed.min(axis=0), placed.max(axis=0)
        return (low + high) / 2, np.full(2, _FRAME_MARGIN * (high - low).max())

    @cached_property
    def table(self) -> tuple[np.ndarray, np.ndarray]:
        """The centre and the size of what "left" and "middle" divide up: the frame, giving way to
        the objects' own extent as they become many."""
        centre, size = self.frame
        share = np.interp(len(self._placed), _CROWD, (0, 1))
        if not share:
            return centre, size
        low, high = self._placed.min(axis=0), self._placed.max(axis=0)
        extent = _MARGIN * np.maximum(high - low, _THINNEST * max(*(high - low), 1))
        return centre + share * ((low + high) / 2 - centre), size + share * (extent - size)

    @cached_property
    def side(self) -> float:
        """The side of a square as large as the frame, in pixels."""
        return float(np.sqrt(self.frame[1].prod()))

    @cached_property
    def _placed(self) -> np.ndarray:
        return self.centroids[~np.isnan(self.centroids).any(axis=1)]
