"""Ordering noun phrases whose modifiers come first: "ball's left's box" is "box left of ball"."""

from collections.abc import Sequence
from dataclasses import replace

from grounding.parsing._grammar import Grammar
from grounding.parsing._terms import Term
from grounding.parsing._words import GROUPS, NOUNS, Word, any_has, find

# Tags of the words that may stand for an object.
CONTENT = NOUNS | GROUPS | {"quality", "on_trial", "unknown", "it", "them", "rest", "all", "other"}

_QUANTIFIERS = ("all", "any", "number", "indefinite", "plural")
_DEGREES = ("more", "most", "less", "least", "hedge")
_PLACES = {"on", "in", "near", "far", "left", "right", "up", "down", "middle", "corner", "edge"}
_COMPARING, _PROPERTIES = {"same", "different"}, {"color", "shape", "size"}
_OPENING = ("case", "topic", "copula", "place", "toward", "link", "than", "with")


def implied(word_class: str, *marks: str) -> Word:
    """A word that the order needs, and that the language does without."""
    classes = frozenset({word_class})
    return Word(Term("", ("",), classes, marks=frozenset(marks)), classes)


class PhraseOrderer:
    """Reads one clause from left to right. `moves` is true of a put, and `is_told` of a clause
    with no verb, in which a subject is followed by a copula."""

    def __init__(self, grammar: Grammar, *, moves: bool = False, is_told: bool = False) -> None:
        self.grammar, self.moves, self.is_told = grammar, moves, is_told
        self.done: list[Word] = []
        self.goal: list[Word] = []  # where it is to go, which is said last
        self.head: list[Word] = []  # of the phrase being read
        self.denials: list[Word] = []  # and `modifiers`: what will follow that head
        self.modifiers: list[Word] = []
        self.last = 0  # where the last whole phrase starts in `done`

    def ordered(self, words: Sequence[Word]) -> list[Word]:
        rest = list(words)
        while rest:
            self._read(rest.pop(0), rest)
        self._close()
        if any_has(self.done[-1:], "copula") and not self.modifiers:
            self.done.pop()
        return [*self.done, *self.modifiers, *self.goal]

    def _read(self, word: Word, rest: list[Word]) -> None:
        order = self.grammar.order
        follows = order.verb_last or word.term.text in order.postposed
        if word.has("attributive") or (
            word.has("link") and not self.grammar.cues.get("attributive")
        ):
            if not self._has_object and not any_has(rest[:1], *CONTENT, "grounded", "not"):
                self.head += [implied("placeholder")] * bool(self.head or self.modifiers)
        elif word.has("not"):
            self._deny(word, None if follows else rest)
        elif word.has("except"):
            self._except(word, None if follows else rest)
        elif word.has("than"):
            self._compare(word, rest, follows)
        elif word.term.marks & _COMPARING and not word.has("grounded"):
            self._liken(word, rest)
        elif _is_spatial(word) or self._is_measure(word, rest):
            self._locate(word, rest)
        elif word.has("and", "or"):
            self._coordinate(word, rest)
        elif word.has("toward") and follows:
            self._arrive(word, rest)
        elif word.has(*_OPENING):
            self._open(word, rest, follows)
        elif word.has("indefinite"):
            self.head.append(Word(word.term, word.tags | {"article"}))
        else:
            self.head.append(word)

    @property
    def _has_object(self) -> bool:
        return any(word.has(*CONTENT) and not _is_spatial(word) for word in self.head)

    def _phrase(self) -> list[Word]:
        """Take the phrase being read: determiners, qualities, a noun, and then its modifiers."""
        head, following = self.head, [*self.denials, *self.modifiers]
        self.head, self.denials, self.modifiers = [], [], []
        is_described = any_has(head, "grounded", "on_trial", "ordinal") or any_has(
            following, "not", "grounded"
        )
        if not (is_described or any_has(head, *NOUNS, *GROUPS, "unknown", "other")):
            return [*head, *following]
        first = [word for word in head if word.has(*_QUANTIFIERS, "pointer", "ordinal")]
        said = [word for word in head if not word.has(*_QUANTIFIERS, "pointer", "ordinal")]
        first = [word.without("it", "them") if is_described else word for word in first]
        first.sort(key=lambda word: not word.has("pointer", "all"))
        is_counted = any_has(first, "any", "number", "indefinite", "all")
        is_bare = not is_described and any_has(first, "pointer") and not any_has(said, "unknown")
        article = [implied("article")] * (not (is_counted or is_bare))
        if any_has(said, "unknown") and any_has(first, "indefinite", "pointer"):
            first, article = [*first, implied("article")], []
        is_place = all(_is_spatial(word) for word in said if word.has(*CONTENT, "grounded"))
        needs_noun = not (any_has(said, *NOUNS, *GROUPS, "unknown") or (is_place and not following))
        return [*article, *first, *said, *[implied("placeholder")] * needs_noun, *following]

    def _close(self) -> None:
        """End the phrase. A quantifier on its own counts the one before it: "red ones, all"."""
        is_floating = all(word.has(*_QUANTIFIERS, "filler") for word in self.head)
        if self.done and is_floating and any_has(self.head, *_QUANTIFIERS) and not self.modifiers:
            counts = [word for word in self.head if word.has(*_QUANTIFIERS)]
            has_article = any_has(self.done[self.last : self.last + 1], "article")
            self.done[self.last : self.last + has_article] = counts
            self.head = []
        elif self.head or self.denials:
            start, phrase = len(self.done), self._phrase()
            self.last = start if any_has(phrase, *CONTENT) else self.last
            self.done += phrase

    def _open(self, word: Word, rest: Sequence[Word], follows: bool) -> None:
        """A particle or a preposition, which ends the phrase before it."""
        is_pointer = all(each.has("pointer", "filler", "indefinite") for each in self.head)
        if word.has("place", "link") and is_pointer and any_has(rest, "attributive"):
            self.head = []  # as in "that [at the ball's left]'s box"
            return
        if follows and word.has("link"):
            return
        had_object = self._has_object
        if had_object or not self.modifiers:
            self._close()
        if self.moves and word.has("toward", "place"):
            self.done += [*self.modifiers, *_as_goal(word)]
            self.modifiers = []
        elif self.is_told and had_object and word.has("topic", "copula", "place"):
            # "The red one, at the ball's left's one" goes on to a noun, and tells nothing.
            last = max((at for at, each in enumerate(rest) if _is_spatial(each)), default=0)
            is_modifier = not (follows or word.has("copula")) and any_has(
                rest[last:], "attributive"
            )
            is_modifier |= follows and word.has("place")  # "among the big ones, the red one"
            self.done += [implied("copula")] * (not (is_modifier or any_has(self.done, "copula")))

    def _arrive(self, word: Word, rest: Sequence[Word]) -> None:
        """After "to" or "at": the place is whole, unless it is "to the ball near"."""
        ahead = [each for each in rest if not each.has(*_DEGREES, "filler")]
        if any_has(ahead[:1], "not") or (ahead and self._has_object and ahead[0].term.is_distance):
            return
        if self.moves:
            place = self._phrase() if self.head else self.modifiers
            self.goal, self.modifiers = [*self.goal, *_as_goal(word), *place], []

    def _locate(self, word: Word, rest: list[Word]) -> None:
        """A word for a place: a relation to the phrase before it, or else a region."""
        run = [word]
        while self.head and self.head[-1].has(*_DEGREES):
            run.insert(0, self.head.pop())
        while rest and (_is_spatial(rest[0]) or self._is_measure(rest[0], rest[1:])):
            run.append(rest.pop(0))
        is_table = any("surface" in each.term.marks for each in self.head[-1:])
        is_measure = not any(map(_is_spatial, run))
        is_counted = any_has(rest[:2], "ordinal") and word.has("region")
        if is_measure:
            self.goal += run
        elif self._has_object and not (is_table or is_counted):
            landmark = self._phrase()
            self.modifiers = [*map(self._as_relation, run), implied("link", "of"), *landmark]
        elif word.term.is_distance and any_has(rest[:1], *CONTENT) and any_has(rest, "attributive"):
            noun = find(rest, *NOUNS, "it")  # a verb such as "adjoin" comes before its landmark
            end = noun + 1 if noun < len(rest) else find(rest, "attributive")
            rest[end:end] = run
        elif self.modifiers and not self.head and not any_has(rest, *CONTENT):
            self.modifiers[:0] = map(self._as_relation, run)  # "the ball's left's vicinity"
        elif any_has(run, "region") or not any_has(run, "relation"):
            self.head = [*self.head[: len(self.head) - is_table], *map(_as_region, run)]
        else:
            self.modifiers += run

    def _as_relation(self, word: Word) -> Word:
        if not word.has("region"):
            return word
        term = replace(word.term, attribute=None)
        if word.has("relation"):
            return Word(term, word.tags - {"region"})
        # It was only ever heard of the table, so what it says of a landmark is not known.
        return Word(replace(term, known=False), frozenset({"unknown"}))

    def _is_measure(self, word: Word, rest: Sequence[Word]) -> bool:
        """Whether it is a part of "5 cm" or "a bit" in a put."""
        places = self.grammar.places

        def is_unit(each: Word) -> bool:
            return each.term.text in places.millimetres or bool(each.term.marks & {"bit", "step"})

        is_amount = word.has("number") or word.term.text in places.amounts
        return self.moves and (is_unit(word) or (is_amount and any(map(is_unit, rest[:1]))))

    def _deny(self, word: Word, rest: list[Word] | None) -> None:
        """`rest` is None if the negation follows what it denies."""
        if rest is not None:
            start = next((at for at, each in enumerate(rest) if _is_spatial(each)), 0)
            start *= any_has(rest[:1], "place", "link")
            end = start + find(rest[start:], "attributive", "not", "and", "pointer")
            end = end or find(rest[1:], "not", "and") + 1
            denied = PhraseOrderer(self.grammar).ordered(rest[:end])
            del rest[:end]
            while denied and not denied[0].term.text:
                del denied[0]
            is_relation = any_has(denied[:1], "relation")
            denied = [w for w in denied if is_relation or w.term.text]
        elif not any_has(self.head, *CONTENT, "grounded"):
            denied, self.modifiers, is_relation = self.modifiers, [], True
        else:
            said = [at for at, each in enumerate(self.head) if each.has(*CONTENT, "grounded")]
            start = said[0] if self.head[said[-1]].has(*NOUNS) else said[-1]
            denied, is_relation = self.head[start:], False
            del self.head[start:]
        (self.modifiers if is_relation else self.denials).extend([word, *denied])

    def _except(self, word: Word, rest: list[Word] | None) -> None:
        if rest is not None:
            closing = [at for at, w in enumerate(rest) if w.has("except", "all", "other", "rest")]
            closing += [at for at, each in enumerate(rest) if each.has("case")]
            end = min(closing, default=len(rest))
            excepted = PhraseOrderer(self.grammar).ordered(rest[:end])
            del rest[: end + any_has(rest[end : end + 1], "except")]
        else:
            self._close()
            excepted, self.done = self.done, []
        if not any_has(excepted, "pointer"):  # all that are red, however many
            excepted = [
                each for each in excepted if each.term.text or not each.has("article", *NOUNS)
            ]
        self.modifiers += [word, *excepted]

    def _compare(self, word: Word, rest: list[Word], follows: bool) -> None:
        """Of "than the ball big" and "the ball than big"."""
        if not follows:
            self._open(word, rest, follows)
        for at, each in enumerate(rest):
            is_last = not any_has(rest[at + 1 : at + 2], *CONTENT)
            is_after = any_has(rest[:at][-1:], *NOUNS, "attributive", "it", "color", *_DEGREES)
            if (
                each.has("grounded")
                and not each.has("noun")
                and (follows or (is_last and is_after))
            ):
                self.head += [w for w in rest[:at] if not w.has("attributive", *_DEGREES)]
                del rest[: at + 1]
                if each.has("relation"):
                    self._locate(each, rest)
                else:
                    graded = Word(replace(each.term, degree="more"), each.tags)
                    landmark = self._phrase()
                    self.modifiers = [implied("relative"), graded, word, *landmark]
                return
        self.head.append(word)

    def _liken(self, word: Word, rest: list[Word]) -> None:
        """Of "with the ball same colour" and "with the ball colour same"."""
        properties = [each for each in (*self.head, *rest[:2]) if each.term.marks & _PROPERTIES]
        self.head = [each for each in self.head if each not in properties]
        rest[:2] = [each for each in rest[:2] if each not in properties]
        landmark = [implied("link", "as"), *self._phrase()] if self._has_object else []
        self.modifiers = [word, *properties, *landmark]

    def _coordinate(self, word: Word, rest: Sequence[Word]) -> None:
        ahead = rest[: find(rest, "case", "topic", "toward", "place")]
        likens = (each.term.marks & _COMPARING for each in ahead)
        if any(likens):
            if not self.grammar.order.verb_last and self._has_object:
                self._close()
        elif any_has(ahead, "between") or any("middle" in each.term.marks for each in ahead):
            self.head = [*self._phrase(), word, implied("article")]
        elif word.has("or"):
            self.head.append(word)
        else:
            self._close()
            self.done.append(word)


def _is_spatial(word: Word) -> bool:
    is_listed = bool(word.term.marks & _PLACES) and not word.has("quality", *_OPENING)
    return (
        is_listed
        or word.has("region", "between")
        or (word.has("relation") and not word.has("quality"))
    )


def _as_goal(word: Word) -> list[Word]:
    """A particle of direction shows exactly where the object's phrase ends."""
    boundary = Word(Term("", ("",), marks=frozenset({"boundary"})), frozenset({"goal"}))
    return [boundary, Word(word.term, frozenset({"goal"}))]


def _as_region(word: Word) -> Word:
    if not word.has("region"):
        return word
    return Word(replace(word.term, relation=None), word.tags - {"relation"})
