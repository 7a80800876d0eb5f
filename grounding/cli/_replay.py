"""`grounding replay`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grounding._errors import InputError
from grounding.cli._options import (
    Jobs,
    Json,
    LexiconFile,
    PerceiverName,
    Scheduler,
    SetupFile,
    load_lexicon,
    load_setup,
)
from grounding.cli._output import print_json, print_table, progress, say
from grounding.cli._speech_options import Transcribe, WhisperModel, load_transcriber
from grounding.cli._steps import step_text

if TYPE_CHECKING:
    from grounding._example import Example
    from grounding.evaluation import Answer
    from grounding.lexicon import Lexicon
    from grounding.recording import Recording
    from sensors import Setup


def replay(
    recording: Annotated[Path, Argument(help="A recording's folder.")],
    lexicon: LexiconFile = None,
    fixed: Annotated[
        bool,
        Option("--fixed", help="Of a live session: perceive anew, and leave out its teaching."),
    ] = False,
    explain: Annotated[
        bool, Option("--explain", help="Add each reading and, with --json, each word's scores.")
    ] = False,
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
    transcribe: Transcribe = False,
    whisper_model: WhisperModel = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Answer every utterance of a recording again, in order.

    A live session is replayed as it ran, with its teaching. With --lexicon it starts from that
    lexicon instead, and the answers that change are marked.

    Example: grounding replay recordings/blocks
    """
    from grounding import evaluation
    from grounding._parallel import workers
    from grounding.live import is_live
    from grounding.recording import Recording

    opened = Recording.open(recording)
    if fixed or not is_live(opened):
        words = load_lexicon(lexicon)
        with workers(jobs, scheduler) as jobs:
            examples = load_examples(
                opened, load_setup(setup, perceiver), transcribe, whisper_model, jobs, words
            )
        answers = evaluation.replay(words, examples)
    elif setup or perceiver or transcribe or whisper_model:
        raise InputError(
            f"{recording}: a live session is replayed as it was seen and heard; "
            "add --fixed to use --setup, --perceiver or --transcribe"
        )
    else:
        answers = evaluation.replay_session(opened, load_lexicon(lexicon) if lexicon else None)

    if json:
        for answer in answers:
            print_json(answer.to_dict(explain))
    else:
        _print(list(answers), explain)


def load_examples(
    recording: "Recording",
    setup: "Setup | None",
    transcribe: bool,
    model: str | None,
    jobs: int,
    lexicon: "Lexicon | None",
) -> "list[Example]":
    """Perceive a recording's scenes and, if asked, transcribe its audio into `lexicon`'s words."""
    from grounding.speech import with_text

    transcriber = load_transcriber(transcribe, model, recording.language)
    with progress("Perceiving") as advance:
        examples = recording.examples(setup, jobs, advance)
    if transcriber is None:
        return examples
    with progress("Transcribing") as advance:
        return with_text(examples, lexicon, transcriber, progress=advance)


def _print(answers: "list[Answer]", explain: bool) -> None:
    if not answers:
        say("The recording has no utterances.")
        return
    columns = ["scene", "text", "status", "object", "probability", "steps or reason", "note"]
    print_table(columns + ["reading"] * explain, (_row(answer, explain) for answer in answers))
    if scored := [answer.correct for answer in answers if answer.correct is not None]:
        say(f"{sum(scored)} of {len(scored)} targets were ranked first.")
    if given := [answer.changed for answer in answers if answer.answered]:
        say(f"{sum(given)} of {len(given)} answers differ from those given in the session.")


def _row(answer: "Answer", explain: bool) -> list[str]:
    resolution = answer.resolution
    best = resolution.ranking[:1]
    meant = ", ".join(resolution.referents or [each.id for each in best])
    probability = f"{best[0].probability:.2f}" if best else ""
    steps = "; ".join(step_text(step.to_dict()) for step in resolution.steps)
    note = {True: "correct", False: "WRONG", None: ""}[answer.correct]
    if (then := answer.answered) and answer.changed:
        was = [step_text(step) for step in then["steps"] if step["action"] != "pick"]
        ids = then["referents"] or [str(each.get("id")) for each in then["ranking"][:1]]
        note = f"CHANGED from {then['status']} {'; '.join(was) or ', '.join(ids)}".strip()
    row = [answer.scene_id, answer.text, resolution.status, meant, probability]
    row += [steps or resolution.reason or "", note]
    return row + [resolution.reading] * explain
