"""The timed cues of a subtitle file, or of Whisper's JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import groupby
from pathlib import Path

from grounding._errors import InputError
from grounding.importing._numbers import clock_time
from grounding.recording._lines import build
from grounding.recording._records import Name, Number, Record

SUFFIXES = (".srt", ".vtt", ".sbv", ".ass", ".ssa", ".ttml", ".json")

_TIMING = re.compile(r"(\S+?)\s*-->\s*(\S+)(?:\s.*)?")  # what follows only places the cue
_MISTYPED_TIMING = re.compile(r".*-->|\d+:\d\d[\d:.,]*\s*[-–—>]+\s*\d+:\d\d[\d:.,]*$")
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s.*)?", re.DOTALL)


@dataclass(frozen=True)
class Cue:
    """Lines that are shown together, with their markup."""

    place: str
    start: float
    end: float
    lines: list[str]
    speaker: str | None = None


def read_cues(path: Path, text: str) -> list[Cue]:
    suffix = path.suffix.lower()
    if suffix == ".json":
        return _whisper_segments(path, text)
    if suffix not in (".srt", ".vtt"):
        return _other_format(path, text)
    lines = [line.rstrip("\x1a") for line in text.replace("\ufeff", "").split("\n")]
    is_vtt = suffix == ".vtt" or text.lstrip().startswith("WEBVTT")
    spans = _spans(path, lines)
    _check_strays(path, lines, is_vtt)
    # Libraries pass over a cue whose times they cannot read, and so they get well-formed ones.
    for index in spans:
        lines[index] = "00:00:00.000 --> 00:00:00.000"
    texts = _vtt_texts(lines) if is_vtt else _srt_texts(lines)
    if len(texts) != len(spans):
        raise InputError(f"{path}: has {len(spans)} lines with -->, but {len(texts)} cues")
    return [
        Cue(f"{path}, line {index + 1}", *span, shown)
        for (index, span), shown in zip(spans.items(), texts, strict=True)
    ]


def _srt_texts(lines: list[str]) -> list[list[str]]:
    from pysubs2 import SSAFile

    events = SSAFile.from_string("\n".join(lines), "srt", keep_html_tags=True)
    return [event.text.split(r"\N") for event in events]


def _vtt_texts(lines: list[str]) -> list[list[str]]:
    import webvtt

    # To WebVTT, a line of spaces does not end a cue, and the next one's id would be talk.
    ends = {i - 2 for i, line in enumerate(lines) if "-->" in line}
    lines = [line.strip() if i in ends else line for i, line in enumerate(lines)]
    captions = webvtt.from_string("\n".join(["WEBVTT", "", *lines])).captions
    return [list(caption.lines) for caption in captions]


def _spans(path: Path, lines: list[str]) -> dict[int, tuple[float, float]]:
    """The start and end in each line of times, by its index."""
    stamps = {}
    for index, line in enumerate(map(str.strip, lines)):
        if _MISTYPED_TIMING.match(line) and not _is_cue_id(lines, index):
            match = _TIMING.fullmatch(line)
            if not match or None in map(clock_time, match.groups()):
                raise InputError(
                    f'{path}, line {index + 1}: "{line[:60]}" is not like '
                    "00:00:01,000 --> 00:00:03,500"
                )
            stamps[index] = match.groups()
    counts_ms = _counts_milliseconds([stamp for pair in stamps.values() for stamp in pair])
    spans = {}
    for index, pair in stamps.items():
        if counts_ms:
            pair = tuple(re.sub(r"(?<=[.,])\d+", lambda ms: ms[0].zfill(3), each) for each in pair)
        start, end = (clock_time(stamp) or 0.0 for stamp in pair)
        if end < start:
            raise InputError(f"{path}, line {index + 1}: the cue ends before it starts")
        spans[index] = start, end
    return spans


def _is_cue_id(lines: list[str], index: int) -> bool:
    return "-->" not in lines[index] and "-->" in "".join(lines[index + 1 : index + 2])


def _counts_milliseconds(stamps: list[str]) -> bool:
    """Teams pads no part of a time, so that 0:0:4.90 is 4 s and 90 ms."""
    fractions = [digits for stamp in stamps for digits in re.findall(r"[.,](\d+)", stamp)]
    lengths = set(map(len, fractions))
    if lengths <= {1} or any(re.match(r"0\d", digits) for digits in fractions):
        return False
    unpadded = any(re.search(r":\d(?!\d)", stamp) for stamp in stamps)
    # A decimal fraction of varying length would not end in a zero.
    return unpadded or (3 in lengths and any(re.fullmatch(r"\d0", each) for each in fractions))


def _check_strays(path: Path, lines: list[str], is_vtt: bool) -> None:
    """Refuse talk that has lost its times, which would be dropped or joined to the cue above."""
    seen_cue = False
    for start, block in _blocks(lines):
        if any("-->" in line for line in block):
            seen_cue = True
            continue
        first = block[0].strip()
        if is_vtt:
            is_stray = not _NOT_A_CUE.fullmatch(first) and (seen_cue or len(block) > 1)
        else:
            is_stray = len(block) > 1 if first.isdecimal() else not seen_cue
        if is_stray:
            raise InputError(
                f'{path}, line {start + 1}: "{first[:40]}" belongs to no cue; '
                "expected a line such as 00:00:01,000 --> 00:00:03,500 above it"
            )


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The lines between empty ones, without those of spaces, and the index of the first."""
    for empty, group in groupby(enumerate(lines), key=lambda each: not each[1]):
        if not empty and (block := [each for each in group if each[1].strip()]):
            yield block[0][0], [line for _, line in block]


def _other_format(path: Path, text: str) -> list[Cue]:
    import pysubs2
    import webvtt

    kind = path.suffix.lower()[1:]
    try:
        if kind == "sbv":
            captions = webvtt.from_buffer(StringIO(text), format=kind).captions
            found = [(clock_time(c.start), clock_time(c.end), c.lines, "") for c in captions]
        else:
            events = pysubs2.SSAFile.from_string(text, kind).get_text_events()
            found = [
                (e.start / 1e3, e.end / 1e3, re.split(r"\\[Nn]", e.text), e.name) for e in events
            ]
    except Exception as error:  # both pass on their parsers' own errors
        raise InputError(f"{path}: not {kind.upper()} subtitles, or damaged: {error}") from error
    return [
        Cue(f"{path}, cue {number}", start or 0.0, end or 0.0, list(lines), speaker or None)
        for number, (start, end, lines, speaker) in enumerate(found, start=1)
    ]


class _Segment(Record):
    text: str
    start: Number | None = None
    end: Number | None = None
    offsets: dict[str, Number] | None = None  # whisper.cpp's, in ms
    speaker: Name | None = None


class _Whisper(Record):
    segments: list[_Segment] | None = None
    transcription: list[_Segment] | None = None


def _whisper_segments(path: Path, text: str) -> list[Cue]:
    try:
        stored = build(_Whisper, json.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not Whisper's JSON: {error}") from None
    cues = []
    for number, each in enumerate(stored.segments or stored.transcription or (), start=1):
        place, offsets = f"{path}, segment {number}", each.offsets or {}
        start, end = each.start, each.end
        if offsets.keys() >= {"from", "to"}:
            start, end = offsets["from"] / 1e3, offsets["to"] / 1e3
        if start is None or end is None:
            raise InputError(f"{place}: it needs a start and an end")
        cues.append(Cue(place, start, end, [each.text], each.speaker))
    return cues
