"""What each term of a clause could say about a place."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grounding.meaning import Field
from grounding.parsing._grammar import Cue
from grounding.parsing._terms import Term
from grounding.parsing._vocabulary import Vocabulary

HEADINGS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}  # (right, down)
PREPOSITIONS = frozenset({"on", "in", "to", "near", "far", "between"})
REGIONS = frozenset({"middle", "corner", "edge", "region", "spot"})

_LONGEST_ENTRY = 4  # terms
_ALONG = 0.4  # of a unit vector; a learned direction with less of an axis has none of it
_FIGURE = re.compile(r"(\d{1,6}(?:[.,]\d+)?)(?:[/⁄]([1-9]\d?))?(\D*)")  # "2.5", "1/2" or "5cm"
_VERBS: tuple[Cue, ...] = ("put", "stack", "carry", "pick")
_CLOSED = {"article", "and", "between", "me", "you", "my", "your", "comma", "stop", "most", "more"}
_CLOSED |= {"hedge"}


@dataclass(frozen=True)
class Token:
    """One or more terms. A token with no role describes an object, or says nothing."""

    terms: tuple[Term, ...]
    roles: frozenset[str] = frozenset()
    heading: tuple[int, int] = (0, 0)  # of a "direction"
    value: float = 0.0  # of an "amount"
    millimetres: float = 0.0  # of a "unit"; 0 for the length of an object
    field: Field | None = None  # of a learned "region" or "relation"
    spot: tuple[float, float] | None = None
    is_verb: bool = False
    is_noun: bool = False  # it stands for any object, as "block" does

    def has(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)


def tokens_of(vocabulary: Vocabulary, terms: Sequence[Term]) -> list[Token]:
    """The language file's word for a place comes first, and then a learned sense."""
    entries = vocabulary.once("place words", lambda: _entries(vocabulary))
    tokens: list[Token] = []
    at = 0
    while at < len(terms):
        for length in range(min(_LONGEST_ENTRY, len(terms) - at), 1, -1):
            run = tuple(terms[at : at + length])
            listed = entries.get(" ".join(term.text for term in run))
            if listed and listed.roles:
                tokens.append(replace(listed, terms=run))
                break
        else:
            tokens.append(_token(vocabulary, entries, terms[at]))
        at += len(tokens[-1].terms)
    return _in_context(tokens)


def terms_of(tokens: Sequence[Token]) -> list[Term]:
    return [term for token in tokens for term in token.terms]


def _entries(vocabulary: Vocabulary) -> dict[str, Token]:
    grammar, entries = vocabulary.grammar.completed, dict[str, Token]()

    def key_of(text: str) -> str:
        return " ".join(grammar.split(text))

    def add(text: str, role: str, **values: Any) -> None:
        key = key_of(text)
        known = entries.get(key, Token(()))
        entries[key] = replace(known, roles=known.roles | {role}, **values)

    for role, words in grammar.places.words.items():
        for word in words:
            if role in HEADINGS:
                x, y = entries.get(key_of(word), Token(())).heading  # "northwest" is in two lists
                add(word, "direction", heading=(x + HEADINGS[role][0], y + HEADINGS[role][1]))
            else:
                add(word, "unit" if role == "step" else role)
    for word, value in (grammar.numbers | grammar.places.amounts).items():
        if word not in grammar.cues.get("all", ()):
            add(word, "amount", value=value)
    for word, value in grammar.places.millimetres.items():
        add(word, "unit", millimetres=value)
    for word in (word for cue in _VERBS for word in grammar.cues.get(cue, ())):
        entries.setdefault(key_of(word), Token((), is_verb=True))
    for word, spot in grammar.places.spots.items():
        add(word, "spot", spot=spot)
    return entries


def _token(vocabulary: Vocabulary, entries: dict[str, Token], term: Term) -> Token:
    if figure := _FIGURE.fullmatch(term.text):
        value = float(figure[1].replace(",", ".")) / int(figure[2] or 1)
        unit = entries.get(figure[3], Token(()))
        if not figure[3] or unit.has("unit"):
            return replace(unit, terms=(term,), roles=unit.roles | {"amount"}, value=value)
    if term.is_region and term.degree == "most" and term.text != term.key:
        return Token((term,))  # "leftmost" picks an object
    listed = entries.get(term.text) or entries.get(term.key)
    parts = [entries.get(word) for word in term.text.split()]
    if (
        not listed and not term.is_grounded and parts and all(parts)
    ):  # an idiom, such as "hand side"
        listed = parts[-1]
    if not listed and not term.classes:
        stem = vocabulary.grammar.stem(term.text, entries.__contains__)
        listed = stem and entries[stem[0]]
    if listed and listed.is_verb and (term.is_grounded or term.text not in entries):
        listed = None
    token = replace(listed, terms=(term,)) if listed else _learned(term)
    if not term.text:  # implied by the order of the words
        token = Token((term,), term.marks & {"of", "boundary"})
    is_noun = term.text in vocabulary.once("nouns for any object", lambda: _nouns(vocabulary))
    return replace(token, roles=token.roles | (term.classes & _CLOSED), is_noun=is_noun)


