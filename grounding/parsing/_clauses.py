"""A clause: its mood, its head, and whether it moves anything."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from grounding.parsing._moods import Mood
from grounding.parsing._noun_phrases import (
    LINKS,
    head_span,
    names_place,
    phrase_spans,
)
from grounding.parsing._words import (
    BOUNDARIES,
    DETERMINERS,
    NOUNS,
    Word,
    any_has,
    find,
)

ASKING = ("order", "description")  # the moods that ask for an action


@dataclass
class Clause:
    mood: Mood
    verb: str
    words: list[Word]
    opener: list[Word] = field(default_factory=list)
    before: list[Word] = field(default_factory=list)  # what other clauses say of the same objects
    after: list[Word] = field(default_factory=list)
    is_withdrawn: bool = False

    @property
    def asks(self) -> bool:
        return self.mood in ASKING and not self.is_withdrawn

    @property
    def is_fragment(self) -> bool:
        """Whether it could be a part of the clause before it."""
        return self.mood in ("description", "aside") or (self.mood == "order" and not self.verb)

    @property
    def moves(self) -> bool:
        """Whether it names a destination, or ought to."""
        if self.verb in ("put", "stack") or any_has(self.words, "goal"):
            return True
        if self.mood == "description":
            is_terse = not any_has(self.words[:1], *DETERMINERS) and not any_has(
                self.words, "copula"
            )
            goes = _names_goal_region(self.after_head) or _is_nudge(self.words)
            return _is_telegraphic(self.words) or (is_terse and goes)
        if any_has(self.words[: find(self.words, "grounded") + 1], "me"):
            return False  # "bring me the one next to the ball"
        return self.verb in ("pick", "carry") and _has_goal(self)

    @property
    def may_move(self) -> bool:
        """Whether a place that it names may be where the object is wanted, and not where it is."""
        is_terse = self.mood == "description" and not any_has(self.words[:1], *DETERMINERS)
        if self.moves or not (is_terse or self.verb == "want"):
            return False
        is_described = any_has(self.after_head, "copula", "relative", "with")
        return any_has(self.head, "quality") and names_place(self.words) and not is_described

    @property
    def head(self) -> list[Word]:
        return self.words[head_span(self.words)]

    @property
    def after_head(self) -> list[Word]:
        return self.words[head_span(self.words).stop :]

    @property
    def is_about_all(self) -> bool:
        """Whether it asks for every object, whatever it is like."""
        is_narrowed = any_has(self.words, "grounded", "except", "number")
        return self.mood == "order" and any_has(self.head, "all") and not is_narrowed

    @property
    def is_anaphoric(self) -> bool:
        """Whether it is about "it" or "them", or names no object at all."""
        head = self.head
        if any_has(head, "it", "them"):
            return not any_has(head, "grounded")
        return not any_has(self.words, "grounded", "all", "rest", "other", "unknown", *NOUNS)


def _is_telegraphic(words: Sequence[Word]) -> bool:
    """Whether it is like "red on blue", which has no verb and no article, and asks for a move."""
    if not any_has(words, "support") or any_has(words, "article", "copula", "placeholder"):
        return False
    if any_has(words[: find(words, "support") + 2], *BOUNDARIES):
        return False
    if len(spans := phrase_spans(words)) != 2:
        return False
    is_on = any_has(words[spans[0].stop : spans[1].start], "support")
    return is_on and all(any_has(words[span], "quality") for span in spans)


def _is_nudge(words: Sequence[Word]) -> bool:
    """As "red up a bit" is. "Red, a bit left of blue" says where it lies."""
    at = next((at for at, word in enumerate(words) if "bit" in word.term.marks), 0)
    around = words[max(0, at - 1) :]
    is_directed = any_has(around, "particle", "region") and not any_has(words[at:], "quality")
    return is_directed and any_has(words[:at], "quality") and not any_has(words, *BOUNDARIES)


def _has_goal(clause: Clause) -> bool:
    """ "Take it to the blue one" has one, and "take the one to the left" has not."""
    rest = clause.after_head
    is_nearer = clause.verb == "carry" and any(word.term.degree == "more" for word in rest)
    if (any_has(rest, "me") and not is_nearer) or any_has(rest[:1], "relative"):
        return False
    if clause.verb == "carry":
        is_attribute = any_has(rest[:1], "link") and not any_has(rest[:1], "toward")
        said = [word for word in rest if not word.has("filler") or word.has("particle")]
        if len(said) == 1 and said[0].has("particle"):
            return False  # "bring it over"
        is_placed = any_has(rest, "grounded", "between") and any_has(rest, *LINKS, "region")
        return is_placed and not is_attribute  # "of red colour"
    named = [word for word in rest[1:3] if word.has("grounded")]
    is_to_object = any_has(rest[:1], "toward") and any_has(named[:1], "quality")
    if any(word.term.is_distance for word in clause.words[: -len(rest) or None]):
        return False  # "the closest one to the ball"
    return is_to_object or _names_goal_region(rest)


def _names_goal_region(rest: Sequence[Word]) -> bool:
    """A thing may lie "to the left", but only goes "to the middle" or "to the top left corner"."""
    if not any_has(rest[:1], "toward"):
        return False
    regions = takewhile(lambda word: word.has("article", "region"), rest[1:])
    return any(each.term.attribute and each.term.attribute.main.axis is None for each in regions)
