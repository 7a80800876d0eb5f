"""Teaching a word by one example or a definition, as a posterior over what it may mean."""

from grounding.teaching._beliefs import Belief, belief, most_informative
from grounding.teaching._definitions import is_unusable_definition
from grounding.teaching._places import place_words, with_place_words
from grounding.teaching._revision import confirmed, forgotten, untaught
from grounding.teaching._teaching import taught

__all__ = [
    "Belief",
    "belief",
    "confirmed",
    "forgotten",
    "is_unusable_definition",
    "most_informative",
    "place_words",
    "taught",
    "untaught",
    "with_place_words",
]
