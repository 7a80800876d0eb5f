"""Which column of a transcript is what."""

import re
from functools import lru_cache

from grounding._errors import InputError
from grounding.importing._sheets import Sheet
from grounding.importing._times import SPELLINGS, is_time

# Each column's name, and what else people and programs call it.
COLUMNS = {
    "text": (
        *("utterance", "transcript", "transcription", "sentence", "description", "caption"),
        "annotation",
    ),
    "audio": ("audio file", "sound", "wav"),
    "image": (
        *("photo", "picture", "img", "frame", "scene", "file", "filename", "file name"),
        *("image file", "image name", "image path", "video"),
    ),
    "time": (
        *("start", "start time", "begin", "begin time", "onset", "seconds", "timestamp"),
        *("time stamp", "tmin", "timecode", "start timecode"),
    ),
    "end": ("end time", "stop", "tmax", "end timecode"),
    "speaker": ("participant", "subject", "speaker id", "participant id", "speaker name"),
    "tier": ("tier name",),
    "condition": (),
    "id": ("utterance id",),
    "reply to": (),
    "target": ("target id", "object id"),
    "target x": ("x",),
    "target y": ("y",),
    "landmark": ("landmark id",),
    "landmark x": (),
    "landmark y": (),
}
TIMES = ("time", "end")

_MEANINGS = {name: column for column, others in COLUMNS.items() for name in (column, *others)}
_LONGEST_HEADING = 40  # characters; a longer cell is a title or talk


@lru_cache(maxsize=1024)
def name_and_unit(heading: str) -> tuple[str, str | None]:
    """The heading Start_time (msec) gives "start time" and "ms"."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).lower()
    for unit, spelling in (*SPELLINGS.items(), (None, "px|pixels")):
        match = re.fullmatch(rf"(.+?) (?:in )?(?:{spelling})", words)
        if match and (match[1] in _MEANINGS or match[1] == "duration"):
            return match[1], unit
    return words, None


def meaning(heading: str) -> str | None:
    return _MEANINGS.get(name_and_unit(heading)[0]) if len(heading) < _LONGEST_HEADING else None


def header_score(cells: list[str]) -> int:
    found = set(map(meaning, cells)) - {None}
    return len(found) if found & {"text", "audio"} and found & {"image", "time"} else 0


def find_columns(table: Sheet, needs_time: bool) -> dict[str, int]:
    """Where each known column is. One that has the proper name wins over its other names."""
    line, headings = table.header
    columns = {}
    for column in COLUMNS:
        found = [i for i, heading in enumerate(headings) if meaning(heading) == column]
        if column in TIMES:
            # A form's Timestamp holds dates, and is then just another column.
            timed = [i for i in found if _holds_times(table, i)]
            found = timed or (found if needs_time or "image" not in columns else [])
        found = [i for i in found if name_and_unit(headings[i])[0] == column] or found
        if len(found) > 1:
            both = " and ".join(f'"{headings[i]}"' for i in found)
            raise InputError(f'{table.place} {line}: {both} could each be "{column}"; rename one')
        if found:
            columns[column] = found[0]
    return columns


def _holds_times(table: Sheet, column: int) -> bool:
    cells = [row[column] for _, row in table.rows if column < len(row) and row[column]]
    is_date = re.compile(r"\d{1,4}([-./])\d\d?\1\d{2,4}").match
    return not cells or any(is_time(cell) and not is_date(cell) for cell in cells)
