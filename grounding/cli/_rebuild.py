"""`grounding rebuild`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from grounding.cli._guard import protect_inputs
from grounding.cli._options import Jobs, Seed
from grounding.cli._output import progress, say


def rebuild(
    output: Annotated[Path, Option("--output", "-o", help="Where to write the lexicon.")],
    seed: Seed = 0,
    jobs: Jobs = 1,
) -> None:
    """Learn the built-in English lexicon again from simulated scenes. It takes a few minutes.

    Example: grounding rebuild -o grounding/lexicon/english.json
    """
    from grounding.lexicon import save_as_builtin
    from grounding.simulation._builtin import learn_builtin

    protect_inputs([output])
    with progress("Learning from simulated teachers"):
        save_as_builtin(learn_builtin(seed, jobs), output)
    say(f"Wrote {output}")
