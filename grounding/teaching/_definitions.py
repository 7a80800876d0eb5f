"""Definitions: "a dax is a small green cube", "call the red ones apples"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import NamedTuple

from grounding._errors import InputError
from grounding.meaning import Field, Hypothesis, Sense
from grounding.parsing import (
    COMMA,
    STOP,
    Grammar,
    Setting,
    Term,
    Use,
    Vocabulary,
    read_description,
    read_request,
    read_terms,
)
from grounding.teaching._words import is_established

_SLOT = re.compile(r"\{(word|meaning)\}")
_MOST_HYPOTHESES = 16


class Definition(NamedTuple):
    word: str
    meaning: str


def read_definition(vocabulary: Vocabulary, text: str) -> Definition | None:
    """What the text defines, if it is in one of the language's frames for that."""
    grammar = vocabulary.grammar
    said = " ".join(word for word in vocabulary.split(text) if word not in (STOP, COMMA))
    for frame in (*grammar.teach.defines, *grammar.teach.describes):
        found = re.search(_pattern(grammar, frame), f" {said}")
        if found is None:
            continue
        around = read_terms(vocabulary, f"{found.string[: found.start()]} {found['rest']}")
        word, meaning = read_terms(vocabulary, found["word"]), found["meaning"].strip()
        if (
            not any(each.is_grounded or "not" in each.classes for each in around)
            and not read_request(vocabulary, found["rest"], Setting()).unknown
            and not any(each.classes for each in word)
            and (frame in grammar.teach.defines or not is_established(vocabulary, word[0]))
            and any(each.is_grounded for each in read_terms(vocabulary, meaning))
        ):
            return Definition(found["word"].strip(), meaning)
    return None


def defined(vocabulary: Vocabulary, meaning: str) -> Sense:
    """The sense of a word that means what these words do together."""
    terms = [word.term for word in read_request(vocabulary, meaning, Setting()).words]
    if unknown := [term.text for term in terms if not term.known]:
        raise InputError(f'"{unknown[0]}" is not known, so it cannot define another word')
    grounded = [term for term in terms if term.is_grounded]
    if len(grounded) == 1 and _is_relation(grounded[0]) and not _has(terms, "not"):
        assert grounded[0].relation is not None
        return replace(grounded[0].relation, uses=0.0)
    reading = read_description(vocabulary, terms, Setting()).readings[0]
    uses = sorted(reading.target.uses, key=lambda use: (bool(use.denied), not _is_noun(use)))
    if (
        len(uses) < len(grounded)
        or _has(terms, "or")
        or any(use.degree not in ("", "hedge") or len(use.denied) > 1 or use.person for use in uses)
    ):
        raise InputError(
            f'"{meaning}" cannot define a word: give qualities that hold together, '
            "with no alternative, comparison or landmark"
        )
    joint = [
        Hypothesis(prod(h.probability for h in each), tuple(f for h in each for f in h.fields))
        for each in product(*(_hypotheses(use)[: max(1, 8 // len(uses))] for use in uses))
    ]
    return Sense.of(sorted(joint, key=lambda each: -each.probability)[:_MOST_HYPOTHESES])


def is_unusable_definition(vocabulary: Vocabulary, text: str) -> bool:
    """Whether the text sets out to define a word, and cannot."""
    try:
        if definition := read_definition(vocabulary, text):
            defined(vocabulary, definition.meaning)
    except InputError:
        return True
    return False


def _pattern(grammar: Grammar, frame: str) -> str:
    """Over words that each follow a space. Without spaces, a word is a run of single characters."""
    articles = "|".join(map(re.escape, grammar.classes.get("article", ())))
    slots = {
        "word": rf"(?: (?:{articles}))?(?P<word>(?: [^\x00-\x7f]\b)+| \S+)",
        "meaning": "(?P<meaning>(?: \\S+)+)",
    }
    parts = [
        slots[part] if at % 2 else "".join(f" {re.escape(word)}" for word in grammar.split(part))
        for at, part in enumerate(_SLOT.split(frame))
    ]
    # A verb-last language may go on with a polite ending.
    rest = "(?P<rest>(?: \\S+)*)" if parts[-1] else "(?P<rest>)"
    return "^" * (not parts[0]) + "".join(parts) + rest + "$"


def _has(terms: Sequence[Term], word_class: str) -> bool:
    return any(word_class in term.classes for term in terms)


def _is_relation(term: Term) -> bool:
    return term.relation is not None and (term.attribute is None or len(term.keys) > 1)


def _is_noun(use: Use) -> bool:
    return use.term.attribute is not None and use.term.attribute.role == "noun"


def _hypotheses(use: Use) -> list[Hypothesis]:
    sense = use.term.attribute
    assert sense is not None
    hypotheses = list(sense.hypotheses or [Hypothesis(1.0, sense.fields)])
    if not use.denied:
        return hypotheses
    if len(hypotheses[0].fields) > 1:
        raise InputError(f'"not {use.term.text}" cannot define a word: it denies several qualities')
    return [Hypothesis(1.0, (_opposite(hypotheses[0].fields[0]),))]


def _opposite(field: Field) -> Field:
    return replace(field, is_denied=not field.is_denied, axis=None)
