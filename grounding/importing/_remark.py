"""What a transcript says, before it is matched with a picture."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grounding._errors import InputError

Warn = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Remark:
    """One row or cue. `fields` are the other keys of the utterance that it becomes."""

    place: str  # the file and line, for messages
    text: str | None
    image: str | None = None
    start: float | None = None
    end: float | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    tier: str | None = None  # in ELAN or Praat


def read_text(path: Path, encoding: str | None) -> str:
    from lux import _text

    return _text.read_text(path, encoding, InputError)
