"""What the significance tests found of one word."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Association:
    """A row of the words × groups table. The forms of one stem share their tests."""

    word: str
    count: int  # utterances that hold it
    group: str | None  # the one chosen
    p: dict[str, float]  # by group
    q: dict[str, float]  # adjusted for the number of tests
    mi: dict[str, float]  # bits
    # Of a word that is significant and yet has no group:
    explained_by: str | None = None  # the word whose company made it significant
    reason: str | None = None  # why it has none
    provisional: bool = False  # it has a meaning that no test has confirmed

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)
