"""Joining segments into clauses, with corrections applied and what was withdrawn left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grounding.parsing._grammar import WordOrder
from grounding.parsing._noun_phrases import head_span
from grounding.parsing._repairs import repaired
from grounding.parsing._segments import Mood, Segment, cut_into_segments, mood_of
from grounding.parsing._words import (
    BOUNDARIES,
    DETERMINERS,
    NOUNS,
    VERBS,
    Word,
    any_has,
    find,
)

ASKING = ("order", "description")  # the moods that ask for an action
_CORRECTIONS = ("repair", "retract")


@dataclass
class Clause:
    mood: Mood
    verb: str
    words: list[Word]
    order: WordOrder
    opener: list[Word] = field(default_factory=list)
    before: list[Word] = field(default_factory=list)  # what other clauses say of the same objects
    after: list[Word] = field(default_factory=list)
    is_withdrawn: bool = False

    @property
    def asks(self) -> bool:
        return self.mood in ASKING and not self.is_withdrawn

    @property
    def moves(self) -> bool:
        """Whether it names a destination, or ought to."""
        if self.verb in ("put", "stack") or any_has(self.words, "goal"):
            return True
        if any_has(self.words[: find(self.words, "grounded") + 1], "me"):
            return False  # "bring me the one next to the ball"
        return self.verb in ("pick", "carry") and _has_goal(self)

    @property
    def head(self) -> list[Word]:
        return self.words[head_span(self.words, self.order, self.moves)]

    @property
    def is_anaphoric(self) -> bool:
        """Whether it is about "it" or "them", or names no object at all."""
        head = self.head
        if any_has(head, "it", "them"):
            return not any_has(head, "grounded")
        return not any_has(self.words, "grounded", "all", "rest", "other", "unknown", *NOUNS)


def _has_goal(clause: Clause) -> bool:
    """ "Take it to the blue one" has one, and "take the one to the left" has not."""
    rest = clause.words[head_span(clause.words, clause.order, moves=True).stop :]
    if any_has(rest, "me") or any_has(rest[:1], "relative"):
        return False
    if clause.verb == "carry":
        return any_has(rest, "grounded", "between")
    named = rest[find(rest, "grounded") :][:1]
    if not (any_has(rest[:1], "toward") and named and named[0].term.attribute):
        return False
    return named[0].has("quality") or named[0].term.attribute.main.axis is None


def read_clauses(words: Sequence[Word], order: WordOrder) -> list[Clause]:
    clauses: list[Clause] = []
    opener: list[Word] = []
    for segment in cut_into_segments(words, order):
        opener = segment.opener = [*opener, *segment.opener]
        mood = mood_of(segment, follows=bool(clauses))
        if mood == "aside" and not _may_qualify(clauses, segment):
            continue
        opener = []
        if not (clauses and _joins(clauses, segment, mood)):
            clauses.append(Clause(mood, segment.verb, segment.words, order, segment.opener))
    if any_has(opener, "retract"):
        _withdraw(clauses)
    return _with_context(clauses)


def _may_qualify(clauses: Sequence[Clause], segment: Segment) -> bool:
    """Whether unknown words on their own may add to a description: "the red one, wooden"."""
    is_same_sentence = bool(clauses) and not any_has(segment.opener, "stop")
    return is_same_sentence and clauses[-1].asks and any_has(segment.words, "unknown")


def _withdraw(clauses: Sequence[Clause]) -> None:
    for clause in [each for each in clauses if each.asks][-1:]:
        clause.is_withdrawn = True


def _joins(clauses: list[Clause], segment: Segment, mood: Mood) -> bool:
    """Let the segment go on with the last clause or correct it; false if it starts another."""
    last, words, opener = clauses[-1], segment.words, segment.opener
    is_fragment = mood in ("description", "aside") or (mood == "order" and not segment.verb)
    new = Clause(mood, segment.verb, words, last.order)
    if mood in ("prohibition", "later") and new.is_anaphoric and last.asks:
        is_another_action = (
            last.verb and new.verb and new.verb != "leave" and new.moves != last.moves
        )
        last.is_withdrawn = not (is_another_action or (last.verb and new.verb == "unable"))
        return False
    if any_has(opener, *_CORRECTIONS) or (any_has(words, "instead") and last.asks):
        if is_fragment and last.asks and not last.moves and any_has(words, "other"):
            last.is_withdrawn = True  # it stays, to say what this is other than
            clauses.append(_with_same_verb(last, segment))
            return True
        if is_fragment and last.mood not in ("chat", "later"):
            copula = find(words, "copula")
            again = words[copula + 1 :] if copula < find(words, "grounded") else words
            last.words, last.is_withdrawn = repaired(last.words, again, last.moves), False
            return True
        adds = any_has(opener[-1:], "and", "then") or (
            new.is_anaphoric and not any_has(opener, "retract")
        )
        if not adds and (mood == "order" or any_has(opener, "retract")):
            _withdraw(clauses)
        return False
    if (
        mood == "order"
        and last.asks
        and not any_has(last.words, "grounded", "it", "them", *NOUNS, "all", "unknown")
    ):
        last.words, last.verb = [*last.words, *words], new.verb  # "go and get"
        return True
    if not is_fragment or not _goes_on(last, segment):
        if is_fragment and last.asks and last.verb:  # "take the red one, then the blue one"
            clauses.append(_with_same_verb(last, segment))
            return True
        return False
    last.words = [*last.words, *opener, *words]
    return True


def _with_same_verb(last: Clause, segment: Segment) -> Clause:
    verbs = [word for word in last.words if word.has(*VERBS)]
    words = [*segment.words, *verbs] if last.order.verb_last else [*verbs, *segment.words]
    return Clause(last.mood, last.verb, words, last.order, segment.opener)


def _goes_on(last: Clause, segment: Segment) -> bool:
    opener, words = segment.opener, segment.words
    if last.asks:
        is_next = any_has(opener, "then") and any_has(words[:2], *DETERMINERS, "quality")
        return not is_next or any_has(words, "copula") or any_has(last.words, "copula")
    if last.mood in ("prohibition", "later"):
        return not any_has([*opener, *words], "but", "instead")
    if any_has(opener, "stop") or last.is_withdrawn:
        return False
    is_new_phrase = not any_has(opener, "and") and any_has(words[:1], *DETERMINERS, "subject", "it")
    return not is_new_phrase


def _with_context(clauses: Sequence[Clause]) -> list[Clause]:
    """Give each request what its neighbours say of the same objects, as in "there are three blue
    blocks; take the middle one"."""
    kept: list[Clause] = []
    for clause in clauses:
        if clause.asks and kept and not clause.is_anaphoric:
            while kept and _sets_the_scene(kept[-1], clause):
                earlier = kept.pop()
                said = [*earlier.before, *earlier.words, *earlier.after, *clause.opener]
                clause.before, clause.opener = [*said, *clause.before], earlier.opener
        elif kept and _adds_to(kept[-1], clause):
            kept[-1].after += [*clause.opener, *clause.words]
            continue
        kept.append(clause)
    return kept


