"""Utterances that lean on the request before them: "no, the green one", "the blue one too"."""

from typing import NamedTuple

from grounding._words import MOST_WORDS
from grounding.listener._memory import Memory
from grounding.parsing import Request


class Completion(NamedTuple):
    text: str  # the request in full
    before: Memory | None  # what its pronouns refer to


def corrected(request: Request, text: str, earlier: Memory) -> Completion | None:
    if not earlier.text:
        return None
    grammar = request.reader.vocabulary.grammar
    if request.denied and set(request.denied) <= set(grammar.split(earlier.text)):
        text = ", ".join([*grammar.completed.cues.get("repair", ())[:1], text])  # "not red, blue"
    elif not request.corrects:
        return None
    return _within_limit(request, f"{earlier.text}, {text}", earlier.before)


def repeated(request: Request, earlier: Memory) -> Completion | None:
    """The last action on another object."""
    fragment = request.fragment
    goes_on = request.opens_with("and") or (request.opens_with("then") and not earlier.place)
    if not (fragment and earlier.verb and (goes_on or any(request.said("again")))):
        return None
    if request.names_support:
        return with_last_verb(request, earlier)
    if earlier.place and (direction := " ".join(request.said("particle"))):
        return _with_verb(request, earlier.verb, f"{fragment} {direction}", earlier.before)
    return _with_verb(request, earlier.verb, f"{fragment} {earlier.place}", earlier.before)


def moved_on(request: Request, text: str, earlier: Memory) -> Completion | None:
    """A place alone, such as "a bit to the left", is where the last object goes next."""
    if not (earlier.referents and request.is_only_a_place):
        return None
    if earlier.place:
        return _with_verb(request, earlier.verb, text, earlier)
    verbs = request.reader.vocabulary.grammar.completed.cues.get("put", ())
    return _with_verb(request, verbs[0], text, earlier) if verbs and request.names_support else None


def with_last_verb(request: Request, earlier: Memory) -> Completion | None:
    """After a put, "now the red one on the blue one" is another, unless it is true already."""
    if not (request.fragment and earlier.place and request.names_support):
        return None
    return _with_verb(request, earlier.verb, request.fragment, earlier)


def _with_verb(request: Request, verb: str, rest: str, before: Memory | None) -> Completion | None:
    is_last = request.reader.vocabulary.grammar.completed.order.verb_last
    return _within_limit(request, f"{rest} {verb}" if is_last else f"{verb} {rest}", before)


def _within_limit(request: Request, text: str, before: Memory | None) -> Completion | None:
    is_short = len(request.reader.vocabulary.grammar.split(text)) <= MOST_WORDS
    return Completion(text, before) if is_short else None
