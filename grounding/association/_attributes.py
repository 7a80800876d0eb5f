"""What a corpus shows of words and one group of single objects."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grounding.association._cell_field import CellField
from grounding.association._cells import cells_over
from grounding.association._corpus import Corpus
from grounding.association._observations import Observations
from grounding.association._referents import NEGLIGIBLE, Referents
from grounding.association._speakers import levelled, speaker_strata
from grounding.meaning import Domain, Space

_MOST_USES = 600  # of one word that shape its first field
_ABOUT_TARGET = 0.9  # the chance that a word is about the target, before any sentence is parsed
_ABOUT_LANDMARK = 0.5  # and its odds of being about a landmark that was pointed at, against those


@dataclass(frozen=True)
class AttributeEvidence:
    """`points` and `shares` have a row for each object of the corpus, scene after scene."""

    corpus: Corpus
    domain: Domain
    rows: Observations
    points: np.ndarray  # NaN where an object is unmeasured
    shares: np.ndarray  # of the cells; 0 where it is unmeasured

    def referents(self, word: int, field: CellField, trust: np.ndarray | None = None) -> Referents:
        """The objects that the word was probably said of, by its field over the cells. `trust`
        weighs each of the word's uses."""
        uses = _Uses(self.corpus, word)
        chances = uses.prior * (self.shares @ field.ratios.astype(np.float32))[uses.objects]
        weights = 1 / np.sqrt(self.corpus.repeats[uses.examples])
        weights *= 1 if trust is None else trust[uses.chosen]
        chances *= np.repeat(weights / np.maximum(uses.sums(chances), 1e-12), uses.sizes)
        likeliest = np.repeat(np.maximum.reduceat(chances, uses.starts), uses.sizes)
        kept = chances > NEGLIGIBLE * likeliest
        objects = uses.objects[kept]
        return Referents([self.points[objects]], [chances[kept]], [self.corpus.rgb[objects]])

    def added_bits(self, word: int, field: CellField, given: np.ndarray | None = None) -> float:
        """How many bits a use the field tells of the word's referents, beyond what is told by
        `given`: the word's field in another group, at each object."""
        uses, ratios = _Uses(self.corpus, word), self.at_objects(field)
        chances, background = uses.prior, np.ones(len(ratios))
        if given is not None:
            # Whether the groups go together anyway is for the objects that were not meant to show.
            chances = chances * given[uses.objects]
            chances /= np.repeat(uses.sums(chances), uses.sizes)
            meant = np.bincount(uses.objects, chances, len(ratios))
            background = given * np.maximum(1 - meant, 1e-9)
        found = uses.sums(chances * ratios[uses.objects]) / uses.sums(chances)
        return float(np.log2(found / np.average(ratios, weights=background)).mean())

    def at_objects(self, field: CellField) -> np.ndarray:
        """The field at each object of the corpus. An unmeasured one is no likelier than usual."""
        return np.where(np.isnan(self.points[:, 0]), 1, self.shares @ field.ratios + 1e-9)


class _Uses:
    """The objects in view at each use of a word, with the chance that pointing gives each."""

    def __init__(self, corpus: Corpus, word: int) -> None:
        holders = np.array(corpus.holders[word])
        self.chosen = np.linspace(0, len(holders) - 1, min(len(holders), _MOST_USES)).astype(int)
        self.examples = holders[self.chosen]
        scenes = np.array([corpus.scene_of[number] for number in self.examples])
        self.sizes = np.diff(corpus.first_objects)[scenes]
        self.starts = np.cumsum(self.sizes) - self.sizes
        shifts = np.repeat(corpus.first_objects[scenes] - self.starts, self.sizes)
        self.objects = np.arange(len(shifts)) + shifts
        targets, landmarks = corpus.pointed[self.examples].T
        has_target = targets >= 0
        has_landmark = has_target & (landmarks >= 0)
        unpointed = np.where(has_target, (1 - _ABOUT_TARGET) * ~has_landmark, 1)
        self.prior = np.repeat(unpointed / self.sizes + 1e-12, self.sizes)
        is_own = (
            np.array([word in corpus.own[n] for n in self.examples]) if corpus.is_guided else True
        )
        self.prior[(self.starts + targets)[has_target & is_own]] += _ABOUT_TARGET
        self.prior[(self.starts + landmarks)[has_landmark]] += _ABOUT_LANDMARK

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)


