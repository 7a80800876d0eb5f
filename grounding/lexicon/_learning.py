"""Learning a lexicon from recordings or examples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from grounding._errors import InputError
from grounding._example import Example
from grounding.language import Grammar
from grounding.learning._study import Teaching
from grounding.lexicon import Lexicon
from grounding.meaning import Vocabulary
from grounding.recording import Recording
from grounding.speech import learn_spoken
from sensors import GROUPS, SensorGroup, Setup

GRAMMAR_FILE = "grammar.toml"  # in a recording's folder, for a language that is not shipped
REREADINGS = 2


def learn(
    *recordings: Recording,
    targets: bool = True,
    from_scratch: bool = False,
    seed: int = 0,
    groups: Iterable[SensorGroup] = (),
    setup: Setup | None = None,
    jobs: int = 1,
) -> Lexicon:
    """Learn what the words of one or more recordings mean.

    `targets=False` ignores the recordings' targets and landmarks. `from_scratch` uses no built-in
    knowledge of words: no English lexicon, no closed classes and no LUX. `groups` are tested beside
    the six built-in ones and the objects' `extra` values. The same seed gives the same lexicon.
    """
    examples = [each for recording in recordings for each in recording.examples(setup, jobs)]
    return learner_for(
        recordings, targets=targets, from_scratch=from_scratch, seed=seed, groups=groups, jobs=jobs
    )(examples)


def learner_for(
    recordings: Sequence[Recording], *, groups: Iterable[SensorGroup] = (), **settings: Any
) -> "partial[Lexicon]":
    """A function from examples of these recordings, typed or spoken, to a lexicon."""
    if not recordings:
        raise InputError("give at least one recording to learn from")
    languages = {Grammar.of(recording.language).language for recording in recordings}
    if len(languages) > 1:
        found = ", ".join(f"{each.path} is in {each.language!r}" for each in recordings)
        raise InputError(f"a lexicon is of one language, but {found}")
    own = [each.file(GRAMMAR_FILE) for each in recordings if (each.path / GRAMMAR_FILE).exists()]
    grammar = (
        Grammar.load(own[0]).model_copy(update={"language": min(languages)})
        if own
        else min(languages)
    )
    declared = [group for recording in recordings for group in recording.groups]
    return partial(_learn_heard, language=grammar, groups=(*declared, *groups), **settings)


def _learn_heard(examples: Sequence[Example], **settings: Any) -> Lexicon:
    if examples and not any(example.text for example in examples):
        settings |= {"language": "und", "from_scratch": True}
    return learn_spoken(examples, partial(learn_examples, **settings), seed=settings.get("seed", 0))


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
        start = Lexicon(Vocabulary(grammar, borrows_colors=True))
    if not targets:
        examples = [replace(example, target=None, landmark=None) for example in examples]
    return extended(start, examples, groups=groups, seed=seed, jobs=jobs)


def extended(
    start: Lexicon,
    examples: Sequence[Example],
    *,
    groups: Iterable[SensorGroup] = (),
    seed: int = 0,
    jobs: int = 1,
    rereadings: int = REREADINGS,
    weighs: bool = True,
) -> Lexicon:
    """A lexicon that knows what `start` does and what the examples add."""
    standing = [example for example in examples if not _is_withdrawn(example)]
    known = start._vocabulary
    teaching = Teaching(standing, known, _groups(standing, known, groups), seed, jobs)
    vocabulary, associations = teaching.run(rereadings, weighs)
    return Lexicon(vocabulary, associations, start.sounds)


def _is_withdrawn(example: Example) -> bool:
    """Whether its speaker took it back in a live session."""
    return bool(example.utterance and (example.utterance.model_extra or {}).get("withdrawn"))


def _groups(
    examples: Sequence[Example], known: Vocabulary, given: Iterable[SensorGroup]
) -> list[SensorGroup]:
    scenes = {id(example.scene): example.scene for example in examples}.values()
    widths = {
        k: len(v) for scene in scenes for each in scene.objects for k, v in each.extra.items()
    }
    groups = {name: SensorGroup.from_extra(name, (None,) * widths[name]) for name in sorted(widths)}
    groups |= {group.name: group for group in given}
    if taken := [name for name, group in groups.items() if GROUPS.get(name, group) is not group]:
        raise InputError(f"sensor group {taken[0]!r} is built in; give yours another name")
    return list((dict(GROUPS) | groups | {n: s.group for n, s in known.spaces.items()}).values())
