"""The check that every command makes before it writes: no output may replace an input."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from grounding._errors import InputError

_Identity = str | tuple[int, int]


def protect_inputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output that is a folder, an input, a part of a recording or another output.

    An input that is a folder stands for its files. The recordings that are protected are those
    among the inputs, and any that an output lies in. A link is the file that it leads to.
    """
    written, read = list(filter(None, outputs)), list(filter(None, inputs))
    if not written:
        return
    around = [folder for path in written for folder in Path(os.path.realpath(path)).parents]
    recordings = {os.path.realpath(each): each for each in around + read if _is_recording(each)}
    taken: dict[_Identity | None, str] = {}
    for folder in recordings.values():
        if not _may_touch(written, folder):
            continue  # which spares reading a long recording twice
        from grounding.recording._inventory import recording_files

        for file in recording_files(folder):
            taken[_identity(file)] = f"is a part of the recording {folder}"
    for source in read:
        for file in () if _is_recording(source) else _files_in(source):
            taken[_identity(file)] = f"would overwrite an input, {file}"
    for path in written:
        if path.is_dir():
            raise InputError(f"{path}: is a folder; name a file")
        if (identity := _identity(path)) is None:
            continue
        if identity in taken:
            raise InputError(f"{path}: {taken[identity]}; name a new file")
        taken[identity] = "is named twice, and would be overwritten"


def _is_recording(path: Path) -> bool:
    return os.path.lexists(path / "recording.json")


def _may_touch(outputs: Iterable[Path], folder: Path) -> bool:
    """Whether an output lies in the folder, or links may lead from one to the other."""
    root = os.path.realpath(folder).casefold()
    for path in outputs:
        is_inside = Path(os.path.realpath(path).casefold()).is_relative_to(root)
        if is_inside or (os.path.isfile(path) and path.stat().st_nlink > 1):  # noqa: PTH113
            return True
    return any(path.is_symlink() for path in folder.rglob("*"))


def _files_in(path: Path) -> Iterator[Path]:
    yield path
    for parent, _, names in os.walk(path):
        yield from (Path(parent, name) for name in names)


def _identity(path: Path) -> _Identity | None:
    """What all names of one file share. None for a pipe or device, which has nothing to lose."""
    place = os.path.realpath(path)  # also of `absent/../file`, which a write would reach
    try:
        found = (path if os.path.exists(path) else Path(place)).stat()  # noqa: PTH110
    except OSError:
        return place.casefold()  # on some disks, letter case does not tell two files apart
    if not stat.S_ISREG(found.st_mode):
        return None
    return (found.st_dev, found.st_ino) if found.st_ino else place
