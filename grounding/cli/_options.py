"""Options that several commands share, and what they load."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from grounding._errors import InputError

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon
    from sensors import Setup

Json = Annotated[bool, Option("--json", help="Print JSON alone, one line a result.")]
LexiconFile = Annotated[
    Path | None, Option("--lexicon", help="A learned lexicon. Default: the built-in English one.")
]
SetupFile = Annotated[Path | None, Option("--setup", help="A file from `grounding calibrate`.")]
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


def load_setup(path: Path | None) -> "Setup | None":
    from sensors import Setup

    return None if path is None else Setup.load(path)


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
