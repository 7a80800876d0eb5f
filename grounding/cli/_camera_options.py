"""Options of the commands that open a camera."""

from typing import Annotated

from typer import Option

from grounding._errors import InputError

Size = Annotated[str | None, Option(metavar="WxH", help="Ask the camera for this size.")]
Exposure = Annotated[float | None, Option(help="Fix the camera's exposure.")]
WhiteBalance = Annotated[float | None, Option(help="Fix its white balance, in kelvin.")]


def parse_size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    width, _, height = text.lower().replace("×", "x").partition("x")
    if not (width.isdecimal() and height.isdecimal()):
        raise InputError(f"--size {text}: expected a width and a height, as in 1280x720")
    return int(width), int(height)
