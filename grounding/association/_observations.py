"""The rows of a test, and how the null hypothesis rearranges them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from grounding.association._equations import class_information, mutual_information

# A first lesson holds its word in every utterance. Imagined ones without it give the test a
# contrast, and give way to the real ones one for one in four.
_SILENT_UTTERANCES, _REAL_FOR_SILENT = 10, 4


@dataclass(frozen=True)
class Observations:
    """Rows that the null hypothesis keeps whole: a scene's utterances, or those about one object.

    Row r lies in `cells[start[r] + position[r]]`. Where somebody pointed, the null lets the row be
    any of the `choices[r]` objects of its scene, rotating all rows of one `scene` together. Rows
    with one choice are shuffled among those of the same `stratum`, which is their speaker.
    """

    cells: np.ndarray  # alternatives × cells, each summing to 1
    start: np.ndarray
    position: np.ndarray
    choices: np.ndarray
    scene: np.ndarray
    stratum: np.ndarray
    said: sparse.csr_array  # words × rows: how many of the row's utterances hold the word
    heard: np.ndarray  # how many utterances the row has
    # For a group whose values have no order:
    classes: np.ndarray | None = None  # cells × classes, 1 where the cell belongs to the class
    presence: np.ndarray | None = None  # alternatives × classes, 1 where it holds one of the class

    @cached_property
    def observed(self) -> np.ndarray:
        return self.cells[self.start + self.position]

    @cached_property
    def background(self) -> np.ndarray:
        """p(cell)."""
        return self.cells.mean(axis=0) + 1e-9

    @cached_property
    def silent(self) -> float:
        """The number of imagined utterances that hold no word."""
        return max(0.0, _SILENT_UTTERANCES - float(self.heard.sum()) / _REAL_FOR_SILENT)

    @cached_property
    def usual(self) -> np.ndarray:
        """For each row, p(cell | its speaker)."""
        usual = np.tile(self.background, (len(self.heard), 1))
        if len(self._strata) > 1:
            for rows in self._strata:
                usual[rows] = self.observed[rows].mean(axis=0) + 1e-9
        return usual

    @cached_property
    def expected(self) -> np.ndarray:
        """Where each row lies on average under the null hypothesis."""
        sums = np.vstack(
            [np.zeros(self.cells.shape[1]), np.cumsum(self.cells, axis=0, dtype=float)]
        )
        means = (sums[self.start + self.choices] - sums[self.start]) / self.choices[:, None]
        return np.where(self.choices[:, None] > 1, means, self.usual)

    def uses(self, word: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that hold a word, and how often each does."""
        span = slice(*self.said.indptr[word : word + 2])
        return self.said.indices[span], self.said.data[span]

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Rows × `count` indices into `cells` under the null hypothesis."""
        turns = rng.integers(1 << 30, size=(self.scene.max() + 1, count), dtype=np.int32)
        start, position, choices = (
            each.astype(np.int32)[:, None] for each in (self.start, self.position, self.choices)
        )
        drawn = start + (position + turns[self.scene]) % choices
        for rows in self._strata:
            drawn[rows] = rng.permuted(drawn[rows], axis=0)
        return drawn

    def information(self, words: np.ndarray, drawn: np.ndarray | None = None) -> np.ndarray:
        """Words × draws, in bits; of the rows as they were observed if none are `drawn`."""
        drawn = (self.start + self.position)[:, None] if drawn is None else drawn
        table = self.cells if self.presence is None else self.presence
        values, said = table.take(drawn, axis=0).reshape(len(drawn), -1), self._said32[words]
        shape = (drawn.shape[1], table.shape[1])
        present = (said @ values).astype(float).reshape(-1, *shape)
        total = (self.heard.astype(np.float32) @ values).astype(float).reshape(shape)
        if self.silent:
            total += self.silent * table.mean(axis=0)
        if self.presence is None:
            return mutual_information(present, total)
        uses = said.sum(axis=1).astype(float)[:, None, None]
        size, is_pointed = self.heard.sum() + self.silent, bool((self.choices > 1).any())
        return class_information(present, uses, total, size, is_pointed=is_pointed)

    @cached_property
    def _said32(self) -> sparse.csr_array:
        return self.said.astype(np.float32)

    @cached_property
    def _strata(self) -> list[np.ndarray]:
        free = np.flatnonzero(self.choices == 1)
        return [free[self.stratum[free] == each] for each in np.unique(self.stratum[free])]
