"""What a transcript says, before it is matched with a picture."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grounding._errors import InputError


@dataclass(frozen=True, slots=True)
class Remark:
    """One row or cue. `fields` are the other keys of the utterance that it becomes."""

    place: str  # the file and line, for messages
    text: str | None
    image: str | None = None
    start: float | None = None
    end: float | None = None
    fields: dict[str, Any] = field(default_factory=dict)


def read_text(path: Path) -> str:
    """A text file's contents, with every kind of line end as a newline."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f'{path}, line {line}: not UTF-8 text; save it as UTF-8 (in Excel, "CSV UTF-8")'
        ) from None
