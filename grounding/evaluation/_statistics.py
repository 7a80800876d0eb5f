"""Intervals and tests that keep together the utterances of a speaker or a scene."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln

from grounding.evaluation._outcomes import ERROR_KINDS, Outcome, ranked

RESAMPLES = 4000  # the ends of a 95% interval then vary by about 1% of its width
Z_95 = 1.959964
FEWEST_SPEAKERS_TO_TEST = 6  # with five, even a difference for all of them has p = 2/32

Interval = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Summary:
    """How often the first-ranked object was the target. Shares are None where `n` is 0."""

    accuracy: float | None
    n: int
    interval: Interval | None
    interval_over: str  # "speakers" or "scenes"
    chance: float | None
    human_accuracy: float | None
    ok_share: float | None
    ok_accuracy: float | None
    calibration_error: float | None
    errors: dict[str, int]
    # Whole instructions. These also count the requests for several objects, and for none.
    requests: int
    carried_out: float | None  # of those that ask for something
    carried_out_interval: Interval | None
    wrong_ok: float | None  # of all
    wrong_ok_interval: Interval | None
    set_accuracy: float | None  # exactly the right objects, whatever the status
    destinations: int
    destination_accuracy: float | None  # the right objects to the right place, likewise

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two sets of answers to the same utterances. The difference is first minus second."""

    accuracy: float
    other_accuracy: float
    difference: float
    interval: Interval
    p: float
    only_first: int
    only_second: int
    over: str
    clusters: int


@dataclass(frozen=True, slots=True)
class CalibrationBin:
    probability: float
    accuracy: float
    n: int


def summarize(outcomes: Sequence[Outcome], *, seed: int = 0) -> Summary:
    """Accuracy and what to set it against."""
    requests, outcomes = outcomes, ranked(outcomes)
    asking = [each for each in requests if each.wanted]
    placed = [each for each in asking if each.right_place is not None]

    def interval(among: Sequence[Outcome], holds: Sequence[bool]) -> Interval | None:
        scenes = [each.example.scene_id for each in among]
        return share_interval(holds, _clusters(among)[1], scenes, seed=seed) if among else None

    carried, wrong = [each.carried_out for each in asking], [each.wrong_ok for each in requests]
    right = [each.correct for each in outcomes]
    sure = [each.correct for each in outcomes if each.status == "ok"]
    bins = calibration(outcomes)
    return Summary(
        accuracy=_mean(right),
        n=len(outcomes),
        interval=interval(outcomes, right),
        interval_over=_clusters(outcomes or requests)[0],
        chance=_mean([_chance(each) for each in outcomes]),
        human_accuracy=_mean([h for each in outcomes if (h := human_accuracy(each)) is not None]),
        ok_share=_mean([each.status == "ok" for each in outcomes]),
        ok_accuracy=_mean(sure),
        calibration_error=(
            sum(b.n * abs(b.probability - b.accuracy) for b in bins) / len(outcomes)
            if outcomes
            else None
        ),
        errors={kind: sum(each.error == kind for each in outcomes) for kind in ERROR_KINDS},
        requests=len(requests),
        carried_out=_mean(carried),
        carried_out_interval=interval(asking, carried),
        wrong_ok=_mean(wrong),
        wrong_ok_interval=interval(requests, wrong),
        set_accuracy=_mean([each.right_objects for each in asking]),
        destinations=len(placed),
        destination_accuracy=_mean(
            [each.right_objects and bool(each.right_place) for each in placed]
        ),
    )


def compare(first: Sequence[Outcome], second: Sequence[Outcome], *, seed: int = 0) -> Comparison:
    """A paired test, in which each speaker's (or else each scene's) answers swap sides together."""
    first, second = ranked(first), ranked(second)
    if not first or [each.index for each in first] != [each.index for each in second]:
        raise ValueError("a paired test needs answers to the same utterances")
    a, b = (np.array([each.correct for each in side], int) for side in (first, second))
    unit, clusters = _clusters(first, FEWEST_SPEAKERS_TO_TEST)
    scenes = [each.example.scene_id for each in first]
    totals = _totals(a - b, clusters)
    return Comparison(
        accuracy=float(a.mean()),
        other_accuracy=float(b.mean()),
        difference=float((a - b).mean()),
        interval=_widest([bootstrap(a - b, each, seed=seed) for each in (clusters, scenes)]),
        p=sign_flip_p(totals[:, 0]),
        only_first=int((a > b).sum()),
        only_second=int((a < b).sum()),
        over=unit,
        clusters=len(totals),
    )


