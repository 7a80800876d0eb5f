"""Meanings of any shape: a small network from a colour to every label's applicability."""

from dataclasses import dataclass

import numpy as np

from lux._colors import hsv_to_rgb

_HARMONICS = np.arange(1, 5)  # of hue; the layers build finer detail from these
INPUTS = 4 * len(_HARMONICS) + 8


@dataclass(frozen=True, eq=False)
class Network:
    """Layers of float32 weights, each with its bias as the last row."""

    layers: tuple[np.ndarray, ...]

    def applicabilities(self, hsv: np.ndarray, labels: slice = slice(None)) -> np.ndarray:
        """N×K float32."""
        activity = features(hsv)
        for layer in self.layers[:-1]:
            activity = activity @ layer[:-1] + layer[-1]
            activity *= sigmoid(activity)
        last = self.layers[-1][:, labels]
        return sigmoid(activity @ last[:-1] + last[-1])


def features(hsv: np.ndarray) -> np.ndarray:
    """N×INPUTS. Hue counts for less as a colour nears grey or black, where it means nothing."""
    saturation, value = hsv[:, 1:2] / 100, hsv[:, 2:3] / 100
    angles = np.radians(hsv[:, :1]) * _HARMONICS
    waves = np.hstack([np.cos(angles), np.sin(angles)])
    chroma = saturation * value
    colorful = np.tanh(10 * chroma)
    steady = chroma / (value + 0.04)  # saturation, without its leaps next to black
    plain = np.hstack([steady, value, chroma, colorful, np.sqrt(value), hsv_to_rgb(hsv) / 255])
    return np.hstack([waves * colorful, waves * chroma, 3 * plain - 1.5], dtype=np.float32)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    result = np.clip(logits, -40, 40)  # keeps float32 clear of overflow and of slow subnormals
    np.exp(np.negative(result, out=result), out=result)
    result += 1
    return np.reciprocal(result, out=result)
