"""Self-corrections: what is left of a clause when the speaker has said part of it again."""

from collections.abc import Sequence

from grounding.parsing._noun_phrases import LINKS, phrase_spans
from grounding.parsing._words import (
    BOUNDARIES,
    DETERMINERS,
    NOUNS,
    VERBS,
    Word,
    any_has,
    find,
    grounded_keys,
)

_LONGEST_REACH = 3  # phrases; in longer talk, a correction is about the last one only


def repaired(said: Sequence[Word], again: Sequence[Word], moves: bool) -> list[Word]:
    """`again` replaces the part of `said` that it is most like. `moves` is true of a put."""
    denied = again[: len(again) - len(_without_denial(said, again))]
    again = again[len(denied) :]
    verbs = (word.term.text for word in said if word.has(*VERBS))
    if again and any(verb.endswith(f" {again[0].term.text}") for verb in verbs):
        again = again[1:]  # "point at the ball, no, at the cube"
    old, new = phrase_spans(said), phrase_spans(again)
    if not again:
        return list(said)
    if len(old) > _LONGEST_REACH and not moves:
        return [*said[: old[-1].start], *again]
    if not old or find(said, "not") < find(said, "grounded", "it", *NOUNS):
        return [*(word for word in said if word.has(*VERBS)), *again]  # "not that, I meant this"
    if any_has(again[:1], "between") and any_has(said, "between"):
        return [*said[: find(said, "between")], *again]
    if not new or any_has(again[: new[0].start], *LINKS):
        return _with_other_link(said, again, old, has_phrase=bool(new))
    if len(new) > 1:
        first = old[max(0, len(old) - len(new))] if moves else old[0]
        return [*said[: first.start], *again]
    phrase = again[new[0]]
    if (link := _same_link(said, old, phrase)) is not None:
        return [*said[:link], *phrase, *said[link + 1 :]]
    repeats = [grounded_keys(phrase) <= grounded_keys(said[span]) for span in old]
    if any_has(said, "and") and not moves and grounded_keys(phrase) and any(repeats):
        return [*said[: old[0].start], *again]  # "red and blue, no, only blue"
    likeness = [(_likeness(said[span], denied or phrase), at) for at, span in enumerate(old)]
    span = old[max(likeness)[1]]
    kept = said[span.stop :] if moves or not any_has(phrase[:1], *DETERMINERS) else []
    return [*said[: span.start], *_mended(said[span], phrase), *again[new[0].stop :], *kept]


def _without_denial(said: Sequence[Word], again: Sequence[Word]) -> Sequence[Word]:
    """In "the black one, no, not black, the brown one", the correction starts at "the"."""
    if not any_has(again[:1], "not"):
        return again
    keys = {word.term.key for word in said}
    for at, word in enumerate(again[1:], 1):
        is_next_phrase = word.has(*DETERMINERS, *BOUNDARIES) and any_has(again[:at], "grounded")
        if is_next_phrase or (word.has("grounded") and word.term.key not in keys):
            return again[at:] if any_has(again[:at], "grounded") else again
    return []


def _with_other_link(
    said: Sequence[Word], again: Sequence[Word], old: Sequence[slice], has_phrase: bool
) -> list[Word]:
    """As in "on the red one, no, next to it"."""
    if any_has(said[old[-1].stop :], *LINKS) or len(old) < 2:
        return [*said[: old[-1].stop], *again]
    landmark = said[old[-1].start :]
    if any_has(again[-1:], "it", "them"):
        return [*said[: old[-2].stop], *again[:-1], *landmark]
    return [*said[: old[-2].stop], *again, *([] if has_phrase else landmark)]


def _same_link(said: Sequence[Word], old: Sequence[slice], phrase: Sequence[Word]) -> int | None:
    """Where a lone "right" corrects the "left of" between two phrases."""
    if len(phrase) != 1 or not phrase[0].has("relation"):
        return None
    inside = {at for span in old for at in range(span.start, span.stop)}
    links = [at for at, word in enumerate(said) if word.has("relation") and at not in inside]
    return links[-1] if links else None


def _role(word: Word) -> str:
    sense = word.term.attribute
    return (
        sense.role if sense else "ordinal" if word.has("ordinal") else "number" * word.has("number")
    )


def _likeness(old: Sequence[Word], new: Sequence[Word]) -> tuple[bool, int]:
    """To say a word again corrects nothing, but to deny it shows which phrase is meant."""
    roles = {_role(word) for word in old} & {_role(word) for word in new} - {""}
    changes = (
        any_has(new, "not")
        or not grounded_keys(new)
        or not grounded_keys(new) <= grounded_keys(old)
    )
    return bool(roles) and changes, len(grounded_keys(old) & grounded_keys(new))


def _mended(old: Sequence[Word], new: Sequence[Word]) -> list[Word]:
    """A whole new phrase stands alone. Bare words, or only another size or place, keep the rest:
    "the big red one, no, the small one" is red."""
    roles = {_role(word) for word in new} - {""}
    if roles == {"number"} and any_has(old[:1], "placeholder", "indefinite"):
        return [*(word for word in new if _role(word)), *old[1:]]  # "one red one, no, two"
    is_whole = any_has(new[:1], *DETERMINERS) and any_has(new, "color", "noun")
    if is_whole or not roles or not roles <= {_role(word) for word in old}:
        return list(new)
    if not any_has(old[:1], *DETERMINERS) and any_has(new, "color") and any_has(new, *NOUNS):
        return list(new)
    first = next(at for at, word in enumerate(old) if _role(word) in roles)
    rest = [word for word in old[first:] if _role(word) not in roles]
    return [*old[:first], *(word for word in new if _role(word) or word.has("unknown")), *rest]
