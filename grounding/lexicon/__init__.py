"""The lexicon that users hold, and its file."""

from grounding.lexicon._association import Association
from grounding.lexicon._lexicon import BUILTIN_FILE, Lexicon

__all__ = ["BUILTIN_FILE", "Association", "Lexicon"]
