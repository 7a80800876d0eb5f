"""Choosing a referent, and saying how sure that is and why."""

from collections.abc import Iterator, Sequence

import numpy as np

from grounding._example import Listener
from grounding.meaning import View, Vocabulary
from grounding.reference._describing import question
from grounding.reference._interpretation import interpret
from grounding.reference._phrases import spell_out
from grounding.reference._resolution import Candidate, Resolution, Step, WordEvidence
from grounding.reference._scoring import Scored
from grounding.reference._situation import Situation
from grounding.reference._terms import Term, read_terms
from sensors import Scene

SURE = 0.8  # the probability from which the best object is "ok"
_EVEN = 0.5  # the probability that anything fits, under which the status is "none"
_LAPSE = 0.01  # the share of requests whose words say nothing true of the target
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
    found = interpret(situation, text, among)
    joint = found.joint()
    best = int(joint.sum(axis=1).argmax())
    unknown = _unknown(vocabulary, found.terms)
    # "Pick up the block" is about any object; a request in unknown words is about none.
    is_empty = not any(scored.findings for scored in found.targets)
    names_any = not unknown and any("article" in term.classes for term in found.terms)
    fit = float(names_any) if is_empty else found.fit()
    exists = fit**2 / (fit**2 + vocabulary.doubt**2)
    shares = (1 - _LAPSE) * joint.sum(axis=0) + _LAPSE / situation.count
    order = np.argsort(-shares, kind="stable")
    evidence = list(_evidence(scene, found.targets[best], "target"))
    # That the others do not fit is no evidence for an object that was not measured.
    groups = {each.group for each in evidence if each.group and each.role == "target"}
    is_guess = any(
        situation.is_measured(group) and situation.lacks(group)[order[0]].all() for group in groups
    )
    exists = min(exists, _EVEN) if is_guess else exists
    # Rounded down, so that their sum cannot pass 1.
    probabilities = np.floor(1e6 * exists * shares * (1 - 1e-12)) / 1e6
    ranking = [
        Candidate(each.id, each.centroid, each.box, float(probabilities[index]))
        for index, each in ((index, scene.objects[index]) for index in order)
    ]
    evidence += [e for aside in found.asides[best] for e in _evidence(scene, aside, "aside")]
    reading = spell_out(found.readings[best].target)

    if exists < _EVEN:
        unfitting = _unfitting(found.targets[best], int(order[0]))
        return Resolution("none", ranking, None, unknown, unfitting, reading, evidence)
    if shares[order[0]] >= SURE and not is_guess:
        meant = [ranking[0].id]
        steps = [Step("pick", ranking[0].id)]
        return Resolution("ok", ranking, None, unknown, [], reading, evidence, meant, None, steps)
    rivals = [i for i in order[:_MOST_RIVALS] if shares[i] >= _RIVAL * shares[order[0]]]
    asked = question(situation, rivals if len(rivals) > 1 else list(order[:2]))
    return Resolution("ambiguous", ranking, asked, unknown, [], reading, evidence)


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


def _evidence(scene: Scene, scored: Scored, role: str) -> Iterator[WordEvidence]:
    for finding in scored.findings:
        if not finding.uses:
            continue
        term = finding.uses[0].term
        is_tie = bool(finding.landmarks or finding.uses[0].person)
        sense = (term.relation if is_tie else None) or term.attribute
        yield WordEvidence(
            " ".join("not " * bool(use.denied) + use.term.text for use in finding.uses),
            sense.group if sense else None,
            "relation" if is_tie else role,
            {o.id: round(float(t), 3) for o, t in zip(scene.objects, finding.truth, strict=True)},
        )
        for landmark in finding.landmarks:
            yield from _evidence(scene, landmark, "landmark")


def _unfitting(scored: Scored, best: int) -> list[str]:
    """The words that fit no object; failing those, the ones that the best object lacks."""
    asserted = [finding for finding in scored.findings if finding.asserted]
    nowhere = [finding for finding in asserted if finding.truth.max() < _FITS]
    words: list[str] = []
    for finding in nowhere or [finding for finding in asserted if finding.truth[best] < _FITS]:
        absent = [
            word
            for each in finding.landmarks
            for word in _unfitting(each, int(each.shares.argmax()))
        ]
        words += absent or [use.term.text for use in finding.uses]
    return list(dict.fromkeys(words))
