"""What stays of a speaker after their removal, in sentences for the person who asked for it."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from grounding._files import BUILTIN_FILE
from grounding._words import words_of
from grounding.recording._contents import Contents
from grounding.recording._inventory import unclaimed
from grounding.recording._records import Utterance

ELSEWHERE = (
    "A lexicon or report that was made from this recording and saved elsewhere "
    "still holds their words: make it again."
)
_LISTED_WORDS = 12


def traces(
    contents: Contents, theirs: list[Utterance], scenes: Collection[str], files: Collection[str]
) -> Iterator[str]:
    """What would be left of these utterances once `scenes` and `files` have gone with them."""
    for name in unclaimed(contents):
        if name not in files and (lexicon := _read_lexicon(contents.folder / name)):
            yield from _in_lexicon(name, lexicon, theirs)
    shared = {said.scene for said in theirs}.difference(scenes)
    if pictures := sum(contents.scenes[scene].image is not None for scene in shared):
        yield f"Pictures that others also spoke of stay, whoever is in them: {pictures}."


def _in_lexicon(name: str, lexicon: dict[str, Any], theirs: list[Utterance]) -> Iterator[str]:
    built_in = (_read_lexicon(BUILTIN_FILE) or {}).get("counts", {})
    if lexicon["counts"] == built_in:
        return  # the built-in lexicon was learned from nobody's talk
    texts = [text for said in theirs for text in (said.text, (said.original or {}).get("text"))]
    talk = "\n".join(f" {' '.join(words_of(text))} " for text in texts if isinstance(text, str))
    words = [word for word in lexicon["counts"] if f" {word} " in talk]
    if words:
        words.sort(key=lambda word: (word in built_in, word))  # their own words first
        more = f" and {len(words) - _LISTED_WORDS} more" * (len(words) > _LISTED_WORDS)
        yield (
            f"The stored lexicon {name} stays, with words that this speaker used: "
            f"{', '.join(words[:_LISTED_WORDS])}{more}."
        )
    if lexicon["sounds"] and any(said.audio for said in theirs):
        yield f"The stored lexicon {name} stays, with clips of voices that may include theirs."


def _read_lexicon(path: Path) -> dict[str, Any] | None:
    """Read as plain JSON, since one that was learned over a user's own groups would not load."""
    if path.suffix.lower() != ".json":
        return None
    try:
        stored = json.loads(path.read_bytes())
        counts = {str(row["word"]): row["count"] for row in stored["words"]}
        return {"counts": counts, "sounds": stored["sounds"]}
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None
