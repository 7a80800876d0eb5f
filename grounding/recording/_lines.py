"""Records to lines of JSON and back, with messages that name the line and the cause."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pydantic
import pydantic_core

from grounding._errors import InputError
from grounding.recording._records import MAX_NESTING, Record

MAX_LINE_BYTES = 64 * 2**20  # a thousand objects with long outlines take a tenth of this

R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class Problem:
    """Something wrong at a place in a file. Only an error keeps the file from being used."""

    file: Path
    line: int | None
    cause: str
    error: bool = True

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.cause}"


Report = Callable[[Problem], None]


def build(kind: type[R], fields: Any) -> R:
    """Make a record, or raise an InputError that says which key is wrong and why."""
    if not isinstance(fields, dict):
        raise InputError("expected a JSON object, {…}")
    try:
        return kind.model_validate(fields)
    except pydantic.ValidationError as error:
        raise InputError("; ".join(map(_explain, error.errors()[:3]))) from None


def _explain(fault: pydantic_core.ErrorDetails) -> str:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"])
    key = key.removeprefix(".")
    if fault["type"] == "missing":
        return f'"{key}" is missing'
    cause = {
        "tuple_type": "expected a list, […]",
        "model_type": "expected a JSON object, {…}",
        "too_long": f"longer than the limit of {fault.get('ctx', {}).get('max_length')} items",
    }.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    cause = cause[0].lower() + cause[1:]
    if isinstance(fault["input"], str | int | float):
        cause += f" (found {fault['input']!r:.60})"
    return f'"{key}": {cause}' if key else cause


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        keys = [key for key, _ in pairs]
        repeated = next(
            key for key, first in zip(keys, [*fields, None], strict=False) if key != first
        )
        raise InputError(f'"{repeated}" is given twice')
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)


class _Broken(InputError):
    """Text that is not JSON. `line` counts within that text."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def decode(raw: bytes) -> Any:
    """Parse UTF-8 JSON."""
    try:
        return _DECODER.decode(raw.decode("utf-8-sig").rstrip())
    except UnicodeDecodeError:
        raise _Broken("not UTF-8 text; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise _Broken(cause, error.lineno) from None
    except RecursionError:
        raise _Broken(f"nested deeper than the limit of {MAX_NESTING} levels") from None
    except ValueError as error:  # a repeated key, or an integer of thousands of digits
        raise _Broken(str(error).partition(":")[0]) from None


def encode(fields: dict[str, Any], indent: int | None = None) -> bytes:
    """One line of JSON, in which other alphabets stay readable."""
    try:
        text = json.dumps(
            fields, ensure_ascii=False, allow_nan=False, indent=indent, default=_plain
        )
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot be stored as JSON: {error}") from None
    return text.encode("utf-8", "backslashreplace") + b"\n"


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        return value.to_dict()
    if isinstance(value, Mapping):
        return dict(value)
    if not hasattr(value, "tolist"):  # as numpy's arrays and scalars have
        raise TypeError(type(value).__name__)
    return value.tolist()


def is_torn(raw: bytes) -> bool:
    """Whether this is the start of a line whose writer was killed, rather than a mistyped one."""
    if raw.endswith(b"\n"):
        return False
    start = raw.rstrip(b"\0")  # what a power cut leaves of a block that was never written
    try:
        pydantic_core.from_json(start.decode("utf-8-sig", "ignore"))
    except ValueError as error:
        return str(error).startswith("EOF")
    return start != raw


def numbered_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The file's lines, of which none is read far past the limit."""
    with path.open("rb") as file:
        yield from enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), start=1)


def is_blank(raw: bytes) -> bool:
    return not raw.removeprefix(b"\xef\xbb\xbf").strip()


def read_lines(path: Path, kind: type[R], report: Report) -> Iterator[tuple[int, R]]:
    """Each good line's number and record. The others are reported."""
    for number, raw in numbered_lines(path):
        if len(raw) > MAX_LINE_BYTES:
            report(Problem(path, number, f"longer than the limit of {MAX_LINE_BYTES >> 20} MiB"))
            return
        if is_blank(raw):
            continue
        if is_torn(raw):
            report(Problem(path, number, "the last line is cut off, and is left out", error=False))
            return
        try:
            record = build(kind, decode(raw))
        except InputError as error:
            spread = raw.strip() in (b"{", b"[") or str(error).endswith("Extra data")
            hint = "; write each record on a line of its own, with no comma after" if spread else ""
            report(Problem(path, number, f"{error}{hint}"))
            if raw.strip() == b"[":  # one array: every further line would get the same message
                return
        else:
            yield number, record


def read_value(path: Path) -> Any:
    """The JSON in a whole file."""
    try:
        return _whole_file(path)
    except _Broken as error:
        raise InputError(str(Problem(path, error.line, str(error)))) from None


def read_document(path: Path, kind: type[R], report: Report) -> R | None:
    """The one record in a file, or None after a report."""
    try:
        return build(kind, _whole_file(path))
    except InputError as error:
        report(Problem(path, error.line if isinstance(error, _Broken) else None, str(error)))
        return None


def _whole_file(path: Path) -> Any:
    if path.stat().st_size > MAX_LINE_BYTES:
        raise _Broken(f"larger than the limit of {MAX_LINE_BYTES >> 20} MiB")
    if is_blank(raw := path.read_bytes()):
        raise _Broken("the file is empty")
    return decode(raw)


def without_none(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def checked_line(
    kind: type[R], fields: Mapping[str, Any], path: Path, check: Callable[[R], None] | None = None
) -> tuple[bytes, R]:
    """A line and what reading it gives, so that nothing is written that cannot be read."""
    try:
        line = encode(without_none(fields))
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"longer than the limit of {MAX_LINE_BYTES >> 20} MiB")
        record = build(kind, decode(line))
        if check:
            check(record)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return line, record
