"""What follows from the tests: which groups each word is about, and what it was said of."""

from functools import cached_property

import numpy as np

from grounding.association._alignment import names_target, target_chances
from grounding.association._attributes import AttributeEvidence
from grounding.association._caching import cached_method
from grounding.association._cell_field import CellField
from grounding.association._own_words import is_place_word
from grounding.association._referents import Referents
from grounding.association._relations import RelationEvidence
from grounding.association._table import Association
from grounding.association._word_tests import LEAST_COUNT, PROMISING_Q, WordTests
from grounding.meaning import Domain

_FURTHER_GAIN = 0.4  # bits a use that a second group must predict: one object in four ruled out
_FURTHER_ROWS = 5  # scenes; fewer things have something more in common by chance
_INDEPENDENT = 0.75  # the share of those that must be left once the first group is known
# A group that mostly repeats others has to beat them by this factor or these bits.
_REDUNDANT_FACTOR, _REDUNDANT_MARGIN = 4.0, 0.6
_RARE = 15  # utterances up to which a word may be given a meaning on trial
_TRIAL_GAIN = 0.1  # bits a use that a commoner word needs instead, with a promising q-value
_HOPELESS_P = 0.5  # chance does better than that
_TRIAL_UNNAMED = 0.3  # the share of its targets that must still want a name
_TRIAL_BITS = 2.0  # that its uses must predict of each other
_BOUND = 0.25  # the bond from which a relation word keeps its neighbour, as in "left of"
_FUSED = 0.8  # the bond from which any words are one


