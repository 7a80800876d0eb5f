"""What the routes give of scenes, answers and words. A key with a default may be absent."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from grounding.listener._resolution import Action, Status
from grounding.live._state import Kind
from grounding.robot._actions import Outcome

Pair = Annotated[list[float], Field(min_length=2, max_length=2)]
Triple = Annotated[list[float], Field(min_length=3, max_length=3)]
Rectangle = Annotated[
    list[float], Field(min_length=4, max_length=4, description="x, y, width and height, in pixels")
]
Millimetres = Annotated[Pair | None, Field(description="Only where the table is calibrated.")]
Values = dict[str, list[float]]


def _open_to_new_keys(schema: dict[str, Any]) -> None:
    schema.pop("additionalProperties", None)


class Reply(BaseModel):
    """The check knows every key. The description lets later releases add more."""

    model_config = ConfigDict(extra="forbid", json_schema_extra=_open_to_new_keys, defer_build=True)


class Empty(Reply):
    pass


class Refusal(Reply):
    error: str


class SensedObject(Reply):
    id: str
    centroid: Pair | None
    box: Rectangle | None
    area: float | None
    rgb: Triple | None
    raw_rgb: Triple | None
    hsi: Triple | None
    shape: list[float] | None
    extra: Values
    color: str | None
    label: str | None = None
    name: str | None = None
    mm: Millimetres = None


class Scene(Reply):
    image: str
    size: Pair | None
    workspace: Rectangle | None
    objects: list[SensedObject]


class DescribedObject(SensedObject):
    description: str | None


class Descriptions(Reply):
    objects: list[DescribedObject]


class OutlinedObject(Reply):
    id: str
    outline: list[Pair]
    rgb: Triple | None
    extra: Values


class Frame(Reply):
    index: int
    size: Pair
    jpeg: str | None = Field(description="In base64, and perhaps smaller than `size`.")
    workspace: Rectangle | None
    objects: list[OutlinedObject]


class Candidate(Reply):
    id: str
    centroid: Pair | None
    box: Rectangle | None
    probability: float
    mm: Millimetres = None


class Destination(Reply):
    point: Pair
    object: str | None = Field(description="The one that it goes on or in.")
    mm: Millimetres = None


class Step(Reply):
    action: Action
    object: str
    destination: Destination | None


class WordEvidence(Reply):
    word: str
    group: str | None
    role: str
    scores: dict[str, float]


class Answer(Reply):
    status: Status = Field(description="A robot may act only on `ok`.")
    ranking: list[Candidate] = Field(description="Every object, best first.")
    referents: list[str]
    destination: Destination | None
    steps: list[Step] = Field(description="Empty unless the status is `ok`.")
    reason: str | None
    question: str | None
    unknown: list[str]
    unfitting: list[str]
    reading: str
    evidence: list[WordEvidence]
    is_reply: bool


class RobotAction(Reply):
    id: int
    outcome: Outcome
    reason: str
    position_mm: Pair | None
    lines: list[str]
    step_count: int = 0
    steps_done: int = 0


class Meant(Reply):
    objects: list[str]
    destination: Pair | None


class Exchange(Answer):
    """An utterance, its answer, and what has come of it since."""

    id: str
    scene: str
    text: str
    kind: Kind
    key: str | None
    reply_to: str | None
    target: str | None
    speaker: str | None
    condition: str | None
    lesson: Literal["learned", "noted", "unusable", "frozen", "missed", "kept", "undone"] | None
    action: RobotAction | None
    latency_ms: float | None
    frame_age_ms: float | None
    stale: bool | None
    meant: Meant | None = None


class Exchanges(Reply):
    exchanges: list[Exchange]


class LessonChange(Reply):
    utterance: str | None
    text: str


class Belief(Reply):
    groups: list[str]
    probability: float
    is_thing: bool


class ForgottenWord(Reply):
    word: str


class _Believed(Reply):
    word: str
    says: str
    belief: list[Belief]


class BelievedWord(_Believed):
    ask_about: str | None


class Beliefs(Reply):
    words: list[BelievedWord]


class WordRow(_Believed):
    count: int
    group: str | None
    p: dict[str, float]
    q: dict[str, float]
    mi: dict[str, float]
    explained_by: str | None
    reason: str | None
    provisional: bool
    field: str | None
    known: str | None


class KnownWord(Reply):
    word: str
    field: str


class Words(Reply):
    revision: int
    language: str
    words: list[WordRow]
    known: list[KnownWord]
    found: list[KnownWord]


class Suggestion(Reply):
    text: str
    object: str | None


class Speakers(Reply):
    speakers: list[str]


class Removal(Reply):
    speaker: str
    utterances: int
    events: int
    scenes: int
    files: int
    kept: list[str]
    stays: list[str]


class Saved(Reply):
    path: str
