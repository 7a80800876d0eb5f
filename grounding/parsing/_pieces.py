"""Each meaningful term with its surroundings: what the parser decides on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from grounding.parsing._marks import with_containers
from grounding.parsing._terms import Term

_ENDS_COMPLEMENT = {"stop", "subject", "comma", "copula", "but", "with", "not"}
_ENDS_DENIAL = {"stop", "subject", "comma", "but"}
_ENDS_DENIED_RUN = _ENDS_DENIAL | {"and", "copula", "article", "with", "relative", "pronoun"}
_LONGEST_COMPLEMENT = 8  # terms searched for what a relation word relates to
_MOST_NOUNS = 3  # words without a meaning that may stand on the way


@dataclass(frozen=True)
class Complement:
    """What follows a term that may be a relation."""

    kind: str = "bare"  # phrase, region, relation, pronoun, you, me, than, clause or bare
    linked: bool = False  # reached through "of", "to" or an article
    noun: str = ""  # the first word on the way that has no meaning


@dataclass(frozen=True)
class Piece:
    term: Term
    gap: tuple[Term, ...]  # the words since the last piece
    classes: frozenset[str]  # of those words
    complement: Complement
    degree: str
    turn: int
    denied: tuple[Term, ...] = ()
    owner: str = ""  # "your" or "my", in "your left"
    options: tuple[tuple[Term, ...], ...] = ()  # the alternatives that an "or" joins


def cut_into_pieces(terms: Sequence[Term], has_positions: bool) -> tuple[list[Piece], list[Term]]:
    """The pieces of an utterance, and the terms that trail the last one."""
    pieces: list[Piece] = []
    gap: list[Term] = []
    handed_on = ""
    terms = with_containers(terms) if has_positions else terms
    for at, term in enumerate(terms):
        counts_from = bool(term.classes & {"you", "me"}) and _is_counted_from(terms[:at], pieces)
        is_spatial = has_positions and ("between" in term.classes or counts_from)
        if not (term.is_grounded or term.operator or is_spatial):
            gap.append(term)
            continue
        complement = _complement(term, terms[at + 1 : at + 1 + _LONGEST_COMPLEMENT])
        if complement.kind == "region" and term.is_distance:
            # "Furthest to the left" and "near the top" only sharpen the region.
            far = bool(term.relation and term.relation.main.remoteness > 0)
            is_from = len(term.keys) > 1  # "furthest from the left" is the other way
            handed_on = ("least" if is_from else "most") if far else term.degree or handed_on
            continue
        if term.is_distance and any(each.is_distance for each in terms[at + 1 : at + 2]):
            handed_on = term.degree  # "furthest away" is one relation
            continue
        classes = frozenset(name for each in gap for name in each.classes)
        owners = [name for each in gap[-3:] for name in each.classes & {"your", "my"}]
        owner = {"you": "your", "me": "my"}.get(complement.kind, "".join(owners[-1:]))
        degree = term.degree or handed_on
        pieces.append(
            Piece(term, tuple(gap), classes, complement, degree, len(pieces), owner=owner)
        )
        gap, handed_on = [], ""
    return _with_options(_with_denials(pieces)), gap


def _is_counted_from(before: Sequence[Term], pieces: Sequence[Piece]) -> bool:
    """Whether a person is where counting starts, as in "the third from you"."""
    return (
        bool(before)
        and "link" in before[-1].classes
        and any("ordinal" in term.classes for term in before)
        and not (pieces and (pieces[-1].term.relation or pieces[-1].term.is_region))
    )


def _complement(term: Term, following: Sequence[Term]) -> Complement:
    linked = term.relation is not None and len(term.keys) > 1
    if term.is_region and not linked and following and "placeholder" in following[0].classes:
        return Complement("bare", False, "")  # "the right one of the two" is right of nothing
    nouns: list[str] = []
    pointed = False
    kind = "bare"
    for at, each in enumerate(following):
        if each.is_quality:
            kind = "phrase"
        elif each.is_region:
            heads_phrase = linked and _names_object(each, following[:at], following[at + 1 :])
            is_relation = each.relation is not None and len(each.keys) > 1
            is_relation &= not any("surface" in t.marks for t in following[at + 1 : at + 3])
            kind = "phrase" if heads_phrase else "relation" if is_relation else "region"
        elif each.relation or "between" in each.classes:
            kind = "relation"
        elif linked and "other" in each.classes:
            kind = "phrase"
        elif found := each.classes & {"you", "me", "pronoun"}:
            kind = min(found)
        elif "than" in each.classes and (
            "relative" not in each.classes or _compares(term, following[at + 1 :])
        ):
            kind = "than"
        elif "copula" in each.classes and not (at and "relative" in following[at - 1].classes):
            kind = "clause"
        elif not each.classes & _ENDS_COMPLEMENT and len(nouns) < _MOST_NOUNS:
            if nouns and each.classes & {"place", "and", "relative"}:
                break
            linked |= "link" in each.classes or (not at and bool(each.classes & {"article"}))
            pointed |= "pointer" in each.classes and (linked or "relative" not in each.classes)
            nouns += [] if each.classes else [each.key]
            continue
        break
    if pointed and kind == "bare":
        kind = "pronoun"
    return Complement(kind, linked, "".join(nouns[:1]))


def _compares(term: Term, after: Sequence[Term]) -> bool:
    """Where "than" is also "which", as Spanish "que" is: a comparative, and then a noun phrase."""
    return term.degree in ("more", "less") and any("article" in each.classes for each in after[:1])


def _names_object(region: Term, before: Sequence[Term], after: Sequence[Term]) -> bool:
    """Whether a region word picks an object ("the top one"), and is no place ("the top")."""
    if after and (after[0].is_quality or _is_thing(after[0])):
        return True
    return region.degree == "most" and bool(before) and "article" in before[-1].classes


def _is_thing(term: Term) -> bool:
    return "placeholder" in term.classes or bool(term.marks & {"thing", "step"})


def _with_options(pieces: list[Piece]) -> list[Piece]:
    """Join the descriptions on the two sides of each "or" into one piece."""
    for at, piece in enumerate(pieces):
        if not (at and "or" in piece.classes and _is_plain(piece) and _is_plain(pieces[at - 1])):
            continue
        if piece.classes & {"stop", "copula", "place", "link"}:
            continue
        start, end = at - 1, at + 1
        while start and _goes_on(pieces[start]) and _is_plain(pieces[start - 1]):
            start -= 1
        while end < len(pieces) and _goes_on(pieces[end]) and _is_plain(pieces[end]):
            end += 1
        if "article" not in piece.classes:  # in "the big red or blue cube", both are big cubes
            start, end = at - min(at - start, end - at), at + min(at - start, end - at)
            if not pieces[at - 1].options and _group(pieces[at - 1]) == _group(piece):
                start, end = at - 1, at + 1
        first = pieces[start].options or (tuple(each.term for each in pieces[start:at]),)
        options = (*first, tuple(each.term for each in pieces[at:end]))
        joined = replace(pieces[start], options=options)
        return _with_options([*pieces[:start], joined, *pieces[end:]])
    return pieces


def _is_plain(piece: Piece) -> bool:
    return piece.term.is_quality and not piece.denied and piece.degree in ("", "hedge")


def _goes_on(piece: Piece) -> bool:
    return not piece.classes and not piece.options


def _group(piece: Piece) -> str | None:
    return piece.term.attribute.group if piece.term.attribute else None


def _is_describing(term: Term) -> bool:
    return term.is_quality or (term.is_on_trial and term.is_color)


def _with_denials(pieces: Sequence[Piece]) -> list[Piece]:
    """Mark what each "not" covers. Neighbours go together: a red ball is "not a red cube"."""
    scopes: list[int] = []  # for each piece the index that opens its denial, or -1
    for at, piece in enumerate(pieces):
        denials = [i for i, term in enumerate(piece.gap) if "not" in term.classes]
        if denials:
            since = {name for term in piece.gap[denials[-1] :] for name in term.classes}
            # A copula right after the negation is the one denied: "que no es roja".
            later = {name for term in piece.gap[denials[-1] + 2 :] for name in term.classes}
            is_new_clause = "copula" in later and "relative" not in since
            scopes.append(-1 if since & _ENDS_DENIAL or is_new_clause else at)
        elif not at or scopes[-1] < 0 or not _is_describing(pieces[at - 1].term):
            scopes.append(-1)
        elif "or" in piece.classes and "stop" not in piece.classes:
            scopes.append(at)
        else:
            goes_on = piece.term.attribute and not piece.term.relation
            scopes.append(scopes[-1] if goes_on and not piece.classes & _ENDS_DENIED_RUN else -1)
    marked: list[Piece] = []
    for scope, run in groupby(zip(scopes, pieces, strict=True), key=lambda pair: pair[0]):
        members = [piece for _, piece in run]
        denied = tuple(piece.term for piece in members)
        marked += members if scope < 0 else [replace(piece, denied=denied) for piece in members]
    return marked
