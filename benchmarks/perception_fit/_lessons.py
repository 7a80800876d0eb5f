"""Drawn pictures as examples for the two scorers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from benchmarks.perception_fit._world import random_picture
from sensors._choosing import candidates_of
from sensors._joining import rounds
from sensors._patches import cut_into_patches
from sensors._regions import Regions, regions_of, totals
from sensors._scorer import Scorer

_OVERLAP_RANGE = (0.4, 0.9)  # a region's IoU with a block that scores 0, and that scores 1
_TABLE_SHARE = 0.2  # of the borders within the table, which are many and mostly easy


@dataclass(frozen=True)
class Lesson:
    regions: Regions
    overlaps: np.ndarray  # (table, then each block) × patches, in pixels


def lesson_of(rgb: np.ndarray, numbers: np.ndarray) -> Lesson:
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


def drawn_lesson(seed: int) -> Lesson:
    return lesson_of(*random_picture(seed))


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
            cues.append(each.cues.for_joining()[:, kept].T.astype(np.float16))
            truths.append((first == second)[kept])
    return np.vstack(cues), np.concatenate(truths)


def object_examples(
    lessons: Iterable[Lesson], judge: Scorer, alone: Scorer | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Every candidate, and how well it matches a block."""
    cues, truths = [], []
    low, high = _OVERLAP_RANGE
    for lesson in lessons:
        candidates = candidates_of(list(rounds(lesson.regions, judge)), alone)
        shared = lesson.overlaps @ candidates.members.T
        union = shared.sum(axis=0) + lesson.overlaps.sum(axis=1, keepdims=True) - shared
        overlap = (shared / union)[1:].max(axis=0, initial=0)
        cues.append(candidates.cues.T.astype(np.float16))
        truths.append(np.clip((overlap - low) / (high - low), 0, 1))
    return np.vstack(cues), np.concatenate(truths)
