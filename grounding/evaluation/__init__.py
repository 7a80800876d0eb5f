"""Replaying recordings, scoring lexicons on them, and reporting the result."""

from grounding.evaluation._baseline import WordsAsClassifiers
from grounding.evaluation._folds import Folds, cross_validate, make_folds
from grounding.evaluation._outcomes import Outcome, score
from grounding.evaluation._statistics import Summary, compare, summarize

__all__ = [
    "Folds",
    "Outcome",
    "Summary",
    "WordsAsClassifiers",
    "compare",
    "cross_validate",
    "make_folds",
    "score",
    "summarize",
]
