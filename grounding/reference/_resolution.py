"""The answer to a request."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Status = Literal["ok", "ambiguous", "none"]


@dataclass(frozen=True)
class Candidate:
    """An object, and the probability that it is the referent."""

    id: str
    centroid: tuple[float, float] | None
    box: tuple[float, float, float, float] | None
    probability: float


@dataclass(frozen=True)
class WordEvidence:
    """How well one word fits each object, from 0 to 1, in the likeliest reading."""

    word: str
    group: str | None
    role: str  # target, relation, landmark or aside
    scores: dict[str, float]


@dataclass(frozen=True)
class Resolution:
    """Every object, best first. The probabilities sum to at most 1; the rest is "none of these".

    `question` would settle an ambiguous request. `unfitting` holds the words that fit nothing when
    the status is "none", and `unknown` the words that the lexicon could make no use of.
    """

    status: Status
    ranking: list[Candidate]
    question: str | None = None
    unknown: list[str] = field(default_factory=list)
    unfitting: list[str] = field(default_factory=list)
    reading: str = ""
    evidence: list[WordEvidence] = field(default_factory=list)

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        """As JSON values; with the reading and the evidence if `explain`."""
        answer = {
            "status": self.status,
            "ranking": [
                {
                    "id": each.id,
                    "centroid": _rounded(each.centroid),
                    "box": _rounded(each.box),
                    "probability": each.probability,
                }
                for each in self.ranking
            ],
            "question": self.question,
            "unknown": self.unknown,
            "unfitting": self.unfitting,
        }
        if explain:
            answer |= {"reading": self.reading, "evidence": [asdict(e) for e in self.evidence]}
        return answer


def _rounded(values: tuple[float, ...] | None) -> list[float] | None:
    return (
        None if values is None else [round(v, 1) if v % 1 else int(v) for v in map(float, values)]
    )
