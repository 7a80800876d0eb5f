"""Scoring a recording from Python."""

import os

from grounding._errors import InputError
from grounding._inputs import SetupLike, as_setup, check_run
from grounding.evaluation import (
    BUILT_IN,
    Corpus,
    Evaluation,
    Training,
    evaluate_learning,
    evaluate_lexicon,
    evaluate_session,
    with_statements_marked,
)
from grounding.lexicon import Lexicon, as_lexicon
from grounding.live import is_live
from grounding.recording import RecordingLike, as_recording


def evaluate(
    recording: RecordingLike,
    lexicon: Lexicon | str | os.PathLike[str] | None = None,
    *,
    folds: str | int | None = None,
    targets: bool = True,
    from_scratch: bool = False,
    seed: int = 0,
    setup: SetupLike | None = None,
    jobs: int = 1,
) -> Evaluation:
    """What `grounding evaluate` does. The result has `to_dict()`, and `rows()` for pandas.

    It scores `lexicon`, or with `folds` lexicons that are learned from the rest of the recording.
    With neither, it scores a live session's own answers, or else the built-in lexicon.
    """
    if lexicon is not None and folds is not None:
        raise InputError("folds learns its own lexicons; give either it or a lexicon")
    check_run(seed, jobs)
    opened, setup = as_recording(recording), as_setup(setup)
    words = None if lexicon is None else as_lexicon(lexicon)
    training = Training.of(opened, targets=targets, from_scratch=from_scratch, seed=seed)
    corpus = with_statements_marked(Corpus.of(opened, opened.examples(setup, jobs)), opened)
    if folds is not None:
        return evaluate_learning(corpus, str(folds), training, jobs)
    if words is not None:
        return evaluate_lexicon(corpus, words, "The given lexicon", training)
    if setup is None and is_live(opened):
        return evaluate_session(corpus, opened, training)
    return evaluate_lexicon(corpus, Lexicon.builtin(), BUILT_IN, training)
