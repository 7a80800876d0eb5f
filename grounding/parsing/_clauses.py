"""Joining segments into clauses, with corrections applied and what was withdrawn left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

from grounding.parsing._moods import Mood, mood_of
from grounding.parsing._noun_phrases import (
    LINKS,
    head_span,
    landmark_pronoun,
    names_place,
    phrase_spans,
)
from grounding.parsing._repairs import repaired
from grounding.parsing._segments import Segment, cut_into_segments
from grounding.parsing._words import (
    BOUNDARIES,
    DESCRIBING,
    DETERMINERS,
    GROUPS,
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
    return is_to_object or _names_goal_region(rest)


def _names_goal_region(rest: Sequence[Word]) -> bool:
    """A thing may lie "to the left", but only goes "to the middle" or "to the top left corner"."""
    if not any_has(rest[:1], "toward"):
        return False
    regions = takewhile(lambda word: word.has("article", "region"), rest[1:])
    return any(each.term.attribute and each.term.attribute.main.axis is None for each in regions)


def read_clauses(words: Sequence[Word]) -> list[Clause]:
    clauses: list[Clause] = []
    opener: list[Word] = []
    denial: list[Word] = []
    for segment in cut_into_segments(words):
        if denial and segment.words and not segment.verb:
            segment.words = [*denial, *segment.opener, *segment.words]
        opener = segment.opener = [*opener, *segment.opener]
        if clauses and _sets_down(clauses[-1], segment):
            segment.words = [_as_put(word) for word in segment.words]
        mood = mood_of(segment, follows=bool(clauses))
        if clauses and mood in ASKING and _only_tells(clauses[-1], segment):
            mood = "chat"
        if mood == "aside" and not _may_qualify(clauses, segment):
            continue
        if (
            clauses
            and mood == "chat"
            and all(w.has("speaker", "filler", "with") for w in segment.words)
        ):
            continue  # the "I have" of "I have changed my mind"
        if clauses and mood == "description" and _only_denies(clauses[-1], segment):
            denial = segment.words
            continue
        if len(clauses) > 1 and _interrupts_correction(*clauses[-2:], segment):
            segment.opener = [*clauses.pop().opener, *segment.opener]
        opener, denial = [], []
        if not (clauses and _joins(clauses, segment, mood)):
            clauses.append(Clause(mood, segment.verb, segment.words, segment.opener))
    if denial or (any_has(opener, "retract") and not any_has(opener[:1], "and")):
        _withdraw(clauses)
    return _in_order_of_time(clauses)


def _only_tells(last: Clause, segment: Segment) -> bool:
    """As the second part does in "my friend will come and take it", in "take the ball, I need the
    room", and in "move it left, it is too near the edge"."""
    words, opener = segment.words, segment.opener
    if not segment.verb:
        is_placed = last.asks and last.moves and names_place(last.words)
        is_why = any_has(words[:1], "subject", "it") and any_has(words, "again")
        return is_placed and is_why
    is_infinitive = any_has(words[-2:-1], "toward") and any_has(words[-1:], *VERBS)
    if is_infinitive and last.mood == "statement" and any_has(last.words, "unknown"):
        return True  # "es wäre ein Fehler, ihn zu nehmen"
    is_unfinished = not (last.asks or last.verb or any_has(last.words, *DESCRIBING))
    if is_unfinished and len(opener) == 1 and opener[0].has("and"):
        has_subject = any_has(last.words[:1], "my", "speaker")
        return has_subject and any_has(words[:1], *VERBS) and segment.verb != "want"
    is_own_wish = any_has(words, "want") and any_has(words[: find(words, "want")], "speaker", "it")
    names_more = any_has(words, "grounded", "you", "again", "instead", "other", "rest", "all")
    is_reason = last.asks and all(word.has(*BOUNDARIES) for word in opener)
    return is_reason and is_own_wish and not names_more and not last.is_anaphoric


def _interrupts_correction(request: Clause, last: Clause, segment: Segment) -> bool:
    """As the excuse does in "the red one, sorry, I am silly, the blue one"."""
    is_excuse = last.mood == "chat" and not any_has(last.words, "grounded", *NOUNS, *VERBS)
    corrects = any_has([*last.opener, *segment.opener], *_CORRECTIONS)
    return request.asks and is_excuse and corrects and any_has(segment.words, "grounded")


