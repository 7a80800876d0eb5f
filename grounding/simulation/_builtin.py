"""Learning the built-in English lexicon."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from grounding.lexicon import Association, Lexicon, extended
from grounding.meaning import BOX, COLOR, EXTENTS, Field, Sense
from grounding.parsing import Grammar, Vocabulary
from grounding.simulation._teachers import (
    LESSONS,
    block_lessons,
    extent_lessons,
    framing_words,
    layout_lessons,
    modifier_lessons,
    synonyms,
)

_BLOCK_SCENES, _EXTENT_SCENES, _LAYOUT_SCENES, _MODIFIER_LESSONS = 1100, 400, 3000, 30
# Words over these are understood, but plainer ones are said: "the blue one", not "the pale one".
_UNSAID = (COLOR, BOX, *EXTENTS)


def learn_builtin(seed: int = 0, jobs: int = 1) -> Lexicon:
    """Learn from the simulated teachers, and leave colour names to LUX."""
    rng = np.random.default_rng(seed)
    grammar = Grammar.of("en")
    paints = {name: Sense((Field(COLOR, colors={name: 1.0}),)) for name in LESSONS["paints"]}
    fillers = frozenset(word for word in framing_words() if not grammar.classes_of(word))
    blank = Vocabulary(grammar, attributes=paints, fillers=fillers)
    taught = Lexicon(blank)
    words: dict[str, Association] = {}
    for lessons, groups in (
        (modifier_lessons(rng, _MODIFIER_LESSONS), []),
        (block_lessons(rng, _BLOCK_SCENES), []),
        (extent_lessons(rng, _EXTENT_SCENES), [each.group for each in EXTENTS]),
        (layout_lessons(rng, _LAYOUT_SCENES), []),
    ):
        # Simulated teachers show what words mean, not how people weigh them or build sentences.
        taught = extended(taught, list(lessons), groups=groups, seed=seed, jobs=jobs, weighs=False)
        words |= taught.words
    learned = taught._vocabulary

    def is_incidental(entry: str) -> bool:
        """A landmark's paint, or a frame that chance has tied to what it framed."""
        parts = set(entry.split())
        return parts <= fillers or not parts.isdisjoint(LESSONS["paints"])

    attributes = {w: sense for w, sense in learned.attributes.items() if not is_incidental(w)}
    vocabulary = replace(
        learned,
        attributes=_with_plain_speech(attributes),
        relations={w: sense for w, sense in learned.relations.items() if not is_incidental(w)},
        fillers=fillers | {word for word in learned.fillers if not is_incidental(word)},
        names_colors=True,
        borrows_colors=True,
        none_threshold=blank.none_threshold,
    )
    return Lexicon(vocabulary, {w: row for w, row in words.items() if not is_incidental(w)})


def _with_plain_speech(senses: Mapping[str, Sense]) -> dict[str, Sense]:
    """A word with no uses is understood but never said: "top" is said, and "upper" is not."""
    unsaid = {*LESSONS["unsaid"], *(word for _, *others in synonyms() for word in others)}
    return {
        word: replace(sense, uses=0.0) if word in unsaid or sense.main.domain in _UNSAID else sense
        for word, sense in senses.items()
    }
