"""Spoken utterances: words discovered in raw sound, or transcribed by Whisper."""

from grounding.speech._audio import MAX_SECONDS, Audio, read_audio
from grounding.speech._hearing import can_hear, clips, hear, with_text
from grounding.speech._learning import learn_spoken
from grounding.speech._whisper import DEFAULT_MODEL, Transcriber, transcript_path

__all__ = [
    "DEFAULT_MODEL",
    "MAX_SECONDS",
    "Audio",
    "Transcriber",
    "can_hear",
    "clips",
    "hear",
    "learn_spoken",
    "read_audio",
    "transcript_path",
    "with_text",
]
