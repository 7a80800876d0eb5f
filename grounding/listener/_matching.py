"""Turning a phrase into claims about each object, summing over its possible landmarks."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.special import expit

from grounding.listener._claims import EITHER, NUMBER, ODD, PERSON, Claim, Match
from grounding.listener._equation import claim_scores
from grounding.listener._geometry import (
    group_membership,
    members_of,
    place_probability,
    rank_probability,
)
from grounding.listener._links import LinkClaims
from grounding.listener._names import fairness, naming
from grounding.listener._pairs import alike, oddness
from grounding.listener._precedents import with_precedents
from grounding.listener._situation import Situation
from grounding.meaning import POSITION, Aspect, Field, Sense
from grounding.parsing import Link, Phrase, Term, Use

_GRADED = {"more", "most", "less", "least"}
_CENTRAL_GRAIN = 0.04  # the natural log of a ratio by which one object is plainly more central
_FEW_MEMBERS = (1.3, 2.2)
_SHADE = 0.8  # of a colour word's axis that lies along the lightness, from which it is like "dark"
# How many times the least difference that a superlative goes by makes one object plainly more so.
_PLAINLY = {"size": 6.0, "place": 4.0, "color": 7.0}


class Matcher:
    """Matches the phrases of one utterance, whose readings share most of their parts."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self._everything = np.ones(situation.count)
        self._matches: dict[Phrase, Match] = {}
        self._claims: dict[tuple, Claim] = {}
        self._links: dict[Link, LinkClaims] = {}
        self._scores: dict[Claim, np.ndarray] = {}

    def match(self, phrase: Phrase, among: np.ndarray | None = None) -> Match:
        """`among` weighs the candidates beforehand."""
        if among is not None:
            return with_precedents(self.situation, phrase, self._match(phrase, among))
        if (known := self._matches.get(phrase)) is None:
            known = self._matches[phrase] = self.match(phrase, self._everything)
        return known

    def _match(self, phrase: Phrase, among: np.ndarray) -> Match:
        phrase = self._with_sections(phrase)
        counted = _counted(phrase)
        late = [part for part in phrase.parts if _grades(part) or part is counted]
        early = [part for part in phrase.parts if not any(part is p for p in late)]
        qualities = [use for use in early if isinstance(use, Use) and use.term.is_quality]
        members = members_of(among, [self._truth(use) for use in qualities])
        claims = self._grouped(phrase.number, members)
        if claims:  # "the middle of the three" is not the middle of the table
            members = members_of(members, [claim.truth for claim in claims])
            early = [_within_group(part) for part in early]
        for part in early:
            claims.append(
                self._claim(part, self._class_of(part, qualities, among, members), 0, phrase)
            )
        if counted is None and members.sum() < phrase.ordinal - 0.5:  # there is no second blue one
            never = np.zeros(len(members))
            claims.append(Claim(self.situation, NUMBER, (), members, never))
        if late:
            # Superlatives and ordinals choose among the objects that fit everything else.
            # Shades are compared loosely: the darker blue may be hardly blue.
            power = 0.5 if any(isinstance(p, Use) and p.term.is_color for p in late) else 1
            members = members_of(
                among, [_classing(c) ** power for c in claims if not c.is_on_trial]
            )
            claims += [
                self._claim(p, members, phrase.ordinal * (p is counted), phrase) for p in late
            ]
        for claim in claims:
            if claim not in self._scores:
                self._scores[claim] = claim_scores(claim)
        return Match(claims, sum((self._scores[claim] for claim in claims), np.log(among)))

    def _with_sections(self, phrase: Phrase) -> Phrase:
        """Beside "top", "middle" is about left and right alone, and the other way round."""
        regions = [u.attribute.main for u in phrase.uses if u.term.is_region and not u.denied]
        sideways = any(field.is_sideways for field in regions)
        if len(regions) < 2 or sideways == any(field.is_lengthways for field in regions):
            return phrase
        uses = (
            use._replace(aspect="y alone" if sideways else "x alone")
            if use.term.is_region and self.situation.is_central(use.attribute.main)
            else use
            for use in phrase.uses
        )
        return phrase._replace(uses=tuple(uses))

    def _class_of(
        self, part: Use | Link, qualities: Sequence[Use], among: np.ndarray, members: np.ndarray
    ) -> np.ndarray:
        """The objects that a word compares with: a small cube is small for a cube."""
        if isinstance(part, Link) or not part.term.is_quality:
            return members
        if not _margin(part.attribute.main):
            return among
        return members_of(among, [self._truth(use) for use in qualities if use != part])

    def _claim(self, part: Use | Link, members: np.ndarray, place: int, phrase: Phrase) -> Claim:
        beside = _crosswise(part, phrase) if isinstance(part, Use) and not place else ()
        # In "the leftmost big one", "big" only narrows down what the superlative chooses from.
        chooses = not (phrase.ordinal or any(map(_grades, phrase.parts)))
        key = (part, members.tobytes(), place, beside, chooses)
        if (claim := self._claims.get(key)) is None:
            if isinstance(part, Link):
                claim = self._link_claim(part, members, place)
            elif part.person:
                claim = self._person_claim(part, members, place)
            elif part.options:
                claim = self._either_claim(part, members)
            elif part.term.operator:
                claim = self._odd_claim(part, members)
            else:
                claim = self._attribute_claim(part, members, place, beside, chooses)
            self._claims[key] = claim
        return claim

    def _truth(self, use: Use) -> np.ndarray:
        """Whether the use is a fair thing to say of each object."""
        if use.options:
            return np.max([self._all_true(option, use) for option in use.options], axis=0)
        return 1 - self._all_true(use.denied, use) if use.denied else self._true(use.term, use)

    def _all_true(self, terms: Sequence[Term], use: Use) -> np.ndarray:
        return np.prod([self._true(term, use) for term in terms if term.attribute], axis=0)

    def _true(self, term: Term, use: Use) -> np.ndarray:
        assert term.attribute is not None
        measure = naming if use.denied else fairness
        return measure(self.situation, term.attribute, use.aspect)

    def _measured(self, use: Use, measure: Callable[[Sense, Aspect], np.ndarray]) -> np.ndarray:
        """A sense's applicability or naming, as the use affirms, denies or reverses it."""
        if use.denied:
            senses = [term.attribute for term in use.denied if term.attribute]
            values = 1 - np.prod([measure(sense, use.aspect) for sense in senses], axis=0)
        else:
            values = measure(use.attribute, use.aspect)
        return 1 - values if use.degree in ("less", "least") else values

    def _grouped(self, size: int, members: np.ndarray) -> list[Claim]:
        if size < 2 or not self.situation.is_measured(POSITION.name):
            return []
        truth = group_membership(self.situation.pixels, members, size)
        if truth is None:
            return []
        return [Claim(self.situation, NUMBER, (), members, truth, truth, asserted=False)]

    def _attribute_claim(
        self, use: Use, members: np.ndarray, place: int, beside: tuple[Use, ...], chooses: bool
    ) -> Claim:
        situation, sense = self.situation, use.attribute
        applicability = self._measured(use, situation.applicability)
        is_name = sense.role in ("color", "noun")
        named = self._measured(use, partial(naming, situation)) if is_name else None
        scale, within = situation.scale(sense.main, use.aspect), None
        for other in beside:  # the top left one need be neither the topmost nor the leftmost
            scale = (scale + situation.scale(other.attribute.main, other.aspect)) / np.sqrt(2)
        if sense.role == "place":
            within = situation.applicability_among(sense.main, use.aspect, members)
            if situation.is_central(sense.main):  # a lone object is not the middle one
                within = within * np.interp(members.sum(), _FEW_MEMBERS, (0.01, 1))
            if use.degree == "relatively" and sense.main.axis is None:
                scale = np.log(within + 1e-9) / _CENTRAL_GRAIN
            within = 1 - within if bool(use.denied) != (use.degree in ("less", "least")) else within
        extreme = rank_probability(use, scale, members, place)
        foremost = None
        if place or _grades(use):
            truth, asserted = extreme, bool(place)
        else:
            if chooses and not use.denied and (margin := _margin(sense.main)):
                if within is not None and sense.main.axis is None:
                    scale = np.log(within + 1e-9) / _CENTRAL_GRAIN
                foremost = place_probability(scale / margin, members)
            truth = self._truth(use) if within is None else np.maximum(applicability, within)
            asserted = not sense.on_trial
        return Claim(
            situation, sense.group, (use,), members, truth, applicability, extreme, within, named,
            foremost, place=place, asserted=asserted,
        )  # fmt: skip

    def _person_claim(self, use: Use, members: np.ndarray, place: int) -> Claim:
        scale = self.situation.closeness(use.person)
        if use.term.relation and use.term.relation.main.remoteness > 0:
            scale = -scale
        extreme = rank_probability(use, scale, members, place)
        nearer = expit(2 * (scale - scale.mean()) / (scale.std() + 1))
        nearer = 1 - nearer if use.denied else nearer
        truth = extreme if place or _grades(use) else nearer
        return Claim(
            self.situation, PERSON, (use,), members, truth,
            extreme=extreme, within=nearer, place=place, asserted=bool(place),
        )  # fmt: skip

    def _link_claim(self, link: Link, members: np.ndarray, place: int) -> Claim:
        if (claims := self._links.get(link)) is None:
            landmarks = [self.match(each) for each in link.landmarks]
            claims = self._links[link] = LinkClaims(self.situation, link, landmarks)
        return claims.claim(members, place, _grades(link))

    def _odd_claim(self, use: Use, members: np.ndarray) -> Claim:
        found = (alike(self.situation, role) for role in use.term.compared)
        each = [oddness(pairs, members) for pairs in found if pairs is not None]
        odd = np.max([np.zeros(len(members)), *each], axis=0)
        odd = 1 - odd if use.denied else odd
        return Claim(self.situation, ODD, (use,), members, odd**2, odd**2)

    def _either_claim(self, use: Use, members: np.ndarray) -> Claim:
        truth = self._truth(use)
        return Claim(self.situation, EITHER, (use,), members, truth, truth)


