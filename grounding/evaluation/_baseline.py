"""Words-as-classifiers (Kennington and Schlangen 2015): one logistic regression a word."""

from __future__ import annotations

import colorsys
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, log_expit, softmax

from grounding._example import Example, Listener

if TYPE_CHECKING:
    from sensors import Scene, SceneObject

Floats = NDArray[np.float64]

# The baseline's best setting on the public corpora.
INVERSE_PENALTY = 0.1  # C, of an L1 penalty
FEWEST_USES = 3


class _Ranked(NamedTuple):
    id: str
    probability: float


@dataclass(frozen=True, slots=True)
class _Answer:
    status: str
    ranking: list[_Ranked]
    unknown: list[str]
    words: list[str]
    reading: str = ""


@dataclass(frozen=True)
class WordsAsClassifiers:
    """Learns from targets only, and multiplies the words' probabilities over the utterance."""

    columns: list[tuple[str, int]]
    mean: Floats
    spread: Floats
    weights: dict[str, Floats]

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> WordsAsClassifiers:
        """For each word, tell the targets of its utterances from the rest of their scenes."""
        taught = [example for example in examples if example.target is not None]
        scenes = {id(example.scene): example.scene for example in taught}
        measured = [_features(thing, scene) for scene in scenes.values() for thing in scene.objects]
        columns = sorted({key for row in measured for key in row})
        if not columns:
            return cls([], np.zeros(0), np.ones(0), {})
        raw = _matrix(measured, columns)
        spread = np.nanstd(raw, axis=0)
        model = cls(columns, np.nanmean(raw, axis=0), np.where(spread > 1e-9, spread, 1), {})

        ends = np.cumsum([len(scene.objects) for scene in scenes.values()])
        rows = dict(zip(scenes, np.split(model._standardised(raw), ends[:-1]), strict=True))
        uses = defaultdict(list)
        for example in taught:
            for word in _words(example.text):
                uses[word].append(example)
        for word, heard in uses.items():
            if len(heard) >= FEWEST_USES:
                x = np.vstack([rows[id(each.scene)] for each in heard])
                y = np.hstack([np.arange(len(each.scene.objects)) == each.target for each in heard])
                model.weights[word] = lasso_logistic(x, y, INVERSE_PENALTY)
        return model

    def resolve(
        self,
        scene: Scene,
        text: str,
        *,
        listener: Listener = "beside",
        narrowing: _Answer | None = None,
        after: _Answer | None = None,  # it knows no pronouns
    ) -> _Answer:
        words = [*(narrowing.words if narrowing else ()), *_words(text)]
        unknown = [word for word in words if word not in self.weights]
        if not scene.objects:
            return _Answer("none", [], unknown, words)
        x = self._standardised(_matrix([_features(o, scene) for o in scene.objects], self.columns))
        known = [self.weights[word] for word in words if word in self.weights]
        chances = softmax(log_expit(x @ np.reshape(known, (-1, x.shape[1])).T).sum(axis=1))
        order = np.argsort(-chances, kind="stable")
        ranking = [_Ranked(scene.objects[i].id, float(chances[i])) for i in order]
        return _Answer("ok" if chances.max() > 0.5 else "ambiguous", ranking, unknown, words)

    def _standardised(self, raw: Floats) -> Floats:
        """With a column of ones for the intercept. A missing value is the mean."""
        return np.column_stack([np.nan_to_num((raw - self.mean) / self.spread), np.ones(len(raw))])


def lasso_logistic(x: Floats, y: NDArray[np.bool_], inverse_penalty: float) -> Floats:
    """Minimise |w|₁ + C Σ log(1 + exp(−y x·w)), y = ±1. The last weight, the intercept, is free."""
    signed = x * np.where(y, 1.0, -1.0)[:, None]
    size = x.shape[1]
    penalty = np.tile(np.arange(size) < size - 1, 2).astype(float)

    def loss(parts: Floats) -> tuple[float, Floats]:
        # w is the difference of two non-negative vectors, which makes the penalty smooth.
        margins = signed @ (parts[:size] - parts[size:])
        slope = -inverse_penalty * expit(-margins) @ signed
        misfit = -inverse_penalty * log_expit(margins).sum()
        return penalty @ parts + misfit, penalty + np.concatenate([slope, -slope])

    bounds = [(0, None)] * (2 * size)
    parts = minimize(loss, np.zeros(2 * size), jac=True, method="L-BFGS-B", bounds=bounds).x
    return parts[:size] - parts[size:]


def _words(text: str) -> list[str]:
    """Each word once: saying it again is no new evidence."""
    return list(dict.fromkeys(re.findall(r"\w+", text.lower())))


def _features(thing: SceneObject, scene: Scene) -> dict[tuple[str, int], float]:
    vectors: dict[str, Sequence[float]] = {f"extra {k}": v for k, v in (thing.extra or {}).items()}
    if thing.rgb is not None:
        hue, saturation, value = colorsys.rgb_to_hsv(*thing.rgb)
        angle = math.tau * hue
        vectors["color"] = (*thing.rgb, math.sin(angle), math.cos(angle), saturation, value)
    if thing.centroid is not None:
        vectors["position"] = thing.centroid
        if scene.size is not None:
            centre = scene.size[0] / 2, scene.size[1] / 2
            vectors["off centre"] = (math.dist(thing.centroid, centre),)
    if thing.area is not None:
        vectors["area"] = (thing.area,)
    if thing.box is not None:
        vectors["box"] = thing.box[2:]
    if thing.shape is not None:
        vectors["shape"] = thing.shape
    return {(name, i): value for name, vector in vectors.items() for i, value in enumerate(vector)}


def _matrix(rows: Sequence[dict[tuple[str, int], float]], columns: list[tuple[str, int]]) -> Floats:
    return np.array([[row.get(key, np.nan) for key in columns] for row in rows], float)
