"""A transcript as SRT or WebVTT subtitles."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from grounding._errors import InputError
from grounding.importing._numbers import clock_time
from grounding.importing._remark import Remark, read_text

_TIMING = re.compile(r"(\S+?)\s*-->\s*(\S+)(?:\s.*)?")  # what follows only places the cue
_MISTYPED_TIMING = re.compile(r".*-->|\d+:\d\d(:\d\d|[.,]\d)")
_NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s.*)?")
_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_MARKUP = re.compile(
    r"</?(?:[biuscv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE
)
_NAMED = re.compile(r"([^:]{1,40}): (.+)")


@dataclass
class _Cue:
    line: int
    start: float
    end: float
    text: list[str] = field(default_factory=list)


def read_subtitles(path: Path) -> list[Remark]:
    """A remark for each cue, or for each voice in it."""
    remarks = []
    for cue in _cues(path):
        parts = ["", *_VOICE.split(" ".join(cue.text))]
        for voice, marked in zip(parts[::2], parts[1::2], strict=True):
            if text := _plain(marked):
                fields = {"speaker": _plain(voice)} if voice.strip() else {}
                remarks.append(
                    Remark(f"{path}, line {cue.line}", text, None, cue.start, cue.end, fields)
                )
    # Meeting programs start every cue with "Name: ". In only some cues, that is part of the talk.
    named = [match for r in remarks if not r.fields and (match := _NAMED.fullmatch(r.text or ""))]
    if len(named) == len(remarks) > 1:
        return [
            replace(remark, text=match[2], fields={"speaker": match[1]})
            for remark, match in zip(remarks, named, strict=True)
        ]
    return remarks


def _plain(marked: str) -> str:
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), _MARKUP.sub("", marked))
    return " ".join(text.split())


def _lines(path: Path, vtt: bool) -> Iterator[tuple[int, str, bool]]:
    """Each line's number, its text and whether it opens a block, without VTT's comments."""
    opens, skipping = True, False
    for number, raw in enumerate(read_text(path).split("\n"), start=1):
        line = raw.replace("\ufeff", "").strip()
        if not line:
            opens, skipping = True, False
            continue
        if vtt and opens and _NOT_A_CUE.fullmatch(line):
            skipping = True
        elif "-->" in line:
            skipping = False
        if not skipping:
            yield number, line, opens
        opens = False


def _cues(path: Path) -> list[_Cue]:
    vtt = path.suffix.lower() == ".vtt"
    lines = list(_lines(path, vtt))
    cues: list[_Cue] = []
    for index, (number, line, opens) in enumerate(lines):
        place = f"{path}, line {number}"
        following = lines[index + 1] if index + 1 < len(lines) else (0, "", True)
        awaits_text = bool(cues) and not cues[-1].text
        if _MISTYPED_TIMING.match(line):
            cues.append(_Cue(number, *_times(line, place)))
        elif _MISTYPED_TIMING.match(following[1]) and (
            (opens and not following[2] and (vtt or line.isdecimal()))
            or (line.isdecimal() and not awaits_text)
        ):
            continue  # the cue's number or name
        elif not cues or (opens and not awaits_text):
            raise InputError(
                f'{place}: "{line[:40]}" belongs to no cue; '
                "expected a line such as 00:00:01,000 --> 00:00:03,500 above it"
            )
        else:
            cues[-1].text.append(line)
    return cues


def _times(line: str, place: str) -> tuple[float, float]:
    match = _TIMING.fullmatch(line)
    start, end = map(clock_time, match.groups()) if match else (None, None)
    if start is None or end is None:
        raise InputError(f'{place}: "{line[:60]}" is not like 00:00:01,000 --> 00:00:03,500')
    if end < start:
        raise InputError(f"{place}: the cue ends before it starts")
    return start, end
