"""Whether a segment asks for something, forbids it, asks about it or only talks of it."""

from collections.abc import Sequence
from typing import Literal

from grounding.parsing._segments import Segment
from grounding.parsing._words import (
    DESCRIBING,
    DETERMINERS,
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


def mood_of(segment: Segment, follows: bool) -> Mood:
    """`follows` is whether a clause precedes it, which it could go on with."""
    words, verb = segment.words, segment.verb
    main = words[: _relative_clause_start(words)]
    is_aim = not follows and any_has(words[:1], "toward") and any_has(words[1:2], *VERBS)
    if is_aim or any_has(segment.opener, "because"):  # "to pick it up, you need a hand"
        return "chat"
    if not follows and not verb and any_has(words[:1], "except"):
        return "prohibition"  # "instead of the red one, …"
    goes_on = any_has(segment.opener, "comma", "and") and any_has(words[:1], "relative", "copula")
    goes_on &= follows and not (segment.is_asked and any_has(words[:1], "copula"))
    said = [word for word in words if not word.has("filler")]
    is_cleft = verb == "want" and any_has(said[1:2], "speaker", "want")  # "what I need is…"
    if any_has(main, *QUESTIONS) and not goes_on and not (is_cleft and any_has(words, "copula")):
        return "question"
    if any_has(words, "later"):
        return "later"
    if verb == "leave" or any_has(main, "dont") or (verb and _is_negated(words)):
        return "prohibition"
    if verb:
        if _is_report(words) or _is_about_the_body(words):
            return "chat"
        return "unable" if verb == "unable" else "order"
    if any_has(main, "speaker") or _is_about_a_possession(main):
        return "chat"
    if any_has(words, "wanted") and not any_has(words, "dont", "negation"):
        return "description"  # "the red one is the one I want"
    if any_has(main, "remark", "if"):
        return "question" if segment.is_asked else "statement"
    if any_has(main, "copula") and not goes_on:
        return "question" if segment.is_asked else _mood_of_copula(words)
    if any_has(words, "goal"):
        return "order"
    if not follows and said and all(word.has("not") for word in said):
        return "chat"  # "not there" objects, and describes nothing
    is_said = any_has(words, *DESCRIBING, "not", "ordinal", "between", "except", "other")
    return "description" if is_said else "aside"


def _relative_clause_start(words: Sequence[Word]) -> int:
    described = find(words, *NOUNS, "quality")
    for at in range(described + 1, len(words)):
        is_bare = words[at].has("speaker", "you") and words[at - 1].has(*NOUNS)  # "the one I like"
        if is_bare or words[at].has("relative", "any"):
            return at
    return len(words)


def _is_report(words: Sequence[Word]) -> bool:
    """Whether someone other than the listener is to act, or has: "I am going to take it"."""
    at = find(words, *VERBS)
    before = words[:at]
    if words[at].has("want") and any_has(before[-1:], "speaker") and not any_has(before, "remark"):
        return False  # "for my tower I need…"
    if any_has(before, "remark") or _is_about_a_possession(before):
        return not any_has(before[-2:], "you") or any_has(before, "remark")
    is_third_party = any_has(before[:1], "article") and not any_has(
        before, "color", "copula", *NOUNS
    )
    if is_third_party and any_has(words[at + 1 : at + 2], "article"):
        return not any_has(before, "you")  # "a taller robot would take the ball"
    subjects = [word for word in before if word.has("speaker", "you")]
    is_relative = any_has(before[: find(before, "speaker")], *NOUNS)
    return any_has(subjects[-1:], "speaker") and not (words[at].has("want") or is_relative)


def _is_about_the_body(words: Sequence[Word]) -> bool:
    """As "raise your left hand" is."""
    after = words[find(words, *VERBS) + 1 :]
    return any_has(after[:1], "your") and not any_has(after, "quality", *NOUNS)


def _is_negated(words: Sequence[Word]) -> bool:
    """Whether a negation is about the verb, and not inside a description."""
    for at, word in enumerate(words):
        if word.has("negation"):
            is_inside = any_has(words[:at], *DESCRIBING, "relative")
            rest = words[at + 1 :]
            if not (
                is_inside and any_has(rest[: find(rest, *VERBS)], "grounded", "article", *NOUNS)
            ):
                return True
    return False


def _is_about_a_possession(words: Sequence[Word]) -> bool:
    """As "my shirt is blue" and "your eyes look red" are."""
    said = [word for word in words if not word.has("filler")]
    return any_has(said[:1], "my", "your") and any_has(said[1:2], "unknown")


def _mood_of_copula(words: Sequence[Word]) -> Mood:
    """ "It is the red one" describes what is wanted. "The red one is big" only tells of it."""
    subject = [w for w in words[: find(words, "copula", "with")] if not w.has("filler", "yes")]
    if not any_has(words, "grounded"):
        return "statement" if any_has(subject, "thing") else "chat"
    is_place = not any_has(subject[:1], *DETERMINERS) and not any_has(
        subject, "quality", "unknown", "you"
    )
    if is_place or any_has(subject[:1], "place", "region", "relation", "between", "link", "most"):
        return "description"  # "below the green one is a red one"
    if any_has(subject, "you"):
        return "chat"
    if any_has(subject, "grounded") or any_has(subject[-1:], "pointer"):
        return "statement"
    is_foreign = any_has(subject, "unknown") and not any_has(subject, *NOUNS, "it", "subject")
    return "statement" if is_foreign else "description"
