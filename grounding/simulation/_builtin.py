"""Learning the built-in English lexicon."""

from dataclasses import replace

import numpy as np

from grounding.lexicon import Association, Lexicon, extended
from grounding.meaning import COLOR, Field, Sense
from grounding.parsing import Grammar, Vocabulary
from grounding.simulation._teachers import (
    LESSONS,
    block_lessons,
    framing_words,
    layout_lessons,
    modifier_lessons,
)

_BLOCK_SCENES, _LAYOUT_SCENES, _MODIFIER_LESSONS = 900, 3000, 30


def learn_builtin(seed: int = 0, jobs: int = 1) -> Lexicon:
    """Learn from the simulated teachers, and leave colour names to LUX."""
    rng = np.random.default_rng(seed)
    grammar = Grammar.of("en")
    paints = {name: Sense((Field(COLOR, colors={name: 1.0}),)) for name in LESSONS["paints"]}
    fillers = frozenset(word for word in framing_words() if not grammar.classes_of(word))
    blank = Vocabulary(grammar, attributes=paints, fillers=fillers)
    taught = Lexicon(blank)
    words: dict[str, Association] = {}
    for lessons in (
        modifier_lessons(rng, _MODIFIER_LESSONS),
        block_lessons(rng, _BLOCK_SCENES),
        layout_lessons(rng, _LAYOUT_SCENES),
    ):
        # Simulated teachers show what words mean, not how people weigh them or build sentences.
        taught = extended(taught, list(lessons), seed=seed, jobs=jobs, weighs=False)
        words |= taught.words
    learned = taught._vocabulary

    def names_paint(entry: str) -> bool:
        return any(word in LESSONS["paints"] for word in entry.split())

    attributes = {
        # A modifier alone is understood, but a colour's name is said instead.
        word: replace(sense, uses=0.0) if sense.role == "color" else sense
        for word, sense in learned.attributes.items()
        if not names_paint(word)
    }
    vocabulary = replace(
        learned,
        attributes=attributes,
        fillers=frozenset(word for word in learned.fillers if not names_paint(word)),
        names_colors=True,
        borrows_colors=True,
        none_threshold=blank.none_threshold,
    )
    return Lexicon(vocabulary, {w: row for w, row in words.items() if not names_paint(w)})
