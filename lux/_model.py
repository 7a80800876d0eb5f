"""A colour lexicon: what descriptions are true of a colour, and which a speaker would say."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lux._boxes import Boxes
from lux._colors import DIMENSIONS, as_rgb, checked_text, rgb_to_hsv
from lux._composition import Composer
from lux._context import distinction, including
from lux._errors import InputError
from lux._files import as_path
from lux._parameters import Parameters, write_parameters
from lux._tables import CurveTables
from lux._vocabulary import Phrase, Vocabulary

_BLOCK = 4096  # colours converted at a time, which bounds memory
_ROWS = 128  # colours whose rows of applicabilities stay in the processor's cache together
# The power of availability in choosing a description. At 1 a common word wins even where it
# barely distinguishes; at 0 the choice is as likely "hospital green" as "green".
_PLAINNESS = 0.2
_CONVERGED = 1.2  # the customary bound on the Gelman-Rubin statistic


class _Meanings:
    """What is derived from the parameters on first use, and shared by every conversation."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self.box = lru_cache(maxsize=4096)(self._box)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._parameters.labels)

    @cached_property
    def applicabilities(self) -> Callable[[np.ndarray], np.ndarray]:
        return (self._parameters.network or CurveTables(self._parameters.boxes)).applicabilities

    @cached_property
    def _composer(self) -> Composer:
        return Composer(self._parameters.boxes, self.vocabulary.derivations())

    def _box(self, phrase: Phrase) -> Boxes:
        if phrase.steps:
            return self._composer.compose(phrase)
        return self._parameters.boxes[[phrase.head]]


