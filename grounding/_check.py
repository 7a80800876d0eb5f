"""Checking a recording, with its sounds and its grammar."""

from functools import partial

from grounding.parsing import Grammar
from grounding.recording import find_problems
from grounding.speech import read_audio

check_recording = partial(find_problems, read_audio=read_audio, read_grammar=Grammar.load)
