"""Putting utterances to a lexicon, and noting what it chose."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

from grounding._errors import InputError
from grounding._example import Example, Listener

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon
    from sensors import Scene

ErrorKind = Literal["perception", "unknown word", "wrong choice"]
ERROR_KINDS: tuple[ErrorKind, ...] = ("perception", "unknown word", "wrong choice")

Progress = Callable[[int, int], None]


class Unheard(InputError):
    """An utterance has only sound, and nothing can turn that into text."""


class Statement(Example):
    """What was said to teach a word. It is learned from, and is no request to be scored."""


class Chooser(Protocol):
    """A lexicon, or a baseline that answers as one does."""

    def resolve(
        self, scene: Scene, text: str, *, listener: Listener = ..., narrowing: Any = ...
    ) -> Any: ...


@dataclass(frozen=True, slots=True)
class Outcome:
    """The answer to one utterance that has a target. Objects are indices into the scene's."""

    index: int  # of the utterance, among all that were given
    example: Example
    chosen: int | None  # None on an empty table
    probability: float  # of the chosen object
    status: str
    unknown: tuple[str, ...] = ()
    reading: str = ""
    fold: int | None = None

    @property
    def correct(self) -> bool:
        return self.chosen is not None and self.chosen == self.example.target

    @property
    def error(self) -> ErrorKind | None:
        """The earliest stage that can be blamed."""
        if self.correct:
            return None
        said = self.example.utterance
        lost_landmark = said is not None and said.landmark and self.example.landmark is None
        if self.example.target is None or lost_landmark:
            return "perception"
        return "unknown word" if self.unknown else "wrong choice"


def has_target(example: Example) -> bool:
    """Whether somebody pointed, even at something that perception missed."""
    pointed = example.utterance is not None and example.utterance.target is not None
    return pointed or example.target is not None


def is_scored(example: Example) -> bool:
    """Whether it is a request with a target."""
    return has_target(example) and not isinstance(example, Statement)


def answers(
    chooser: Chooser, examples: Sequence[Example], asked: Iterable[int]
) -> Iterator[tuple[Example, Any]]:
    """Each asked example, as heard, and its resolution. A reply narrows the request before it."""
    requests = _requests_replied_to(examples)
    awaited = set(requests.values())
    kept: dict[int, Any] = {}
    for index in asked:
        chain = [index]
        while chain[-1] in requests and requests[chain[-1]] not in kept:
            chain.append(requests[chain[-1]])
        for step in reversed(chain):
            example = _heard(chooser, examples[step])
            resolution = chooser.resolve(
                example.scene,
                example.text,
                listener=example.listener,
                narrowing=kept[requests[step]] if step in requests else None,
            )
            if step in awaited:
                kept[step] = resolution
        yield example, resolution


def score(
    chooser: Chooser,
    examples: Sequence[Example],
    asked: Iterable[int] | None = None,
    *,
    fold: int | None = None,
    progress: Progress | None = None,
) -> list[Outcome]:
    """An outcome for each request with a target, or for those of them whose index is `asked`."""
    among = range(len(examples)) if asked is None else asked
    indices = [index for index in among if is_scored(examples[index])]
    outcomes = []
    for index, (example, answer) in zip(indices, answers(chooser, examples, indices), strict=True):
        best = answer.ranking[0] if answer.ranking else None
        ids = [thing.id for thing in example.scene.objects]
        outcomes.append(
            Outcome(
                index=index,
                example=example,
                chosen=None if best is None else ids.index(best.id),
                probability=0.0 if best is None else float(best.probability),
                status=answer.status,
                unknown=tuple(answer.unknown),
                reading=answer.reading,
                fold=fold,
            )
        )
        if progress:
            progress(len(outcomes), len(indices))
    return outcomes


def _requests_replied_to(examples: Sequence[Example]) -> dict[int, int]:
    """For each reply, the earlier utterance that it narrows."""
    seen: dict[str, int] = {}
    requests = {}
    for index, example in enumerate(examples):
        if (said := example.utterance) is None:
            continue
        if said.reply_to is not None and said.reply_to in seen:
            requests[index] = seen[said.reply_to]
        if said.id is not None:
            seen[said.id] = index
    return requests


def _heard(chooser: Chooser, example: Example) -> Example:
    if not is_unheard(example):
        return example
    from grounding.speech import can_hear, with_text

    lexicon = cast("Lexicon", chooser)
    if not can_hear(lexicon):
        raise Unheard(
            f"{example.audio}: the utterance has no text, and the lexicon knows no spoken words; "
            "add --transcribe, or use a lexicon learned from audio"
        )
    return with_text([example], lexicon)[0]


def is_unheard(example: Example) -> bool:
    """Whether there is only sound, which a lexicon with discovered words must turn into text."""
    return example.audio is not None and not example.text
