"""Finding files, such as the built-in lexicon, and writing one whole or not at all."""

import os
import unicodedata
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


def in_any_case(path: Path) -> Path:
    """The file that Windows or macOS would open by this name, whose letter case they ignore."""
    if os.path.lexists(path) or path.parent == path:
        return path
    folder = in_any_case(path.parent)

    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    found = [each for each in folder.glob("*") if folded(each.name) == folded(path.name)]
    if len(found) > 1:
        raise InputError(f"{path}: could be {' or '.join(sorted(each.name for each in found))}")
    return found[0] if found else path
