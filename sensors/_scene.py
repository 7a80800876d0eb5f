"""A scene and its objects: what perception gives and everything else consumes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sensors._errors import InputError

Rectangle = tuple[int, int, int, int]  # x, y, width, height

# A point this near an outline is on the object: a few pixels at 640, more in a larger picture.
_POINT_SLACK_PX = 5.0
_POINT_SLACK_SHARE = _POINT_SLACK_PX / 640
# An object known only by its centroid is taken to reach this share of the picture's long side.
_UNKNOWN_RADIUS_SHARE = 0.03
_LENGTHS = {"centroid": 2, "box": 4, "rgb": 3, "raw_rgb": 3, "shape": None}


def rgb_to_hsi(rgb: Sequence[float]) -> tuple[float, float, float]:
    """Hue in degrees, saturation 0 to 1 and intensity 0 to 1, of R, G and B from 0 to 255.

    Intensity is the mean of the channels and saturation is 1 − min / mean, so (255, 0, 0) gives
    (0, 1, 1/3). A grey has no hue and gets 0.
    """
    red, green, blue = (float(channel) for channel in rgb)
    mean = (red + green + blue) / 3
    hue = math.degrees(math.atan2(math.sqrt(3) * (green - blue), 2 * red - green - blue)) % 360
    saturation = max(0.0, 1 - min(red, green, blue) / mean) if mean else 0.0
    return hue, saturation, mean / 255


@dataclass(frozen=True, kw_only=True, eq=False)
class SceneObject:
    """One object. Coordinates are pixels of the whole image; what was not measured is None.

    A measurement that holds a NaN or an infinity, as a failed sensor gives, was not measured.
    """

    id: str
    centroid: tuple[float, float] | None = None
    box: tuple[float, float, float, float] | None = None  # x, y, width, height
    area: float | None = None
    rgb: tuple[float, float, float] | None = None  # 0 to 255, after correcting the light
    raw_rgb: tuple[float, float, float] | None = None  # as the camera gave it
    shape: tuple[float, ...] | None = None
    outline: np.ndarray | None = field(default=None, repr=False)  # K×2, a closed polygon
    extra: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    label: str | None = None  # a detector's class, such as "mug"
    appearance: np.ndarray | None = field(default=None, repr=False)  # an embedding of its picture
    appearance_model: str | None = None  # embeddings of different models cannot be compared

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", str(self.id))
        name = "extra"
        try:
            extra = {key: _as_tuple(values) for key, values in self.extra.items()}
            object.__setattr__(self, name, {k: v for k, v in extra.items() if _is_finite(v)})
            for name in (*_LENGTHS, "area", "outline", "appearance"):
                if (values := getattr(self, name)) is not None:
                    values = _as_tuple(values, _LENGTHS[name]) if name in _LENGTHS else values
                    object.__setattr__(self, name, values if _is_finite(values) else None)
        except (TypeError, ValueError, AttributeError):
            count = _LENGTHS.get(name) or ""
            expected = {"extra": "a dict of lists of numbers", "area": "a number"}.get(name)
            raise InputError(
                f"object {self.id!r}: {name} must be {expected or f'{count} numbers'.strip()}"
            ) from None

    @property
    def hsi(self) -> tuple[float, float, float] | None:
        """Hue (degrees), saturation (0 to 1) and intensity (0 to 1) of `rgb`."""
        return None if self.rgb is None else rgb_to_hsi(self.rgb)

    @property
    def polygon(self) -> np.ndarray | None:
        """The best known extent, K×2: the outline, else the box's corners, else the centroid."""
        if self.outline is not None:
            return np.asarray(self.outline, np.float32)
        if self.box is not None:
            x, y, w, h = self.box
            return np.array([(x, y), (x + w, y), (x + w, y + h), (x, y + h)], np.float32)
        return None if self.centroid is None else np.array([self.centroid], np.float32)

    def to_dict(self) -> dict[str, Any]:
        """The measurements as JSON values, with None for those that the object lacks."""
        return {
            "id": self.id,
            "centroid": _rounded(self.centroid, 1),
            "box": _rounded(self.box, 1),
            "area": None if self.area is None else _number(self.area, 1),
            "rgb": _rounded(self.rgb, 1),
            "raw_rgb": _rounded(self.raw_rgb, 1),
            "hsi": _rounded(self.hsi, 3),
            "shape": _rounded(self.shape, 3),
            "extra": {name: _rounded(values, 12) for name, values in self.extra.items()},
            **({} if self.label is None else {"label": self.label}),
        }

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SceneObject):
            return NotImplemented
        return all(
            np.array_equal(getattr(self, each.name), getattr(other, each.name))
            for each in fields(self)
        )

    def __hash__(self) -> int:
        return hash((self.id, self.area))