def _sets_down(last: Clause, segment: Segment) -> bool:
    """In "take it and leave it by the ball", leaving is putting."""
    words = segment.words
    is_next = (
        last.asks and last.verb in ("pick", "carry") and any_has(segment.opener, "and", "then")
    )
    verb = find(words, "lay")
    is_placed = any_has(words[verb + 1 : verb + 2], "it", "them") and any_has(words, "grounded")
    return is_next and is_placed and not any_has(words, "dont", "negation", "relative")


def _as_put(word: Word) -> Word:
    return Word(word.term, word.tags - {"leave"} | {"put"}) if word.has("lay") else word


def _only_denies(last: Clause, segment: Segment) -> bool:
    """As "not pink" does in "pink, no, not pink, teal". The correction is still to come."""
    said, denied = _said(last.words), _said(segment.words)
    is_denial = any_has(segment.opener, *_CORRECTIONS) and any_has(segment.words[:1], "not")
    return is_denial and last.asks and bool(denied) and denied <= said


def _said(words: Sequence[Word]) -> set[str]:
    return {word.term.key for word in words if word.has("grounded")}


def _in_order_of_time(clauses: list[Clause]) -> list[Clause]:
    """Of "before you do this, do that" and of "do this after you do that"."""
    ordered = list(clauses)
    for at in range(len(clauses) - 1):
        leads = any_has(clauses[at].opener, "before") and not (at and clauses[at - 1].asks)
        trails = any_has(clauses[at + 1].opener[-1:], "after") and len(clauses[at + 1].opener) == 1
        if leads or trails:
            ordered[at], ordered[at + 1] = ordered[at + 1], ordered[at]
    return ordered


def _may_qualify(clauses: Sequence[Clause], segment: Segment) -> bool:
    """Whether unknown words on their own may add to a description: "the red one, wooden"."""
    if not (clauses and clauses[-1].asks):
        return False
    if any_has(segment.opener, *_CORRECTIONS) and any_has(segment.words, "particle"):
        return clauses[-1].moves  # "slide it up, sorry, down"
    return not any_has(segment.opener, "stop") and any_has(segment.words, "unknown")


def _withdraw(clauses: Sequence[Clause]) -> None:
    for clause in [each for each in clauses if each.asks][-1:]:
        clause.is_withdrawn = True


def _joins(clauses: list[Clause], segment: Segment, mood: Mood) -> bool:
    """Let the segment go on with the last clause or correct it; false if it starts another."""
    last, opener = clauses[-1], segment.opener
    new = Clause(mood, segment.verb, segment.words, opener)
    if mood in ("prohibition", "later") and new.is_anaphoric and last.asks:
        last.is_withdrawn = _forbids(new, last)
        return False
    if any_has(opener, *_CORRECTIONS) or (any_has(new.words, "instead") and last.asks):
        return _corrects(clauses, new)
    if _only_ends_move(last, new):
        last.verb = "stack" if new.verb == "stack" else last.verb
    elif words := _completed(last, new):
        last.words, last.mood, last.verb = words, mood, new.verb
    elif new.is_fragment and last.asks and _is_another(new):
        span, phrase = head_span(last.words), [word for word in new.words if not word.has("again")]
        place = last.words[span.stop :] if last.moves and not names_place(phrase) else []
        clauses.append(_with_same_verb(last, replace(new, words=[*phrase, *place])))
    elif new.is_fragment and _goes_on(last, segment):
        last.words = [*last.words, *opener, *new.words]
    elif new.is_fragment and last.asks and last.verb:  # "take the red one, then the blue one"
        clauses.append(_with_same_verb(last, new))
    else:
        return False
    return True


def _is_another(fragment: Clause) -> bool:
    """As "the ball too" is, with or without an "and"."""
    said = [word for word in fragment.words if word.has("again") or not word.has("filler")]
    return any_has(said[:1], "article") and any_has(said[-1:], "again")


def _only_ends_move(last: Clause, new: Clause) -> bool:
    """As the last clause of "carry it to the ball and put it there" does."""
    is_bare = new.is_anaphoric and not any_has(new.words, "grounded", "unknown", "number", *LINKS)
    is_placed = last.asks and last.moves and names_place(last.words)
    return is_placed and is_bare and new.asks and new.verb in ("put", "stack")


