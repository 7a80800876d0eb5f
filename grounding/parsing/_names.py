"""Finding the names in an utterance: "can" in "the red can", but not in "can you"."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from grounding.meaning import NAME, NAME_SPACE, Names, plain_colors
from grounding.parsing._grammar import Grammar
from grounding.parsing._terms import Term
from grounding.parsing._vocabulary import Context, Vocabulary
from sensors import Scene

_WEIGHTS = {"truth": 1.0}  # people are loose with shape words, but call no drill a mug
_LONGEST = 5  # words of a name
_ENDINGS = (  # each with what replaces it
    *(("s", ""), ("es", ""), ("'s", ""), ("ies", "y")),
    *(("ves", "fe"), ("ves", "f"), ("mice", "mouse")),
)
_NOT_NOUNS = ("ing", "ed", "ly")  # endings, after a noun: "the mug standing there"
# The model cannot tell "the empty bowl" from a full one, so such words stay unknown, and it asks.
_STATES = {"broken", "rotten", "open", "full", "clean", "wet", "new", "old", "cold", "sharp"}
_STATE_ENDINGS = ("ed", "y")
_PORTIONS = ("pair", "piece", "pieces", "bunch")  # "a pair of scissors" is one thing
_SHAPES = ("cube", "brick")  # a block, of the shape that the lexicon knows
_OF = "of"
_LONGEST_SLIP = 2  # letters; a word that is longer than its guess by more is another word

_DETERMINERS = {"article", "pointer", "my", "your", "number", "all", "any"}
_VERBS = {"pick", "want", "seek", "carry", "put", "stack", "point", "unable", "leave"}
_STAND_INS = {"placeholder", "thing", "things"}


def with_names(
    vocabulary: Vocabulary, scene: Scene, built_in: Callable[[], Vocabulary]
) -> Vocabulary:
    """The vocabulary with the nouns that this scene can judge. A meaning that it has beyond
    those `built_in` was taught, and beats them."""
    names = Names.of(scene, knows_english=vocabulary.names_colors)
    if names is None or NAME.name in vocabulary.spaces:
        return vocabulary

    def extended() -> Vocabulary:
        taught = frozenset(_taught(vocabulary, built_in()))
        return replace(
            vocabulary,
            spaces={**vocabulary.spaces, NAME.name: NAME_SPACE},
            attributes={**names.colors(vocabulary.color_model), **vocabulary.attributes},
            feature_weights={**vocabulary.feature_weights, Context(NAME.name, "plain"): _WEIGHTS},
            names=names,
            find_names=partial(_named, taught),
        )

    return vocabulary.once(names, extended)


def _taught(vocabulary: Vocabulary, built_in: Vocabulary) -> Iterator[str]:
    """A built-in word that has only been refitted, as "box" is on blocks, is not among them."""
    for word, sense in vocabulary.attributes.items():
        before = built_in.attribute(word) if vocabulary.names_colors else None
        groups = {field.group for field in sense.fields}
        is_new = before is None or groups != {before.group} or word in vocabulary.evidence
        if is_new and not sense.on_trial:
            yield word


def _named(taught: frozenset[str], vocabulary: Vocabulary, terms: Sequence[Term]) -> list[Term]:
    """Single words, with each name made one term."""
    assert vocabulary.names is not None
    reader = _Reader(vocabulary, vocabulary.names, taught, terms)
    joined, at = [], 0
    while at < len(terms):
        end, noun = reader.name_at(at)
        if noun is None:
            joined.append(terms[at])
        else:
            text = " ".join(term.text for term in terms[at:end])
            sense = vocabulary.once((NAME.name, noun), partial(vocabulary.names.sense, noun))
            if noun in _SHAPES and (shape := terms[at].attribute):
                sense = replace(sense, fields=sense.fields + shape.fields)
            joined.append(Term(text, (noun,), attribute=sense))
        at = end
    return joined


class _Reader:
    def __init__(
        self, vocabulary: Vocabulary, names: Names, taught: frozenset[str], terms: Sequence[Term]
    ) -> None:
        self.vocabulary, self.names, self.terms = vocabulary, names, terms
        self.words = [term.text for term in terms]
        cues = vocabulary.once("cues by entry", partial(_cues, vocabulary.grammar.completed))
        self.tags = [term.classes | cues.get(term.text, set()) for term in terms]
        self.spoken_for: set[int] = set()  # by a taught word, or an idiom such as "watch out"
        for start, end in combinations(range(len(terms) + 1), 2):
            if end - start <= _LONGEST and (
                self._singular(start, end, taught.__contains__)
                or (end - start > 1 and self._is_idiom(start, end, cues))
            ):
                self.spoken_for.update(range(start, end))

    def name_at(self, start: int) -> tuple[int, str | None]:
        """Where the longest name that starts here ends, and its singular."""
        if self.words[start] in _PORTIONS and self._word(start + 1) == _OF:
            end, noun = self.name_at(start + 2) if start + 2 < len(self.words) else (0, None)
            if noun is not None:
                return end, noun
        for end in range(min(start + _LONGEST, len(self.words)), start, -1):
            listed = self._singular(start, end, self.names.is_listed)
            if listed and self._is_listed_name(start, end, listed):
                return end, listed
            if not listed and self.names.sees and self._is_compound(start, end):
                head = self._singular(end - 1, end, self.names.is_listed)
                is_plain = head is None or _OF in self.words[start:end]
                last = self.words[end - 1] if is_plain else str(head)
                return end, " ".join([*self.words[start : end - 1], last])
        return start + 1, None

    def _is_listed_name(self, start: int, end: int, noun: str) -> bool:
        term = self.terms[start]
        if self.spoken_for >= set(range(start, end)):
            return False
        if end - start > 1:
            return True
        if term.classes or term.relation or term.is_region or "side" in self.tags[start]:
            return False
        if not self.tags[start] and not self._has_meaning(start):
            return term.text not in self.vocabulary.fillers or self._is_head(start)
        if not self.names.can_judge(noun):
            return False
        if term.is_color or term.degree:  # "the orange one", "the lighter blue", "it is orange"
            is_said_of = self._has(start - 1, "copula")
            goes_on = self._is_noun(end) or self._is_unknown_noun(end)
            return not (is_said_of or goes_on or self._modifies(end))
        return term.attribute is not None or self._is_head(start)

    def _is_compound(self, start: int, end: int) -> bool:
        """Whether these words are a noun that is not listed, as "goblet" or "can of soup"."""
        span, last = range(start, end), end - 1
        parts = [at for at in span if self.words[at] != _OF or at in (start, last)]
        if not all(map(self._may_be_in_name, parts)):
            return False
        modifiers = (self.words[at] for at in span[:-1] if not self._is_noun(at))
        if any(word in _STATES or word.endswith(_STATE_ENDINGS) for word in modifiers):
            return False
        opens_phrase = last == start and self._has(start - 1, *_DETERMINERS)  # "the butterfly"
        if not (opens_phrase or self._is_noun(last)) and self.words[last].endswith(_NOT_NOUNS):
            return False
        if self.tags[last] and (not self._is_noun(last) or self._has(end, "not", "you", *_VERBS)):
            return last == start and self._has(start - 1, "article") and not self._modifies(end)
        is_opened = self._is_in_phrase(start) or self._is_noun(last)
        is_opened |= start == 0 or self._has(start - 1, "me", "particle", *_VERBS)
        is_opened &= self._is_in_phrase(start) or not self.tags[start]
        is_closed = not self._modifies(end) and not self._has(end, *_DETERMINERS - {"pointer"})
        is_bare_verb = start == 0 and end < len(self.words) and not self._is_noun(last)
        return is_opened and is_closed and not is_bare_verb

    def _may_be_in_name(self, at: int) -> bool:
        term = self.terms[at]
        if at in self.spoken_for or term.classes or term.relation or term.marks:
            return False
        if term.is_color and self._has_meaning(at):
            is_adjective = term.degree or term.key in self.vocabulary.attributes
            return not is_adjective and term.key not in plain_colors()
        if self.tags[at]:
            return self._is_noun(at) or self.tags[at] <= _VERBS
        is_known = self._has_meaning(at) or term.key in self.vocabulary.fillers
        return self._is_noun(at) or not is_known

    def _has_meaning(self, at: int) -> bool:
        """Not if that is a guess at "starfish" from "star", or at "bottle" from "bottom"."""
        term = self.terms[at]
        is_guess = term.degree == "hedge" and not term.text.endswith("ish")
        is_other = self._is_noun(at) or len(term.text) > len(term.key) + _LONGEST_SLIP
        is_compound = not self.vocabulary.grammar.stem(term.text, self.vocabulary.has_meaning)
        is_guess |= term.degree == "hedge" and is_compound
        return term.is_grounded and not term.is_on_trial and not (is_guess and is_other)

    def _is_idiom(self, start: int, end: int, cues: Container[str]) -> bool:
        """Not in "pick the pick up"."""
        return " ".join(self.words[start:end]) in cues and not self._has(start - 1, "article")

    def _is_head(self, at: int) -> bool:
        """Whether a word that may also be a verb, or mean nothing, stands as a noun here."""
        if self._has(at + 1, "not", "you", "speaker", *_VERBS) or self._word(at + 1) == "be":
            return False
        is_bare_object = self._has(at - 1, "me", "particle", *_VERBS) and not self._has(
            at + 1, *_DETERMINERS, "me"
        )
        is_alone = len(self.words) == 1
        return (self._is_in_phrase(at) or is_bare_object or is_alone) and not self._is_noun(at + 1)

    def _is_in_phrase(self, at: int) -> bool:
        """Whether only adjectives stand between a determiner and this word."""
        for before in range(at - 1, -1, -1):
            term = self.terms[before]
            if self._has(before, *_DETERMINERS):
                return True
            is_noun = self._is_noun(before) and not term.is_color
            is_adjective = term.is_grounded or not term.known or term.text == "very"
            if is_noun or not (is_adjective or self._has(before, "other", "ordinal", "most")):
                return False
        return False

    def _modifies(self, following: int) -> bool:
        """Whether the word before this one is its adjective: "shiny one", "lime green"."""
        if following >= len(self.words):
            return False
        is_quality = self.terms[following].is_quality and self._has_meaning(following)
        is_suffix = self.words[following] in ("colored", "coloured", "shaped")
        is_noun = self._is_noun(following) and not self.tags[following]
        return is_quality or is_suffix or is_noun or self._has(following, *_STAND_INS)

    def _is_noun(self, at: int) -> bool:
        return at < len(self.words) and bool(self._singular(at, at + 1, self.names.is_listed))

    def _is_unknown_noun(self, at: int) -> bool:
        is_unknown = at < len(self.words) and not self.terms[at].known and not self.tags[at]
        return is_unknown and not self.words[at].endswith(_NOT_NOUNS)

    def _singular(self, start: int, end: int, is_word: Callable[[str], bool]) -> str | None:
        said = " ".join(self.words[start:end])
        stems = (said.removesuffix(a) + b for a, b in _ENDINGS if said.endswith(a))
        return next(filter(is_word, (said, *stems)), None)

    def _has(self, at: int, *tags: str) -> bool:
        return 0 <= at < len(self.tags) and not self.tags[at].isdisjoint(tags)

    def _word(self, at: int) -> str:
        return self.words[at] if at < len(self.words) else ""


def _cues(grammar: Grammar) -> dict[str, set[str]]:
    """The cues and the classes for places that each entry has."""
    found: dict[str, set[str]] = {}
    for name, entries in (*grammar.cues.items(), *grammar.places.words.items()):
        for entry in entries:
            found.setdefault(entry.strip("^$"), set()).add(name)
    return found
