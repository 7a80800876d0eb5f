"""The objects that one noun phrase selects: one, any, several, all, or a group."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from grounding.listener import _equation as equation
from grounding.listener._claims import THAN, Claim
from grounding.listener._groups import groups_of
from grounding.listener._hypotheses import disputed
from grounding.listener._interpretation import Interpretation, interpret
from grounding.listener._resolution import Status
from grounding.listener._situation import Situation
from grounding.listener._verdicts import EVEN, EXCLUDED, FIRM, MEMBER, SURE, Verdict
from grounding.parsing import Selection

RIVAL = 0.15  # of the best object's probability, from which another is asked about
_TIED = 0.5  # of the best object's probability, from which another will do as well
_PLAIN_MEMBER = 0.8  # of the best object's fit, from which another is plainly of its class
_OUTSIDER = 0.2  # of the best object's fit, under which another is plainly no member


@dataclass(frozen=True, eq=False)
class Choice:
    """`objects` follow the best reading whatever the status. An ambiguous choice is between its
    `rivals`; without any, it is only unsure of its objects."""

    verdict: Verdict
    objects: list[int]
    status: Status = "ok"
    reason: str = ""  # the name of its frame
    slots: dict[str, object] = field(default_factory=dict)
    rivals: list[int] = field(default_factory=list)
    is_settled: bool = False  # by a reply or a pronoun, so that the words no longer rank

    def settled_on(self, objects: Sequence[int]) -> "Choice":
        return Choice(self.verdict, list(objects), is_settled=True)

    def failed(self, reason: str, status: Status = "none", **slots: object) -> "Choice":
        return replace(self, status=status, reason=reason, slots=slots, rivals=[])

    def doubted(self) -> "Choice":
        return self.failed("unsure", "ambiguous")


def weights_of(allowed: np.ndarray) -> np.ndarray | None:
    return None if allowed.all() else np.where(allowed, 1.0, EXCLUDED)


def select(
    situation: Situation,
    selection: Selection,
    allowed: np.ndarray,
    found: Interpretation | None = None,
) -> Choice:
    """`found` is the description's interpretation among the `allowed`, if that is known already."""
    choice = _select(situation, selection, allowed, found)

    def bears_out(assuming: Situation) -> bool:
        other = _select(assuming, selection, allowed)
        if other.status == "none" or len(choice.objects) > 1:
            return other.status != "none" and set(other.objects) == set(choice.objects)
        # Of several objects that fit alike, any will do.
        return other.verdict.shares[choice.objects[0]] >= _TIED * other.verdict.shares.max()

    if choice.status == "ok" and (
        term := disputed(situation, selection.description.terms, bears_out)
    ):
        return choice.failed("unsure_word", "ambiguous", word=term.text)
    return choice


def _select(
    situation: Situation,
    selection: Selection,
    allowed: np.ndarray,
    found: Interpretation | None = None,
) -> Choice:
    verdict = _verdict(situation, selection, allowed, found)
    choice = Choice(verdict, verdict.order[:1] or [int(verdict.shares.argmax())])
    quantity = selection.quantity
    counted = [claim for claim in verdict.match.claims if claim.place > len(verdict.kin)]
    if counted and set(verdict.unfitting) <= {use.term.text for use in counted[0].uses}:
        return choice.failed("too_few", count=len(verdict.kin))  # "the third red one", of two
    if verdict.exists < EVEN or not verdict.order:
        if verdict.is_empty and verdict.order:
            return choice.failed("undescribed")
        return choice.failed("unfitting" if verdict.unfitting else "absent")
    if quantity.group:
        return _group(choice, selection)
    if quantity.count == 1 and _is_outside_its_pile(choice, selection):
        return choice.doubted()
    if quantity.count == 1:
        is_free = quantity.kind == "any" and not verdict.is_doubtful
        return choice if is_free else _one(choice, selection.is_terse)
    if quantity.kind == "any":
        members = _members(verdict)
        choice = replace(choice, objects=members[: quantity.count])
        return _counted(choice, quantity.count)
    if quantity.count and _is_ranked(verdict):
        return _foremost(choice, selection)
    choice = replace(choice, objects=_members(verdict))
    if quantity.count:
        if _stand_out(verdict, quantity.count):
            choice = replace(choice, objects=verdict.order[: quantity.count])
        return _counted(choice, quantity.count)
    is_unclear = len(_members(verdict, _OUTSIDER)) > len(choice.objects)
    if any(_names_a_class(situation, claim) for claim in verdict.match.claims):
        is_unclear |= len(_members(verdict, _PLAIN_MEMBER)) < len(choice.objects)
    if is_unclear or verdict.is_doubtful or (quantity.is_plural and len(choice.objects) == 1):
        return choice.doubted()
    return choice


def _verdict(
    situation: Situation,
    selection: Selection,
    allowed: np.ndarray,
    found: Interpretation | None = None,
) -> Verdict:
    found = found or interpret(situation, selection.description, weights_of(allowed))
    return Verdict(situation, found, allowed, selection.names_thing)


