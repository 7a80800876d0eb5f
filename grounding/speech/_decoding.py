"""Viterbi decoding of sound as a sequence of words, each a left-to-right hidden Markov model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grounding.speech._features import Frames

PAUSE = 0  # the first word of every model: one state, free to enter

# In nats. Neighbouring frames are far from independent, so the sound overstates its evidence, and
# these are scaled up to match.
_STAY_COST = 1.0
_SKIP_COST = 3.0
_TOKEN_COST = 10.0
_SURPRISE_WEIGHT = 5.0

_BATCH_FRAMES = 6000  # decoded side by side; bounds the memory


class Token(NamedTuple):
    """One occurrence of a word, as a span of frames."""

    word: int
    start: int
    end: int


@dataclass(frozen=True)
class Alignment:
    states: NDArray[np.intp]  # one a frame
    tokens: list[Token]  # without the pauses
    cost: float  # nats, up to a constant for each frame


@dataclass(frozen=True)
class WordModels:
    """Words as sequences of Gaussian states, which all share one covariance."""

    templates: Sequence[Frames]  # for each word, the means of its states
    counts: Sequence[int]  # how often each was heard
    covariance: NDArray[np.floating]

    @cached_property
    def whitening(self) -> NDArray[np.float32]:
        return np.linalg.cholesky(np.linalg.inv(self.covariance)).astype(np.float32)

    @cached_property
    def entry_costs(self) -> NDArray[np.floating]:
        """What it costs to begin each word, in nats."""
        surprise = -np.log(np.divide(self.counts[1:], sum(self.counts[1:])))
        return np.r_[0, _TOKEN_COST + _SURPRISE_WEIGHT * surprise]

    @cached_property
    def means(self) -> Frames:
        return np.concatenate(self.templates)

    @cached_property
    def bounds(self) -> NDArray[np.intp]:
        """Word k has the states from bounds[k] up to bounds[k + 1]."""
        return np.cumsum([0, *map(len, self.templates)])

    def decode(self, sounds: Sequence[Frames], barred: NDArray | None = None) -> list[Alignment]:
        """The best alignment of each sound, without the words in its row of `barred`."""
        entry = np.tile(self.entry_costs, (len(sounds), 1)).astype(np.float32)
        if barred is not None:
            entry[barred] = np.inf
        waiting = sorted(range(len(sounds)), key=lambda i: -len(sounds[i]))
        alignments: dict[int, Alignment] = {}
        while waiting:
            size = max(1, _BATCH_FRAMES // len(sounds[waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            totals = self._forward([sounds[i] for i in batch], entry[batch].T)
            lengths = np.array([len(sounds[i]) for i in batch])
            decoded = self._trace_back(totals, entry[batch].T, lengths)
            alignments.update(zip(batch, decoded, strict=True))
        return [alignments[i] for i in range(len(sounds))]

    def misfits(self, sound: Frames, alignment: Alignment) -> list[float]:
        """How badly each token fits its word: the mean squared distance in each dimension.

        It is about 1 for the sound that the models were fitted to.
        """
        squares = ((sound - self.means[alignment.states]) @ self.whitening) ** 2
        return [float(squares[token.start : token.end].mean()) for token in alignment.tokens]

    def _frame_costs(self, sounds: Sequence[Frames]) -> NDArray[np.float32]:
        """Half the squared distances, time × state × sound. The first sound is the longest."""
        means = (self.means @ self.whitening).astype(np.float32)
        frames = np.zeros((len(sounds[0]), means.shape[1] + 2, len(sounds)), np.float32)
        for column, sound in enumerate(sounds):
            frames[: len(sound), :-2, column] = sound @ self.whitening
        frames[:, -1] = (frames**2).sum(axis=1) / 2
        frames[:, -2] = 1
        ones = np.ones(len(means), np.float32)
        return np.column_stack([-means, (means**2).sum(axis=1) / 2, ones]) @ frames

    @cached_property
    def _word_of_state(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self.templates)), np.diff(self.bounds))

    @cached_property
    def _moves(self) -> NDArray[np.float32]:
        """The cost of reaching each state from 0, 1 and 2 states before it, inside its word."""
        depth = np.arange(len(self.means)) - self.bounds[self._word_of_state]
        moves = np.where(depth >= np.c_[:3], np.c_[[_STAY_COST, 0, _SKIP_COST]], np.inf)
        moves[0, PAUSE] = 0
        return moves.astype(np.float32)

    def _forward(self, sounds: Sequence[Frames], entry: NDArray) -> NDArray[np.float32]:
        """The cost of the best path to each time × state × sound. `entry` is word × sound."""
        first, last = self.bounds[:-1], self.bounds[1:] - 1
        stay, step, skip = np.repeat(self._moves[..., None], len(sounds), axis=2)
        totals = self._frame_costs(sounds)
        best = np.full_like(totals[0], np.inf)
        best[first] = entry
        totals[0] += best
        for before, now in pairwise(totals):
            np.add(before, stay, out=best)
            np.minimum(best[1:], before[:-1] + step[1:], out=best[1:])
            np.minimum(best[2:], before[:-2] + skip[2:], out=best[2:])
            best[first] = np.minimum(best[first], before[last].min(axis=0) + entry)
            now += best
        return totals

    def _trace_back(self, totals: NDArray, entry: NDArray, lengths: NDArray) -> list[Alignment]:
        """Work out each step of the best paths again, which is cheaper than storing them all."""
        last, word_of, columns = self.bounds[1:] - 1, self._word_of_state, np.arange(len(lengths))
        endings = totals[lengths[:, None] - 1, last, columns[:, None]]
        states = np.zeros((len(totals), len(lengths)), np.intp)
        states[lengths - 1, columns] = last[endings.argmin(axis=1)]
        entered = np.ones(states.shape, bool)
        for time in range(len(totals) - 1, 0, -1):
            on = columns[lengths > time]
            state, before = states[time, on], totals[time - 1]
            word, sources = word_of[state], np.maximum(state - np.arange(3)[:, None], 0)
            inside, exits = before[sources, on] + self._moves[:, state], before[last][:, on]
            cheaper = exits.min(axis=0) + entry[word, on] < inside.min(axis=0)
            entered[time, on] = cheaper & (state == self.bounds[word])
            states[time - 1, on] = np.where(
                entered[time, on], last[exits.argmin(axis=0)], state - inside.argmin(axis=0)
            )

        alignments = []
        for column, length in enumerate(lengths):
            path, starts = states[:length, column], np.flatnonzero(entered[:length, column])
            spans = np.column_stack([word_of[path[starts]], starts, [*starts[1:], length]])
            tokens = [Token(*span) for span in spans.tolist() if span[0] != PAUSE]
            alignments.append(Alignment(path, tokens, float(endings[column].min())))
        return alignments
