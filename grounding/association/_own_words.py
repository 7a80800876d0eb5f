"""Which words of a sentence describe its target, as far as the language file alone can tell.

In "the cube left of the ball that is not red", "ball" and "red" are untrue of the target. A small
corpus cannot afford them as noise. No scene is consulted, so the permutation test stays valid.
"""

from collections.abc import Sequence

from grounding.parsing import Grammar

_PLACES = {"on", "in", "near", "far", "left", "right", "up", "down"}
_ENDS_CLAUSE = {"stop", "comma", "but"}
_ENDS_PHRASE = _ENDS_CLAUSE | {"copula", "place", "link", "than", "not"}


def is_place_word(word: str, grammar: Grammar) -> bool:
    return not grammar.classes_of(word) and bool(grammar.marks_of(word) & _PLACES)


def own_words(said: Sequence[str], grammar: Grammar) -> list[bool]:
    """For each word, false if it is denied, or is a landmark's or a relation's."""
    own = [True] * len(said)
    classes = [grammar.classes_of(word) for word in said]
    is_place = [is_place_word(word, grammar) for word in said]
    particles = {w for cue in ("case", "topic", "toward") for w in grammar.cues.get(cue, ())}
    joints = grammar.cues.get("attributive", ())

    def withhold(places: range, ends: set[str], stops_at_joint: bool = False) -> None:
        for at in places:
            if (
                classes[at] & ends
                or said[at] in particles
                or (stops_at_joint and said[at] in joints)
            ):
                break
            own[at] = False

    for at in range(len(said)):
        before, after = range(at - 1, -1, -1), range(at + 1, len(said))
        if "not" in classes[at] and grammar.order.verb_last:
            withhold(before[:1], _ENDS_PHRASE)
        elif "not" in classes[at]:
            withhold(after, _ENDS_CLAUSE | {"and", "pointer"}, stops_at_joint=True)
        elif is_place[at] and grammar.order.landmark_first:
            if any(not grammar.is_listed(said[each]) for each in before[:2]):
                own[at] = False
                withhold(before, _ENDS_PHRASE)
        elif is_place[at] and after and classes[at + 1] & {"link", "article"}:
            withhold(range(at, len(said)), _ENDS_CLAUSE | {"copula"})
    return own
