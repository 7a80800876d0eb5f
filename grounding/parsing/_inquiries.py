"""A question about the table."""

from collections.abc import Sequence
from dataclasses import dataclass

from grounding.parsing._clauses import Clause
from grounding.parsing._doubts import doubtful_words, unmeasured_words
from grounding.parsing._noun_phrases import phrase_spans
from grounding.parsing._orders import OrderReader, Selection
from grounding.parsing._selections import with_plurals
from grounding.parsing._words import NOUNS, QUESTIONS, Word, any_has, find


@dataclass(frozen=True, eq=False)
class Inquiry:
    wants: str  # one of QUESTIONS
    subject: Selection
    predicate: Selection | None = None  # in "is the red one bigger than the ball?", from "bigger"
    doubtful: Sequence[str] = ()


def read_inquiry(reader: OrderReader, clause: Clause) -> Inquiry:
    vocabulary = reader.vocabulary
    words = with_plurals(clause.words, vocabulary.grammar.completed)
    wants = next((cue for cue in QUESTIONS if any_has(words, cue)), "whether")
    doubtful = [*doubtful_words(vocabulary, words, False), *unmeasured_words(vocabulary, words)]
    if wants == "whether" and (end := _end_of_subject(words)):
        return Inquiry(
            wants, reader.selection(words[:end]), reader.selection(words[end:]), doubtful
        )
    return Inquiry(wants, reader.selection(words), None, doubtful)


def _end_of_subject(words: Sequence[Word]) -> int:
    """0 unless something is asked of a definite subject."""
    spans = phrase_spans(words)
    if not spans or not any_has(words[: spans[0].start + 1], "copula"):
        return 0
    subject = words[spans[0]]
    if any_has(subject[:1], "indefinite", "any", "number"):
        return 0
    end = spans[0].start + min(find(subject, *NOUNS, "it", "them") + 1, len(subject))
    return end if any_has(words[end:], "grounded") else 0
