"""From the sound of an utterance to a text that a lexicon can resolve."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grounding._errors import InputError
from grounding._example import Example
from grounding.speech._audio import Audio, read_audio, wav_bytes
from grounding.speech._features import FEATURE_RATE
from grounding.speech._vocabulary import Vocabulary, text_of
from grounding.speech._whisper import Transcriber

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon


def can_hear(lexicon: Lexicon | None, transcriber: Transcriber | None = None) -> bool:
    """Whether there is any way to turn sound into text."""
    return transcriber is not None or (lexicon is not None and lexicon.sounds is not None)


def hear(audio: Audio, lexicon: Lexicon | None, *, transcriber: Transcriber | None = None) -> str:
    """The transcript, or with no transcriber the lexicon's discovered words, as in "w12 w3".

    Silence, and sound that is like no known word, give "".
    """
    if transcriber is not None:
        return transcriber.transcribe(audio, _taught_words(lexicon))
    if lexicon is None or lexicon.sounds is None:
        raise InputError(
            "the lexicon knows no spoken words; use one learned from audio, or add --transcribe"
        )
    return text_of(Vocabulary.from_dict(lexicon.sounds).hear(audio))


def _taught_words(lexicon: Lexicon | None) -> list[str]:
    """The grounded words that are neither built in nor mere sounds, the most frequent first."""
    if lexicon is None:
        return []
    discovered = Vocabulary.from_dict(lexicon.sounds).names if lexicon.sounds else ()
    usual = {*discovered, *lexicon.builtin().words}
    grounded = (each for each in lexicon.words.values() if each.group and " " not in each.word)
    by_frequency = sorted(grounded, key=lambda each: -each.count)
    return [each.word for each in by_frequency if each.word not in usual]


def with_text(
    examples: Sequence[Example],
    lexicon: Lexicon | None,
    transcriber: Transcriber | None = None,
    *,
    progress: Callable[[int, int], None] | None = None,
) -> list[Example]:
    """The examples, with what is heard as the text of those that have only audio.

    One in which nothing is heard loses its audio, so that it is not listened to a second time.
    """
    heard = list(examples)
    spoken = [(i, each.audio) for i, each in enumerate(heard) if each.audio and not each.text]
    for done, (index, audio) in enumerate(spoken, 1):
        text = hear(audio, lexicon, transcriber=transcriber)
        heard[index] = replace(heard[index], text=text, audio=audio if text else None)
        if progress:
            progress(done, len(spoken))
    return heard


def clips(lexicon: Lexicon, word: str) -> list[bytes]:
    """WAV files of people saying a discovered word; none for any other word."""
    if lexicon.sounds is None:
        return []
    stored = Vocabulary.from_dict(lexicon.sounds).clips.get(word, [])
    return [wav_bytes(read_audio(clip, FEATURE_RATE), FEATURE_RATE) for clip in stored]
