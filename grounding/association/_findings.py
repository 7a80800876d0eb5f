"""Which group each word is about: the tests of all words and groups, and the choice among them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grounding.association._attributes import AttributeStudy
from grounding.association._cells import CellField, cell_field
from grounding.association._corpus import Corpus
from grounding.association._relations import RelationStudy
from grounding.association._significance import (
    FALSE_DISCOVERY_RATE,
    TestResult,
    adjusted,
    explainer,
)
from grounding.association._table import Association
from grounding.meaning import Domain

Study = AttributeStudy | RelationStudy

LEAST_COUNT = 2  # utterances; one alone can show nothing
_LEAST_GAIN = 0.02  # bits a use; a smaller association, however certain, is no meaning
_TELLING_BITS = 0.1  # of mutual information, which make up for no gain
_FIRM_P, _GAIN_PER_DECADE = 1.5e-4, 0.55  # a p-value at no gain; bits that allow ten times it
_TELLING_GAIN = 0.7  # bits a use
# A group that mostly repeats others has to beat them by this factor or these bits.
_REDUNDANT_FACTOR, _REDUNDANT_MARGIN = 4.0, 0.6
_RARE = 15  # utterances up to which a word may be given a meaning on trial
_TRIAL_Q, _TRIAL_GAIN = 0.25, 0.1  # what a commoner word needs instead; the gain in bits a use
_TRIAL_BITS = 2.0  # that its uses must predict of each other
_BOUND = 0.25  # the bond from which a relation word keeps its neighbour, as in "left of"
_FUSED = 0.8  # the bond from which any words are one


@dataclass(frozen=True)
class Findings:
    corpus: Corpus
    studies: Mapping[str, Study]
    tests: Mapping[str, TestResult]

    @cached_property
    def q(self) -> dict[str, np.ndarray]:
        """Adjusted over all words and groups together."""
        if not self.tests:
            return {}
        p = np.array([test.p for test in self.tests.values()])
        tested = np.array([test.permutations > 0 for test in self.tests.values()])
        q = np.ones(p.shape)
        q[tested] = adjusted(p[tested])
        return dict(zip(self.tests, q, strict=True))

    def is_significant(self, word: int, group: str) -> bool:
        return group in self.q and bool(self.q[group][word] <= FALSE_DISCOVERY_RATE)

    def field(self, word: int, group: str) -> CellField:
        if (word, group) not in self._fields:
            self._fields[word, group] = cell_field(self.studies[group].rows, word)
        return self._fields[word, group]

    def strength(self, word: int, group: str) -> float:
        """In bits. A word that names the landmark as often as the target gains little on the
        target, but its absence is telling, and the mutual information counts that."""
        return max(self.field(word, group).gain, float(self.tests[group].excess[word]))

    def best(self, word: int, *, pairwise: bool | None = None) -> str | None:
        """The best predictor among the groups that are significant in the word's own right."""
        if self.corpus.grammar.classes_of(self.corpus.entries[word]):
            return None
        merits = {
            group: _merit(study.domain, self.field(word, group).gain)
            for group, study in self.studies.items()
            if pairwise in (None, isinstance(study, RelationStudy))
            and self.is_significant(word, group)
            and self._is_firm(word, group)
            and self.explainer(word, group) is None
        }
        return max(merits, key=merits.__getitem__, default=None)

    def _is_firm(self, word: int, group: str) -> bool:
        """False-discovery control lets about one filler a run through. Such a word predicts little
        of unseen rows, so the less a word predicts, the surer its test must be."""
        gain = self.field(word, group).gain
        family = sum(np.count_nonzero(test.permutations) for test in self.tests.values())
        allowed = max(_FIRM_P, FALSE_DISCOVERY_RATE / family) * 10 ** (gain / _GAIN_PER_DECADE)
        is_strong = gain > _LEAST_GAIN or self.strength(word, group) > _TELLING_BITS
        return bool(is_strong and self.tests[group].tail[word] <= allowed)

    def on_trial(self, word: int) -> str | None:
        """The likeliest group of a word that was said of known targets, but too rarely to pass the
        test. Its meaning is used as far as the learned weights come to trust it."""
        holders = self.corpus.holders[word][:_RARE]
        if sum(self.corpus.examples[n].target is not None for n in holders) < LEAST_COUNT:
            return None
        merits = {}
        for group, study in self.studies.items():
            if not isinstance(study, AttributeStudy) or not self.tests[group].permutations[word]:
                continue
            if self.corpus.counts[word] <= _RARE:
                found = self.field(word, group)
                merits[group] = _merit(study.domain, found.gain_by_use) * found.uses
            elif self.q[group][word] <= _TRIAL_Q and self.explainer(word, group) is None:
                found = self.field(word, group)
                merits[group] = (
                    _merit(study.domain, found.gain) * found.uses * (found.gain > _TRIAL_GAIN)
                )
        best = max(merits, key=merits.__getitem__, default=None)
        return best if best and merits[best] > _TRIAL_BITS else None

    def explainer(self, word: int, group: str) -> int | None:
        if (word, group) not in self._explainers:
            entries, bits = self.corpus.entries, self.tests[group].bits
            singles = len(entries) - len(self.corpus.units)
            rivals = np.flatnonzero(self.q[group][:singles] <= FALSE_DISCOVERY_RATE)
            classes_of = self.corpus.grammar.classes_of
            rivals = rivals[[not classes_of(entries[rival]) for rival in rivals]]
            parts = [self.corpus.index[part] for part in entries[word].split()]
            ahead = (bits[rivals] > bits[word]) | ((bits[rivals] == bits[word]) & (rivals < word))
            stronger = rivals[ahead & ~np.isin(rivals, parts)]
            found = explainer(self.studies[group].rows, word, stronger)
            # A word that tells as much as its companion can stand in for it.
            if found is not None and isinstance(self.studies[group], AttributeStudy):
                gains = [self.field(each, group).gain for each in (word, found)]
                found = None if gains[0] > max(_TELLING_GAIN, 0.6 * gains[1]) else found
            self._explainers[word, group] = found
        return self._explainers[word, group]

    def is_unit(self, entry: str) -> bool:
        """Whether a run of words has a meaning as a whole."""
        group = self.best(self.corpus.index[entry])
        if group is None:
            return False
        bond, words = self.corpus.units[entry], entry.split()
        parts = [self.corpus.index[word] for word in words]
        classes = [self.corpus.grammar.classes_of(word) for word in words]
        if not isinstance(self.studies[group], RelationStudy):
            if any(classes) or not self.corpus.fillers.isdisjoint(words):
                return False
            is_color = self.studies[group].domain.role == "color"
            return bond >= _FUSED or (is_color and all(self.best(p) == group for p in parts))
        if any(classes):  # "left of", "in front of"
            opens = len(words) == 2 or "place" in classes[0]
            return opens and not classes[-2] and "link" in classes[-1]
        heads = [part for part in parts if self.best(part, pairwise=True) == group]
        if heads != parts[-2:-1]:
            return bond >= _FUSED
        return bond >= _BOUND or all(self.is_significant(part, group) for part in parts)

    @cached_property
    def kept(self) -> list[int]:
        """The stems, and the units that mean something."""
        units = self.corpus.units
        return [n for n, e in enumerate(self.corpus.entries) if e not in units or self.is_unit(e)]

    def associations(self) -> dict[str, Association]:
        """A row for each word as it was said, and for each unit."""
        corpus = self.corpus
        units = [corpus.entries[n] for n in self.kept if corpus.entries[n] in corpus.units]
        listed = [(form, corpus.index[corpus.stem_of[form]], n) for form, n in corpus.forms.items()]
        listed += [
            (unit, corpus.index[unit], int(corpus.counts[corpus.index[unit]])) for unit in units
        ]
        listed.sort(key=lambda each: (-each[2], each[0]))
        return {form: self._association(form, word, count) for form, word, count in listed}

    def _association(self, form: str, word: int, count: int) -> Association:
        group = self.best(word)
        found = (
            self.explainer(word, g)
            for g in self.tests
            if not group and self.is_significant(word, g)
        )
        because = next((self.corpus.entries[other] for other in found if other is not None), None)
        return Association(
            form,
            count,
            group,
            p={name: float(f"{test.p[word]:.3g}") for name, test in self.tests.items()},
            q={name: float(f"{q[word]:.3g}") for name, q in self.q.items()},
            mi={name: float(f"{test.bits[word]:.3g}") for name, test in self.tests.items()},
            explained_by=because,
        )

    @cached_property
    def _fields(self) -> dict[tuple[int, str], CellField]:
        return {}

    @cached_property
    def _explainers(self) -> dict[tuple[int, str], int | None]:
        return {}


def _merit(domain: Domain, gain: float) -> float:
    return max(gain / _REDUNDANT_FACTOR, gain - _REDUNDANT_MARGIN) if domain.is_redundant else gain
