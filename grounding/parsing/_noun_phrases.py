"""Where a clause's noun phrases begin and end, which is the head, and which are coordinated."""

from collections.abc import Sequence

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

LINKS = frozenset({"link", "place", "with", "between", "than", "goal", "relation"})
_BREAKS = LINKS | BOUNDARIES | VERBS | {"copula", "and", "or", "but", "except", "not", "then"}
_OPENS = DETERMINERS | NOUNS | GROUPS | {"grounded", "it", "them", "rest", "number", "ordinal"}
_QUANTIFIERS = ("all", "any", "number", "indefinite")


def phrase_spans(words: Sequence[Word]) -> list[slice]:
    """Of "put the red one left of all of the cubes": "the red one" and "all of the cubes"."""
    spans: list[slice] = []
    start = None
    for at, word in enumerate(words):
        if _breaks(words, at, start):
            if start is not None:
                spans.append(slice(start, at))
            start = None
        elif start is None and word.has(*_OPENS):
            start = at
        elif (
            start is not None
            and word.has("article")
            and any_has(words[start:at], "grounded", *NOUNS)
            and not _is_partitive(words, at - 1, start)
        ):
            spans.append(slice(start, at))
            start = at
    return spans if start is None else [*spans, slice(start, len(words))]


def _breaks(words: Sequence[Word], at: int, start: int | None) -> bool:
    word = words[at]
    is_after_noun = start is not None and any_has(words[start:at], *NOUNS, "it", "them")
    if word.has("relative") and start is not None:
        return True
    if word.has("relation"):
        if " " in word.term.text and any_has([word], "region"):
            return True  # "left of"
        is_adjective = start is not None and not is_after_noun and not words[at - 1].has("quality")
        return not (is_adjective and " " not in word.term.text) and (
            is_after_noun or not word.has("region")
        )
    if word.has("link") and start is not None and _is_partitive(words, at, start):
        return False
    return word.has(*_BREAKS)


def _is_partitive(words: Sequence[Word], at: int, start: int) -> bool:
    """Whether the word is the "of" in "both of" or "any one of"."""
    before = words[start:at]
    is_count = any_has(before[:1], *_QUANTIFIERS, "placeholder")
    return (
        words[at].has("link")
        and is_count
        and not any_has(before, "grounded", "thing", "things", *GROUPS)
    )


def head_span(words: Sequence[Word]) -> slice:
    """The phrase that names the object itself, and no landmark."""
    spans = phrase_spans(words)
    if any_has(words, *VERBS):
        verbs = [at for at, word in enumerate(words) if word.has(*VERBS)]
        verb = max((at for at in verbs if at < find(words, "grounded")), default=verbs[0])
        spans = [span for span in spans if span.start > verb] or spans
    if spans and any_has(words[: spans[0].start], "link") and not any_has(words, *VERBS):
        # "Of the two on the left, the bigger one"
        spans = [span for span in spans if span.start > find(words, *BOUNDARIES)] or spans
    return spans[0] if spans else slice(0, 0)


def conjuncts(words: Sequence[Word], moves: bool) -> list[list[Word]]:
    """Of "the red one, the blue one and the big cube". Not of "the big and red one", nor of the
    two landmarks in "between A and B"."""
    if not moves and (any_has(words, "copula") or not any_has(words, "and")):
        return [list(words)]
    parts: list[list[Word]] = [[]]
    for at, word in enumerate(words):
        rest = words[at + 1 :]
        is_list = word.has("comma") and (any_has(rest, "and") or _are_two_puts(parts[-1], rest))
        joins = word.has("and") or is_list
        if joins and _are_two(parts[-1], rest, moves):
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


def names_place(words: Sequence[Word]) -> bool:
    """Whether anything follows the first phrase that could say where."""
    spans = phrase_spans(words)
    if not spans:
        return False
    phrase = words[spans[0]]
    ends_in_direction = any_has(phrase[1:][-1:], "region", "particle")  # "nudge blue left"
    return any_has(words[spans[0].stop :], *LINKS, "region") or (
        ends_in_direction and any_has(phrase[-2:-1], "quality", *NOUNS)
    )


def _are_two_puts(first: Sequence[Word], rest: Sequence[Word]) -> bool:
    """As "red on blue, green on yellow" are. Another colour cannot be saying more of the blue."""
    at, later = find(first, "support"), find(rest, "support")
    colors = [{w.term.key for w in each if w.has("color")} for each in (first[at:], rest[:later])]
    return all(colors) and not colors[0] & colors[1] and any_has(rest[later:], "quality")


def _are_two(first: Sequence[Word], rest: Sequence[Word], moves: bool) -> bool:
    spans, later = phrase_spans(first), phrase_spans(rest)
    if not spans or not later or any_has(rest[: later[0].start], *_BREAKS):
        return False
    if any_has(first, "between") and not any_has(first, "and"):
        return False
    after = rest[later[0].stop :]
    if any_has(after[:1], "link") and any_has(after[1:2], "between"):  # "A and B's between"
        return False
    second = rest[later[0]]
    has_landmark = any(any_has(first[span], "quality", *NOUNS) for span in spans[1:])
    if moves and names_place(first):  # "A on B and C on D"
        return any_has(second, "quality", "other") and names_place(rest)
    if has_landmark or any_has(first, "with", "not", "except"):
        return False
    if any_has(first[-1:], "ordinal") and any_has(second, "ordinal"):
        return True  # "the first and third from the left"
    if any_has(second[:1], *DETERMINERS, "number"):
        return any_has(first, "grounded", "it", *NOUNS)
    groups = [
        {w.term.attribute.group for w in each if w.term.attribute} for each in (first, second)
    ]
    is_one_thing = any_has(second, "thing", "placeholder", "noun") and not any_has(first, *NOUNS)
    is_shared = is_one_thing and not any_has(second, "things", "plural")  # "the red and white one"
    return any_has(second, "quality") and bool(groups[0] & groups[1]) and not is_shared


def landmark_pronoun(words: Sequence[Word]) -> int | None:
    """The "it" of "the one left of it", but not of "the one with a ball above it"."""
    for at, word in enumerate(words):
        if word.has("with", "copula") and not any_has(words[:at][-1:], "relative"):
            return None
        if at and word.has("it", "them") and words[at - 1].has("relation"):
            return None if any_has(words[at + 1 :], "grounded") else at
    return None
