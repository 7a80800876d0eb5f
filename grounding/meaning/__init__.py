"""Meanings: fields over sensor groups, and the vocabulary that holds them."""

from grounding.meaning._sense import Sense, color_frequencies, color_log_odds
from grounding.meaning._space import Space, squared_distances
from grounding.meaning._view import COLOR, POSITION, RELATION, Aspect, View, seen_as
from grounding.meaning._vocabulary import Vocabulary

__all__ = [
    "COLOR",
    "POSITION",
    "RELATION",
    "Aspect",
    "Sense",
    "Space",
    "View",
    "Vocabulary",
    "color_frequencies",
    "color_log_odds",
    "seen_as",
    "squared_distances",
]
