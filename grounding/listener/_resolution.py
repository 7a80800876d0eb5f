"""The answer to a request."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from grounding._inputs import Picture, as_own_error
from grounding.listener._memory import Memory
from sensors import Scene, draw
from sensors._notebook import html_block, html_line, html_table
from sensors._sketch import sketch_html

Status = Literal["ok", "ambiguous", "none"]
Action = Literal["pick", "put", "point"]
Point = tuple[float, float]


@dataclass(frozen=True)
class Candidate:
    """An object, and the probability that it is the referent."""

    id: str
    centroid: tuple[float, float] | None
    box: tuple[float, float, float, float] | None
    probability: float
    mm: Point | None = None  # on the table, where it is calibrated


@dataclass(frozen=True)
class Destination:
    """Where an object's centroid is to go. `object` is the one that it goes on or in, if any."""

    point: Point
    object: str | None = None
    mm: Point | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"point": _rounded(self.point), "object": self.object, **_millimetres(self.mm)}


@dataclass(frozen=True)
class Step:
    """One thing to do with one object. A `put` takes the object to its destination."""

    action: Action
    object: str
    destination: Destination | None = None

    def to_dict(self) -> dict[str, Any]:
        destination = self.destination and self.destination.to_dict()
        return {"action": self.action, "object": self.object, "destination": destination}


@dataclass(frozen=True)
class WordEvidence:
    """How well one word fits each object, from 0 to 1, in the likeliest reading."""

    word: str
    group: str | None
    role: str  # target, relation, landmark or aside
    scores: dict[str, float]


class Summand(NamedTuple):
    """One weight × feature of the score."""

    words: str
    feature: str
    weight: float
    values: np.ndarray  # for each object


@dataclass(frozen=True, eq=False)
class Calculation:
    """The numbers that the listener's equation turns into probabilities."""

    objects: list[str]
    summands: list[Summand]  # of the first reading
    readings: list[str]  # likeliest first
    scores: np.ndarray  # readings × objects
    lapse: float
    fit: float
    none_threshold: float
    exists: float

    def to_dict(self) -> dict[str, Any]:
        def by_object(values: np.ndarray) -> dict[str, float]:
            return dict(zip(self.objects, values.astype(float).round(4).tolist(), strict=True))

        return {
            "summands": [
                {**s._asdict(), "weight": round(s.weight, 4), "values": by_object(s.values)}
                for s in self.summands
            ],
            "readings": [
                {"reading": reading, "scores": by_object(scores)}
                for reading, scores in zip(self.readings, self.scores, strict=True)
            ],
            "lapse": self.lapse,
            "fit": round(self.fit, 6),
            "none_threshold": self.none_threshold,
            "exists": round(self.exists, 6),
        }


@dataclass(frozen=True)
class Resolution:
    """Every object, best first. The probabilities sum to at most 1; the rest is "none of these".

    `question` would settle an ambiguous request. `unfitting` holds the words that fit nothing when
    the status is "none", and `unknown` the words that the lexicon could make no use of.
    `referents` and `destination` follow the best reading whatever the status. `steps` is empty
    unless the status is "ok", and `reason` says why it is not.
    """

    status: Status
    ranking: list[Candidate]
    question: str | None = None
    unknown: list[str] = field(default_factory=list)
    unfitting: list[str] = field(default_factory=list)
    reading: str = ""
    evidence: list[WordEvidence] = field(default_factory=list)
    referents: list[str] = field(default_factory=list)
    destination: Destination | None = None
    steps: list[Step] = field(default_factory=list)
    reason: str | None = None
    calculation: Calculation | None = field(default=None, compare=False, repr=False)
    is_reply: bool = False  # whether the text narrowed the earlier request, and was no new one
    memory: Memory = field(default_factory=Memory, compare=False, repr=False)
    scene: Scene = field(default_factory=Scene, compare=False, repr=False)  # that the ids are of

    def to_dict(self, explain: bool = False, *, calculation: bool = False) -> dict[str, Any]:
        """As JSON values; with the reading and the evidence if `explain`, and with the numbers of
        the equation if `calculation`."""
        answer: dict[str, Any] = {
            "status": self.status,
            "ranking": [
                {
                    "id": each.id,
                    "centroid": _rounded(each.centroid),
                    "box": _rounded(each.box),
                    "probability": each.probability,
                    **_millimetres(each.mm),
                }
                for each in self.ranking
            ],
            "referents": self.referents,
            "destination": self.destination and self.destination.to_dict(),
            "steps": [step.to_dict() for step in self.steps],
            "reason": self.reason,
            "question": self.question,
            "unknown": self.unknown,
            "unfitting": self.unfitting,
        }
        if explain:
            answer |= {"reading": self.reading, "evidence": [asdict(e) for e in self.evidence]}
            answer["is_reply"] = self.is_reply
        if calculation:
            answer["calculation"] = self.calculation and self.calculation.to_dict()
        return answer

    def draw(self, picture: Picture) -> np.ndarray:
        """A copy of the scene's picture, with a ring around each referent and an arrow for each
        put. A question of which one rings its options, and an answer of `none` marks nothing."""
        marked, arrows = self._marks()
        with as_own_error():
            return draw(picture, self.scene, marked, arrows=arrows)

    def _marks(self) -> tuple[list[str], list[tuple[Point, Point]]]:
        if self.status == "none":
            return [], []
        referents = self.referents or [each.id for each in self.ranking[:1]]
        if self.memory.question and self.memory.question.options:  # nothing is decided yet
            return [each.id for _, each in self.memory.question.options], []
        puts = [(step.object, step.destination) for step in self.steps]
        places, arrows = {each.id: each.centroid for each in self.ranking}, []
        for id_, destination in puts or [(each, self.destination) for each in referents[:1]]:
            if destination and (start := places[id_]):
                arrows.append((start, destination.point))
                places[id_] = destination.point
        return [*referents, *(step.object for step in self.steps)], arrows

    def _repr_html_(self) -> str:
        steps = ", then ".join(map(_in_words, self.steps))
        return html_block(
            html_line(f"{self.status}: {steps or self.question or self.reason}"),
            sketch_html(self.scene, *self._marks()),
            html_table(
                [
                    {"id": each["id"], "probability": f"{each['probability']:.3f}"}
                    | {key: each.get(key) for key in ("centroid", "mm")}
                    | {_heading(e): f"{e.scores.get(each['id'], 0):.2f}" for e in self.evidence}
                    for each in self.to_dict()["ranking"]
                ]
            ),
        )


def _heading(evidence: WordEvidence) -> str:
    return f"“{evidence.word}”" + f" ({evidence.role})" * (evidence.role != "target")


def _in_words(step: Step) -> str:
    words, place = f"{step.action} #{step.object}", step.destination
    if place is None:
        return words
    if place.object is not None:
        return f"{words} on #{place.object}"
    x, y = place.mm or place.point
    return f"{words} at ({x:.0f}, {y:.0f}){' mm' if place.mm else ''}"


def _millimetres(mm: Point | None) -> dict[str, Any]:
    return {} if mm is None else {"mm": _rounded(mm)}


def _rounded(values: tuple[float, ...] | None) -> list[float] | None:
    return (
        None if values is None else [round(v, 1) if v % 1 else int(v) for v in map(float, values)]
    )
