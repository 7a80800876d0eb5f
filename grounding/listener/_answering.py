"""From an utterance to its answer: the referents, the steps, how sure they are, and why."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grounding._example import Listener
from grounding.listener._explanation import calculation, word_evidence
from grounding.listener._follow_ups import Completion, corrected, moved_on, repeated, with_last_verb
from grounding.listener._informing import inform
from grounding.listener._learned_moves import with_learned_move
from grounding.listener._memory import Memory, OpenQuestion, Settled, Slot
from grounding.listener._objections import objection
from grounding.listener._pairs import resting
from grounding.listener._planning import Planner
from grounding.listener._questions import quoted
from grounding.listener._referring import Discourse
from grounding.listener._replies import Reply, read_reply
from grounding.listener._resolution import Candidate, Resolution
from grounding.listener._selecting import Choice, select
from grounding.listener._situation import Situation
from grounding.listener._verdicts import EVEN
from grounding.meaning import View
from grounding.parsing import (
    Request,
    Selection,
    Setting,
    Vocabulary,
    read_request,
    spell_out,
)
from sensors import Scene

_SETTLED = 0.99  # the share of the objects that a reply or a pronoun has named


def resolve(
    vocabulary: Vocabulary,
    scene: Scene,
    text: str,
    listener: Listener = "beside",
    narrowing: Resolution | None = None,
    after: Resolution | None = None,
) -> Resolution:
    if not scene.objects:
        request = read_request(vocabulary, text, Setting())
        meant = [word.term.text for word in request.words if word.has("grounded")]
        is_about_table = request.mood in ("order", "question")
        reason = vocabulary.grammar.reason("empty_table") if is_about_table else _idle(request)
        return Resolution("none", [], unknown=request.unknown, unfitting=meant, reason=reason)

    situation = Situation(vocabulary, View(scene), listener)
    request = read_request(vocabulary, text, situation.setting)
    earlier = narrowing or after
    memory = earlier.memory if earlier else Memory()
    if narrowing and (reply := read_reply(situation, request, text, memory)):
        first = read_request(vocabulary, memory.text, situation.setting)
        answer = _answer(situation, first, memory.text, memory.before, reply)
        return replace(answer, is_reply=True)
    whole = corrected(request, text, memory) or moved_on(request, text, memory)
    if whole := whole or repeated(request, memory):
        return _completed(situation, whole)
    asked = memory.question if narrowing and not request.opens_with("retract") else None
    rivals = asked.objects if asked and asked.kind == "which" else ()
    answer = _answer(situation, request, text, memory, Reply(Settled(focus=rivals), {}))
    if answer.status == "none" and (whole := with_last_verb(request, memory)):
        return _completed(situation, whole)
    return _offer_to_put(situation, request, text, memory, answer) or answer


def _offer_to_put(
    situation: Situation, request: Request, text: str, before: Memory, answer: Resolution
) -> Resolution | None:
    """Whoever wants the red one on the blue one, where it is not, may want it put there."""
    wants_on = any(request.said("want")) and request.names_support
    if request.mood != "order" or not (answer.unfitting or wants_on) or not request.as_put:
        return None
    put = _answer(situation, request, text, before, Reply(Settled(is_put=True), {}))
    if put.status != "ok" or put.destination is None:
        return None
    objects = situation.view.scene.objects
    moved = next(index for index, each in enumerate(objects) if each.id == put.referents[0])
    base = next((i for i, each in enumerate(objects) if each.id == put.destination.object), None)
    if answer.status == "ok" and (base is None or resting(situation)[moved, base] > EVEN):
        return None
    say, asked = situation.vocabulary.grammar.reason, OpenQuestion("put", Slot(0, "object", 0), ())
    return replace(
        put,
        status="ambiguous",
        steps=[],
        reason=say("not_there"),
        question=say("offer_put"),
        memory=Memory(text=text, before=put.memory.before, question=asked),
    )


def _completed(situation: Situation, whole: Completion) -> Resolution:
    request = read_request(situation.vocabulary, whole.text, situation.setting)
    return _answer(situation, request, whole.text, whole.before, Reply(Settled(), {}))


def _answer(
    situation: Situation, request: Request, text: str, before: Memory | None, reply: Reply
) -> Resolution:
    scene = situation.view.scene
    before = before and before.context
    discourse = Discourse(scene, reply.settled, reply.choices)
    discourse.recall(before)
    request = (reply.settled.is_put and request.as_put) or with_learned_move(situation, request)
    if request.mood != "order":
        return _without_action(situation, request, discourse, before)

    planner = Planner(situation, request, discourse)
    deeds = planner.deeds()
    referents = list(dict.fromkeys(index for deed in deeds for index in deed.objects))
    choices = [reference.choice for deed in deeds for reference in deed.references]
    answer = replace(
        _ranked(scene, request, choices, referents), destination=planner.moved.get(referents[0])
    )
    replied = {
        slot: [scene.objects[index] for index in choice.objects]
        for slot, choice in reply.choices.items()
        if choice.status == "ok"
    }
    settled = replace(reply.settled, objects={**reply.settled.objects, **replied})
    after = planner.situation.view.scene
    sightings = [(after.objects[index], scene.objects[index]) for index in deeds[-1].objects]
    kin = [scene.objects[index] for index in discourse.kin]
    memory = Memory(sightings, kin, text, before, settled)
    if (found := objection(scene, deeds, settled)) is None:
        first = deeds[0].references[0]
        alike = [scene.objects[index] for index in first.choice.verdict.kin]
        memory = replace(memory, question=OpenQuestion("unasked", first.slot, alike))
        if (last := deeds[-1]).order.act != "pick":
            place = last.place.text if last.place else ""
            memory = replace(
                memory, verb=last.order.verb, place=place, is_piled=last.ends_on_object
            )
        steps = [step for deed in deeds for step in deed.steps]
        return replace(answer, status="ok", steps=steps, memory=memory)
    if found.open is None or found.open.kind != "place":
        memory = replace(memory, referents=())  # "it" must not mean a guess
    return replace(
        answer,
        status=found.status,
        reason=found.reason,
        question=found.question,
        unfitting=list(found.unfitting),
        memory=replace(memory, question=found.open),
    )


def _without_action(
    situation: Situation, request: Request, discourse: Discourse, before: Memory | None
) -> Resolution:
    """Its words still rank the objects, and may give the next turn's "it" something to mean."""
    scene, everything = situation.view.scene, np.ones(situation.count, bool)
    choice = select(situation, Selection(request.referent), everything)
    if request.mood == "question":
        inquiry = request.inquiry
        reason = inform(situation, inquiry, discourse.allowed(situation, inquiry.subject))
    else:
        reason = _idle(request)
    memory = before or Memory()
    planner = Planner(situation, request, discourse)
    planner.deeds()
    if references := discourse.references:
        is_sure = all(r.choice.status == "ok" and not r.order.doubtful for r in references)
        meant = [[scene.objects[index]] for index in discourse.latest if is_sure]
        if not all(each.choice.verdict.is_empty for each in references):
            memory = Memory(meant, [scene.objects[index] for index in discourse.kin])
    spared = discourse.spared | discourse.suspect | discourse.spared_before
    memory = replace(memory, spared=[scene.objects[index] for index in sorted(spared)])
    answer = _ranked(scene, request, [choice], choice.objects)
    destination = planner.moved.get(choice.objects[0]) if request.move else None
    return replace(answer, reason=reason, destination=destination, memory=memory)


