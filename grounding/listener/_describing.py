"""Saying which object is meant, in the fewest plain words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, combinations, islice
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import expit

from grounding.listener._interpretation import interpret_text
from grounding.listener._names import naming
from grounding.listener._situation import Situation
from grounding.meaning import COLOR, Sense, color_frequencies
from grounding.parsing import spelled_out

_TRUE, _FALSE = 0.6, 0.2  # applicabilities past which a word is plainly true, or plainly not
_COLOR_TRUE = 0.15  # a learned colour word may apply no better than this to anything
_WORTH_NAMING = 0.01  # the applicability under which a colour word is not considered
_FUSSINESS = 4  # a word that names an object half as well must be 16 times as common
_FAIR_NAME = 0.5  # of a name's fit to its object, from which it may be taken for another's
_COUNTED = 0.5  # the same, from which another is counted in "the second red one"
_AS_TRUE = 0.85  # of the truest word of a group, from which the more used word is said
_COLOR_NAMES = 12  # of LUX's likeliest, considered for each object
_LEARNED_COLORS = 24  # the most used; a large corpus has hundreds, each costly to try
_COLOR_CHOICES = 2
_MOST_WORDS = 3
_FIRM_PLACE = 0.9  # the chance from which an ordinal is safe to say
_SAME_DIRECTION = 0.95  # the cosine from which two relation words are synonyms
_UNDERSTOOD = 0.8  # the listener's probability from which a description is accepted
_TRIES = (3, 6)  # descriptions of one object that are put to the listener: of each kind, and in all


class _Word(NamedTuple):
    text: str
    sense: Sense
    truth: np.ndarray


def describe(situation: Situation) -> list[str]:
    """For each object, the first description that the listener takes to mean it alone."""
    speaker = Speaker(situation, np.ones(situation.count, bool))
    return [understood(speaker, index) for index in range(situation.count)]


def understood(speaker: "Speaker", index: int) -> str:
    fullest = speaker.fullest(index)
    tried: dict[str, float] = {}
    sources = (
        speaker.by_qualities(index),
        speaker.by_relation(index, fullest),
        speaker.by_place(index, fullest),
        speaker.by_place(index, ()),
    )
    for text in islice(chain(*(islice(each, _TRIES[0]) for each in sources)), _TRIES[1]):
        tried[text] = interpret_text(speaker.situation, text).joint().sum(axis=0)[index]
        if tried[text] >= _UNDERSTOOD:
            return text
    return max(tried, key=tried.__getitem__, default=speaker.phrase(fullest))


def _said(frame: str, **slots: str) -> str:
    return spelled_out(frame.format(**slots).split())


def _without_synonyms(words: Iterable[_Word]) -> list[_Word]:
    """Of those that point the same way, the first: "above" and "left", not "over" and "west"."""
    kept: list[_Word] = []
    for word in words:
        if not any(_point_alike(word.sense, other.sense) for other in kept):
            kept.append(word)
    return kept


def _point_alike(first: Sense, second: Sense) -> bool:
    one, other = first.main.axis, second.main.axis
    if first.group != second.group or one is None or other is None:
        return False
    return bool(one @ other > _SAME_DIRECTION)


class Speaker:
    """Offers descriptions that single an object out from the others `among` which it is."""

    def __init__(self, situation: Situation, among: np.ndarray, about: Sequence[int] = ()) -> None:
        """Naming only the objects `about` is quicker, as fewer colours need a word."""
        self.situation, self.among, self.about = situation, among, list(about)
        self.vocabulary = situation.vocabulary
        self.say = self.vocabulary.grammar.say
        self._true_of = cache(self._true_words)
        self._shortest = cache(lambda index: next(self._telling(index), None))

    def by_qualities(self, index: int) -> Iterator[str]:
        return map(self.phrase, self._telling(index))

    def by_relation(self, index: int, own: Sequence[_Word]) -> Iterator[str]:
        others = self._rivals(index, own)
        offers = []
        for word in self._relations:
            clear = word.truth[index] - word.truth[others].max(axis=0, initial=0)
            for landmark in np.flatnonzero((word.truth[index] > _TRUE) & (clear > _TRUE)).tolist():
                if not others[landmark] and (named := self._shortest(landmark)):
                    # A direction can be checked at a glance; nearness is a matter of opinion.
                    cost = len(named) + 3 * abs(word.sense.main.remoteness) - 4 * clear[landmark]
                    cost -= 0.5 * np.log(word.sense.uses)
                    if (domain := word.sense.main.domain).distances:
                        pair = self.situation.points(domain)[index, landmark]
                        cost += 0.3 * domain.column(pair, domain.distances[0])
                    offers.append((cost, word.text, self.phrase(named)))
        for _, relation, named_text in sorted(offers):
            yield _said(
                self.say.relation, phrase=self.phrase(own), relation=relation, landmark=named_text
            )

    def by_place(self, index: int, own: Sequence[_Word]) -> Iterator[str]:
        rivals = self._rivals(index, own)
        for word in own:  # only those that the listener would count
            rivals &= self._naming(word) > _COUNTED * self._naming(word)[index]
        offers = []
        for region in self._regions:
            scale = self.situation.scale(region.sense.main)
            ahead = expit(scale[rivals] - scale[index])
            if np.maximum(ahead, 1 - ahead).prod() >= _FIRM_PLACE:
                span = round(np.ptp([*scale[rivals], scale[index]]))
                offers.append((1 + int((ahead > 0.5).sum()), -span, region))
        ordinals = {
            place: word for word, place in reversed(self.vocabulary.grammar.ordinals.items())
        }
        for place, _, region in sorted(offers, key=lambda each: each[:2]):
            if place == 1:
                yield self.phrase([region, *own], keep_order=True)
            if place in ordinals:
                yield _said(
                    self.say.ordinal,
                    ordinal=ordinals[place],
                    words=self._joined(own),
                    region=region.text,
                )

    def fullest(self, index: int) -> list[_Word]:
        """The qualities that rule out anything, or that name the object; one for each group."""
        chosen = {word.sense.group: word for word in self._name(index)}
        for word in self._true_of(index):
            left = self._rivals(index, list(chosen.values()))
            tells = self._rivals(index, [*chosen.values(), word]).sum() < left.sum()
            if word.sense.group not in chosen and (tells or word.sense.role == "color"):
                chosen[word.sense.group] = word
        return list(chosen.values())

    def phrase(self, words: Sequence[_Word], keep_order: bool = False) -> str:
        head = words[:1] if keep_order else []
        said = [*(self._attributive(word.text) for word in head), self._joined(words[len(head) :])]
        return _said(self.say.phrase, words=" ".join(said))

    def _joined(self, words: Sequence[_Word]) -> str:
        ordered = [word.text for word in sorted(words, key=lambda word: word.sense.order)]
        has_noun = any(word.sense.role == "noun" for word in words)
        *before, last = ordered if has_noun else [*ordered, self.say.placeholder]
        return " ".join([*map(self._attributive, before), last]).strip()

    def _attributive(self, text: str) -> str:
        return text if text.endswith(self.say.jointless) else text + self.say.joint

    def _telling(self, index: int) -> Iterator[tuple[_Word, ...]]:
        true, name = self._true_of(index), self._name(index)
        for length in range(1 - len(name), _MOST_WORDS + 1 - len(name)):
            for others in combinations(true, length):
                words = (*others, *name)
                groups = {word.sense.group for word in words}
                if len(groups) == len(words) and not self._rivals(index, words).any():
                    yield words

    def _rivals(self, index: int, words: Sequence[_Word]) -> np.ndarray:
        """The other objects that these words do not rule out."""
        rivals = self.among.copy()
        rivals[index] = False
        for word in words:
            still = word.truth > _FALSE * word.truth[index]
            if word.sense.role == "color":
                named = self._naming(word)
                still |= self._same_paint[index] | (named > _FAIR_NAME * named[index])
            rivals &= still
        return rivals

    def _naming(self, word: _Word) -> np.ndarray:
        return naming(self.situation, word.sense)

    def _is_contested(self, word: _Word, index: int) -> bool:
        """Whether another shape word names the object once its outline is mended: a cube with a
        line through it is no cross."""
        return word.sense.main.domain.restore is not None and any(
            other.truth[index] < _FALSE and self._naming(other)[index] > _FAIR_NAME
            for other in self._qualities
            if other.sense.group == word.sense.group
        )

    def _true_words(self, index: int) -> list[_Word]:
        """Colours first, as people name them first; then the most used word of each other group."""
        colors = [w for w in self._qualities if w.sense.role == "color"]
        fit = {w.text: w.truth[index] for w in colors}
        fit |= {w.text: self._naming(w)[index] for w in colors if fit[w.text] > _WORTH_NAMING}
        colors = [word for word in colors if fit[word.text] > _COLOR_TRUE]
        colors.sort(key=lambda word: -(fit[word.text] ** _FUSSINESS) * word.sense.uses)
        others = [w for w in self._qualities if w.sense.role != "color" and w.truth[index] > _TRUE]
        others = [w for w in others if not self._is_contested(w, index)]
        truest = {
            w.sense.group: w.truth[index] for w in sorted(others, key=lambda w: w.truth[index])
        }
        others = [w for w in others if w.truth[index] > _AS_TRUE * truest[w.sense.group]]
        others = [w for w in others if w.sense.role != "noun" or not self._name(index)]
        firsts = {word.sense.group: word for word in reversed(others)}
        rest = sorted(firsts.values(), key=lambda word: -word.sense.order)
        return [*colors[:1], *rest, *colors[1:_COLOR_CHOICES]]

    def _name(self, index: int) -> list[_Word]:
        """What the object is called, if the scene can tell and no word was taught for it."""
        taught = (w for w in self._qualities if w.sense.main.domain.kind == "embedding")
        fitting = (word for word in (*taught, *self._names[index]) if word.truth[index] > _TRUE)
        return list(islice(fitting, 1))

    @cached_property
    def _names(self) -> list[list[_Word]]:
        names = self.vocabulary.names
        if names is None:
            return [[]] * self.situation.count
        return [self._words(senses) for senses in names.in_view(self.situation.view.scene)]

    @cached_property
    def _qualities(self) -> list[_Word]:
        senses = dict(self.vocabulary.attributes)
        colors = [word for word, sense in senses.items() if sense.role == "color"]
        kept = _LEARNED_COLORS if self._may_name_colors() else 0
        for word in sorted(colors, key=lambda word: -senses[word].uses)[kept:]:
            del senses[word]
        if kept and self.vocabulary.names_colors:
            senses |= self._common_colors()
        return [word for word in self._words(senses) if word.sense.role != "place"]

    @cached_property
    def _regions(self) -> list[_Word]:
        places = {w: s for w, s in self.vocabulary.attributes.items() if s.role == "place"}
        return _without_synonyms(
            word
            for word in self._words(places)
            if (axis := word.sense.main.axis) is not None and np.abs(axis).max() > _SAME_DIRECTION
        )

    @cached_property
    def _relations(self) -> list[_Word]:
        return _without_synonyms(self._words(self.vocabulary.relations))

    def _may_name_colors(self) -> bool:
        """Not in a question about some objects of one paint, where no colour could tell."""
        if not self.situation.is_measured(COLOR.name):
            return False
        return bool(self.among.all() or not self._same_paint[self.among][:, self.among].all())

    @cached_property
    def _same_paint(self) -> np.ndarray:
        steps = self.situation.points(COLOR) / np.array(COLOR.tolerances)
        return cdist(steps, steps) < 1

    def _common_colors(self) -> dict[str, Sense]:
        """The names that LUX's speakers would give the colours in view, by how common they are."""
        model = self.vocabulary.color_model
        seen = self.situation.view.rgb[self.about or self.among]
        names = [name for rgb in seen for name, _ in model.names(rgb, _COLOR_NAMES)]
        senses = ((name, self.vocabulary.attribute(name)) for name in dict.fromkeys(names))
        return {
            name: replace(sense, uses=sense.uses + color_frequencies()[name])
            for name, sense in senses
            if sense and sense.role == "color"
        }

    def _words(self, senses: Mapping[str, Sense]) -> list[_Word]:
        """The most used first, which makes it the one said among synonyms."""
        usable = [
            (text, s)
            for text, s in senses.items()
            if s.uses and not s.on_trial and self.situation.is_measured(s.group)
        ]
        usable.sort(key=lambda each: -each[1].uses)
        return [_Word(text, sense, self.situation.applicability(sense)) for text, sense in usable]
