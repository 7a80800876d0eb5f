"""What is known about a fixed camera, and the file that holds it."""

import base64
import hashlib
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from sensors._errors import InputError
from sensors._files import as_path, replacing
from sensors._image import checked_rgb, decode_image
from sensors._scene import Rectangle, Scene, checked_scene

FORMAT = 1
PERCEIVERS = ("regions", "things")


@dataclass(frozen=True, kw_only=True, eq=False)
class Setup:
    """A fixed camera's set-up. Every part is optional; coordinates are pixels of the whole frame.

    Change one with `dataclasses.replace`.
    """

    size: tuple[int, int] | None = None  # width and height of the frames that it was made for
    workspace: Rectangle | None = None  # look only here
    ignore: tuple[Rectangle, ...] = ()  # an object centred in one of these is dropped
    white: tuple[float, float, float] | None = None  # the camera's RGB for something white
    empty_table: np.ndarray | None = field(default=None, repr=False)  # a whole RGB frame
    table_transform: np.ndarray | None = None  # 3×3 homography, pixels to millimetres
    table_error_mm: float | None = None
    # What finds the objects: "regions" (the default), "things", or a function from an RGB picture
    # to a scene. A function is not saved, since a file never names code to run.
    perceiver: str | Callable[[np.ndarray], Scene] | None = None

    def __post_init__(self) -> None:
        def keep(name: str, value: object) -> None:
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
            object.__setattr__(self, name, value)

        if self.size is not None:
            size = _numbers(self.size, (2,), "size", "a width and a height")
            if size.min() < 1:
                raise InputError(f"size {self.size}: expected a width and a height above 0")
            keep("size", tuple(int(side) for side in size))
        if self.empty_table is not None:
            picture = checked_rgb(self.empty_table).copy()
            height, width = picture.shape[:2]
            if self.size not in (None, (width, height)):
                raise InputError(f"the empty table is {width}×{height}, but size is {self.size}")
            keep("empty_table", picture)
            keep("size", (width, height))
        if self.workspace is not None:
            keep("workspace", checked_rectangle(self.workspace, "workspace", self.size))
        if not isinstance(self.ignore, list | tuple | np.ndarray):
            raise InputError(f"ignore {self.ignore}: expected a list of rectangles")
        keep("ignore", tuple(checked_rectangle(each, "ignore") for each in self.ignore))
        if self.white is not None:
            white = _numbers(self.white, (3,), "white", "three numbers, r,g,b")
            if white.min() < 1 or white.max() > 255:
                raise InputError(f"white {self.white}: each channel must be from 1 to 255")
            keep("white", tuple(white.tolist()))
        if self.table_transform is not None:
            matrix = _numbers(self.table_transform, (3, 3), "table_transform", "3×3 numbers")
            if np.linalg.matrix_rank(matrix) < 3:
                raise InputError("table_transform: it maps the whole picture onto a line")
            keep("table_transform", matrix)
        if self.table_error_mm is not None:
            error = _numbers(self.table_error_mm, (), "table_error_mm", "a number")
            keep("table_error_mm", float(error))
        if not callable(self.perceiver) and self.perceiver not in (None, *PERCEIVERS):
            raise InputError(f"perceiver {self.perceiver!r}: expected {' or '.join(PERCEIVERS)}")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Setup":
        """Read a set-up file of this or any earlier release."""
        path = as_path(path, InputError)
        try:
            return cls._from_stored(json.loads(path.read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
        except UnicodeDecodeError:
            raise InputError(f"{path}: not a set-up file: it is not UTF-8 text") from None
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained JSON file, whole or not at all."""
        stored = self.to_dict()
        if self.empty_table is not None:
            png = cv2.imencode(".png", cv2.cvtColor(self.empty_table, cv2.COLOR_RGB2BGR))[1]
            stored["empty_table"] = base64.b64encode(png.tobytes()).decode("ascii")
        lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in stored.items())
        with replacing(path, InputError) as draft:
            draft.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")

    def calibrated(self, scene: Scene) -> Scene:
        """The scene with this table calibration, if there is one for a picture of its size."""
        checked_scene(scene)
        if self.table_transform is None or (self.size and scene.size and self.size != scene.size):
            return scene
        return replace(scene, table_transform=tuple(map(tuple, self.table_transform.tolist())))

    def to_dict(self) -> dict[str, Any]:
        """Everything but the picture of the empty table, as JSON values."""
        transform = self.table_transform
        return {
            "format": FORMAT,
            "size": self.size and list(self.size),
            "workspace": self.workspace and list(self.workspace),
            "ignore": [list(each) for each in self.ignore],
            "white": self.white and list(self.white),
            "table_transform": None if transform is None else transform.tolist(),
            "table_error_mm": self.table_error_mm,
            **({"perceiver": self.perceiver} if isinstance(self.perceiver, str) else {}),
        }

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of the contents, which saving and loading keep."""
        digest = hashlib.sha256(json.dumps(self.to_dict()).encode())
        if self.empty_table is not None:
            digest.update(self.empty_table.tobytes())
        return digest.hexdigest()[:16]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Setup):
            return False
        return (self.fingerprint, self.perceiver) == (other.fingerprint, other.perceiver)

    @property
    def is_perceiver_alone(self) -> bool:
        """Whether it chooses a perceiver and no more, and so adds to a stored set-up."""
        return self.perceiver is not None and self == Setup(perceiver=self.perceiver)

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @classmethod
    def _from_stored(cls, stored: Any) -> "Setup":
        version = stored.get("format", 0) if isinstance(stored, dict) else 0
        if type(version) not in (int, float) or version < 1:
            raise InputError('not a set-up file: it needs "format": 1')
        if "words" in stored:
            raise InputError("not a set-up file, but a lexicon")
        if version > FORMAT:
            raise InputError(f"format {version} is newer than this release reads; upgrade it")
        parts = {key: value for key, value in stored.items() if key != "format"}
        # A misspelt key would otherwise switch its part off without a word.
        if unknown := parts.keys() - cls.__dataclass_fields__.keys():
            raise InputError(f"not a set-up file: unknown key {min(unknown)!r}")
        if parts.get("empty_table") is not None:
            try:
                png = base64.b64decode(parts["empty_table"])
            except (ValueError, TypeError):
                raise InputError("empty_table: expected a picture in base64") from None
            parts["empty_table"] = decode_image(png, "empty_table")
        return cls(**{key: value for key, value in parts.items() if value is not None})


SetupLike = Setup | str | os.PathLike[str]


def checked_setup(setup: SetupLike | None) -> Setup | None:
    """A set-up, or the one in a file."""
    if isinstance(setup, str | os.PathLike):
        return Setup.load(setup)
    if setup is not None and not isinstance(setup, Setup):
        raise InputError(
            f"setup must be a sensors.Setup or a set-up file's path, not {type(setup).__name__}; "
            "for a rectangle, give Setup(workspace=(x, y, w, h))"
        )
    return setup


def checked_rectangle(
    values: Sequence[float], name: str, size: tuple[int, int] | None = None
) -> Rectangle:
    """Four numbers as a rectangle, which must lie inside a frame of the given size."""
    numbers = _numbers(values, (4,), name, "four numbers, x,y,w,h")
    x, y, width, height = (round(float(number)) for number in numbers)
    shown = f"{name} {x},{y},{width},{height}"
    if width < 1 or height < 1:
        raise InputError(f"{shown}: the width and height must be above 0")
    if size and (x < 0 or y < 0 or x + width > size[0] or y + height > size[1]):
        raise InputError(f"{shown} reaches outside the {size[0]}×{size[1]} frame")
    return x, y, width, height


def _numbers(values: Any, shape: tuple[int, ...], name: str, expected: str) -> np.ndarray:
    try:
        numbers = np.array(values, float)
    except (TypeError, ValueError, OverflowError):
        numbers = np.array(np.nan)
    if numbers.shape != shape or not np.isfinite(numbers).all():
        raise InputError(f"{name} {values}: expected {expected}")
    return numbers