def _idle(request: Request) -> str:
    grammar = request.reader.vocabulary.grammar
    if request.mood == "chat" and request.unknown and not request.clauses:
        return grammar.reason("unknown", words=quoted(grammar, request.unknown))
    return grammar.reason(request.mood, words=quoted(grammar, request.said("unable")))


def _ranked(
    scene: Scene, request: Request, choices: Sequence[Choice], referents: list[int]
) -> Resolution:
    """With the status "none". Several referents come first, and share their probability."""
    verdict = choices[0].verdict
    shares = np.mean([_shares(choice) for choice in choices], axis=0)
    shares[referents] = shares[referents].mean()
    shares = np.minimum(shares, shares[referents[0]])
    exists = min(1.0 if choice.is_settled else choice.verdict.exists for choice in choices)
    # Rounded down, so that their sum cannot pass 1.
    probabilities = np.floor(1e6 * exists * shares * (1 - 1e-12)) / 1e6
    others = (i for i in np.argsort(-shares, kind="stable").tolist() if i not in referents)
    ranking = [
        Candidate(each.id, each.centroid, each.box, float(probabilities[index]))
        for index, each in ((index, scene.objects[index]) for index in (*referents, *others))
    ]
    evidence = list(word_evidence(scene, verdict.match))
    for aside in verdict.found.asides[verdict.reading]:
        evidence += word_evidence(scene, aside, "aside")
    return Resolution(
        "none",
        ranking,
        unknown=request.unknown,
        reading=spell_out(verdict.found.readings[verdict.reading].target),
        evidence=evidence,
        referents=[scene.objects[index].id for index in referents],
        calculation=calculation(verdict.situation, verdict.found, verdict.fit, verdict.exists),
    )


def _shares(choice: Choice) -> np.ndarray:
    shares = choice.verdict.shares
    if not choice.is_settled:
        return shares
    chosen = np.isin(np.arange(len(shares)), choice.objects)
    return _SETTLED * chosen / chosen.sum() + (1 - _SETTLED) * shares
