"""Reading a move with no rules: the objects that it mentions, and the words around each.

What the words mean is left to weights that are learned from destinations, so this serves any
language and any word order.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from grounding.parsing._place_words import HEADINGS, Token, tokens_of
from grounding.parsing._terms import Term, read_terms
from grounding.parsing._vocabulary import Vocabulary

MOVED, LANDMARK, SAME, START, END = "<moved>", "<landmark>", "<same>", "<start>", "<end>"

_WINDOW = 4  # words to each side of a mention whose exact place counts
_LONGEST_RUN = 3  # words that count together
_OUTLINED = ("between", "corner", "middle", "edge", "bit", "unit", "near", "far", "most")

Words = Sequence[str | int]  # with an object's number in place of each mention of it


@dataclass(frozen=True)
class Mentions:
    """`outline` is `words` with only the mentions, the numbers and the words that are known to be
    about places. Those stand as their meanings, so that "north" learns from "above"."""

    ALWAYS: ClassVar = "request"  # the context that every utterance is in

    objects: Sequence[Sequence[Term]]  # the words for each, in the order of first mention
    words: Words
    outline: Words

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        terms: Sequence[Term],
        is_object: Callable[[Sequence[Term]], bool],
    ) -> Self:
        """`is_object` says whether a run of describing words is about an object."""
        objects: list[Sequence[Term]] = []
        words, outline = list[str | int](), list[str | int]()
        for run in _runs_of_qualities(tokens_of(vocabulary, terms)):
            said = [term for token in run for term in token.terms]
            if _describes(run[0]) and is_object(said):
                known = (n for n, each in enumerate(objects) if _repeats(said, each))
                number = next(known, len(objects))
                objects += [said] * (number == len(objects))
                words += [number, *_endings(said[-1])]
                outline += [number, *_endings(said[-1])]
                continue
            keys = [vocabulary.grammar.numeral(term.key) or term.key for term in said]
            words += " ".join(keys).split()
            outline += [symbol for token in run for symbol in _symbols(token)]
        return cls(objects, words, outline)

    def contexts(self) -> list[str]:
        """What may show what kind of request it is."""
        words = _marked(self.words, {})
        runs = dict.fromkeys(f"said {run}" for run in _runs(words, 2))
        return [self.ALWAYS, f"{min(len(self.objects), 3)} mentioned", *runs]

    def referent_contexts(self, number: int) -> list[str]:
        """What may show that an object is the one to move."""
        words = _marked(self.words, {number: SAME})
        found = [f"mention {min(number + 1, 3)} of {min(len(self.objects), 3)}"]
        found += [f"mentioned {min(words.count(SAME), 3)} times"]
        found += [f"named {term.key}" for term in self.objects[number]]
        return list(dict.fromkeys([*found, *_around(words, words.index(SAME))]))

    def origins(self, moved: int) -> Iterator[tuple[tuple[int, ...], list[str]]]:
        """The objects that the place may be measured from, each with what may show where it is:
        a landmark, the first two together, none for the table, and the moved object itself."""
        landmarks = [number for number in range(len(self.objects)) if number != moved]
        for rank, number in enumerate(landmarks):
            name = f"landmark {min(rank + 1, 3)} of {min(len(landmarks), 3)}"
            marks = {moved: MOVED, number: SAME}
            words, outline = _marked(self.words, marks), _marked(self.outline, marks)
            found = ["landmark", name, *_near_mentions(words)]
            found += [f"outline {each}" for each in _near_mentions(outline)]
            found += [f"{name}: {run}" for run in _runs(words, 1 if landmarks[1:] else 2)]
            found += [f"outline {name}: {run}" for run in _runs(outline, _LONGEST_RUN)]
            yield (number,), list(dict.fromkeys(found))
        words, outline = (_marked(each, {moved: MOVED}) for each in (self.words, self.outline))
        others = [(tuple(landmarks[:2]), "midway")] * (len(landmarks) > 1)
        alone = "" if landmarks else " alone"
        for objects, name in (*others, ((), f"table{alone}"), ((moved,), f"start{alone}")):
            runs = [*_runs(words, 2 if alone else 1), *_runs(outline, 3 if alone else 2)]
            yield objects, [name, *dict.fromkeys(f"{name}: {run}" for run in runs)]


def was_heard(vocabulary: Vocabulary, text: str) -> bool:
    """Whether weights for places were learned from sentences with these words."""
    heard = vocabulary.once(
        "heard in moves",
        lambda: {word for each in vocabulary.place_weights for word in each.split()},
    )
    keys = (vocabulary.grammar.numeral(t.key) or t.key for t in read_terms(vocabulary, text))
    return heard.issuperset(" ".join(keys).split())


def _describes(token: Token) -> bool:
    return token.terms[0].is_quality and not token.has("amount", "bit")


def _runs_of_qualities(tokens: Sequence[Token]) -> list[list[Token]]:
    """Every other token is a run of its own, and so is each of two numerals in a row."""
    runs: list[list[Token]] = []
    for token in tokens:
        pair = (*runs[-1][-1:], token) if runs else ()
        if (
            pair
            and all(map(_describes, pair))
            and not all(t.terms[0].key.isdecimal() for t in pair)
        ):
            runs[-1].append(token)
        else:
            runs.append([token])
    return runs


def _symbols(token: Token) -> list[str]:
    term = token.terms[0]
    if token.has("amount") or "number" in term.classes:
        return [f"<{token.value:g}>"]
    heading = token.heading if token.has("direction") else (0, 0)
    if token.has("on") and term.relation and term.relation.main.heading is not None:
        heading = tuple(np.rint(term.relation.main.heading).tolist())
    if names := [name for name, each in HEADINGS.items() if np.dot(each, heading) > 0]:
        return [f"<{name}>" for name in names]
    roles = [role for role in _OUTLINED if token.has(role)]
    roles += sorted(term.classes & {"ordinal", "pronoun", "subject", "stop", "not"})
    return [f"<{term.key if role == 'ordinal' else role}>" for role in roles[:1]]


def _repeats(run: Sequence[Term], earlier: Sequence[Term]) -> bool:
    return all(any(_is_synonym(term, other) for other in earlier) for term in run)


def _is_synonym(term: Term, other: Term) -> bool:
    if term.key == other.key or not (term.attribute and other.attribute):
        return term.key == other.key
    mine, theirs = term.attribute.main, other.attribute.main
    is_name = mine.domain is theirs.domain and mine.domain.kind == "nominal"
    return is_name and np.array_equal(mine.weights, theirs.weights)


def _endings(term: Term) -> list[str]:
    """The "'s" of "Pepsi's", which says as much as a word."""
    ending = term.text.removeprefix(term.key)
    return [f"-{ending}"] if ending and ending != term.text else []


def _marked(words: Words, marks: Mapping[int, str]) -> list[str]:
    return [START, *(marks.get(w, LANDMARK) if isinstance(w, int) else w for w in words), END]


def _runs(words: Sequence[str], longest: int) -> Iterator[str]:
    for length in range(1, longest + 1):
        for at in range(len(words) - length + 1):
            yield " ".join(words[at : at + length])


def _near_mentions(words: Sequence[str]) -> Iterator[str]:
    for nth, at in enumerate(at for at, word in enumerate(words) if word == SAME):
        yield from (f"again {each}" if nth else each for each in _around(words, at))


def _around(words: Sequence[str], at: int) -> Iterator[str]:
    """The runs between a mention and its neighbours, and the nearest words with their places."""
    marks = [n for n, word in enumerate(words) if word in (MOVED, LANDMARK, SAME, START, END)]
    first, last = max(n for n in marks if n < at), min(n for n in marks if n > at)
    for side, stretch in (("before", words[first:at]), ("after", words[at + 1 : last + 1])):
        yield from (f"{side} {run}" for run in _runs(stretch, _LONGEST_RUN))
    places = range(max(0, at - _WINDOW), min(len(words), at + _WINDOW + 1))
    yield from (f"{n - at:+d} {words[n]}" for n in places if n != at)
