"""The hypotheses about a taught word, taken one faction at a time, to see if they agree."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from grounding.listener._situation import Situation
from grounding.meaning import Aspect, Field, Hypothesis, Sense
from grounding.parsing import Term

_AGREED = 0.8  # the probability of the hypotheses that must bear a choice out
_APPLIES = 0.3  # the applicability from which a region around examples takes an object in


def disputed(
    situation: Situation, terms: Iterable[Term], bears_out: Callable[[Situation], bool]
) -> Term | None:
    """A term under too many of whose hypotheses a choice would be wrong."""
    for term in terms:
        for sense in (each for each in (term.attribute, term.relation) if each and each.hypotheses):
            agreed = against = 0.0
            for share, faction in _factions(situation, sense):
                if bears_out(_Assuming(situation, sense, faction)):
                    agreed += share
                else:
                    against += share
                if against > 1 - _AGREED:
                    return term
                if agreed >= _AGREED:
                    break
    return None


def _factions(situation: Situation, sense: Sense) -> Iterator[tuple[float, list[Hypothesis]]]:
    """The hypotheses that take in the same objects, with their probability; likeliest first.
    There are none if nearly all agree that the word applies somewhere, and where."""
    factions: dict[bytes, list[Hypothesis]] = {}
    for hypothesis in sense.hypotheses:
        extension = situation.product(hypothesis.fields) > _APPLIES
        factions.setdefault(extension.tobytes() if extension.any() else b"", []).append(hypothesis)
    shares = {key: sum(each.probability for each in held) for key, held in factions.items()}
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    if shares[ranked[0]] < (1 + _AGREED) / 2 or not ranked[0]:
        yield from ((shares[key], factions[key]) for key in ranked)


class _Assuming(Situation):
    """A situation in which one faction is right about a sense."""

    def __init__(self, whole: Situation, sense: Sense, faction: list[Hypothesis]) -> None:
        super().__init__(whole.vocabulary, whole.view, whole.listener)
        self._sense, self._faction = sense, Sense.of(faction).hypotheses
        known = whole._known.items()
        self._known = {k: v for k, v in known if not (isinstance(k, tuple) and sense in k)}

    def mixture(self, sense: Sense) -> Sequence[Hypothesis]:
        return self._faction if sense is self._sense else super().mixture(sense)

    def product(self, fields: tuple[Field, ...], aspect: Aspect = "") -> np.ndarray:
        applies = super().product(fields, aspect)
        is_drawn = any(
            field.prototype and field.is_blank and not field.is_denied for field in fields
        )
        return applies * (applies > _APPLIES) if is_drawn else applies
