"""Words that go with a group only because of the company that they keep."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls
from scipy.special import chdtrc

from grounding.association._observations import Observations

_MOST_COMPANIONS = 10  # more would explain a rare word by chance
_STILL_SIGNIFICANT = 0.001  # the p-value at which what is left of an association stands
_STILL_STRONG = 0.5  # or the share of its score that is left


class Companions:
    """The covariances of some words with each other, and with one group's cells."""

    def __init__(self, rows: Observations, words: Sequence[int]) -> None:
        self._at = {word: at for at, word in enumerate(words)}
        shares = rows.said[list(words)].multiply(1 / rows.heard).tocsr()
        # The imagined utterances count here too: they hold no word, and lie at the usual values.
        size = len(rows.heard) + rows.silent
        cells = (rows.observed - rows.usual).astype(float)
        word_means, cell_means = shares.sum(axis=1) / size, cells.sum(axis=0) / size
        self._with_words = (shares @ shares.T).toarray() - size * np.outer(word_means, word_means)
        self._with_cells = shares @ cells - size * np.outer(word_means, cell_means)
        covariance = cells.T @ cells / size - np.outer(cell_means, cell_means)
        self._null_mean, self._null_spread = np.trace(covariance), (covariance**2).sum() + 1e-30

    def explaining(self, word: int, stronger: Sequence[int]) -> int | None:
        """A stronger word whose company accounts for this word's association, if there is one.

        "Of" goes with the relation only because "left" does. The word's presence is regressed on
        the words that it comes with, and what is left is tested against the cells (a score test,
        with Satterthwaite's approximation of its null).
        """
        own, others = self._at[word], np.array([self._at[each] for each in stronger], int)
        deviations = np.sqrt(np.maximum(self._with_words.diagonal(), 1e-12))
        closeness = self._with_words[own, others] / deviations[others]
        closest = np.argsort(-closeness, kind="stable")[:_MOST_COMPANIONS]
        closest = closest[closeness[closest] > 1e-6]
        if not len(closest):
            return None
        chosen = [*others[closest], own]
        products = self._with_words[np.ix_(chosen, chosen)]
        # Any square root of the products gives the same regression as the rows themselves.
        values, vectors = np.linalg.eigh(products)
        root = (vectors * np.sqrt(values.clip(0))).T
        weights = nnls(root[:, :-1], root[:, -1])[0]
        before, after = (
            ((mix @ self._with_cells[chosen]) ** 2).sum() / max(mix @ products @ mix, 1e-9)
            for mix in (np.append(0 * weights, 1), np.append(-weights, 1))
        )
        scale = self._null_mean / self._null_spread
        p = chdtrc(self._null_mean * scale, after * scale)
        if after > _STILL_STRONG * before or p < _STILL_SIGNIFICANT:
            return None
        return stronger[closest[np.argmax(weights * deviations[chosen[:-1]])]]
