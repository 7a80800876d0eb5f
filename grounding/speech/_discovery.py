"""Finding the recurring stretches of sound in utterances that nobody transcribed.

Syllables are embedded at a fixed length and clustered, and each cluster becomes a word model.
Segmental k-means then alternates between decoding all the sound and refitting the models. Between
rounds, words that keep following each other are joined, and words that others can stand in for
are dropped, so the number of words is found and not given. No two utterances are ever compared,
and the number of models is bounded, so the work is linear in the amount of sound.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans, vq
from scipy.sparse import csr_array

from grounding.speech._decoding import PAUSE, Alignment, WordModels
from grounding.speech._features import CEPSTRA, Frames, Sound

FEWEST_TOKENS = 4  # a sound heard less often does not recur

# There are far more clusters than words at first: dropping one is easy, splitting one is not.
_CLUSTERS_A_ROOT_SYLLABLE = 2.2
_MOST_CLUSTERS = 150
_SYLLABLE_FRAMES = 8  # the fixed length
_ROUNDS = 8  # of joining and dropping; the vocabulary has settled by then

_STATES_A_FRAME = 0.7  # with skips, a word can be said in a third of its usual time
_FEWEST_STATES = 4
_MOST_STATES = 40  # 1.1 s, a long word
_PAUSE_PERCENTILE = 3  # of loudness; these frames start the model of the pause
_PRIOR_FRAMES = 0.1  # weight of a state's former mean, for a state that is always skipped
_SHRINKAGE = 0.05  # of the covariance toward its diagonal

_BOND = 0.5  # share of their uses in which two parts of one word are adjacent; grammar gives 0.35
_ONE_SIDED_BOND = 0.8  # the same for the rarer part alone, as where two words share a syllable
_LONGEST_GAP = 3  # frames inside a word: the closure of a stop

# A word stays if its stand-ins fit worse, in nats a frame, by _DISTINCT + _WORD_COST / its count.
# Different words are 12 or more apart. The cost removes rare ways of saying a common word.
_DISTINCT = 5.0
_WORD_COST = 80.0
_WORD_COST_A_TOKEN = 0.15  # in a short recording every word is rare, so the cost is lower

# Another microphone, room or voice shifts the cepstra much more than their slopes.
_CHANNEL_VARIANCE = 2.0  # added to each cepstrum's, as a multiple of it


def discover(sounds: Sequence[Sound], rng: np.random.Generator) -> WordModels | None:
    """Models of the words that recur in the sounds, or None if none does."""
    if not sounds:
        return None
    frames = [sound.frames for sound in sounds]
    models = _refit(_refit(_from_syllables(sounds, rng), frames), frames)
    for _ in range(_ROUNDS):
        models = _refit(_refit(models, frames, join=True), frames)
        models = _without_redundant(models)
    models = _refit(_refit(models, frames), frames)
    if len(models.templates) == 1:
        return None
    channel = np.diag(models.covariance) * (np.arange(2 * CEPSTRA) < CEPSTRA)
    return replace(models, covariance=models.covariance + np.diag(_CHANNEL_VARIANCE * channel))


def _from_syllables(sounds: Sequence[Sound], rng: np.random.Generator) -> WordModels:
    syllables = [syllable for sound in sounds for syllable in sound.syllables()]
    frames = np.concatenate(syllables)
    scale = frames.std(axis=0) + 1e-3
    points = np.array([(_stretch(one, _SYLLABLE_FRAMES) / scale).ravel() for one in syllables])
    count = min(
        _MOST_CLUSTERS,
        _CLUSTERS_A_ROOT_SYLLABLE * np.sqrt(len(points)),
        len(points) / (1.5 * FEWEST_TOKENS),
    )
    centres, _ = kmeans(points, _spread_seeds(points, int(count), rng))
    labels = np.unique(vq(points, centres)[0], return_inverse=True)[1]
    quietest = frames[frames[:, 0] <= np.percentile(frames[:, 0], _PAUSE_PERCENTILE)]
    templates, residuals = [quietest.mean(axis=0, keepdims=True)], []
    for label in range(labels.max() + 1):
        members = [syllables[i] for i in np.flatnonzero(labels == label)]
        length = _state_count(np.median([len(member) for member in members]))
        stretched = np.array([_stretch(member, length) for member in members])
        templates.append(stretched.mean(axis=0))
        residuals.extend(stretched - templates[-1])
    return WordModels(templates, [0, *np.bincount(labels)], _covariance(np.concatenate(residuals)))


def _spread_seeds(points: NDArray, count: int, rng: np.random.Generator) -> NDArray:
    """The seeds of k-means++. SciPy's take time in the square of their number."""
    chosen = [int(rng.integers(len(points)))]
    nearest = np.full(len(points), np.inf)
    while len(chosen) < count:
        nearest = np.minimum(nearest, ((points - points[chosen[-1]]) ** 2).sum(axis=1) + 1e-9)
        chosen.append(rng.choice(len(points), p=nearest / nearest.sum()))
    return points[chosen]


