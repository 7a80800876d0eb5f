"""From a word's evidence to a posterior over what it means.

    P(hypothesis | lessons) ∝ prior(hypothesis) × Π lessons P(object | table, hypothesis)
    P(object | table, hypothesis) = applies(object) / (1 + Σ others applies) / P(a table has one)

The first divisor is the contrast with the other objects. The second is the size principle
(Tenenbaum 1999): it is a coincidence if a broad word's examples all fall within a narrow one.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations, product

import numpy as np

from grounding.meaning import EXTENTS, Domain, Evidence, Hypothesis, Sense
from grounding.parsing import Vocabulary
from grounding.teaching._regions import Region, Rows, known_region, regions

# The prior odds that a new word is about one group, by the group's role. An embedding says what
# kind of thing something is, which is what people mostly name.
_GROUP_ODDS = {"color": 1.0, "noun": 1.0, "quality": 0.7, "size": 0.25, "place": 0.04}
_EMBEDDING_ODDS = 12.0
_PAIR_ODDS = 0.15  # times the odds of both groups
_THING_ODDS = 0.05  # that it names this very thing
_UNLIKE = 1.6  # the widening of a region past which its examples are not all one thing
_NAMED_ODDS = 0.2  # factor for a group that another word of the phrase is about
_SLIP = 0.01  # the share of lessons that point at the wrong object
_SMALLEST = 0.01  # share of all objects; things recur on one table, however rare they are
# The prior probability that a known word takes in more than was thought, or means something else.
_WIDER, _OTHER = 2e-4, 1e-4
_NEGLIGIBLE = 2e-4  # the probability of a hypothesis that is dropped
_SETTLED = 0.9  # the probability from which it is known which groups a word is about
_MOST_ALIKE = 3  # hypotheses kept about the same groups
_MINOR = 0.03  # the probability under which one joins the best about the same groups
_MOST_HYPOTHESES = 12


@dataclass(frozen=True)
class _Candidate:
    """A product of regions, with its prior."""

    prior: float
    regions: tuple[Region, ...]
    is_thing: bool = False


def posterior(vocabulary: Vocabulary, evidence: Evidence, meaningless: float) -> Sense | None:
    """The word's sense, or None if it more likely has none. `meaningless` is the prior probability
    of that."""
    rows, known, trust = Rows.of(evidence.observations), evidence.known, evidence.trust
    domains = [
        space.domain
        for space in vocabulary.spaces.values()
        if space.domain.pairwise == evidence.is_relation and is_open_to_lessons(space.domain)
    ]
    by_group = {each.name: found for each in domains if (found := regions(vocabulary, each, rows))}
    candidates = _scaled(list(_new(by_group, evidence)), max(1 - trust, _OTHER) if known else 1)
    if known:
        candidates += _scaled(list(_as_known(vocabulary, known, rows)), trust)
    if confirmed := [c for c in candidates if evidence.confirmed in _groups(c)]:
        candidates, meaningless = confirmed, 0
    if not candidates:
        return None
    masses = [_masses(candidate, rows) for candidate in candidates]
    totals = np.array([each.sum() for each in masses])
    if meaningless > (1 - meaningless) * totals.sum():
        return None
    hypotheses = [
        _hypothesis(candidates[n], masses[n], share)
        for n, share in _pruned(candidates, totals / totals.sum()).items()
    ]
    sense = Sense.of(hypotheses)
    if known and trust == 1:
        return replace(sense, uses=known.uses, order=known.order)
    # The robot says only words that have uses, so a doubtful one is given none.
    likeliest = sum(each.probability for each in hypotheses if each.about == hypotheses[0].about)
    return replace(sense, uses=float(evidence.count * (likeliest > _SETTLED)))


def is_open_to_lessons(domain: Domain) -> bool:
    """Whether a new word may be about it. A few examples cannot tell a group from its repeats."""
    return not domain.is_redundant and domain not in EXTENTS


def _groups(candidate: _Candidate) -> list[str]:
    return [region.field.group for region in candidate.regions]


def _scaled(candidates: list[_Candidate], share: float) -> list[_Candidate]:
    total = sum(each.prior for each in candidates)
    return [replace(each, prior=each.prior * share / total) for each in candidates]


def _odds(domain: Domain, evidence: Evidence) -> float:
    odds = _EMBEDDING_ODDS if domain.kind == "embedding" else _GROUP_ODDS.get(domain.role, 1.0)
    is_named = any(domain.name in each.named for each in evidence.observations)
    return odds * (_NAMED_ODDS if is_named else 1)


def _new(by_group: dict[str, list[Region]], evidence: Evidence) -> Iterator[_Candidate]:
    """One group, a pair of groups, or this very thing."""
    domains = {name: found[0].field.domain for name, found in by_group.items()}
    odds = {name: _odds(domain, evidence) for name, domain in domains.items()}
    for name, found in by_group.items():
        yield from (_Candidate(odds[name], (region,)) for region in found)
    # A thing stays what it is when it is moved. A noun leads, as it does in a sentence.
    lasting = [name for name, domain in domains.items() if domain.role != "place"]
    lasting.sort(key=lambda name: (domains[name].role != "noun", -odds[name]))
    for pair in combinations(lasting, 2):
        prior = _PAIR_ODDS * min(odds[pair[0]], 1) * min(odds[pair[1]], 1)
        yield from (_Candidate(prior, both) for both in product(*map(by_group.__getitem__, pair)))
    is_alike = all(by_group[name][0].widening < _UNLIKE for name in lasting)
    if len(lasting) > 2 and is_alike and not evidence.is_relation:
        yield _Candidate(_THING_ODDS, tuple(_narrowest(by_group[n][0]) for n in lasting), True)


def _narrowest(region: Region) -> Region:
    prototype = region.field.prototype
    assert prototype is not None
    field = replace(
        region.field, prototype=replace(prototype, radii=prototype.radii[:1], shares=np.ones(1))
    )
    return Region(field, np.ones(1), region.applies[:1], region.sizes[:1], is_fitted=True)


def _as_known(vocabulary: Vocabulary, known: Sense, rows: Rows) -> Iterator[_Candidate]:
    """What the word meant, and the same with a region around the examples that it missed,
    or without one around those that it was denied of."""
    for hypothesis in known.hypotheses or [Hypothesis(1.0, known.fields)]:
        parts = tuple(known_region(vocabulary, field, rows) for field in hypothesis.fields)
        yield _Candidate(hypothesis.probability, parts)
        wider = tuple(_widened(vocabulary, part, rows) for part in parts)
        if wider != parts:
            yield _Candidate(hypothesis.probability * _WIDER, wider)
        for part in parts:
            if exception := _exception(vocabulary, part, rows):
                yield _Candidate(hypothesis.probability * _WIDER, (*parts, exception))


def _widened(vocabulary: Vocabulary, region: Region, rows: Rows) -> Region:
    missed = rows.shown[region.applies[0, rows.shown] < 0.5]
    around = regions(vocabulary, region.field.domain, replace(rows, shown=missed))
    if (
        not around
        or region.field.prototype
        or region.field.is_denied
        or not (prototype := around[0].field.prototype)
    ):
        return region
    shares = prototype.shares
    return Region(
        replace(region.field, prototype=prototype),
        region.priors,
        np.maximum(region.applies, shares @ around[0].applies),
        np.minimum(1, region.sizes + shares @ around[0].sizes),
    )


def _exception(vocabulary: Vocabulary, region: Region, rows: Rows) -> Region | None:
    denied = np.setdiff1d(rows.starts, rows.shown)
    denied = denied[region.applies[0, denied] > 0.5]
    if not (around := regions(vocabulary, region.field.domain, replace(rows, shown=denied))):
        return None
    near = _narrowest(around[0])
    return Region(
        replace(near.field, is_denied=True), near.priors, 1 - near.applies, 1 - near.sizes
    )


def _masses(candidate: _Candidate, rows: Rows) -> np.ndarray:
    """For each choice of radii: prior times likelihood, as a ratio to pointing at random."""
    parts = candidate.regions
    applies = _outer([region.applies for region in parts])
    independent = _outer([region.sizes for region in parts])[:, None]
    sizes = independent.clip(_SMALLEST, 0.999)
    own = applies[:, rows.starts]
    contrast = 1 - own + np.add.reduceat(applies * rows.rivals, rows.starts, axis=1)
    # A region that is drawn around the examples gets no credit for holding the first of them.
    first = 1 / max(1, len(rows.shown))
    held = (sizes / independent) ** first * _outer([
        region.applies[:, rows.starts] ** (1 - first) * region.sizes[:, None] ** first
        if region.is_fitted
        else region.applies[:, rows.starts]
        for region in parts
    ])  # fmt: skip
    shown = held * rows.counts / contrast / (1 - (1 - sizes) ** rows.counts)
    likelihoods = _SLIP + np.where(rows.is_denied, 1 - own, shown)
    return candidate.prior * _outer([region.priors for region in parts]) * likelihoods.prod(axis=1)


def _outer(arrays: Sequence[np.ndarray]) -> np.ndarray:
    """The products over all choices of one row from each array."""
    return reduce(lambda a, b: (a[:, None] * b).reshape(-1, *b.shape[1:]), arrays)


def _hypothesis(candidate: _Candidate, masses: np.ndarray, probability: float) -> Hypothesis:
    grid = (masses / masses.sum()).reshape([len(region.priors) for region in candidate.regions])
    fields = tuple(
        region.with_shares(grid.sum(axis=tuple({*range(grid.ndim)} - {at})))
        for at, region in enumerate(candidate.regions)
    )
    return Hypothesis(probability, fields, candidate.is_thing)


def _pruned(candidates: Sequence[_Candidate], shares: np.ndarray) -> dict[int, float]:
    """By their number, the few best about each set of groups, which take over the probability of
    the rest. The likeliest set comes first."""
    alike = defaultdict(list)
    for number in np.argsort(-shares, kind="stable").tolist():
        alike[frozenset(_groups(candidates[number])), candidates[number].is_thing].append(number)
    kept: dict[int, float] = {}
    for numbers in sorted(alike.values(), key=lambda numbers: -shares[numbers].sum()):
        total = shares[numbers].sum()
        best = numbers[:1] + [n for n in numbers[1:_MOST_ALIKE] if shares[n] > _MINOR]
        if total > _NEGLIGIBLE and len(kept) < _MOST_HYPOTHESES:
            kept |= {n: float(shares[n] * total / shares[best].sum()) for n in best}
    return kept
