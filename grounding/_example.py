"""An utterance together with the scene that it was said of."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

if TYPE_CHECKING:
    from grounding.recording import Utterance
    from sensors import Scene

Listener = Literal["beside", "opposite"]


@dataclass(frozen=True, slots=True)
class Example:
    """What learning and evaluation consume.

    `target` and `landmark` index `scene.objects`. They are None where nobody pointed, and where
    perception missed the object; `utterance.target` tells the two apart. `targets` indexes those
    that were found of several objects meant, and `destination` is where the first is to go.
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
    targets: tuple[int, ...] = ()
    destination: tuple[float, float] | None = None  # pixels

    def without_targets(self) -> Self:
        """The example as a listener meets it: with nothing that says what was meant."""
        hidden = dict.fromkeys(("target", "targets", "landmark", "destination", "original"))
        said = self.utterance and self.utterance.model_copy(update=hidden)
        return replace(
            self, target=None, targets=(), landmark=None, destination=None, utterance=said
        )
