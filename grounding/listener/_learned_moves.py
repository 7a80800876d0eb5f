"""Reading a request as one move, by what a lexicon has learned from destinations."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise

import numpy as np

from grounding.listener import _equation as equation
from grounding.listener._interpretation import interpret
from grounding.listener._situation import Situation
from grounding.listener._verdicts import EVEN, MEMBER, Verdict
from grounding.parsing import (
    Anchor,
    Mentions,
    Order,
    Place,
    Placement,
    Request,
    Selection,
    Term,
    Vocabulary,
    read_description,
    read_terms,
    was_heard,
)

# What a request may be about, with the names under which their weights are stored.
MOVED, UNMENTIONED, NO_MOVE = CHOICES = ("moved", "unmentioned", "no move")

_FITS = 0.1  # the applicability under which words describe no object
_SHORTEST_NAME, _ALIKE = 5, 0.7  # letters of a misspelt name, and the share that must match
_FAMILIAR = 0.9  # the share of a sentence's words and pairs of words that training has seen
_TRUE = 0.3  # the fit from which a description with a landmark holds already


class Mentioned:
    """The objects of a scene that an utterance mentions."""

    def __init__(self, situation: Situation, terms: Sequence[Term]) -> None:
        self._situation = situation
        self.has_stray_word = False  # a numeral or a guessed word, that may name what is not there
        self.mentions = Mentions.of(situation.vocabulary, terms, self._is_object)
        self.candidates = [self._fitting(each) for each in self.mentions.objects]

    @property
    def is_clear(self) -> bool:
        """Whether no mention could be of several objects."""
        return all(len(each) < 2 for each in self.candidates)

    def choices(self) -> list[tuple[str, list[str]]]:
        """Each mention as the object to move, then the two others, each with its contexts."""
        mentions, general = self.mentions, self.mentions.contexts()
        each = [(MOVED, mentions.referent_contexts(n)) for n in range(len(mentions.objects))]
        return [*each, (UNMENTIONED, general), (NO_MOVE, general)]

    def _is_object(self, terms: Sequence[Term]) -> bool:
        count = len(self._fitting(terms))
        if not count and all(term.key.isdecimal() or term.degree == "hedge" for term in terms):
            self.has_stray_word = True
            return False
        return count == 1 or not all(t.attribute and t.attribute.role == "size" for t in terms)

    def _fitting(self, terms: Sequence[Term]) -> list[int]:
        senses = (term.attribute for term in terms if term.attribute)
        fit = np.min([self._situation.applicability(sense) for sense in senses], axis=0)
        return np.flatnonzero(fit >= max(_FITS, MEMBER * fit.max())).tolist()


def with_learned_move(situation: Situation, request: Request) -> Request:
    """The request as one move. It stays as the rules have read it where they know better: several
    steps, corrections, sets, pronouns, millimetres, and landmarks that need a description."""
    vocabulary, weights = situation.vocabulary, situation.vocabulary.place_weights
    if not weights:
        return request
    mentioned = Mentioned(situation, [_respelt(situation, term) for term in request.terms])
    scores = [
        sum(weights[each].get(choice, 0.0) for each in contexts if each in weights)
        for choice, contexts in mentioned.choices()
    ]
    knows_others = NO_MOVE in weights.get(Mentions.ALWAYS, {})  # than moves
    chances = equation.softmax(np.array(scores if knows_others else scores[:-1]))
    moved, objects = int(chances.argmax()), mentioned.mentions.objects
    if moved >= len(objects) or not (moving := _moving(situation, request, mentioned)):
        return request
    is_simple = _is_simple(request)
    if not (is_simple and mentioned.is_clear) and _is_understood(request):
        return request

    descriptions = [read_description(vocabulary, each, situation.setting) for each in objects]
    anchors = tuple(
        Anchor("shift", contexts=tuple(contexts))
        if origin == (moved,)
        else Anchor("learned", tuple(descriptions[n] for n in origin), contexts=tuple(contexts))
        for origin, contexts in mentioned.mentions.origins(moved)
    )
    is_plain = is_simple and not mentioned.has_stray_word
    place = Place(request.terms, anchors, float(chances[moved]) * (moving if is_plain else EVEN))
    unheard = [word for word in request.unknown if not was_heard(vocabulary, word)]
    selection = Selection(descriptions[moved], head=objects[moved])
    placement = Placement(descriptions[moved], place, 0.0)
    return replace(request, move=Order("put", [selection], [placement], unheard))


def _moving(situation: Situation, request: Request, mentioned: Mentioned) -> float:
    """How likely it is that a move is meant: 1, 0, or `EVEN` if that is worth a question."""
    clauses, weights = request.clauses, situation.vocabulary.place_weights
    if len(clauses) == 1 and clauses[0].asks and clauses[0].is_anaphoric:
        return 0.0  # "it" is from an earlier turn
    if any(clause.moves for clause in clauses) or request.mood == "chat":
        return 1.0
    has_verb = any(clause.verb for clause in clauses)
    if NO_MOVE in weights.get(Mentions.ALWAYS, {}) and not has_verb:
        return 1.0  # the weights have told it from the requests that move nothing
    selections = [each for order in request.orders for each in order.selections]
    if len(mentioned.candidates) == 1:
        # With no verbs to go by, a move is what sounds like the moves that were heard.
        _, contexts = next(mentioned.mentions.origins(0))
        is_familiar = np.mean([each in weights for each in contexts]) >= _FAMILIAR
        return float(is_familiar and "put" not in situation.vocabulary.grammar.completed.cues)
    if has_verb and len(selections) > 1 and not request.unknown:
        return 0.0
    found = interpret(situation, request.referent)
    verdict = Verdict(situation, found, np.ones(situation.count, bool), names_thing=True)
    if verdict.fit < _TRUE or not any(claim.landmarks for claim in verdict.match.claims):
        return EVEN if has_verb or len(selections) > 1 else 1.0
    # The words are true of the table as it is. A name needs no landmark, but may have one.
    return EVEN if mentioned.is_clear and (request.unknown or not has_verb) else 0.0


def _respelt(situation: Situation, term: Term) -> Term:
    """A word that was never heard may be a name, badly spelt. It stays in doubt."""
    vocabulary = situation.vocabulary
    if term.known or len(term.text) < _SHORTEST_NAME or was_heard(vocabulary, term.text):
        return term
    names = [w for w, sense in vocabulary.attributes.items() if sense.main.domain.kind == "nominal"]
    alike = get_close_matches(term.text, names, 1, _ALIKE)
    return read_terms(vocabulary, alike[0], situation.setting.measured)[0] if alike else term


def _is_simple(request: Request) -> bool:
    """Whether it is one move of one object, in words of a kind that training has seen."""
    orders = [order for order in request.orders if order.act in ("put", "stack")]
    selections = [each for order in orders for each in order.selections]
    heads = ({term.key for term in each.head if term.is_quality} for each in selections)
    kept = {word.term for clause in request.clauses for word in clause.words}
    places = (each.place for order in orders for each in order.placements[:1] if each.place)
    return not (
        any(first.isdisjoint(second) for first, second in pairwise(filter(None, heads)))
        or any(each.quantity.count != 1 or each.excluded for each in selections[:1])
        or any(clause.is_withdrawn or clause.mood == "prohibition" for clause in request.clauses)
        or any(word.term.is_grounded and word.term not in kept for word in request.words)
        or not all(_is_familiar(request.reader.vocabulary, place) for place in places)
    )


def _is_familiar(vocabulary: Vocabulary, place: Place) -> bool:
    if any(each.is_metric for anchor in place.anchors for each in anchor.distances):
        return False
    return all(was_heard(vocabulary, term.text) for term in place.head)


def _is_understood(request: Request) -> bool:
    """Whether the rules have found a plain place for each move, and have passed over no word."""
    orders = [order for order in request.orders if order.act in ("put", "stack")]
    best = [order.placements[0] for order in orders if order.act == "put"]
    return (
        bool(orders)
        and not any(order.doubtful or order.unmeasured for order in orders)
        and all(each.place and each.place.is_read and each.log_prior >= 0 for each in best)
    )