def calibration(outcomes: Sequence[Outcome], bins: int = 10) -> list[CalibrationBin]:
    """Accuracy against the chosen object's probability, in equal bins, empty ones left out."""
    outcomes = ranked(outcomes)
    probability = np.array([each.probability for each in outcomes])
    right = np.array([each.correct for each in outcomes])
    place = np.minimum((probability * bins).astype(int), bins - 1)
    return [
        CalibrationBin(float(probability[held].mean()), float(right[held].mean()), int(held.sum()))
        for held in (place == each for each in np.unique(place))
    ]


def human_accuracy(outcome: Outcome) -> float | None:
    """The share of people who picked the target, where the recording gives it."""
    said = outcome.example.utterance
    value = (said.model_extra or {}).get("human_accuracy") if said else None
    return float(value) if isinstance(value, int | float) and 0 <= value <= 1 else None


def share_interval(
    right: Sequence[bool], *clusterings: Sequence[Hashable], seed: int = 0
) -> Interval:
    """A 95% interval: the widest of the bootstraps, and never narrower than Wilson's.

    A bootstrap alone collapses to a point where there is one cluster, or no error.
    """
    bootstraps = [bootstrap(right, clusters, seed=seed) for clusters in clusterings]
    return _widest([wilson(sum(right), len(right)), *bootstraps])


def bootstrap(values: ArrayLike, clusters: Sequence[Hashable], *, seed: int = 0) -> Interval:
    """The 95% percentile interval of the mean of whole numbers, resampling whole clusters."""
    # Clusters with the same sum and size are interchangeable, and there are few such kinds.
    kinds, counts = np.unique(_totals(values, clusters), axis=0, return_counts=True)
    drawn = np.random.default_rng(seed).multinomial(counts.sum(), counts / counts.sum(), RESAMPLES)
    sums, sizes = (drawn @ kinds).T
    low, high = np.quantile(sums / sizes, [0.025, 0.975])
    return float(low), float(high)


def wilson(successes: int, n: int) -> Interval:
    """The 95% score interval for a share of independent trials."""
    centre = (successes + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * (successes * (n - successes) / n + Z_95**2 / 4) ** 0.5 / (n + Z_95**2)
    return 0.0 if successes == 0 else centre - half, 1.0 if successes == n else centre + half


def sign_flip_p(differences: NDArray[np.int64]) -> float:
    """The exact two-sided chance of so large a sum, if each difference's sign is a coin toss.

    With differences of ±1 this is McNemar's exact test.
    """
    sizes = np.abs(differences[differences != 0])
    chances = np.ones(1)  # of each total of the positive differences
    for size, count in zip(*np.unique(sizes, return_counts=True), strict=True):
        k = np.arange(count + 1)
        ways = gammaln(count + 1) - gammaln(k + 1) - gammaln(count - k + 1)
        step = np.zeros(size * count + 1)
        step[::size] = np.exp(ways - count * np.log(2))
        chances = np.convolve(chances, step)
    sums = 2 * np.arange(len(chances)) - sizes.sum()
    tail = chances[np.abs(sums) >= abs(differences.sum())].sum()
    return float(np.clip(tail, np.finfo(float).tiny, 1))


def _clusters(outcomes: Sequence[Outcome], fewest: int = 2) -> tuple[str, list[Hashable]]:
    """Speakers, if there are enough; an utterance with no speaker goes with its scene."""
    examples = [each.example for each in outcomes]
    if len({each.speaker for each in examples} - {None}) < fewest:
        return "scenes", [each.scene_id for each in examples]
    return "speakers", [each.speaker or (each.scene_id,) for each in examples]


def _totals(values: ArrayLike, clusters: Sequence[Hashable]) -> NDArray[np.int64]:
    """A row for each cluster: the sum of its values, and their number."""
    numbers: dict[Hashable, int] = {}
    rows = [numbers.setdefault(cluster, len(numbers)) for cluster in clusters]
    sums = np.bincount(rows, np.asarray(values, float))
    return np.column_stack([sums, np.bincount(rows)]).astype(np.int64)


def _widest(intervals: Sequence[Interval]) -> Interval:
    return min(low for low, _ in intervals), max(high for _, high in intervals)


def _chance(outcome: Outcome) -> float:
    return 0.0 if outcome.example.target is None else 1 / len(outcome.example.scene.objects)


def _mean(values: Sequence[float]) -> float | None:
    return sum(values) / len(values) if values else None
