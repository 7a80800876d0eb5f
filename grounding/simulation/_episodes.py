"""Runs of the experiment: arrangements, and what was said about each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

import sensors
from grounding._example import Example
from grounding.recording import Target, Utterance
from grounding.simulation._arranging import ATTEMPTS, arrange, arrange_twins
from grounding.simulation._blocks import RELATIONS, Block, pick
from grounding.simulation._look import Look
from grounding.simulation._rendering import View, render
from grounding.simulation._speakers import (
    ENGLISH,
    Language,
    Saying,
    plain_request,
    relational_request,
    remark,
)

RequestKind = Literal["plain", "relational", "twins"]
Looks = Look | Callable[[Generator], Look] | None

REQUEST_KINDS: tuple[RequestKind, ...] = ("plain", "relational", "twins")
SPEAKERS = 8
_KINDS = ("lesson", *REQUEST_KINDS)


@dataclass(frozen=True, slots=True)
class Episode:
    """One arrangement, and what one speaker said about it. It holds no pixels."""

    id: str
    kind: str  # "lesson", or the kind of request
    blocks: tuple[Block, ...]
    look: Look
    sayings: tuple[Saying, ...]
    speaker: str
    noise_seed: int

    def view(self) -> View:
        return render(self.blocks, self.look, seed=self.noise_seed)

    def utterances(self, targets: bool = True) -> list[Utterance]:
        """The sayings as a recording holds them."""

        def point(index: int | None) -> Target | None:
            if index is None or not targets:
                return None
            x, y = self.blocks[index].position
            return Target(point=(round(x), round(y)))

        return [
            Utterance(
                scene=self.id,
                text=said.text,
                speaker=self.speaker,
                condition=self.kind,
                target=point(said.target),
                landmark=point(said.landmark),
            )
            for said in self.sayings
        ]

    def scene(self, *, exact: bool = False) -> tuple[sensors.Scene, list[int | None]]:
        """The perceived scene, and each block's index in it, or None where it was missed.

        With `exact`, the objects are measured on the true masks.
        """
        view = self.view()
        if exact:
            scene = sensors.from_detections(view.rgb, masks=view.masks)
        else:
            scene = sensors.perceive(view.rgb)
        ids = [each.id for each in scene.objects]
        found = (scene.object_at(block.position) for block in self.blocks)
        return scene, [None if each is None else ids.index(each.id) for each in found]


def lessons(
    scenes: int = 120,
    remarks: int = 4,
    *,
    seed: int = 0,
    language: Language = ENGLISH,
    look: Looks = None,
    blocks: int | None = None,
) -> list[Episode]:
    """Arrangements that people remark on. `look=Look.random` gives each a look of its own."""

    def stage(rng: Generator, look: Look) -> tuple[list[Block], list[Saying]]:
        arranged = arrange(rng, look, blocks)
        return arranged, [remark(rng, arranged, language) for _ in range(remarks)]

    return [_episode("lesson", seed, number, look, stage) for number in range(scenes)]


def requests(
    count: int,
    kind: RequestKind = "plain",
    *,
    seed: int = 0,
    language: Language = ENGLISH,
    look: Looks = None,
    blocks: int | None = None,
) -> list[Episode]:
    """New arrangements, each with one request that fits exactly one block.

    `plain` and `relational` requests are of three blocks unless `blocks` is given. `twins` are of
    five, three of them identical, so that both the direction and the landmark are needed.
    """

    def stage(rng: Generator, look: Look) -> tuple[list[Block], list[Saying]]:
        relation = pick(rng, RELATIONS)
        for _ in range(ATTEMPTS):
            if kind == "twins":
                arranged = arrange_twins(rng, look, relation) or []
                saying = relational_request(rng, arranged, language, about=(0, relation, 1))
            else:
                arranged = arrange(rng, look, blocks or 3)
                ask = plain_request if kind == "plain" else relational_request
                saying = ask(rng, arranged, language)
            if saying is not None:
                return _shuffled(rng, arranged, saying)
        raise ValueError(f"no {kind} request can be made of these blocks on this table")

    return [_episode(kind, seed, number, look, stage) for number in range(count)]


def to_examples(
    episodes: Iterable[Episode], *, targets: bool = True, exact: bool = False
) -> list[Example]:
    """Render and perceive each episode. A target that perception missed is None."""
    examples = []
    for episode in episodes:
        scene, index = episode.scene(exact=exact)
        for said, utterance in zip(episode.sayings, episode.utterances(targets), strict=True):
            examples.append(
                Example(
                    scene_id=episode.id,
                    scene=scene,
                    text=said.text,
                    target=index[said.target] if targets else None,
                    landmark=None if not targets or said.landmark is None else index[said.landmark],
                    speaker=episode.speaker,
                    utterance=utterance,
                )
            )
    return examples


def _episode(
    kind: str,
    seed: int,
    number: int,
    look: Looks,
    stage: Callable[[Generator, Look], tuple[list[Block], list[Saying]]],
) -> Episode:
    # A stream for each episode: lessons and requests of one seed never share an arrangement.
    rng = np.random.default_rng([seed, _KINDS.index(kind), number])
    chosen = look(rng) if callable(look) else look or Look()
    blocks, sayings = stage(rng, chosen)
    return Episode(
        id=f"{kind}-{seed}-{number + 1:03}",
        kind=kind,
        blocks=tuple(blocks),
        look=chosen,
        sayings=tuple(sayings),
        speaker=f"simulated-{number % SPEAKERS + 1}",
        noise_seed=int(rng.integers(2**32)),
    )


def _shuffled(
    rng: Generator, blocks: list[Block], saying: Saying
) -> tuple[list[Block], list[Saying]]:
    """The same in another order, so that an index gives nothing away."""
    order = rng.permutation(len(blocks)).tolist()
    landmark = None if saying.landmark is None else order.index(saying.landmark)
    return [blocks[i] for i in order], [Saying(saying.text, order.index(saying.target), landmark)]
