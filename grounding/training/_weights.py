"""Weighing cues and readings so that the known target wins within its scene.

Fields say what is true. This says what speakers go by: how far each word can be trusted, which of
two fitting objects it favours, and how they build their sentences. The reading stays hidden, and
the target's probability is summed over all of them.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from grounding.meaning import Vocabulary
from grounding.reference import COHERENCES, HEAD, Cue, Interpretation

# Prior standard deviations, in log odds: of the likelihood ratios, then of the traits.
_SHARED_SPREADS = (0.3, 0.15)  # for all words of a group
_WORD_SPREADS = (0.2, 0.2)
_HABIT_SPREAD, _COHERENCE_SPREAD = 1.0, 0.3
_STRAY = 0.02  # the share of targets that no listener could find
_STEPS = 40
_LEAST_WEIGHT = 0.005  # smaller changes are not worth storing


class PreferenceTrainer:
    """Collects interpretations with their targets, then fits all weights at once."""

    def __init__(self) -> None:
        self._cues: defaultdict[str, list[Cue]] = defaultdict(list)
        self._uses: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)  # (cue, reading)
        self._log_odds: list[np.ndarray] = []  # for each reading
        self._habits: list[tuple[int, str, float]] = []
        self._targets: list[int] = []
        self._repeats: list[float] = []
        self._first_readings: list[int] = []

    def add(self, found: Interpretation, target: int, repeats: float) -> None:
        """`repeats` is how often this target recurs, which makes its traits cheap evidence."""
        self._repeats.append(repeats)
        self._first_readings.append(len(self._log_odds))
        numbers: dict[int, int] = {}
        for at, (reading, scored) in enumerate(zip(found.readings, found.targets, strict=True)):
            row = len(self._log_odds)
            self._log_odds.append(found.log_odds[at])
            self._targets.append(target)
            if len(found.readings) > 1:
                self._habits += [(row, move, 1.0) for move in reading.moves]
                self._habits += [
                    (row, n, v) for n, v in zip(COHERENCES, found.coherences[at], strict=True)
                ]
            for cue in (finding.cue for finding in scored.findings):
                if id(cue) not in numbers:
                    numbers[id(cue)] = len(self._cues[cue.kind])
                    self._cues[cue.kind].append(cue)
                self._uses[cue.kind].append((numbers[id(cue)], row))

    def fitted(self, current: Vocabulary, start: Vocabulary) -> Vocabulary:
        """`current`, under which the interpretations were made, with weights that are pulled toward
        those of `start`."""
        if not self._cues:
            return current
        sizes = np.array([len(row) for row in self._log_odds])
        offsets = np.cumsum([0, *sizes])
        blocks = [_CueBlock.of(self._cues[k], self._uses[k], offsets) for k in sorted(self._cues)]
        names = sorted({name for _, name, _ in self._habits})
        habits = _incidence(
            [r for r, _, _ in self._habits],
            [n for _, n, _ in self._habits],
            names,
            len(sizes),
            [v for _, _, v in self._habits],
        )

        spreads = np.concatenate(
            [block.spreads(float(np.mean(self._repeats))).ravel() for block in blocks]
            + [[_COHERENCE_SPREAD if name in COHERENCES else _HABIT_SPREAD for name in names]]
        )
        moved = np.concatenate(
            [
                (block.weights(current.preferences) - block.weights(start.preferences)).ravel()
                for block in blocks
            ]
            + [[current.habits.get(name, 0) - start.habits.get(name, 0) for name in names]]
        )
        exposure = [block.exposure().ravel() for block in blocks] + [
            0.2 * habits.power(2).sum(axis=0)
        ]
        step_sizes = 1 / np.sqrt(1 / spreads**2 + 0.05 * np.concatenate(exposure))
        cuts = np.cumsum([block.size for block in blocks])

        base = np.concatenate(self._log_odds)
        is_target = np.zeros(len(base), bool)
        is_target[offsets[:-1] + self._targets] = True
        firsts = offsets[self._first_readings]
        lengths = np.diff([*firsts, len(base)])
        luck = _STRAY / sizes[self._first_readings]

        def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
            change = steps * step_sizes
            *parts, habit_change = np.split(change, cuts)
            scores = base + np.repeat(habits @ habit_change, sizes)
            for block, part in zip(blocks, parts, strict=True):
                scores += block.scores(part)
            odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), lengths))
            chances = odds / np.repeat(np.add.reduceat(odds, firsts), lengths)
            right = np.add.reduceat(chances * is_target, firsts)
            slopes = (
                chances * (np.repeat(right, lengths) - is_target) / np.repeat(right + luck, lengths)
            )
            gradient = np.concatenate(
                [
                    *(block.gradient(slopes) for block in blocks),
                    np.add.reduceat(slopes, offsets[:-1]) @ habits,
                ]
            )
            strain = (moved + change) / spreads
            value = strain @ strain / 2 - np.log(right + luck).sum()
            return value, (gradient + strain / spreads) * step_sizes

        found = minimize(
            loss,
            np.zeros(len(spreads)),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": _STEPS, "ftol": 1e-5},
        )
        *parts, habit_change = np.split(found.x * step_sizes, cuts)
        preferences, learned = dict(current.preferences), dict(current.habits)
        for block, part in zip(blocks, parts, strict=True):
            weights = block.weights(current.preferences) + part.reshape(len(block.keys), -1)
            preferences |= dict(zip(block.keys, weights.round(3), strict=True))
        for name, change in zip(names, habit_change, strict=True):
            learned[name] = round(learned.get(name, 0) + float(change), 3)
        return replace(
            current,
            preferences={k: w for k, w in preferences.items() if np.abs(w).max() > _LEAST_WEIGHT},
            habits={name: w for name, w in learned.items() if abs(w) > _LEAST_WEIGHT},
        )


@dataclass(frozen=True)
class _CueBlock:
    """The cues of one kind, as matrices."""

    keys: list[str]
    keyed: sparse.csr_array  # cues × keys
    features: np.ndarray  # a row for each object of each cue
    sizes: np.ndarray  # objects of each cue
    spread_to: sparse.csr_array  # objects of readings × rows of `features`

    @classmethod
    def of(cls, cues: list[Cue], uses: list[tuple[int, int]], offsets: np.ndarray) -> "_CueBlock":
        keys = sorted({key for cue in cues for key in cue.keys})
        numbers = [number for number, cue in enumerate(cues) for _ in cue.keys]
        keyed = _incidence(numbers, [key for cue in cues for key in cue.keys], keys, len(cues))
        sizes = np.array([len(cue.features) for cue in cues])
        used, readings = np.array(uses).T
        within = np.arange(sizes[used].sum()) - np.repeat(
            np.cumsum(sizes[used]) - sizes[used], sizes[used]
        )
        rows = np.repeat(offsets[readings], sizes[used]) + within
        columns = np.repeat((np.cumsum(sizes) - sizes)[used], sizes[used]) + within
        spread_to = sparse.csr_array(
            (np.ones(len(rows), np.float32), (rows, columns)), (offsets[-1], sizes.sum())
        )
        return cls(keys, keyed, np.vstack([cue.features for cue in cues]), sizes, spread_to)

    @property
    def size(self) -> int:
        return len(self.keys) * self.features.shape[1]

    def weights(self, preferences: Mapping[str, np.ndarray]) -> np.ndarray:
        nothing = np.zeros(self.features.shape[1])
        return np.array([preferences.get(key, nothing) for key in self.keys])

    def spreads(self, repeats: float) -> np.ndarray:
        pairs = np.array(
            [_SHARED_SPREADS if key.endswith("|") else _WORD_SPREADS for key in self.keys]
        )
        return np.repeat(pairs / [1, repeats], [HEAD, self.features.shape[1] - HEAD], axis=1)

    def exposure(self) -> np.ndarray:
        """Roughly the loss's curvature in each weight, which sets the optimiser's step in it."""
        return self.keyed.T @ (self._by_cue(self.features**2) / self.sizes[:, None])

    def scores(self, change: np.ndarray) -> np.ndarray:
        weights = (self.keyed @ change.reshape(len(self.keys), -1)).astype(np.float32)
        return self.spread_to @ np.einsum(
            "ij,ij->i", self.features, np.repeat(weights, self.sizes, axis=0)
        )

    def gradient(self, slopes: np.ndarray) -> np.ndarray:
        rows = slopes.astype(np.float32) @ self.spread_to
        return (self.keyed.T @ self._by_cue(self.features, rows)).ravel()

    def _by_cue(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        weights = np.ones(len(values), np.float32) if weights is None else weights
        return (
            sparse.csr_array((weights, np.arange(len(values)), np.append(0, np.cumsum(self.sizes))))
            @ values
        )


def _incidence(
    rows: list[int],
    names: list[str],
    columns: list[str],
    height: int,
    values: list[float] | None = None,
) -> sparse.csr_array:
    index = {name: number for number, name in enumerate(columns)}
    places = (np.array(rows, int), np.array([index[name] for name in names], int))
    return sparse.csr_array(
        (np.ones(len(rows)) if values is None else values, places), (height, len(columns))
    )
