"""`grounding evaluate`."""

from dataclasses import asdict
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grounding._errors import InputError
from grounding._files import replacing
from grounding.cli._guard import protect_inputs
from grounding.cli._options import (
    Encoding,
    FromScratch,
    Jobs,
    Json,
    LexiconFile,
    NoTargets,
    PerceiverName,
    Scheduler,
    Seed,
    SetupFile,
    load_lexicon,
    load_setup,
)
from grounding.cli._output import print_json, print_table, progress, say, warn
from grounding.cli._replay import load_examples
from grounding.cli._speech_options import Transcribe, WhisperModel, model_folder

if TYPE_CHECKING:
    from grounding.evaluation import Evaluation, Marks

SHEET_ROWS = 200  # a quarter of an hour's marking, for an interval of about ±6 points


class ChartFormat(StrEnum):
    PDF = "pdf"
    SVG = "svg"


def evaluate(
    recording: Annotated[Path, Argument(help="A recording's folder.")],
    lexicon: LexiconFile = None,
    folds: Annotated[
        str | None,
        Option(
            metavar="speaker|scene|N", help="Learn anew for each fold, and score what it holds."
        ),
    ] = None,
    fixed: Annotated[
        bool, Option("--fixed", help="Of a live session: answer anew, without its teaching.")
    ] = False,
    statements: Annotated[
        bool, Option("--statements", help="Of a live session: score its statements too.")
    ] = False,
    compare: Annotated[
        Path | None, Option(metavar="LEXICON", help="A second lexicon, for a paired test.")
    ] = None,
    by: Annotated[
        list[str] | None,
        Option(metavar="KEY", help="Break the accuracy down by an utterance key. May be repeated."),
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report.")] = None,
    charts: Annotated[
        Path | None, Option(metavar="DIR", help="Write each chart as a file, for a paper.")
    ] = None,
    chart_format: Annotated[ChartFormat, Option(help="Of those files.")] = ChartFormat.PDF,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write a row for each scored utterance.")
    ] = None,
    sheet: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write an .xlsx or .csv sheet of words' choices to be marked."),
    ] = None,
    sheet_rows: Annotated[int, Option(min=1, help="The most rows on that sheet.")] = SHEET_ROWS,
    marks: Annotated[
        Path | None, Option(metavar="FILE", help="Read a marked sheet, for semantic accuracy.")
    ] = None,
    no_targets: NoTargets = False,
    from_scratch: FromScratch = False,
    seed: Seed = 0,
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
    transcribe: Transcribe = False,
    whisper_model: WhisperModel = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Measure how often the first-ranked object is the target, and requests are carried out.

    Scores a fixed lexicon or, with --folds, lexicons learned from the rest of the recording.
    With neither, a live session's requests are scored as they were answered.

    Example: grounding evaluate recordings/blocks --folds 3 --report report.html
    """
    from grounding import evaluation
    from grounding._parallel import workers
    from grounding.live import is_live
    from grounding.recording import Recording

    if lexicon is not None and folds is not None:
        raise InputError("--folds learns its own lexicons; to set one against them, use --compare")
    if folds is None and (no_targets or from_scratch):
        warn("--no-targets and --from-scratch change the score only with --folds.")
    sheets = evaluation.sheet_files(sheet) if sheet else []
    opened = Recording.open(recording)
    inputs = [recording, lexicon, compare, marks, setup, model_folder(whisper_model)]
    protect_inputs([report, csv, *sheets], inputs)
    if charts and charts.exists() and not charts.is_dir():
        raise InputError(f"{charts}: is a file; name a folder for the charts")
    marked = evaluation.read_marks(marks, seed, encoding) if marks else None
    live = is_live(opened)
    anew = (
        fixed or lexicon or folds is not None or any((setup, perceiver, transcribe, whisper_model))
    )
    as_answered = live and not anew
    words = load_lexicon(lexicon) if folds is None and not as_answered else None
    second = load_lexicon(compare) if compare else None
    training = evaluation.Training.of(
        opened, targets=not no_targets, from_scratch=from_scratch, seed=seed
    )

    with workers(jobs, scheduler) as jobs:
        examples = load_examples(
            opened, load_setup(setup, perceiver), transcribe, whisper_model, jobs, words
        )
        corpus = evaluation.Corpus.of(opened, examples).audible_to(second)
        if not statements:
            corpus = evaluation.with_statements_marked(corpus, opened)
        with progress("Scoring" if folds is None else "Learning and scoring the folds") as advance:
            if as_answered:
                result = evaluation.evaluate_session(corpus, opened, training, advance)
            elif words is None:
                result = evaluation.evaluate_learning(corpus, str(folds), training, jobs, advance)
            else:
                name = lexicon.name if lexicon else evaluation.BUILT_IN
                result = evaluation.evaluate_lexicon(corpus, words, name, training, advance)
        result.by = by or ()
        result.settings = {
            "folds": folds,
            "lexicon": _identity(lexicon) or ("built-in" if words else None),
            **({"as_answered": as_answered, "statements": statements} if live else {}),
            "compare": _identity(compare),
            "setup": _identity(setup),
            **({"perceiver": perceiver} if perceiver else {}),
            "transcribe": whisper_model or transcribe,
        }
        if compare and second:
            result.set_against(
                compare.name if compare.name != result.name else str(compare), second
            )

        figures = result.to_dict()
        if marked:
            figures |= {"semantic_accuracy": marked.semantic_accuracy, "marks": asdict(marked)}
            figures |= {"semantic_interval": marked.interval}
        if csv:
            evaluation.write_rows(csv, result)
        if sheet:
            evaluation.write_sheet(sheet, corpus, result.lexicon, sheet_rows, seed)
        if report:
            with progress("Writing the report") as advance:
                evaluation.write_report(report, result, marks=marked, jobs=jobs, progress=advance)
        if charts:
            with progress("Drawing the charts") as advance:
                drawn = evaluation.charts(result, chart_format.value, jobs, advance)
            protect_inputs([charts / name for name in drawn], [*inputs, report, csv, *sheets])
            for name, content in drawn.items():
                with replacing(charts / name) as draft:
                    draft.write_bytes(content)

    _warn_of_left_out(result, recording if live else None, as_answered)
    if result.folds and result.folds.note:
        warn(f"{result.folds.note}.")
    if json:
        print_json(figures)
    else:
        print_evaluation(result, marked)
    for path in filter(None, [csv, *sheets, report, charts]):
        warn(f"Wrote {path}")


def _warn_of_left_out(result: "Evaluation", session: Path | None, as_answered: bool) -> None:
    left_out = result.left_out
    if count := left_out["statements"]:
        warn(f"{count} statement(s) taught words and are not scored; --statements scores them.")
    if count := left_out["no_text"]:
        warn(f"{count} clip(s) have no text and are left out; --transcribe gives them one.")
    if session and (count := left_out["no_target"]):
        warn(f"{count} request(s) have no target; to score them, mark it: grounding live {session}")
    if session and not as_answered:
        warn("These are new answers. For the session's own, give only the recording.")


def print_evaluation(result: "Evaluation", marks: "Marks | None" = None) -> None:
    summary = result.summary
    say(f"{result.corpus.title}{' (simulated)' * result.corpus.simulated}: {result.name}")
    if summary.interval is None:
        how_many = "just one" if summary.requests else "a"
        say(f"No request has {how_many} target, so there is no accuracy.")
        if not (marks or result.measures or summary.requests):
            say("For semantic accuracy, write a sheet with --sheet and read it back with --marks.")
    else:
        over = f"95% interval over {summary.interval_over}"
        say(f"Accuracy {summary.accuracy:.1%} of {summary.n}, {over} {_span(summary.interval)}")
        people = "" if summary.human_accuracy is None else f", people {summary.human_accuracy:.1%}"
        say(f"Chance {summary.chance:.1%}{people}")
        then = (
            "" if summary.ok_accuracy is None else f", and then right in {summary.ok_accuracy:.1%}"
        )
        say(f"Status ok in {summary.ok_share:.1%}{then}")
        say("Errors: " + ", ".join(f"{count} {kind}" for kind, count in summary.errors.items()))
    if summary.requests:
        carried, wrong = _share(summary.carried_out), _share(summary.wrong_ok)
        say(f"Of {summary.requests} requests: carried out {carried}, wrongly ok {wrong}")
    if summary.requests > summary.n and summary.set_accuracy is not None:
        say(f"Exactly the right objects {summary.set_accuracy:.1%}")
    if summary.destinations:
        right = _share(summary.destination_accuracy)
        say(f"The right objects to the right place {right} of {summary.destinations}")
    if result.rival and (test := result.comparison):
        low, high = (100 * end for end in test.interval)
        say(
            f"Against {result.rival.name} ({test.other_accuracy:.1%}): "
            f"{100 * test.difference:+.1f} points ({low:+.1f} to {high:+.1f}), "
            f"paired over {test.clusters} {test.over}, p = {test.p:.2g}"
        )
    if measures := result.measures:
        associated = sum(word.group is not None for word in measures.words)
        say(f"Content words with an association: {associated} of {len(measures.words)}")
        if measures.semantic_interval:
            share, span = measures.semantic_accuracy, _span(measures.semantic_interval)
            say(f"Semantic accuracy by the scenes' truth {share:.1%} ({span})")
    if marks:
        share, span = marks.semantic_accuracy, _span(marks.interval)
        counts = f"{marks.marked} marks ({marks.unmarked} rows blank)"
        say(f"Semantic accuracy by {counts} {share:.1%} ({span})")
    for key, rows in result.to_dict().get("by", {}).items():
        cells = (
            [value, r["n"], _share(r["accuracy"]), _span(r["interval"]), r["requests"]]
            + [_share(r[name]) for name in ("carried_out", "wrong_ok")]
            for value, r in rows.items()
        )
        print_table(
            [key, "n", "accuracy", "interval", "requests", "carried out", "wrongly ok"], cells
        )


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _span(interval: tuple[float, float] | None) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}" if interval else ""


def _identity(path: Path | None) -> str | None:
    return f"{path.name}, SHA-256 {sha256(path.read_bytes()).hexdigest()}" if path else None
