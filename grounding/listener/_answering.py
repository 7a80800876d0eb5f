"""Choosing a referent, and saying how sure that is and why."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grounding._example import Listener
from grounding.listener import _equation as equation
from grounding.listener._claims import Match
from grounding.listener._explanation import calculation, word_evidence
from grounding.listener._interpretation import interpret
from grounding.listener._questions import question
from grounding.listener._resolution import Candidate, Resolution, Step
from grounding.listener._situation import Situation
from grounding.meaning import View
from grounding.parsing import Term, Vocabulary, read_request, read_terms, spell_out
from sensors import Scene

SURE = 0.8  # the probability from which the best object is "ok"
_EVEN = 0.5  # the probability that anything fits, under which the status is "none"
_RIVAL = 0.15  # of the best object's probability, from which another is asked about
_MOST_RIVALS = 3
_FITS = 0.3  # the truth under which a word is named as unfitting
_NOT_ASKED_ABOUT = 1e-3  # the weight of an object that the narrowed request did not see


def resolve(
    vocabulary: Vocabulary,
    scene: Scene,
    text: str,
    listener: Listener = "beside",
    narrowing: Resolution | None = None,
) -> Resolution:
    if not scene.objects:
        terms = read_terms(vocabulary, text)
        meant = [term.text for term in terms if term.is_grounded]
        return Resolution("none", [], unknown=_unknown(vocabulary, terms), unfitting=meant)

    situation = Situation(vocabulary, View(scene), listener)
    among = _still_open(scene, narrowing) if narrowing and narrowing.status != "none" else None
    request = read_request(vocabulary, text, situation.setting)
    found = interpret(situation, request.referent, among)
    best = int(found.joint().sum(axis=1).argmax())
    unknown = _unknown(vocabulary, request.terms)
    # "Pick up the block" is about any object; a request in unknown words is about none.
    is_empty = not any(match.claims for match in found.targets)
    names_any = not unknown and any("article" in term.classes for term in request.terms)
    fit = float(names_any) if is_empty else found.fit()
    exists = equation.exists(fit, vocabulary.none_threshold)
    shares = equation.shares(found.scores)
    order = np.argsort(-shares, kind="stable")
    evidence = list(word_evidence(scene, found.targets[best]))
    # That the others do not fit is no evidence for an object that was not measured.
    groups = {each.group for each in evidence if each.group and each.role == "target"}
    is_guess = any(
        situation.is_measured(group)
        and situation.lacks(vocabulary.spaces[group].domain)[order[0]].all()
        for group in groups
    )
    exists = min(exists, _EVEN) if is_guess else exists
    # Rounded down, so that their sum cannot pass 1.
    probabilities = np.floor(1e6 * exists * shares * (1 - 1e-12)) / 1e6
    ranking = [
        Candidate(each.id, each.centroid, each.box, float(probabilities[index]))
        for index, each in ((index, scene.objects[index]) for index in order)
    ]
    evidence += [e for aside in found.asides[best] for e in word_evidence(scene, aside, "aside")]
    answer = Resolution(
        "none",
        ranking,
        unknown=unknown,
        reading=spell_out(found.readings[best].target),
        evidence=evidence,
        referents=[ranking[0].id],
        calculation=calculation(situation, found, fit, exists),
    )
    if exists < _EVEN:
        return replace(answer, unfitting=_unfitting(found.targets[best], int(order[0])))
    if shares[order[0]] >= SURE and not is_guess:
        return replace(answer, status="ok", steps=[Step("pick", ranking[0].id)])
    rivals = [i for i in order[:_MOST_RIVALS] if shares[i] >= _RIVAL * shares[order[0]]]
    asked = question(situation, rivals if len(rivals) > 1 else list(order[:2]))
    return replace(answer, status="ambiguous", question=asked)


def _unknown(vocabulary: Vocabulary, terms: Sequence[Term]) -> list[str]:
    """Words never learned, and words about something that this scene does not measure."""
    useless = (
        term.text
        for term in terms
        if not term.known or (not term.is_grounded and vocabulary.has_meaning(term.key))
    )
    return list(dict.fromkeys(useless))


def _still_open(scene: Scene, earlier: Resolution) -> np.ndarray:
    """The earlier probabilities of this scene's objects. Ids may differ between two frames, so an
    object is whichever earlier one stood where it stands."""
    weights = np.full(len(scene.objects), _NOT_ASKED_ABOUT)
    best = max((each.probability for each in earlier.ranking), default=0.0) or 1.0
    indices = {each.id: index for index, each in enumerate(scene.objects)}
    for candidate in earlier.ranking:
        there = scene.object_at(candidate.centroid) if candidate.centroid else None
        index = indices.get(there.id if there else candidate.id)
        if index is not None:
            weights[index] = max(weights[index], candidate.probability / best)
    return weights


def _unfitting(match: Match, best: int) -> list[str]:
    """The words that fit no object; failing those, the ones that the best object lacks."""
    asserted = [claim for claim in match.claims if claim.asserted]
    nowhere = [claim for claim in asserted if claim.truth.max() < _FITS]
    words: list[str] = []
    for claim in nowhere or [claim for claim in asserted if claim.truth[best] < _FITS]:
        absent = [
            word for each in claim.landmarks for word in _unfitting(each, int(each.shares.argmax()))
        ]
        words += absent or [use.term.text for use in claim.uses]
    return list(dict.fromkeys(words))