def attribute_evidence(corpus: Corpus, space: Space, rng: np.random.Generator) -> AttributeEvidence:
    """Lay out the rows: a target against the other objects of its scene, and the utterances that
    have no target against their speaker's other scenes."""
    firsts = corpus.first_objects
    points = np.full((firsts[-1], len(space.offset)), np.nan, np.float32)
    for view, first in zip(corpus.views, firsts, strict=False):
        if (coordinates := view.coordinates(space.domain)) is not None:
            points[first : first + view.count] = coordinates
    points = space.scaled(points)
    measured = np.flatnonzero(~np.isnan(points[:, 0]))
    scene_of = np.searchsorted(firsts, measured, side="right") - 1
    # Shuffled, so that rotating a scene's objects is not stepping through the order of perception.
    measured = measured[np.argsort(scene_of + rng.random(len(measured)))]
    sizes = np.bincount(scene_of, minlength=len(corpus.views))
    starts, places = np.cumsum(sizes) - sizes, np.full(len(points), -1)
    places[measured] = np.arange(len(measured)) - starts[scene_of]

    pointed: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    families: defaultdict[int, list[int]] = defaultdict(list)
    for number, (example, scene) in enumerate(zip(corpus.examples, corpus.scene_of, strict=True)):
        place = None if example.target is None else int(places[firsts[scene] + example.target])
        if place == -1 or not sizes[scene]:
            continue
        if place is not None and sizes[scene] > 1:
            pointed[scene, place].append(number)
        else:
            families[corpus.family_of[scene]].append(number)

    rows = [(numbers, 1.0) for numbers in pointed.values()]
    layout = [(starts[s], place, sizes[s], s, 0) for s, place in pointed]
    scenes_of = [sorted({corpus.scene_of[n] for n in numbers}) for numbers in families.values()]
    strata = speaker_strata(corpus, list(families.values()))
    for at, (numbers, stratum) in enumerate(zip(families.values(), strata, strict=True)):
        layout.append((len(measured) + at, 0, 1, 0, stratum))
        rows.append((numbers, 1 / len(scenes_of[at])))

    stratum_of_scene = np.zeros(len(sizes), int)
    for scenes, stratum in zip(scenes_of, strata, strict=True):
        stratum_of_scene[scenes] = stratum
    located = points[measured]
    if space.domain.is_ordered:
        located = levelled(located, stratum_of_scene[scene_of])
    cells = cells_over(located, space.domain.kind, rng, scene_of)
    alternatives = cells.shares(located)
    shares = np.zeros((len(points), alternatives.shape[1]), np.float32)
    shares[measured] = alternatives

    def with_families(values: np.ndarray, of_scene: Callable[..., np.ndarray]) -> np.ndarray:
        """The objects' values, and below them each family's mean over its scenes."""
        by_scene = np.split(values, starts[1:]) if scenes_of else []
        means = (sum(of_scene(by_scene[s], 0) for s in each) / len(each) for each in scenes_of)
        return np.vstack([values, *means], dtype=np.float32)

    start, position, choices, scene_numbers, stratum_of = np.array(layout, int).reshape(-1, 5).T
    observations = Observations(
        with_families(alternatives, np.mean),
        start,
        position,
        choices,
        scene_numbers,
        stratum_of,
        corpus.tally([[(corpus.own[n], weight) for n in numbers] for numbers, weight in rows]),
        np.array([len(numbers) * weight for numbers, weight in rows]),
        cells.classes,
        None if cells.classes is None else with_families(alternatives @ cells.classes, np.max),
    )
    return AttributeEvidence(corpus, space.domain, observations, points, shares)
