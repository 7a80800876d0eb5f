"""The order of learning: test, choose groups, fit first fields, then refine them by EM."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from grounding._example import Example
from grounding.association import (
    Association,
    Corpus,
    Findings,
    Gap,
    GroupEvidence,
    Splitter,
    attribute_evidence,
    find_gaps,
    relation_evidence,
)
from grounding.meaning import Sense
from grounding.parsing import Vocabulary
from grounding.training._backgrounds import fitter_for
from grounding.training._crowds import thinned_corpus
from grounding.training._em import ExpectationMaximisation
from grounding.training._names import names_in, naming_only
from grounding.training._places import with_places
from grounding.training._senses import FirstSenses
from sensors import SensorGroup


def train(
    examples: Sequence[Example],
    start: Vocabulary,
    groups: Iterable[SensorGroup],
    *,
    seed: int,
    jobs: int,
    iterations: int,
    weighs: bool,
    splitter: Splitter | None = None,
) -> tuple[Vocabulary, dict[str, Association]]:
    """The vocabulary and the word table. `start` is what is known beforehand, and it is the prior
    throughout. `weighs` says whether to learn the listener's weights as well as meanings."""

    def rng(purpose: str) -> np.random.Generator:
        """A stream of its own for each purpose, so that results do not depend on the workers."""
        return np.random.default_rng([seed, *purpose.encode()])

    def test(evidence: Mapping[str, GroupEvidence | None]) -> None:
        tests = senses.findings.tests.extended(
            evidence, groups=len(fitters), rng_for=lambda name: rng(f"test {name}"), jobs=jobs
        )
        senses.findings = Findings(tests)

    def test_relations(describing: Mapping[str, Sense]) -> list[Gap]:
        gaps = find_gaps(thinned, senses.vocabulary, describing)
        test(
            {s.domain.name: relation_evidence(thinned, s, gaps, rng(s.domain.name)) for s in pairs}
        )
        return gaps

    corpus = Corpus(examples, start, splitter)
    fitters = {
        group.name: fitter
        for group in groups
        if (fitter := fitter_for(group, corpus.views, start, rng(f"background {group.name}")))
    }
    singles = [fitter.space for fitter in fitters.values() if not fitter.space.domain.pairwise]
    pairs = [fitter.space for fitter in fitters.values() if fitter.space.domain.pairwise]
    if names := names_in(start, singles, examples):
        spaces = {**start.spaces, **{space.domain.name: space for space in singles}}
        start = replace(start, spaces=spaces, attributes={**start.attributes, **names})
        corpus = Corpus(naming_only(start, examples), start, splitter)
    senses = FirstSenses(corpus, fitters, start)

    test({s.domain.name: attribute_evidence(corpus, s, rng(s.domain.name)) for s in singles})
    senses.ground_attributes()
    thinned = thinned_corpus(corpus, senses.vocabulary, rng("thinning"))
    describing = senses.describing()
    gaps = test_relations(describing)
    # A relation word that leans to, say, small objects is first taken to describe them.
    if mistaken := [word for word in describing if senses.is_new_relation(word)]:
        gaps = test_relations({w: s for w, s in describing.items() if w not in mistaken})
    senses.ground_attributes()  # the relation tests have moved the threshold
    senses.ground_relations(gaps)
    guessed = senses.guess_rare_words() if corpus.is_guided else []
    if guessed:  # they name more landmarks
        attributes = senses.vocabulary.attributes
        gaps = test_relations(senses.describing() | {word: attributes[word] for word in guessed})
        senses.ground_relations(gaps)
    senses.put_on_trial()
    senses.note_fillers()

    em = ExpectationMaximisation(thinned, senses.findings, fitters, senses.start, senses.priors)
    vocabulary = em.refined(senses.vocabulary, iterations, weighs, rng("sample"))
    vocabulary = replace(vocabulary, attributes={**vocabulary.attributes, **names})
    rows = senses.findings.associations()
    rows |= {
        w: replace(row, provisional=True)
        for w, row in rows.items()
        if corpus.stem_of.get(w) in guessed
    }
    return with_places(vocabulary, examples, rng("places")), rows
