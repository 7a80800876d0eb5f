"""The `things` perceiver: everyday objects, by two pretrained models. It needs the `vision` extra.

Importing this package loads neither torch nor a model.
"""

from sensors.things._finding import find_things, prepare, version
from sensors.things._following import Follower
from sensors.things._naming import COLORS, can_name, color_shares, log_odds, names
from sensors.things._nouns import nouns

__all__ = [
    "COLORS",
    "Follower",
    "can_name",
    "color_shares",
    "find_things",
    "log_odds",
    "names",
    "nouns",
    "prepare",
    "version",
]
