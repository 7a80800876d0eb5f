"""What an utterance asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from grounding.parsing._clauses import Clause
from grounding.parsing._context import with_context
from grounding.parsing._descriptions import Description, Setting, read_description
from grounding.parsing._doubts import unknown_words, unmeasured_words
from grounding.parsing._inquiries import Inquiry, read_inquiry
from grounding.parsing._joining import read_clauses
from grounding.parsing._marks import with_comparisons
from grounding.parsing._noun_phrases import LINKS
from grounding.parsing._orders import Order, OrderReader
from grounding.parsing._placements import read_placements
from grounding.parsing._places import Place
from grounding.parsing._preordering import preordered
from grounding.parsing._terms import Term, read_terms
from grounding.parsing._vocabulary import Vocabulary
from grounding.parsing._words import (
    BOUNDARIES,
    DESCRIBING,
    NOUNS,
    VERBS,
    Word,
    any_has,
    as_operator,
    find,
    tag_words,
    terms_of,
)

Mood = Literal[
    "order", "question", "halt", "prohibition", "withdrawn", "later", "condition", "unable", "chat"
]


@dataclass(frozen=True, eq=False)
class Request:
    """`orders` has an entry for every clause that names objects, also for one that only mentions
    them. It is read on first use, because learning needs no more than `referent`."""

    terms: Sequence[Term]
    words: Sequence[Word]
    clauses: Sequence[Clause]
    reader: OrderReader
    move: Order | None = None  # all of it as one move, where learned weights have read it so

    @cached_property
    def mood(self) -> Mood:
        """Anything but "order" asks for no action."""
        moods = {clause.mood for clause in self.clauses if not clause.is_withdrawn}
        if any_has(self.words, "halt"):
            return "halt"
        if "unable" in moods:
            return "unable"
        if any(clause.mood == "later" and not clause.verb for clause in self.clauses):
            return "later"  # "when I say go, take it"
        if self._has_condition:
            return "condition"
        if any(clause.asks for clause in self.clauses):
            return "order"
        mood: Mood
        for mood in ("later", "prohibition", "question"):
            if mood in moods:
                return mood
        return "withdrawn" if any_has(self.words, "retract") else "chat"

    @property
    def _has_condition(self) -> bool:
        """One about the table. "If there is a red one, take it" needs no test of its own."""
        at = find(self.words, "if")
        rest = self.words[at + 1 :]
        condition = rest[: find(rest, *BOUNDARIES)]
        orders = [clause for clause in self.clauses if clause.asks and clause.verb]
        if not orders or not (any_has(condition, "grounded") or any_has(condition[-1:], "not")):
            return False
        leads = not any_has(self.words[:at], "grounded")
        verbs = condition[: find(condition, "grounded")]
        if leads and any_has(verbs, *VERBS) and len(self.clauses) == 1:
            return False  # "if you would just take it"
        return not (leads and all(clause.is_anaphoric for clause in orders))

    @cached_property
    def orders(self) -> list[Order]:
        if self.move:
            return [self.move]
        return [order for clause in self.clauses for order in self._orders_of(clause)]

    @cached_property
    def referent(self) -> Description:
        """Of the objects that it is first about."""
        if self.move:
            return self.move.selections[0].description
        asking = [clause for clause in self.clauses if clause.asks]
        if not asking:
            return read_description(
                self.reader.vocabulary, terms_of(self.words), self.reader.setting
            )
        first = self.clauses.index(asking[0])
        named = [each for each in self.clauses[: first + 1] if not each.is_anaphoric]
        return self._orders_of((named or asking)[-bool(named)])[0].selections[0].description

    @cached_property
    def as_put(self) -> "Request | None":
        """The other reading of "I want the red one on the blue one" and "red on the blue one"."""
        wishes = [clause for clause in self.clauses if clause.asks]
        if self.move or len(wishes) != 1 or not wishes[0].may_move:
            return None
        put = replace(wishes[0], mood="order", verb="put")
        return replace(self, clauses=[put if each is wishes[0] else each for each in self.clauses])

    @cached_property
    def inquiry(self) -> Inquiry:
        """Of the last question."""
        asked = [clause for clause in self.clauses if clause.mood == "question"]
        return read_inquiry(self.reader, asked[-1])

    @property
    def unknown(self) -> list[str]:
        """Words never learned, and words about something that the scene does not measure."""
        vocabulary = self.reader.vocabulary
        moves = any(clause.moves for clause in self.clauses)
        never = (word.term.text for word in unknown_words(vocabulary, self.words, moves))
        return list(dict.fromkeys((*never, *unmeasured_words(vocabulary, self.words))))

    @property
    def corrects(self) -> bool:
        """Whether it goes on from an earlier utterance, as "no, the green one" does."""
        return any(c.is_fragment for c in self.clauses[:1]) and self.opens_with("repair", "retract")

    def opens_with(self, *tags: str) -> bool:
        return any(any_has(clause.opener, *tags) for clause in self.clauses[:1])

    @property
    def fragment(self) -> str:
        """Its words without the fillers, if it is one description with no verb."""
        if [clause.mood for clause in self.clauses] != ["description"]:
            return ""
        return " ".join(w.term.text for w in self.clauses[0].words if not w.has("filler", "again"))

    @property
    def is_only_a_place(self) -> bool:
        """As "on the blue one" and "further left" are, with no verb and nothing to go there."""
        said = self.clauses[0].words if self.fragment else []
        before = said[: find(said, *LINKS, "region")]
        is_adjective = any_has(said, *NOUNS) and not any_has(said, "link", "place", "article")
        has_object = (
            any_has(before, *DESCRIBING) or any_has(said, "copula", "comma") or is_adjective
        )
        return len(before) < len(said) and not has_object

    @property
    def denied(self) -> list[str]:
        """What "not the red one, the green one" begins by denying."""
        said = self.clauses[0].words if self.fragment else []
        first = said[: find(said, *BOUNDARIES)]
        is_replaced = any_has(first[:1], "not") and any_has(said[len(first) :], "grounded")
        return [word.term.text for word in first if is_replaced and word.has("grounded")]

    @property
    def names_support(self) -> bool:
        """Whether it says "on" some other object."""
        return any_has(self.words[find(self.words, "support") :], "quality", "it")

    @cached_property
    def gist(self) -> tuple[str, ...]:
        """Its words without politeness, articles and verbs, for comparing two replies."""
        return tuple(word.term.key for word in self.words if not _is_incidental(word))

    def says_only(self, tag: str) -> bool:
        """As "yes please" says only yes, and "the second one" only an ordinal."""
        rest = (word for word in self.words if not word.has(tag, "link", "it", "them", "yes"))
        return any_has(self.words, tag) and all(map(_is_incidental, rest))

    @property
    def names_object(self) -> bool:
        """Whether a description comes before any word that could name a place."""
        return any_has(self.words[: find(self.words, *LINKS, "region")], "quality")

    @property
    def is_self_contained(self) -> bool:
        """Whether it has a verb and a noun of its own, as a reply seldom has."""
        return any_has(self.words, "pick", "carry") and any_has(self.words, "thing", "noun")

    def said(self, *tags: str) -> Iterator[str]:
        return (word.term.text for word in self.words if word.has(*tags))

    def _orders_of(self, clause: Clause) -> list[Order]:
        if id(clause) not in self._read:
            self._read[id(clause)] = self.reader.orders(clause)
        return self._read[id(clause)]

    @cached_property
    def _read(self) -> dict[int, list[Order]]:
        return {}


def _is_incidental(word: Word) -> bool:
    is_slight = word.has(
        "filler", "article", "placeholder", "thing", "me", "speaker", "want", "pick"
    )
    return (is_slight and not word.has("grounded", "any", "all")) or word.has(*BOUNDARIES)


def read_place(vocabulary: Vocabulary, text: str, setting: Setting) -> Place | None:
    """The place that a reply such as "next to the red one" names."""
    words = read_request(vocabulary, text, setting).words
    places = (
        each.place
        for each in read_placements(vocabulary, terms_of(words), setting)
        if not any(term.is_grounded for term in each.referent.terms)
    )
    return next(filter(None, places), None)


def read_request(vocabulary: Vocabulary, text: str, setting: Setting) -> Request:
    terms, grammar = read_terms(vocabulary, text, setting.measured), vocabulary.grammar.completed
    if grammar.order.verb_last or grammar.order.landmark_first:
        words = preordered(tag_words(vocabulary, terms, text), grammar)
        terms = with_comparisons(terms_of(words))
        words = [as_operator(t) if t.operator else w for t, w in zip(terms, words, strict=True)]
    else:
        terms = with_comparisons(terms)
        words = tag_words(vocabulary, terms, text)
    clauses = with_context(read_clauses(words))
    return Request(terms, words, clauses, OrderReader(vocabulary, setting))
