"""`grounding describe`: a description of each object."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from grounding.cli._options import (
    Json,
    LexiconFile,
    PerceiverName,
    SetupFile,
    Workspace,
    load_lexicon,
    load_setup,
)
from grounding.cli._output import print_json, print_table, say
from grounding.cli._pictures import perceive_file


def describe(
    image: Annotated[Path, Argument(help="A photo of a table.")],
    lexicon: LexiconFile = None,
    workspace: Workspace = None,
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
    as_json: Json = False,
) -> None:
    """Give each object a short description that singles it out.

    Example: grounding describe table.jpg
    """
    words = load_lexicon(lexicon)
    _, scene = perceive_file(image, load_setup(setup, perceiver), workspace)
    said = words.describe(scene)
    objects = [
        {"id": each.id, "centroid": each.to_dict()["centroid"], "description": said[each.id]}
        for each in scene.objects
    ]
    if as_json:
        print_json({"image": str(image), "objects": objects})
    elif objects:
        rows = (
            [o["id"], ",".join(f"{x:.0f}" for x in o["centroid"] or ()), o["description"]]
            for o in objects
        )
        print_table(["id", "centroid", "description"], rows)
    else:
        say(f"{image}: no objects")
