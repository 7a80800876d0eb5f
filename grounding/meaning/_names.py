"""Names: nouns that a scene itself can judge, by a detector's labels or by its objects' pictures.

They need no training, and are never stored in a lexicon.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.special import expit, logit

from grounding._words import words_of
from grounding.meaning._built_in import COLOR
from grounding.meaning._colors import color_log_odds
from grounding.meaning._domain import Domain
from grounding.meaning._field import Field
from grounding.meaning._sense import Sense
from grounding.meaning._space import Space
from grounding.meaning._view import View
from sensors import Scene, SceneObject, SensorGroup, things

_SURE, _LIKELY, _UNLIKELY = 6.0, 0.0, -9.0  # log odds by a label: it, a more general one, another
# From a noun's log odds against all the listed ones to the log odds that it applies. With hundreds
# of rivals, a thing's own name often has a twentieth of the vote. Chosen by benchmarks/things.py.
PRESENT = -3.4  # under this, nothing is so called
_ABOVE_PRESENT = (-30.0, 0.0, 0.2, 2.0, 6.0)
_APPLIES = (-10.0, -4.5, 0.5, 3.0, 6.0)
# Beside an object that fits well, one that fits far worse is not called so.
_FITS_WELL, _FAR_WORSE, _STEEPNESS = 0.0, 1.0, 1.5
# A block has little to be known by, so the model takes many for erasers and magnets. It is as
# good a block as any if it passes this lower threshold.
_BLOCKS, _PLAIN_PRESENT = ("block", "cube", "brick"), -5.4
_SEEN, _MOST = 0.88, 0.99  # the picture's part in a colour word's applicability, and the whole
_OFTEN = 100.0  # uses, so that a speaker prefers such a word to LUX's other descriptions


def _is_nameable(thing: SceneObject) -> float | None:
    return None if thing.label is None and thing.appearance is None else 0.0


NAME = Domain(
    SensorGroup.from_function("name", _is_nameable),
    ("value",),
    lambda view, values: values,
    kind="nominal",
    role="noun",
)
NAME_SPACE = Space(NAME, np.zeros(1), np.ones(1), np.empty((0, 1)))


@dataclass(frozen=True)
class Names:
    """What one kind of scene can be asked."""

    labels: frozenset[str]
    knows_english: bool  # and so the listed nouns, and what is a kind of what
    sees: bool  # whether any noun can be scored against the objects' pictures

    @classmethod
    def of(cls, scene: Scene, *, knows_english: bool) -> "Names | None":
        labels = frozenset(filter(None, map(_label, scene.objects)))
        sees = knows_english and things.can_name(scene)
        return cls(labels, knows_english, sees) if labels or sees else None

    def is_listed(self, noun: str) -> bool:
        """Whether it is known to be a noun."""
        return noun in self._of_labels or (self.knows_english and noun in things.nouns().index)

    def can_judge(self, noun: str) -> bool:
        """Whether it says more of these scenes as a name than as a shape or a colour would. The
        label "block" does not tell a cube from a ball."""
        if self.sees or noun in self._of_labels:
            return True
        odds = [self._by_label(label, noun) for label in self.labels]
        return _SURE in odds or (_LIKELY not in odds and all(map(self._entry, self.labels)))

    def sense(self, noun: str) -> Sense:
        return Sense((Field(NAME, judge=partial(self._log_odds, noun)),), uses=1.0, order=1.0)

    def colors(self, model: Any) -> dict[str, Sense]:
        """The basic colour words, judged by the objects' pictures as well as by LUX's `model`."""
        senses = {
            color: Sense((Field(COLOR, judge=partial(_color, model, color)),), _OFTEN)
            for color in (things.COLORS if self.sees else ())
        }
        return senses and {**senses, "gray": senses["grey"]}

    def in_view(self, scene: Scene) -> list[dict[str, Sense]]:
        """What a speaker would call each object, the best name first."""
        seen = things.names(scene) if self.sees else [[]] * len(scene.objects)
        called = (
            filter(None, [_label(each), *names])
            for each, names in zip(scene.objects, seen, strict=True)
        )
        return [{name: self.sense(name.lower()) for name in names} for names in called]

    @cached_property
    def _of_labels(self) -> frozenset[str]:
        return frozenset(name for label in self.labels for name in self._endings(label))

    def _endings(self, label: str) -> Iterator[str]:
        """A "sports ball" is a ball."""
        words = label.split()
        yield from (" ".join(words[at:]) for at in range(len(words) if self.knows_english else 1))

    def _entry(self, label: str) -> str | None:
        listed = things.nouns().index if self.knows_english else {}
        return next((name for name in self._endings(label) if name in listed), None)

    def _by_label(self, label: str, noun: str) -> float:
        if noun in self._endings(label):
            return _SURE
        listed, entry = things.nouns(), self._entry(label)
        if entry is None or noun not in listed.index:
            return _UNLIKELY
        if listed.kinds_of(noun)[listed.index[entry]]:
            return _SURE
        # Detectors have few classes, and call a mug "cup".
        is_general = entry == label and listed.kinds_of(entry)[listed.index[noun]]
        return _LIKELY if is_general else _UNLIKELY

    def _log_odds(self, noun: str, view: View) -> np.ndarray:
        labels = [_label(each) for each in view.scene.objects]
        odds = np.array([self._by_label(label, noun) if label else -np.inf for label in labels])
        if odds.max() == _SURE:
            odds[odds == _LIKELY] = _UNLIKELY
        if self.sees:
            seen = things.log_odds(view.scene, "block" if noun in _BLOCKS else noun)
            odds = np.fmax(odds, _calibrated(seen, is_plain=noun in _BLOCKS))
        return np.maximum(odds, _APPLIES[0])


def _calibrated(odds: np.ndarray, *, is_plain: bool) -> np.ndarray:
    if is_plain:
        return np.interp(odds - _PLAIN_PRESENT, _ABOVE_PRESENT, _APPLIES)
    behind = min(np.nanmax(odds), _FITS_WELL) - odds
    applies = np.interp(odds - PRESENT, _ABOVE_PRESENT, _APPLIES)
    beside_best = np.maximum(_STEEPNESS * (_FAR_WORSE - behind), _APPLIES[1])
    return np.minimum(applies, beside_best)


def _color(model: Any, color: str, view: View) -> np.ndarray:
    measured = expit(color_log_odds(model, {color: 1.0}, view.rgb))
    shares = things.color_shares(view.scene)
    seen = shares[color] / np.max(list(shares.values()), axis=0)
    both = np.where(np.isnan(seen), measured, _SEEN * seen + (_MOST - _SEEN) * measured)
    return logit(both.clip(1e-4))


def _label(thing: SceneObject) -> str | None:
    """In the form of an utterance's words: "Cell_Phone" is "cell phone"."""
    return None if thing.label is None else " ".join(words_of(thing.label))
