"""The tests of all words against all groups, and the two guards on what they let through."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grounding.association._attributes import AttributeEvidence
from grounding.association._caching import cached_method
from grounding.association._cell_field import CellField, cell_field
from grounding.association._companions import Companions
from grounding.association._corpus import Corpus
from grounding.association._equations import q_values
from grounding.association._own_words import is_place_word
from grounding.association._relations import RelationEvidence
from grounding.association._significance import FALSE_DISCOVERY_RATE, TestResult, permutation_tests
from grounding.meaning import Domain

GroupEvidence = AttributeEvidence | RelationEvidence

LEAST_COUNT = 2  # utterances; one alone can show nothing
_LEAST_GAIN = 0.02  # bits a use; a smaller association, however certain, is no meaning
_TELLING_BITS = 0.1  # of mutual information, which make up for no gain
_FIRM_P, _GAIN_PER_DECADE = 1.5e-4, 0.55  # a p-value at no gain; bits that allow ten times it
_TELLING_GAIN, _STAND_IN = 0.7, 0.6  # bits a use, and share of a companion's, to stand in for it
_FRAME = 0.9  # the share of utterances from which a word is part of the speaker's sentence frame
_SOME_NAMES = 3  # discoveries in one group, which chance all but never gives
PROMISING_Q = 0.25  # up to which a word that failed its test is still looked into


@dataclass(frozen=True)
class WordTests:
    """A word is its number among the corpus's entries. The mappings go by group."""

    corpus: Corpus
    evidence: Mapping[str, GroupEvidence]
    results: Mapping[str, TestResult]

    def extended(
        self,
        evidence: Mapping[str, GroupEvidence | None],
        *,
        groups: int,
        rng_for: Callable[[str], np.random.Generator],
        jobs: int = 1,
    ) -> "WordTests":
        """With the tests of some more groups, of the `groups` that will be tested in all."""
        usable = {name: each for name, each in evidence.items() if each and len(each.rows.heard)}
        testable = self.corpus.counts >= LEAST_COUNT
        tests = permutation_tests(
            {name: each.rows for name, each in usable.items()},
            testable,
            family=int(testable.sum()) * groups,
            discoveries=sum(len(self.significant(g)) for g in self.results if g not in usable),
            rng_for=rng_for,
            jobs=jobs,
        )
        return WordTests(self.corpus, {**self.evidence, **usable}, {**self.results, **tests})

    @cached_property
    def q(self) -> dict[str, np.ndarray]:
        """Adjusted over all words and groups together. In a guided corpus the function words are
        adjusted apart (stratified FDR; Sun et al. 2006), since few of them can be discoveries.
        So is an embedding once it has some names, since it then is likely to have more."""
        if not self.results:
            return {}
        p = np.array([test.p for test in self.results.values()])
        tested = np.array([test.permutations > 0 for test in self.results.values()])
        q = np.ones(p.shape)
        apart = self.corpus.is_function_word if self.corpus.is_guided else np.zeros(p.shape, bool)
        for stratum in (tested & apart, tested & ~apart):
            q[stratum] = q_values(p[stratum]) if stratum.any() else 1
        for row, group in enumerate(self.results):
            names = (q[row] <= FALSE_DISCOVERY_RATE).sum()
            if self.domain(group).kind == "embedding" and names >= _SOME_NAMES:
                q[row, tested[row]] = np.minimum(q[row, tested[row]], q_values(p[row, tested[row]]))
        return dict(zip(self.results, q, strict=True))

    def is_significant(self, word: int, group: str) -> bool:
        return group in self.q and bool(self.q[group][word] <= FALSE_DISCOVERY_RATE)

    @cached_method
    def field(self, word: int, group: str) -> CellField:
        return cell_field(self.evidence[group].rows, word)

    def strength(self, word: int, group: str) -> float:
        """In bits. A word that names the landmark as often as the target gains little on the
        target, but its absence is telling, and the mutual information counts that."""
        return max(self.field(word, group).gain, float(self.results[group].excess[word]))

    def is_open(self, word: int, group: str) -> bool:
        """A closed-class word has its meaning from the language, but a numeral may be a name."""
        entry = self.corpus.entries[word]
        is_name = entry.isdecimal() and not self.domain(group).is_ordered
        if self.corpus.is_guided and self.corpus.is_function_word[word] and " " not in entry:
            grammar = self.corpus.grammar  # but "block" may come to mean a cube
            if entry not in grammar.cues.get("thing", ()) and not is_place_word(entry, grammar):
                return is_name
        return is_name or not self.corpus.grammar.classes_of(entry)

    def domain(self, group: str) -> Domain:
        return self.evidence[group].domain

    @cached_method
    def significant(self, group: str) -> list[int]:
        return np.flatnonzero(self.q[group] <= FALSE_DISCOVERY_RATE).tolist()

    @cached_property
    def _family(self) -> int:
        return sum(int(np.count_nonzero(test.permutations)) for test in self.results.values())

    def is_firm(self, word: int, group: str) -> bool:
        """False-discovery control lets about one filler a run through. Such a word predicts little
        of unseen rows, so the less a word predicts, the surer its test must be."""
        gain = self.field(word, group).gain
        if self.corpus.is_guided and not self.corpus.is_function_word[word]:
            return gain > 0  # the language file has listed the fillers
        at_no_gain = max(_FIRM_P, FALSE_DISCOVERY_RATE / self._family)
        allowed = at_no_gain * 10 ** (gain / _GAIN_PER_DECADE)
        is_strong = gain > _LEAST_GAIN or self.strength(word, group) > _TELLING_BITS
        return bool(is_strong and self.results[group].tail[word] <= allowed)

    def explainer(self, word: int, group: str) -> int | None:
        """The word whose company accounts for this one's association. A word that tells as much as
        its companion can stand in for it, as "king" can for "burger", unless it is in every
        utterance, as "this" is in a row of lessons."""
        found = self.companion(word, group)
        if found is None or self.domain(group).pairwise:
            return found
        if (further := self.explainer(found, group)) is not None:
            return further
        own, other = (self.field(each, group) for each in (word, found))
        stands_in = own.gain > max(_TELLING_GAIN, _STAND_IN * other.gain)
        is_frame = own.uses > max(other.uses, _FRAME * self.evidence[group].rows.heard.sum())
        return None if stands_in and not is_frame else found

    @cached_method
    def companion(self, word: int, group: str) -> int | None:
        corpus, bits = self.corpus, self.results[group].bits
        parts = [corpus.index[part] for part in corpus.entries[word].split()]

        rivals = (each for each in self._rivals(group) if each not in parts)
        stronger = [each for each in rivals if (bits[each], word) > (bits[word], each)]
        return self._companions(group).explaining(word, stronger) if stronger else None

    @cached_method
    def _rivals(self, group: str) -> list[int]:
        entries, units = self.corpus.entries, self.corpus.units
        significant = self.significant(group)
        return [n for n in significant if entries[n] not in units and self.is_open(n, group)]

    @cached_method
    def _companions(self, group: str) -> Companions:
        words = np.flatnonzero(self.q[group] <= PROMISING_Q).tolist()
        return Companions(self.evidence[group].rows, words)
