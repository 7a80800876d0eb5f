"""Drawn pictures as examples for the three scorers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sensors._choosing import Candidates, candidates_of, shortlist
from sensors._context import context_cues
from sensors._fitting._world import random_picture
from sensors._joining import rounds
from sensors._patches import cut_into_patches
from sensors._regions import Regions, regions_of, totals
from sensors._scorer import Scorer

_OVERLAP_RANGE = (0.4, 0.9)  # a region's IoU with a block that scores 0, and that scores 1
_MISSES_A_PICTURE = 150  # a carpet alone yields a thousand candidates that are no block
_TABLE_SHARE = 0.2  # of the borders within the table, which are many and mostly easy


@dataclass(frozen=True)
class Lesson:
    regions: Regions
    overlaps: np.ndarray  # (table, then each block) × patches, in pixels


def drawn_lesson(seed: int) -> Lesson:
    rgb, numbers = random_picture(seed)
    patches, things = cut_into_patches(rgb), int(numbers.max()) + 1
    cells = numbers.astype(int) * patches.count + patches.labels
    overlaps = np.bincount(cells.ravel(), minlength=things * patches.count).reshape(things, -1)
    # Blocks that share a patch cannot be parted by joining, only afterwards by their outline.
    main = overlaps.argmax(axis=1)
    for block in range(2, things):
        for other in range(1, block):
            pair = overlaps[[block, other]]
            if main[block] == main[other] != main[0] and (pair.max(1) > pair.sum(1) / 2).all():
                overlaps[other], overlaps[block] = pair.sum(axis=0), 0
    return Lesson(regions_of(patches), overlaps.astype(np.float32))


def joining_examples(
    lessons: Iterable[Lesson], judge: Scorer | None, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The borders that the judge meets as it joins, and whether each lies within one thing.

    Without a judge, only the borders between patches.
    """
    cues, truths = [], []
    for lesson in lessons:
        for each in rounds(lesson.regions, judge or (lambda cues: np.zeros(cues.shape[1]))):
            overlaps = totals(lesson.overlaps, each.owners, each.regions.count)
            first, second = overlaps.argmax(axis=0)[each.cues.sides]
            # A mistake costs more the larger the regions are.
            chance = np.minimum(np.sqrt(overlaps.sum(axis=0)[each.cues.sides[0]]) / 25, 1)
            chance *= np.where(first + second == 0, _TABLE_SHARE, 1)
            kept = rng.random(len(first)) < chance
            cues.append(each.cues.for_joining()[:, kept].T)
            truths.append((first == second)[kept])
    return np.vstack(cues), np.concatenate(truths)


def object_examples(
    lessons: Iterable[Lesson], judge: Scorer, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The candidates, and how well each matches a block."""
    cues, truths = [], []
    for lesson in lessons:
        candidates = candidates_of(list(rounds(lesson.regions, judge)))
        truth = _match(lesson, candidates)
        kept = (truth > 0) | (rng.random(len(truth)) * len(truth) < _MISSES_A_PICTURE)
        cues.append(candidates.cues.T[kept])
        truths.append(truth[kept])
    return np.vstack(cues), np.concatenate(truths)


def context_examples(
    lessons: Iterable[Lesson], judge: Scorer, alone: Scorer
) -> tuple[np.ndarray, np.ndarray]:
    """The same for the shortlist, with the cues of the second look."""
    cues, truths = [], []
    for lesson in lessons:
        history = list(rounds(lesson.regions, judge))
        candidates, scores = shortlist(candidates_of(history), alone)
        if len(scores):
            cues.append(context_cues(history[0], candidates, scores).T)
            truths.append(_match(lesson, candidates))
    return np.vstack(cues), np.concatenate(truths)


def _match(lesson: Lesson, candidates: Candidates) -> np.ndarray:
    shared = lesson.overlaps @ candidates.members.T
    union = shared.sum(axis=0) + lesson.overlaps.sum(axis=1, keepdims=True) - shared
    return np.interp((shared / union)[1:].max(axis=0, initial=0), _OVERLAP_RANGE, (0, 1))
