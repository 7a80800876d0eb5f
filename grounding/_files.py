"""Where the built-in lexicon is, and writing a file whole or not at all."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from grounding._errors import InputError

BUILTIN_FILE = Path(__file__).parent / "lexicon" / "english.json"


def replacing(
    path: str | os.PathLike[str], *, durable: bool = True
) -> AbstractContextManager[Path]:
    """Yield a draft path with the same suffix, whose contents `path` gets if the block succeeds."""
    from sensors import _files  # here, so that `--help` does not wait for OpenCV

    return _files.replacing(path, InputError, durable=durable)
