"""The regions of one sensor group that a word may stand for, and how each fits its examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

import numpy as np
from scipy.special import expit

from grounding.meaning import (
    Domain,
    Field,
    Observation,
    Prototype,
    color_frequencies,
    color_log_odds,
)
from grounding.parsing import Vocabulary

# A word's radius in steps, from a shade to a broad class, and the prior probability of each.
_RADII, _RADIUS_PRIOR = np.array([0.6, 1.0, 1.5, 2.3]), np.array([0.15, 0.35, 0.35, 0.15])
_WHOLE = 3.3  # steps: the radius that would take in everything
_UNSEEN = 10.0  # objects' worth of belief in a region's size, before any table is seen
_SYNONYM = 0.4  # the prior probability that a word means what a known word of its group does
# The share of all objects that a known word is taken to apply to: few words divide a scale.
_KNOWN_SIZE, _KNOWN_SIZES = 0.2, {"size": 0.55, "place": 0.4, "relation": 0.3}
_MOST_SYNONYMS = 2  # of one group, that are weighed in full
_COMMON_COLORS = 16  # of LUX's descriptions, that a new word may be a synonym of
_SPREAD = 2.0  # steps: the root-mean-square radius to which a user's group is scaled
_LONE_SPREAD = 0.4  # of the readings themselves, if no other object was measured
_CLASS_STEPS = 4.0  # between two classes of a nominal group, and from an embedding's other objects
_RIDGE = 1.0  # times the embeddings' mean squared distance from their centre
_MOST_FACETS = 8  # dimensions of a user's group, up to which a word may be about one alone
_STRAY = 3.0  # times the median distance from the median, past which an example is a slip
_STEADY = 3.0  # examples' worth of belief that a word is equally wide along each coordinate


@dataclass(frozen=True, eq=False)
class Rows:
    """A word's observations, stacked."""

    observations: Sequence[Observation]
    starts: np.ndarray  # the row of each observation's own object
    shown: np.ndarray  # those of the rows that the word was affirmed of
    others: np.ndarray  # the rows of all other objects

    @classmethod
    def of(cls, observations: Sequence[Observation]) -> "Rows":
        ends = np.cumsum([len(each.rivals) for each in observations])
        starts = np.concatenate([[0], ends[:-1]])
        shown = starts[[not each.is_denied for each in observations]]
        return cls(observations, starts, shown, np.setdiff1d(np.arange(ends[-1]), shown))

    def coordinates(self, domain: Domain) -> np.ndarray:
        width = len(domain.coordinates)
        return np.vstack([
            each.coordinates.get(domain.name, np.full((len(each.rivals), width), np.nan))
            for each in self.observations
        ]).astype(float)  # fmt: skip

    @cached_property
    def rivals(self) -> np.ndarray:
        return np.concatenate([each.rivals for each in self.observations])

    @cached_property
    def counts(self) -> np.ndarray:
        """Of the objects that each lesson could have been about."""
        return np.add.reduceat(self.rivals, self.starts)

    @cached_property
    def is_denied(self) -> np.ndarray:
        return np.array([each.is_denied for each in self.observations])

    @cached_property
    def rgb(self) -> np.ndarray:
        return np.vstack([each.rgb for each in self.observations])


@dataclass(frozen=True, eq=False)
class Region:
    """A field, with each radius that it may have. The arrays have a row for each of those."""

    field: Field
    priors: np.ndarray  # among the regions of its group
    applies: np.ndarray  # to each row; to an example, as the other examples predict
    sizes: np.ndarray  # the share of all objects that it takes in
    is_fitted: bool = False  # whether it was drawn around these very examples
    widening: float = 1.0  # how far their differences have stretched it

    def with_shares(self, shares: np.ndarray) -> Field:
        if self.field.prototype is None or not self.is_fitted:
            return self.field
        return replace(self.field, prototype=replace(self.field.prototype, shares=shares.round(4)))


