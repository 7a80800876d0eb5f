"""A clause as one action on some objects."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from grounding.parsing._clauses import Clause
from grounding.parsing._descriptions import Description, Setting, read_description
from grounding.parsing._doubts import doubtful_words, referring_words, unmeasured_words
from grounding.parsing._ellipsis import (
    as_a_put,
    start_of_layers,
    with_distances,
    with_shared_words,
    without_particles,
    without_sums,
)
from grounding.parsing._noun_phrases import (
    LINKS,
    conjuncts,
    head_span,
    landmark_pronoun,
    names_place,
    phrase_spans,
)
from grounding.parsing._place_words import HEADINGS
from grounding.parsing._placements import Placement, read_placements
from grounding.parsing._selections import Quantity, read_quantity, with_plurals
from grounding.parsing._terms import Term
from grounding.parsing._vocabulary import Vocabulary
from grounding.parsing._words import GROUPS, NOUNS, VERBS, Word, any_has, find, terms_of

# "Spare" keeps its objects out of the other orders; "mention" only gives "it" something to mean.
Act = Literal["pick", "point", "put", "stack", "spare", "mention"]


@dataclass(frozen=True, eq=False)
class Selection:
    """One noun phrase: which objects, and how many of them."""

    description: Description
    quantity: Quantity = field(default_factory=Quantity)
    excluded: Sequence["Selection"] = ()  # as in "all but the red one"
    head: Sequence[Term] = ()
    names_thing: bool = True  # whether it could mean any object, if it has no word with a meaning
    is_next: bool = False  # whether it follows "then", when what was picked up is gone
    is_terse: bool = False  # whether it is one short clause, with no room for remarks

    def narrowed_to(self, description: Description) -> "Selection":
        """Without the words for the place. If none is left, a put is about the last objects."""
        kept = set(description.terms)
        if any(term in kept for term in self.head):
            return replace(self, description=description)
        if any(term.is_grounded for term in kept):
            return replace(self, description=description, quantity=Quantity())
        return replace(self, description=description, quantity=Quantity(anaphor="it"))


@dataclass(frozen=True, eq=False)
class Order:
    act: Act
    selections: Sequence[Selection]  # several for "the red one and the blue one"
    placements: Sequence[Placement] = ()  # of a put; they split the last selection from the place
    doubtful: Sequence[str] = ()  # words that may mean some other thing
    unmeasured: Sequence[tuple[str, str]] = ()  # words, each with its group that has no reading
    words: Sequence[Word] = ()
    pronoun: int | None = None  # which of them is a landmark that was named before: "left of it"

    @property
    def verb(self) -> str:
        """As it was said."""
        verbs = [word.term.text for word in self.words if word.has(*VERBS)]
        return verbs[-1] if verbs else ""

    @property
    def acts(self) -> bool:
        return self.act not in ("spare", "mention")


@dataclass(frozen=True)
class OrderReader:
    vocabulary: Vocabulary
    setting: Setting

    def orders(self, clause: Clause) -> list[Order]:
        """One, or two for "put A on B and C on D"."""
        act = _act_of(clause)
        grammar = self.vocabulary.grammar.completed
        words, supports = with_plurals(clause.words, grammar), grammar.places.words.get("on", ())
        end = start_of_layers(words) if act == "stack" else len(words)
        words, layers = words[:end], " ".join(word.term.text for word in words[end:]).strip(", ")
        words = with_distances(self.vocabulary, words) if clause.moves else words
        words = as_a_put(words, supports) if clause.moves else without_particles(words)
        if clause.mood == "prohibition" and not any_has(words, "dont", "leave"):
            at = find(words, "negation")  # it is about the verb, and denies no description
            words[at : at + 1] = [word.muted() for word in words[at : at + 1]]
        parts = with_shared_words(without_sums(conjuncts(words, clause.moves)))
        if clause.mood == "prohibition":
            parts = [part for each in parts for part in _alternatives(each)]
        orders, waiting = [], []
        for part in parts:
            waiting.append(part)
            if part is parts[-1] or (clause.moves and names_place(part)):
                orders.append(self._order(act, waiting, clause))
                waiting = []
        if layers:  # not understood, so it is asked about as an unknown word is
            orders[-1] = replace(orders[-1], doubtful=[*orders[-1].doubtful, layers])
        return orders

    def with_landmark(self, order: Order, landmark: Sequence[Word]) -> Order:
        """The order with these words in the place of its pronoun."""
        assert order.pronoun is not None
        words = [*order.words[: order.pronoun], *landmark, *order.words[order.pronoun + 1 :]]
        return self._order(order.act, [words], self._plain(words))

    def selection(self, words: Sequence[Word], clause: Clause | None = None) -> Selection:
        return self._selection(words, clause or self._plain(words), moves=False)[0]

    def _plain(self, words: Sequence[Word]) -> Clause:
        return Clause("order", "pick", list(words))

    def _order(self, act: Act, parts: Sequence[Sequence[Word]], clause: Clause) -> Order:
        selections = [self.selection(part, clause) for part in parts[:-1]]
        last, placements = self._selection(parts[-1], clause, clause.moves)
        if selections and all(any_has(part, "ordinal") for part in parts):
            *selections, last = (replace(s, quantity=Quantity()) for s in (*selections, last))
        elif selections and not (last.quantity.count or last.quantity.group or last.excluded):
            # In "the green and the blue ones", either may be one or several.
            # In "the top and bottom cubes", each is one.
            every = Quantity(count=int(all(any_has(part, "region") for part in parts)))
            last = replace(last, quantity=every) if last.quantity.is_plural else last
            selections = [
                each
                if any_has(part, *NOUNS) and not any_has(part, "plural")
                else replace(each, quantity=every)
                for each, part in zip(selections, parts, strict=False)
            ]
        placements = [_fastened(each) for each in placements] if act == "stack" else placements
        said = [word for part in parts for word in part]
        unmeasured = tuple(unmeasured_words(self.vocabulary, said).items())
        naming = referring_words(said) if act == "mention" else said
        doubtful = doubtful_words(self.vocabulary, naming, clause.moves)
        pronoun = landmark_pronoun(said) if len(parts) == 1 and not clause.moves else None
        return Order(act, [*selections, last], placements, doubtful, unmeasured, said, pronoun)

    def _selection(
        self, words: Sequence[Word], clause: Clause, moves: bool
    ) -> tuple[Selection, list[Placement]]:
        grammar = self.vocabulary.grammar.completed
        is_order = clause.mood != "description"
        quantity, words = read_quantity(words, grammar, moves=moves, is_order=is_order)
        start, end = _exception(words, quantity, moves)
        excepted = [word for word in words[start:end] if not word.has("except", "but")]
        parts = conjuncts(excepted, moves=False) if excepted else []
        excluded = [
            self._excluded(each, excepted) for part in parts for each in _alternatives(part)
        ]
        words = [*words[:start], *words[end:]]
        head = words[head_span(words)]
        names_thing = any_has(head, *NOUNS, *GROUPS, "it", "them", "all", "rest", "other") or (
            any_has(head, "article", "any", "number") and not any_has(head, "indefinite")
        )
        terms = terms_of([*clause.before, *words, *clause.after])
        placements = read_placements(self.vocabulary, terms, self.setting) if moves else []
        description = (
            placements[0].referent
            if placements
            else read_description(self.vocabulary, terms, self.setting)
        )
        is_next = any_has(clause.opener, "then") and not moves
        is_terse = not (
            clause.before or clause.after or any_has(words, "copula", "relative", "pronoun", "not")
        )
        selection = Selection(
            description, quantity, excluded, terms_of(head), names_thing, is_next, is_terse
        )
        return selection, placements

    def _excluded(self, words: Sequence[Word], exception: Sequence[Word]) -> Selection:
        words = words[1:] if any_has(words[:1], "not") else words  # "but not the red one"
        selection = self.selection(words)
        shares_plural = not any_has(words, *NOUNS) and any_has(exception, "things", "plural")
        is_definite = any_has(words, "article", "pointer", "it") and not shares_plural
        if is_definite and selection.quantity.kind == "the":
            return selection
        return replace(selection, quantity=Quantity(count=0))  # "everything but red"


def _fastened(placement: Placement) -> Placement:
    """What is stacked or attached to an object, or to the top of it, goes on it."""
    if (place := placement.place) is None:
        return placement
    anchors = tuple(
        replace(each, kind="on", heading=(0, 0))
        if each.kind == "to" or (each.landmarks and each.heading == HEADINGS["up"])
        else each
        for each in place.anchors
    )
    return replace(placement, place=replace(place, anchors=anchors))


def _act_of(clause: Clause) -> Act:
    if not clause.asks:
        is_about_place = clause.moves and (clause.is_anaphoric or names_place(clause.words))
        return "spare" if clause.mood == "prohibition" and not is_about_place else "mention"
    if clause.moves:
        return "stack" if clause.verb == "stack" else "put"
    return "point" if clause.verb == "point" else "pick"


def _alternatives(words: Sequence[Word]) -> list[Sequence[Word]]:
    """What is forbidden or excepted with "or" is each forbidden."""
    at = find(words, "or")
    return [words[:at], *_alternatives(words[at + 1 :])] if at < len(words) else [words]


def _exception(words: Sequence[Word], quantity: Quantity, moves: bool) -> tuple[int, int]:
    """The span of "except the red one"; an empty one at the end if there is none."""
    is_set = quantity.count != 1 or quantity.kind == "any"
    for at, word in enumerate(words):
        rest = words[at + 1 :]
        is_but = is_set and (word.has("but") or (word.has("not") and any_has(rest[:1], "article")))
        if (word.has("except") or is_but) and at and (spans := phrase_spans(rest)):
            if any_has(rest[: spans[0].start], *LINKS, "copula"):
                continue
            return at, at + 1 + spans[0].stop if moves else len(words)
    return len(words), len(words)
