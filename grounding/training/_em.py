"""Interpreting the utterances with what is known so far, and learning from the result (EM)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from grounding.association import Corpus, Findings, Referents
from grounding.listener import Interpretation, Mention, Situation, interpret, loosened
from grounding.meaning import Field, Sense
from grounding.parsing import Description, Vocabulary, read_request, with_senses
from grounding.training._calibration import (
    with_harmless_unknown,
    with_none_threshold,
    with_ok_threshold,
)
from grounding.training._fields import FieldFitter
from grounding.training._trust import Attempt, trust_in_speakers
from grounding.training._weights import WeightTrainer

SenseKey = tuple[str, bool]  # a word, and whether its relation sense is meant

_MOST_SAMPLED = 16_000  # utterances; the tests see all, but fields and weights settle before this
_PARTS = 2
_FIRST_BEAM, _LAST_BEAM = 4, 8  # readings of each utterance
_CORPUS = 200  # targets, enough to learn how far these speakers can be taken at their word
_LEAST_USES = 1.5  # that are worth refitting a known sense for


@dataclass
class _Uses:
    """What one sense was said of, by part of the corpus, and where it stood in its phrases."""

    referents: list[Referents] = field(default_factory=lambda: [Referents() for _ in range(_PARTS)])
    further: dict[str, list[Referents]] = field(default_factory=dict)  # in the sense's other groups
    orders: list[tuple[float, float]] = field(default_factory=list)  # (responsibility, order)


class _Heard(NamedTuple):
    number: int  # of the example
    referent: Description
    has_unknown: bool


@dataclass(frozen=True)
class ExpectationMaximisation:
    """A field always fits the objects that it was fitted to, so weights learned on those would
    trust it too much. Each part of the corpus is therefore read with the other parts' fields."""

    corpus: Corpus
    findings: Findings
    fitters: Mapping[str, FieldFitter]
    start: Vocabulary
    priors: Mapping[SenseKey, Sense]  # from which each new sense is fitted

    def refined(
        self, vocabulary: Vocabulary, iterations: int, weighs: bool, rng: np.random.Generator
    ) -> Vocabulary:
        """Each iteration refits the fields. The last also fits the weights, if `weighs`, and only
        it needs the less likely readings."""
        weighs &= self._has_targets
        if weighs and sum(each.target is not None for each in self.corpus.examples) >= _CORPUS:
            vocabulary = loosened(vocabulary)
        heard = self._parsed(vocabulary, self._chosen(rng))
        first, readers = vocabulary, [vocabulary] * _PARTS
        trust = np.ones(len(self.corpus.examples))
        for _ in range(max(iterations - 1, weighs)):
            uses, attempts = defaultdict[SenseKey, _Uses](_Uses), []
            for each, situation, found in self._interpreted(heard, first, readers, _FIRST_BEAM):
                self._tally(each.number, situation, found, uses, trust[each.number])
                example = self.corpus.examples[each.number]
                if example.speaker and example.target is not None:
                    chance = float(found.joint()[:, example.target].sum())
                    attempts.append(Attempt(example.speaker, chance, situation.count))
            trusted = trust_in_speakers(attempts)
            trust = np.array([trusted.get(e.speaker or "", 1.0) for e in self.corpus.examples])
            if weighs:
                readers = [self._refitted(vocabulary, uses, part) for part in range(_PARTS)]
            else:
                vocabulary = self._refitted(vocabulary, uses, None)
                readers = [vocabulary] * _PARTS

        uses, trainer, fits, has_unknown = defaultdict(_Uses), WeightTrainer(), [], []
        for each, situation, found in self._interpreted(heard, first, readers, _LAST_BEAM):
            self._tally(each.number, situation, found, uses, trust[each.number])
            fits += [found.fit()] * bool(found.targets[0].claims)
            if weighs and (target := self.corpus.examples[each.number].target) is not None:
                trainer.add(found, target, self.corpus.repeats[each.number], trust[each.number])
                has_unknown.append(each.has_unknown)
        vocabulary, confidences = trainer.fitted(vocabulary)
        if len(confidences) >= _CORPUS:
            vocabulary = with_ok_threshold(vocabulary, confidences)
        vocabulary = with_harmless_unknown(vocabulary, list(compress(confidences, has_unknown)))
        return self._refitted(with_none_threshold(vocabulary, fits), uses, None)

    def _tally(
        self,
        number: int,
        situation: Situation,
        found: Interpretation,
        uses: defaultdict[SenseKey, _Uses],
        trust: float,
    ) -> None:
        """The E step: each object's responsibility for each use of a word."""
        example, weight = self.corpus.examples[number], trust * self.corpus.repeats[number] ** -0.5
        for mention in found.mentions(example.target, example.landmark):
            _collect(mention, situation, weight, self._part(number), uses)

    @cached_property
    def _has_targets(self) -> bool:
        return any(example.target is not None for example in self.corpus.examples)

    def _part(self, number: int) -> int:
        return self.corpus.scene_of[number] % _PARTS

    def _chosen(self, rng: np.random.Generator) -> list[int]:
        """A sample of the examples that favours rare words, or all of them if they are few."""
        rarest = [self.corpus.counts[held].min(initial=_MOST_SAMPLED) for held in self.corpus.held]
        order = np.argsort(rng.random(len(rarest)) * rarest, kind="stable")
        return sorted(sorted(order[:_MOST_SAMPLED].tolist()), key=self.corpus.scene_of.__getitem__)

    def _parsed(self, vocabulary: Vocabulary, numbers: Sequence[int]) -> list[_Heard]:
        """Once for all iterations, since refitting leaves a word's part in a sentence as it is."""
        heard = []
        for number in numbers:
            example = self.corpus.examples[number]
            view = self.corpus.views[self.corpus.scene_of[number]]
            setting = replace(
                Situation(vocabulary, view, example.listener).setting, beam=_LAST_BEAM
            )
            request = read_request(vocabulary, example.text, setting)
            heard.append(_Heard(number, request.referent, bool(request.unknown)))
        return heard

    def _interpreted(
        self, heard: Sequence[_Heard], first: Vocabulary, readers: Sequence[Vocabulary], beam: int
    ) -> Iterator[tuple[_Heard, Situation, Interpretation]]:
        """The utterances were parsed with `first`, and each part is scored with its reader."""
        refits = [_refits(first, reader) for reader in readers]
        situation = None
        for each in heard:
            listener, part = self.corpus.examples[each.number].listener, self._part(each.number)
            view = self.corpus.views[self.corpus.scene_of[each.number]]
            if not situation or (situation.view, situation.listener) != (view, listener):
                situation = Situation(readers[part], view, listener)
            description = Description(each.referent.terms, each.referent.readings[:beam])
            yield each, situation, interpret(situation, with_senses(description, refits[part]))

    def _refitted(
        self, vocabulary: Vocabulary, uses: Mapping[SenseKey, _Uses], left_out: int | None
    ) -> Vocabulary:
        senses = {False: dict(vocabulary.attributes), True: dict(vocabulary.relations)}
        for (word, is_relation), found in uses.items():
            latest = senses[is_relation].get(word) or vocabulary.attribute(word)
            if not latest or latest.group not in self.fitters:
                continue
            prior = self._prior(word, is_relation, latest.group)
            if prior is None or Referents.joined(found.referents).total < _LEAST_USES:
                continue
            kept = Referents.joined(r for n, r in enumerate(found.referents) if n != left_out)
            fitter = self.fitters[latest.group]
            main = prior.main
            if kept.total:
                is_rough = word in vocabulary.grammar.translations and not prior.uses
                main = fitter.fit(main, kept, latest.main, is_rough=is_rough)
            chances, orders = np.array([(prior.uses, prior.order), *found.orders]).T
            senses[is_relation][word] = replace(
                prior,
                fields=(main, *(self._further(f, found, left_out) for f in prior.fields[1:])),
                uses=round(float(chances.sum()), 1),
                order=round(float(np.average(orders, weights=chances + 1e-9)), 3),
            )
        return replace(vocabulary, attributes=senses[False], relations=senses[True])

    def _further(self, prior: Field, found: _Uses, left_out: int | None) -> Field:
        parts = found.further.get(prior.group, [])
        kept = Referents.joined(r for n, r in enumerate(parts) if n != left_out)
        return self.fitters[prior.group].fit(prior, kept) if kept.total else prior

    def _prior(self, word: str, is_relation: bool, group: str) -> Sense | None:
        """The sense to fit from. None for a known one that nothing here could correct."""
        new = self.priors.get((word, is_relation))
        if new and new.group == group:
            return new
        number = self.corpus.index.get(word)
        if self._has_targets or (
            number is not None and self.findings.is_significant(number, group)
        ):
            return self.start.relations.get(word) if is_relation else self.start.attribute(word)
        return None


