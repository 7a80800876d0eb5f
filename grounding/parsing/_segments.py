"""Cutting an utterance at punctuation, conjunctions, corrections and verbs, and its moods."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from grounding.parsing._grammar import WordOrder
from grounding.parsing._words import (
    BOUNDARIES,
    DESCRIBING,
    DETERMINERS,
    GROUPS,
    NOUNS,
    QUESTIONS,
    VERBS,
    Word,
    any_has,
    find,
)

Mood = Literal[
    "order", "description", "statement", "question", "prohibition", "later", "unable", "chat",
    "aside",
]  # fmt: skip

_SEPARATORS = BOUNDARIES | {"and", "but", "then", "repair", "retract"}
_CONTENT = NOUNS | GROUPS | {"grounded", "it", "them", "rest", "all"}
_BEFORE_VERB = {"filler", "you", "speaker", "negation", "dont", "link", "later", "if"}
_BY_STRENGTH = ("unable", "stack", "put", "leave", "carry", "point", "pick", "seek", "want")


@dataclass
class Segment:
    opener: list[Word] = field(default_factory=list)  # the separators before it
    words: list[Word] = field(default_factory=list)
    is_asked: bool = False  # whether a question mark ends it

    @property
    def verb(self) -> str:
        """The cue of its verb of action. Of "I want you to put", that is "put"."""
        return next((verb for verb in _BY_STRENGTH if any_has(self.words, verb)), "")


def cut_into_segments(words: Sequence[Word], order: WordOrder) -> list[Segment]:
    """The last segment may have an opener and no words."""
    segments = [Segment()]
    for at, word in enumerate(words):
        current = segments[-1]
        if _separates(words, at):
            if current.words:
                current.is_asked = word.has("question_mark")
                segments.append(Segment())
            is_retraction = word.has("no")
            segments[-1].opener.append(
                Word(word.term, frozenset({"retract"})) if is_retraction else word
            )
            continue
        if word.has(*VERBS) and not _is_verb(current.words, word, words[at + 1 : at + 2], order):
            word = word.without(*VERBS)
        if start := _start_of_next_clause(current, word, order):
            segments.append(Segment([], current.words[start:]))
            del current.words[start:]
        segments[-1].words.append(word)
    return segments


def _separates(words: Sequence[Word], at: int) -> bool:
    word = words[at]
    if not word.has("no") or word.has(*_SEPARATORS):
        return word.has(*_SEPARATORS)
    # "No" corrects what came before, unless it denies what follows.
    if at + 1 == len(words) or not word.has("not", "negation"):
        return True
    following = words[at + 1]
    if following.has(*_SEPARATORS, "no", "filler"):
        return True
    if word.has("negation"):
        return False
    is_after_phrase = at > 0 and words[at - 1].has("grounded", *NOUNS, *BOUNDARIES)
    return following.has(*DETERMINERS, *VERBS, "not", "place", "dont") or (
        is_after_phrase and following.has("grounded")
    )


def _is_verb(before: Sequence[Word], word: Word, after: Sequence[Word], order: WordOrder) -> bool:
    """Not in "the stack", "your right hand" or "the one that you put there"."""
    if not before or order.verb_last:
        return True
    takes_object = any_has(after, *DETERMINERS, "it", "them", "me")
    if before[-1].has("article", "your", "my"):
        return False
    if word.has(*GROUPS, "filler", *NOUNS) and before[-1].has("grounded", "number", "ordinal"):
        return takes_object
    described = before[find(before, *NOUNS, "quality") :]
    return takes_object or not any_has(described, "relative", "you", "speaker") or word.has("leave")


def _start_of_next_clause(current: Segment, word: Word, order: WordOrder) -> int:
    """Where speech without punctuation goes on to another clause at this word, or else 0."""
    said = current.words
    if not (current.verb and any_has((w for w in said if not w.has("relative")), *_CONTENT)):
        return 0
    if order.verb_last:
        is_done = said[-1].has(*VERBS, "dont", "negation", "filler")
        return len(said) if is_done and word.has(*_CONTENT) else 0
    if not word.has(*VERBS) or (word.has("leave") and current.verb == "leave"):
        return 0
    start = len(said)
    while said[start - 1].has(*_BEFORE_VERB) and not said[start - 1].has(*_CONTENT, *VERBS):
        start -= 1
    return 0 if said[start - 1].has(*VERBS) else start


def mood_of(segment: Segment, follows: bool) -> Mood:
    """`follows` is whether a clause precedes it, which it could go on with."""
    words, verb = segment.words, segment.verb
    main = words[: _relative_clause_start(words)]
    goes_on = any_has(segment.opener, "comma", "and") and any_has(words[:1], "relative", "copula")
    goes_on &= follows and not (segment.is_asked and any_has(words[:1], "copula"))
    if any_has(main, *QUESTIONS) and not goes_on:
        return "question"
    if any_has(words, "later"):
        return "later"
    if verb == "leave" or any_has(main, "dont") or (verb and _is_negated(words)):
        return "prohibition"
    before_verb = words[: find(words, *VERBS)]
    if verb:
        is_report = any_has(before_verb[-1:], "speaker") and not any_has(words, "want")
        if is_report or any_has(before_verb, "remark"):
            return "chat"
        return "unable" if verb == "unable" else "order"
    if any_has(main, "speaker") or _is_about_a_possession(main):
        return "chat"
    if any_has(main, "remark", "if"):
        return "question" if segment.is_asked else "statement"
    if any_has(main, "copula") and not goes_on:
        return "question" if segment.is_asked else _mood_of_copula(main)
    if any_has(words, "goal"):
        return "order"
    is_said = any_has(words, *DESCRIBING, "not", "ordinal", "between", "except", "other")
    return "description" if is_said else "aside"


def _relative_clause_start(words: Sequence[Word]) -> int:
    described = find(words, *NOUNS, "quality")
    for at in range(described + 1, len(words)):
        is_bare = words[at].has("speaker", "you") and words[at - 1].has(*NOUNS)  # "the one I like"
        if is_bare or words[at].has("relative", "any"):
            return at
    return len(words)


def _is_negated(words: Sequence[Word]) -> bool:
    """Whether a negation is about the verb, and not inside a description."""
    for at, word in enumerate(words):
        if word.has("negation"):
            is_inside = any_has(words[:at], *DESCRIBING, "relative")
            rest = words[at + 1 :]
            if not (is_inside and any_has(rest[: find(rest, *VERBS)], "grounded", *NOUNS)):
                return True
    return False


def _is_about_a_possession(words: Sequence[Word]) -> bool:
    """As "my shirt is blue" and "your eyes look red" are."""
    said = [word for word in words if not word.has("filler")]
    return any_has(said[:1], "my", "your") and any_has(said[1:2], "unknown")


def _mood_of_copula(words: Sequence[Word]) -> Mood:
    """ "It is the red one" describes what is wanted. "The red one is big" only tells of it."""
    subject = [w for w in words[: find(words, "copula")] if not w.has("filler", "yes")]
    if not any_has(words, "grounded"):
        return "chat"
    if any_has(subject[:1], "place", "relation", "region", "between", "link", "most"):
        return "description"  # "below the green one is a red one"
    if any_has(subject, "you"):
        return "chat"
    if any_has(subject, "grounded") or any_has(subject[-1:], "pointer"):
        return "statement"
    is_foreign = any_has(subject, "unknown") and not any_has(subject, *NOUNS, "it", "subject")
    return "statement" if is_foreign else "description"
