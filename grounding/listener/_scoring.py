"""How well each object of a scene fits a phrase, summing over its possible landmarks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from grounding.meaning import POSITION, RELATION, Sense
from grounding.reference._cues import BETWEEN, HEAD, NUMBER, PERSON, THAN, Cue, make_cue
from grounding.reference._geometry import betweenness, group_membership, place_probability
from grounding.reference._phrases import Link, Phrase, Use
from grounding.reference._situation import Situation

_GRADED = {"more", "most", "less", "least"}
_MEMBER_FLOOR = 0.01  # keeps some members where a word fits nothing
_FULL_MEMBER = 0.6  # of the best fit; a slightly duller green counts as much as the greenest
_GAP, _GAP_GRAIN = 4, 0.04  # the distance among a relation's coordinates, and a telling difference


class Finding(NamedTuple):
    """What one use or link says of each object."""

    uses: tuple[Use, ...]
    cue: Cue
    truth: np.ndarray  # from 0 to 1
    asserted: bool = True  # whether the request fails where this is untrue
    landmarks: tuple["Scored", ...] = ()
    pairs: np.ndarray | None = None  # [object, landmark]: the relation's applicability
    inverted: bool = False

    @property
    def is_on_trial(self) -> bool:
        return any(use.term.is_on_trial for use in self.uses)


@dataclass
class Scored:
    """A phrase's findings, and their sum."""

    findings: list[Finding]
    scores: np.ndarray  # log likelihood ratios
    shares: np.ndarray = field(init=False)  # the chance that each object is the one meant
    coherence: float = field(init=False)  # log odds that the words go together in this scene
    fit: np.ndarray = field(init=False)  # the weakest truth of each object

    def __post_init__(self) -> None:
        best = self.scores.max()
        odds = np.exp(self.scores - best)
        self.shares = odds / odds.sum()
        self.coherence = float(min(best + np.log(odds.mean()), np.log(len(odds)) + 1))
        asserted = (finding.truth for finding in self.findings if finding.asserted)
        self.fit = reduce(np.minimum, asserted, np.ones(len(odds)))

    @property
    def landmark_coherence(self) -> float:
        landmarks = (each for finding in self.findings for each in finding.landmarks)
        return sum(each.coherence + each.landmark_coherence for each in landmarks)


