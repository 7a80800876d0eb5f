"""One lesson: which object each word was about, and what follows for the vocabulary."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grounding._errors import InputError
from grounding._example import Example
from grounding.listener import (
    Situation,
    counterpart,
    interpret_text,
)
from grounding.meaning import (
    MOST_OBSERVATIONS,
    Aspect,
    Evidence,
    Field,
    Observation,
    Sense,
    View,
)
from grounding.parsing import Term, Vocabulary, read_request, read_terms
from grounding.teaching import _words as words
from grounding.teaching._posterior import is_open_to_lessons
from grounding.teaching._relations import new_relation
from grounding.teaching._revision import revised
from grounding.teaching._words import FITS

_MOST_ROWS = 25  # objects of one table that an observation keeps
_MOST_NEW_WORDS = 5  # of one lesson; the last are taken
_PLAIN = 0.5  # the probability from which it is plain which object a word was about
_RARE_NAME_TRUST = 0.3  # that "a lemon" still means the colour
_GENERAL = 0.95  # the prior probability that a word like "block" still applies to anything
_SWAPPED = 10.0  # log odds given to a relation word whose target follows it


InScene = Callable[[Vocabulary], Vocabulary]


class _Said(NamedTuple):
    """A word as said of one object."""

    word: str
    object: int
    landmark: int | None = None
    is_denied: bool = False
    aspect: Aspect = ""
    term: Term | None = None


class Lesson:
    """`in_scene` adds to a vocabulary the nouns that the scene itself can judge."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        view: View,
        example: Example,
        target: int,
        in_scene: InScene,
    ) -> None:
        self.vocabulary, self.view, self.example = vocabulary, view, example
        self.target = target
        self.situation = Situation(vocabulary, view, example.listener)
        request = read_request(vocabulary, example.text, self.situation.setting)
        said, moves = request.words, any(clause.moves for clause in request.clauses)
        # Where the object is to go says nothing of it as it lies.
        self.terms = request.referent.terms if moves else [word.term for word in said]
        self.general = {word.term.key for word in said if word.has("thing", "things")}
        self.named = words.named_word(self.terms)
        self.is_naming = self.named is not None and any("copula" in t.classes for t in self.terms)
        self.seen = Situation(in_scene(vocabulary), view, example.listener)

    def learn(self) -> Vocabulary:
        vocabulary, names, given = self.vocabulary, self._names(), self.example.landmark
        places = words.new_words(vocabulary, self.terms)
        places = [at for at in places if self.terms[at].text not in names]
        if self.named is not None and self.terms[self.named].text in names:
            self.named = None
        if link := new_relation(self.situation, self.terms, places, self.target, given):
            at, landmark, is_swapped = link
            word = self._key(at)
            new, is_denied = [word], any("not" in term.classes for term in self.terms[:at])
            said = [_Said(word, self.target, landmark, is_denied)]
            if is_swapped:
                weights = {**vocabulary.reading_weights, f"swap:'{word}": _SWAPPED}
                vocabulary = replace(vocabulary, reading_weights=weights)
        else:
            new = self._new_attributes(places)
            said = list(self._said(new))
        for each in said:
            if evidence := self._evidence(each, new):
                observation = self._observation(evidence, each, said, new)
                vocabulary = revised(vocabulary, each.word, self._adding(evidence, observation))
        return vocabulary

    @cached_property
    def _is_clear(self) -> bool:
        """Whether the words picked the target before the lesson, on their own merits."""
        reader = replace(self.seen.vocabulary, precedents=())
        found = interpret_text(
            Situation(reader, self.view, self.example.listener), self.example.text
        )
        return found.fit() > FITS and found.joint().sum(axis=0)[self.target] > _PLAIN

    def _names(self) -> set[str]:
        """The words of nouns that the scene can judge, unless one is wrongly given as a name."""
        if (names := self.seen.vocabulary.names) is None:
            return set()
        return {
            word
            for term in read_terms(self.seen.vocabulary, self.example.text)
            if term.is_name and term.attribute and names.is_listed(term.key)
            if not self.is_naming or self.seen.applicability(term.attribute)[self.target] > FITS
            for word in term.text.split()
        }

    def _key(self, at: int) -> str:
        term = self.terms[at]
        return term.text if words.is_guess(self.vocabulary, term) else term.key

    def _new_attributes(self, places: Sequence[int]) -> list[str]:
        """A word outside the noun phrase is taken up only if the known words leave a doubt."""
        taught = [at for at in places if self._key(at) in self.vocabulary.evidence]
        chosen = [at for at in places if words.is_introduced(self.terms, at)]
        has_known = any(term.is_grounded for at, term in enumerate(self.terms) if at not in places)
        if not chosen and not (has_known and self._is_clear):
            articles = [at for at, term in enumerate(self.terms) if "article" in term.classes]
            chosen = [at for at in places if not (has_known and articles and at < articles[0])]
        if self.named is not None and not self.terms[self.named].is_grounded:
            chosen += [self.named] * self.is_naming
        return list(dict.fromkeys(map(self._key, sorted({*taught, *chosen}))))[-_MOST_NEW_WORDS:]

    def _applies(self, term: Term) -> np.ndarray:
        assert term.attribute is not None
        return self.situation.applicability(term.attribute)

    def _said(self, new: Sequence[str]) -> Iterator[_Said]:
        """Each word with its object, as the listener reads the lesson once it knows the target."""
        domains = [space.domain for space in self.vocabulary.spaces.values()]
        domains = [d for d in domains if not d.pairwise and self.situation.is_measured(d.name)]
        if not domains:
            raise InputError("nothing was measured of this scene's objects, so nothing is taught")
        # New words are read as qualities that fit everything, so that they steer nothing.
        anything = Sense((Field(min(domains, key=lambda domain: domain.role == "place")),))
        unsettled = {word: anything for word in new if word not in self.vocabulary.relations}
        reader = replace(self.vocabulary, attributes={**self.vocabulary.attributes, **unsettled})
        situation = Situation(replace(reader, precedents=()), self.view, self.example.listener)
        found = interpret_text(situation, self.example.text)
        mentions = list(found.mentions(self.target, self.example.landmark))
        seen = set()
        for use, is_relation, chances, *_ in sorted(mentions, key=lambda m: -m[2].max()):
            index, *landmark = map(int, np.unravel_index(chances.argmax(), chances.shape))
            key = use.term.key
            is_shared = len(use.denied) > 1 and not (
                key in new and all(t.key in new or self._fits(t, index) for t in use.denied)
            )
            is_graded = use.degree not in ("", "hedge") or (
                key != use.term.text and bool(use.degree)
            )
            if chances.max() > _PLAIN and (key, index) not in seen and not (is_shared or is_graded):
                seen.add((key, index))
                other = landmark[0] if is_relation else None
                yield _Said(key, index, other, bool(use.denied), use.aspect, use.term)

    def _fits(self, term: Term, index: int) -> bool:
        return term.attribute is not None and self._applies(term)[index] > FITS

    def _evidence(self, said: _Said, new: Sequence[str]) -> Evidence | None:
        """What the observation is added to. None for a known word that was used as expected."""
        is_relation = said.landmark is not None
        owner = next((w for w, e in self.vocabulary.evidence.items() if said.word in e.forms), None)
        if evidence := self.vocabulary.evidence.get(owner or said.word):
            if evidence.is_relation == is_relation:
                return evidence
            if evidence.known or said.word not in new:
                return None
        if said.word in new:
            return Evidence(
                is_relation=is_relation,
                forms=words.stems(self.vocabulary, said.word),
                meaningless=_GENERAL * (said.word in self.general),
            )
        assert said.term is not None
        if (sense := said.term.relation if is_relation else said.term.attribute) is None:
            return None
        if self.named is not None and not words.is_established(self.vocabulary, said.term):
            return Evidence(known=sense, trust=_RARE_NAME_TRUST)
        applies = self.situation.applicability(sense, said.aspect)[said.object]
        applies = applies[said.landmark] if is_relation else applies
        is_wrong = (1 - applies if said.is_denied else applies) < FITS
        return (
            Evidence(is_relation=is_relation, known=sense)
            if is_wrong and not self._is_clear
            else None
        )

    def _observation(
        self, evidence: Evidence, said: _Said, all_said: Sequence[_Said], new: Sequence[str]
    ) -> Observation:
        others = [i for i in range(self.view.count) if i not in (said.object, said.landmark)]
        others = [i for i in others if i not in self.example.targets]
        rows = [said.object, *others[:: len(others) // _MOST_ROWS + 1]]
        coordinates = {}
        for name, space in self.vocabulary.spaces.items():
            domain = space.domain
            is_wanted = is_open_to_lessons(domain) or (
                evidence.known and name in evidence.known.groups
            )
            if not is_wanted or domain.pairwise != (said.landmark is not None):
                continue
            if (values := self.view.coordinates(domain)) is not None:
                values = values[rows, said.landmark] if domain.pairwise else values[rows]
                coordinates[name] = domain.seen_as(said.aspect, values)
        beside = [s for s in all_said if s.object == said.object and s.word != said.word]
        known = [
            each.term
            for each in beside
            if each.term and each.term.is_quality and each.word not in new and not each.is_denied
        ]
        rivals = np.prod([np.ones(self.view.count), *map(self._applies, known)], axis=0)[rows]
        return Observation(
            coordinates,
            self.view.rgb[rows],
            np.minimum(1, (rivals + 0.01) / (rivals[0] + 0.01)).round(3),
            said.is_denied,
            tuple(sorted({each.word for each in beside if each.word in new})),
            tuple(term.attribute.group for term in known if term.attribute),
        )

    def _adding(self, evidence: Evidence, new: Observation) -> Evidence:
        """Saying it again of an untouched table is no further evidence."""
        kept = [
            old
            for old in evidence.observations
            if counterpart(self.vocabulary.spaces, old.coordinates, new.coordinates) != 0
            or old.company != new.company
        ]
        observations = (*kept, new)[-MOST_OBSERVATIONS:]
        return replace(evidence, observations=observations, count=evidence.count + 1)
