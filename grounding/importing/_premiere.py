"""Premiere's text export: a line of timecodes, perhaps the speaker, and the talk."""

import re
from pathlib import Path

from grounding.importing._sheets import Sheet

_SPAN = re.compile(r"(\d\d(?:[:;]\d\d){3}) - (\d\d(?:[:;]\d\d){3})")
_NAME = re.compile(r".{0,39}[^.,!?。]")


def from_blocks(path: Path, text: str) -> Sheet | None:
    """A row for each block. None if the text does not start with one."""
    blocks: list[tuple[int, list[str], list[str]]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
        if span := _SPAN.fullmatch(line):
            blocks.append((number, list(span.groups()), []))
        elif line and not blocks:
            return None
        elif line:
            blocks[-1][2].append(line)
    # A transcript names a speaker in every block, and captions in none.
    named = all(len(lines) > 1 and _NAME.fullmatch(lines[0]) for *_, lines in blocks)
    rows = [
        (number, [*times, lines[0] if named else "", " ".join(lines[named:])])
        for number, times, lines in blocks
    ]
    return Sheet(f"{path}, line", (0, ["start", "end", "speaker", "text"]), rows) if rows else None
