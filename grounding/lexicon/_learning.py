"""Learning a lexicon from typed examples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from grounding._example import Example
from grounding.association import Splitter
from grounding.lexicon._groups import groups_of
from grounding.lexicon._lexicon import Lexicon
from grounding.lexicon._splitters import splitter_for
from grounding.lexicon._translations import translated
from grounding.parsing import Grammar, Vocabulary
from grounding.teaching import with_place_words
from grounding.training import train
from sensors import SensorGroup

EM_ITERATIONS = 2


def learn_examples(
    examples: Sequence[Example],
    *,
    language: str | Grammar = "en",
    groups: Iterable[SensorGroup] = (),
    targets: bool = True,
    from_scratch: bool = False,
    seed: int = 0,
    jobs: int = 1,
) -> Lexicon:
    """`learn`, for typed examples that are in memory."""
    grammar = Grammar.of(language) if isinstance(language, str) else language
    if from_scratch:
        start = Lexicon.empty(grammar.language)
    elif grammar.language == "en":
        start = Lexicon(replace(Lexicon.builtin()._vocabulary, grammar=grammar))
    else:
        groups = tuple(groups)
        tested = groups_of(examples, Vocabulary(grammar), groups)
        start = Lexicon(translated(grammar, examples, tested))
    if not targets:
        examples = [example.without_targets() for example in examples]
    splitter = splitter_for(grammar.language)
    return extended(start, examples, groups=groups, seed=seed, jobs=jobs, splitter=splitter)


def extended(
    start: Lexicon,
    examples: Sequence[Example],
    *,
    groups: Iterable[SensorGroup] = (),
    seed: int = 0,
    jobs: int = 1,
    iterations: int = EM_ITERATIONS,
    weighs: bool = True,
    splitter: Splitter | None = None,
) -> Lexicon:
    """A lexicon that knows what `start` does and what the examples add."""
    standing = [example for example in examples if not _is_withdrawn(example)]
    known = start._vocabulary
    groups = groups_of(standing, known, groups)
    vocabulary, associations = train(
        standing,
        known,
        groups,
        seed=seed,
        jobs=jobs,
        iterations=iterations,
        weighs=weighs,
        splitter=splitter,
    )
    for word, sense in vocabulary.attributes.items():
        if sense.on_trial and word in associations:
            associations[word] = replace(associations[word], provisional=True)
    if not vocabulary.place_weights:
        vocabulary = with_place_words(vocabulary, standing, known.fillers)
    return Lexicon(vocabulary, associations, start.sounds)


def _is_withdrawn(example: Example) -> bool:
    """Whether its speaker took it back in a live session."""
    return bool(example.utterance and (example.utterance.model_extra or {}).get("withdrawn"))
