"""Learning Spanish, Mandarin and Japanese from 100 simulated sentences with targets.

    python -m benchmarks.languages [--seeds N] [--errors]

The peer learns the same sentences with no language file. Landmarks are not given to either.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from rich.console import Console
from rich.table import Table as Printed

from benchmarks._teachers import TEACHERS, Teacher
from grounding import Lexicon
from grounding._example import Example
from grounding.lexicon import learn_examples
from grounding.parsing import Grammar
from grounding.simulation import GROUPS_OF_WORD, Block, Look, arrange, render
from grounding.simulation._blocks import degrees_off, pick
from grounding.simulation._speakers import CLEARLY_BEYOND, _clear_relations, _distinguishing
from sensors import Scene, perceive

KINDS = ("plain", "relational", "negated")
LESSONS, REQUESTS, BLOCKS = 100, 60, 4
_LESSON_KINDS = ("plain", "relational") * 4 + ("negated", "relational")
_REMARKS = 0.3  # of the lessons, which tell of an object and do not ask for it


class Table(NamedTuple):
    scene: Scene
    blocks: list[Block]  # in the order of the scene's objects


@cache
def tables(seed: int, count: int) -> list[Table]:
    """Perceived from pixels."""
    rng, look = np.random.default_rng(seed), Look().at_width(320)
    found: list[Table] = []
    while len(found) < count:
        blocks = arrange(rng, look, BLOCKS)
        scene = perceive(render(blocks, look, seed=len(found)).rgb)
        seen = {scene.object_at(block.position): block for block in blocks}
        if set(seen) == set(scene.objects):
            found.append(Table(scene, [seen[each] for each in scene.objects]))
    return found


def sentence(
    rng: Generator, teacher: Teacher, blocks: Sequence[Block], kind: str, remarks: bool
) -> tuple[str, int] | None:
    """Words that fit one block alone, and that block. A relation or a negation is needed."""
    frames = teacher.remarks if remarks else teacher.requests
    if kind == "plain":
        target = int(rng.integers(len(blocks)))
        words = pick(rng, _distinguishing(blocks, target))
        return teacher.say(rng, frames, teacher.phrase(rng, words)), target
    options = _negated(blocks) if kind == "negated" else _related(blocks)
    if not options:
        return None
    target, words, word, landmark = pick(rng, options)
    if kind == "negated":
        return teacher.say(rng, frames, teacher.phrase(rng, words, denied=word)), target
    said = teacher.say(
        rng,
        teacher.located if remarks else teacher.related,
        figure=teacher.phrase(rng, words),
        relation=teacher.word(rng, word),
        landmark=teacher.phrase(rng, pick(rng, _distinguishing(blocks, landmark))),
    )
    return said if remarks else teacher.say(rng, frames, said), target


def _negated(blocks: Sequence[Block]) -> list[tuple[int, list[str], str, int]]:
    return [
        (target, [word], denied, target)
        for target, block in enumerate(blocks)
        for word in block.words
        if (rivals := [each for each in blocks if word in each.words and each is not block])
        for denied in rivals[0].words
        if denied not in block.words and all(denied in each.words for each in rivals)
        if GROUPS_OF_WORD[denied] != "area"
    ]


def _related(blocks: Sequence[Block]) -> list[tuple[int, list[str], str, int]]:
    return [
        (target, [word], relation, landmark)
        for target, relation, landmark in _clear_relations(blocks)
        for word in blocks[target].words
        if (
            offs := [
                degrees_off(relation, each.position, blocks[landmark].position)
                for at, each in enumerate(blocks)
                if word in each.words and at not in (target, landmark)
            ]
        )
        and min(offs) > CLEARLY_BEYOND
    ]


def examples(
    language: str, among: Sequence[Table], kinds: Sequence[str], count: int, seed: int
) -> list[Example]:
    rng, said = np.random.default_rng(seed), list[Example]()
    for number, (scene, blocks) in cycle(enumerate(among)):
        kind, remarks = kinds[len(said) % len(kinds)], len(kinds) > 1 and rng.random() < _REMARKS
        if found := sentence(rng, TEACHERS[language], blocks, kind, remarks):
            said.append(Example(scene_id=str(number), scene=scene, text=found[0], target=found[1]))
        if len(said) == count:
            break
    return said


def learned(language: str, among: Sequence[Table], seed: int, has_file: bool = True) -> Lexicon:
    lessons = examples(language, among, _LESSON_KINDS, LESSONS, seed)
    return learn_examples(lessons, language=language if has_file else Grammar(language=language))


def mistakes(lexicon: Lexicon, requests: Sequence[Example]) -> list[str]:
    answers = ((each, lexicon.resolve(each.scene, each.text)) for each in requests)
    return [
        f"{each.text}  {answer.reading}"
        for each, answer in answers
        if answer.ranking[0].id != each.scene.objects[each.target or 0].id
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    printed = Printed("right, %: mean (worst)", *KINDS)
    for language in TEACHERS:
        for has_file in (True, False):
            scores = defaultdict(list)
            for seed in range(options.seeds):
                lexicon = learned(language, tables(seed + 1, LESSONS), seed, has_file)
                for kind in KINDS:
                    asked = examples(language, tables(0, LESSONS), [kind], REQUESTS, seed + 100)
                    wrong = mistakes(lexicon, asked)
                    scores[kind].append(100 - 100 * len(wrong) / REQUESTS)
                    for line in wrong if options.errors and has_file else ():
                        print(line)
            cells = (f"{np.mean(each):.1f} ({min(each):.0f})" for each in scores.values())
            printed.add_row(language + ", no language file" * (not has_file), *cells)
    Console().print(printed)


if __name__ == "__main__":
    main()