def _nouns(vocabulary: Vocabulary) -> set[str]:
    grammar = vocabulary.grammar.completed
    nouns = (*grammar.cues.get("thing", ()), *grammar.cues.get("things", ()))
    return {" ".join(grammar.split(noun)) for noun in nouns}


def _learned(term: Term) -> Token:
    sense = term.relation or (term.attribute if term.is_region else None)
    if sense is None:
        return Token((term,))
    field = sense.main
    if field.heading is not None:
        x, y = (np.sign(field.heading) * (abs(field.heading) > _ALONG)).astype(int).tolist()
        return Token((term,), frozenset({"direction"}), (x, y))
    if term.is_region and term.attribute and term.attribute.main.heading is not None:
        return replace(_learned(replace(term, relation=None)), terms=(term,))
    if field.remoteness:
        return Token((term,), frozenset({"far" if field.remoteness > 0 else "near"}))
    return Token((term,), frozenset({"near" if term.relation else "region"}), field=field)


def _in_context(tokens: Sequence[Token]) -> list[Token]:
    """Settle the words that have several roles: "two blocks left", "the two blocks"."""
    settled = list(tokens)
    nothing = Token(())
    for at, token in enumerate(tokens):
        before = settled[at - 1] if at else nothing
        after, later = (*tokens[at + 1 : at + 3], nothing, nothing)[:2]
        roles = set(token.roles)
        if "amount" in roles:
            unit = token if token.has("unit") or after.has("amount") else after
            has_unit, is_length = unit.has("unit"), bool(unit.millimetres)
            goes_on = after.has("amount") and after.value < 1  # "one and a half"
            goes_on |= (
                after.has("amount") and after.value < 10 and token.value in range(20, 100, 10)
            )
            goes_on &= not any(term.is_quality for term in before.terms)  # "the red one half a…"
            is_named = bool(before.terms) and before.has("article") and not before.has("amount")
            may_name = token.terms[0].text.isdecimal() and before.has(
                "and", "comma"
            )  # "5 and 2 to"
            leads = after.has("direction") or (after.has("to") and not may_name)
            counts = has_unit or goes_on or (leads and _is_apart(before))
            if not is_length and (is_named or not counts or not _leads_on(tokens, at)):
                roles -= {"amount"}
            else:
                roles -= {"article", "side"}
        if "unit" in roles and "amount" not in roles and not before.has("amount"):
            roles.remove("unit")
        if "particle" in roles and "direction" in roles:
            # "Right next to" and "down on" name no direction. "Right of" and "two up" do.
            leads = after.has(*PREPOSITIONS, "particle") or (
                after.has("direction") and not after.terms[0].is_region
            )
            leads |= after.has("bit") and _leads_on(tokens[at + 1 :], 0)  # not in "down a bit"
            leads |= after.has("direction") and len(after.terms[0].keys) > 1
            leads |= _goes_with_the_verb(tokens, at)
            has_distance = after.has("near") and later.has("amount", "bit")  # "down by two"
            is_noun = before.has("article", "my", "your", "direction", "unit", "amount", "far")
            roles -= {"direction"} if leads and not (is_noun or has_distance) else {"particle"}
        if not roles and before.has("direction") and after.has("of") and not _means_anything(token):
            roles = {"side"}  # "on the left flank of"
        settled[at] = replace(token, roles=frozenset(roles))
    return settled


def _goes_with_the_verb(tokens: Sequence[Token], at: int) -> bool:
    """As in "set it down 5 cm to the left", whose one length has a direction of its own."""
    rest = tokens[at + 1 :]
    amounts = [t for t in rest if t.has("amount") and not t.has("article")]
    is_length = amounts == rest[:1] and any(t.millimetres for t in rest[:2])
    return tokens[at].heading == HEADINGS["down"] and is_length and _leads_on(rest, 0)


def _means_anything(token: Token) -> bool:
    term = token.terms[0]
    return bool(token.roles or term.classes or term.is_grounded or not term.known)


def _is_apart(before: Token) -> bool:
    """Whether a number after this token is no part of a description, as "one" in "red one" is."""
    if not before.terms or before.has("and", "comma", "particle"):
        return True
    return bool(before.terms[-1].classes & {"pronoun", "placeholder"})


def _leads_on(tokens: Sequence[Token], at: int) -> bool:
    """Whether a direction is named just after or before the amount at an index."""
    passed = ("amount", "unit", "particle", "more", "to", "article", "my", "your")
    rest = [t for t in tokens[at + 1 :] if t.has("direction") or not t.has(*passed)]
    earlier = [t for t in tokens[:at] if not t.has("near", "particle", "to") or t.has("direction")]
    ends = not rest or rest[0].has("and", "comma", "stop") or not _means_anything(rest[0])
    return bool(rest and rest[0].has("direction", "far", "of")) or (
        ends and bool(earlier) and earlier[-1].has("direction")
    )
