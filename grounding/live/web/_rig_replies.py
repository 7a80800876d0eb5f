"""What the routes give of the devices, the set-up and a recording under review."""

from typing import Any, Literal

from pydantic import Field

from grounding.live._hearing import Mode
from grounding.live.web._replies import (
    Answer,
    Pair,
    Rectangle,
    Reply,
    RobotAction,
    Triple,
    Values,
)


class _Device(Reply):
    state: str
    message: str


class Source(_Device):
    name: str
    kind: str
    problem: str | None
    fps: float | None = None
    perceived_fps: float | None = None
    perceived: int | None = None
    looking: bool | None = None
    settings: dict[str, Any] | None = None
    position: int | None = None
    steps: int | None = None
    scene: str | None = None


class Sensor(_Device):
    port: str
    reading: Values
    held: str | None
    lost: list[str]


class Robot(_Device):
    port: str
    protocol: str
    armed: bool
    can_arm: bool
    why_not_arm: str | None
    can_recover: bool
    position: Literal["known", "lost"]
    position_note: str | None
    last: RobotAction | None
    homes: bool | None = None
    warning: str | None = None


class Stopped(Reply):
    robot: Robot | None


class Commanded(Reply):
    warning: str | None = None


class Measured(Reply):
    id: str | None = None
    extra: Values | None = None


class FormPoint(Reply):
    pixel: Pair
    mm: list[float | None]


class CalibrationForm(Reply):
    points: list[FormPoint]
    tolerance_mm: float


class FittedPoint(Reply):
    pixel: Pair
    mm: Pair
    residual_mm: float


class Fit(Reply):
    transform: list[Triple]
    error_mm: float | None
    points: list[FittedPoint]
    unseen_markers: list[int]
    summary: str
    warning: str | None


class Setup(Reply):
    format: int
    size: Pair | None
    workspace: Rectangle | None
    ignore: list[Rectangle]
    white: Triple | None
    table_transform: list[Triple] | None
    table_error_mm: float | None
    empty_table: bool
    perceiver: str | None = None


class Recording(Reply):
    path: str
    utterances: int
    blank: bool
    problem: str | None


class Revisions(Reply):
    conversation: int
    lexicon: int


class State(Reply):
    source: Source
    sensor: Sensor | None
    robot: Robot | None
    calibration: CalibrationForm
    setup: Setup
    recording: Recording | None
    instance: str = Field(description="It differs at each start of the server.")
    speaker: str | None
    condition: str | None
    current: str | None = Field(description="The id of the answer about the present picture.")
    question: str | None = Field(description="The same, while its question is open.")
    frozen: bool
    lessons: int
    undo: str | None
    redo: str | None
    learning: bool
    hearing: Mode | None
    revisions: Revisions


class ReviewStep(Source):
    frame: int | None
    utterance: dict[str, Any] | None = Field(description="Its line of utterances.jsonl.")
    narrows: list[str | None] | None = None
    answer: Answer | None = None
    target: str | None = None
    landmark: str | None = None
    targets: list[str | None] | None = None
    destination: Pair | None = None
