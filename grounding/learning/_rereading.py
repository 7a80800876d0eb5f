"""Interpreting the utterances with what is known so far, and learning from the result (EM)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grounding.learning._corpus import Corpus
from grounding.learning._fields import FieldFitter, Referents
from grounding.learning._findings import Findings
from grounding.learning._preferences import PreferenceTrainer
from grounding.meaning import COLOR, Sense, Vocabulary, mirrored
from grounding.reference import Mention, Situation, interpret

SenseKey = tuple[str, bool]  # a word, and whether its relation sense is meant

_MOST_REREAD = 20_000  # utterances; the tests see all, but fields and weights settle before this
_LEAST_USES = 1.5  # that are worth refitting a known sense for
_DOUBTED_SHARE = 0.02  # of the training utterances that may come near to "none"


@dataclass
class _Uses:
    """What one sense was said of, and where it stood in its phrases."""

    referents: Referents = field(default_factory=Referents)
    places: list[tuple[float, float]] = field(default_factory=list)  # (chance, place)


@dataclass(frozen=True)
class Rereader:
    corpus: Corpus
    findings: Findings
    fitters: Mapping[str, FieldFitter]
    start: Vocabulary
    priors: Mapping[SenseKey, Sense]  # from which each new sense is fitted

    def refined(
        self, vocabulary: Vocabulary, turns: int, weighs: bool, rng: np.random.Generator
    ) -> Vocabulary:
        """Refit the fields `turns` times. The weights follow, once the fields are roughly right."""
        chosen = self._chosen(rng)
        weighs &= self._has_targets
        for turn in range(turns):
            vocabulary = self._reread(vocabulary, chosen, fields=True, weights=weighs and turn > 0)
        pointed = [number for number in chosen if self.corpus.examples[number].target is not None]
        return (
            self._reread(vocabulary, pointed, fields=False, weights=True) if weighs else vocabulary
        )

    @cached_property
    def _has_targets(self) -> bool:
        return any(example.target is not None for example in self.corpus.examples)

    def _chosen(self, rng: np.random.Generator) -> list[int]:
        """A sample of the examples that favours rare words, or all of them if they are few."""
        rarest = [self.corpus.counts[held].min(initial=_MOST_REREAD) for held in self.corpus.held]
        order = np.argsort(rng.random(len(rarest)) * rarest, kind="stable")
        return sorted(order[:_MOST_REREAD].tolist())

    def _reread(
        self, vocabulary: Vocabulary, numbers: Sequence[int], *, fields: bool, weights: bool
    ) -> Vocabulary:
        corpus, trainer = self.corpus, PreferenceTrainer()
        uses: defaultdict[SenseKey, _Uses] = defaultdict(_Uses)
        fits, repeats = [], []
        situation = None
        for number in sorted(numbers, key=corpus.scene_of.__getitem__):
            example, view = corpus.examples[number], corpus.views[corpus.scene_of[number]]
            if not situation or (situation.view, situation.listener) != (view, example.listener):
                situation = Situation(vocabulary, view, example.listener)
            found = interpret(situation, example.text)
            if found.targets[0].findings:
                fits.append(found.fit())
            if weights and example.target is not None:
                trainer.add(found, example.target)
                repeats.append(corpus.repeats[number])
            for mention in found.mentions(example.target, example.landmark) if fields else ():
                _collect(mention, situation, corpus.repeats[number] ** -0.5, uses)
        if repeats:
            vocabulary = trainer.fitted(vocabulary, self.start, float(np.mean(repeats)))
        if len(fits) >= 1 / _DOUBTED_SHARE:
            doubt = np.clip(np.quantile(fits, _DOUBTED_SHARE) / 2, 1e-6, self.start.doubt)
            vocabulary = replace(vocabulary, doubt=round(float(doubt), 6))
        return self._refitted(vocabulary, uses)

    def _refitted(self, vocabulary: Vocabulary, uses: Mapping[SenseKey, _Uses]) -> Vocabulary:
        senses = {False: dict(vocabulary.attributes), True: dict(vocabulary.relations)}
        for (word, is_relation), found in uses.items():
            latest = senses[is_relation].get(word) or vocabulary.attribute(word)
            if (
                not latest
                or latest.group not in self.fitters
                or found.referents.total < _LEAST_USES
            ):
                continue
            if prior := self._prior(word, is_relation, latest.group):
                fitted = self.fitters[latest.group].fit(prior, found.referents, latest)
                chances, places = np.array([(prior.uses, prior.place), *found.places]).T
                senses[is_relation][word] = replace(
                    fitted,
                    uses=round(float(chances.sum()), 1),
                    place=round(float(np.average(places, weights=chances + 1e-9)), 3),
                )
        return replace(vocabulary, attributes=senses[False], relations=senses[True])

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


def _collect(
    mention: Mention, situation: Situation, weight: float, uses: defaultdict[SenseKey, _Uses]
) -> None:
    use, vocabulary = mention.use, situation.vocabulary
    uses[use.term.key, mention.is_relation].places.append((mention.chances.sum(), mention.place))
    sense = use.term.relation if mention.is_relation else use.term.attribute
    if sense is None or use.denied or use.degree in ("less", "least"):
        return
    points = vocabulary.spaces[sense.group].points(situation.view)
    assert points is not None
    points = mirrored(sense.group, points) if use.mirrored else points
    rgb = None if mention.is_relation else situation.view.rgb
    known = vocabulary.relations.get if mention.is_relation else vocabulary.attribute
    # "Left of" teaches "left" too; "light blue" says little of either part.
    for key in use.term.keys[: 1 if sense.group == COLOR else None]:
        if (own := known(key)) and own.group == sense.group:
            uses[key, mention.is_relation].referents.add(points, weight * mention.chances, rgb)
