"""Changing a recording's files so that neither a kill nor a full disk damages them."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from grounding._errors import InputError
from grounding._files import replacing
from grounding.recording._lines import is_torn, numbered_lines
from sensors._files import parents_of

LOCK = ".lock"
_DRAFT = re.compile(r"\.[0-9a-f]{32}(\.\w+)?")  # as `replacing` names them


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn the system's refusal into a message that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a draft folder, which becomes `path` if the block succeeds."""
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(f"{path}: exists already; remove it or choose another name")
    place = path.resolve()
    if place == Path.cwd():
        raise InputError(f"{path}: name a new folder, not the current one")
    draft = place.with_name(f".{place.name}.{uuid4().hex[:8]}")
    with writing_to(path), parents_of(place):
        try:
            yield draft
            (draft / LOCK).unlink(missing_ok=True)
            if place.exists():
                shutil.copymode(place, draft)
                place.rmdir()
            draft.rename(place)
        except InputError as error:
            raise InputError(str(error).replace(str(draft), str(path))) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def lock(folder: Path) -> FileLock:
    """Become the folder's only writer. The system releases the lock of a killed process."""
    if (folder / LOCK).is_symlink():
        raise InputError(f"{folder / LOCK}: is a link; remove it")
    held = FileLock(folder / LOCK, thread_local=False)
    with writing_to(folder):
        try:
            held.acquire(blocking=False)
        except Timeout:
            raise InputError(
                f"{folder}: another program is writing to this recording; "
                "stop it, or choose another folder"
            ) from None
    return held


def sync_folder(folder: Path) -> None:
    """Make a new name last through a power cut, where the system can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def remove_drafts(folder: Path) -> None:
    """Delete the unfinished files of a writer that was killed."""
    for parent, _, names in os.walk(folder):
        for name in filter(_DRAFT.fullmatch, names):
            Path(parent, name).unlink()


def mend(path: Path) -> int:
    """Leave a file of lines ready for the next one, and return how many it has."""
    with writing_to(path), path.open("ab") as file:
        count, last = 0, b"\n"
        for count, last in numbered_lines(path):  # noqa: B007
            pass
        if is_torn(last):
            file.truncate(path.stat().st_size - len(last))
            return count - 1
        if not last.endswith(b"\n"):
            file.write(b"\n")
        return count


def append(path: Path, line: bytes, durable: bool) -> None:
    """Add the whole line or none of it."""
    with writing_to(path), path.open("ab", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            while line:
                line = line[file.write(line) :]
            if durable:
                os.fsync(file.fileno())
        except BaseException:
            file.truncate(size)
            raise


def rewrite(path: Path, edits: Mapping[int, bytes]) -> None:
    """Replace the lines with these numbers, and swap the result in at once."""
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(edits.get(number, raw) for number, raw in numbered_lines(path))
    sync_folder(path.parent)
