"""The listener's weights, fitted so that the known target wins within its scene.

Fields say what is true. Weights say what speakers go by: how far each word can be trusted, which of
two fitting objects it favours, and how they build their sentences. The reading stays hidden, and
the target's probability is summed over all of them.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from grounding.listener import (
    FEATURES,
    MODES,
    Claim,
    Interpretation,
    context_weights,
    contexts_of,
    feature_names,
    feature_values,
)
from grounding.parsing import DEFAULT_READING_WEIGHTS, Context, Vocabulary
from grounding.training._calibration import Confidence

# Prior standard deviations, in log odds: of the features, then of the comparisons.
_SHARED_SPREADS = (0.3, 0.15)  # for all words of a group
_WORD_SPREADS = (0.2, 0.2)
_MOVE_SPREAD, _COHERENCE_SPREAD = 1.0, 0.3
_STRAY = 0.02  # the share of targets that no listener could find
_STEPS = 25  # of L-BFGS; more fit the training speakers better, and other speakers no better
_LEAST_WEIGHT = 0.005  # a smaller one is not worth storing


class WeightTrainer:
    """Collects interpretations with their targets, then fits all weights at once."""

    def __init__(self) -> None:
        self._claims: defaultdict[str, _Claims] = defaultdict(_Claims)
        self._scores: list[np.ndarray] = []  # for each reading
        self._reading_features: list[dict[str, float]] = []
        self._targets: list[int] = []
        self._repeats: list[float] = []
        self._trust: list[float] = []
        self._first_readings: list[int] = []

    def add(self, found: Interpretation, target: int, repeats: float, trust: float) -> None:
        """`repeats` is how often this target recurs, which makes its comparisons cheap evidence.
        `trust` is how much the utterance counts."""
        self._trust.append(trust)
        self._repeats.append(repeats)
        self._first_readings.append(len(self._scores))
        numbers: dict[Claim, int] = {}
        for at, match in enumerate(found.targets):
            for claim in match.claims:
                kind = self._claims[claim.kind]
                if claim not in numbers:
                    numbers[claim] = kind.add(claim)
                kind.uses.append((numbers[claim], len(self._scores)))
            self._scores.append(found.scores[at])
            self._targets.append(target)
            has_rivals = len(found.readings) > 1
            self._reading_features.append(found.reading_features(at) if has_rivals else {})

    def fitted(self, current: Vocabulary) -> tuple[Vocabulary, list[Confidence]]:
        """`current`, under which the interpretations were made, with new weights. Its own are the
        mean of their Gaussian prior. Also how each utterance fares under the new ones."""
        if not self._claims:
            return current, []
        sizes = np.array([len(row) for row in self._scores])
        offsets = np.cumsum([0, *sizes])
        blocks = [self._claims[kind].block(offsets) for kind in sorted(self._claims)]
        names = sorted({name for features in self._reading_features for name in features})
        readings = _incidence([features.items() for features in self._reading_features], names)

        of_claims = [context_weights(current, c) for block in blocks for c in block.contexts]
        start = np.hstack([*of_claims, [current.reading_weights.get(name, 0) for name in names]])
        spreads = np.concatenate(
            [block.spreads(float(np.mean(self._repeats))).ravel() for block in blocks]
            + [[_COHERENCE_SPREAD if "coherence" in name else _MOVE_SPREAD for name in names]]
        )
        curvature = [b.curvature().ravel() for b in blocks] + [0.2 * readings.power(2).sum(axis=0)]
        step_sizes = 1 / np.sqrt(1 / spreads**2 + 0.05 * np.concatenate(curvature))
        cuts = np.cumsum([block.size for block in blocks])

        base = np.concatenate(self._scores)
        is_target = np.zeros(len(base), bool)
        is_target[offsets[:-1] + self._targets] = True
        firsts = offsets[self._first_readings]
        lengths = np.diff([*firsts, len(base)])
        luck, trust = _STRAY / sizes[self._first_readings], np.array(self._trust)

        def softmax(change: np.ndarray) -> np.ndarray:
            *parts, reading_change = np.split(change, cuts)
            scores = base + np.repeat(readings @ reading_change, sizes)
            for block, part in zip(blocks, parts, strict=True):
                scores += block.scores(part)
            odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), lengths))
            return odds / np.repeat(np.add.reduceat(odds, firsts), lengths)

        def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
            change = steps * step_sizes
            chances = softmax(change)
            right = np.add.reduceat(chances * is_target, firsts)
            slopes = chances * (np.repeat(right, lengths) - is_target)
            slopes *= np.repeat(trust / (right + luck), lengths)
            gradient = np.concatenate(
                [
                    *(block.gradient(slopes) for block in blocks),
                    np.add.reduceat(slopes, offsets[:-1]) @ readings,
                ]
            )
            deviation = change / spreads
            value = deviation @ deviation / 2 - trust @ np.log(right + luck)
            return value, (gradient + deviation / spreads) * step_sizes

        options = {"maxiter": _STEPS, "ftol": 1e-5}
        found = minimize(loss, np.zeros(len(spreads)), jac=True, method="L-BFGS-B", options=options)
        change = found.x * step_sizes
        joints = np.split(softmax(change), firsts[1:])
        shares = [
            joint.reshape(-1, size).sum(axis=0)
            for joint, size in zip(joints, sizes[self._first_readings], strict=True)
        ]
        targets = (self._targets[reading] for reading in self._first_readings)
        confidences = [Confidence(s.max(), s[t]) for s, t in zip(shares, targets, strict=True)]
        return _with_weights(current, blocks, names, (start + change).round(3)), confidences


def _with_weights(
    current: Vocabulary, blocks: Sequence["_Block"], names: Sequence[str], weights: np.ndarray
) -> Vocabulary:
    *parts, of_readings = np.split(weights, np.cumsum([block.size for block in blocks]))
    feature_weights = dict(current.feature_weights)
    for block, part in zip(blocks, parts, strict=True):
        feature_weights |= block.named(part, current)
    reading_weights = {
        **current.reading_weights,
        **dict(zip(names, of_readings.tolist(), strict=True)),
    }
    return replace(
        current,
        feature_weights={context: each for context, each in feature_weights.items() if each},
        reading_weights={
            name: weight
            for name, weight in reading_weights.items()
            if abs(weight) > _LEAST_WEIGHT or name in DEFAULT_READING_WEIGHTS
        },
    )


class _Claims:
    """The claims of one kind, and the readings that make each."""

    def __init__(self) -> None:
        self.contexts: list[tuple[Context, ...]] = []
        self.features: list[np.ndarray] = []
        self.uses: list[tuple[int, int]] = []  # (claim, reading)

    def add(self, claim: Claim) -> int:
        self.contexts.append(contexts_of(claim))
        self.features.append(feature_values(claim))
        return len(self.features) - 1

    def block(self, offsets: np.ndarray) -> "_Block":
        contexts = sorted({context for each in self.contexts for context in each})
        in_context = _incidence([[(c, 1.0) for c in each] for each in self.contexts], contexts)
        sizes = np.array([len(each) for each in self.features])
        used, readings = np.array(self.uses).T
        within = np.arange(sizes[used].sum()) - np.repeat(
            np.cumsum(sizes[used]) - sizes[used], sizes[used]
        )
        rows = np.repeat(offsets[readings], sizes[used]) + within
        columns = np.repeat((np.cumsum(sizes) - sizes)[used], sizes[used]) + within
        spread_to = sparse.csr_array(
            (np.ones(len(rows), np.float32), (rows, columns)), (offsets[-1], sizes.sum())
        )
        return _Block(contexts, in_context, np.vstack(self.features), sizes, spread_to)


@dataclass(frozen=True)
class _Block:
    """The claims of one kind, as matrices."""

    contexts: list[Context]
    in_context: sparse.csr_array  # claims × contexts
    features: np.ndarray  # a row for each object of each claim
    sizes: np.ndarray  # objects of each claim
    spread_to: sparse.csr_array  # objects of readings × rows of `features`

    @property
    def size(self) -> int:
        return len(self.contexts) * self.features.shape[1]

    def named(self, weights: np.ndarray, vocabulary: Vocabulary) -> dict[Context, dict[str, float]]:
        """A small weight is left out, unless a default would then take its place."""
        names = feature_names(vocabulary, self.contexts[0].kind)
        rows = weights.reshape(len(self.contexts), -1).tolist()
        return {
            context: {
                name: weight
                for at, (name, weight) in enumerate(zip(names, row, strict=True))
                if abs(weight) > _LEAST_WEIGHT
                or (context.condition in MODES and at < len(FEATURES))
            }
            for context, row in zip(self.contexts, rows, strict=True)
        }

    def spreads(self, repeats: float) -> np.ndarray:
        pairs = [_WORD_SPREADS if c.is_of_word else _SHARED_SPREADS for c in self.contexts]
        widths = [len(FEATURES), self.features.shape[1] - len(FEATURES)]
        return np.repeat(np.array(pairs) / [1, repeats], widths, axis=1)

    def curvature(self) -> np.ndarray:
        """Roughly, of the loss in each weight. It sets the optimiser's step in that weight."""
        return self.in_context.T @ (self._by_claim(self.features**2) / self.sizes[:, None])

    def scores(self, change: np.ndarray) -> np.ndarray:
        weights = (self.in_context @ change.reshape(len(self.contexts), -1)).astype(np.float32)
        return self.spread_to @ np.einsum(
            "ij,ij->i", self.features, np.repeat(weights, self.sizes, axis=0)
        )

    def gradient(self, slopes: np.ndarray) -> np.ndarray:
        rows = slopes.astype(np.float32) @ self.spread_to
        return (self.in_context.T @ self._by_claim(self.features, rows)).ravel()

    def _by_claim(self, values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        weights = np.ones(len(values), np.float32) if weights is None else weights
        starts = np.append(0, np.cumsum(self.sizes))
        return sparse.csr_array((weights, np.arange(len(values)), starts)) @ values


def _incidence(
    rows: Sequence[Iterable[tuple[Hashable, float]]], columns: Sequence[Hashable]
) -> sparse.csr_array:
    """A matrix from each row's (column, value) pairs."""
    index = {name: number for number, name in enumerate(columns)}
    cells = [(at, index[name], value) for at, row in enumerate(rows) for name, value in row]
    at, column, values = np.array(cells, float).reshape(-1, 3).T
    return sparse.csr_array((values, (at.astype(int), column.astype(int))), (len(rows), len(index)))
