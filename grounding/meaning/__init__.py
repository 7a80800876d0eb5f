"""Meanings: fields over sensor groups, and the vocabulary that holds them."""

from grounding.meaning._sense import Sense, color_frequencies, color_log_odds
from grounding.meaning._space import Space, squared_distances
from grounding.meaning._view import COLOR, POSITION, RELATION, View, mirrored
from grounding.meaning._vocabulary import Vocabulary

__all__ = [
    "COLOR",
    "POSITION",
    "RELATION",
    "Sense",
    "Space",
    "View",
    "Vocabulary",
    "color_frequencies",
    "color_log_odds",
    "mirrored",
    "squared_distances",
]