def _refits(first: Vocabulary, later: Vocabulary) -> dict[Sense, Sense]:
    pairs = [(first.attribute(word), sense) for word, sense in later.attributes.items()]
    pairs += [(first.relations.get(word), sense) for word, sense in later.relations.items()]
    return {old: new for old, new in pairs if old and old is not new}


def _collect(
    mention: Mention,
    situation: Situation,
    weight: float,
    part: int,
    uses: defaultdict[SenseKey, _Uses],
) -> None:
    use, vocabulary = mention.use, situation.vocabulary
    uses[use.term.key, mention.is_relation].orders.append(
        (mention.responsibilities.sum(), mention.order)
    )
    sense = use.term.relation if mention.is_relation else use.term.attribute
    if sense is None or use.denied or use.degree in ("less", "least"):
        return
    points = vocabulary.spaces[sense.group].points(situation.view)
    assert points is not None
    points = sense.main.domain.seen_as(use.aspect, points)
    rgb = None if mention.is_relation else situation.view.rgb
    further = uses[use.term.key, mention.is_relation].further
    for each in sense.fields[1:]:
        parts = further.setdefault(each.group, [Referents() for _ in range(_PARTS)])
        placed = vocabulary.spaces[each.group].points(situation.view)
        assert placed is not None
        parts[part].add(placed, weight * mention.responsibilities, rgb)
    known = vocabulary.relations.get if mention.is_relation else vocabulary.attribute
    # "Left of" teaches "left" too; "light blue" says little of either part.
    for key in use.term.keys[: 1 if sense.role == "color" else None]:
        if (own := known(key)) and own.group == sense.group:
            uses[key, mention.is_relation].referents[part].add(
                points, weight * mention.responsibilities, rgb
            )
