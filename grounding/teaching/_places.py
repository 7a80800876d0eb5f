"""Teaching a word for a place by one move: the word joins the grammar's table of places."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby

import numpy as np

from grounding._example import Example
from grounding.listener import Situation, stated_placement, stated_truth
from grounding.meaning import View
from grounding.parsing import HEADINGS, Grammar, Request, Vocabulary, read_request, tokens_of

_TRUE = 0.1  # the truth from which words account for a destination
_MOST_MOVES = 500  # of a recording that the rules nearly account for, that are searched for words
_LONGEST = 4  # words in one entry
_STRAIGHT = np.cos(np.radians(10))  # a move within this of a direction was made in that direction
_DIRECTIONS = (
    *((name,) for name in HEADINGS),
    *((x, y) for x in ("left", "right") for y in ("up", "down")),
)


def with_place_word(vocabulary: Vocabulary, example: Example) -> Vocabulary:
    """With the narrowest meaning for the new word that makes the sentence true of the destination.

    A word that was taught as a direction and is then shown on another side comes to mean "near".
    """
    view = View(example.scene)
    if example.target is None or np.isnan(view.centroids[example.target]).any():
        return vocabulary

    def truth(candidate: Vocabulary) -> float:
        return stated_truth(Situation(candidate, view, example.listener), example)

    situation = Situation(vocabulary, view, example.listener)
    request = read_request(vocabulary, example.text, situation.setting)
    word, has_landmark = _new_word(situation, request, example.target)
    if not word or truth(vocabulary) >= _TRUE:
        return vocabulary
    known = vocabulary.grammar.places.words
    was_direction = any(word in words for name, words in known.items() if name in HEADINGS)
    is_goal = not any(clause.moves for clause in request.clauses)
    plain = without_place_word(vocabulary, word)
    if not has_landmark:
        return _without_landmark(plain, word, is_goal, view, example)
    tiers = [
        [("on",)],
        [("between",)],
        [] if was_direction else _DIRECTIONS,
        [("near",)],
        [("far",)],
    ]
    for tier in tiers:
        candidates = [_listed(plain, word, is_goal, classes) for classes in tier]
        if candidates and truth(best := max(candidates, key=truth)) >= _TRUE:
            return best
    return vocabulary


def with_place_words(
    vocabulary: Vocabulary, examples: Sequence[Example], meaningless: frozenset[str]
) -> Vocabulary:
    """After the moves among some examples, one by one. A word for a place is true of no target, so
    the word tests take it for a filler; only the `meaningless` words are sure to be fillers."""
    moves = [each for each in examples if each.destination is not None and each.scene.objects]
    taught = reduce(with_place_word, moves[-_MOST_MOVES:], replace(vocabulary, fillers=meaningless))
    return replace(taught, fillers=vocabulary.fillers) if moves else vocabulary


def said_of_target(vocabulary: Vocabulary, example: Example) -> Example:
    """The example without its words for the place, which are not true of the target as it is."""
    placement = stated_placement(Situation(vocabulary, View(example.scene)), example.text)
    return replace(example, text=placement.referent.text) if placement else example


def without_place_word(vocabulary: Vocabulary, word: str) -> Vocabulary:
    grammar = vocabulary.grammar
    if word not in place_words(grammar):
        return vocabulary
    words = {name: _without(each, word) for name, each in grammar.places.words.items()}
    spots = {each: spot for each, spot in grammar.places.spots.items() if each != word}
    places = grammar.places.model_copy(update={"words": words, "spots": spots})
    cues = {**grammar.cues, "goal": _without(grammar.cues.get("goal", ()), word)}
    return replace(vocabulary, grammar=_changed(grammar, places=places, cues=cues))


def place_words(grammar: Grammar) -> set[str]:
    """Those that were taught: the shipped file does not have them."""
    own, shipped = (
        {*each.spots, *(word for words in each.words.values() for word in words)}
        for each in (grammar.places, Grammar.of(grammar.language).places)
    )
    return own - shipped


def _new_word(situation: Situation, request: Request, target: int) -> tuple[str, bool]:
    """The new words next to the landmark, or else those that follow the target's description; and
    whether there is a landmark."""
    grammar, terms = situation.vocabulary.grammar, request.terms
    said = [term.text for term in terms]
    described = [at for at, term in enumerate(terms) if term.is_quality]
    others = [
        at
        for at in described
        if (sense := terms[at].attribute) and situation.applicability(sense)[target] < _TRUE
    ]
    text = f" {' '.join(said)} "
    if taught := [word for word in sorted(place_words(grammar)) if f" {word} " in text]:
        return max(taught, key=len), bool(others)
    tokens = tokens_of(situation.vocabulary, terms)
    placing = {term for token in tokens if token.roles for term in token.terms}
    unknown = set(request.unknown) | {term.text for term in terms if term.is_on_trial}
    is_new = [t.text in unknown and t not in placing and said.count(t.text) == 1 for t in terms]
    runs = [run for run in _runs(is_new) if run[-1] > min(described, default=0)]
    if others and not grammar.order.landmark_first:
        runs = [run for run in runs if run[-1] < others[0]] or runs
    run = runs[-1][-_LONGEST:] if runs else []
    return " ".join(said[at] for at in run), bool(others)


def _runs(marks: Sequence[bool]) -> Iterator[list[int]]:
    return (list(run) for mark, run in groupby(range(len(marks)), marks.__getitem__) if mark)


def _without_landmark(
    vocabulary: Vocabulary, word: str, is_goal: bool, view: View, example: Example
) -> Vocabulary:
    """A direction if the object went straight in one, and else the very spot."""
    way = np.subtract(example.destination or (), view.centroids[example.target])
    for name, heading in HEADINGS.items():
        if way @ heading > _STRAIGHT * np.linalg.norm(way):
            return _listed(vocabulary, word, is_goal, (name,))
    centre, size = view.frame
    x, y = ((example.destination - centre) / size + 0.5).clip(0, 1).round(4).tolist()
    grammar = _listed(vocabulary, word, is_goal, ()).grammar
    places = grammar.places.model_copy(update={"spots": {**grammar.places.spots, word: (x, y)}})
    return replace(_listed(vocabulary, word, False, ()), grammar=_changed(grammar, places=places))


def _listed(vocabulary: Vocabulary, word: str, is_goal: bool, classes: Sequence[str]) -> Vocabulary:
    """`is_goal` makes the word itself show that something is to move, as "onto" does."""
    grammar = vocabulary.grammar.completed
    words: dict[str, tuple[str, ...]] = {**grammar.places.words}  # type: ignore[dict-item]
    words |= {name: (*words.get(name, ()), word) for name in classes}
    cues = {**grammar.cues, "goal": (*grammar.cues.get("goal", ()), *[word] * is_goal)}
    places = grammar.places.model_copy(update={"words": words})
    attributes = {w: s for w, s in vocabulary.attributes.items() if not (w == word and s.on_trial)}
    grammar = _changed(grammar, places=places, cues=cues)
    return replace(vocabulary, grammar=grammar, attributes=attributes)


def _changed(grammar: Grammar, **tables: object) -> Grammar:
    """Built anew, because a copy would keep what the old one has cached."""
    return Grammar.model_validate(
        {**{n: getattr(grammar, n) for n in Grammar.model_fields}, **tables}
    )


def _without(words: Sequence[str], word: str) -> tuple[str, ...]:
    return tuple(each for each in words if each != word)
