"""From examples to a vocabulary: test, choose groups, fit fields, then refine them by EM."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from grounding._example import Example
from grounding.association import (
    LEAST_COUNT,
    Association,
    Corpus,
    Findings,
    Gap,
    Study,
    find_gaps,
    permutation_test,
    sample,
    study_attribute,
    study_relation,
)
from grounding.meaning import BUILT_IN, Domain, Field, Sense, Space, apparent_kind
from grounding.parsing import Vocabulary, read_terms
from grounding.training._em import ExpectationMaximisation
from grounding.training._fields import FieldFitter
from sensors import SensorGroup

_BACKGROUND = 1000  # objects or pairs against which fields are fitted
_BACKGROUND_SCENES = 400
# Bits a use from which a word helps to pick a pair: where no target is known, and where all are.
_DESCRIBING_GAINS = (0.05, 0.4)
_OF_STRONGEST = 0.3  # or this share of the strongest word's, if that is less
_FILLER_COUNT = 3  # utterances after which a word without a meaning is taken to have none
_ALONE = 0.25  # the share of a relation word's uses without a landmark that keeps it a region too
_SWAPPED = 10.0  # log odds given to a relation word whose target is seen to follow it


def train(
    examples: Sequence[Example],
    start: Vocabulary,
    groups: Iterable[SensorGroup],
    *,
    seed: int,
    jobs: int,
    iterations: int,
    weighs: bool,
) -> tuple[Vocabulary, dict[str, Association]]:
    """The vocabulary and the word table. `weighs` says whether to learn the listener's weights as
    well as meanings."""
    return Training(examples, start, groups, seed, jobs).run(iterations, weighs)


class Training:
    """One run of learning. `start` is what is known beforehand, and it is the prior throughout."""

    def __init__(
        self,
        examples: Sequence[Example],
        start: Vocabulary,
        groups: Iterable[SensorGroup],
        seed: int,
        jobs: int,
    ) -> None:
        self.corpus = Corpus(examples, start)
        self.seed, self.jobs = seed, jobs
        self.fitters: dict[str, FieldFitter] = {}
        for group in groups:
            if fitter := self._fitter(start, group):
                self.fitters[group.name] = fitter
        spaces = {name: fitter.space for name, fitter in self.fitters.items()}
        self.start = self.vocabulary = replace(start, spaces={**start.spaces, **spaces})
        # The sense from which each word is fitted, by (word, whether it is a relation).
        self.priors: dict[tuple[str, bool], Sense] = {}
        self.findings = Findings(self.corpus, {}, {})

    def run(self, iterations: int, weighs: bool) -> tuple[Vocabulary, dict[str, Association]]:
        self._test({
            name: study_attribute(self.corpus, fitter.space, self._rng(name))
            for name, fitter in self.fitters.items()
            if not fitter.space.domain.pairwise
        })  # fmt: skip
        self._ground_attributes()
        describing = self._describing()
        gaps = self._test_relations(describing)
        # A relation word that leans to, say, small objects is first taken to describe them.
        if mistaken := [word for word in describing if self._is_new_relation(word)]:
            gaps = self._test_relations({w: s for w, s in describing.items() if w not in mistaken})
        self._ground_attributes()  # the relation tests have moved the threshold
        self._ground_relations(gaps)
        self._put_on_trial()
        self._note_fillers()
        em = ExpectationMaximisation(
            self.corpus, self.findings, self.fitters, self.start, self.priors
        )
        vocabulary = em.refined(self.vocabulary, iterations, weighs, self._rng("sample"))
        return vocabulary, self.findings.associations()

    def _rng(self, purpose: str) -> np.random.Generator:
        """A stream of its own for each purpose, so that results do not depend on the workers."""
        return np.random.default_rng([self.seed, *purpose.encode()])

    def _domain(self, group: SensorGroup) -> Domain:
        if group.name in BUILT_IN:
            return BUILT_IN[group.name]
        if group.pairwise:
            return Domain.plain(group)
        measured = [group.measure(view.scene) for view in self.corpus.views[:_BACKGROUND_SCENES]]
        values = np.vstack([np.empty((0, len(group.periods))), *measured])
        return Domain.plain(group, apparent_kind(group, values[~np.isnan(values).any(axis=1)]))

    def _fitter(self, start: Vocabulary, group: SensorGroup) -> FieldFitter | None:
        rng = self._rng(f"background {group.name}")
        known = start.spaces.get(group.name)
        domain = known.domain if known else self._domain(group)
        measured = [
            view
            for view in self.corpus.views
            if group.pairwise or view.coordinates(domain) is not None
        ]
        views = [measured[i] for i in sample(np.arange(len(measured)), _BACKGROUND_SCENES, rng)]
        found = [(c, view) for view in views if (c := view.coordinates(domain)) is not None]
        if not found:
            return None
        raw = np.vstack([each.reshape(-1, each.shape[-1]) for each, _ in found])
        # Each scene counts alike, however many objects or pairs it has, as it does among the uses.
        sizes = [each[..., 0].size for each, _ in found]
        counts = [int(np.isfinite(each[..., 0]).sum()) or 1 for each, _ in found]
        weights = ~np.isnan(raw[:, 0]) / np.repeat(counts, sizes)
        if not weights.any():
            return None
        steps = (np.arange(_BACKGROUND) + rng.random(_BACKGROUND)) / _BACKGROUND
        kept = np.searchsorted(np.cumsum(weights) / np.cumsum(weights)[-1], steps, side="right")
        is_extra = any(group.name in each.extra for each in found[0][1].scene.objects)
        space = known or Space.fitted(domain, raw[kept], is_extra)
        points = space.scaled(raw[kept])
        rgb = np.vstack([view.rgb for _, view in found])[kept if domain.role == "color" else []]
        return FieldFitter(space.covering(points), points, rgb, start.color_model)

    def _test(self, studies: Mapping[str, Study | None]) -> None:
        testable = self.corpus.counts >= LEAST_COUNT
        studied = {
            name: study for name, study in studies.items() if study and len(study.rows.heard)
        }
        family = int(testable.sum()) * len(self.fitters)
        results = Parallel(n_jobs=self.jobs)(
            delayed(permutation_test)(
                study.rows, testable, family=family, rng=self._rng(f"test {name}")
            )
            for name, study in studied.items()
        )
        tests = dict(zip(studied, results, strict=True))
        self.findings = Findings(
            self.corpus, {**self.findings.studies, **studied}, {**self.findings.tests, **tests}
        )

    def _test_relations(self, describing: Mapping[str, Sense]) -> list[Gap]:
        gaps = find_gaps(self.corpus, self.vocabulary, describing)
        self._test({
            name: study_relation(self.corpus, fitter.space, gaps, self._rng(name))
            for name, fitter in self.fitters.items()
            if fitter.space.domain.pairwise
        })  # fmt: skip
        return gaps

    def _is_new_relation(self, word: str) -> bool:
        group = self.findings.best(self.corpus.index[word])
        is_pairwise = group is not None and self.fitters[group].space.domain.pairwise
        return is_pairwise and not self.start.has_meaning(word)

    def _open_entries(self) -> list[tuple[int, str]]:
        entries = ((number, self.corpus.entries[number]) for number in self.findings.kept)
        return [(n, entry) for n, entry in entries if not self.start.grammar.classes_of(entry)]

    def _ground_attributes(self) -> None:
        earlier, attributes = self.vocabulary.attributes, dict(self.start.attributes)
        for number, word in self._open_entries():
            known = self.start.attribute(word)
            group = self.findings.best(number, pairwise=False)
            if known and (group is None or self._keeps(number, known)):
                continue
            has_other_use = not known and (
                word in self.start.relations or word in self.start.fillers
            )
            if has_other_use and (not group or self.findings.field(number, group).gain < 0.5):
                continue
            if group and word in earlier and earlier[word].group == group:
                attributes[word] = earlier[word]
            elif group:
                attributes[word] = self._first_sense(number, group)
        self.vocabulary = replace(self.vocabulary, attributes=attributes)

    def _put_on_trial(self) -> None:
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
        test = self.findings.tests.get(known.group)
        return test is None or test.p[number] < 0.2 or self.corpus.counts[number] < 10

    def _first_sense(self, number: int, group: str, on_trial: bool = False) -> Sense:
        fitter = self.fitters[group]
        study = self.findings.studies[group]
        referents = study.referents(self.corpus, number, self.findings.field(number, group))
        domain = fitter.space.domain
        prior = Field(domain)
        if domain.role == "color" and self.start.borrows_colors and referents.total < 10:
            prior = fitter.borrowed(referents)
        self.priors[self.corpus.entries[number], domain.pairwise] = Sense(
            (prior,), on_trial=on_trial
        )
        uses = float(self.corpus.counts[number])
        return Sense((fitter.fit(prior, referents),), uses, on_trial=on_trial)

    def _describing(self) -> dict[str, Sense]:
        """The words that say what an object is like."""
        strengths = {
            word: (sense, self.findings.strength(number, sense.group))
            for number, word in self._open_entries()
            if (sense := self.vocabulary.attribute(word))
            and sense.role != "place"
            and sense.group in self.findings.studies
        }
        pointed = [example.target is not None for example in self.corpus.examples]
        least = float(np.interp(sum(pointed), (0, len(pointed)), _DESCRIBING_GAINS))
        least = min(least, _OF_STRONGEST * max((bits for _, bits in strengths.values()), default=0))
        return {
            word: sense
            for word, (sense, bits) in strengths.items()
            if sense is self.start.attribute(word) or bits > least
        }

    def _ground_relations(self, gaps: Sequence[Gap]) -> None:
        attributes, relations = dict(self.vocabulary.attributes), dict(self.start.relations)
        weights = dict(self.start.reading_weights)
        between = Counter(number for gap in gaps for number in gap.words)
        swapped = Counter(number for gap in gaps if gap.figure_follows for number in gap.words)
        for number, word in self._open_entries():
            group = self.findings.best(number, pairwise=True)
            if not group or between[number] < LEAST_COUNT or self.start.has_meaning(word):
                continue
            relations[word] = self._first_sense(number, group)
            if swapped[number] > 0.7 * between[number]:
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
        term = read_terms(self.vocabulary, word)[0]
        return term.is_grounded and not term.is_on_trial and len(word) > len(term.key) + 2

    def _note_fillers(self) -> None:
        common = (
            word
            for number, word in self._open_entries()
            if self.corpus.counts[number] >= _FILLER_COUNT and not self._is_compound(word)
        )
        fillers = {w for w in (*common, *self.start.fillers) if not self.vocabulary.has_meaning(w)}
        self.vocabulary = replace(self.vocabulary, fillers=frozenset(fillers))
