"""Answering a question about the table, in words."""

from dataclasses import replace

import numpy as np

from grounding.listener._describing import Speaker
from grounding.listener._questions import named, quoted
from grounding.listener._selecting import Choice, select
from grounding.listener._situation import Situation
from grounding.listener._verdicts import EVEN
from grounding.parsing import Inquiry, Quantity, Selection


def inform(situation: Situation, inquiry: Inquiry, allowed: np.ndarray) -> str:
    """`allowed` marks the objects that its subject may be."""
    grammar, subject = situation.vocabulary.grammar, inquiry.subject
    if inquiry.wants == "ask":
        return grammar.reason("cannot_say")
    if inquiry.doubtful:
        return grammar.reason("unknown", words=quoted(grammar, inquiry.doubtful))
    choice = select(situation, subject, allowed)
    fitting = _all(situation, subject, allowed)
    if inquiry.wants == "how_many":
        return grammar.reason("count", count=len(fitting))
    if inquiry.wants == "whether" and inquiry.predicate is None:
        return grammar.reason("yes" if len(fitting) >= max(subject.quantity.count, 1) else "no")
    if choice.status == "none":
        return grammar.reason("absent")
    if inquiry.wants == "which":
        return grammar.reason("identity", objects=named(situation, choice.rivals or choice.objects))
    if choice.rivals:
        return grammar.reason("several")
    if inquiry.predicate is not None:
        return grammar.reason("yes" if _holds(choice, inquiry.predicate) else "no")
    return _property(situation, choice, inquiry.wants) or grammar.reason("cannot_say")


def _all(situation: Situation, subject: Selection, allowed: np.ndarray) -> list[int]:
    every = replace(subject, quantity=Quantity(count=0), names_thing=True)
    choice = select(situation, every, allowed)
    return [] if choice.status == "none" else choice.objects


def _holds(subject: Choice, predicate: Selection) -> bool:
    situation = subject.verdict.situation
    everything = np.ones(situation.count, bool)
    verdict = select(situation, predicate, everything).verdict
    graded = [claim for claim in verdict.match.claims if not (claim.asserted or claim.is_on_trial)]
    is_so = all(claim.truth[index] >= EVEN for claim in graded for index in subject.objects)
    return is_so and set(subject.objects) <= set(_all(situation, predicate, everything))


def _property(situation: Situation, choice: Choice, wants: str) -> str | None:
    """The colour or the region of the chosen object."""
    index, grammar = choice.objects[0], situation.vocabulary.grammar
    if wants == "what_color":
        words = Speaker(situation, np.ones(situation.count, bool)).fullest(index)
        color = next((word.text for word in words if word.sense.role == "color"), None)
        return color and grammar.reason("color", object=named(situation, [index]), color=color)
    regions = {
        word: situation.applicability(sense)[index]
        for word, sense in sorted(situation.vocabulary.attributes.items(), key=lambda e: -e[1].uses)
        if sense.role == "place" and not sense.on_trial and situation.is_measured(sense.group)
    }
    region = next((word for word, truth in regions.items() if truth >= EVEN), None)
    return region and grammar.reason("location", object=named(situation, [index]), region=region)
