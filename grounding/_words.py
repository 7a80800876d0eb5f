"""Text as a list of words, in any language, and how long an utterance may be."""

import re
import unicodedata

from grounding._errors import InputError

STOP, COMMA = ".", ","
MOST_WORDS = 400  # in one utterance; people's longest descriptions have about a hundred

_SURELY_SHORT = 300  # characters, in which no text has too many words
_PUNCTUATION = dict.fromkeys(".!?;。！？।؟\n", STOP) | dict.fromkeys(",:()，、،", COMMA)
# Chinese and Japanese put no space between words: each character is one, and units join them.
_UNSPACED = re.compile(r"([\u3040-\u30ff\u4e00-\u9fff])")
_FRACTION = re.compile(r"(?<![\d.,/])(\d+[.,/⁄]\d+)(?![\d]|[.,/]\d)")  # "2.5", but not "1,2,3"


def check_length(text: str | None) -> None:
    """Refuse an utterance that is too long to be listened to."""
    if text and len(text) > _SURELY_SHORT and (count := len(words_of(text))) > MOST_WORDS:
        raise InputError(
            f"{count} words and punctuation marks are past the limit of {MOST_WORDS}; "
            "split the text into several utterances"
        )


def normalized(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'")


def _spaced(character: str) -> str:
    if character in _PUNCTUATION:
        return f" {_PUNCTUATION[character]} "
    # Marks are kept: many scripts write their vowels with them.
    return character if character == "'" or unicodedata.category(character)[0] in "LMN" else " "


def words_of(text: str) -> list[str]:
    return runs_of(_UNSPACED.sub(r" \1 ", normalized(text)))


def runs_of(text: str) -> list[str]:
    """What stands between the spaces and punctuation of a normalized text, and that punctuation."""
    pieces = _FRACTION.split(text)
    spaced = "".join(p if at % 2 else "".join(map(_spaced, p)) for at, p in enumerate(pieces))
    return [word for part in spaced.split() if (word := part.strip("'"))]
