"""The lexicon that users hold, how it is learned, and its file."""

from grounding.association import Association
from grounding.lexicon._learner import Learner
from grounding.lexicon._learning import extended, learn_examples
from grounding.lexicon._lexicon import BUILTIN_FILE, Lexicon, asks_to_stop, save_as_builtin

__all__ = [
    "BUILTIN_FILE",
    "Association",
    "Learner",
    "Lexicon",
    "asks_to_stop",
    "extended",
    "learn_examples",
    "save_as_builtin",
]
