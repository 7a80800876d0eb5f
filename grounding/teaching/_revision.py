"""Changing a word: after new evidence, after the significance tests, and to forget it."""

import re
from collections.abc import Mapping
from dataclasses import replace

from grounding.association import Association
from grounding.meaning import MOST_OBSERVATIONS, Evidence, Sense
from grounding.parsing import Vocabulary
from grounding.teaching._classes import classes_of, with_classes
from grounding.teaching._places import without_place_word
from grounding.teaching._posterior import posterior

# The prior probability that a new word is about nothing in view: if it has been the only new word
# of a phrase; if it always came with the same others; if it came with various ones, as "this" does.
_MEANINGLESS = (0.02, 0.05, 0.9)


def revised(vocabulary: Vocabulary, word: str, evidence: Evidence) -> Vocabulary:
    """With the word's sense computed from this evidence."""
    word = next((w for w, e in vocabulary.evidence.items() if word in e.forms), word)
    if not evidence.observations:
        return with_sense(vocabulary, word, evidence, evidence.known)
    companies = {each.company for each in evidence.observations}
    meaningless = _MEANINGLESS[0 if () in companies else min(2, len(companies))]
    meaningless = 0 if evidence.known else max(meaningless, evidence.meaningless)
    return with_sense(vocabulary, word, evidence, posterior(vocabulary, evidence, meaningless))


def with_sense(
    vocabulary: Vocabulary, word: str, evidence: Evidence, sense: Sense | None
) -> Vocabulary:
    forms = {word, *evidence.forms}
    senses = [dict(vocabulary.attributes), dict(vocabulary.relations)]
    # A known word such as "left" keeps its other sense.
    is_known = evidence.known is not None and not evidence.definition
    for form in forms:
        for each in senses[evidence.is_relation :][:1] if is_known else senses:
            each.pop(form, None)
        if sense is not None:
            senses[evidence.is_relation][form] = sense if form == word else replace(sense, uses=0)
    is_filler = sense is None and any(not each.is_denied for each in evidence.observations)
    return replace(
        vocabulary,
        attributes=senses[False],
        relations=senses[True],
        fillers=vocabulary.fillers | {word} if is_filler else vocabulary.fillers - forms,
        evidence={w: e for w, e in vocabulary.evidence.items() if w != word} | {word: evidence},
        forgotten=vocabulary.forgotten - forms,
    )


def forgotten(vocabulary: Vocabulary, word: str) -> Vocabulary:
    """As if the word had never been heard."""
    word = next((w for w, e in vocabulary.evidence.items() if word in e.forms), word)
    forms = {word, *vocabulary.evidence.get(word, Evidence()).forms}
    named = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
    return replace(
        without_place_word(vocabulary, word),
        precedents=tuple(each for each in vocabulary.precedents if not named.search(each.phrase)),
        attributes={w: s for w, s in vocabulary.attributes.items() if w not in forms},
        relations={w: s for w, s in vocabulary.relations.items() if w not in forms},
        evidence={w: e for w, e in vocabulary.evidence.items() if w != word},
        fillers=vocabulary.fillers - forms,
        forgotten=vocabulary.forgotten | {word},
        feature_weights={
            context: weights
            for context, weights in vocabulary.feature_weights.items()
            if not f" {context.condition}".endswith(f" word {word}")
        },
    )


def untaught(vocabulary: Vocabulary) -> Vocabulary:
    """What batch learning may start from: the words as they were before any pointed lesson."""
    for word, evidence in vocabulary.evidence.items():
        known = evidence.known if evidence.known and not evidence.known.hypotheses else None
        vocabulary = with_sense(vocabulary, word, replace(evidence, observations=()), known)
    senses = (*vocabulary.attributes.values(), *vocabulary.relations.values())
    used = {field.group for sense in senses for field in sense.fields}
    # A space that one lesson scaled is better scaled anew.
    spaces = {n: s for n, s in vocabulary.spaces.items() if len(s.centres) or n in used}
    return replace(vocabulary, spaces=spaces, evidence={}, precedents=())


def confirmed(
    tested: Vocabulary, table: Mapping[str, Association], taught: Vocabulary, start: Vocabulary
) -> Vocabulary:
    """What the significance tests found, together with what the same lessons taught one by one.

    The tests are the authority on a word's group: only hypotheses about it remain. A word with
    more lessons than its evidence keeps takes the field that was fitted to them all.
    """
    tested = with_classes(tested, [*classes_of(tested), *classes_of(taught)])
    taught = with_classes(taught, classes_of(tested))
    framing = taught.fillers - start.fillers - taught.evidence.keys()  # such as "this is a"
    vocabulary = replace(
        tested,
        attributes={word: s for word, s in tested.attributes.items() if word not in framing},
        spaces={**taught.spaces, **tested.spaces},
        fillers=tested.fillers | framing,
        reading_weights={**taught.reading_weights, **tested.reading_weights},
        precedents=taught.precedents,
    )
    for word, evidence in taught.evidence.items():
        fitted = (tested.relations if evidence.is_relation else tested.attributes).get(word)
        group = table[word].group if word in table else None
        if group and vocabulary.spaces[group].domain.pairwise == evidence.is_relation:
            evidence = replace(evidence, confirmed=group)
        elif group and not evidence.known:
            continue  # the lessons took a relation for a quality, or the reverse
        after = revised(vocabulary, word, evidence)
        sense = (after.relations if evidence.is_relation else after.attributes).get(word)
        is_covered = sense is None or (fitted and sense.groups <= fitted.groups)
        has_outgrown = len(evidence.observations) == MOST_OBSERVATIONS < evidence.count
        if not (group and is_covered and (sense is None or (has_outgrown and not evidence.known))):
            vocabulary = after
    return vocabulary