def _forbids(prohibition: Clause, request: Clause) -> bool:
    """ "Don't take it" undoes a request for it. "Don't drop it" and "leave it there" do not."""
    if prohibition.verb == "leave":
        return not (request.moves and any_has(prohibition.opener, "and", "then"))
    if not (request.verb and prohibition.verb):
        return True
    return prohibition.verb != "unable" and prohibition.moves == request.moves


def _corrects(clauses: list[Clause], new: Clause) -> bool:
    last, words, opener = clauses[-1], new.words, new.opener
    is_beside = any_has(words[:1], *DETERMINERS) and landmark_pronoun(words) is not None
    if new.is_fragment and last.asks and not last.moves and (is_beside or any_has(words, "other")):
        last.is_withdrawn = True  # it stays, to say what this is other than, or beside
        clauses.append(_with_same_verb(last, new))
        return True
    if new.is_fragment and last.mood not in ("chat", "later", "question"):
        copula = find(words, "copula")
        again = words[copula + 1 :] if copula < find(words, "grounded") else words
        last.words, last.is_withdrawn = repaired(last.words, again, last.moves), False
        return True
    retracts = any_has(opener, "retract")
    adds = any_has(opener[-1:], "and", "then") or (new.is_anaphoric and not retracts)
    adds &= not (last.moves and new.verb in ("pick", "carry"))  # "actually, just hand it to me"
    adds &= {last.verb, new.verb} not in ({"point", "pick"}, {"point", "carry"})
    cancels = new.mood == "prohibition" and _said(new.words) <= _said(last.words)
    if not adds and (cancels or new.mood == "order" or (retracts and not _tells_more(last, new))):
        _withdraw(clauses)
    return False


def _tells_more(last: Clause, new: Clause) -> bool:
    """ "It is on the left, no, the ball is on the left" mends a detail, and withdraws nothing."""
    return new.mood == "statement" and last.mood == "description" and any_has(last.words, "copula")


def _completed(last: Clause, new: Clause) -> list[Word]:
    """The words of both, if the last clause was only the beginning of the new one."""
    if not last.asks or new.is_fragment:
        return []
    if new.mood == "order" and not any_has(last.words, *DESCRIBING, "unknown"):
        return [*last.words, *new.words]  # "pick and place it"
    is_goal = not last.verb and any_has(last.words[:1], "goal")
    if not (last.mood == "description" or is_goal) or any_has(last.words, "copula"):
        return []
    if any_has(last.words[:1], *LINKS) and new.moves and not names_place(new.words):
        return [*new.words, *last.words]  # "on the red one, put the blue one"
    is_list = any_has(new.opener, "and") and not any_has(new.opener, "then", "stop")
    if is_list and any_has(new.words[:1], "article", "quality"):
        return [*last.words, *new.opener, *new.words]  # "the red one and the blue one are mine"
    return []


def _with_same_verb(last: Clause, new: Clause) -> Clause:
    verbs = [word for word in last.words if word.has(*VERBS)]
    return Clause(last.mood, last.verb, [*verbs, *new.words], new.opener)


def _goes_on(last: Clause, segment: Segment) -> bool:
    opener, words = segment.opener, segment.words
    if last.asks:
        if any_has(opener, "stop") and any_has(last.head, "things", *GROUPS):
            return not any_has(words[:1], *DETERMINERS)  # "The red ones. The second from the left."
        is_next = any_has(opener, "then") and any_has(words[:2], *DETERMINERS, "quality")
        return not is_next or any_has(words, "copula") or any_has(last.words, "copula")
    if last.mood in ("prohibition", "later"):
        return not any_has([*opener, *words], "but", "instead", "wanted")
    if any_has(opener, "stop") or last.is_withdrawn or any_has(words, "copula"):
        return False
    if any_has(words[:1], "indefinite") and not any_has(last.words, *DESCRIBING):
        return last.mood == "statement"  # "look, a red one"
    is_new_phrase = not any_has(opener, "and") and any_has(words[:1], *DETERMINERS, "subject", "it")
    return not is_new_phrase
