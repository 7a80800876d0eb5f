"""The `grounding` command. Each subcommand only parses, calls and prints."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from grounding.cli._output import say, warn
from grounding.cli._signals import unwinding_on

# Command, then the name of its function, which lives in a module of that name.
_COMMANDS = {
    "demo": "demo",
    "sense": "sense",
    "resolve": "resolve",
    "describe": "describe",
    "color": "color",
    "learn": "learn",
    "replay": "replay",
    "evaluate": "evaluate",
    "live": "live",
    "calibrate": "calibrate",
    "devices": "devices",
    "import": "import_",
    "check": "check",
    "forget": "forget",
    "simulate": "simulate",
    "rebuild": "rebuild",
    "lux": "lux",
}

app = typer.Typer(
    help="Learn what words mean from what a camera sees.\n\nExample: grounding demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _name, _function in _COMMANDS.items():
    _command = getattr(import_module(f"grounding.cli._{_name}"), _function)
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_name)
    else:
        app.command(_name)(_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"lux-grounding {version('lux-grounding')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    # The live server answers a hang-up itself, by stopping the robot first.
    hang_up = [] if context.invoked_subcommand == "live" else ["SIGHUP"]
    context.with_resource(unwinding_on("SIGTERM", *hang_up))


def main() -> None:
    """Run the command line. Bad input exits 2 with one message."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every letter
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (ValueError, OSError) as error:
        import grounding
        import lux
        import sensors

        if not isinstance(
            error, grounding.InputError | lux.InputError | sensors.InputError | OSError
        ):
            raise
        warn(f"error: {error}")
        sys.exit(2)
