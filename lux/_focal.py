"""A prior for training: the best examples of English's basic colour words are true of them.

The survey can hardly show this. Few of its colours lie at the corners of the RGB cube or on the
grey axis, and there people reach for "bright red" and "neon green".
"""

import numpy as np

from lux._colors import rgb_to_hsv
from lux._responses import Responses

_CHROMATIC = {
    "red": [(255, 0, 0), (210, 25, 30)],
    "orange": [(255, 128, 0)],
    "yellow": [(255, 255, 0), (240, 220, 40)],
    "green": [(0, 255, 0), (0, 128, 0)],
    "blue": [(0, 0, 255), (20, 70, 190)],
    "purple": [(128, 0, 128)],
}
_NEUTRAL = {  # values in percent, at any hue
    "black": [0, 10],
    "dark grey": [20, 30],
    "grey": [40, 60],
    "silver": [70, 80],
    "light grey": [75, 85],
    "white": [95, 100],
}
_WEIGHT = 0.25  # of a word's focal colours together, as a share of its responses
_NEUTRAL_WEIGHT = 2.0  # more, because it is spread round the hue circle
_CAST = 2.0  # percent of saturation that a neutral colour may have


def focal_examples(responses: Responses) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """HSV colours, labels and weights, for those of the words that the responses have."""
    colors = {word: rgb_to_hsv(np.array(rgb)) for word, rgb in _CHROMATIC.items()}
    hues = np.arange(1, 360, 2)
    for word, values in _NEUTRAL.items():
        colors[word] = np.array([(h, s, v) for h in hues for s in (0, _CAST) for v in values])
    hsv, labels, weights = [], [], []
    for label, word in enumerate(responses.labels):
        if word in colors:
            count = len(colors[word])
            hsv += list(colors[word])
            labels += [label] * count
            share = _NEUTRAL_WEIGHT if word in _NEUTRAL else _WEIGHT
            weights += [share * responses.counts[label] / count] * count
    return np.reshape(hsv, (-1, 3)), np.array(labels, np.intp), np.array(weights)
