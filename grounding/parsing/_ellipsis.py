"""A clause's words with what they leave unsaid put in, and what says nothing taken out."""

from collections.abc import Container, Sequence

from grounding.parsing._noun_phrases import (
    LINKS,
    head_span,
    names_place,
    phrase_spans,
)
from grounding.parsing._place_words import tokens_of
from grounding.parsing._vocabulary import Vocabulary
from grounding.parsing._words import BOUNDARIES, IT, NOUNS, VERBS, Word, any_has, find, terms_of


def without_particles(words: Sequence[Word]) -> list[Word]:
    """In "give me the red one back", "back" is no region."""
    return [
        word.muted()
        if word.has("particle")
        and at
        and not _is_preposition(words, at)
        and words[at - 1].has("quality", "it", "them", *NOUNS, *VERBS, "me")
        and not any_has(words[at + 1 : at + 2], *LINKS, "region", "most", *NOUNS, "quality")
        else word
        for at, word in enumerate(words)
    ]


def _is_preposition(words: Sequence[Word], at: int) -> bool:
    """As "off" is in "the one off the ball"."""
    follows_object = not words[at - 1].has(*VERBS, "me")
    has_object = any_has(words[at + 1 : at + 2], "article")
    return follows_object and has_object and not words[at].has("grounded")


def with_distances(vocabulary: Vocabulary, words: Sequence[Word]) -> list[Word]:
    """In "move the red one two blocks left", "two blocks" counts no objects."""
    tokens = tokens_of(vocabulary, terms_of(words))
    measuring = {term for t in tokens if t.has("amount", "unit", "bit") for term in t.terms}
    return [Word(w.term, frozenset({"link"})) if w.term in measuring else w for w in words]


def as_a_put(words: list[Word], supports: Container[str]) -> list[Word]:
    """Without a place that is denied, and with an "it" if nothing is named before the place."""
    words = [
        word
        for at, word in enumerate(words)  # the "to" of "I want you to put" leads to no place
        if not (word.has("toward") and any_has(words[at + 1 : at + 2], *VERBS))
    ]
    for at, word in enumerate(words):
        is_anywhere_but = word.has("except", "but") and not names_place(words[:at])
        if is_anywhere_but and any_has(words[at + 1 : at + 2], *LINKS):
            return words[:at]
        denial = words[at + 1 :]
        rules_out_part = any_has(denial, "region") and not any_has(
            denial, "quality", "but", "comma"
        )
        if word.has("not") and rules_out_part and any_has(words[at - 1 : at], "but", "comma"):
            return words[: head_span(words).stop]  # "beside it, but not on the left"
        if word.has("not") and at and any_has(words[at + 1 : at + 2], *LINKS):
            end = at + find(words[at:], "but", *BOUNDARIES)
            if not words[at - 1].has("copula", "relative"):
                return as_a_put([*words[:at], *words[end + 1 :]], supports)
    said = [
        word
        for word in words
        if not word.has(*BOUNDARIES) and (word.has("particle") or not word.has("filler"))
    ]
    if (
        any_has(words, "lay")
        and any_has(said[-1:], "particle")
        and not any_has(words, *LINKS, "number")
    ):
        words = [word for word in words if word is not said[-1]]  # "put it down" says not where
    if len(words) > 2 and " ".join(w.term.text for w in words[-2:]) in supports:
        return [*words[:-1], IT]  # "and the red one on top"
    spans, link = phrase_spans(words), find(words, *LINKS)
    if len(spans) == 1 and link < spans[0].start and not any_has(words[:link], "unknown"):
        return [*words[:link], IT, *words[link:]]
    return words


def start_of_layers(words: Sequence[Word]) -> int:
    """Where a stack's order is spelt out, "with red on top" or "from top to bottom"; or the end."""
    head = head_span(words).stop
    for at in range(head, len(words)):
        rest = words[at + 1 :]
        regions = [word for word in rest if word.has("region")]
        is_range = len(regions) > 1 and any_has(rest[:1], "region") and any_has(rest[1:2], "toward")
        names_layer = any_has(rest[:2], "quality") and (bool(regions) or any_has(rest, "support"))
        if (words[at].has("link", "comma") and is_range) or (words[at].has("with") and names_layer):
            return at
    return len(words)


def without_sums(parts: list[list[Word]]) -> list[list[Word]]:
    """Without what only counts a list: "two things, A and B", or "A and B, both of them"."""
    if len(parts) < 2:
        return parts
    first, *others = parts
    if len(others) > 1 and any_has(first, "number") and not any_has(first, "grounded", "unknown"):
        parts = others
    last = parts[-1]
    at = find(last, *BOUNDARIES)
    is_sum = any_has(last[at:], "number") and not any_has(last[at:], "grounded", "unknown", "not")
    return [*parts[:-1], last[:at]] if is_sum else parts


def with_shared_words(parts: Sequence[Sequence[Word]]) -> list[Sequence[Word]]:
    """In "both the big and the small red one", "both" counts the parts, and each is red. In
    "the big green and blue balls", each is big and a ball."""
    shared = list(parts)
    for at in reversed(range(len(parts) - 1)):
        part = [word for word in parts[at] if not (word.has("all") and word.has("number"))]
        part = list(parts[at]) if any_has(part, "things", "plural") else part
        if any_has(part[-1:], "ordinal"):  # "the first and third from the left"
            part += shared[at + 1][find(shared[at + 1], "ordinal") + 1 :]
        elif any_has(part, "grounded") and not any_has(part, *NOUNS):
            span = phrase_spans(shared[at + 1])[0]
            following, kinds = (
                shared[at + 1][span],
                ["noun", *["color"] * (not any_has(part, "color"))],
            )
            if any_has(following[:1], "color") and any_has(following, "things", "plural"):
                sizes = [word for word in part[: find(part, "color")] if word.has("quality")]
                shared[at + 1] = (
                    [*sizes, *shared[at + 1]] if "color" not in kinds else shared[at + 1]
                )
            part += [word for word in following if word.has(*kinds)]
        shared[at] = part
    return shared
