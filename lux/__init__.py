"""Colour words: LUX, a lexicon of uncertain colour standards (McMahan and Stone 2015)."""

from lux._colors import parse_color
from lux._errors import InputError
from lux._evaluation import evaluate
from lux._fitting import fit
from lux._loading import load
from lux._model import ColorModel
from lux._plot import plot

__all__ = ["ColorModel", "InputError", "evaluate", "fit", "load", "parse_color", "plot"]
