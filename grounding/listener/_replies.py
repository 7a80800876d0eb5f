"""Taking an utterance as the reply to an open question, if it is one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grounding.listener._memory import Memory, OpenQuestion, Settled, Slot, find_all
from grounding.listener._selecting import Choice, select
from grounding.listener._situation import Situation
from grounding.parsing import Request, read_place, read_request
from sensors import SceneObject

_ID = re.compile(r"#\s*([^\s,;!?]+?)\.?(?=[\s,;!?]|$)")


class Reply(NamedTuple):
    settled: Settled
    choices: dict[Slot, Choice]  # where the reply described objects in words of its own


def read_reply(situation: Situation, request: Request, text: str, earlier: Memory) -> Reply | None:
    """None if the utterance is a new request, or no request."""
    asked, settled = earlier.question, earlier.settled
    if asked is None or request.mood not in ("order", "chat"):
        return None
    if request.corrects and asked.kind != "which":
        return None
    if asked.kind == "put":
        return Reply(replace(settled, is_put=True), {}) if request.says_only("yes") else None
    reader, unchanged = request.reader, Reply(settled, {})
    if asked.kind == "place":
        is_place = not request.names_object and read_place(reader.vocabulary, text, reader.setting)
        places = {**settled.places, asked.slot.order: text}
        if not is_place or any(request.said("not", "except", "but", "no", "repair")):
            return unchanged if request.fragment else None  # a bare description is no pick here
        return Reply(replace(settled, places=places), {})
    accepting = replace(settled, ignores_unknown=settled.ignores_unknown or asked.names_unknown)
    if meant := _named(situation, request, text, asked):
        return Reply(replace(accepting, objects={**settled.objects, asked.slot: meant}), {})
    if request.says_only("yes"):  # it does not say which, so the question stands
        return unchanged
    first = read_request(reader.vocabulary, earlier.text, reader.setting)
    if asked.slot.role == "landmark" and _names_other_place(request, first):
        return unchanged
    if choice := _described(situation, request, asked):
        return Reply(accepting, {asked.slot: choice})
    is_put = asked.kind != "unasked" and any(clause.moves for clause in first.clauses)
    return unchanged if is_put and request.fragment and not request.corrects else None


def _names_other_place(reply: Request, first: Request) -> bool:
    """As "next to the big one" does, when asked which to put it on."""
    links = ("place", "relation", "between")
    is_new = not set(reply.said(*links)) <= set(first.said(*links))
    has_landmark = any(reply.said("placeholder", "them")) and not any(reply.said("color"))
    return reply.is_only_a_place and is_new and has_landmark


def _named(
    situation: Situation, request: Request, text: str, asked: OpenQuestion
) -> Sequence[SceneObject]:
    """The objects that a reply names by an option's words, an id, a place in the list, or "yes"."""
    objects = {each.id: each for each in situation.view.scene.objects}
    for option, each in asked.options:
        if option == text.strip() or request.gist == _gist(request, option) != ():
            return [each]
    if ids := [name for name in _ID.findall(text) if name in objects]:
        return [objects[name] for name in dict.fromkeys(ids)]
    if asked.kind == "confirm":
        return asked.objects if request.says_only("yes") else ()
    if request.says_only("ordinal"):
        place = situation.vocabulary.grammar.value_of(request.gist[0])
        listed = [each for _, each in asked.options]
        return listed[-1:] if place < 0 else listed[place - 1 : place]
    if request.says_only("any"):
        return asked.objects[:1]
    if request.says_only("all") and asked.slot.role != "landmark":
        return asked.objects
    is_bare = not any(request.said("grounded")) and len(request.gist) <= 2  # "34", "number 34"
    return [each for each in asked.objects if is_bare and request.gist[-1:] == (each.id.lower(),)]


def _gist(request: Request, text: str) -> tuple[str, ...]:
    return read_request(request.reader.vocabulary, text, request.reader.setting).gist


def _described(situation: Situation, request: Request, asked: OpenQuestion) -> Choice | None:
    """What a description picks among the rivals, unless it is plainly about something else."""
    orders = [order for order in request.orders if order.acts]
    rivals = find_all(situation.view.scene, asked.objects)
    if len(orders) != 1 or not rivals or (asked.kind == "confirm" and len(rivals) == 1):
        return None
    order, selection = orders[0], orders[0].selections[0]
    is_plain = order.act == "pick" and len(order.selections) == 1 and not selection.excluded
    if not is_plain or order.doubtful or order.unmeasured or selection.quantity.anaphor == "other":
        return None
    choice = select(situation, selection, situation.mask(rivals))
    if choice.status == "none" or not set(choice.objects) <= set(choice.verdict.kin):
        return None
    if request.is_self_contained:
        alone = select(situation, selection, np.ones(situation.count, bool))
        if alone.status == "ok" and not set(alone.objects) <= set(rivals):
            return None
    return choice
