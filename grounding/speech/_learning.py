"""Learning from utterances that have only sound."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from grounding._errors import InputError
from grounding._example import Example
from grounding.speech._audio import read_audio, wav_bytes
from grounding.speech._decoding import WordModels
from grounding.speech._discovery import FEWEST_TOKENS, discover
from grounding.speech._features import FEATURE_RATE
from grounding.speech._synonyms import synonyms
from grounding.speech._vocabulary import Spotted, Vocabulary, read_sound, text_of

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon

_MOST_LESSONS = 4  # merged colours sharpen the sizes and shapes, which can then merge in turn
_CLIPS_A_WORD = 3


def learn_spoken(
    examples: Sequence[Example], learn: Callable[[Sequence[Example]], Lexicon], *, seed: int = 0
) -> Lexicon:
    """Discover words in the examples that have only audio, and `learn` them with the typed ones.

    The words are named w1, w2 and so on, the most frequent first. Those that turn out to mean
    the same are merged and learned again.
    """
    files = {each.audio: None for each in examples if each.audio and not each.text}
    if not files:
        return learn(examples)
    sounds = {path: sound for path in files if (sound := read_sound(path))}
    models = discover(list(sounds.values()), np.random.default_rng(seed))
    if models is None:
        if typed := [example for example in examples if example.text]:
            return learn(typed)
        raise InputError(
            f"no sound recurs {FEWEST_TOKENS} times: {len(sounds)} of the {len(files)} audio files "
            "hold speech; record more, or add --transcribe"
        )

    vocabulary = Vocabulary(models, _names(models))
    for lessons_left in reversed(range(_MOST_LESSONS)):
        spotted = dict(zip(sounds, vocabulary.spot(list(sounds.values())), strict=True))
        written = _written_out(examples, spotted)
        lexicon = learn(written)
        if not lessons_left or not (renamed := synonyms(lexicon, vocabulary.names[1:], written)):
            break
        vocabulary = replace(vocabulary, names=[renamed.get(n, n) for n in vocabulary.names])
    vocabulary = replace(vocabulary, clips=_clips(spotted, {*lexicon.words, *vocabulary.names}))
    return lexicon.with_sounds(vocabulary.to_dict())


def _names(models: WordModels) -> list[str]:
    ranks = np.argsort(np.argsort(np.negative(models.counts[1:]), kind="stable"))
    return ["", *(f"w{rank + 1}" for rank in ranks)]  # the pause has no name


def _written_out(
    examples: Sequence[Example], spotted: Mapping[Path, list[Spotted]]
) -> list[Example]:
    """The examples in which something was said, each with a text."""
    return [
        replace(example, text=text)
        for example in examples
        if (text := example.text or (example.audio and text_of(spotted.get(example.audio, []))))
    ]


def _clips(spotted: Mapping[Path, list[Spotted]], units: Collection[str]) -> dict[str, list[bytes]]:
    """A few uses of each word or multi-word unit, from the clearest to the middling."""
    uses = defaultdict(list)
    lengths = {unit.count(" ") + 1 for unit in units}
    for path, words in spotted.items():
        for span in (words[i : i + n] for n in lengths for i in range(len(words) - n + 1)):
            if (unit := text_of(span)) in units:
                uses[unit].append((max(w.misfit for w in span), path, span[0].start, span[-1].end))
    clips = {}
    for unit, found in sorted(uses.items()):
        found.sort()
        ranks = np.unique(np.linspace(0, len(found) // 2, _CLIPS_A_WORD).astype(int))
        clips[unit] = [_clip(*found[rank][1:]) for rank in ranks]
    return clips


def _clip(path: Path, start: int, end: int) -> bytes:
    samples = read_audio(path, FEATURE_RATE)[start:end]
    loud = samples * (0.7 / np.abs(samples).max(initial=1e-6))
    return wav_bytes(loud, FEATURE_RATE, "IMA_ADPCM")  # 4 kB a second
