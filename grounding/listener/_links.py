"""The claim that a link makes: each object stands so to a landmark, summed over the landmarks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from grounding.listener import _pairs
from grounding.listener._claims import BETWEEN, CONTACT, SAME, THAN, Claim, Match
from grounding.listener._geometry import (
    betweenness,
    members_of,
    place_probability,
    rank_probability,
)
from grounding.listener._situation import Situation
from grounding.parsing import Link

_GAP_GRAIN = 0.04  # coordinate steps by which two gaps differ tellingly, for a superlative
_NEARER = 0.15  # the natural log of a ratio of distances that makes one object plainly the nearer
_CLOSER = 0.35  # the same in coordinate steps, where no direction helps to choose


class LinkClaims:
    """One link with its landmarks. The claim still depends on the objects that are compared."""

    def __init__(self, situation: Situation, link: Link, landmarks: Sequence[Match]) -> None:
        self.situation, self.link, self.first = situation, link, link.uses[0]
        self.landmarks = tuple(landmarks)
        self._scale: np.ndarray | None = None
        self._plain = self._between() if link.kind == "between" else self._to_one_landmark()

    def claim(self, members: np.ndarray, place: int, is_graded: bool) -> Claim:
        plain, landmark = self._plain, self.landmarks[0]
        if self.link.kind != "relation":
            return plain
        others = 1 - landmark.shares
        if place or is_graded:
            extreme = rank_probability(self.first, self._graded_scale(), members * others, place)
            truth = extreme * others * landmark.fit.max()
            return replace(
                plain, members=members, extreme=extreme * others, place=place, truth=truth
            )
        if self.first.denied:
            return plain
        if self._scale is None:
            self._scale = self._plain_scale()
        foremost = place_probability(self._scale, members * others) * others
        return replace(plain, members=members, foremost=foremost)

    def _between(self) -> Claim:
        ends = [each.shares / each.shares.max() for each in (self.landmarks[0], self.landmarks[-1])]
        between = betweenness(self.situation.pixels, *ends)
        between = 1 - between if self.first.denied else between
        truth = between * min(each.fit.max() for each in self.landmarks)
        return self._made(BETWEEN, truth, between)

    def _to_one_landmark(self) -> Claim:
        kind, self._pairs = self._truths()
        pairs, count, (landmark,) = self._pairs, self.situation.count, self.landmarks
        self._likely = members_of(landmark.shares)
        truth = (pairs * (landmark.fit * self._likely)).max(axis=1)
        if self.first.denied:
            truth = (1 - truth) * (1 - landmark.shares)
            return self._made(kind, truth, truth)
        claim = self._made(kind, truth, pairs @ landmark.shares)
        claim.base_rate = float(pairs.sum()) / max(1, count * (count - 1))
        claim.pairs = pairs if self.link.kind == "relation" else None
        return claim

    def _made(self, kind: str, truth: np.ndarray, applicability: np.ndarray) -> Claim:
        return Claim(
            self.situation, kind, self.link.uses, np.ones(len(truth)), truth, applicability,
            landmarks=self.landmarks, inverted=self.link.inverted,
        )  # fmt: skip

    def _truths(self) -> tuple[str, np.ndarray]:
        """The kind of claim, and the truth of the link for each [object, landmark]."""
        situation, link, first = self.situation, self.link, self.first
        if link.kind == "than":
            scale = situation.scale(first.attribute.main, first.aspect)
            pairs = expit((scale[:, None] - scale) * (-1 if first.degree == "less" else 1))
            np.fill_diagonal(pairs, 0)
            return THAN, pairs
        if link.kind == "same":
            found = [_pairs.alike(situation, role) for role in first.term.compared]
            known = [each for each in found if each is not None]
            return SAME, np.min(known, axis=0) if known else np.zeros((situation.count,) * 2)
        if link.kind in ("in", "on"):
            contact = _pairs.inside if link.kind == "in" else _pairs.resting
            return CONTACT, contact(situation)
        each = [situation.applicability(use.relation, use.aspect) for use in link.uses]
        # "Above and left" is a diagonal.
        pairs = each[0] if len(each) == 1 else np.prod(each, axis=0) ** (1 / np.sqrt(len(each)))
        if "on" in first.term.marks:  # "on top of" is more than "above"
            rests = _pairs.resting(situation)
            pairs = np.maximum(pairs / (1 + 4 * rests.max(axis=0)), rests)
        elif _pairs.may_hold_others(situation):  # what is in the bowl is not below it, or beside it
            pairs = pairs * (1 - _pairs.inside(situation))
        return first.relation.group, pairs.T if link.inverted else pairs

    def _plain_scale(self) -> np.ndarray:
        """Of those that stand so to the landmark, people mean the nearest and straightest."""
        situation, uses = self.situation, self.link.uses
        headings = [
            heading * (-1 if use.aspect == "facing" else 1)
            for use in uses
            if (heading := use.relation.main.heading) is not None
        ]
        if headings:
            key = (_pairs.detours, *((use.relation, use.aspect) for use in uses))
            ways = situation.once(key, lambda: _pairs.detours(situation, headings))
            closeness = (np.sqrt(self._pairs) * self._likely / ways).max(axis=1)
            return np.log(closeness + 1e-12) / _NEARER
        return self._graded_scale() * _GAP_GRAIN / _CLOSER

    def _graded_scale(self) -> np.ndarray:
        relation = self.first.relation.main
        if not relation.remoteness:
            return np.log(self._pairs @ self.landmarks[0].shares + 1e-9) / _GAP_GRAIN
        domain = relation.domain
        gaps = domain.column(self.situation.points(domain), domain.distances[0])
        gaps = gaps - np.log(self._likely + 1e-9)
        np.fill_diagonal(gaps, gaps.max())
        return relation.remoteness * gaps.min(axis=1) / _GAP_GRAIN
