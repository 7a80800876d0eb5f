"""Results as CSV, in which users' text stays text when a spreadsheet opens it."""

import csv
import json
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from grounding._files import replacing
from grounding.evaluation._evaluation import Evaluation
from grounding.evaluation._rows import COLUMNS


def write_rows(path: Path, evaluation: Evaluation) -> None:
    """A row for each scored utterance, with the utterance's own further keys at the end."""
    rows = evaluation.rows()
    write_csv(path, [list(rows[0] if rows else COLUMNS), *(list(row.values()) for row in rows)])


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    # Excel needs the byte-order mark to read UTF-8. Quoting all text keeps a cell whole, and so
    # defused, in a spreadsheet that also splits at semicolons.
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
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
