"""The talk in a transcript of any kind."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from grounding._errors import InputError
from grounding.importing import _cues
from grounding.importing._options import Options
from grounding.importing._remark import Remark, Warn
from grounding.importing._subtitles import read_subtitles
from grounding.importing._table import read_table
from grounding.importing._tiers import choose_tiers

# As transcribers note that nobody speaks: [BLANK_AUDIO], (music), *coughs*, ♪, or Praat's ?.
_NO_TALK = re.compile(r"(?:\[[^\[\]]*\]|\([^()]*\)|\*[^*]*\*|♪[^♪]*♪|[\s♪♫.…?>-])*+")
_EXPORTS = {
    ".numbers": "save it as XLSX or CSV",
    ".eaf": "in ELAN, export it as tab-delimited text",
    ".textgrid": "in Praat, choose Down to Table, and save that as a tab-separated file",
    ".docx": "download the transcript as VTT, or put it in a spreadsheet",
}


def read_transcript(path: Path, options: Options, warn: Warn, needs_time: bool) -> list[Remark]:
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if suffix in _EXPORTS:
        raise InputError(f"{path}: {_EXPORTS[suffix]}")
    if suffix in _cues.SUFFIXES:
        rows = read_subtitles(path, options.encoding)
    else:
        rows = read_table(path, options, warn, needs_time)
    return choose_tiers(spoken(rows, str(path), warn), options.tiers, warn)


def spoken(rows: list[Remark], source: str, warn: Warn) -> list[Remark]:
    """The rows in which something is said."""

    def is_silent(row: Remark) -> bool:
        return "audio" not in row.fields and bool(_NO_TALK.fullmatch(row.text or ""))

    remarks = [_normalised(row) for row in rows if not is_silent(row)]
    if not remarks:
        raise InputError(f"{source}: nothing is said in it")
    if silent := next(filter(is_silent, rows), None):
        cause = f'"{silent.text}" is not talk' if silent.text else "no text"
        warn(f"{silent.place}: {cause}; {len(rows) - len(remarks)} such row(s) are left out")
    return remarks


def _normalised(row: Remark) -> Remark:
    """With one form of each accent and space, so that one speaker does not become two."""

    def plain(text: str) -> str:
        return unicodedata.normalize("NFC", " ".join(text.split()))

    names = {key: plain(row.fields[key]) for key in ("speaker", "condition") if key in row.fields}
    return replace(row, text=row.text and plain(row.text), fields=row.fields | names)
