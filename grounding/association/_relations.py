"""What a corpus shows of words and one group of pairs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grounding.association._cell_field import CellField
from grounding.association._cells import Cells, cells_over
from grounding.association._corpus import Corpus
from grounding.association._gaps import Gap, Pair
from grounding.association._observations import Observations
from grounding.association._referents import Referents
from grounding.meaning import Domain, Space

_MISPICKED = 0.3  # the odds that a gap is about none of its pairs, against one that fits by luck


@dataclass(frozen=True)
class RelationEvidence:
    domain: Domain
    rows: Observations
    gaps: list[Gap]
    points: list[np.ndarray]  # of each gap's pairs
    cells: Cells

    def referents(self, word: int, field: CellField) -> Referents:
        """The pairs that the word was probably said of, by its field over the cells."""
        found = Referents()
        for gap, points in zip(self.gaps, self.points, strict=True):
            if word in gap.words:
                odds = self.cells.shares(points) @ field.ratios * [p.chance for p in gap.pairs]
                found.add(points, odds / (odds.sum() + _MISPICKED))
        return found


def relation_evidence(
    corpus: Corpus, space: Space, gaps: Sequence[Gap], rng: np.random.Generator
) -> RelationEvidence | None:
    """Lay out the rows: each picked pair against the other pairs of its scene."""
    by_scene: defaultdict[int, defaultdict[tuple[Pair, ...], list[Gap]]]
    by_scene = defaultdict(lambda: defaultdict(list))
    for gap in gaps:
        by_scene[gap.scene][gap.pairs].append(gap)
    alternatives, chances, layout, rows, kept, observed = [], [], [], [], [], []
    start = 0
    for scene, picks in by_scene.items():
        points = space.points(corpus.views[scene])
        if points is None:
            continue
        order = rng.permutation(len(points))
        turns = order[(np.argsort(order) + np.arange(len(order))[:, None]) % len(order)]
        for pairs, same in picks.items():
            figures, landmarks, odds = map(list, zip(*pairs, strict=True))
            turned = points[turns[:, figures], turns[:, landmarks]]  # turns × pairs × coordinates
            measured = ~np.isnan(turned[..., 0]).any(axis=1)
            if not measured[0]:
                continue
            turned = turned[measured]
            alternatives.append(turned)
            chances.append(np.divide(odds, sum(odds), dtype=np.float32))
            layout.append((start, 0, len(turned), scene))
            start += len(turned)
            rows.append([(sorted({*gap.words, *gap.phrases}), 1.0) for gap in same])
            kept += same
            observed += [turned[0]] * len(same)
    if not rows:
        return None
    everything = np.vstack([each.reshape(-1, each.shape[-1]) for each in alternatives])
    cells = cells_over(everything, space.domain.kind, rng)
    starts, positions, choices, scenes = np.array(layout).T
    ends = np.cumsum([each[..., 0].size for each in alternatives])
    by_row = zip(chances, np.split(cells.shares(everything), ends[:-1]), strict=True)
    shares = np.vstack([odds @ each.reshape(-1, len(odds), each.shape[1]) for odds, each in by_row])
    heard = np.array([float(len(row)) for row in rows])
    observations = Observations(
        shares,
        starts,
        positions,
        choices,
        scenes,
        0 * scenes,
        corpus.tally(rows),
        heard,
        cells.classes,
        None if cells.classes is None else (shares @ cells.classes).astype(np.float32),
    )
    return RelationEvidence(space.domain, observations, kept, observed, cells)
