"""How many objects a phrase asks for, and whether it refers back to earlier ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from grounding.parsing._grammar import Grammar
from grounding.parsing._noun_phrases import head_span, phrase_spans
from grounding.parsing._words import BOUNDARIES, GROUPS, NOUNS, Word, any_has, find

Anaphor = Literal["", "it", "them", "other"]


@dataclass(frozen=True)
class Quantity:
    """Such as (the, 1) for "the red one", (the, 0) for "the red ones" and (any, 1) for "a ball"."""

    kind: Literal["the", "any"] = "the"
    count: int = 1  # 0 for all that fit
    group: str = ""  # row, column, pile or cluster, if they form one
    is_plural: bool = False  # whether a single object would be too few
    anaphor: Anaphor = ""


def with_plurals(words: Sequence[Word], grammar: Grammar) -> list[Word]:
    """Tag the words whose ending makes their phrase plural: "the cubes", "die roten"."""
    tagged = list(words)
    for span in phrase_spans(words) if grammar.inflection.plurals else ():
        phrase = words[span]
        for at, word in enumerate(phrase, span.start):
            text = word.term.text
            is_form = text != word.term.key and not grammar.synonym(text) and "'" not in text
            if word.has("grounded") and is_form and any(
                text.endswith(ending) and article in ("", phrase[0].term.text)
                for article, ending in grammar.inflection.plurals
            ):  # fmt: skip
                tagged[at] = Word(word.term, word.tags | {"plural"})
    return tagged


def read_quantity(
    words: Sequence[Word], grammar: Grammar, *, moves: bool, is_order: bool
) -> tuple[Quantity, list[Word]]:
    """The quantity, and the words without those that only gave it."""
    span = head_span(words)
    head = words[span]
    if not is_order and any_has(words[: find(words, "relative", "any")], "copula"):
        return Quantity(), list(words)  # "it is two squares in a row" tells of one object
    counting = [*range(span.start, span.stop), *_floating(words, span.stop)]
    number = next((at for at in counting if _is_count(words, at, span)), None)
    count = 0 if number is None else grammar.value_of(words[number].term.key)
    says_all = any(words[at].has("all", "rest") for at in counting)
    is_plural = any_has(head, "things", "plural", "them")
    group = _group(words, head, span.stop, is_plural or says_all or count > 1)
    is_definite = number is None or words[number].has("all") or says_all or any(
        word.has("article", "pointer", "your", "my", "them", "other") and not word.has("any")
        for word in words[span.start : number]
    ) or number >= span.stop  # fmt: skip
    is_one = any_has(head[:1], "placeholder") and not any_has(head[:1], "things", "all")
    is_one &= not any_has(words[: span.start], "which")
    is_indefinite = any_has(head[:1], "indefinite") and not any_has(head, "most")
    is_indefinite &= is_order or (len(phrase_spans(words)) == 1 and any_has(head, "grounded"))
    chooses = any_has(head, "any") or any(w.has("any") and not w.has("article") for w in words)
    chooses |= any_has(words[find(words, *BOUNDARIES) :], "any")
    anaphor = _anaphor(words, span, moves)
    if _takes_one_of(head):  # "one of the three", "any one from the top row"
        return Quantity("any", anaphor=anaphor), [w for at, w in enumerate(words) if at != number]
    if group and not (moves or says_all) and _singles_out(words[span.stop :]):
        return Quantity(), list(words)
    if not group and not says_all and (chooses or is_one or is_indefinite or not is_definite):
        quantity = Quantity("any", count or 1, anaphor=anaphor)
    elif group or says_all or is_plural or count:
        quantity = Quantity("the", count, group, is_plural and not says_all, anaphor)
    else:
        quantity = Quantity(anaphor=anaphor)
    return quantity, [word for at, word in enumerate(words) if at != number]


def _takes_one_of(head: Sequence[Word]) -> bool:
    before = head[: find(head, "link")]
    is_one = any_has(before, "placeholder") and not any_has(before, "things", "all", "number")
    return is_one and len(before) < len(head)


def _singles_out(rest: Sequence[Word]) -> bool:
    """Whether what follows a group picks one member: "the top row, second from the left"."""
    after = rest[find(rest, *BOUNDARIES) :]
    is_several = any_has(after, "things", "plural", "all", "number", "them", *GROUPS)
    return any_has(after, "grounded", "ordinal") and not is_several


def _floating(words: Sequence[Word], start: int) -> list[int]:
    """Where "both" or "all three" stands apart from its phrase, as in "the red cubes, both"."""
    for at in range(start, len(words)):
        rest = words[at + 1 :]
        if (
            words[at].has(*BOUNDARIES)
            and any_has(rest[:1], "all")
            and not any_has(rest, "grounded", "unknown", "not")
        ):
            return list(range(at + 1, len(words)))
    return []


def _is_count(words: Sequence[Word], at: int, head: slice) -> bool:
    """Not the name in "block 8" or "the 7"."""
    word = words[at]
    if not word.has("number") or (
        at < head.stop and any_has(words[head.start : at], "thing", "noun")
    ):
        return False
    if word.has("grounded") or word.term.text.isdecimal():
        return any_has(words[at + 1 : head.stop], "things", "plural") or any_has(
            words[:at][-1:], "all"
        )
    return True


def _group(words: Sequence[Word], head: Sequence[Word], end: int, is_several: bool) -> str:
    """Of "the top row" and "the blocks in the top row", but not "the block in the top row"."""
    named = [word for word in head if word.has(*GROUPS)]
    if named and any_has(head[find(head, *GROUPS) + 1 :], *NOUNS):
        return ""
    if not named and is_several:
        named = [word for word in words[end:] if word.has(*GROUPS)]
    return min(named[0].tags & GROUPS) if named else ""


def _anaphor(words: Sequence[Word], span: slice, moves: bool) -> Anaphor:
    """ "That one" refers back. "That red one" and "that one on the left" stand alone."""
    head, rest = words[span], words[span.stop :]
    if any_has(head, "other", "rest"):
        return "" if any_has(rest, "relation", "than") and not moves else "other"
    if (
        any_has(rest[:1], "link")
        and any_has(rest[1:2], "them")
        and not any_has(rest[2:3], "quality")
    ):
        return "them"  # "the bigger of them"
    is_described = any_has(head, "grounded", "ordinal", "unknown") or any_has(rest[:1], "relative")
    is_described |= not moves and any_has(rest, "grounded")
    if is_described and not any_has(head[:1], "pronoun"):
        return ""
    return "them" if any_has(head, "them") else "it" if any_has(head, "it") or not head else ""
