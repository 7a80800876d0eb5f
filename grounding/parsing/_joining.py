"""Joining segments into clauses, with corrections applied and what was withdrawn left out."""

from collections.abc import Sequence
from dataclasses import replace

from grounding.parsing._clauses import ASKING, Clause
from grounding.parsing._moods import Mood, mood_of
from grounding.parsing._noun_phrases import (
    LINKS,
    landmark_pronoun,
    names_place,
)
from grounding.parsing._repairs import repaired
from grounding.parsing._segments import Segment, cut_into_segments
from grounding.parsing._words import (
    BOUNDARIES,
    DESCRIBING,
    DETERMINERS,
    GROUPS,
    IT,
    NOUNS,
    VERBS,
    Word,
    any_has,
    find,
    grounded_keys,
)

_CORRECTIONS = ("repair", "retract")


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
        if clauses and _singles_out_of_all(clauses[-1], segment, mood):
            mood = "statement"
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
        if len(clauses) > 1 and _interrupts_correction(clauses[-2], clauses[-1], segment):
            segment.opener = [*clauses.pop().opener, *segment.opener]
        opener, denial = [], []
        if not (clauses and _joins(clauses, segment, mood)):
            clauses.append(Clause(mood, segment.verb, segment.words, segment.opener))
    if denial or (any_has(opener, "retract") and not any_has(opener[:1], "and")):
        _withdraw(clauses)
    _leave_speakers_share(clauses)
    return _in_order_of_time(clauses)


def _leave_speakers_share(clauses: Sequence[Clause]) -> None:
    """Alone, "I'll take the red one" asks for it. With "you take the blue one", it keeps it."""
    asking = [clause for clause in clauses if clause.asks]
    orders = [each for each in asking if each.verb and not any_has(each.words, "claim", "want")]
    if any(not (each.is_anaphoric or any_has(each.words, "me", "again")) for each in orders):
        for clause in asking:
            if any_has(clause.words, "claim"):
                clause.mood = "prohibition"


def _singles_out_of_all(last: Clause, segment: Segment, mood: Mood) -> bool:
    """What "take everything, the red one first" goes on to say does not describe them all."""
    is_pause = bool(segment.opener) and all(word.has(*BOUNDARIES) for word in segment.opener)
    is_remark = mood == "description" or (mood == "order" and segment.verb == "want")
    said = [word for word in segment.words if not word.has("filler")]
    describes = any_has(said[:1], "except", "not", "relative", "other", *LINKS)
    is_member = any_has(segment.words, "quality") and not describes
    return last.is_about_all and is_pause and is_remark and is_member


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
    said, denied = grounded_keys(last.words), grounded_keys(segment.words)
    is_denial = any_has(segment.opener, *_CORRECTIONS) and any_has(segment.words[:1], "not")
    return is_denial and last.asks and bool(denied) and denied <= said


def _in_order_of_time(clauses: list[Clause]) -> list[Clause]:
    """Of "before you do this, do that" and of "do this after you do that"."""
    asking = [clause for clause in clauses if clause.asks]
    if len(asking) == 1 and any_has(asking[0].opener, "before"):
        asking[0].mood = "later"  # "ask me before you take it"
    ordered = list(clauses)
    for at in range(len(clauses) - 1):
        leads = any_has(clauses[at].opener, "before") and not (at and clauses[at - 1].asks)
        opener = clauses[at + 1].opener
        is_last = len(opener) == 1 or at + 2 == len(clauses)
        trails = any_has(opener, "after") and is_last and clauses[at].asks
        if leads or trails:
            ordered[at], ordered[at + 1] = ordered[at + 1], ordered[at]
    return ordered


def _may_qualify(clauses: Sequence[Clause], segment: Segment) -> bool:
    """Whether unknown words on their own may add to a description: "the red one, wooden"."""
    if not (clauses and clauses[-1].asks):
        return False
    if any_has(segment.opener, *_CORRECTIONS, "and") and any_has(segment.words, "particle"):
        return clauses[-1].moves  # "slide it up, sorry, down", or "left and then up"
    return not any_has(segment.opener, "stop") and any_has(segment.words, "unknown")


def _withdraw(clauses: Sequence[Clause]) -> None:
    for clause in [each for each in clauses if each.asks][-1:]:
        clause.is_withdrawn = True


def _joins(clauses: list[Clause], segment: Segment, mood: Mood) -> bool:
    """Let the segment go on with the last clause or correct it; false if it starts another."""
    last, opener = clauses[-1], segment.opener
    new = Clause(mood, segment.verb, segment.words, opener)
    is_by_number = any_has(new.words, "ordinal") and not any_has(new.words, "grounded")
    if mood == "prohibition" and is_by_number:  # "skip the first part": of what, is not known
        for clause in clauses:
            clause.is_withdrawn |= clause.asks
        return False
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
        phrase = [word for word in new.words if not word.has("again")]
        place = last.after_head if last.moves and not names_place(phrase) else []
        clauses.append(_with_same_verb(last, replace(new, words=[*phrase, *place])))
    elif new.is_fragment and _is_next_leg(last, new):
        clauses.append(_with_same_verb(last, replace(new, words=[IT, *new.words])))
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


def _is_next_leg(last: Clause, fragment: Clause) -> bool:
    """As "then down a bit" is after "move it left"."""
    if not (last.asks and last.verb == "put" and any_has(fragment.opener, "then")):
        return False
    ways = [word for word in fragment.words if word.has("region", "particle")]
    is_return = any(word.has("region") and word.has("particle") for word in ways)  # "then back"
    is_way = bool(ways) and not (is_return or any_has(fragment.words, "quality", "placeholder"))
    return is_way and any_has([*last.after_head, last.words[-1]], "region", "particle")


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
    cancels = new.mood == "prohibition" and grounded_keys(new.words) <= grounded_keys(last.words)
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
        is_next = any_has(opener, "then", "after") and any_has(words[:2], *DETERMINERS, "quality")
        return not is_next or any_has(words, "copula") or any_has(last.words, "copula")
    if last.mood in ("prohibition", "later"):
        return not any_has([*opener, *words], "but", "instead", "wanted")
    if any_has(opener, "stop") or last.is_withdrawn or any_has(words, "copula"):
        return False
    if any_has(words[:1], "indefinite") and not any_has(last.words, *DESCRIBING):
        return last.mood == "statement"  # "look, a red one"
    is_new_phrase = not any_has(opener, "and") and any_has(words[:1], *DETERMINERS, "subject", "it")
    return not is_new_phrase
