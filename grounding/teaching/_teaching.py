"""One lesson: which object each word was about, and what follows for the vocabulary."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grounding._errors import InputError
from grounding._example import Example
from grounding.listener import (
    Interpretation,
    Situation,
    coordinates_of,
    counterpart,
    interpret_text,
)
from grounding.meaning import (
    BUILT_IN,
    MOST_OBSERVATIONS,
    Aspect,
    Domain,
    Evidence,
    Field,
    Observation,
    Precedent,
    Sense,
    Space,
    View,
    apparent_kind,
)
from grounding.parsing import Phrase, Term, Vocabulary, read_request, spell_out
from grounding.teaching import _words as words
from grounding.teaching._definitions import defined, read_definition
from grounding.teaching._revision import forgotten, revised, with_sense
from sensors import SensorGroup

_MOST_ROWS = 25  # objects of one table that an observation keeps
_MOST_NEW_WORDS = 5  # of one lesson; the last are taken
_MOST_PRECEDENTS = 32
_CROWDED = 200  # objects on a table of which no precedent is kept
_FITS = 0.25  # the applicability under which a word is untrue of an object
_PLAIN = 0.5  # the probability from which it is plain which object a word was about
_RARE_NAME_TRUST = 0.3  # that "a lemon" still means the colour
_GENERAL = 0.95  # the prior probability that a word like "block" still applies to anything
_PARTING = {"not", "stop", "comma", "and", "copula"}  # classes that no relation reaches across
_SWAPPED = 10.0  # log odds given to a relation word whose target follows it


class _Said(NamedTuple):
    """A word as said of one object."""

    word: str
    index: int
    landmark: int | None = None
    is_denied: bool = False
    aspect: Aspect = ""
    term: Term | None = None


def taught(
    vocabulary: Vocabulary,
    example: Example,
    groups: Iterable[SensorGroup],
) -> Vocabulary:
    """The vocabulary after a lesson."""
    reader = words.with_closed_classes(vocabulary, example.text)
    targets = example.targets or (() if example.target is None else (example.target,))
    if definition := read_definition(reader, example.text):
        sense = defined(reader, definition.meaning)
        evidence = Evidence(
            count=1,
            is_relation=sense.main.domain.pairwise,
            known=sense,
            forms=words.stems(reader, definition.word),
            definition=definition.meaning,
        )
        after = with_sense(forgotten(reader, definition.word), definition.word, evidence, sense)
    elif not targets:
        raise InputError(
            "a lesson needs a target, or else a definition in known words, "
            'such as "a dax is a small green cube"'
        )
    else:
        view = View(example.scene)
        after = _with_spaces(reader, view, groups)
        for target in targets:
            after = _Lesson(after, view, example, target).learn()
    if reader is vocabulary:
        return after
    framing = {
        word for name in words.FRAME_CLASSES for word in reader.grammar.classes.get(name, ())
    }
    return replace(after, grammar=vocabulary.grammar, fillers=after.fillers | framing)


def _with_spaces(vocabulary: Vocabulary, view: View, groups: Iterable[SensorGroup]) -> Vocabulary:
    """With a space for each group that this scene is the first to measure."""
    spaces = dict(vocabulary.spaces)
    for group in (each for each in groups if each.name not in spaces):
        values = group.measure(view.scene).reshape(-1, len(group.periods))
        if not len(values := values[~np.isnan(values).any(axis=1)]):
            continue
        domain = BUILT_IN.get(group.name) or Domain.plain(group, apparent_kind(group, values))
        if (found := view.coordinates(domain)) is not None:
            found = found.reshape(-1, found.shape[-1])
            is_extra = any(group.name in each.extra for each in view.scene.objects)
            spaces[group.name] = Space.fitted(domain, found[~np.isnan(found[:, 0])], is_extra)
    return replace(vocabulary, spaces=spaces)


class _Lesson:
    def __init__(
        self,
        vocabulary: Vocabulary,
        view: View,
        example: Example,
        target: int,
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

    def learn(self) -> Vocabulary:
        vocabulary, places = self.vocabulary, words.new_words(self.vocabulary, self.terms)
        before = interpret_text(self.situation, self.example.text)
        is_clear = before.fit() > _FITS and before.joint().sum(axis=0)[self.target] > _PLAIN
        if link := self._new_relation(places):
            at, landmark, is_swapped = link
            word = self._key(at)
            new, is_denied = [word], any("not" in term.classes for term in self.terms[:at])
            said = [_Said(word, self.target, landmark, is_denied)]
            if is_swapped:
                weights = {**vocabulary.reading_weights, f"swap:'{word}": _SWAPPED}
                vocabulary = replace(vocabulary, reading_weights=weights)
        else:
            new = self._new_attributes(places, is_clear)
            said = list(self._said(new))
        for each in said:
            if evidence := self._evidence(each, new, is_clear):
                observation = self._observation(each, said, new)
                vocabulary = revised(vocabulary, each.word, self._adding(evidence, observation))
        return self._with_precedents(vocabulary)

    def _key(self, at: int) -> str:
        term = self.terms[at]
        return term.text if words.is_guess(self.vocabulary, term) else term.key

    def _new_attributes(self, places: Sequence[int], is_clear: bool) -> list[str]:
        """A word outside the noun phrase is taken up only if the known words leave a doubt."""
        taught = [at for at in places if self._key(at) in self.vocabulary.evidence]
        chosen = [at for at in places if words.is_introduced(self.terms, at)]
        has_known = any(term.is_grounded for at, term in enumerate(self.terms) if at not in places)
        if not chosen and not (has_known and is_clear):
            articles = [at for at, term in enumerate(self.terms) if "article" in term.classes]
            chosen = [at for at in places if not (has_known and articles and at < articles[0])]
        if self.named is not None and not self.terms[self.named].is_grounded:
            is_naming = any("copula" in term.classes for term in self.terms)
            chosen += [self.named] * is_naming
        return list(dict.fromkeys(map(self._key, sorted({*taught, *chosen}))))[-_MOST_NEW_WORDS:]

    def _new_relation(self, places: Sequence[int]) -> tuple[int, int, bool] | None:
        """The place of a new word that ties the target to another object, that object, and whether
        the target is described after the word and the other before it."""
        terms, given = self.terms, self.example.landmark
        unsure = {at for at in places if not terms[at].attribute or not terms[at].attribute.uses}
        places = [
            at for at in places if not terms[at].is_grounded or self._key(at) != terms[at].key
        ]
        if not places or self.view.count < 2 or any(t.relation and not t.attribute for t in terms):
            return None
        if any(len(term.keys) > 1 and term.relation for term in terms):
            return None
        # "The zorp" is a thing, but "the zorp of the ball" is a place.
        places = [
            at
            for at in places
            if not (at and "article" in terms[at - 1].classes)
            or any("link" in term.classes for term in terms[at + 1 : at + 2])
        ]
        runs = words.descriptions(terms, unsure | set(places))
        fits = [np.prod([self._applies(terms[at]) for at in run], axis=0) for run in runs]
        own = next((n for n, fit in enumerate(fits) if fit[self.target] > _FITS), None)
        for number, (run, fit) in reversed(list(enumerate(zip(runs, fits, strict=True)))):
            if number == own or not places:
                continue
            at = min(places, key=lambda at: min(abs(at - run[0]), abs(at - run[-1])))
            between = terms[at + 1 : run[0]] if at < run[0] else terms[run[-1] + 1 : at]
            classes = {name for term in between for name in term.classes}
            is_other = fit[self.target] < _FITS and (bool(between) or own is not None)
            if not (is_other or classes & {"article", "link"}) or classes & _PARTING:
                continue
            fit = np.where(np.arange(len(fit)) == self.target, 0, fit)
            if given is None and fit.max() < _FITS:
                continue
            gaps = np.linalg.norm(
                self.situation.pixels - self.situation.pixels[self.target], axis=1
            )
            nearest = int(np.where(fit >= fit.max() / 2, gaps, np.inf).argmin())
            return at, nearest if given is None else given, run[0] < at
        return (places[-1], given, False) if places and given is not None else None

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
        found = self._interpret(reader)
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

    def _interpret(self, vocabulary: Vocabulary) -> Interpretation:
        situation = Situation(replace(vocabulary, precedents=()), self.view, self.example.listener)
        return interpret_text(situation, self.example.text)

    def _fits(self, term: Term, index: int) -> bool:
        return term.attribute is not None and self._applies(term)[index] > _FITS

    def _evidence(self, said: _Said, new: Sequence[str], is_clear: bool) -> Evidence | None:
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
        sense = said.term and (said.term.relation if is_relation else said.term.attribute)
        if said.term is None or sense is None:
            return None
        if self.named is not None and not words.is_established(self.vocabulary, said.term):
            return Evidence(known=sense, trust=_RARE_NAME_TRUST)
        applies = self.situation.applicability(sense, said.aspect)[said.index]
        applies = applies[said.landmark] if is_relation else applies
        is_wrong = (1 - applies if said.is_denied else applies) < _FITS
        return Evidence(is_relation=is_relation, known=sense) if is_wrong and not is_clear else None

    def _observation(
        self, said: _Said, all_said: Sequence[_Said], new: Sequence[str]
    ) -> Observation:
        others = [i for i in range(self.view.count) if i not in (said.index, said.landmark)]
        others = [i for i in others if i not in self.example.targets]
        rows = [said.index, *others[:: len(others) // _MOST_ROWS + 1]]
        coordinates = {}
        for name, space in self.vocabulary.spaces.items():
            domain = space.domain
            if domain.is_redundant or domain.pairwise != (said.landmark is not None):
                continue
            if (values := self.view.coordinates(domain)) is not None:
                values = values[rows, said.landmark] if domain.pairwise else values[rows]
                coordinates[name] = domain.seen_as(said.aspect, values)
        beside = [s for s in all_said if s.index == said.index and s.word != said.word]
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

    def _with_precedents(self, vocabulary: Vocabulary) -> Vocabulary:
        found = self._interpret(vocabulary)
        phrase = found.readings[int(found.joint(self.target).sum(axis=1).argmax())].target
        if not phrase.parts or self.view.count > _CROWDED:
            return vocabulary
        table = coordinates_of(Situation(vocabulary, self.view))
        is_denial = not phrase.links and all(len(u.denied) == len(phrase.uses) for u in phrase.uses)
        affirmed = Phrase(tuple(use._replace(denied=()) for use in phrase.uses))
        name = spell_out(affirmed if is_denial else phrase)

        def stands(old: Precedent) -> bool:
            index = (
                counterpart(vocabulary.spaces, old.coordinates, table)
                if old.phrase == name
                else None
            )
            return index is None or (index != self.target and (is_denial or old.is_denied))

        precedents = list(filter(stands, vocabulary.precedents))
        if len(self.example.targets) < 2 or is_denial:
            precedents.append(Precedent.of(name, table, self.target, is_denial))
        return replace(vocabulary, precedents=tuple(precedents[-_MOST_PRECEDENTS:]))
