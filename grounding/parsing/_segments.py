"""Cutting an utterance at punctuation, conjunctions, corrections and verbs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grounding.parsing._words import (
    BOUNDARIES,
    DETERMINERS,
    GROUPS,
    NOUNS,
    VERBS,
    Word,
    any_has,
    find,
)

_SEPARATORS = BOUNDARIES | {"and", "but", "then", "before", "after", "because", "repair", "retract"}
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


def cut_into_segments(words: Sequence[Word]) -> list[Segment]:
    """The last segment may have an opener and no words."""
    segments = [Segment()]
    for at, word in enumerate(words):
        current = segments[-1]
        if word.has("but") and _is_exception(current.words, words[at + 1 :]):
            word = Word(word.term, frozenset({"except"}))
        elif word.has("purpose") and _is_purpose(words[:at], words[at + 1 :]):
            segments.append(Segment([Word(word.term, frozenset({"because"}))]))
            continue
        elif _separates(words, at) or _is_hesitant_repair(words, at):
            if current.words:
                current.is_asked = word.has("question_mark")
                segments.append(Segment())
            tags = {"retract"} if word.has("no") else {"repair"} if word.has("pause") else word.tags
            segments[-1].opener.append(Word(word.term, frozenset(tags)))
            continue
        if word.has(*VERBS) and not _is_verb(current.words, word, words[at + 1 : at + 2]):
            word = Word(word.term, word.tags - VERBS | ({"wanted"} if word.has("want") else set()))
        if start := _start_of_next_clause(current, word, words[at + 1 : at + 2]):
            segments.append(Segment([], current.words[start:]))
            del current.words[start:]
        if word.has(*VERBS) and all(w.has("ordinal", "filler") for w in current.words):
            current.words = [w.muted() if w.has("ordinal") else w for w in current.words]  # "first"
        segments[-1].words.append(word)
    return _with_late_repair(segments)


def _with_late_repair(segments: list[Segment]) -> list[Segment]:
    """In "the red one, the blue one I mean", the cue follows its correction."""
    cues = [word for word in segments[-1].opener if word.has("repair")]
    if len(segments) > 2 and cues and not segments[-1].words:
        again = segments[-2]
        if not any_has(again.opener, "and", "then") and any_has(again.words, "quality"):
            again.opener += cues
    return segments


def _is_exception(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """The "but" of "everything but the red one"."""
    return any_has(before[-1:], "all", "any") and any_has(
        after[:1], "article", "quality", "pointer"
    )


def _is_purpose(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """Whether what follows "for" or "so" is about nothing on the table: "for the roof"."""
    said = after[: find(after, *_SEPARATORS)]
    matters = any_has(said, "quality", "region", "later", "halt", *VERBS)
    return any_has(before, "grounded", "all") and any_has(said, "unknown") and not matters


def _is_hesitant_repair(words: Sequence[Word], at: int) -> bool:
    """The "er" of "the red one, er, the blue one", but not of "the, er, blue one"."""
    if not words[at].has("pause"):
        return False
    before = [word for word in words[:at] if not word.has(*BOUNDARIES, "pause")][-2:]
    after = [word for word in words[at:] if not word.has(*BOUNDARIES, "pause")][:1]
    if any_has(after, "article"):
        return any_has(before, "grounded") and any_has(before[-1:], "quality", *NOUNS)
    roles = {word.term.attribute.role for word in before if word.term.attribute}
    sense = after[0].term.attribute if any_has(after, "quality") else None
    return sense is not None and sense.role in roles and any_has(before[-1:], "quality")


def _separates(words: Sequence[Word], at: int) -> bool:
    word = words[at]
    if word.has("purpose"):
        return word.has("before") and any_has(words[at + 1 : at + 2], *VERBS)  # "before taking"
    if word.has("leave") and any_has(words[at + 1 : at + 2], *DETERMINERS):
        return False  # "never mind the red one"
    if not word.has("no") or word.has(*_SEPARATORS):
        return word.has(*_SEPARATORS)
    if word.has("dont") and any_has(words[at + 1 : at + 2], "link"):
        return False  # "none of them"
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
        is_after_phrase and following.has("grounded", "number", "link")
    )


def _is_verb(before: Sequence[Word], word: Word, after: Sequence[Word]) -> bool:
    """Not in "the stack", "your right hand" or "the one that you put there"."""
    if not before:
        return True
    takes_object = any_has(after, *DETERMINERS, "it", "them", "me")
    if before[-1].has("article", "your", "my"):
        return False
    if word.has(*GROUPS, "filler", *NOUNS) and before[-1].has("grounded", "number", "ordinal"):
        return takes_object or (before[-1].has("ordinal") and len(before) == 1)
    described = before[find(before, *NOUNS, "quality") :]
    takes_object = takes_object or any_has(after, "quality")
    return takes_object or not any_has(described, "relative", "you", "speaker") or word.has("leave")


def _start_of_next_clause(current: Segment, word: Word, after: Sequence[Word]) -> int:
    """Where speech without punctuation goes on to another clause at this word, or else 0."""
    said = current.words
    is_last = all(each.has(*BOUNDARIES) for each in after)  # "how long would moving it take?"
    if not word.has(*VERBS) or (is_last and not word.has("leave")):
        return 0
    is_whole = current.verb or any_has(said[:1], "except")  # "instead of that take this"
    is_whole = is_whole or (any_has(said, "remark", "copula") and any_has(after, *DETERMINERS))
    if not (is_whole and any_has((w for w in said if not w.has("relative")), *_CONTENT)):
        return 0
    if word.has("leave") and current.verb == "leave":
        return 0
    if (
        word.has("put")
        and current.verb == "want"
        and not any_has(after, *DETERMINERS, "it", "them")
    ):
        return 0  # "I want the red one moved", or "… to go"
    start = len(said)
    while said[start - 1].has(*_BEFORE_VERB) and not said[start - 1].has(*_CONTENT, *VERBS):
        start -= 1
    is_infinitive = not current.verb and any_has(said[start:], "toward")  # "it is unwise to take"
    is_governed = said[start - 1].has(*VERBS, "with") or is_infinitive
    return 0 if is_governed else start
