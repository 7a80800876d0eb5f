"""Answering a recording's utterances again, in order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from grounding._example import Example
from grounding.evaluation._outcomes import answers, has_target

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon
    from grounding.listener import Resolution
    from grounding.recording import Recording


@dataclass(frozen=True, slots=True)
class Answer:
    """An utterance and its resolution."""

    id: str | None
    scene_id: str
    text: str
    resolution: Resolution
    correct: bool | None = None  # None without a target
    answered: dict[str, Any] | None = None  # the answer that was given in a live session
    differs: tuple[str, ...] = ()  # the keys in which today's answer is another

    @property
    def changed(self) -> bool:
        return bool(self.differs)

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        line = {"id": self.id, "scene": self.scene_id, "text": self.text}
        then = {"answered": self.answered, "changed": self.changed, "differs": list(self.differs)}
        scored = {} if self.correct is None else {"correct": self.correct}
        return {
            **line,
            **self.resolution.to_dict(explain=explain),
            **scored,
            **(then if self.answered else {}),
        }


def replay(lexicon: Lexicon, examples: Sequence[Example]) -> Iterator[Answer]:
    """What a fixed lexicon answers."""
    for example, resolution in answers(lexicon, examples, range(len(examples)), in_turn=True):
        meant = [] if example.target is None else [example.scene.objects[example.target].id]
        correct = bool(meant) and meant == [each.id for each in resolution.ranking[:1]]
        yield Answer(
            id=example.utterance.id if example.utterance else None,
            scene_id=example.scene_id,
            text=example.text,
            resolution=resolution,
            correct=correct if has_target(example) else None,
        )


def replay_session(recording: Recording, lexicon: Lexicon | None) -> Iterator[Answer]:
    """A live session as it ran, teaching included. `lexicon` replaces its starting lexicon."""
    from grounding.live import replay_as_run

    for turn in replay_as_run(recording, lexicon):
        yield Answer(
            id=turn.utterance.id,
            scene_id=turn.scene_id,
            text=turn.text,
            resolution=turn.resolution,
            answered=turn.answered,
            differs=turn.differs,
        )
