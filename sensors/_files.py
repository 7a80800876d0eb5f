"""Paths, and writing a file whole or not at all.

`sensors` and `lux` each stand alone, so each has this file. A test keeps the two the same.
"""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4


def as_path(path: object, refusal: type[Exception]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise refusal(f"expected a path, as a str or a pathlib.Path, not {type(path).__name__}")
    return Path(path)


@contextmanager
def replacing(
    path: str | os.PathLike[str], refusal: type[Exception], *, durable: bool = True
) -> Iterator[Path]:
    """Yield a draft path with the same suffix, whose contents `path` gets if the block succeeds.

    A file keeps its mode and owner, a link stays a link, and a pipe or device is written into.
    A failure is raised as `refusal`. Without `durable`, a power cut can lose the contents.
    """
    path = as_path(path, refusal)
    name = f".{uuid4().hex}{path.suffix}"
    try:
        place = Path(os.path.realpath(path))
        before = None
        with suppress(FileNotFoundError):
            before = path.stat()
        if before is None or place.is_file():
            writing = _swapping(place, place.with_name(name), before, durable)
        else:
            writing = _streaming(path, name)
        with writing as draft:
            yield draft
    except OSError as error:
        raise refusal(f"{path}: cannot be written: {error.strerror or error}") from error


@contextmanager
def parents_of(place: Path) -> Iterator[None]:
    """Make the folders above a path, and take the new ones back if the block fails."""
    missing = [folder for folder in place.parents if not folder.exists()]
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for folder in missing:
            with suppress(OSError):
                folder.rmdir()
        raise


@contextmanager
def _swapping(
    place: Path, draft: Path, before: os.stat_result | None, durable: bool
) -> Iterator[Path]:
    with parents_of(place):
        try:
            if before:
                draft.touch(0o600)  # the draft of a private file is private from its first byte
            yield draft
            if durable:
                with draft.open("r+b") as written:
                    os.fsync(written.fileno())
            if before:
                _inherit(draft, before)
            draft.replace(place)
        finally:
            with suppress(OSError):
                draft.unlink()


def _inherit(draft: Path, before: os.stat_result) -> None:
    """Only root can give a file away, and a FAT disk has neither owners nor modes."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, before.st_gid)
            os.chown(draft, before.st_uid, -1)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(before.st_mode))


@contextmanager
def _streaming(path: Path, name: str) -> Iterator[Path]:
    """A pipe cannot be sought in or taken back from, so it gets only a finished draft."""
    with TemporaryDirectory() as folder:
        draft = Path(folder, name)
        yield draft
        with draft.open("rb") as source, path.open("wb") as stream:
            shutil.copyfileobj(source, stream)
