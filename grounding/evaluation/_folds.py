"""Learning on some utterances and scoring on others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from grounding._errors import InputError
from grounding._example import Example
from grounding.evaluation._outcomes import Chooser, Outcome, Progress, is_scored, score

MOST_FOLDS = 10  # beyond which leaving one out costs much time and gains little
NO_SPEAKER = "(no speaker)"
CURVE_SHARES = (1 / 8, 1 / 4, 1 / 2)  # of the training scenes

Train = Callable[[Sequence[Example]], Chooser]


@dataclass(frozen=True, slots=True)
class Folds:
    """The speakers or scenes that are held out in turn."""

    by: str  # "speaker" or "scene"
    members: tuple[tuple[str, ...], ...]
    note: str | None = None

    def held_out(self, examples: Sequence[Example]) -> list[list[int]]:
        """For each fold, the indices of its examples."""
        names = [_member(example, self.by) for example in examples]
        return [
            [i for i, name in enumerate(names) if name in fold] for fold in map(set, self.members)
        ]

    def merged(self, most: int) -> "Folds":
        """The same members, in no more than this many folds."""
        groups = (self.members[start::most] for start in range(min(most, len(self.members))))
        return Folds(self.by, tuple(sum(group, ()) for group in groups))


@dataclass(frozen=True, slots=True)
class CurvePoint:
    utterances: float  # learned from, on average over the folds
    outcomes: list[Outcome]


def make_folds(examples: Sequence[Example], by: str | int, seed: int = 0) -> Folds:
    """One fold for each "speaker" or "scene", or the scenes dealt into a number of folds."""
    wanted = str(by).strip().lower()
    number = int(wanted) if wanted.isdecimal() else None
    if wanted not in ("speaker", "scene") and (number is None or number < 2):
        raise InputError(f"--folds {by}: expected speaker, scene, or a number from 2 up")
    unit = "speaker" if wanted == "speaker" else "scene"
    names = sorted({_member(example, unit) for example in examples})
    if names == [NO_SPEAKER]:
        raise InputError("--folds speaker: no utterance names its speaker; try --folds scene")
    if len(names) < (number or 2):
        raise InputError(
            f"--folds {by}: needs at least {number or 2} {unit}s with utterances, "
            f"and the recording has {len(names)}"
        )
    if number is None and len(names) <= MOST_FOLDS:
        return Folds(unit, tuple((name,) for name in names))

    count = number or MOST_FOLDS
    scored = {_member(example, unit) for example in examples if is_scored(example)}
    shuffled = [names[i] for i in np.random.default_rng(seed).permutation(len(names))]
    shuffled.sort(key=lambda name: name not in scored)  # so that every fold gets its share
    members = tuple(tuple(sorted(shuffled[fold::count])) for fold in range(count))
    return Folds(
        unit, members, None if number else f"{len(names)} {unit}s dealt into {count} folds"
    )


def cross_validate(
    examples: Sequence[Example],
    folds: Folds,
    train: Train,
    jobs: int = 1,
    progress: Progress | None = None,
) -> list[Outcome]:
    """Score each fold after learning from the rest. Outcomes are in the examples' order."""
    return learning_curve(examples, folds, train, [1], jobs=jobs, progress=progress)[0].outcomes


def learning_curve(
    examples: Sequence[Example],
    folds: Folds,
    train: Train,
    shares: Sequence[float] = CURVE_SHARES,
    *,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress | None = None,
) -> list[CurvePoint]:
    """Cross-validate with growing shares of each fold's training scenes."""
    tasks = [
        (share, fold, _training(examples, held_out, share, seed), held_out)
        for share in shares
        for fold, held_out in enumerate(folds.held_out(examples))
        if any(is_scored(examples[i]) for i in held_out)
    ]
    results = Parallel(n_jobs=jobs, return_as="generator")(
        delayed(_run_fold)(train, examples, *task) for _, *task in tasks
    )
    outcomes: dict[float, list[Outcome]] = {share: [] for share in shares}
    for done, (result, (share, *_)) in enumerate(zip(results, tasks, strict=True), 1):
        outcomes[share] += result
        if progress:
            progress(done, len(tasks))
    return [
        CurvePoint(
            float(np.mean([len(task[2]) for task in tasks if task[0] == share] or [0])),
            sorted(outcomes[share], key=lambda outcome: outcome.index),
        )
        for share in shares
    ]


def _run_fold(
    train: Train, examples: Sequence[Example], fold: int, training: list[int], held_out: list[int]
) -> list[Outcome]:
    return score(train([examples[i] for i in training]), examples, held_out, fold=fold)


def _training(
    examples: Sequence[Example], held_out: list[int], share: float, seed: int
) -> list[int]:
    """The examples outside the fold, in a share of their scenes. Larger shares hold smaller."""
    rest = sorted(set(range(len(examples))) - set(held_out))
    scenes = sorted({examples[i].scene_id for i in rest})
    order = np.random.default_rng(seed).permutation(len(scenes))
    kept = {scenes[i] for i in order[: max(1, round(share * len(scenes)))]}
    return [i for i in rest if examples[i].scene_id in kept]


def _member(example: Example, by: str) -> str:
    return example.scene_id if by == "scene" else example.speaker or NO_SPEAKER
