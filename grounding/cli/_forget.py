"""`grounding forget`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from grounding.cli._options import Json
from grounding.cli._output import print_json, say


def forget(
    recording: Annotated[Path, Argument(help="The recording's folder.")],
    speaker: Annotated[str, Option(help="Whom to remove. This cannot be undone.")],
    json: Json = False,
) -> None:
    """Remove a speaker's utterances, sound and events, and the frames that only they used.

    Example: grounding forget my-recording --speaker p3
    """
    from grounding.recording import Recording

    with Recording.open(recording).writer() as writer:
        gone = writer.forget(speaker)
    if json:
        print_json(asdict(gone))
        return
    say(
        f"Removed {speaker}: utterances {gone.utterances}, events {gone.events}, "
        f"scenes {gone.scenes}, files {gone.files}"
    )
    if gone.kept:
        say(f"Look through the {len(gone.kept)} kept file(s) that belong to nobody's utterance:")
        say("\n".join(f"  {name}" for name in gone.kept))
    say("\n".join(gone.stays))
