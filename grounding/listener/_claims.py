"""Cues: the evidence that one word or link gives about each object, and its weight."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from grounding.meaning import COLOR, POSITION
from grounding.reference._phrases import Use

# A cue's first columns are log likelihood ratios; the rest are traits.
#   truth    the field, as said by a careful speaker
#   gist     the field, as said by a careless one
#   extreme  being first, or at the ordinal's place, among the objects that fit the other words
#   among    a region taken within those objects
_FLOORS = np.array([0.002, 0.1, 0.02, 0.03])
HEAD = len(_FLOORS)

# Kinds of cue that are no sensor group. No group can have these names, which hold a bar.
PERSON, BETWEEN, THAN, NUMBER = "|person", "|between", "|than", "|number"

_PLAIN = {
    COLOR: (0.9, 0.3, 0.0, 0.0),
    "area": (0.4, 0.5, 0.25, 0.0),
    "shape": (0.4, 0.6, 0.0, 0.0),
    POSITION: (0.2, 0.3, 0.2, 0.6),
    PERSON: (0.0, 0.0, 0.7, 0.6),
    NUMBER: (0.0, 0.7, 0.0, 0.0),
}
_PLAIN_ELSE = (0.8, 0.4, 0.0, 0.0)
_GRADED = {
    "most": (0.0, 0.1, 1.3, 0.1),
    "more": (0.0, 0.2, 0.9, 0.2),
    "less": (0.0, 0.1, 0.9, 0.0),
    "relatively": (0.0, 0.1, 0.3, 1.0),
    "ordinal": (0.0, 0.0, 1.3, 0.0),
}
_GRADED_COLOR = (0.25, 0.0, 0.5, 0.0)  # the bluest one is still rather blue
_RARITIES = (6, 25)  # uses under which words share a weight for being rare
_TURNS = 3  # meaningful words in each stretch of an utterance
_HEDGED = 0.7  # of the plain weights


class Cue(NamedTuple):
    """An object's score is its row of `features` times the defaults and the learned weights."""

    kind: str  # a sensor group, or one of the kinds above
    mode: str  # plain, ordinal or a degree, perhaps after "not"
    keys: tuple[str, ...]  # of the learned preferences that add up for it
    defaults: np.ndarray
    features: np.ndarray

    def scores(self, preferences: Mapping[str, np.ndarray]) -> np.ndarray:
        learned = [preferences[key] for key in self.keys if key in preferences]
        scores = self.features[:, :HEAD] @ self.defaults
        return scores + self.features @ sum(learned) if learned else scores


def make_cue(
    kind: str,
    uses: Sequence[Use],
    mode: str,
    chances: np.ndarray,
    usual: np.ndarray,
    traits: np.ndarray | None = None,
) -> Cue:
    """A cue from n×HEAD chances and the HEAD chances that an object has by luck."""
    head = np.log((chances + _FLOORS) / (usual + _FLOORS))
    if uses and uses[0].denied and kind not in (BETWEEN, THAN):
        head /= len(uses[0].denied)  # each of the words denied together brings the same cue
    keys = [f"{kind}|{mode}|"]
    if mode != "ordinal":  # the second from the left is not further left than the others
        keys += [f"{kind}||{key}" for use in uses for key in use.term.keys]
        keys += [f"{kind}|{mode}|{use.term.key}" for use in uses if mode != "plain"]
    if mode == "plain" and uses and (sense := uses[0].term.attribute) and not sense.colors:
        keys += [f"{kind}|under {count}|" for count in _RARITIES if 0 < sense.uses < count]
    if uses and uses[0].term.is_on_trial:
        keys.append(f"{kind}|on trial|")
    if uses and uses[0].turn >= _TURNS:  # what is said late may count for less
        keys.append(f"{kind}|late {min(uses[0].turn // _TURNS, 3)}|")
    features = head if traits is None else np.hstack([head, traits])
    return Cue(kind, mode, tuple(keys), _defaults(kind, mode), features.astype(np.float32))


def _defaults(kind: str, mode: str) -> np.ndarray:
    graded = mode.removeprefix("not ")
    if graded in _GRADED:
        return np.array(_GRADED_COLOR if kind == COLOR and mode != "ordinal" else _GRADED[graded])
    return np.array(_PLAIN.get(kind, _PLAIN_ELSE)) * (_HEDGED if graded == "hedge" else 1)
