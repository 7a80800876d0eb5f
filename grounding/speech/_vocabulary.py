"""Discovered words as a lexicon keeps them: models to spot them with, and clips to listen to."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from grounding._errors import InputError
from grounding.speech._audio import Audio, has_speech, read_audio
from grounding.speech._decoding import Alignment, WordModels
from grounding.speech._features import CEPSTRA, FEATURE_RATE, FRAME_SAMPLES, Sound

_FORMAT = 1
_WORST_MISFIT = 7.0  # a known voice stays under 2, and a new one mostly under 5; a siren is over 10
_OUTLIER = 2.2  # times the median misfit of its utterance: probably a word never taught
_WARPS = (0.85, 1.17)  # of frequency; about the step from a woman's voice to a man's, and back
_WARP_GAIN = 1.2  # times better that a warp must fit, as one often fits a little better by chance


class Spotted(NamedTuple):
    """A word heard in an utterance, from one sample up to another."""

    word: str
    start: int
    end: int
    misfit: float


def read_sound(audio: Audio) -> Sound | None:
    """The sound of an utterance, or None if nobody speaks in it."""
    samples = read_audio(audio, FEATURE_RATE)
    return Sound.of(samples) if has_speech(samples, FEATURE_RATE) else None


@dataclass(frozen=True)
class Vocabulary:
    """`names` gives each model its word. Models that share a name are ways of saying one word."""

    models: WordModels
    names: Sequence[str]
    clips: Mapping[str, Sequence[bytes]] = field(default_factory=dict)

    def hear(self, audio: Audio) -> list[Spotted]:
        """The words of one utterance, whose voice may be higher or deeper than the teachers'."""
        samples = read_audio(audio, FEATURE_RATE)
        if not has_speech(samples, FEATURE_RATE):
            return []
        sounds = [Sound.of(samples, warp) for warp in (1.0, *_WARPS)]
        alignments = self.models.decode([sound.frames for sound in sounds])
        costs = [each.cost / len(each.states) for each in alignments]
        best = int(np.argmin([costs[0] / _WARP_GAIN, *costs[1:]]))
        return self._words(sounds[best], alignments[best])

    def spot(self, sounds: Sequence[Sound]) -> list[list[Spotted]]:
        """The words in each of many sounds, in the teachers' own voices."""
        alignments = self.models.decode([sound.frames for sound in sounds])
        return list(map(self._words, sounds, alignments))

    def _words(self, sound: Sound, alignment: Alignment) -> list[Spotted]:
        """The aligned words in order, leaving out what sounds like none of them."""
        misfits = self.models.misfits(sound.frames, alignment)
        worst = min(_WORST_MISFIT, _OUTLIER * max(1, np.median(misfits or 0)))
        words: list[Spotted] = []
        for token, misfit in zip(alignment.tokens, misfits, strict=True):
            if misfit > worst:
                continue
            name = self.names[token.word]
            start, last = sound.offsets[[token.start, token.end - 1]].tolist()
            if words and (words[-1].word, words[-1].end) == (name, start):
                start = words.pop().start  # two parts of one word, or a word said twice
            words.append(Spotted(name, start, last + FRAME_SAMPLES, misfit))
        return words

    def to_dict(self) -> dict[str, Any]:
        models = zip(self.names, self.models.counts, self.models.templates, strict=True)
        return {
            "format": _FORMAT,
            "models": [
                {"word": name, "count": int(count), "states": _packed(states, "<f2")}
                for name, count, states in models
            ],
            "covariance": _packed(self.models.covariance, "<f4"),
            "clips": {
                word: [b64encode(clip).decode() for clip in clips]
                for word, clips in self.clips.items()
            },
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Vocabulary:
        try:
            if stored["format"] <= _FORMAT:
                return cls._from_format_1(stored)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"the lexicon's sounds are damaged ({error!r}); learn it again"
            ) from error
        raise InputError(
            f"the lexicon's sounds have format {stored['format']}; upgrade lux-grounding"
        )

    @classmethod
    def _from_format_1(cls, stored: Mapping[str, Any]) -> Vocabulary:
        entries = stored["models"]
        models = WordModels(
            [_unpacked(entry["states"], "<f2") for entry in entries],
            [int(entry["count"]) for entry in entries],
            _unpacked(stored["covariance"], "<f4").astype(float),
        )
        if min(models.counts[1:]) < 1 or not np.isfinite(models.means @ models.whitening).all():
            raise ValueError("a model is out of range")
        clips = {word: list(map(b64decode, clips)) for word, clips in stored["clips"].items()}
        return cls(models, [str(entry["word"]) for entry in entries], clips)


def text_of(words: Sequence[Spotted]) -> str:
    return " ".join(spotted.word for spotted in words)


def _packed(rows: np.ndarray, dtype: str) -> str:
    return b64encode(rows.astype(dtype).tobytes()).decode()


def _unpacked(text: str, dtype: str) -> np.ndarray:
    rows = np.frombuffer(b64decode(text), dtype).astype(np.float32)
    return rows.reshape(max(1, len(rows) // (2 * CEPSTRA)), 2 * CEPSTRA)
