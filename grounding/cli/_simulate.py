"""`grounding simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from grounding.cli._options import Json, Seed
from grounding.cli._output import print_json, progress, say


def simulate(
    out: Annotated[Path, Option("-o", "--out", metavar="RECORDING", help="A new folder.")],
    scenes: Annotated[
        int, Option(min=0, help="Scenes that are remarked on, with no targets.")
    ] = 120,
    remarks: Annotated[int, Option(min=1, help="Remarks on each of them.")] = 4,
    requests: Annotated[
        int, Option(min=0, help="Requests of each kind (plain, relational, twins), with targets.")
    ] = 10,
    blocks: Annotated[
        int | None, Option(min=2, max=10, help="Blocks in a scene. Default: up to three.")
    ] = None,
    invented: Annotated[
        bool, Option("--invented", help="Replace the 14 content words by invented ones.")
    ] = False,
    random_look: Annotated[
        bool, Option("--random-look", help="Draw the table, light and camera from the seed.")
    ] = False,
    width: Annotated[
        int | None, Option(min=240, max=1920, help="Of a frame, in pixels. Default: 640.")
    ] = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Write a simulated recording of the 32-block experiment.

    Example: grounding simulate -o my-blocks --invented
    """
    import numpy as np

    from grounding import simulation

    language = simulation.Language.invented(seed) if invented else simulation.ENGLISH
    look = simulation.Look.random(np.random.default_rng(seed)) if random_look else simulation.Look()
    look = look if width is None else look.at_width(width)
    episodes = simulation.lessons(
        scenes, remarks, seed=seed, language=language, look=look, blocks=blocks
    )
    for kind in simulation.REQUEST_KINDS:
        episodes += simulation.requests(
            requests, kind, seed=seed, language=language, look=look, blocks=blocks
        )
    with progress("Rendering") as advance:
        recording = simulation.write_recording(out, episodes, language, advance)

    counts = {"scenes": len(recording.scenes), "utterances": len(recording.utterances)}
    if json:
        print_json({"recording": str(out), **counts})
    else:
        say(f"Wrote {out}: {counts['scenes']} simulated scenes, {counts['utterances']} utterances.")
