"""A fitted file's stamp, which says what it was made from, and the hash of code that is in it."""

import ast
import hashlib
import json
import zipfile
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from grounding._files import replacing

Stamp = dict[str, Any]

_DIGITS = 16  # of a hash: it guards against mistakes, not against forgery
_ANNOTATIONS = ("annotation", "returns")  # fields of a function's or an argument's node


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]


def code_digest(starts: tuple[str, ...], within: tuple[str, ...]) -> str:
    """A hash of some functions, each given as "module:name", and of the functions, classes and
    constants that they use, in the modules whose names start with one of `within`.

    Comments, docstrings, annotations, layout and the file that a definition is in do not count.
    """
    waiting = [tuple(each.split(":")) for each in starts]
    seen, texts = set(), []
    while waiting:
        module, name = place = waiting.pop()
        if place in seen or not module.startswith(within):
            continue
        seen.add(place)
        match _top_level(module).get(name):
            case tuple(origin):
                waiting.append(origin)
            case ast.stmt() as definition:
                texts.append(" ".join(_tokens(definition)))
                used = (node.id for node in ast.walk(definition) if isinstance(node, ast.Name))
                waiting += [(module, each) for each in used]
            case None if ":".join(place) in starts:
                raise LookupError(f"{module} defines no {name}")
    return digest("\n".join(sorted(set(texts))).encode())


@cache
def _top_level(module: str) -> dict[str, ast.stmt | tuple[str, str]]:
    """Each of a module's names: its definition, or the module and name that it is imported from."""
    spec = find_spec(module)
    if spec is None or spec.origin is None:
        raise LookupError(f"there is no module {module}")
    names: dict[str, ast.stmt | tuple[str, str]] = {}
    for node in ast.parse(Path(spec.origin).read_bytes()).body:
        if isinstance(node, ast.ImportFrom):
            names |= {
                each.asname or each.name: (node.module or "", each.name) for each in node.names
            }
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            parts = (part for target in targets for part in ast.walk(target))
            names |= {part.id: node for part in parts if isinstance(part, ast.Name)}
    return names


def _tokens(node: object) -> Iterator[str]:
    """Unlike `ast.dump`, it leaves out empty fields, which differ between versions of Python."""
    match node:
        case ast.Expr(value=ast.Constant(value=str())) | ast.Import() | ast.ImportFrom():
            return
        case ast.AnnAssign(target=target, value=value):
            yield from _tokens(ast.Assign([target], value)) if value else ()
        case ast.Constant(value=constant):
            yield repr(constant)
        case ast.AST():
            yield f"{type(node).__name__}("
            for field, value in ast.iter_fields(node):
                if field not in _ANNOTATIONS and value not in (None, []):
                    yield field
                    yield from _tokens(value)
            yield ")"
        case list():
            for each in node:
                yield from _tokens(each)
        case _:
            yield str(node)


def read_stamp(path: Path) -> Stamp:
    """The stamp of a .json or .npz file, which is empty if it has none."""
    if not zipfile.is_zipfile(path):
        return json.loads(path.read_bytes()).get("stamp", {})
    with np.load(path) as arrays:
        return json.loads(str(arrays["stamp"])) if "stamp" in arrays else {}


def write_stamped(source: Path, stamp: Stamp, path: Path) -> None:
    """Write a .json or .npz file to `path` with one more key, which its readers pass over."""
    with replacing(path) as draft, draft.open("wb") as file:
        if zipfile.is_zipfile(source):
            with np.load(source) as arrays:
                np.savez_compressed(file, **{**arrays, "stamp": json.dumps(stamp)})
        else:
            document = json.loads(source.read_bytes()) | {"stamp": stamp}
            file.write(json.dumps(document, separators=(",", ":")).encode() + b"\n")