def _one(choice: Choice, is_terse: bool) -> Choice:
    """A second object that a terse request ties to nothing shows that it was misread."""
    verdict = choice.verdict
    if verdict.is_sure:
        return choice.doubted() if verdict.has_aside and is_terse else choice
    shares = verdict.shares
    rivals = [index for index in verdict.order if shares[index] >= RIVAL * shares.max()]
    rivals = rivals if len(rivals) > 1 or verdict.stands_out else verdict.order[:2]
    if len(rivals) < 2:
        return choice.doubted()
    return replace(choice.failed("several", "ambiguous"), rivals=rivals)


def _is_outside_its_pile(choice: Choice, selection: Selection) -> bool:
    """ "The top one of the tower" is not the topmost on the table."""
    situation = choice.verdict.situation
    cues = situation.vocabulary.grammar.completed.cues.get("pile", ())
    terms = selection.description.terms
    named = [at for at, term in enumerate(terms) if at and term.text in cues]
    if not named or any(term.relation and not term.is_region for term in terms[: named[0]]):
        return False
    piles = groups_of(situation, "pile", range(situation.count))
    return bool(piles) and not any(choice.objects[0] in pile for pile in piles)


def _members(verdict: Verdict, least: float = MEMBER) -> list[int]:
    fits = verdict.fits
    for claim in verdict.match.claims:
        # A poor red is still not "not red", and an equal is not bigger.
        if (claim.uses and claim.uses[0].denied) or claim.kind == THAN:
            fits = fits * (claim.truth >= min(1 - MEMBER, claim.truth.max()))
    if any(claim.extreme is not None and not claim.asserted for claim in verdict.match.claims):
        fits = fits * _grading(verdict)  # "the bigger ones"
    return [index for index in verdict.order if fits[index] >= least * fits.max()]


def _names_a_class(situation: Situation, claim: Claim) -> bool:
    """A cup is one or is not, so a half fit is doubt, where for "red" it is only a duller red."""
    space = situation.vocabulary.spaces.get(claim.kind)
    return space is not None and not space.domain.is_ordered


def _stand_out(verdict: Verdict, count: int) -> bool:
    """Whether just so many objects fit the words, and plainly better than the rest."""
    first, rest = verdict.order[:count], verdict.order[count:]
    odds = verdict.found.joint().sum(axis=0)
    threshold = verdict.situation.vocabulary.none_threshold
    is_fair = equation.exists(verdict.fits[first].min(), threshold) >= FIRM
    is_apart = odds[first].min() * (1 - SURE) >= odds[rest].sum() * SURE
    return bool(len(first) == count and is_fair and is_apart)


def _grading(verdict: Verdict) -> np.ndarray:
    """Of comparatives and superlatives, without the demand to be the very most so."""
    graded = (claim for claim in verdict.match.claims if not claim.asserted)
    each = (c.applicability if c.within is None else c.within for c in graded if not c.is_on_trial)
    return np.prod([np.ones(len(verdict.fits)), *(e for e in each if e is not None)], axis=0)


def _counted(choice: Choice, asked: int) -> Choice:
    if len(choice.objects) == asked:
        return choice.doubted() if choice.verdict.is_doubtful else choice
    return choice.failed("miscounted", "ambiguous", asked=asked, count=len(choice.objects))


def _is_ranked(verdict: Verdict) -> bool:
    """Whether the words put objects in an order, as "biggest" and "in the middle" do."""
    uses = (use for claim in verdict.match.claims if not claim.is_on_trial for use in claim.uses)
    return any(use.degree not in ("", "hedge") or not use.term.is_quality for use in uses)


def _foremost(choice: Choice, selection: Selection) -> Choice:
    """ "The three biggest": the biggest, then the biggest of the rest, and so on."""
    verdict, asked = choice.verdict, selection.quantity.count
    allowed, objects = verdict.allowed.copy(), list[int]()
    while verdict.order and verdict.exists >= EVEN:
        objects.append(verdict.order[0])
        if len(objects) == asked:
            break
        allowed = allowed & (np.arange(len(allowed)) != objects[-1])
        verdict = _verdict(verdict.situation, selection, allowed)
    choice = _counted(replace(choice, objects=objects), asked)
    if choice.status == "ok" and not verdict.is_sure:
        return choice.doubted()
    return choice


def _group(choice: Choice, selection: Selection) -> Choice:
    """The group whose members the words suit best, on average."""
    verdict, quantity = choice.verdict, selection.quantity
    kin = [i for i in verdict.order if i in verdict.kin]
    groups = groups_of(verdict.situation, quantity.group, kin)
    groups = [group for group in groups if quantity.count in (0, len(group))]
    if not groups:
        return choice.failed("no_group")
    scores = verdict.found.scores[verdict.reading]
    chances = equation.softmax(np.array([scores[group].mean() for group in groups]))
    objects = groups[int(chances.argmax())]
    if quantity.group == "pile":  # from the top down, so that each can be lifted
        objects = sorted(objects, key=lambda index: verdict.situation.pixels[index, 1])
    choice = replace(choice, objects=objects)
    is_unclear = chances.max() < SURE or verdict.fits[objects].max() < MEMBER * verdict.fits.max()
    return choice.doubted() if is_unclear else choice
