"""Learning a lexicon from recordings, typed or spoken."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from grounding._errors import InputError
from grounding._example import Example
from grounding._inputs import SetupLike, as_groups, as_setup, check_run
from grounding.lexicon import Lexicon, learn_examples
from grounding.parsing import Grammar
from grounding.recording import Recording, RecordingLike, as_recording
from grounding.recording._inventory import grammar_name
from grounding.speech import learn_spoken
from sensors import SensorGroup


def learn(
    *recordings: RecordingLike | Sequence[RecordingLike],
    targets: bool = True,
    from_scratch: bool = False,
    seed: int = 0,
    groups: Iterable[SensorGroup] = (),
    setup: SetupLike | None = None,
    jobs: int = 1,
) -> Lexicon:
    """Learn what the words of one or more recordings mean. Each may be given as its folder's path.

    `targets=False` ignores the recordings' targets, landmarks and destinations. `from_scratch` uses
    no built-in knowledge of words: no English lexicon, no closed classes and no LUX. `groups` are
    tested beside the six built-in ones and the objects' `extra` values. The same seed gives the
    same lexicon.
    """
    check_run(seed, jobs)
    setup, groups = as_setup(setup), as_groups(groups)
    lists = (each if isinstance(each, list | tuple) else [each] for each in recordings)
    opened = [as_recording(each) for several in lists for each in several]
    examples = [each for recording in opened for each in recording.examples(setup, jobs)]
    return learner_for(
        opened, targets=targets, from_scratch=from_scratch, seed=seed, groups=groups, jobs=jobs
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
    named = ((each, grammar_name(each.path)) for each in recordings)
    own = [each.file(name) for each, name in named if (each.path / name).exists()]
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
