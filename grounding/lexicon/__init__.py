"""The lexicon that users hold, and its file."""

from grounding.lexicon._association import Association
from grounding.lexicon._lexicon import BUILTIN_FILE, Lexicon, asks_to_stop

__all__ = ["BUILTIN_FILE", "Association", "Lexicon", "asks_to_stop"]
