"""What is evaluated on, and how a lexicon is learned from part of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from grounding._example import Example
from grounding._learn import learner_for
from grounding.evaluation._outcomes import is_unheard

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon
    from grounding.recording import Recording


@dataclass(frozen=True)
class Corpus:
    """Examples, and the pictures and truth that only the judge of an answer may see."""

    title: str
    examples: Sequence[Example]
    image: Callable[[str], np.ndarray | None] = lambda scene_id: None
    truth: Mapping[str, Sequence[Mapping[str, Any]]] = field(default_factory=dict)
    glossary: Mapping[str, str] = field(default_factory=dict)  # a word's name in the truth
    simulated: bool = False
    fingerprint: str = ""
    clips_left_out: int = 0

    @classmethod
    def of(cls, recording: Recording, examples: Sequence[Example]) -> Corpus:
        more = recording.header.model_extra or {}
        glossary = more["glossary"] if isinstance(more.get("glossary"), dict) else {}
        return cls(
            title=recording.title or recording.path.resolve().name,
            examples=examples,
            image=recording.image,
            truth={name: scene.truth for name, scene in recording.scenes.items() if scene.truth},
            glossary={word.lower(): str(meaning).lower() for word, meaning in glossary.items()},
            simulated=more.get("simulated") is True,
            fingerprint=recording.fingerprint(),
        )

    def without_clips(self) -> Corpus:
        """With the utterances that have only sound emptied. They keep their places and numbers."""
        examples = [
            replace(each.without_targets(), audio=None) if is_unheard(each) else each
            for each in self.examples
        ]
        clips = self.clips_left_out + sum(map(is_unheard, self.examples))
        return replace(self, examples=examples, clips_left_out=clips)

    def audible_to(self, *lexicons: Lexicon | None) -> Corpus:
        """Without the clips if one of these lexicons cannot hear, unless there is nothing else."""
        deaf = any(each is not None and each.sounds is None for each in lexicons)
        return self.without_clips() if deaf and self.has_text else self

    @property
    def has_text(self) -> bool:
        return any(example.text for example in self.examples)


@dataclass(frozen=True)
class Training:
    """A function from examples to a lexicon, and the settings that it learns with."""

    learn: Callable[[Sequence[Example]], Lexicon]
    language: str
    targets: bool
    from_scratch: bool
    seed: int

    @classmethod
    def of(cls, recording: Recording, *, targets: bool, from_scratch: bool, seed: int) -> Training:
        """Learning as `grounding learn` does from this recording."""
        learn = learner_for([recording], targets=targets, from_scratch=from_scratch, seed=seed)
        return cls(learn, recording.language, targets, from_scratch, seed)

    def __call__(self, examples: Sequence[Example]) -> Lexicon:
        return self.learn(examples if self.targets else [e.without_targets() for e in examples])
