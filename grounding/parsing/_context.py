"""Clauses that tell of the same objects as a request next to them."""

from collections.abc import Sequence

from grounding.parsing._clauses import ASKING, Clause
from grounding.parsing._noun_phrases import LINKS, landmark_pronoun
from grounding.parsing._words import BOUNDARIES, NOUNS, VERBS, any_has


def with_context(clauses: Sequence[Clause]) -> list[Clause]:
    """Give each request what its neighbours say of the same objects, as in "there are three blue
    blocks; take the middle one"."""
    kept: list[Clause] = []
    for clause in clauses:
        if kept and clause.mood == "chat" and not any_has(clause.words, "grounded", *NOUNS):
            continue  # it must not part two clauses about one object
        if kept and _is_no_request(kept[-1], clause):
            kept[-1].mood = "statement"
        tells_more = clause.mood == "description" and any_has(clause.words, "grounded")
        if clause.asks and kept and (tells_more or not clause.is_anaphoric):
            if _names_landmark(kept[-1], clause):
                at, landmark = landmark_pronoun(clause.words) or 0, kept.pop()
                phrase = [word for word in landmark.words if not word.has(*VERBS, "remark")]
                clause.words[at : at + 1] = phrase
            while kept and _sets_the_scene(kept[-1], clause):
                earlier = kept.pop()
                said = [*earlier.before, *earlier.words, *earlier.after, *clause.opener]
                clause.before, clause.opener = [*said, *clause.before], earlier.opener
            if kept and kept[-1].verb == "seek" and kept[-1].asks:
                kept[-1].mood = "statement"  # what was to be found is only a landmark
        elif kept and _adds_to(kept[-1], clause):
            kept[-1].after += [*clause.opener, *clause.words]
            continue
        kept.append(clause)
    return kept


def _is_no_request(earlier: Clause, clause: Clause) -> bool:
    """As the first words of "the ball, point at it" and of "step one, take the ball" are."""
    if earlier.mood != "description" or earlier.moves or not (clause.asks and clause.verb):
        return False
    if clause.is_anaphoric:
        return clause.verb == "point" and not any_has(clause.opener, "and", "then")
    is_off_table = not any_has(earlier.words, "grounded", "all", "it", "them", "things", "not")
    return is_off_table and clause.moves and not any_has(clause.opener, "and", "then")


def _adds_to(request: Clause, clause: Clause) -> bool:
    if clause.mood != "statement" or not request.asks or request.moves or request.is_about_all:
        return False
    return any_has(clause.words, "pronoun") or not _differ(request, clause)


def _names_landmark(earlier: Clause, clause: Clause) -> bool:
    """As in "find the ball; take the one next to it"."""
    is_single = not any_has(earlier.words, "things", "number") and not earlier.before
    is_shown = earlier.mood == "statement" and not any_has(earlier.words, "copula")
    is_named = (earlier.verb == "seek" or is_shown) and any_has(earlier.words, "grounded")
    return is_named and is_single and landmark_pronoun(clause.words) is not None


def _sets_the_scene(earlier: Clause, clause: Clause) -> bool:
    if earlier.is_withdrawn or earlier.moves or clause.moves:
        return False
    if earlier.mood not in (*ASKING, "statement") or any_has(clause.head, "other", "rest"):
        return False
    if earlier.mood == "description" and any_has(earlier.words[:1], *LINKS, "not"):
        return True  # "next to the ball, take the red one", or "not the ball; take the red one"
    is_order = earlier.mood == "order" and earlier.verb != "seek"
    if is_order and any_has([*earlier.opener, *clause.opener], "and", "then", "before", "after"):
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
