"""`grounding color`: what people call a colour."""

from typing import Annotated

from typer import Argument, Option

from grounding.cli._options import Json
from grounding.cli._output import print_json, print_table, say

ModelName = Annotated[
    str, Option("--model", help="lux, paper, best, or a file from `grounding lux fit`.")
]


def color(
    color: Annotated[str, Argument(help="Hex (#008080), r,g,b (0,128,128) or a CSS name.")],
    top: Annotated[int, Option("--top", min=1, help="How many names to list.")] = 5,
    among: Annotated[
        list[str] | None,
        Option("--among", metavar="COLOR", help="Tell it apart from this colour. Repeatable."),
    ] = None,
    test: Annotated[
        list[str] | None,
        Option("--is", metavar="TEXT", help="Is this description true of it? Repeatable."),
    ] = None,
    crude: Annotated[bool, Option("--crude", help="Allow the survey's crude labels.")] = False,
    model: ModelName = "lux",
    json: Json = False,
) -> None:
    """Name a colour: how likely people are to say each label, and how likely it is true.

    Example: grounding color "#008080" --among navy --is "dark greenish blue"
    """
    import lux

    rgb, others = lux.parse_color(color), [lux.parse_color(other) for other in among or ()]
    colors = lux.load(model)
    names = [
        (label, probability, float(colors.applicability(label, rgb)))
        for label, probability in colors.names(rgb, top, crude=crude)
    ]
    tested = {text: float(colors.applicability(text, rgb)) for text in test or ()}
    description = colors.describe(rgb, others, crude=crude)
    columns = ("label", "probability", "applicability")
    if json:
        listed = [dict(zip(columns, name, strict=True)) for name in names]
        print_json({"rgb": rgb, "names": listed, "description": description, "is": tested})
        return
    rows = [(label, f"{said:.3f}", f"{true:.3f}") for label, said, true in names]
    print_table(columns, rows, title=f"#{bytes(rgb).hex()}")
    for text, true in tested.items():
        say(f'"{text}" is true of it with probability {true:.3f}.')
    if others:
        say(f'Among the others, call it "{description}".')