def regions(vocabulary: Vocabulary, domain: Domain, rows: Rows) -> list[Region]:
    """Those around the examples first, and then known words. None if no example was measured."""
    values = rows.coordinates(domain)
    measured = ~np.isnan(values[:, 0])
    shown, others = rows.shown[measured[rows.shown]], rows.others[measured[rows.others]]
    if not len(shown):
        return []
    fitters = list(_fitters(domain, values[shown], values[others]))
    known = _synonyms(vocabulary, domain, values, rows, shown, others)
    share = (1 - _SYNONYM * bool(known)) / len(fitters)
    found = []
    for fit, dimensions in fitters:
        prototype = fit(values[shown])
        applies = prototype.by_radius(values)
        narrowest = fit(values[shown[:1]]).metric if domain.is_ordered else prototype.metric
        widening = np.abs(narrowest / np.where(prototype.metric, prototype.metric, 1)).max()
        widening = max(1, widening) if domain.is_ordered else 1
        sizes = np.minimum(1, _RADII * widening / _WHOLE) ** min(dimensions, 1.5)
        if prototype.is_open and domain.is_ordered:
            sizes = (0.6 + sizes) / 2
        for at, row in enumerate(shown if len(shown) > 1 else ()):
            applies[row] = fit(values[np.delete(shown, at)]).by_radius(values[row])
        field = Field(domain, axis=_axis(domain, prototype), prototype=prototype)
        found.append(
            replace(
                _region(field, share * _RADIUS_PRIOR, applies.T, sizes, others),
                is_fitted=True,
                widening=widening,
            )
        )
    return found + known


def known_region(vocabulary: Vocabulary, field: Field, rows: Rows) -> Region:
    values = rows.coordinates(field.domain)
    applies = _applicability(vocabulary, [field], values, rows)
    others = rows.others[~np.isnan(values[rows.others, 0])]
    return _region(field, np.ones(1), applies, _known_size(field.domain), others)


def _known_size(domain: Domain) -> np.ndarray:
    return np.array([_KNOWN_SIZES.get(domain.role, _KNOWN_SIZE)])


def _region(
    field: Field, priors: np.ndarray, applies: np.ndarray, sizes: np.ndarray, others: np.ndarray
) -> Region:
    sizes = (applies[:, others].sum(axis=1) + _UNSEEN * sizes) / (len(others) + _UNSEEN)
    return Region(field, priors, np.where(np.isnan(applies), sizes[:, None], applies), sizes)


def _fitters(
    domain: Domain, shown: np.ndarray, others: np.ndarray
) -> Iterator[tuple[Callable[[np.ndarray], Prototype], int]]:
    """Each way to draw a region around some examples, with the dimensions that it spans."""
    width = shown.shape[1]
    if domain.kind == "embedding":
        if len(others):
            yield partial(_ridge, others), 2
        return
    if domain.kind == "nominal":
        yield partial(_ball, np.full(width, _CLASS_STEPS / np.sqrt(2))), 2
        return
    scale = np.ones(width) if domain.is_scaled else _scale(domain, shown, others)
    for facet in _facets(domain):
        metric = scale * np.isin(domain.coordinates, facet)
        is_line = len(facet) == 1 or domain.role == "size" or tuple(facet) == domain.distances
        if not domain.is_scaled or is_line:
            metric /= np.sqrt(len(facet))
        yield partial(_ball, metric), 1 if is_line else 2
        if is_line and len(others):
            toward = (shown.mean(axis=0) - others.mean(axis=0)) * metric
            yield partial(_slope, metric * toward / (np.linalg.norm(toward) + 1e-9)), 1


def _facets(domain: Domain) -> list[Sequence[str]]:
    """The sets of coordinates that a word may be about: "above" says nothing of the distance."""
    if domain.distances:
        return [domain.sideways + domain.lengthways, domain.distances]
    if domain.sideways:
        return [domain.coordinates, domain.sideways, domain.lengthways]
    if domain.is_scaled or domain.kind != "linear" or len(domain.coordinates) > _MOST_FACETS:
        return [domain.coordinates]
    return list(dict.fromkeys([domain.coordinates, *((name,) for name in domain.coordinates)]))


