"""`grounding rebuild`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from grounding._errors import InputError
from grounding.cli._guard import protect_inputs
from grounding.cli._options import Jobs, Seed
from grounding.cli._output import progress, say


def rebuild(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="lexicon, perception, lux, paper, best, or all."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write here, and not over the file that ships."),
    ] = None,
    survey: Annotated[
        Path | None, Option(metavar="FILE", help="The colour survey, for lux, paper and best.")
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Only say which files are stale; exit 1 if any is.")
    ] = False,
    seed: Seed = 0,
    jobs: Jobs = 1,
) -> None:
    """Make the fitted files that ship again. Each takes some minutes.

    With -o and no name, it learns the built-in English lexicon from simulated scenes.

    Example: grounding rebuild lexicon
    """
    from grounding._rebuild import FITTED, Settings

    names = names or (["all"] if check else ["lexicon"] if output else [])
    if not names or set(names) - {*FITTED, "all"}:
        raise InputError(f"name what to rebuild: {', '.join(FITTED)} or all")
    chosen = {name: file for name, file in FITTED.items() if {name, "all"} & set(names)}
    settings = Settings(seed, jobs, survey)
    if check:
        stale = {name: file.changes(settings) for name, file in chosen.items()}
        for name, changes in stale.items():
            say(f"{name}: stale, by its {' and '.join(changes)}" if changes else f"{name}: fresh")
        raise Exit(int(any(stale.values())))

    if output and len(chosen) > 1:
        raise InputError("-o holds one file; name one thing to rebuild")
    protect_inputs([output], [survey])
    for file in chosen.values():
        file.check(settings)
    for name, file in chosen.items():
        with progress(f"Rebuilding {name}") as advance:
            file.rebuild(replace(settings, progress=advance), output or file.path)
        say(f"Wrote {output or file.path}")
