"""Which words of a lesson are being taught."""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, islice, takewhile

from grounding.meaning import color_frequencies
from grounding.parsing import Grammar, Term, Vocabulary, WordClass, read_terms

FITS = 0.25  # the applicability under which a word is untrue of an object
_EVERYDAY_COLORS = 20  # of LUX's descriptions; a rarer one, such as "lemon", may name a thing
_INTRODUCING = {"article", "copula", "not"}
FRAME_CLASSES: set[WordClass] = {"article", "copula", "pointer", "placeholder"}


def with_closed_classes(vocabulary: Vocabulary, text: str) -> Vocabulary:
    """For reading a lesson. A lexicon without closed classes borrows those of the shipped language
    that knows most of the words, so that "this is not a" is not taken for four new ones."""
    if vocabulary.grammar.classes:
        return vocabulary

    def closed_words(grammar: Grammar) -> int:
        classes = (grammar.classes_of(word) for word in grammar.split(text))
        return sum(bool(each - {"stop", "comma", "number"}) for each in classes)

    own = Grammar.of(vocabulary.grammar.language)
    others = () if own.classes else map(Grammar.of, Grammar.shipped())
    grammar = max((own, Grammar.of("en"), *others), key=closed_words)
    framing = (grammar.classes_of(word) & FRAME_CLASSES for word in grammar.split(text))
    if not any(framing) and not any(word in _frame_words(grammar) for word in grammar.split(text)):
        return vocabulary
    meant = frozenset(filter(grammar.classes_of, (*vocabulary.attributes, *vocabulary.relations)))
    return replace(vocabulary, grammar=_without(grammar.language, meant))


@lru_cache(16)
def _without(language: str, words: frozenset[str]) -> Grammar:
    return Grammar().extended(Grammar.of(language), words) if words else Grammar.of(language)


def _frame_words(grammar: Grammar) -> set[str]:
    frames = (*grammar.teach.defines, *grammar.teach.describes)
    return {word for frame in frames for word in grammar.split(frame.format(word="", meaning=""))}


def is_established(vocabulary: Vocabulary, term: Term) -> bool:
    """Whether a word's meaning is beyond what one lesson should overturn."""
    if not term.is_grounded or term.is_on_trial or is_guess(vocabulary, term):
        return False
    if evidence := vocabulary.evidence.get(term.key):
        return bool(evidence.known) and evidence.trust == 1 and not evidence.definition
    if term.key in vocabulary.attributes or term.key in vocabulary.relations:
        return True
    return term.key in islice(color_frequencies(), _EVERYDAY_COLORS)


def is_guess(vocabulary: Vocabulary, term: Term) -> bool:
    """Whether it was taken for a misspelling of a known word."""
    if not term.is_grounded or " " in term.text or term.text == term.key:
        return False
    return not vocabulary.grammar.stem(term.text, vocabulary.has_meaning)


def new_words(vocabulary: Vocabulary, terms: Sequence[Term]) -> list[int]:
    """The places of the words that have no meaning of their own, or only one from lessons."""
    framing = _frame_words(vocabulary.grammar)

    def is_new(term: Term) -> bool:
        if term.classes or term.text in framing:
            return False
        if evidence := vocabulary.evidence.get(term.key):
            return evidence.known is None or is_guess(vocabulary, term)
        return not term.known or term.is_on_trial or is_guess(vocabulary, term)

    return [at for at, term in enumerate(terms) if is_new(term)]


def is_introduced(terms: Sequence[Term], at: int) -> bool:
    """Whether the word stands in a noun phrase or after a copula, and not after the noun."""
    run = list(takewhile(lambda term: not term.classes, reversed(terms[:at])))
    before = terms[at - len(run) - 1].classes if len(run) < at else frozenset()
    is_late = any(term.attribute and term.attribute.role == "noun" for term in run)
    return bool(before & _INTRODUCING) and not is_late


def named_word(terms: Sequence[Term]) -> int | None:
    """The place of a word that is a whole noun phrase, as "lemon" is in "this is a lemon"."""
    content = [at for at, term in enumerate(terms) if not term.classes]
    if not content or not (at := content[-1]) or "article" not in terms[at - 1].classes:
        return None
    is_alone = not any(term.is_grounded for term in terms[:at])
    return at if is_alone and all("stop" in term.classes for term in terms[at + 1 :]) else None


def descriptions(terms: Sequence[Term], skipped: Container[int]) -> list[range]:
    """The places of each run of words that say what an object is like."""
    runs = groupby(range(len(terms)), lambda at: terms[at].is_quality and at not in skipped)
    places = (list(run) for is_description, run in runs if is_description)
    return [range(run[0], run[-1] + 1) for run in places]


def stems(vocabulary: Vocabulary, word: str) -> tuple[str, ...]:
    """The words of which this may be the plural or an agreeing form, unless they are taken."""
    endings = vocabulary.grammar.inflection.endings
    found = [word.removesuffix(ending) + replacement for ending, replacement, _ in endings]
    return tuple(
        stem
        for stem in dict.fromkeys(found)
        if vocabulary.grammar.stem(word, stem.__eq__) == (stem, "")
        and stem not in vocabulary.evidence
        and not any(
            t.classes or is_established(vocabulary, t) for t in read_terms(vocabulary, stem)
        )
    )