def _margin(field: Field) -> float:
    """Of a word that is taken relative to the scene, as "big", "left" and "dark" are; else 0."""
    if field.domain.role == "color" and (
        field.axis is None
        or field.colors
        or abs(field.domain.column(field.axis, "lightness")) < _SHADE
    ):
        return 0
    return _PLAINLY.get(field.domain.role, 0)


def _classing(claim: Claim) -> np.ndarray:
    """A region's edge is soft, but what is counted "in the top row" is well inside it."""
    return claim.truth if claim.within is None else claim.truth**2


def _crosswise(use: Use, phrase: Phrase) -> tuple[Use, ...]:
    """The region of the phrase that runs across this one, as "top" does for "left"."""
    if not use.term.is_region or use.denied or use.degree not in ("", "relatively"):
        return ()
    mine = use.attribute.main
    return tuple(
        other
        for other in phrase.uses
        if other.term.is_region
        and not (other.denied or other.degree)
        and (mine.is_sideways, mine.is_lengthways)
        == (other.attribute.main.is_lengthways, other.attribute.main.is_sideways)
        != (False, False)
    )[:1]


def _within_group(part: Use | Link) -> Use | Link:
    is_plain_region = isinstance(part, Use) and part.term.is_region and not part.degree
    return part._replace(degree="relatively") if isinstance(part, Use) and is_plain_region else part


def _grades(part: Use | Link) -> bool:
    if isinstance(part, Link):
        return part.kind == "relation" and part.uses[0].degree in _GRADED
    return part.degree in _GRADED


def _counted(phrase: Phrase) -> Use | Link | None:
    """The part along which the phrase's ordinal counts."""
    if not phrase.ordinal:
        return None
    spatial = [use for use in phrase.uses if use.person or use.term.is_region]
    graded = [part for part in phrase.parts if _grades(part)]
    relations = [link for link in phrase.links if link.kind == "relation"]
    return next(iter([*graded, *spatial, *relations]), None)
