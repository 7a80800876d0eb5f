"""Replaying recordings, scoring lexicons on them, and reporting the result."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from grounding.evaluation._baseline import WordsAsClassifiers
from grounding.evaluation._corpus import Corpus, Training
from grounding.evaluation._csv import write_rows
from grounding.evaluation._evaluation import (
    BUILT_IN,
    Evaluation,
    evaluate_learning,
    evaluate_lexicon,
)
from grounding.evaluation._folds import Folds, cross_validate, make_folds
from grounding.evaluation._outcomes import Outcome, score
from grounding.evaluation._replay import Answer, replay, replay_session
from grounding.evaluation._sheet import Marks, read_marks, sheet_files, write_sheet
from grounding.evaluation._statistics import Summary, compare, summarize
from grounding.evaluation._study import evaluate_session, with_statements_marked

if TYPE_CHECKING:
    from grounding.evaluation._demo import Demo
    from grounding.evaluation._instruction import show_instruction
    from grounding.evaluation._paper_charts import charts
    from grounding.evaluation._report import write_report

__all__ = [
    "BUILT_IN",
    "Answer",
    "Corpus",
    "Demo",
    "Evaluation",
    "Folds",
    "Marks",
    "Outcome",
    "Summary",
    "Training",
    "WordsAsClassifiers",
    "charts",
    "compare",
    "cross_validate",
    "evaluate_learning",
    "evaluate_lexicon",
    "evaluate_session",
    "make_folds",
    "read_marks",
    "replay",
    "replay_session",
    "score",
    "sheet_files",
    "show_instruction",
    "summarize",
    "with_statements_marked",
    "write_report",
    "write_rows",
    "write_sheet",
]

# Imported on first use: scoring, which each worker process does, should not wait for Matplotlib.
_HOMES = {
    "Demo": "_demo",
    "charts": "_paper_charts",
    "show_instruction": "_instruction",
    "write_report": "_report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grounding.evaluation' has no attribute {name!r}")
    return getattr(import_module(f"grounding.evaluation.{_HOMES[name]}"), name)
