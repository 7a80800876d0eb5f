"""What a corpus shows of words and one group of single objects."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from grounding.association._cells import CellField, Cells
from grounding.association._corpus import Corpus
from grounding.association._referents import Referents
from grounding.association._significance import Observations
from grounding.meaning import Domain, Space

_MOST_USES = 600  # of one word that shape its first field
_ABOUT_TARGET = 0.9  # the chance that a word is about the target, before any sentence is parsed


@dataclass(frozen=True)
class AttributeStudy:
    rows: Observations
    points: list[np.ndarray | None]  # of each scene
    cells: Cells
    domain: Domain

    def referents(self, corpus: Corpus, word: int, field: CellField) -> Referents:
        """The objects that the word was probably said of, by its field over the cells."""
        found = Referents()
        for number in corpus.holders[word][:_MOST_USES]:
            example, scene = corpus.examples[number], corpus.scene_of[number]
            points = self.points[scene]
            if points is None:
                continue
            chances = np.full(len(points), 1 / len(points))
            if example.target is not None:
                chances *= (1 - _ABOUT_TARGET) * (example.landmark is None)
                chances[example.target] += _ABOUT_TARGET
                if example.landmark is not None:
                    chances[example.landmark] += 0.5
            chances *= np.nan_to_num(self.cells.shares(points) @ field.ratios)
            chances /= max(chances.sum(), 1e-12) * np.sqrt(corpus.repeats[number])
            found.add(points, chances, corpus.views[scene].rgb)
        return found


def study_attribute(corpus: Corpus, space: Space, rng: np.random.Generator) -> AttributeStudy:
    """Lay out the rows: a target against the other objects of its scene, and the utterances that
    have no target against other scenes."""
    points = [space.points(view) for view in corpus.views]
    # Shuffled, so that turning a scene's objects is not stepping through the order of perception.
    measured = [
        np.zeros(0, int) if each is None else rng.permutation(np.flatnonzero(~np.isnan(each[:, 0])))
        for each in points
    ]
    everything = np.vstack([p[m] for p, m in zip(points, measured, strict=True) if p is not None])
    cells = Cells.over(everything, rng)
    shares = cells.shares(everything)
    starts = np.cumsum([0, *map(len, measured)])

    pointed: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    families: defaultdict[int, list[int]] = defaultdict(list)
    for number, (example, scene) in enumerate(zip(corpus.examples, corpus.scene_of, strict=True)):
        order = measured[scene].tolist()
        if example.target in order and len(order) > 1:
            pointed[scene, order.index(example.target)].append(number)
        elif order and example.target in (None, *order):
            families[corpus.family_of[scene]].append(number)

    rows = [[(corpus.held[number], 1.0) for number in numbers] for numbers in pointed.values()]
    layout = [(starts[s], position, len(measured[s]), s) for s, position in pointed]
    means: list[np.ndarray] = []
    for numbers in families.values():
        scenes = sorted({corpus.scene_of[number] for number in numbers})
        layout.append((len(shares) + len(means), 0, 1, 0))
        means.append(
            np.mean([shares[starts[s] : starts[s + 1]].mean(axis=0) for s in scenes], axis=0)
        )
        rows.append([(corpus.held[number], 1 / len(scenes)) for number in numbers])
    start, position, choices, scene_numbers = np.array(layout, int).reshape(-1, 4).T
    heard = np.array([sum(weight for _, weight in row) for row in rows])
    observations = Observations(
        np.vstack([shares, *means]),
        start,
        position,
        choices,
        scene_numbers,
        corpus.tally(rows),
        heard,
    )
    return AttributeStudy(observations, points, cells, space.domain)