class Scorer:
    """Scores the phrases of one utterance, whose readings share most of their parts."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self._everything = np.ones(situation.count)
        self._scored: dict[Phrase, Scored] = {}
        self._findings: dict[tuple, Finding] = {}

    def score(self, phrase: Phrase, among: np.ndarray | None = None) -> Scored:
        """`among` weighs the candidates beforehand; pass the same one for every target phrase."""
        if among is not None:
            return self._score(phrase, among)
        if phrase not in self._scored:
            self._scored[phrase] = self._score(phrase, self._everything)
        return self._scored[phrase]

    def _score(self, phrase: Phrase, among: np.ndarray) -> Scored:
        phrase = self._with_sections(phrase)
        counted = _counted(phrase)
        late = [part for part in phrase.parts if _grades(part) or part is counted]
        early = [part for part in phrase.parts if not any(part is p for p in late)]
        qualities = [use for use in early if isinstance(use, Use) and use.term.is_quality]
        members = _members(among, [self._truth(use) for use in qualities])
        findings = self._grouped(phrase.number, members)
        members = _members(members, [finding.truth for finding in findings])
        if findings:  # "the middle of the three" is not the middle of the table
            early = [_within_group(part) for part in early]
        for part in early:
            findings.append(self._find(part, self._class_of(part, qualities, among, members), 0))
        # Superlatives and ordinals choose among the objects that fit everything else.
        # Shades are compared loosely: the darker blue may be hardly blue.
        is_shade = any(isinstance(p, Use) and p.term.is_color for p in late)
        members = _members(
            among, [f.truth ** (0.5 if is_shade else 1) for f in findings if not f.is_on_trial]
        )
        findings += [self._find(part, members, phrase.ordinal * (part is counted)) for part in late]
        preferences = self.situation.vocabulary.preferences
        scores = sum((finding.cue.scores(preferences) for finding in findings), np.log(among))
        return Scored(findings, scores)

    def _with_sections(self, phrase: Phrase) -> Phrase:
        """Beside "top", "middle" is about left and right alone, and the other way round."""
        regions = [_attribute(use) for use in phrase.uses if use.term.is_region and not use.denied]
        sideways = any(sense.is_sideways for sense in regions)
        if len(regions) < 2 or sideways == any(sense.is_lengthways for sense in regions):
            return phrase
        uses = (
            use._replace(aspect="y alone" if sideways else "x alone")
            if use.term.is_region and self.situation.is_central(_attribute(use))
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
        if _attribute(part).group != "area":
            return among
        return _members(among, [self._truth(use) for use in qualities if use != part])

    def _find(self, part: Use | Link, members: np.ndarray, place: int) -> Finding:
        key = (part, members.tobytes(), place)
        if key not in self._findings:
            if isinstance(part, Link):
                found = self._find_link(part, members, place)
            elif part.person:
                found = self._find_person(part, members, place)
            else:
                found = self._find_attribute(part, members, place)
            self._findings[key] = found
        return self._findings[key]

    def _truth(self, use: Use) -> np.ndarray:
        if not use.denied:
            return self.situation.applicability(_attribute(use), use.aspect)
        senses = [term.attribute for term in use.denied if term.attribute]
        return 1 - np.prod([self.situation.applicability(s, use.aspect) for s in senses], axis=0)

    def _grouped(self, size: int, members: np.ndarray) -> list[Finding]:
        if size < 2 or not self.situation.is_measured(POSITION):
            return []
        truth = group_membership(self.situation.pixels, members, size)
        if truth is None:
            return []
        return [Finding((), _cue(NUMBER, (), 0, members, truth), truth, asserted=False)]

    def _find_attribute(self, use: Use, members: np.ndarray, place: int) -> Finding:
        situation, sense = self.situation, _attribute(use)
        reverse = use.degree in ("less", "least")
        truth = 1 - self._truth(use) if reverse else self._truth(use)
        scale, among = situation.scale(sense, use.aspect), None
        if sense.group == POSITION:
            among = situation.applicability_among(sense, use.aspect, members)
            if use.degree == "relatively" and sense.axis is None:
                scale = np.log(among + 1e-9) / _GAP_GRAIN
            among = 1 - among if bool(use.denied) != reverse else among
        extreme = _extreme(use, scale, members, place)
        traits = situation.traits(sense.group, use.aspect)
        traits = -traits if bool(use.denied) != reverse else traits
        traits = traits / len(use.denied) if use.denied else traits
        cue = _cue(sense.group, (use,), place, members, truth, extreme, among, traits)
        if place or _grades(use):
            return Finding((use,), cue, extreme, asserted=bool(place))
        truth = truth if among is None else np.maximum(truth, among)
        return Finding((use,), cue, truth, asserted=not sense.on_trial)

    def _find_person(self, use: Use, members: np.ndarray, place: int) -> Finding:
        scale = self.situation.closeness(use.person)
        if use.term.relation and use.term.relation.remoteness > 0:
            scale = -scale
        extreme = _extreme(use, scale, members, place)
        nearer = expit(2 * (scale - scale.mean()) / (scale.std() + 1))
        nearer = 1 - nearer if use.denied else nearer
        cue = _cue(PERSON, (use,), place, members, None, extreme, nearer)
        return Finding((use,), cue, extreme if place or _grades(use) else nearer, bool(place))

    def _find_link(self, link: Link, members: np.ndarray, place: int) -> Finding:
        situation, first = self.situation, link.uses[0]
        landmarks = tuple(map(self.score, link.landmarks))
        if link.kind == "between":
            ends = [each.shares / each.shares.max() for each in (landmarks[0], landmarks[-1])]
            truth = betweenness(situation.pixels, *ends)
            truth = 1 - truth if first.denied else truth
            cue = _cue(BETWEEN, link.uses, 0, members, truth)
            return Finding(
                link.uses, cue, truth * min(e.fit.max() for e in landmarks), True, landmarks
            )

        kind, pairs = self._pairs(link)
        shares, fit = landmarks[0].shares, landmarks[0].fit
        likelihood = pairs @ shares
        truth = (pairs * (fit * _members(shares, []))).max(axis=1)
        usual: float | None = float(pairs.sum()) / max(1, situation.count * (situation.count - 1))
        extreme = traits = None
        if kind != THAN and (place or _grades(link)):
            scale = self._link_scale(link, shares, likelihood)
            extreme = _extreme(first, scale, members * (1 - shares), place) * (1 - shares)
        if kind != THAN:
            traits = self._link_traits(link, kind, pairs * shares) * (not first.denied)
        if first.denied:
            likelihood = truth = (1 - truth) * (1 - shares)
            usual = None
        cue = _cue(kind, link.uses, place, members, likelihood, extreme, None, traits, usual)
        if extreme is not None:
            truth = extreme * fit.max()
        kept = None if first.denied or kind == THAN else pairs
        return Finding(link.uses, cue, truth, True, landmarks, kept, link.inverted)

    def _pairs(self, link: Link) -> tuple[str, np.ndarray]:
        """The kind of cue, and the truth of the link for each [object, landmark]."""
        first = link.uses[0]
        if link.kind == "than":
            scale = self.situation.scale(_attribute(first), first.aspect)
            pairs = expit((scale[:, None] - scale) * (-1 if first.degree == "less" else 1))
            np.fill_diagonal(pairs, 0)
            return THAN, pairs
        each = [self.situation.applicability(_relation(use), use.aspect) for use in link.uses]
        pairs = np.prod(each, axis=0) ** (1 / np.sqrt(len(each)))  # "above and left" is a diagonal
        return _relation(first).group, pairs.T if link.inverted else pairs

    def _link_scale(self, link: Link, shares: np.ndarray, likelihood: np.ndarray) -> np.ndarray:
        remoteness = _relation(link.uses[0]).remoteness
        if not remoteness:
            return np.log(likelihood + 1e-9) / _GAP_GRAIN
        gaps = self.situation.points(RELATION)[..., _GAP] - np.log(_members(shares, []) + 1e-9)
        np.fill_diagonal(gaps, gaps.max())
        return remoteness * gaps.min(axis=1) / _GAP_GRAIN

    def _link_traits(self, link: Link, group: str, joint: np.ndarray) -> np.ndarray:
        """Where each object's likely landmark lies."""
        points = self.situation.points(group, link.uses[0].aspect)
        points = points.transpose(1, 0, 2) if link.inverted else points
        expected = np.einsum("ij,ijd->id", joint, points) / (joint.sum(axis=1)[:, None] + 1e-9)
        return (expected - expected.mean(axis=0)) / 2


def _cue(
    kind: str,
    uses: Sequence[Use],
    place: int,
    members: np.ndarray,
    truth: np.ndarray | None,
    extreme: np.ndarray | None = None,
    among: np.ndarray | None = None,
    traits: np.ndarray | None = None,
    usual_truth: float | None = None,
) -> Cue:
    chances = np.zeros((len(members), HEAD))
    for column, values in enumerate((truth, truth, extreme, among)):
        if values is not None:
            chances[:, column] = values
    usual = members @ chances / members.sum()
    usual[:2] = chances[:, 0].mean() if usual_truth is None else usual_truth
    degree = uses[0].degree.replace("least", "less") if uses and kind != THAN else ""
    mode = "ordinal" if place else " ".join(["not"] * bool(uses and uses[0].denied) + [degree])
    return make_cue(kind, uses, mode.strip() or "plain", chances, usual, traits)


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