def _scale(domain: Domain, shown: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Steps in a unit of each coordinate of a user's group. Angles are in steps already."""
    spread = np.vstack([shown, others]).std(axis=0)
    if not len(others):
        spread = np.maximum(spread, _LONE_SPREAD * np.abs(shown).mean(axis=0))
    is_linear = [period is None for period in domain.group.periods for _ in range(1 + bool(period))]
    return np.where(is_linear, _SPREAD / np.where(spread > 0, spread, 1), _SPREAD)


def _ball(metric: np.ndarray, examples: np.ndarray) -> Prototype:
    if len(examples) > 2:
        apart = np.linalg.norm((examples - np.median(examples, axis=0)) * metric, axis=1)
        examples = examples[apart <= max(_STRAY * np.median(apart), _RADII[-1])]
    centre = examples.mean(axis=0)
    # A word is wider along a coordinate in which its examples differ, as a bar's length does.
    scatter = (((examples - centre) * metric) ** 2).sum(axis=0)
    widths = np.sqrt(1 + scatter / (_STEADY * _RADII[0] ** 2))
    return Prototype(
        centre, metric / widths, _RADII * np.sqrt(1 + 0.5 / len(examples)), _RADIUS_PRIOR
    )


def _slope(metric: np.ndarray, examples: np.ndarray) -> Prototype:
    return Prototype(examples.mean(axis=0), metric, _RADII, _RADIUS_PRIOR, is_open=True)


def _ridge(others: np.ndarray, examples: np.ndarray) -> Prototype:
    """Ridge regression of the examples against the other objects, in its dual form."""
    # An example from the same table is among the other objects of the lessons beside it.
    is_example = (others[:, None, :8] == examples[:, :8]).all(axis=2).any(axis=1)
    others = others if is_example.all() else others[~is_example]
    both = np.vstack([examples, others])
    centred = both - both.mean(axis=0)
    gram = centred @ centred.T
    labels = np.arange(len(both)) < len(examples)
    ridge = (_RIDGE * np.trace(gram) / len(gram) + 1e-12) * np.eye(len(gram))
    weights = centred.T @ np.linalg.solve(gram + ridge, labels - labels.mean())
    gap = (examples.mean(axis=0) - others.mean(axis=0)) @ weights
    return _slope(weights * _CLASS_STEPS / (gap + 1e-12), examples)


def _axis(domain: Domain, prototype: Prototype) -> np.ndarray | None:
    """Toward "more so", for a slope and for a direction between two objects."""
    if domain.is_ordered and prototype.is_open:
        toward = prototype.metric if domain.is_scaled else np.sign(prototype.metric)
    elif domain.distances and not prototype.metric[domain.columns(domain.distances)].any():
        toward = prototype.centre * (prototype.metric > 0)
    else:
        return None
    return (toward / (np.linalg.norm(toward) + 1e-9)).round(3)


def _synonyms(
    vocabulary: Vocabulary,
    domain: Domain,
    values: np.ndarray,
    rows: Rows,
    shown: np.ndarray,
    others: np.ndarray,
) -> list[Region]:
    """The known words of the group that fit the examples best."""
    senses = vocabulary.relations if domain.pairwise else vocabulary.attributes
    known = [s for s in senses.values() if s.uses and not (s.hypotheses or s.on_trial)]
    if domain.role == "color" and vocabulary.borrows_colors:
        common = islice(color_frequencies(), _COMMON_COLORS)
        fields = [Field(domain, colors={name: 1.0}) for name in common]
    else:
        fields = []
    fields += [s.main for s in known if s.group == domain.name and len(s.fields) == 1]
    if not fields:
        return []
    applies = _applicability(vocabulary, fields, values, rows)
    size = _known_size(domain)
    sizes = (applies[:, others].sum(axis=1) + _UNSEEN * size) / (len(others) + _UNSEEN)
    merits = np.log(applies[:, shown] / sizes[:, None] + 0.01).sum(axis=1)
    best = np.argsort(-merits, kind="stable")[:_MOST_SYNONYMS]
    # They stand in for the rest, many of which mean much the same.
    odds = np.exp(merits - merits.max())
    prior = np.array([_SYNONYM / len(fields) * odds.sum() / odds[best].sum()])
    return [_region(fields[at], prior, applies[[at]], size, others) for at in best]


def _applicability(
    vocabulary: Vocabulary, fields: Sequence[Field], values: np.ndarray, rows: Rows
) -> np.ndarray:
    """Fields × rows, for fields over one group; NaN where unmeasured."""
    space, filled = vocabulary.spaces[fields[0].group], np.nan_to_num(values).astype(np.float32)
    basis, rgb = space.basis(space.scaled(filled)), rows.rgb
    odds = np.array([basis[:, : len(field.weights)] @ field.weights for field in fields])
    for row, field in zip(odds, fields, strict=True):
        if field.colors:
            row += field.color_weight * color_log_odds(vocabulary.color_model, field.colors, rgb)
        row[:] = field.with_prototype(row, filled)
    return np.where(np.isnan(values[:, 0]), np.nan, expit(odds))