def _adds_to(request: Clause, clause: Clause) -> bool:
    if clause.mood != "statement" or not request.asks or request.moves:
        return False
    return any_has(clause.words, "pronoun") or not _differ(request, clause)


def _sets_the_scene(earlier: Clause, clause: Clause) -> bool:
    if earlier.is_withdrawn or earlier.moves or clause.moves:
        return False
    if earlier.mood not in (*ASKING, "statement") or any_has(clause.words, "other", "rest"):
        return False
    is_order = earlier.mood == "order" and earlier.verb != "seek"
    if is_order and any_has(clause.opener, "and", "then"):
        return False
    if any_has(clause.words, "pronoun", "pointer"):
        return not is_order or any_has(clause.opener, *BOUNDARIES)
    return not _differ(earlier, clause) and not (is_order and _repeats(earlier, clause))


def _differ(first: Clause, second: Clause) -> bool:
    """Whether they begin with different words about one quality, and so with different objects."""
    said = [
        {
            word.term.attribute.group: word.term.key
            for word in clause.head
            if word.term.attribute and word.has("quality")
        }
        for clause in (first, second)
    ]
    return any(said[1].get(group, key) != key for group, key in said[0].items())


def _repeats(first: Clause, second: Clause) -> bool:
    """Two orders that each name a place or a kind in full are two, or the same one twice."""
    return all(any_has(each.words, "region") for each in (first, second))
