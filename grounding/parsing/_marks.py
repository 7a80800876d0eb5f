"""Words that compare objects or put one in another: "the same colour as", "odd", "in the bowl".

They are no closed classes, since they work only in the right company, and a learned meaning wins.
"""

from collections.abc import Sequence
from dataclasses import replace

from grounding.meaning import Role
from grounding.parsing._terms import Term

_PROPERTIES: dict[str, Role] = {"color": "color", "shape": "noun", "size": "size"}
_REACH = 3  # words between "same" and its property, as in "matches the colour"


def with_comparisons(terms: Sequence[Term]) -> list[Term]:
    """The terms, with `operator` set on each that compares objects here."""
    found = list(terms)
    for at, term in enumerate(terms):
        if term.marks & {"same", "different", "odd"} and not term.is_grounded:
            around = terms[max(0, at - _REACH) : at + 1 + _REACH]
            roles = [role for t in around for name, role in _PROPERTIES.items() if name in t.marks]
            if operator := _comparison(term, bool(roles), terms[at + 1 :]):
                usual = [r for r in _PROPERTIES.values() if r != "size" or operator == "odd"]
                found[at] = replace(term, operator=operator, compared=tuple(roles or usual))
    return found


def with_containers(terms: Sequence[Term]) -> list[Term]:
    """The terms, with `operator` set on each "in" and "on" that an object follows."""
    return [
        replace(term, operator=min(term.marks & {"in", "on"}))
        if _has_container(terms, at)
        else term
        for at, term in enumerate(terms)
    ]


def is_container(terms: Sequence[Term], at: int) -> bool:
    """Whether this is the unknown noun of "in the bowl". Only what holds an object can be meant."""
    ends = not any(each.is_grounded or not each.known for each in terms[at + 1 : at + 2])
    return ends and at > 1 and "in" in terms[at - 2].marks and _has_container(terms, at - 2)


def _comparison(term: Term, has_property: bool, after: Sequence[Term]) -> str:
    ahead = next((t for t in after if t.is_grounded or "stop" in t.classes), None)
    leading = after[: after.index(ahead)] if ahead else after
    has_landmark = ahead is not None and ahead.is_grounded and any(t.classes for t in leading)
    if "odd" in term.marks:
        return "odd"
    if "different" in term.marks:
        return "different" if has_property and has_landmark else "odd" if not ahead else ""
    is_linked = bool(after) and "as" in after[0].marks
    return "same" if has_landmark and (has_property or is_linked) else ""


def _has_container(terms: Sequence[Term], at: int) -> bool:
    """As in "on the red one", and not in "on the left"."""
    term = terms[at]
    if not (at and term.marks & {"in", "on"}) or term.is_grounded:
        return False
    after = [each for each in terms[at + 1 : at + 4] if "number" not in each.classes]
    if len(after) < 2 or "article" not in after[0].classes:
        return False
    return after[1].is_quality or ("in" in term.marks and not (after[1].known or after[1].marks))
