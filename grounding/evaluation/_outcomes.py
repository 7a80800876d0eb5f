"""Putting utterances to a lexicon, and noting what it chose."""

from __future__ import annotations

import math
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

# A destination for an object of unknown size may be off by this share of the picture's long side.
_UNKNOWN_HALF_WIDTH = 0.03

Progress = Callable[[int, int], None]


class Unheard(InputError):
    """An utterance has only sound, and nothing can turn that into text."""


class Statement(Example):
    """What was said to teach a word. It is learned from, and is no request to be scored."""


class Chooser(Protocol):
    """A lexicon, or a baseline that answers as one does."""

    def resolve(
        self,
        scene: Scene,
        text: str,
        *,
        listener: Listener = ...,
        narrowing: Any = ...,
        after: Any = ...,
    ) -> Any: ...


@dataclass(frozen=True, slots=True)
class Outcome:
    """The answer to one utterance whose meaning is marked. Objects are indices into the scene's."""

    index: int  # of the utterance, among all that were given
    example: Example
    chosen: int | None  # None on an empty table
    probability: float  # of the chosen object
    status: str
    unknown: tuple[str, ...] = ()
    reading: str = ""
    fold: int | None = None
    referents: tuple[int, ...] = ()
    destination: tuple[float, float] | None = None
    onto: int | None = None  # the object that the destination is on or in

    @property
    def correct(self) -> bool:
        return self.chosen is not None and self.chosen == self.example.target

    @property
    def meant(self) -> tuple[int, ...]:
        """The objects meant, as far as perception found them."""
        example = self.example
        return example.targets or (() if example.target is None else (example.target,))

    @property
    def wanted(self) -> int:
        """How many objects were meant. It is 0 where the right thing to do is nothing."""
        said = self.example.utterance
        if said is not None and said.targets is not None:
            return len(said.targets)
        return len(self.example.targets) or 1

    @property
    def right_objects(self) -> bool:
        """Whether the referents are exactly the objects meant."""
        return 0 < self.wanted == len(self.meant) and set(self.referents) == set(self.meant)

    @property
    def right_place(self) -> bool | None:
        """Whether the destination is within half the object's width. None if none is recorded."""
        scene, said, goal = self.example.scene, self.example.utterance, self.example.destination
        if said and said.destination and said.destination.object is not None:
            return self.onto is not None and self.onto == said.destination.index_in(scene)
        if goal is None:
            return None
        if self.destination is None or not self.meant:
            return False
        thing = scene.objects[self.meant[0]]
        width = thing.box[2] if thing.box else math.sqrt(thing.area or 0)
        reach = width / 2 or _UNKNOWN_HALF_WIDTH * max(scene.size or (640,))
        return math.dist(self.destination, goal) <= reach

    @property
    def carried_out(self) -> bool:
        return self.status == "ok" and self.right_objects and self.right_place is not False

    @property
    def wrong_ok(self) -> bool:
        return self.status == "ok" and not self.carried_out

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
    only_one = example.utterance is not None and len(example.utterance.targets or ()) == 1
    return pointed or only_one or example.target is not None


def is_marked(example: Example) -> bool:
    """Whether the recording says what was meant: one object, several, or none."""
    listed = example.utterance is not None and example.utterance.targets is not None
    return has_target(example) or listed or bool(example.targets)


def is_scored(example: Example) -> bool:
    """Whether it is a request whose meaning is marked."""
    return is_marked(example) and not isinstance(example, Statement)


def ranked(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Those with one target, which accuracy is about."""
    return [each for each in outcomes if has_target(each.example)]


def meaning_of(
    scene: Scene, referents: Iterable[str], point: Sequence[float] | None, onto: str | None
) -> dict[str, Any]:
    """An answer's referents and destination, as an Outcome holds them."""
    indices = {thing.id: index for index, thing in enumerate(scene.objects)}
    return {
        "referents": tuple(indices[id_] for id_ in referents if id_ in indices),
        "destination": point and (float(point[0]), float(point[1])),
        "onto": None if onto is None else indices.get(onto),
    }


def answers(
    chooser: Chooser, examples: Sequence[Example], asked: Iterable[int], *, in_turn: bool = False
) -> Iterator[tuple[Example, Any]]:
    """Each asked example, as heard, and its resolution. A reply narrows the request before it.

    `in_turn` makes a speaker's consecutive utterances one conversation, in which "it" refers back.
    """
    last: dict[str | None, Any] = {}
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
                after=last.get(example.speaker),
            )
            last = {example.speaker: resolution} if in_turn else {}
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
    """An outcome for each marked request, or for those of them whose index is `asked`."""
    among = range(len(examples)) if asked is None else asked
    indices = [index for index in among if is_scored(examples[index])]
    outcomes = []
    for index, (example, answer) in zip(indices, answers(chooser, examples, indices), strict=True):
        best = answer.ranking[0] if answer.ranking else None
        ids = [thing.id for thing in example.scene.objects]
        # A baseline only ranks.
        referents = getattr(answer, "referents", None) or [each.id for each in answer.ranking[:1]]
        place = getattr(answer, "destination", None)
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
                **meaning_of(
                    example.scene, referents, place and place.point, place and place.object
                ),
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
