"""Two meanings that only the other objects' sizes give: "bowl" and "medium-sized"."""

import cv2
import numpy as np
from scipy.special import expit, logit

from grounding.meaning._built_in import AREA
from grounding.meaning._field import Field
from grounding.meaning._sense import Sense
from grounding.meaning._view import View

# Times the area of what it holds, or else of every other object, from which an object has room.
_ROOM_FOR_CONTENTS, _ROOM_FOR_ANY = 4.0, 6.0
_PLAINLY_LARGER = 1.35  # times the area
_SHARPNESS = 8.0  # log odds, for each natural log of a ratio of areas
# The truth for an object that holds another, and for one that only could hold any: that is enough
# to put something in it, but "the bowl" is then asked about.
_HOLDING, _EMPTY, _NEITHER = 0.95, 0.14, 1e-4


def _log_areas(view: View) -> np.ndarray:
    return np.log([max(each.area or 0, 1) for each in view.scene.objects])


def _medium(view: View) -> np.ndarray:
    areas = _log_areas(view)
    lead = np.minimum(areas - areas.min(), areas.max() - areas)
    return _SHARPNESS * (lead - np.log(_PLAINLY_LARGER))


def _container(view: View) -> np.ndarray:
    objects, areas = view.pictured.objects, _log_areas(view)
    for_contents, for_any = (
        expit(_SHARPNESS * (areas[:, None] - areas - np.log(room)))
        for room in (_ROOM_FOR_CONTENTS, _ROOM_FOR_ANY)
    )
    holds = np.zeros_like(for_any)
    for row, each in zip(holds, objects, strict=True):
        if each.polygon is not None and len(each.polygon) > 2:
            hull = cv2.convexHull(np.asarray(each.polygon, np.float32))
            row[:] = [
                other.centroid is not None and cv2.pointPolygonTest(hull, other.centroid, False) > 0
                for other in objects
            ]
    dwarfs = np.where(np.eye(len(areas), dtype=bool), len(areas) > 1, for_any).min(axis=1)
    truth = np.maximum(_HOLDING * (holds * for_contents).max(axis=1), _EMPTY * dwarfs)
    return logit(np.maximum(truth, _NEITHER))


# A language's file makes its own words synonyms of these.
BY_SIZE = {
    "(container)": Sense((Field(AREA, judge=_container),)),
    "(medium)": Sense((Field(AREA, judge=_medium),)),
}
