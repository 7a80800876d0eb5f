"""The lexicon that users hold, how it is learned, and its file."""

from grounding.association import Association
from grounding.lexicon._course import Course, Examiner, Forgetting, Item, Stage, begins_with
from grounding.lexicon._examining import ExaminerProcess
from grounding.lexicon._learner import Learner
from grounding.lexicon._learning import extended, learn_examples
from grounding.lexicon._lexicon import (
    BUILTIN_FILE,
    Lexicon,
    as_lexicon,
    asks_to_stop,
    cannot_define,
    entry_of,
    latest_words,
    save_as_builtin,
    with_habits,
)
from grounding.teaching import Belief

__all__ = [
    "BUILTIN_FILE",
    "Association",
    "Belief",
    "Course",
    "Examiner",
    "ExaminerProcess",
    "Forgetting",
    "Item",
    "Learner",
    "Lexicon",
    "Stage",
    "as_lexicon",
    "asks_to_stop",
    "begins_with",
    "cannot_define",
    "entry_of",
    "extended",
    "latest_words",
    "learn_examples",
    "save_as_builtin",
    "with_habits",
]
