"""The label files that lie beside this code, and writing the corpora's files."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

LABELS = Path(__file__).with_name("data")

Json = dict[str, Any]


def pinned_commits() -> dict[str, str]:
    return json.loads((LABELS / "commits.json").read_bytes())


def table_rows(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def write(path: Path, content: bytes | str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def write_lines(path: Path, rows: Iterable[Json]) -> None:
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
    write(path, "".join(lines))


def write_recording(
    folder: Path, scenes: Iterable[Json], utterances: Iterable[Json], **header: object
) -> None:
    """Not through the product's writer, so that a corpus is the same under every release."""
    write(folder / "recording.json", json.dumps({"format": 1, **header}, ensure_ascii=False) + "\n")
    write_lines(folder / "scenes.jsonl", scenes)
    write_lines(folder / "utterances.jsonl", utterances)
