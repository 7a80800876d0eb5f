"""Recordings: folders of scenes and utterances, written by appending."""

from grounding.recording._checking import find_problems
from grounding.recording._forgetting import Forgotten
from grounding.recording._lines import Problem
from grounding.recording._recording import Recording, RecordingLike, as_recording
from grounding.recording._records import (
    MAX_NESTING,
    MAX_OBJECTS,
    MAX_TEXT_CHARACTERS,
    Event,
    Place,
    Reading,
    SceneRecord,
    Target,
    Utterance,
)
from grounding.recording._writer import Writer

__all__ = [
    "MAX_NESTING",
    "MAX_OBJECTS",
    "MAX_TEXT_CHARACTERS",
    "Event",
    "Forgotten",
    "Place",
    "Problem",
    "Reading",
    "Recording",
    "RecordingLike",
    "SceneRecord",
    "Target",
    "Utterance",
    "Writer",
    "as_recording",
    "find_problems",
]
