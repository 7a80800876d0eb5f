"""The robot settings file."""

import math
import os
import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from grounding._errors import InputError
from grounding.robot._gcode import coordinates, words

FORMAT = 1
WAIT = "G4 P0.01"  # `ok` only means accepted, except after a pause
_FARTHEST = 100_000  # mm; keeps every number short enough for a controller's line buffer


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("write the lower limit first")
    return span


def _checked_line(line: str) -> str:
    line = line.strip().upper()
    words(line)
    return line


Millimetres = Annotated[float, Field(ge=-_FARTHEST, le=_FARTHEST, strict=True)]
Span = Annotated[tuple[Millimetres, Millimetres], AfterValidator(_ordered)]
Line = Annotated[str, AfterValidator(_checked_line)]
Positive = Annotated[float, Field(gt=0, strict=True)]


class _Table(BaseModel):
    # A misspelt key must not leave a safeguard off without a word.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Limits(_Table):
    """The box that the tool may be sent into, in millimetres."""

    x: Span
    y: Span
    z: Span | None = None

    def breach(self, axis: str, value: float) -> str | None:
        """What is wrong with going to `value` on `axis`, if anything."""
        span = getattr(self, axis)
        if span is None:
            return f"{axis} has no limits"
        if span[0] <= value <= span[1]:
            return None
        return f"{axis} = {value:g} mm is outside the limits, {span[0]:g} to {span[1]:g}"


class Put(_Table):
    """How to take an object from one place to another. For JSON, it says that the robot can."""

    block_height: Positive | None = None  # mm that each object adds to a stack
    # GRBL only:
    grip: tuple[Line, ...] = ()
    release: tuple[Line, ...] = ()
    z: Millimetres | None = None  # of the tool, when it holds an object that stands on the table
    offset: tuple[Millimetres, Millimetres] = (0.0, 0.0)  # added to x and y, to bring the gripper
    park: tuple[Millimetres, Millimetres] | None = None  # out of the camera's view


class RobotSettings(_Table):
    """How to talk to a robot and what it may do. Without limits it cannot be armed."""

    format: int = FORMAT
    protocol: Literal["grbl", "json"] = "grbl"
    baud: int = Field(default=115200, gt=0)
    limits: Limits | None = None
    put: Put | None = None
    # GRBL only:
    feed: float = Field(default=1500, ge=1, le=_FARTHEST, strict=True)  # mm/min
    travel_z: Millimetres | None = None  # the height to go to before moving sideways
    pick: tuple[Line, ...] = ()
    place: tuple[Line, ...] = ()
    home: bool = False  # recover by homing ($H) rather than by unlocking ($X)
    # Safeguards:
    max_frame_age: Positive = 1.0  # s; time enough to perceive, record and resolve on a small robot
    max_error_mm: Positive = 10.0  # a calibration worse than this would miss a block
    boot_time: Positive = 3.0  # s; an Arduino restarts when its port is opened
    reply_timeout: Positive = 2.0  # s of silence
    move_timeout: Positive = 60.0  # s for one step
    look_delay: Positive = 0.5  # s after a step until pictures show its result; cameras lag

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a TOML file."""
        try:
            return cls.model_validate(tomllib.loads(Path(path).read_text(encoding="utf-8-sig")))
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
        except UnicodeDecodeError:
            raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path}: not valid TOML: {error}") from None
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(part for part in first["loc"] if isinstance(part, str))
            cause = first["msg"].removeprefix("Value error, ")
            cause = "no such setting" if first["type"] == "extra_forbidden" else cause
            raise InputError(": ".join(filter(None, [str(path), key, cause]))) from None

    @property
    def block_height(self) -> float:
        """Millimetres from one level of a stack to the next; 0 if the robot cannot stack."""
        return (self.put and self.put.block_height) or 0.0

    @property
    def own_lines(self) -> tuple[str, ...]:
        """All the G-code that the user wrote."""
        gripper = (*self.put.grip, *self.put.release) if self.put else ()
        return (*self.pick, *self.place, *gripper)

    @property
    def setting_out(self) -> tuple[str, ...]:
        """The lines that come before any move sideways."""
        return ("G21 G90", *([] if self.travel_z is None else [self.move_to(z=self.travel_z)]))

    def move_to(self, **axes: float) -> str:
        """A straight move at the feed rate."""
        return " ".join(
            ["G1", *(f"{a.upper()}{mm:.2f}" for a, mm in axes.items()), f"F{self.feed:g}"]
        )

    def approach(self, x: float, y: float) -> tuple[str, ...]:
        """The lines that bring the tool over (x, y)."""
        return (*self.setting_out, self.move_to(x=x, y=y))

    def gcode(self, x: float, y: float) -> tuple[str, ...]:
        """The lines that go to (x, y), pick, place and wait for the end."""
        return (
            *self.approach(x, y),
            *self.pick,
            *(["G90", *self.place] if self.place else []),  # whatever mode `pick` ended in
            WAIT,
        )

    @field_validator("protocol", mode="before")
    @classmethod
    def _in_any_case(cls, name: object) -> str:
        return str(name).lower()

    @field_validator("format")
    @classmethod
    def _known_format(cls, version: int) -> int:
        if version > FORMAT:
            raise ValueError(f"{version} is newer than this release reads; upgrade it")
        return version

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.protocol == "json":
            if self.pick or self.place or self.home or self.travel_z is not None:
                raise ValueError('pick, place, home and travel_z need protocol = "grbl"')
            return self
        # An unknown referent leaves just the coordinates that every action has in common.
        start = [] if self.travel_z is None else [f"Z{self.travel_z:.2f}"]
        for axis, value in coordinates([*start, *self.pick, "G90", *self.place]):
            if axis == "z" and self.travel_z is None:
                raise ValueError("pick and place move Z, so set travel_z, the safe height")
            breach = self.limits and not math.isnan(value) and self.limits.breach(axis, value)
            if breach:
                raise ValueError(f"in travel_z, pick or place, {breach}")
        return self

    @model_validator(mode="after")
    def _can_put(self) -> Self:
        if (put := self.put) is None:
            return self
        if self.protocol == "json":
            if put != Put(block_height=put.block_height):
                raise ValueError('in put, all but block_height need protocol = "grbl"')
            return self
        if not (put.grip and put.release):
            raise ValueError("put needs both grip and release")
        for line in (*put.grip, *put.release):
            if words(line).keys() & {"X", "Y", "Z", "G91"}:
                raise ValueError(f"in put, {line!a} is a move; use z, offset and park for those")
        if put.z is None and put.block_height:
            raise ValueError("in put, block_height needs z, the height of an object on the table")
        if put.z is not None and (self.travel_z is None or self.travel_z <= put.z):
            raise ValueError("put moves Z, so set travel_z, the safe height, above put's z")
        fixed = [
            *zip("xy", put.park or (), strict=False),
            *([] if put.z is None else [("z", put.z)]),
        ]
        for axis, value in fixed:
            if breach := self.limits and self.limits.breach(axis, value):
                raise ValueError(f"in put, {breach}")
        return self
