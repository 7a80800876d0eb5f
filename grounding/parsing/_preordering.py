"""Putting a head-final language's clauses into the order that the rest of parsing reads.

That order is verb, object, place: 箱を球の上に置いて and 把箱子放在球上 both become "put the box on
the ball". Machine translation calls this pre-ordering. `_head_final` orders the noun phrases.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grounding.parsing._grammar import COMMA, Grammar
from grounding.parsing._head_final import CONTENT, PhraseOrderer, implied
from grounding.parsing._terms import Term
from grounding.parsing._words import BOUNDARIES, DESCRIBING, QUESTIONS, VERBS, Word, any_has, find

_SEPARATORS = BOUNDARIES | {"but", "then", "before", "after", "because", "repair", "retract", "no"}
_SEPARATORS |= {"pause"}
_MOODS = frozenset({"dont", "negation", "later", "remark", "if", "speaker", *QUESTIONS})
_COMMA = Word(Term(COMMA, (COMMA,), frozenset({"comma"})), frozenset({"comma"}))


def preordered(words: Sequence[Word], grammar: Grammar) -> list[Word]:
    """Each term keeps its `position` in the utterance."""
    ordered: list[Word] = []
    stretch: list[Word] = []
    for at, word in enumerate(words):
        word = Word(replace(word.term, position=at), word.tags)
        if word.has("comma") and _is_pause(stretch, words[at + 1 :], grammar):
            continue
        if not word.has(*_SEPARATORS):
            stretch.append(word)
            continue
        clauses = _joined(stretch, grammar)
        # A conjunction may end its clause, as in "it is mine, because".
        is_late = grammar.order.verb_last and word.has("because") and bool(stretch)
        ordered += [word, *clauses, _COMMA] if is_late else [*clauses, word]
        stretch = []
    return ordered + _joined(stretch, grammar)


def _is_pause(before: Sequence[Word], after: Sequence[Word], grammar: Grammar) -> bool:
    """Whether a comma stands inside a clause: after a particle, or before the verb."""
    if not any_has(before, *CONTENT) or any_has(before, *VERBS) or any_has(after[:1], *_SEPARATORS):
        return False
    if grammar.order.verb_last:
        return before[-1].has("case", "topic", "toward", "attributive", "and", "except")
    return any_has(before[:1], "except") or (any_has(before, "case") and any_has(after[:1], *VERBS))


def _joined(words: Sequence[Word], grammar: Grammar) -> list[Word]:
    joined: list[Word] = []
    for clause in _clauses(words, grammar.order.verb_last):
        joined += [implied("and")] * bool(joined) + _arranged(clause, grammar)
    return joined


def _clauses(words: Sequence[Word], verb_last: bool) -> Iterator[list[Word]]:
    """Speech without punctuation has a clause for each verb."""
    clause: list[Word] = []
    for word in words:
        is_whole = any_has(clause, *VERBS, "dont") and (verb_last or any_has(clause, *CONTENT))
        if verb_last:
            opens = word.has(*CONTENT, "region", "relation") and not word.has("all", "number")
        else:
            follows_verb = any_has(clause[-1:], *VERBS, "dont") and not word.has("put")
            opens = word.has(*VERBS, "case", "dont") and any_has(clause, *VERBS)
            opens = (opens and not follows_verb) or (word.has("case") and is_whole)
        if is_whole and opens:
            yield clause
            clause = []
        clause.append(word)
    if clause:
        yield clause


def _with_denied_verb(clause: Sequence[Word], verb_last: bool) -> list[Word]:
    """A negation forbids if no description stands between it and the verb."""
    words = list(clause[:: -1 if verb_last else 1])
    for at, word in enumerate(words):
        verb = at + find(words[at:], *VERBS)
        if word.has("not") and verb < len(words) and not any_has(words[at:verb], *DESCRIBING):
            words[at] = Word(word.muted().term, frozenset({"dont"}))
    return words[:: -1 if verb_last else 1]


def _arranged(clause: Sequence[Word], grammar: Grammar) -> list[Word]:
    clause = _with_denied_verb(clause, grammar.order.verb_last)
    verbs = [word for word in clause if word.has(*VERBS)]
    moods = [word for word in clause if word.has(*_MOODS) and not word.has(*VERBS)]
    rest = [word for word in clause if not word.has(*VERBS, *_MOODS)]
    if verbs:  # "will you take it?" is a request
        moods = [word for word in moods if not word.has("whether")]
        rest = [word for word in rest if not word.has("copula")]
    elif any_has(moods, "dont"):
        rest = [word for word in rest if not word.has("copula")]
    moves = any_has(verbs, "put", "stack", "carry")
    is_asked = any_has(moods, *QUESTIONS)
    is_told = not verbs and not is_asked and not any_has(moods, "dont", "remark")
    phrases = PhraseOrderer(grammar, moves=moves, is_told=is_told).ordered(rest)
    has_subject = is_asked and any_has(rest, "topic", "copula", "place")
    return [*moods, *[implied("copula")] * has_subject, *verbs, *phrases]
