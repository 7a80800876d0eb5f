"""`grounding describe`: a description of each object."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from grounding.cli._options import Json, LexiconFile, SetupFile, Workspace, load_lexicon
from grounding.cli._output import print_json, print_table, say
from grounding.cli._pictures import perceive_file


def describe(
    image: Annotated[Path, Argument(help="A photo of a table.")],
    lexicon: LexiconFile = None,
    workspace: Workspace = None,
    setup: SetupFile = None,
    as_json: Json = False,
) -> None:
    """Give each object a short description that singles it out.

    Example: grounding describe table.jpg
    """
    words = load_lexicon(lexicon)
    _, scene = perceive_file(image, setup, workspace)
    said = words.describe(scene)
    objects = [
        {"id": each.id, "centroid": each.to_dict()["centroid"], "description": said[each.id]}
        for each in scene.objects
    ]
    if as_json:
        print_json({"image": str(image), "objects": objects})
    elif objects:
        rows = (
            [o["id"], "{:.0f},{:.0f}".format(*o["centroid"]), o["description"]] for o in objects
        )
        print_table(["id", "centroid", "description"], rows)
    else:
        say(f"{image}: no objects")
