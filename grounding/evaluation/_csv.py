"""Results as CSV, in which users' text stays text when a spreadsheet opens it."""

import csv
import json
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from grounding._files import replacing
from grounding.evaluation._evaluation import Evaluation
from grounding.evaluation._outcomes import Outcome

_COLUMNS = (
    *("utterance", "id", "scene", "speaker", "condition", "text", "fold", "objects", "target"),
    *("chosen", "correct", "status", "probability", "error", "unknown", "reading"),
)


def write_rows(path: Path, evaluation: Evaluation) -> None:
    """A row for each scored utterance, with the utterance's own further keys at the end."""
    outcomes, rival = evaluation.outcomes, evaluation.rival
    header = [*_COLUMNS]
    rows = [_row(outcome) for outcome in outcomes]
    if rival:
        header += ["other_chosen", "other_correct"]
        for row, other in zip(rows, rival.outcomes, strict=True):
            row += [_id(other, other.chosen), int(other.correct)]
    extras = [(o.example.utterance and o.example.utterance.model_extra) or {} for o in outcomes]
    keys = list(dict.fromkeys(key for extra in extras for key in extra))
    header += [f"utterance_{key}" if key in header else key for key in keys]
    for row, extra in zip(rows, extras, strict=True):
        row += [extra.get(key) for key in keys]
    write_csv(path, [header, *rows])


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    # Excel needs the byte-order mark to read UTF-8. Quoting all text keeps a cell whole, and so
    # defused, in a spreadsheet that also splits at semicolons.
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([_cell(value) for value in row] for row in rows)


def defused(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    start = unicodedata.normalize("NFKC", text).lstrip()
    return (
        f"'{text}" if start.startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text
    )


def _cell(value: Any) -> Any:
    if isinstance(value, list | dict | bool):
        value = json.dumps(value, ensure_ascii=False)
    return defused(value) if isinstance(value, str) else value


def _row(outcome: Outcome) -> list[Any]:
    example, said = outcome.example, outcome.example.utterance
    return [
        outcome.index + 1,
        said and said.id,
        example.scene_id,
        example.speaker,
        said and said.condition,
        example.text,
        None if outcome.fold is None else outcome.fold + 1,
        len(example.scene.objects),
        _id(outcome, example.target),
        _id(outcome, outcome.chosen),
        int(outcome.correct),
        outcome.status,
        round(outcome.probability, 4),
        outcome.error,
        " ".join(outcome.unknown),
        outcome.reading,
    ]


def _id(outcome: Outcome, index: int | None) -> str | None:
    return None if index is None else outcome.example.scene.objects[index].id
