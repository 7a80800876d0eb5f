"""What a client may ask of the devices, their set-up, and a recording under review."""

from typing import Annotated, Literal

from pydantic import Field

from grounding.live._requests import Body, Coordinate, OptionalName, Point, Pointer, Pointers, Text


class Measure(Body):
    target: Pointer | None  # None lets go of the held object
    hold: bool = False


class SetupChange(Body):
    """Only the keys that are given change. `clear` comes first."""

    clear: bool = False
    workspace: tuple[Coordinate, Coordinate, Coordinate, Coordinate] | None = None
    empty_table: bool = False  # true captures the present frame


class Calibration(Body):
    pixels: Annotated[list[Point], Field(max_length=200)]
    millimetres: Annotated[list[Point], Field(max_length=200)]


class ClickedPoint(Body):
    pixel: Point
    mm: tuple[Coordinate | None, Coordinate | None] = (None, None)  # None until it is typed


class ClickedPoints(Body):
    """The calibration's form, as far as it is filled in."""

    points: Annotated[list[ClickedPoint], Field(max_length=200)]


class Edit(Body):
    """Only the keys that are given change."""

    position: int  # the step that the client is looking at
    text: Text | None = None
    target: Pointer | None = None
    targets: Pointers | None = None
    landmark: Pointer | None = None
    destination: Pointer | None = None
    speaker: OptionalName = None
    condition: OptionalName = None


class Deletion(Body):
    position: int


class RobotCommand(Body):
    command: Literal["arm", "disarm", "recover", "home", "confirm_origin"]
