"""`grounding learn`: the words × groups table, and a lexicon."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grounding._errors import InputError
from grounding.cli._guard import protect_inputs
from grounding.cli._options import (
    FromScratch,
    Jobs,
    Json,
    NoTargets,
    PerceiverName,
    Scheduler,
    Seed,
    SetupFile,
    load_setup,
)
from grounding.cli._output import print_json, print_table, progress, say
from grounding.cli._speech_options import Transcribe, WhisperModel, load_transcriber, model_folder

if TYPE_CHECKING:
    from grounding.lexicon import Association, Lexicon

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_MOST_UNGROUNDED = 12  # rows of words that pass no test, the most frequent ones


def learn(
    recordings: Annotated[list[Path], Argument(metavar="RECORDING...", help="Recording folders.")],
    output: Annotated[Path, Option("--output", "-o", help="Where to write the lexicon.")],
    no_targets: NoTargets = False,
    from_scratch: FromScratch = False,
    seed: Seed = 0,
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
    transcribe: Transcribe = False,
    whisper_model: WhisperModel = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Find which sensor group each word is about, and learn its meaning.

    Example: grounding learn recordings/blocks -o blocks.json
    """
    from grounding._learn import learner_for
    from grounding._parallel import workers
    from grounding.recording import Recording
    from grounding.speech import with_text

    # A corpus is a million objects that all stay. Searching them for cycles is a tenth of the time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    opened, fixed = [Recording.open(path) for path in recordings], load_setup(setup, perceiver)
    protect_inputs([output], [*recordings, setup, model_folder(whisper_model)])
    with workers(jobs, scheduler) as jobs:
        learner = learner_for(
            opened, targets=not no_targets, from_scratch=from_scratch, seed=seed, jobs=jobs
        )
        examples = []
        for recording in opened:
            with progress(f"Reading {recording.path}") as advance:
                examples += recording.examples(fixed, jobs, advance)
        if not examples:
            raise InputError(f"{', '.join(map(str, recordings))}: no utterances to learn from")
        if transcriber := load_transcriber(transcribe, whisper_model, opened[0].language):
            with progress("Transcribing") as advance:
                examples = with_text(examples, None, transcriber, progress=advance)
        with progress(f"Learning from {len(examples):,} utterances"):
            lexicon = learner(examples)
    lexicon.save(output)
    if as_json:
        print_json(
            {"lexicon": str(output), "words": [row.to_dict() for row in lexicon.words.values()]}
        )
    else:
        print_associations(lexicon)
        say(f"Wrote {output}")


def print_associations(lexicon: "Lexicon") -> None:
    """The paper's table: words by groups, with p-values and the chosen group marked."""
    rows = list(lexicon.words.values())
    groups = list(dict.fromkeys(group for row in rows for group in row.p))
    grounded = sorted((row for row in rows if row.group), key=lambda row: row.group or "")
    others = [row for row in rows if not row.group]
    shown = [*grounded, *(r for at, r in enumerate(others) if r.reason or at < _MOST_UNGROUNDED)]
    print_table(
        ["word", "count", *groups, "group"],
        (
            [row.word, row.count, *(_cell(row, group) for group in groups), _verdict(row)]
            for row in shown
        ),
    )
    say("p-values; * significant at a false discovery rate of 5%, [ ] the chosen group.")
    if len(rows) > len(shown):
        say(f"{len(rows) - len(shown)} rarer words have no group either; --json lists them all.")


def _cell(row: "Association", group: str) -> str:
    if group not in row.p:
        return ""
    value = f"{row.p[group]:.3f}".removeprefix("0") if row.p[group] >= 0.001 else "<.001"
    return f"[{value}]" if group == row.group else value + "*" * (row.q[group] <= 0.05)


def _verdict(row: "Association") -> str:
    return row.group or (f"- ({row.reason})" if row.reason else "-")
