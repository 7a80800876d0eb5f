"""Text to a Request. It knows words and their classes, and no scene."""

from grounding.parsing._descriptions import Description, Setting, read_description, with_senses
from grounding.parsing._grammar import COMMA, STOP, Grammar, WordClass
from grounding.parsing._inquiries import Inquiry
from grounding.parsing._mentions import Mentions, was_heard
from grounding.parsing._moves import DEFAULT_READING_WEIGHTS, is_reading_feature
from grounding.parsing._names import with_names
from grounding.parsing._orders import Order, Selection
from grounding.parsing._phrases import Link, Phrase, Reading, Use, spell_out
from grounding.parsing._place_words import HEADINGS, tokens_of
from grounding.parsing._placements import Placement, read_placements
from grounding.parsing._places import Anchor, Distance, Place
from grounding.parsing._request import Request, read_place, read_request
from grounding.parsing._script import HAN, is_unspaced, spelled_out
from grounding.parsing._selections import Quantity
from grounding.parsing._terms import Term, read_terms
from grounding.parsing._vocabulary import (
    DEFAULT_NONE_THRESHOLD,
    DEFAULT_OK_THRESHOLD,
    SPACING,
    Context,
    Vocabulary,
)

__all__ = [
    "COMMA",
    "DEFAULT_NONE_THRESHOLD",
    "DEFAULT_OK_THRESHOLD",
    "DEFAULT_READING_WEIGHTS",
    "HAN",
    "HEADINGS",
    "SPACING",
    "STOP",
    "Anchor",
    "Context",
    "Description",
    "Distance",
    "Grammar",
    "Inquiry",
    "Link",
    "Mentions",
    "Order",
    "Phrase",
    "Place",
    "Placement",
    "Quantity",
    "Reading",
    "Request",
    "Selection",
    "Setting",
    "Term",
    "Use",
    "Vocabulary",
    "WordClass",
    "is_reading_feature",
    "is_unspaced",
    "read_description",
    "read_place",
    "read_placements",
    "read_request",
    "read_terms",
    "spell_out",
    "spelled_out",
    "tokens_of",
    "was_heard",
    "with_names",
    "with_senses",
]
