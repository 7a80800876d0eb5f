"""Drawing a scene over its picture."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from sensors._errors import InputError
from sensors._image import Picture, checked_rgb
from sensors._scene import Rectangle, Scene, checked_scene
from sensors._setup import SetupLike, checked_setup

_INK, _PAPER, _REFERENT = (20, 20, 20), (255, 255, 255), (255, 0, 200)
_IGNORED = (160, 160, 160)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw(
    rgb: Picture,
    scene: Scene,
    referent: str | Sequence[str] | None = None,
    *,
    setup: SetupLike | None = None,
    arrows: Sequence[tuple[Sequence[float], Sequence[float]]] = (),
) -> np.ndarray:
    """A copy of the picture with each object's outline and id, and a ring around each referent.

    An arrow is a pair of points, from and to. With a set-up, its regions to ignore are crossed out.
    """
    picture, scene, setup = checked_rgb(rgb).copy(), checked_scene(scene), checked_setup(setup)
    if isinstance(referent, str) or not isinstance(referent, Iterable):
        referent = [] if referent is None else [referent]
    referents = set(map(str, referent))
    if unknown := referents - {each.id for each in scene.objects}:
        raise InputError(f"the scene has no object {min(unknown)!r} to draw as the referent")
    unit = max(1, round(max(picture.shape) / 700))  # line width, so that 12 MP stays legible
    if scene.workspace is not None:
        trace(picture, _corners(scene.workspace), _PAPER, unit)
    for region in setup.ignore if setup else ():
        trace(picture, _corners(region)[[0, 1, 2, 3, 0, 2, 1, 3]], _IGNORED, unit)
    placed = [(each.id, polygon) for each in scene.objects if (polygon := each.polygon) is not None]
    for name, polygon in placed:
        if len(polygon) == 1:
            polygon = _circle(polygon[0], 4 * unit)
        trace(picture, polygon, _PAPER, unit)
        if name in referents:
            centre, radius = cv2.minEnclosingCircle(polygon)
            trace(picture, _circle(np.array(centre), radius + 6 * unit), _REFERENT, 3 * unit)
    for name, polygon in placed:
        left, top = polygon.min(axis=0)
        caption(picture, name, (int(left), int(top) - 2 * unit), unit, name in referents)
    try:
        ends = np.asarray_chkfinite(arrows, float).reshape(-1, 2, 2).tolist()
    except (TypeError, ValueError):
        raise InputError("arrows is a list of pairs of points, [((x, y), (x, y)), …]") from None
    for start, end in ends:
        _arrow(picture, start, end, unit)
    return picture


def _arrow(picture: np.ndarray, start: Sequence[float], end: Sequence[float], unit: int) -> None:
    tail, tip = (np.round(point).astype(int).tolist() for point in (start, end))
    head = min(0.5, 14 * unit / max(math.dist(tail, tip), 1))  # as a share of its length
    for color, width in (_INK, 5 * unit), (_REFERENT, 3 * unit):
        cv2.arrowedLine(picture, tail, tip, color, width, cv2.LINE_AA, tipLength=head)


def caption(
    picture: np.ndarray, text: str, corner: tuple[int, int], unit: int = 1, chosen: bool = False
) -> None:
    """Write on a dark plate whose lower left corner is given, moved inside the picture."""
    (width, height), _ = cv2.getTextSize(text, _FONT, 0.4 * unit, unit)
    width, height = width + 2 * unit, height + 4 * unit
    x = max(0, min(corner[0], picture.shape[1] - width))
    y = min(max(corner[1], height), picture.shape[0] - 1)
    cv2.rectangle(picture, (x, y - height), (x + width, y), _REFERENT if chosen else _INK, -1)
    cv2.putText(
        picture, text, (x + unit, y - 2 * unit), _FONT, 0.4 * unit, _PAPER, unit, cv2.LINE_AA
    )


def _corners(rectangle: Rectangle) -> np.ndarray:
    x, y, w, h = rectangle
    return np.array([(x, y), (x + w - 1, y), (x + w - 1, y + h - 1), (x, y + h - 1)])


def _circle(centre: np.ndarray, radius: float) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return (centre + radius * np.c_[np.cos(angles), np.sin(angles)]).astype(np.float32)


def trace(
    picture: np.ndarray, polygon: np.ndarray, color: tuple[int, int, int], width: int
) -> None:
    """A line with a dark rim, which shows on any table."""
    points = [np.round(polygon).astype(np.int32)]
    cv2.polylines(picture, points, True, _INK, width + 1 + width // 2, cv2.LINE_AA)
    cv2.polylines(picture, points, True, color, width, cv2.LINE_AA)
