"""`grounding check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from grounding.cli._options import Jobs, Json, PerceiverName, Scheduler, SetupFile, load_setup
from grounding.cli._output import print_json, progress, say, warn


def check(
    recording: Annotated[Path, Argument(help="The recording's folder.")],
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
    jobs: Jobs = 1,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """List every problem in a recording, including targets that perception does not find.

    Exits 2 if there is an error, and 0 if there are only warnings.

    Example: grounding check recordings/blocks
    """
    from grounding._check import check_recording
    from grounding._parallel import workers

    with workers(jobs, scheduler) as jobs, progress("Checking") as advance:
        problems = check_recording(recording, load_setup(setup, perceiver), jobs, advance)
    for problem in problems:
        severity = "error" if problem.error else "warning"
        if json:
            place = {"file": str(problem.file), "line": problem.line}
            print_json({**place, "severity": severity, "cause": problem.cause})
        else:
            say(f"{severity}: {problem}")
    errors = sum(problem.error for problem in problems)
    summary = (
        f"{errors} error(s), {len(problems) - errors} warning(s)" if problems else "no problems"
    )
    (warn if json else say)(f"{recording}: {summary}")
    if errors:
        raise Exit(2)
