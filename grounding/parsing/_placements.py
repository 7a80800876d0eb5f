"""Splitting a clause that moves something into the object and its destination."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from grounding.parsing._descriptions import Description, Setting
from grounding.parsing._place_words import PREPOSITIONS, REGIONS, Token, tokens_of
from grounding.parsing._places import Place, PlaceReader, conjuncts, cut_head, is_owner
from grounding.parsing._terms import Term
from grounding.parsing._vocabulary import Vocabulary

# The features of a split, and their weights in log odds.
SPLIT_WEIGHTS = {
    "no place": -7.0,
    "no referent": -4.0,  # "put on the blue one"
    "place first": -2.0,  # "on the blue one put the red one"
    "two phrases": -3.0,  # a verb or a particle of case stands inside the place
    "two heads": -3.0,  # "on the left on the blue one", as one place
    "referent has landmark": -2.0,  # "the red one next to the blue one", as the thing to move
    "goal in description": -3.0,  # "the red one onto the blue one", as one description
}

_MOST_SPLITS = 6  # that are scored in a scene
_OPENS = (
    *PREPOSITIONS,
    "direction",
    "amount",
    "bit",
    "particle",
    "most",
    "more",
    "middle",
    "spot",
    "unit",
)
_LEADS_ON = (*PREPOSITIONS, "article", "of", "amount", "unit", "bit", "particle", "my", "your")


@dataclass(frozen=True, eq=False)
class Placement:
    """One way to take a clause: what is to move, and where to."""

    referent: Description
    place: Place | None
    log_prior: float


def read_placements(
    vocabulary: Vocabulary, terms: Sequence[Term], setting: Setting
) -> list[Placement]:
    """The ways to split the terms of one clause, likeliest first. One of them names no place."""
    reader = PlaceReader(vocabulary, setting)
    tokens = _without_verbs(tokens_of(vocabulary, terms))
    weighed = [
        (sum(SPLIT_WEIGHTS[name] for name in features), referent, place)
        for referent, place, features in _splits(tokens)
    ]
    placements = [Placement(reader.description(tokens), None, SPLIT_WEIGHTS["no place"])]
    for prior, referent, words in sorted(weighed, key=lambda each: -each[0]):
        if len(placements) <= _MOST_SPLITS and (place := reader.place(words)):
            placements.append(Placement(reader.description(referent), place, prior))
    return sorted(placements, key=lambda each: -each.log_prior)


def _without_verbs(tokens: Sequence[Token]) -> list[Token]:
    """A verb between two phrases still shows where they part."""
    said = [at for at, token in enumerate(tokens) if not token.is_verb]
    inner = tokens[said[0] : said[-1] + 1] if said else ()
    return [replace(t, roles=frozenset({"boundary"})) if t.is_verb else t for t in inner]


def _splits(
    tokens: Sequence[Token],
) -> Iterator[tuple[Sequence[Token], Sequence[Token], list[str]]]:
    """The referent's tokens, the place's, and the features of that split."""
    for at, token in enumerate(tokens):
        if token.has("boundary") and not token.terms[0].text:  # a particle has shown the split
            yield tokens[:at], [t for t in tokens[at:] if not t.has("boundary")], []
            return
    for at in range(len(tokens)):
        if _opens_place(tokens, at):
            referent, place = tokens[:at], tokens[at:]
            yield referent, place, _features(referent, place)
    first = next((at for at, token in enumerate(tokens) if token.roles - {"boundary"}), 0)
    if not tokens or any(t.terms[0].is_grounded for t in tokens[:first]):
        return
    if not _opens_place(tokens, first):
        return
    head, _ = cut_head(tokens[first:])
    for at in range(first + max(len(head), 1), len(tokens)):
        before, token = tokens[at - 1], tokens[at]
        if before.has(*_LEADS_ON, "and", "boundary") or token.has(*_OPENS, "of", "and"):
            continue
        is_marked = before.has("comma") or token.has("article", "boundary")
        referent, place = tokens[at:], tokens[first:at]
        if is_marked:
            yield referent, place, ["place first", *_features(referent, place)]


def _opens_place(tokens: Sequence[Token], at: int) -> bool:
    token = tokens[at]
    if not token.has(*_OPENS):
        return False
    if not at:
        return True
    before = tokens[at - 1]
    if before.has(*_LEADS_ON, "most", "more") or (is_owner(before) and token.has("direction")):
        return False
    if before.has("and"):  # "above and left of" is one head
        return at < 2 or not tokens[at - 2].has("direction")
    if before.has(*REGIONS) and token.has("direction") and not _is_preposition(token):
        return at < 2 or not tokens[at - 2].has("article") or len(token.terms[0].keys) > 1
    if before.has("direction"):  # so are "top left" and "links neben"
        is_noun = at > 1 and tokens[at - 2].has("article", "direction", "far", "my", "your")
        return is_noun and not (token.terms[0].is_region and len(token.terms[0].keys) == 1)
    return True


def _features(referent: Sequence[Token], place: Sequence[Token]) -> list[str]:
    features = ["no referent"] * (not any(not t.roles or t.terms[0].is_region for t in referent))
    marks = [at for at, token in enumerate(place) if token.has("boundary")]
    features += ["two phrases" for at in marks if any(t.terms[0].is_quality for t in place[at:])]
    for head in _heads_with_landmarks(referent):
        features += ["referent has landmark", *["goal in description"] * _is_goal(head)]
    for head, landmark in conjuncts(place):
        features += ["two heads"] * _has_two_heads(head)
        features += ["goal in description" for h in _heads_with_landmarks(landmark) if _is_goal(h)]
    return features


def _heads_with_landmarks(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    at = 1
    while at < len(tokens):
        head, landmark = cut_head(tokens[at:]) if _opens_place(tokens, at) else ((), ())
        if head and landmark:
            yield head
        at += max(len(head), 1)


def _is_goal(head: Sequence[Token]) -> bool:
    """Whether it is like "onto" or "5 cm left of", which seldom say where a thing is now."""
    if any(token.has("amount", "bit") for token in head):
        return True
    return head[-1].has("on", "in", "to") and not any(t.has("near", "far") for t in head)


def _has_two_heads(head: Sequence[Token]) -> bool:
    """Whether a region is complete before another preposition starts."""
    return any(
        before.has("direction", "side", *REGIONS)
        and any(token.has("article") for token in head[:at])
        and (after.has(*PREPOSITIONS, "amount", "bit", "particle") or _is_preposition(after))
        for at, (before, after) in enumerate(pairwise(head))
    )


def _is_preposition(token: Token) -> bool:
    term = token.terms[0]
    return token.has("direction") and bool(term.relation) and not term.is_region
