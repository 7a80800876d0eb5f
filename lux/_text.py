"""The one place where the bytes of a user's table, subtitles or labels become text."""

import codecs
import gzip
import logging
import zlib
from pathlib import Path

from lux._errors import InputError

# How R, pandas, Excel, databases and Praat write a cell that holds nothing.
MISSING = frozenset({"NA", "<NA>", "NaN", "nan", "N/A", "#N/A", "#NV", "NULL", "--undefined--"})


def read_text(path: Path, encoding: str | None = None, error: type[ValueError] = InputError) -> str:
    """A file's text, with newlines for line ends. It may be gzipped. A fault raises `error`."""
    import chardet

    try:
        data = path.read_bytes()
        data = gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except (OSError, EOFError, zlib.error) as cause:
        raise error(f"{path}: {getattr(cause, 'strerror', None) or cause}") from cause
    used = (
        encoding or chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    )
    if used is None:
        raise error(f"{path}: not a text file; if it is one, give its --encoding")
    try:
        text = data.decode(used).removeprefix("\ufeff")
    except LookupError:
        raise error(f'"{used}" is no encoding; examples are utf-8, cp1252 and shift_jis') from None
    except UnicodeError as cause:
        line = data.count(b"\n", 0, getattr(cause, "start", 0)) + 1
        raise error(f"{path}, line {line}: not {used} text; give its --encoding") from None
    if not encoding and text.encode(errors="replace") != data.removeprefix(codecs.BOM_UTF8):
        logging.getLogger("lux").warning(
            "%s: read as %s; if letters come out wrong, give --encoding", path, used
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")
