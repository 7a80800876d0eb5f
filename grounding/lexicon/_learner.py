"""Batch learning over a list of lessons that grows."""

from collections.abc import Iterable

from grounding._example import Example
from grounding.lexicon._learning import extended
from grounding.lexicon._lexicon import Lexicon

# Lessons are relearned together until there are twice this many. Then the older half becomes part
# of the prior, which keeps an update quick however long the session runs.
_BATCH = 60


class Learner:
    """A lexicon that follows a list of lessons. It depends on the list, not on its history."""

    def __init__(self, start: Lexicon, *, seed: int = 0) -> None:
        self.lexicon = start
        self._seed = seed
        self._lessons: list[Example] = []
        self._settled = [start]  # after each whole batch

    def add(self, example: Example) -> Lexicon:
        return self.extend([example])

    def extend(self, examples: Iterable[Example], dropping: int = 0) -> Lexicon:
        """Add lessons, after taking back the last `dropping`."""
        del self._lessons[max(0, len(self._lessons) - dropping) :]
        del self._settled[len(self._lessons) // _BATCH + 1 :]
        self._lessons += examples
        return self._relearn()

    def undo(self) -> Lexicon:
        """Take back the last lesson."""
        return self.extend([], dropping=1)

    def _relearn(self) -> Lexicon:
        batches = max(0, len(self._lessons) // _BATCH - 1)
        del self._settled[batches + 1 :]
        while (done := len(self._settled) - 1) < batches:
            batch = self._lessons[done * _BATCH : (done + 1) * _BATCH]
            self._settled.append(self._taught(self._settled[-1], batch))
        self.lexicon = self._taught(self._settled[-1], self._lessons[batches * _BATCH :])
        return self.lexicon

    def _taught(self, start: Lexicon, lessons: list[Example]) -> Lexicon:
        if not lessons:
            return start
        taught = extended(start, lessons, seed=self._seed, iterations=1)
        # Lessons too old to be retested still stand behind their words.
        older = {
            word: row
            for word, row in start.words.items()
            if word not in taught.words
            or (start is not self._settled[0] and row.group and not taught.words[word].group)
        }
        return Lexicon(taught._vocabulary, {**taught.words, **older}, taught.sounds)
