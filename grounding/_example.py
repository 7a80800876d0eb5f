"""An utterance together with the scene that it was said of."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from grounding.recording import Utterance
    from sensors import Scene

Listener = Literal["beside", "opposite"]


@dataclass(frozen=True, slots=True)
class Example:
    """What learning and evaluation consume.

    `target` and `landmark` index `scene.objects`. They are None where nobody pointed, and where
    perception missed the object; `utterance.target` tells the two apart.
    """

    scene_id: str
    scene: Scene
    text: str  # empty where there is only audio
    target: int | None = None
    landmark: int | None = None
    speaker: str | None = None
    listener: Listener = "beside"
    audio: Path | None = None
    utterance: Utterance | None = None
