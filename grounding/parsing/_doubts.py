"""The words of a request that may name or qualify something that the lexicon knows nothing of."""

from collections.abc import Sequence

from grounding.meaning import plain_colors
from grounding.parsing._marks import is_container
from grounding.parsing._noun_phrases import head_span, phrase_spans
from grounding.parsing._place_words import tokens_of
from grounding.parsing._vocabulary import Vocabulary
from grounding.parsing._words import (
    DESCRIBING,
    DETERMINERS,
    NOUNS,
    VERBS,
    Word,
    any_has,
    find,
    terms_of,
)

_HARMLESS = 0.8  # as sure as any other "ok" must be
_ENOUGH_WORDS = 3  # with a meaning
_LONGEST_ENDING = 2  # letters; a word that is longer than its guess by more is a compound


def doubtful_words(vocabulary: Vocabulary, words: Sequence[Word], moves: bool) -> list[str]:
    """Unknown words, apart from adverbs and a preamble; and the nouns that were
    only taken for a colour ("the cherry") or for a part of themselves ("the starfish")."""
    grammar = vocabulary.grammar.completed
    if _is_forgiven(vocabulary, words):
        return []
    start = _end_of_preamble(words)
    unknown = unknown_words(vocabulary, words, moves)
    doubtful = {
        at
        for at, word in enumerate(words[start:], start)
        if word in unknown
        and not _is_adverb(words, at, grammar.inflection.adverbs)
        and not _leads_to_place(words, at, grammar.inflection.participles)
    }
    if not moves:
        doubtful.update(_unread_prepositions(words))
    first = find(words, *DESCRIBING, "place")
    if any_has(words[:first][-2:-1], "most") and any_has(words[:first][-1:], "link"):
        doubtful.add(first - 2)  # "most of them" says not which
    for span in phrase_spans(words):
        phrase = words[span]
        if any_has(phrase[:1], *DETERMINERS) and not any_has(
            phrase, "thing", "things", "placeholder"
        ):
            last = max((at for at, word in enumerate(phrase) if word.has("grounded")), default=0)
            if _may_name_a_thing(vocabulary, phrase[last], any_has(phrase[:last], *NOUNS)):
                doubtful.add(span.start + last)
    return list(dict.fromkeys(words[at].term.text for at in sorted(doubtful)))


def _unread_prepositions(words: Sequence[Word]) -> list[int]:
    """The "off" of "the one off the red one", without which that would be the red one."""
    return [
        at
        for at in range(head_span(words).start + 1, min(find(words, "grounded"), len(words) - 1))
        if words[at].has("particle")
        and words[at + 1].has("article")
        and any_has(words[at:], "quality")
    ]


def _end_of_preamble(words: Sequence[Word]) -> int:
    """In "mummy says you can get it", that is at "can". "I dreamt you got it" has none."""
    verb = find(words, *VERBS)
    if verb == len(words) or any_has(words[:verb], *DESCRIBING):
        return 0
    ends = (at for at in range(verb) if words[at].has("filler"))
    return max((at for at in ends if not words[at + 1].has("link")), default=0)


def _is_forgiven(vocabulary: Vocabulary, words: Sequence[Word]) -> bool:
    """Whether these speakers' unknown words seldom matter, and enough else is said for a fit to be
    no accident. "The red screwdriver" is never enough."""
    said = {word.term.key for word in words if word.has("grounded")}
    return vocabulary.harmless_unknown >= _HARMLESS and len(said) >= _ENOUGH_WORDS


def unknown_words(vocabulary: Vocabulary, words: Sequence[Word], moves: bool) -> list[Word]:
    """The words for places are known, but only where something moves."""
    unknown = [word for word in words if word.has("unknown")]
    tokens = tokens_of(vocabulary, terms_of(words)) if moves and unknown else []
    placing = {term for token in tokens if token.roles or token.is_noun for term in token.terms}
    terms = terms_of(words)
    placing |= {term for at, term in enumerate(terms) if not moves and is_container(terms, at)}
    return [word for word in unknown if word.term not in placing]


def unmeasured_words(vocabulary: Vocabulary, words: Sequence[Word]) -> dict[str, str]:
    """The words whose sensor group has no reading in this scene, each with that group."""
    senses = (
        (
            word.term.text,
            vocabulary.attribute(word.term.key) or vocabulary.relations.get(word.term.key),
        )
        for word in words
        if not word.tags and not word.term.is_grounded
    )
    return {text: sense.group for text, sense in senses if sense and not sense.on_trial}


def _is_adverb(words: Sequence[Word], at: int, endings: Sequence[str]) -> bool:
    """Of "gently", unless it stands as in "the curly one", "the red butterfly" or "it is too
    early to"."""
    if not words[at].term.text.endswith(tuple(endings)):
        return False
    if any_has(words[at + 1 : at + 2], "toward") and any_has(words[at + 2 : at + 3], *VERBS):
        return False
    for span in phrase_spans(words):
        if span.start < at < span.stop:
            return any_has(words[span.start : at], *NOUNS, "it", "them") or any_has(
                words[at + 1 : at + 2], "region"
            )
    return True


def _leads_to_place(words: Sequence[Word], at: int, endings: Sequence[str]) -> bool:
    """As "poking" does in "the one poking in from the left"."""
    follows_noun = any_has(words[:at][-1:], *NOUNS, "copula") and any_has(words[:at], *NOUNS)
    after = words[at + 1 :]
    is_placed = any_has(after[:1], "place", "relation", "between", "particle")
    is_placed &= any_has(after, "grounded", "other")
    return words[at].term.text.endswith(tuple(endings)) and follows_noun and is_placed


def referring_words(words: Sequence[Word]) -> Sequence[Word]:
    """Of a clause that asks for nothing, those that say what a later "it" means: "the red one" of
    "my sister wants the red one", and of "the red one is hard to reach"."""
    first = find(words, "grounded")
    if not any_has(words[first : first + 1], "quality"):
        return words
    start = max((at for at in range(first) if words[at].has(*DETERMINERS)), default=0)
    if any_has(words[:start], "place", "between", "with", "link"):
        start = 0
    end = first + find(words[first:], "copula", "relative")
    return words[start : end if any_has(words[end : end + 1], "copula") else None]


def _may_name_a_thing(vocabulary: Vocabulary, word: Word, follows_noun: bool) -> bool:
    term = word.term
    if term.attribute is None or term.is_name or word.has("region"):
        return False
    if vocabulary.borrowed(term.text):
        return False
    if " " not in term.text and len(term.text) > len(term.key) + _LONGEST_ENDING:
        return vocabulary.grammar.stem(term.text, vocabulary.has_meaning) is None
    name = term.keys[-1]
    if follows_noun or not term.is_color or term.degree or name in vocabulary.attributes:
        return False
    return name not in plain_colors()
