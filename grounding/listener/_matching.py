"""Turning a phrase into claims about each object, summing over its possible landmarks."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from scipy.special import expit

from grounding.listener._claims import BETWEEN, NUMBER, PERSON, THAN, Claim, Match
from grounding.listener._equation import claim_scores
from grounding.listener._geometry import betweenness, group_membership, place_probability
from grounding.listener._precedents import with_precedents
from grounding.listener._situation import Situation
from grounding.meaning import POSITION, Field, Sense
from grounding.parsing import Link, Phrase, Use

_GRADED = {"more", "most", "less", "least"}
_MEMBER_FLOOR = 0.01  # keeps some members where a word fits nothing
_FULL_MEMBER = 0.6  # of the best fit; a slightly duller green counts as much as the greenest
_GAP_GRAIN = 0.04  # coordinate steps by which two gaps differ tellingly


class Matcher:
    """Matches the phrases of one utterance, whose readings share most of their parts."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self._everything = np.ones(situation.count)
        self._matches: dict[Phrase, Match] = {}
        self._claims: dict[tuple, Claim] = {}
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
        members = _members(among, [self._truth(use) for use in qualities])
        claims = self._grouped(phrase.number, members)
        if claims:  # "the middle of the three" is not the middle of the table
            members = _members(members, [claim.truth for claim in claims])
            early = [_within_group(part) for part in early]
        for part in early:
            claims.append(self._claim(part, self._class_of(part, qualities, among, members), 0))
        if late:
            # Superlatives and ordinals choose among the objects that fit everything else.
            # Shades are compared loosely: the darker blue may be hardly blue.
            power = 0.5 if any(isinstance(p, Use) and p.term.is_color for p in late) else 1
            members = _members(among, [c.truth**power for c in claims if not c.is_on_trial])
            claims += [self._claim(p, members, phrase.ordinal * (p is counted)) for p in late]
        for claim in claims:
            if claim not in self._scores:
                self._scores[claim] = claim_scores(claim)
        return Match(claims, sum((self._scores[claim] for claim in claims), np.log(among)))

    def _with_sections(self, phrase: Phrase) -> Phrase:
        """Beside "top", "middle" is about left and right alone, and the other way round."""
        regions = [_attribute(u).main for u in phrase.uses if u.term.is_region and not u.denied]
        sideways = any(field.is_sideways for field in regions)
        if len(regions) < 2 or sideways == any(field.is_lengthways for field in regions):
            return phrase
        uses = (
            use._replace(aspect="y alone" if sideways else "x alone")
            if use.term.is_region and self.situation.is_central(_attribute(use).main)
            else use
            for use in phrase.uses
        )
        return phrase._replace(uses=tuple(uses))

    def _class_of(
        self, part: Use | Link, qualities: Sequence[Use], among: np.ndarray, members: np.ndarray
    ) -> np.ndarray:
        """The objects that a word compares with: a small cube is small for a cube."""
        if isinstance(part, Link):
            return among
        if not part.term.is_quality:
            return members
        if _attribute(part).role != "size":
            return among
        return _members(among, [self._truth(use) for use in qualities if use != part])

    def _claim(self, part: Use | Link, members: np.ndarray, place: int) -> Claim:
        key = (part, members.tobytes(), place)
        if (claim := self._claims.get(key)) is None:
            if isinstance(part, Link):
                claim = self._link_claim(part, members, place)
            elif part.person:
                claim = self._person_claim(part, members, place)
            else:
                claim = self._attribute_claim(part, members, place)
            self._claims[key] = claim
        return claim

    def _truth(self, use: Use) -> np.ndarray:
        if not use.denied:
            return self.situation.applicability(_attribute(use), use.aspect)
        senses = [term.attribute for term in use.denied if term.attribute]
        return 1 - np.prod([self.situation.applicability(s, use.aspect) for s in senses], axis=0)

    def _grouped(self, size: int, members: np.ndarray) -> list[Claim]:
        if size < 2 or not self.situation.is_measured(POSITION.name):
            return []
        truth = group_membership(self.situation.pixels, members, size)
        if truth is None:
            return []
        return [Claim(self.situation, NUMBER, (), members, truth, truth, asserted=False)]

    def _attribute_claim(self, use: Use, members: np.ndarray, place: int) -> Claim:
        situation, sense = self.situation, _attribute(use)
        reverse = use.degree in ("less", "least")
        applicability = 1 - self._truth(use) if reverse else self._truth(use)
        scale, within = situation.scale(sense.main, use.aspect), None
        if sense.role == "place":
            within = situation.applicability_among(sense.main, use.aspect, members)
            if use.degree == "relatively" and sense.main.axis is None:
                scale = np.log(within + 1e-9) / _GAP_GRAIN
            within = 1 - within if bool(use.denied) != reverse else within
        extreme = _extreme(use, scale, members, place)
        if place or _grades(use):
            truth, asserted = extreme, bool(place)
        else:
            truth = applicability if within is None else np.maximum(applicability, within)
            asserted = not sense.on_trial
        return Claim(
            situation, sense.group, (use,), members, truth, applicability, extreme, within,
            place=place, asserted=asserted,
        )  # fmt: skip

    def _person_claim(self, use: Use, members: np.ndarray, place: int) -> Claim:
        scale = self.situation.closeness(use.person)
        if use.term.relation and use.term.relation.main.remoteness > 0:
            scale = -scale
        extreme = _extreme(use, scale, members, place)
        nearer = expit(2 * (scale - scale.mean()) / (scale.std() + 1))
        nearer = 1 - nearer if use.denied else nearer
        truth = extreme if place or _grades(use) else nearer
        return Claim(
            self.situation, PERSON, (use,), members, truth,
            extreme=extreme, within=nearer, place=place, asserted=bool(place),
        )  # fmt: skip

    def _link_claim(self, link: Link, members: np.ndarray, place: int) -> Claim:
        situation, first = self.situation, link.uses[0]
        landmarks = tuple(map(self.match, link.landmarks))
        if link.kind == "between":
            ends = [each.shares / each.shares.max() for each in (landmarks[0], landmarks[-1])]
            between = betweenness(situation.pixels, *ends)
            between = 1 - between if first.denied else between
            truth = between * min(each.fit.max() for each in landmarks)
            return Claim(
                situation, BETWEEN, link.uses, members, truth, between, landmarks=landmarks
            )

        kind, pairs = self._pairs(link)
        shares, fit = landmarks[0].shares, landmarks[0].fit
        applicability = pairs @ shares
        truth = (pairs * (fit * _members(shares, []))).max(axis=1)
        base_rate = float(pairs.sum()) / max(1, situation.count * (situation.count - 1))
        extreme = None
        if kind != THAN and (place or _grades(link)):
            scale = self._link_scale(_relation(first).main, shares, applicability)
            extreme = _extreme(first, scale, members * (1 - shares), place) * (1 - shares)
        if first.denied:
            applicability = truth = (1 - truth) * (1 - shares)
        return Claim(
            situation, kind, link.uses, members,
            truth if extreme is None else extreme * fit.max(), applicability, extreme,
            base_rate=None if first.denied else base_rate, place=place, landmarks=landmarks,
            pairs=None if first.denied or kind == THAN else pairs, inverted=link.inverted,
        )  # fmt: skip

    def _pairs(self, link: Link) -> tuple[str, np.ndarray]:
        """The kind of claim, and the truth of the link for each [object, landmark]."""
        first = link.uses[0]
        if link.kind == "than":
            scale = self.situation.scale(_attribute(first).main, first.aspect)
            pairs = expit((scale[:, None] - scale) * (-1 if first.degree == "less" else 1))
            np.fill_diagonal(pairs, 0)
            return THAN, pairs
        each = [self.situation.applicability(_relation(use), use.aspect) for use in link.uses]
        # "Above and left" is a diagonal.
        pairs = each[0] if len(each) == 1 else np.prod(each, axis=0) ** (1 / np.sqrt(len(each)))
        return _relation(first).group, pairs.T if link.inverted else pairs

    def _link_scale(self, relation: Field, shares: np.ndarray, applies: np.ndarray) -> np.ndarray:
        if not relation.remoteness:
            return np.log(applies + 1e-9) / _GAP_GRAIN
        domain = relation.domain
        gaps = domain.column(self.situation.points(domain), domain.distances[0])
        gaps = gaps - np.log(_members(shares, []) + 1e-9)
        np.fill_diagonal(gaps, gaps.max())
        return relation.remoteness * gaps.min(axis=1) / _GAP_GRAIN


def _extreme(use: Use, scale: np.ndarray, members: np.ndarray, place: int) -> np.ndarray:
    if (use.degree in ("less", "least")) != (place < 0):
        scale = -scale
    chance = place_probability(scale, members, abs(place) or 1)
    return 1 - chance if use.denied else chance


def _members(start: np.ndarray, truths: Sequence[np.ndarray]) -> np.ndarray:
    """How much each object counts as one of those that fit, from 0 to 1."""
    fit = reduce(lambda so_far, truth: so_far * (truth + _MEMBER_FLOOR), truths, start)
    return np.minimum(1, fit / (_FULL_MEMBER * fit.max()))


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


def _attribute(use: Use) -> Sense:
    assert use.term.attribute is not None
    return use.term.attribute


def _relation(use: Use) -> Sense:
    assert use.term.relation is not None
    return use.term.relation
