"""An utterance's terms, each tagged with its closed classes and the cues that it gives."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from grounding.parsing._grammar import COMMA, STOP, Cue, Grammar
from grounding.parsing._script import is_unspaced
from grounding.parsing._terms import Term, read_terms
from grounding.parsing._vocabulary import Vocabulary

VERBS = frozenset({"pick", "want", "seek", "carry", "put", "stack", "point", "unable", "leave"})
GROUPS = frozenset({"row", "column", "pile", "cluster"})
NOUNS = frozenset({"thing", "things", "placeholder", "noun"})
DETERMINERS = frozenset({"article", "pointer", "your", "my", "all", "any"})
BOUNDARIES = frozenset({"stop", "comma"})
QUESTIONS = ("how_many", "what_color", "where", "which", "whether", "ask")
# A word with one of these tags helps to say which object is meant.
DESCRIBING = NOUNS | GROUPS | {"grounded", "article", "it", "them", "rest", "all", "any", "number"}

_OFTEN_MISTYPED: tuple[Cue, ...] = ("pick", "put", "thing", "things", "filler")
_STOPS = re.compile(r"[!?;。！？।؟\n]|(?<!\d)\.|\.(?!\d)")  # not the point of "2.5"
_QUESTION_MARKS = "?？؟"
_SHORTEST_SLIP, _SHORTEST_OMISSION = 3, 5  # letters; shorter words are all one slip apart


class Word(NamedTuple):
    """Besides classes and cues, `tags` may hold grounded, quality, color, noun, region, relation,
    unknown, on_trial, support ("on"), wanted, plural and question_mark."""

    term: Term
    tags: frozenset[str]

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    def without(self, *tags: str) -> "Word":
        return Word(self.term, self.tags.difference(tags))

    def muted(self) -> "Word":
        """As a word that says nothing."""
        return Word(Term(self.term.text, (self.term.text,)), frozenset({"filler"}))


IT = Word(Term("", ("",), frozenset({"pronoun"})), frozenset({"pronoun", "it"}))  # left unsaid


def any_has(words: Iterable[Word], *tags: str) -> bool:
    return any(not word.tags.isdisjoint(tags) for word in words)


def find(words: Sequence[Word], *tags: str) -> int:
    """The index of the first word with one of the tags, or else the number of words."""
    return next((at for at, word in enumerate(words) if word.has(*tags)), len(words))


def grounded_keys(words: Sequence[Word]) -> set[str]:
    return {word.term.key for word in words if word.has("grounded")}


def terms_of(words: Iterable[Word]) -> list[Term]:
    return [word.term for word in words]


def tag_words(vocabulary: Vocabulary, terms: Sequence[Term], text: str) -> list[Word]:
    """A cue of several words becomes one word with no meaning: "right now" is not on the right."""
    cues = vocabulary.grammar.completed.once(_Cues)
    terms = [_mended(vocabulary, cues, term, not at) for at, term in enumerate(terms)]
    asked = [mark in _QUESTION_MARKS for mark in _STOPS.findall(text)]  # for each stop to come
    words: list[Word] = []
    at, opens = 0, True
    while at < len(terms):
        length, found = cues.match(terms, at, opens, any(asked[:1]))
        said = [term for term in terms[at : at + length] if term.text not in (STOP, COMMA)]
        for term in terms[at : at + length]:
            if term.text in (STOP, COMMA):
                asks = term.text == STOP and bool(asked) and asked.pop(0)
                words.append(Word(term, term.classes | ({"question_mark"} if asks else set())))
            elif term is said[0]:
                # "Stick the ball on it" opens with a verb, though a stick is a shape.
                has_object = any(
                    "article" in each.classes or each.is_color for each in terms[at + 1 : at + 2]
                )
                is_verb = has_object and found & VERBS and not any_has(words[-1:], *DESCRIBING)
                if opens and term.relation:  # "touch it"
                    is_verb = found & VERBS
                is_adverb = "filler" in found and term.is_distance  # "take the red one next"
                is_idiom = length > 1 or bool(is_verb) or is_adverb
                if "nominal" in found and _is_in_place_of_noun(words, terms[at:], found):
                    words.append(
                        _word(vocabulary, [replace(term, known=False)], frozenset(), False)
                    )
                else:
                    found = found or cues.of_form(term)
                    words.append(_word(vocabulary, said, found, is_idiom))
        opens &= words[-1].has("filler", "yes", "and", "dont", "you")
        opens |= words[-1].has(*BOUNDARIES, "but")
        at += length
    return words


def _is_in_place_of_noun(
    before: Sequence[Word], rest: Sequence[Term], cues: frozenset[str]
) -> bool:
    """As the last word is in "the blue fish", "on my signal" and "take half"."""
    has_object = any(each.classes & {"article", "pronoun", "me"} for each in rest[1:2])
    is_described = any_has(before[-1:], "quality") and not any_has(before[-1:], "noun")
    if "filler" in cues:
        is_described |= any_has(before[-1:], *VERBS, "me") and any(
            "link" in each.classes for each in rest[1:2]
        )
    else:
        is_described |= any_has(before[-1:], "my", "your")
    return is_described and not (has_object or rest[0].is_grounded)


def as_operator(term: Term) -> Word:
    return Word(term, frozenset({"grounded", "quality" if term.operator == "odd" else "relation"}))


def _word(
    vocabulary: Vocabulary, said: Sequence[Term], cues: frozenset[str], is_idiom: bool
) -> Word:
    term = said[0]
    if term.operator and not is_idiom:
        return as_operator(term)
    if term.is_name and not is_idiom:
        cues = frozenset()
    is_learned = term.key in vocabulary.attributes or term.key in vocabulary.relations
    is_guess = term.degree == "hedge" and term.key != term.text
    if "purpose" in cues and "filler" not in cues and not (is_idiom or term.known):
        return Word(term, cues | {"unknown"})  # unless it turns out to open a clause
    if is_idiom or (cues and not term.classes and (not is_learned or is_guess)):
        text = " ".join(each.text for each in said)
        return Word(Term(text, (text,), marks=vocabulary.grammar.marks_of(text)), cues)
    if term.is_on_trial:
        return Word(term, cues or frozenset({"on_trial"}))
    is_noun = term.attribute is not None and term.attribute.role == "noun"
    derived = {
        "grounded": term.is_grounded,
        "quality": term.is_quality,
        "color": term.is_color,
        "noun": is_noun,
        "region": term.is_region,
        "relation": term.relation is not None,
        "unknown": not term.known,
        "support": term.text in vocabulary.grammar.completed.places.words.get("on", ()),
    }
    return Word(term, term.classes | cues | {name for name, holds in derived.items() if holds})


def _mended(vocabulary: Vocabulary, cues: "_Cues", term: Term, is_first: bool) -> Term:
    """A slip in a closed-class word or a cue, such as "teh"."""
    meant = cues.slips.get(term.text) or (is_first and cues.clipped_verbs.get(term.text))
    if term.known or not meant:
        return term
    return replace(read_terms(vocabulary, meant)[0], known=True)


class _Entry(NamedTuple):
    words: tuple[str, ...]
    opens: bool  # it counts only at the start of a clause: "^" before it in the file
    closes: bool  # only at the end: "$" after it
    asks: bool  # only in a question: "?" after it


class _Cues:
    def __init__(self, grammar: Grammar) -> None:
        entries: defaultdict[_Entry, set[str]] = defaultdict(set)
        for cue, listed in grammar.cues.items():
            for text in listed:
                if words := tuple(" ".join(grammar.split(text)).split()):
                    entry = _Entry(
                        words, text.startswith("^"), text.endswith("$"), text.endswith("?")
                    )
                    entries[entry].add(cue)
        self._by_first: defaultdict[str, list[tuple[_Entry, set[str]]]] = defaultdict(list)
        for entry, cues in entries.items():
            self._by_first[entry.words[0]].append((entry, cues))
        self._verbs = {
            entry.words[0]
            for entry, cues in entries.items()
            if len(entry.words) == 1 and cues <= VERBS | {"lay"}
        }
        listed_words = {word for entry in entries for word in entry.words}
        listed_words |= {word for words in grammar.classes.values() for word in words}
        # With a letter left out, many a word is another: "stays" and "says".
        plain = {word for cue in _OFTEN_MISTYPED for word in grammar.cues.get(cue, ())}
        plain |= set(grammar.classes.get("between", ()))
        verbs = (word for cue in _OFTEN_MISTYPED[:2] for word in grammar.cues.get(cue, ()))
        self.clipped_verbs = {  # "pik", which is safe to mend only as the first word
            verb[:at] + verb[at + 1 :]: verb
            for verb in reversed([verb for verb in verbs if len(verb) > _SHORTEST_SLIP])
            for at in range(1, len(verb))
            if verb.isalpha()
            and not is_unspaced(verb)
            and verb[:at] + verb[at + 1 :] not in listed_words
        }
        self.slips = {
            slip: word
            for word in sorted(listed_words)
            for slip in _slips(word, may_omit=word in plain)
            if slip not in listed_words
        }

    def of_form(self, term: Term) -> frozenset[str]:
        """A form of a verb that the file does not list, as "takes" is, only tells of an action."""
        is_form = term.key != term.text and not (term.is_grounded or term.classes)
        return frozenset({"remark"} if is_form and term.key in self._verbs else ())

    def match(
        self, terms: Sequence[Term], at: int, opens: bool, asks: bool
    ) -> tuple[int, frozenset[str]]:
        """How many terms the longest entry here covers, and its cues."""
        longest, found = 1, set[str]()
        for entry, cues in self._by_first.get(terms[at].text.partition(" ")[0], ()):
            said: tuple[str, ...] = ()
            end = at
            while len(said) < len(entry.words) and end < len(terms):
                said, end = (*said, *terms[end].text.split()), end + 1
            closes = end == len(terms) or bool(terms[end].classes & BOUNDARIES)
            fits = opens >= entry.opens and closes >= entry.closes and asks >= entry.asks
            if said == entry.words and fits:
                if end - at > longest:
                    longest, found = end - at, set()
                found |= cues if end - at == longest else set()
        return longest, frozenset(found)


def _slips(word: str, may_omit: bool) -> Iterator[str]:
    """The word with two letters swapped, one doubled, or an inner one left out."""
    if len(word) < _SHORTEST_SLIP or not word.isalpha() or is_unspaced(word):
        return
    for at in range(1, len(word)):
        yield word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
        if len(word) > _SHORTEST_SLIP or at == len(word) - 1:  # "noon" is no slip
            yield word[: at + 1] + word[at:]
        if may_omit and len(word) >= _SHORTEST_OMISSION and at < len(word) - 1:
            yield word[:at] + word[at + 1 :]