class ColorModel:
    """Colour descriptions and their meanings. Immutable; get one from `lux.load` or `lux.fit`.

    Colours are N×3 arrays of r, g and b from 0 to 255. Other leading shapes, such as an image's,
    are kept in the result.
    """

    def __init__(self, parameters: Parameters) -> None:
        parameters.availability.flags.writeable = False
        self._parameters = parameters
        self._meanings = _Meanings(parameters)
        self._heard: Mapping[Phrase, Boxes] = {}

    def __repr__(self) -> str:
        return f"<ColorModel of {len(self.labels)} labels>"

    def __reduce__(self) -> tuple[Any, ...]:
        return ColorModel, (self._parameters,), {"_heard": self._heard}

    @property
    def labels(self) -> tuple[str, ...]:
        """The descriptions that were fitted, in the order of every result's columns."""
        return self._parameters.labels

    @property
    def availability(self) -> np.ndarray:
        """How often each label is said when it is true."""
        return self._parameters.availability

    @property
    def parameter_count(self) -> int:
        """The number of fitted values that the speaker uses."""
        network = self._parameters.network
        meanings = sum(layer.size for layer in network.layers) if network else 18 * len(self.labels)
        return meanings + len(self.labels)

    @property
    def unconverged(self) -> dict[str, float]:
        """Labels whose chains disagreed in the paper's fit, with their Gelman-Rubin statistic."""
        r_hat = self._parameters.r_hat
        if r_hat is None:
            return {}
        return {
            self.labels[k]: float(r_hat[k]) for k in np.argsort(-r_hat) if r_hat[k] > _CONVERGED
        }

    def thresholds(self, description: str) -> dict[str, dict[str, dict[str, float]]]:
        """The description's box, as `[dimension]["lower" or "upper"]["edge", "shape" or "scale"]`.

        The paper's fit adds each one's posterior deviation: "edge_sd", "shape_sd", "scale_sd".
        """
        phrase = self._phrase(description)
        box, spreads = self._box(phrase), self._parameters.spreads
        names = ["edge", "shape", "scale"]
        values = np.stack([box.edges[0], box.shapes[0], box.scales[0]], axis=2)
        if spreads is not None and not phrase.steps and phrase not in self._heard:
            names += [f"{name}_sd" for name in names]
            values = np.concatenate([values, spreads[phrase.head]], axis=2)
        return {
            dimension: {
                "lower": dict(zip(names, lower, strict=True)),
                "upper": dict(zip(names, upper, strict=True)),
            }
            for dimension, (lower, upper) in zip(DIMENSIONS, values.tolist(), strict=True)
        }

    def knows(self, description: str) -> bool:
        """Whether this is a label, another spelling of one, or composed of labels and modifiers."""
        return self._meanings.vocabulary.parse(checked_text(description)) is not None

    def applicability(self, description: str, rgb: ArrayLike) -> np.ndarray:
        """The probability that the description is true of each colour. Choose referents by it."""
        phrase = self._phrase(description)
        return _map_colors(lambda hsv: self._applicability(phrase, hsv), rgb, (), _BLOCK, float)

    def applicabilities(self, rgb: ArrayLike) -> np.ndarray:
        """The probability that each label is true of each colour: N × labels, float32."""
        return _map_colors(self._applicabilities, rgb, (len(self.labels),), _ROWS, np.float32)

    def posterior(self, rgb: ArrayLike) -> np.ndarray:
        """The probability that a speaker says each label of each colour. Rows sum to 1."""
        availability = self.availability.astype(np.float32)

        def speak(hsv: np.ndarray) -> np.ndarray:
            weights = self._applicabilities(hsv)
            weights += np.float32(self._parameters.floor)
            weights *= availability
            weights *= 1 / weights.sum(axis=1, keepdims=True)
            return weights

        return _map_colors(speak, rgb, (len(self.labels),), _ROWS, np.float32)

    def names(
        self, rgb: ArrayLike, count: int = 5, *, crude: bool = False
    ) -> list[tuple[str, float]]:
        """One colour's likeliest labels and their posterior; crude ones only if asked for."""
        if not isinstance(count, int | np.integer):
            raise InputError(f"count must be a whole number, not {count!r}")
        posterior = self.posterior(_one_color(rgb))[0]
        ranked = np.argsort(-posterior, kind="stable")
        ranked = ranked[self._sayable(crude)[ranked]][:count]
        return [(self.labels[label], float(posterior[label])) for label in ranked]

    def describe(
        self, target_rgb: ArrayLike, other_rgbs: ArrayLike = (), *, crude: bool = False
    ) -> str:
        """A plain label whose thresholds are likely to include the target and exclude the others.

        Others of the very same colour cannot be excluded, and are ignored.
        """
        target, others = _one_color(target_rgb), as_rgb(other_rgbs).reshape(-1, 3)
        others = np.unique(others[(others != target).any(axis=1)], axis=0)
        if len(others) == 0:
            return self.names(target, 1, crude=crude)[0][0]
        target_hsv, others_hsv = rgb_to_hsv(target)[0], rgb_to_hsv(others)
        success = distinction(self._parameters.boxes, target_hsv, others_hsv)
        for phrase, box in self._heard.items():
            if not phrase.steps:
                success[phrase.head] = distinction(box, target_hsv, others_hsv)[0]
        score = np.where(self._sayable(crude), success * self.availability**_PLAINNESS, -1)
        return self.labels[int(score.argmax())]

    def heard(self, description: str, rgb: ArrayLike) -> "ColorModel":
        """A model in which the description's thresholds have moved to include these colours."""
        phrase = self._phrase(description)
        box = self._box(phrase)
        for hsv in rgb_to_hsv(as_rgb(rgb).reshape(-1, 3)):
            box = including(box, hsv)
        adapted = ColorModel(self._parameters)
        adapted._meanings, adapted._heard = self._meanings, {**self._heard, phrase: box}
        return adapted

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model, without what `heard` has changed, to an .npz file."""
        write_parameters(self._parameters, as_path(path, InputError))

    def _phrase(self, description: str) -> Phrase:
        phrase = self._meanings.vocabulary.parse(checked_text(description))
        if phrase is None:
            raise InputError(f"{description!r} is not a colour description that this model knows")
        return phrase

    def _box(self, phrase: Phrase) -> Boxes:
        return self._heard.get(phrase) or self._meanings.box(phrase)

    def _sayable(self, crude: bool) -> np.ndarray:
        polite = np.array(self._meanings.vocabulary.sayable)
        return polite | (crude or not polite.any())

    def _applicability(self, phrase: Phrase, hsv: np.ndarray) -> np.ndarray:
        network = self._parameters.network
        if network is None or phrase.steps:
            return self._box(phrase).applicability(hsv)[:, 0]
        fitted = network.applicabilities(hsv, slice(phrase.head, phrase.head + 1))[:, 0]
        if phrase not in self._heard:
            return fitted
        # The network has no thresholds. It gives up the same share of its doubt as the box did.
        before = self._meanings.box(phrase).applicability(hsv)[:, 0]
        gain = np.maximum(self._heard[phrase].applicability(hsv)[:, 0] - before, 0)
        return fitted + (1 - fitted) * gain / np.maximum(1 - before, 1e-9)

    def _applicabilities(self, hsv: np.ndarray) -> np.ndarray:
        result = self._meanings.applicabilities(hsv)
        for phrase in self._heard:
            if not phrase.steps:
                result[:, phrase.head] = self._applicability(phrase, hsv)
        return result


def _one_color(rgb: ArrayLike) -> np.ndarray:
    colors = as_rgb(rgb).reshape(-1, 3)
    if len(colors) != 1:
        raise InputError(f"expected one colour, not {len(colors)}")
    return colors


def _map_colors(
    function: Callable[[np.ndarray], np.ndarray],
    rgb: ArrayLike,
    each: tuple[int, ...],
    rows: int,
    dtype: type,
) -> np.ndarray:
    """Apply a function of HSV to `rows` colours at a time. It gives the shape `each` a colour."""
    colors = as_rgb(rgb)
    flat = colors.reshape(-1, 3)
    result: np.ndarray = np.empty((len(flat), *each), dtype)
    for block in range(0, len(flat), _BLOCK):
        hsv = rgb_to_hsv(flat[block : block + _BLOCK])
        for start in range(0, len(hsv), rows):
            result[block + start : block + start + rows] = function(hsv[start : start + rows])
    return result.reshape(colors.shape[:-1] + each)