class Findings:
    def __init__(self, tests: WordTests) -> None:
        self.tests, self.corpus = tests, tests.corpus

    def is_significant(self, word: int, group: str) -> bool:
        return self.tests.is_significant(word, group)

    def best(self, word: int, *, pairwise: bool | None = None) -> str | None:
        """The best predictor among the groups that are significant in the word's own right."""
        fitting = (
            g for g in self._ranked(word) if pairwise in (None, self.tests.domain(g).pairwise)
        )
        return next(fitting, None)

    def further_groups(self, word: int, main: str) -> list[str]:
        """The other groups that a word is about: "carrot" is red as well as conical. Each must tell
        nearly as much of the referents once the groups before it are known as it does alone."""
        first, further = self.tests.evidence[main], list[str]()
        if not isinstance(first, AttributeEvidence) or first.domain.role == "place":
            return further
        if len(first.rows.uses(word)[0]) < _FURTHER_ROWS:
            return further
        known = first.at_objects(self.tests.field(word, main))
        for group in self._ranked(word):
            evidence, field = self.tests.evidence[group], self.tests.field(word, group)
            if (
                group == main
                or not isinstance(evidence, AttributeEvidence)
                or evidence.domain.role == "place"
                or evidence.domain.is_redundant
                or self.tests.companion(word, group) is not None
            ):
                continue
            alone, added = (evidence.added_bits(word, field, each) for each in (None, known))
            optimism = max(alone - field.gain, 0)  # of a field that is judged on its own uses
            if added > max(_INDEPENDENT * alone, _FURTHER_GAIN + optimism):
                further.append(group)
                known = known * evidence.at_objects(field)
        return further

    def referents(self, word: int, group: str) -> Referents:
        """What the word was probably said of, before any sentence is parsed."""
        evidence, field = self.tests.evidence[group], self.tests.field(word, group)
        if evidence.domain.is_ordered or isinstance(evidence, RelationEvidence):
            return evidence.referents(word, field)
        first = self.corpus.index[self.corpus.entries[word].split()[0]]  # a unit goes as its words
        chances = self._target_chances(group).get(first, {})
        trust = np.array([chances.get(number, 1.0) for number in self.corpus.holders[word]])
        return evidence.referents(word, field, trust)

    @cached_method
    def _target_chances(self, group: str) -> dict[int, dict[int, float]]:
        evidence = self.tests.evidence[group]
        assert isinstance(evidence, AttributeEvidence)
        return target_chances(evidence, self._names(group))

    def _names(self, group: str) -> dict[int, CellField]:
        names = (n for n in self.tests.significant(group) if self.best(n, pairwise=False) == group)
        return {name: self.tests.field(name, group) for name in names}

    @cached_property
    def _unnamed(self) -> np.ndarray:
        """For each example, whether it has a target that no proven name accounts for."""
        unnamed = self.corpus.pointed[:, 0] >= 0
        for group, evidence in self.tests.evidence.items():
            if isinstance(evidence, AttributeEvidence) and not evidence.domain.is_ordered:
                unnamed &= ~names_target(evidence, self._names(group))
        return unnamed

    @cached_method
    def _ranked(self, word: int) -> list[str]:
        merits = {
            group: _merit(evidence.domain, self.tests.field(word, group).gain)
            for group, evidence in self.tests.evidence.items()
            if self.is_significant(word, group)
            and self.tests.is_open(word, group)
            and self.tests.is_firm(word, group)
            and self.tests.explainer(word, group) is None
        }
        return sorted(merits, key=lambda group: -merits[group])

    def on_trial(self, word: int) -> str | None:
        """The likeliest group of a word that was said of known targets, but too rarely to pass the
        test. Its meaning is used as far as the learned weights come to trust it."""
        if self.corpus.is_guided:  # its content words have had a better look
            return None
        holders = self.corpus.holders[word][:_RARE]
        pointed = (self.corpus.pointed[holders, 0] >= 0).sum()
        if self._unnamed[holders].sum() < max(LEAST_COUNT, _TRIAL_UNNAMED * pointed):
            return None
        merits, tests = {}, self.tests
        singles = [name for name, each in tests.evidence.items() if not each.domain.pairwise]
        if self.corpus.has_only_grammar and len(singles) == 1:
            # There is no group to choose, and the language file has listed the fillers.
            return None if self.corpus.is_function_word[word] else singles[0]
        is_rare = self.corpus.counts[word] <= _RARE
        for group, evidence in tests.evidence.items():
            if evidence.domain.pairwise or tests.results[group].p[word] > _HOPELESS_P:
                continue
            if not is_rare and tests.q[group][word] > PROMISING_Q:
                continue
            is_significant = tests.is_significant(word, group)
            if (is_significant or not is_rare) and tests.explainer(word, group) is not None:
                if is_significant:
                    return None
                continue
            field = tests.field(word, group)
            gain = field.gain_by_use if is_rare else field.gain * (field.gain > _TRIAL_GAIN)
            merits[group] = _merit(evidence.domain, gain) * field.uses
        best = max(merits, key=merits.__getitem__, default=None)
        return best if best and merits[best] > _TRIAL_BITS else None

    def likely_relation(self, word: int) -> str | None:
        """The group of a word that the language file lists among those for places. That it relates
        objects then needs no proof, and only its field is left to learn."""
        corpus = self.corpus
        if not (corpus.is_guided and is_place_word(corpus.entries[word], corpus.grammar)):
            return None
        tests = {g: test for g, test in self.tests.results.items() if self.tests.domain(g).pairwise}
        group = min(tests, key=lambda each: tests[each].p[word], default=None)
        return group if group and tests[group].p[word] < _HOPELESS_P else None

    def is_unit(self, entry: str) -> bool:
        """Whether a run of words has a meaning as a whole."""
        group = self.best(self.corpus.index[entry])
        if group is None:
            return False
        bond, words = self.corpus.units[entry], entry.split()
        parts = [self.corpus.index[word] for word in words]
        classes = [self.corpus.grammar.classes_of(word) for word in words]
        if not isinstance(self.tests.evidence[group], RelationEvidence):
            if any(classes) or not self.corpus.fillers.isdisjoint(words):
                return False
            if all(word in self.corpus.grammar.translations for word in words):
                return False  # the parts know more than a new field would learn
            is_color = self.tests.evidence[group].domain.role == "color"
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
        starred = [] if group else [g for g in self.tests.results if self.is_significant(word, g)]
        found = (self.tests.explainer(word, each) for each in starred)
        because = next((self.corpus.entries[other] for other in found if other is not None), None)
        reason = None
        if starred and not any(self.tests.is_open(word, each) for each in starred):
            reason = "a closed-class word"
        elif starred:
            reason = f"explained by {because!r}" if because else "predicts too little"
        return Association(
            form,
            count,
            group,
            p={name: float(f"{test.p[word]:.3g}") for name, test in self.tests.results.items()},
            q={name: float(f"{q[word]:.3g}") for name, q in self.tests.q.items()},
            mi={name: float(f"{test.bits[word]:.3g}") for name, test in self.tests.results.items()},
            explained_by=because,
            reason=reason,
        )


def _merit(domain: Domain, gain: float) -> float:
    return max(gain / _REDUNDANT_FACTOR, gain - _REDUNDANT_MARGIN) if domain.is_redundant else gain