@dataclass(frozen=True)
class Scene:
    """The objects in one picture. It holds no pixels."""

    objects: tuple[SceneObject, ...] = ()
    size: tuple[int, int] | None = None  # width, height of the whole image
    workspace: Rectangle | None = None
    # The set-up's homography from pixels to millimetres, by rows, where the table is calibrated.
    table_transform: tuple[tuple[float, ...], ...] | None = field(default=None, repr=False)
    is_partial: bool = False  # live: part of the table has changed, and has yet to be looked at

    def __post_init__(self) -> None:
        objects = tuple(self.objects) if isinstance(self.objects, Iterable) else (None,)
        if not all(isinstance(each, SceneObject) for each in objects):
            raise InputError("a Scene takes a list of SceneObject; sensors.perceive finds them")
        object.__setattr__(self, "objects", objects)
        seen = set()
        for each in self.objects:
            if each.id in seen:
                raise InputError(f"two objects of one scene have the id {each.id!r}")
            seen.add(each.id)

    def object_at(self, point: Sequence[float]) -> SceneObject | None:
        """The object whose region holds the point, allowing a few pixels; else None.

        Where several hold it, the smallest wins, as it must lie on top of the others.
        """
        long_side = max(self.size or (640,))
        slack = max(_POINT_SLACK_PX, _POINT_SLACK_SHARE * long_side)
        x, y = _point_of(point)
        reached = []
        for index, each in enumerate(self.objects):
            polygon = each.polygon
            if polygon is None:
                continue
            if len(polygon) == 1:
                size = math.dist(polygon[0], (x, y))  # the nearest centroid wins
                area = each.area or math.pi * (_UNKNOWN_RADIUS_SHARE * long_side) ** 2
                gap = size - math.sqrt(area / math.pi)
            else:
                size = cv2.contourArea(polygon)
                gap = -cv2.pointPolygonTest(polygon, (x, y), True)
            if gap <= slack:
                reached.append((max(gap, 0.0), size, index))
        return self.objects[min(reached)[2]] if reached else None

    def to_mm(self, pixel: Sequence[float] | None) -> tuple[float, float] | None:
        """A pixel's place on the table. None without a calibration, and on the horizon."""
        if self.table_transform is None or pixel is None:
            return None
        return _projected(np.array(self.table_transform), pixel)

    def to_pixel(self, mm: Sequence[float]) -> tuple[float, float] | None:
        """Where a place on the table is in the picture: the inverse of `to_mm`."""
        if self.table_transform is None:
            return None
        return _projected(np.linalg.inv(self.table_transform), mm)

    def to_dict(self) -> dict[str, Any]:
        """The scene as JSON values. Objects have `mm` where the table is calibrated."""
        objects = [each.to_dict() for each in self.objects]
        if self.table_transform is not None:
            for entry, each in zip(objects, self.objects, strict=True):
                entry["mm"] = _rounded(self.to_mm(each.centroid), 1)
        return {
            "size": _rounded(self.size, 0),
            "workspace": _rounded(self.workspace, 0),
            "objects": objects,
        }

    def _repr_html_(self) -> str:
        from sensors._sketch import scene_html  # which draws, and so imports this module

        return scene_html(self)


def checked_scene(scene: object) -> Scene:
    if not isinstance(scene, Scene):
        raise InputError(
            f"expected a Scene, not {type(scene).__name__}; sensors.perceive(picture) gives one"
        )
    return scene


def _point_of(point: Sequence[float]) -> tuple[float, float]:
    try:
        x, y = np.array(point, float).reshape(2).tolist()
    except (TypeError, ValueError):
        raise InputError(f"expected a point, (x, y), not {point!r:.60}") from None
    return x, y


def _projected(homography: np.ndarray, point: Sequence[float]) -> tuple[float, float] | None:
    x, y, scale = (homography @ (*_point_of(point), 1)).tolist()
    return (x / scale, y / scale) if scale and math.isfinite(x / scale + y / scale) else None


def _as_tuple(values: ArrayLike, length: int | None = None) -> tuple[float, ...]:
    numbers = values if isinstance(values, tuple) else tuple(np.ravel(values).tolist())
    if length not in (None, len(numbers)):
        raise ValueError
    return numbers


def _is_finite(values: ArrayLike) -> bool:
    # Plain numbers are checked without numpy, which is ten times slower on so few.
    if isinstance(values, tuple) and values and isinstance(values[0], (float, int)):
        return all(map(math.isfinite, cast("tuple[float, ...]", values)))
    return bool(np.isfinite(np.asarray(values, float)).all())


def _number(value: float, digits: int) -> float | None:
    if not math.isfinite(value):
        return None
    rounded = round(float(value), digits)
    return int(rounded) if rounded.is_integer() else rounded


def _rounded(values: Sequence[float] | None, digits: int) -> list[float | None] | None:
    return None if values is None else [_number(value, digits) for value in values]
