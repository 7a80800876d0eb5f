"""What is evaluated on, and how a lexicon is learned from part of it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from grounding._example import Example
from grounding.evaluation._outcomes import is_unheard, without_targets

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon
    from grounding.recording import Recording
    from sensors import SensorGroup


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


@dataclass(frozen=True)
class Training:
    """The settings of `grounding learn`, as a function from examples to a lexicon."""

    language: str = "en"
    groups: tuple[SensorGroup, ...] = ()
    targets: bool = True
    from_scratch: bool = False
    seed: int = 0

    def __call__(self, examples: Sequence[Example]) -> Lexicon:
        from grounding.learning import learn_examples
        from grounding.speech import learn_spoken

        only_sound = bool(examples) and all(map(is_unheard, examples))
        learn = partial(
            learn_examples,
            language="und" if only_sound else self.language,
            groups=self.groups,
            targets=self.targets,
            from_scratch=self.from_scratch or only_sound,
            seed=self.seed,
        )
        told = examples if self.targets else [without_targets(example) for example in examples]
        return learn_spoken(told, learn, seed=self.seed)
