"""Options that several commands share, and what they load."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from grounding._errors import InputError

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon
    from sensors import Setup

Encoding = Annotated[
    str | None, Option("--encoding", help="Of text files, such as cp1252. Default: detected.")
]
Json = Annotated[bool, Option("--json", help="Print JSON alone, one line a result.")]
LexiconFile = Annotated[
    Path | None, Option("--lexicon", help="A learned lexicon. Default: the built-in English one.")
]
SetupFile = Annotated[Path | None, Option("--setup", help="A file from `grounding calibrate`.")]
PerceiverName = Annotated[
    str | None,
    Option(
        "--perceiver",
        metavar="NAME",
        help="What finds the objects: regions (the default, for blocks), things (everyday "
        "objects), or your own module:function.",
    ),
]
Workspace = Annotated[
    str | None, Option("--workspace", metavar="X,Y,W,H", help="Look only inside this rectangle.")
]
Seed = Annotated[int, Option("--seed", min=0, help="The same seed gives the same result.")]
NoTargets = Annotated[
    bool,
    Option(
        "--no-targets", help="Learn without the recording's targets, landmarks and destinations."
    ),
]
FromScratch = Annotated[
    bool, Option("--from-scratch", help="Use no built-in word knowledge, LUX included.")
]
Jobs = Annotated[int, Option("--jobs", min=1, help="Processes to work in.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")
]


def load_lexicon(path: Path | None) -> "Lexicon":
    from grounding.lexicon import Lexicon

    return Lexicon.builtin() if path is None else Lexicon.load(path)


def load_setup(path: Path | None, perceiver: str | None = None) -> "Setup | None":
    from sensors import Setup

    setup = None if path is None else Setup.load(path)
    if perceiver is None:
        return setup
    chosen = _own_function(perceiver) if ":" in perceiver else perceiver
    return replace(setup or Setup(), perceiver=chosen)


def _own_function(name: str) -> Callable[..., Any]:
    """The function that `module:function` names. The current folder is searched as well."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        with redirect_stdout(sys.stderr):  # standard output may be JSON alone
            function = resolve_name(name)
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise InputError(f"--perceiver {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise InputError(f"--perceiver {name}: expected module:function, but this is no function")
    return function


def parse_rectangle(
    text: str | None, option: str = "--workspace"
) -> tuple[int, int, int, int] | None:
    if text is None:
        return None
    try:
        x, y, width, height = (int(part) for part in text.split(","))
    except ValueError:
        raise InputError(f"{option} {text}: expected four whole numbers, x,y,w,h") from None
    return x, y, width, height
