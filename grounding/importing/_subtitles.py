"""Subtitles as what was said: each sentence once, with its speaker, and without the noises."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from grounding.importing._cues import Cue, read_cues
from grounding.importing._remark import Remark, read_text

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_MARKUP = re.compile(
    r"</?(?:[biuscv]|font|span|lang|ruby|rt)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE
)
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")
_NOISE = re.compile(r"\[[^\[\]]*\]|[♪♫][^♪♫]*[♪♫]|^(?:>>|-(?=\s))")  # and marks of a new speaker
# "Ana: " from meeting programs, "[SPEAKER_00]: " from WhisperX, "(speaker 0)" from whisper.cpp.
_TAGGED = re.compile(r"(?:\[([^\[\]]{1,40})\]:|\((speaker [\d?]+)\))\s*(.*)")
_NAMED = re.compile(r"(?:>> ?)?([^:：!?]{1,40})(?:: |：)(.+)")
_LEAST_NAMED = 1 / 3  # share of cues; if fewer start with "Word: ", that is part of the talk
_TOUCHING_S = 0.05  # cues this close follow each other without a gap


def read_subtitles(path: Path, encoding: str | None = None) -> list[Remark]:
    """A remark for each cue, or for each voice in it."""
    cues = _unrolled(_without_highlights(read_cues(path, read_text(path, encoding))))
    remarks = _with_names([remark for cue in cues for remark in _voices(cue)])
    # A cue of nothing but a noise keeps its text, to be left out and counted with a table's.
    return [
        replace(remark, text=" ".join(_NOISE.sub(" ", remark.text or "").split()) or remark.text)
        for remark in remarks
    ]


def _plain(marked: str) -> str:
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), _MARKUP.sub("", marked))
    return " ".join(text.replace(r"\h", " ").split())


def _shown(cue: Cue) -> list[str]:
    return [text for line in cue.lines if (text := _plain(line))]


def _highlight(cue: Cue) -> list[int]:
    """How far into the text each tag stands, if any stands within it."""
    marked = " ".join(cue.lines)
    tags = [tag for tag in _MARKUP.finditer(marked) if not _WORD_TIME.fullmatch(tag[0])]
    places = [len(_plain(marked[: tag.start()])) for tag in tags]
    return places if set(places) - {0, len(_plain(marked))} else []


def _without_highlights(cues: list[Cue]) -> list[Cue]:
    """Join the cues that show one sentence while a highlight moves through it."""
    joined: list[Cue] = []
    reached: list[int] = []
    for cue in cues:
        highlight = _highlight(cue)
        if joined and _shown(cue) == _shown(joined[-1]):
            in_pause = reached and not highlight and cue.start - joined[-1].end < _TOUCHING_S
            if in_pause or highlight > reached:
                joined[-1], reached = replace(joined[-1], end=cue.end), highlight or reached
                continue
        joined.append(cue)
        reached = highlight
    return joined


def _carried(before: Cue, cue: Cue) -> int:
    """How many of a cue's first lines are the last ones of the cue that it follows at once."""
    old, new = _shown(before), _shown(cue)
    if cue.start - before.end > _TOUCHING_S:
        return 0
    # A line whose words are timed is being said, even if it repeats the one before.
    most = len(new) - bool(new and _WORD_TIME.search("".join(cue.lines)))
    return max((count for count in range(1, most + 1) if old[-count:] == new[:count]), default=0)


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """YouTube's captions roll upward: each shows the line before, above the one being said."""
    carried = [0, *(_carried(before, cue) for before, cue in pairwise(cues))][: len(cues)]
    pairs = list(zip(cues, carried, strict=True))
    scrolls = [0 < count < len(_shown(cue)) for cue, count in pairs if len(_shown(cue)) > 1]
    holds = any(count and cue.end - cue.start < _TOUCHING_S for cue, count in pairs)
    if not holds and sum(scrolls) < max(1, (len(scrolls) - 1) / 2):
        return cues
    return [
        replace(cue, lines=[line for line in cue.lines if _plain(line)][count:])
        for cue, count in pairs
    ]


def _voices(cue: Cue) -> Iterator[Remark]:
    parts = [cue.speaker or "", *_VOICE.split(" ".join(cue.lines))]
    for voice, marked in zip(parts[::2], parts[1::2], strict=True):
        speaker, text = _plain(voice), _plain(marked)
        if tagged := _TAGGED.fullmatch(text):
            speaker, text = tagged[1] or tagged[2], tagged[3]
        if text:
            fields = {"speaker": speaker} if speaker else {}
            yield Remark(cue.place, text, None, cue.start, cue.end, fields)


def _with_names(remarks: list[Remark]) -> list[Remark]:
    """Take "Name: " for the speaker, if many cues start so or it looks like a full name."""
    matches = [None if r.fields else _NAMED.fullmatch(r.text or "") for r in remarks]
    names = [match[1] for match in matches if match]
    is_usual = len(names) >= max(2, _LEAST_NAMED * len(remarks))
    return [
        replace(remark, text=match[2].strip(), fields={"speaker": match[1].strip()})
        if match and (is_usual or (" " in match[1] and match[1].istitle()))
        else remark
        for remark, match in zip(remarks, matches, strict=True)
    ]
