"""From the tests' findings to each word's first sense."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from grounding.association import LEAST_COUNT, AttributeEvidence, Corpus, Findings, Gap, WordTests
from grounding.meaning import Field, Sense
from grounding.parsing import Vocabulary, is_unspaced, read_terms
from grounding.training._fields import FieldFitter
from grounding.training._rare_words import guessed_meanings

# Bits a use from which a word helps to pick a pair: where no target is known, and where all are.
_DESCRIBING_GAINS = (0.05, 0.4)
_OF_STRONGEST = 0.3  # or this share of the strongest word's, if that is less
_FILLER_COUNT = 3  # utterances after which a word without a meaning is taken to have none
_ALONE = 0.25  # the share of a relation word's uses without a landmark that keeps it a region too
_SWAPPED = 10.0  # log odds given to a relation word whose target is seen to follow it
_SWAPPED_SHARE = 0.7  # of its uses in which that must be seen
_OTHER_USE_GAIN = 0.5  # bits a use for a known relation word or filler to describe objects too
_REFUTED_P, _REFUTING_USES = 0.2, 10  # at which the data show nothing of a known sense
_TRIAL_LOG_ODDS, _SURE_LOG_ODDS = -0.5, 1.5  # for a guessed meaning to be tried, and to be trusted
_DIRECTION_BIAS, _DIRECTION_SLOPE = -2.7, 3.0  # log odds, as the built-in "left of" has learned
_SETTLING_USES = 12  # under which a word may pass the test of the wrong group
_BORROWING_USES = 10  # up to which a colour word starts from LUX's descriptions


def _direction(field: Field) -> Field:
    """A few uses show which way a relation points, but not how sharply it falls off."""
    assert field.axis is not None
    return replace(field, weights=np.append(_DIRECTION_BIAS, _DIRECTION_SLOPE * field.axis))


class FirstSenses:
    """A vocabulary that grows as `findings` does. `start` is what was known beforehand."""

    def __init__(
        self, corpus: Corpus, fitters: Mapping[str, FieldFitter], start: Vocabulary
    ) -> None:
        self.corpus, self.fitters = corpus, fitters
        spaces = {name: fitter.space for name, fitter in fitters.items()}
        self.start = self.vocabulary = replace(start, spaces={**start.spaces, **spaces})
        # The sense from which each word is fitted, by (word, whether it is a relation).
        self.priors: dict[tuple[str, bool], Sense] = {}
        self.findings = Findings(WordTests(corpus, {}, {}))

    def is_new_relation(self, word: str) -> bool:
        group = self.findings.best(self.corpus.index[word])
        is_pairwise = group is not None and self.fitters[group].space.domain.pairwise
        return is_pairwise and not self.start.has_meaning(word)

    def _open_entries(self) -> list[tuple[int, str]]:
        """Content words and units, and the numerals that are names."""
        entries = ((number, self.corpus.entries[number]) for number in self.findings.kept)
        classes_of = self.start.grammar.classes_of
        return [
            (n, entry) for n, entry in entries if not classes_of(entry) or self.findings.best(n)
        ]

    def ground_attributes(self) -> None:
        earlier, attributes = self.vocabulary.attributes, dict(self.start.attributes)
        for number, word in self._open_entries():
            known = self.start.attribute(word)
            group = self.findings.best(number, pairwise=False)
            if known and (group is None or self._keeps(number, known)):
                continue
            has_other_use = not known and (
                word in self.start.relations or word in self.start.fillers
            )
            if has_other_use and (
                not group or self.findings.tests.field(number, group).gain < _OTHER_USE_GAIN
            ):
                continue
            if group and word in earlier and earlier[word].group == group:
                attributes[word] = earlier[word]
            elif group:
                attributes[word] = self._first_sense(number, group)
        self.vocabulary = replace(self.vocabulary, attributes=attributes)

    def guess_rare_words(self) -> list[str]:
        """Give the content words that are unsettled the meanings that the parsed sentences
        suggest. These are the words that got one."""
        corpus, attributes = self.corpus, dict(self.vocabulary.attributes)
        words = [
            word
            for number, word in self._open_entries()
            if not (" " in word or corpus.is_function_word[number] or word in self.start.fillers)
            and self._is_unsettled(word)
            and not corpus.grammar.marks_of(word)
        ]
        evidence = {
            name: each
            for name, each in self.findings.tests.evidence.items()
            if isinstance(each, AttributeEvidence) and each.domain.is_ordered
            if not each.domain.is_redundant and each.domain.role != "place"
        }
        if not (words and evidence):
            return []
        for word, guess in guessed_meanings(corpus, self.vocabulary, words, evidence):
            if word in attributes and attributes[word].group == guess.prior.group:
                continue
            least = _SURE_LOG_ODDS if word in attributes else _TRIAL_LOG_ODDS
            if guess.log_odds > least and guess.referents.total:
                on_trial = bool(guess.log_odds < _SURE_LOG_ODDS)
                self.priors[word, False] = Sense((guess.prior,), on_trial=on_trial)
                field = self.fitters[guess.prior.group].fit(guess.prior, guess.referents)
                attributes[word] = Sense((field,), guess.referents.total, on_trial=on_trial)
        guessed = [w for w in words if attributes.get(w) is not self.vocabulary.attributes.get(w)]
        self.vocabulary = replace(self.vocabulary, attributes=attributes)
        return guessed

    def _is_unsettled(self, word: str) -> bool:
        """Whether it has no meaning, or a new one whose group may be an accident."""
        sense = self.vocabulary.attributes.get(word)
        if sense and not self.start.has_meaning(word):
            is_rare = sense.uses < _SETTLING_USES
            return is_rare or sense.main.domain.is_redundant or sense.role == "place"
        return not self.vocabulary.has_meaning(word)

    def put_on_trial(self) -> None:
        """Give the words that passed no test a meaning on trial, unless a stem lends them one."""
        proven, attributes = self.vocabulary, dict(self.vocabulary.attributes)
        for number, word in self._open_entries():
            if " " in word or word in proven.fillers or proven.has_meaning(word):
                continue
            if not self._is_compound(word) and (group := self.findings.on_trial(number)):
                attributes[word] = self._first_sense(number, group, on_trial=True)
        self.vocabulary = replace(proven, attributes=attributes)

    def _keeps(self, number: int, known: Sense) -> bool:
        """Whether a known sense stands, though the data prefer another group. It goes only if the
        data could have borne it out and show nothing of it."""
        test = self.findings.tests.results.get(known.group)
        is_rare = self.corpus.counts[number] < _REFUTING_USES
        return test is None or is_rare or test.p[number] < _REFUTED_P

    def _first_sense(self, number: int, group: str, on_trial: bool = False) -> Sense:
        further = [] if on_trial else self.findings.further_groups(number, group)
        priors, fields = [], []
        for name in (group, *further):
            fitter, referents = self.fitters[name], self.findings.referents(number, name)
            borrows = self.start.borrows_colors and referents.total < _BORROWING_USES
            is_color = fitter.space.domain.role == "color"
            prior = (
                fitter.borrowed(referents) if borrows and is_color else Field(fitter.space.domain)
            )
            field = fitter.fit(prior, referents)
            if self.corpus.is_guided and field.domain.pairwise and field.heading is not None:
                prior = _direction(field)
                field = fitter.fit(prior, referents)
            priors.append(prior)
            fields.append(field)
        key = (self.corpus.entries[number], priors[0].domain.pairwise)
        self.priors[key] = Sense(tuple(priors), on_trial=on_trial)
        return Sense(tuple(fields), float(self.corpus.counts[number]), on_trial=on_trial)

    def describing(self) -> dict[str, Sense]:
        """The words that say what an object is like."""
        strengths = {
            word: (sense, self.findings.tests.strength(number, sense.group))
            for number, word in self._open_entries()
            if (sense := self.vocabulary.attribute(word))
            and sense.role != "place"
            and sense.group in self.findings.tests.evidence
        }
        pointed = [example.target is not None for example in self.corpus.examples]
        least = float(np.interp(sum(pointed), (0, len(pointed)), _DESCRIBING_GAINS))
        least = min(least, _OF_STRONGEST * max((bits for _, bits in strengths.values()), default=0))
        return {
            word: sense
            for word, (sense, bits) in strengths.items()
            if sense is self.start.attribute(word) or bits > least or self.corpus.is_guided
        }

    def ground_relations(self, gaps: Sequence[Gap]) -> None:
        attributes, relations = dict(self.vocabulary.attributes), dict(self.start.relations)
        weights = dict(self.start.reading_weights)
        between = Counter(number for gap in gaps for number in gap.words)
        swapped = Counter(number for gap in gaps if gap.figure_follows for number in gap.words)
        for number, word in self._open_entries():
            group = self.findings.best(number, pairwise=True)
            group = group or self.findings.likely_relation(number)
            if not group or between[number] < LEAST_COUNT or self.start.has_meaning(word):
                continue
            relations[word] = self._first_sense(number, group)
            if swapped[number] > _SWAPPED_SHARE * between[number]:
                weights[f"swap:'{word}"] = _SWAPPED
            is_region = word in attributes and attributes[word].role == "place"
            is_alone = between[number] <= (1 - _ALONE) * self.corpus.counts[number]
            if " " in word or not (is_region and is_alone):
                attributes.pop(word, None)
        self.start = replace(self.start, reading_weights=weights)
        self.vocabulary = replace(
            self.vocabulary, attributes=attributes, relations=relations, reading_weights=weights
        )

    def _is_compound(self, word: str) -> bool:
        term = next(iter(read_terms(self.vocabulary, word)), None)
        if term is None or is_unspaced(word):
            return False
        return term.is_grounded and not term.is_on_trial and len(word) > len(term.key) + 2

    def note_fillers(self) -> None:
        common = (
            word
            for number, word in self._open_entries()
            if self.corpus.counts[number] >= _FILLER_COUNT and not self._is_compound(word)
        )
        fillers = {w for w in (*common, *self.start.fillers) if not self.vocabulary.has_meaning(w)}
        # Without spaces, a compound such as 圆球 leaves only its unknown part as a filler.
        meaningful = replace(self.vocabulary, fillers=frozenset())
        fillers = {
            part
            for word in fillers
            for part in (
                meaningful.split(word) if is_unspaced(word) and " " not in word else [word]
            )
            if not meaningful.has_meaning(part) and part not in meaningful.unspaced_words
        }
        self.vocabulary = replace(self.vocabulary, fillers=frozenset(fillers))
