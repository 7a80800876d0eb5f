"""Which group each word is about: the tests of all words and groups, and the choice among them."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np

from grounding.association._alignment import names_target, target_chances
from grounding.association._attributes import AttributeEvidence
from grounding.association._cell_field import CellField, cell_field
from grounding.association._companions import Companions
from grounding.association._corpus import Corpus
from grounding.association._equations import q_values
from grounding.association._referents import Referents
from grounding.association._relations import RelationEvidence
from grounding.association._significance import FALSE_DISCOVERY_RATE, TestResult, permutation_tests
from grounding.association._table import Association
from grounding.meaning import Domain

Evidence = AttributeEvidence | RelationEvidence
F = TypeVar("F", bound=Callable[..., Any])

LEAST_COUNT = 2  # utterances; one alone can show nothing
_LEAST_GAIN = 0.02  # bits a use; a smaller association, however certain, is no meaning
_TELLING_BITS = 0.1  # of mutual information, which make up for no gain
_FIRM_P, _GAIN_PER_DECADE = 1.5e-4, 0.55  # a p-value at no gain; bits that allow ten times it
_TELLING_GAIN, _STAND_IN = 0.7, 0.6  # bits a use, and share of a companion's, to stand in for it
_FRAME = 0.9  # the share of utterances from which a word is part of the speaker's sentence frame
_FURTHER_GAIN = 0.4  # bits a use that a second group must predict: one object in four ruled out
_INDEPENDENT = 0.75  # the share of those that must be left once the first group is known
# A group that mostly repeats others has to beat them by this factor or these bits.
_REDUNDANT_FACTOR, _REDUNDANT_MARGIN = 4.0, 0.6
_RARE = 15  # utterances up to which a word may be given a meaning on trial
_TRIAL_Q, _TRIAL_GAIN = 0.25, 0.1  # what a commoner word needs instead; the gain in bits a use
_TRIAL_UNNAMED = 0.3  # the share of its targets that must still want a name
_TRIAL_BITS = 2.0  # that its uses must predict of each other
_BOUND = 0.25  # the bond from which a relation word keeps its neighbour, as in "left of"
_FUSED = 0.8  # the bond from which any words are one


def _cached(method: F) -> F:
    """Like functools.cache, but the results live and die with the instance."""

    @wraps(method)
    def cached(self: Any, *arguments: Hashable) -> Any:
        if (key := (method, *arguments)) not in self._results:
            self._results[key] = method(self, *arguments)
        return self._results[key]

    return cast(F, cached)


@dataclass(frozen=True)
class Findings:
    corpus: Corpus
    evidence: Mapping[str, Evidence]
    tests: Mapping[str, TestResult]

    def extended(
        self,
        evidence: Mapping[str, Evidence | None],
        *,
        groups: int,
        rng_for: Callable[[str], np.random.Generator],
        jobs: int = 1,
    ) -> "Findings":
        """With the tests of some more groups, of the `groups` that will be tested in all."""
        usable = {name: each for name, each in evidence.items() if each and len(each.rows.heard)}
        testable = self.corpus.counts >= LEAST_COUNT
        tests = permutation_tests(
            {name: each.rows for name, each in usable.items()},
            testable,
            family=int(testable.sum()) * groups,
            discoveries=sum(len(self._significant(g)) for g in self.tests if g not in usable),
            rng_for=rng_for,
            jobs=jobs,
        )
        return Findings(self.corpus, {**self.evidence, **usable}, {**self.tests, **tests})

    @cached_property
    def q(self) -> dict[str, np.ndarray]:
        """Adjusted over all words and groups together."""
        if not self.tests:
            return {}
        p = np.array([test.p for test in self.tests.values()])
        tested = np.array([test.permutations > 0 for test in self.tests.values()])
        q = np.ones(p.shape)
        q[tested] = q_values(p[tested])
        return dict(zip(self.tests, q, strict=True))

    def is_significant(self, word: int, group: str) -> bool:
        return group in self.q and bool(self.q[group][word] <= FALSE_DISCOVERY_RATE)

    @_cached
    def field(self, word: int, group: str) -> CellField:
        return cell_field(self.evidence[group].rows, word)

    def strength(self, word: int, group: str) -> float:
        """In bits. A word that names the landmark as often as the target gains little on the
        target, but its absence is telling, and the mutual information counts that."""
        return max(self.field(word, group).gain, float(self.tests[group].excess[word]))

    def best(self, word: int, *, pairwise: bool | None = None) -> str | None:
        """The best predictor among the groups that are significant in the word's own right."""
        fitting = (g for g in self._ranked(word) if pairwise in (None, self._domain(g).pairwise))
        return next(fitting, None)

    def further_groups(self, word: int, main: str) -> list[str]:
        """The other groups that a word is about: "carrot" is red as well as conical. Each must tell
        nearly as much of the referents once the groups before it are known as it does alone."""
        further: list[str] = []
        known = None
        for group in (main, *(each for each in self._ranked(word) if each != main)):
            evidence, field = self.evidence[group], self.field(word, group)
            if not isinstance(evidence, AttributeEvidence) or evidence.domain.role == "place":
                if known is None:
                    break
            elif known is None:
                known = evidence.at_objects(field)
            elif not evidence.domain.is_redundant and self._companion(word, group) is None:
                alone, added = (evidence.added_bits(word, field, each) for each in (None, known))
                optimism = max(alone - field.gain, 0)  # of a field judged on its own uses
                if added > max(_INDEPENDENT * alone, _FURTHER_GAIN + optimism):
                    further.append(group)
                    known = known * evidence.at_objects(field)
        return further

    def referents(self, word: int, group: str) -> Referents:
        """What the word was probably said of, before any sentence is parsed."""
        evidence, field = self.evidence[group], self.field(word, group)
        if evidence.domain.is_ordered or isinstance(evidence, RelationEvidence):
            return evidence.referents(word, field)
        first = self.corpus.index[self.corpus.entries[word].split()[0]]  # a unit goes as its words
        chances = self._target_chances(group).get(first, {})
        trust = np.array([chances.get(number, 1.0) for number in self.corpus.holders[word]])
        return evidence.referents(word, field, trust)

    @_cached
    def _target_chances(self, group: str) -> dict[int, dict[int, float]]:
        evidence = self.evidence[group]
        assert isinstance(evidence, AttributeEvidence)
        return target_chances(evidence, self._names(group))

    def _names(self, group: str) -> dict[int, CellField]:
        names = (n for n in self._significant(group) if self.best(n, pairwise=False) == group)
        return {name: self.field(name, group) for name in names}

    @cached_property
    def _unnamed(self) -> np.ndarray:
        """For each example, whether it has a target that no proven name accounts for."""
        unnamed = self.corpus.pointed[:, 0] >= 0
        for group, evidence in self.evidence.items():
            if isinstance(evidence, AttributeEvidence) and not evidence.domain.is_ordered:
                unnamed &= ~names_target(evidence, self._names(group))
        return unnamed

    @_cached
    def _ranked(self, word: int) -> list[str]:
        merits = {
            group: _merit(evidence.domain, self.field(word, group).gain)
            for group, evidence in self.evidence.items()
            if self.is_significant(word, group)
            and self._is_open(word, group)
            and self._is_firm(word, group)
            and self.explainer(word, group) is None
        }
        return sorted(merits, key=lambda group: -merits[group])

    def _is_open(self, word: int, group: str) -> bool:
        """A closed-class word has its meaning from the language, but a numeral may be a name."""
        entry = self.corpus.entries[word]
        is_name = entry.isdecimal() and not self._domain(group).is_ordered
        return is_name or not self.corpus.grammar.classes_of(entry)

    def _domain(self, group: str) -> Domain:
        return self.evidence[group].domain

    @_cached
    def _significant(self, group: str) -> list[int]:
        return np.flatnonzero(self.q[group] <= FALSE_DISCOVERY_RATE).tolist()

    @cached_property
    def _family(self) -> int:
        return sum(int(np.count_nonzero(test.permutations)) for test in self.tests.values())

    def _is_firm(self, word: int, group: str) -> bool:
        """False-discovery control lets about one filler a run through. Such a word predicts little
        of unseen rows, so the less a word predicts, the surer its test must be."""
        gain = self.field(word, group).gain
        allowed = max(_FIRM_P, FALSE_DISCOVERY_RATE / self._family) * 10 ** (
            gain / _GAIN_PER_DECADE
        )
        is_strong = gain > _LEAST_GAIN or self.strength(word, group) > _TELLING_BITS
        return bool(is_strong and self.tests[group].tail[word] <= allowed)

    def on_trial(self, word: int) -> str | None:
        """The likeliest group of a word that was said of known targets, but too rarely to pass the
        test. Its meaning is used as far as the learned weights come to trust it."""
        holders = self.corpus.holders[word][:_RARE]
        pointed = (self.corpus.pointed[holders, 0] >= 0).sum()
        if self._unnamed[holders].sum() < max(LEAST_COUNT, _TRIAL_UNNAMED * pointed):
            return None
        merits = {}
        for group, evidence in self.evidence.items():
            if (
                not isinstance(evidence, AttributeEvidence)
                or not self.tests[group].permutations[word]
            ):
                continue
            if self.is_significant(word, group) and self.explainer(word, group) is not None:
                return None
            if self.corpus.counts[word] <= _RARE:
                found = self.field(word, group)
                merits[group] = _merit(evidence.domain, found.gain_by_use) * found.uses
            elif self.q[group][word] <= _TRIAL_Q and self.explainer(word, group) is None:
                found = self.field(word, group)
                merits[group] = (
                    _merit(evidence.domain, found.gain) * found.uses * (found.gain > _TRIAL_GAIN)
                )
        best = max(merits, key=merits.__getitem__, default=None)
        return best if best and merits[best] > _TRIAL_BITS else None

    def explainer(self, word: int, group: str) -> int | None:
        """The word whose company accounts for this one's association. A word that tells as much as
        its companion, and is about as rare, can stand in for it, as "king" can for "burger"."""
        found = self._companion(word, group)
        if found is None or self._domain(group).pairwise:
            return found
        if (further := self.explainer(found, group)) is not None:
            return further
        own, other = (self.field(each, group) for each in (word, found))
        stands_in = own.gain > max(_TELLING_GAIN, _STAND_IN * other.gain)
        is_frame = (
            own.uses > other.uses and own.uses > _FRAME * self.evidence[group].rows.heard.sum()
        )
        return None if stands_in and not is_frame else found

    @_cached
    def _companion(self, word: int, group: str) -> int | None:
        corpus, bits = self.corpus, self.tests[group].bits
        parts = [corpus.index[part] for part in corpus.entries[word].split()]

        rivals = (each for each in self._rivals(group) if each not in parts)
        stronger = [each for each in rivals if (bits[each], word) > (bits[word], each)]
        return self._companions(group).explaining(word, stronger) if stronger else None

    @_cached
    def _rivals(self, group: str) -> list[int]:
        entries, units = self.corpus.entries, self.corpus.units
        significant = self._significant(group)
        return [n for n in significant if entries[n] not in units and self._is_open(n, group)]

    @_cached
    def _companions(self, group: str) -> Companions:
        words = np.flatnonzero(self.q[group] <= _TRIAL_Q).tolist()
        return Companions(self.evidence[group].rows, words)

    def is_unit(self, entry: str) -> bool:
        """Whether a run of words has a meaning as a whole."""
        group = self.best(self.corpus.index[entry])
        if group is None:
            return False
        bond, words = self.corpus.units[entry], entry.split()
        parts = [self.corpus.index[word] for word in words]
        classes = [self.corpus.grammar.classes_of(word) for word in words]
        if not isinstance(self.evidence[group], RelationEvidence):
            if any(classes) or not self.corpus.fillers.isdisjoint(words):
                return False
            is_color = self.evidence[group].domain.role == "color"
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
        starred = [] if group else [g for g in self.tests if self.is_significant(word, g)]
        found = (self.explainer(word, each) for each in starred)
        because = next((self.corpus.entries[other] for other in found if other is not None), None)
        reason = None
        if starred and not any(self._is_open(word, each) for each in starred):
            reason = "a closed-class word"
        elif starred:
            reason = f"explained by {because!r}" if because else "predicts too little"
        return Association(
            form,
            count,
            group,
            p={name: float(f"{test.p[word]:.3g}") for name, test in self.tests.items()},
            q={name: float(f"{q[word]:.3g}") for name, q in self.q.items()},
            mi={name: float(f"{test.bits[word]:.3g}") for name, test in self.tests.items()},
            explained_by=because,
            reason=reason,
        )

    @cached_property
    def _results(self) -> dict[Hashable, Any]:
        return {}


def _merit(domain: Domain, gain: float) -> float:
    return max(gain / _REDUNDANT_FACTOR, gain - _REDUNDANT_MARGIN) if domain.is_redundant else gain
