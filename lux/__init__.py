"""Colour words: LUX, a lexicon of uncertain colour standards (McMahan and Stone 2015)."""

from lux._colors import parse_color
from lux._errors import InputError
from lux._loading import load
from lux._model import ColorModel

__all__ = ["ColorModel", "InputError", "load", "parse_color"]