def _refit(models: WordModels, sounds: Sequence[Frames], *, join: bool = False) -> WordModels:
    """One step of Viterbi training, in which a word's number of states follows its duration."""
    alignments = models.decode(sounds)
    frames, states = np.concatenate(sounds), np.concatenate([a.states for a in alignments])
    visits = np.bincount(states, minlength=len(models.means))
    sums = _sums(states, frames, len(visits)) + _PRIOR_FRAMES * models.means
    means = (sums / (visits[:, None] + _PRIOR_FRAMES)).astype(np.float32)
    counts = Counter(token.word for alignment in alignments for token in alignment.tokens)
    templates = {}
    for word in sorted(counts):
        own = slice(*models.bounds[word : word + 2])
        length = _state_count(visits[own].sum() / counts[word])
        templates[word] = means[own]
        if abs(length - len(means[own])) > 1:
            templates[word] = _stretch(np.repeat(means[own], visits[own], axis=0), length)
    words = [(template, counts[word]) for word, template in templates.items()]
    if join:
        for pair, count in _bound_pairs(alignments, counts).items():
            words.append((np.concatenate([templates[word] for word in pair]), count))
    words = [(t, count) for t, count in words if count >= FEWEST_TOKENS and len(t) <= _MOST_STATES]
    kept, kept_counts = zip((means[:1], 0), *words, strict=True)
    return WordModels(kept, kept_counts, _covariance(frames - means[states]))


def _bound_pairs(
    alignments: Sequence[Alignment], counts: Counter[int]
) -> dict[tuple[int, int], int]:
    """The pairs of words that follow each other so often that they are probably one."""
    pairs = Counter(
        (a.word, b.word)
        for alignment in alignments
        for a, b in pairwise(alignment.tokens)
        if a.word != b.word and b.start - a.end <= _LONGEST_GAP
    )
    return {
        (a, b): count
        for (a, b), count in pairs.items()
        if count >= _BOND * np.sqrt(counts[a] * counts[b])
        or count >= _ONE_SIDED_BOND * min(counts[a], counts[b])
    }


def _without_redundant(models: WordModels) -> WordModels:
    """Drop each word that one other, or a sequence of others, sounds nearly the same as."""
    counts = np.array(models.counts)
    stand_ins = models.decode(models.templates, barred=np.diag(np.arange(len(counts)) != PAUSE))
    loss = (np.array([a.cost for a in stand_ins]) - models.entry_costs) / np.diff(models.bounds)
    word_cost = min(_WORD_COST, _WORD_COST_A_TOKEN * counts.sum())
    margin = loss - _DISTINCT - word_cost / np.maximum(counts, 1)
    dropped: set[int] = set()
    needed = {PAUSE}
    for word in np.argsort(margin).tolist():
        others = {token.word for token in stand_ins[word].tokens}
        if margin[word] < 0 and word not in needed and not others & dropped:
            dropped.add(word)
            needed |= others
            counts[list(others)] += counts[word]
    kept = [word for word in range(len(counts)) if word not in dropped]
    return WordModels([models.templates[k] for k in kept], counts[kept].tolist(), models.covariance)


def _stretch(frames: Frames, length: int) -> Frames:
    places = np.clip((np.arange(length) + 0.5) * len(frames) / length - 0.5, 0, len(frames) - 1)
    share = (places % 1)[:, None].astype(np.float32)
    return frames[places.astype(int)] * (1 - share) + frames[np.ceil(places).astype(int)] * share


def _state_count(frames: float) -> int:
    return int(np.clip(round(frames * _STATES_A_FRAME), _FEWEST_STATES, _MOST_STATES))


def _covariance(residuals: Frames) -> NDArray[np.floating]:
    covariance = residuals.T.astype(float) @ residuals / len(residuals)
    return covariance + np.diag(_SHRINKAGE * np.diag(covariance) + 1e-4)


def _sums(labels: NDArray[np.intp], rows: NDArray, count: int) -> NDArray:
    """The sum of the rows that have each label."""
    members = (np.ones(len(labels), np.float32), (labels, np.arange(len(labels))))
    return csr_array(members, shape=(count, len(labels))) @ rows
