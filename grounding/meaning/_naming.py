"""Whether a colour word is a good name for a real object, whose light is uncertain.

LUX was learned from patches on a screen, where navy is "navy" and hardly "blue". Of a thing on a
table, people ask only whether a word suits it as well as any basic colour word does.
"""

from collections.abc import Mapping
from itertools import product
from typing import Any

import cv2
import numpy as np
from scipy.special import expit

import lux
from lux._english import BASIC_COLORS
from sensors import Scene

# How the paint may differ from what the camera shows. Each choice comes with its chance.
_EXPOSURES = (((1.0, 0.0), 0.45), ((1.33, 0.0), 0.22), ((1.33, 0.5), 0.33))  # gain, least value
_TINTED = 0.38  # the saturation from which a nearly black thing may be a dark colour
# By value, how nearly black it is; in the very darkest, a tint is noise.
_MURK = ((0.04, 0.1, 0.15, 0.3), (0, 1, 1, 0))
_MURKY_ODDS = 4.0  # times the usual chance that such a thing is a dark colour
_MURKY_DRIFT = ((45, 60, 100, 120), (0, 12, 12, 0))  # degrees, by hue: dark green shows as olive
_SATURATIONS = ((1.0, 0.5), (1.35, 0.5))  # sheen washes colours out
# Degrees of hue: for oranges and yellows, which lamps redden, and the same for each unit of the
# light's cast; then for the other hues.
_TURNS = (((0, 0, -11), 0.27), ((4, 24, 0), 0.45), ((5, 55, 11), 0.28))
_WARMTH = ((10, 35, 60, 75), (0, 1, 1, 0))  # by hue
_COOLNESS = ((0, 20, 75, 100, 330, 360), (0.4, 0, 0, 1, 1, 0.4))
_DRIFT = ((140, 168, 182), (0, -10, 0))  # degrees, by hue: cameras show green paint as teal
# In dim light, a pure yellow shows as orange and a dark green as teal. Degrees, by hue.
_DIM_DRIFT = ((20, 30, 45, 60, 165, 182, 200), (0, 6, 6, 0, 0, -12, 0))
_DIMNESS, _PURE = ((0.7, 0.85), (1, 0)), 0.72  # by value; the saturation from which that holds
# On a screen a dark red is "maroon" or "brown", but a dark red thing is red. Added gain, by hue.
_RED_LIFT = ((8, 16, 340, 350), (0.3, 0, 0, 0.3))
_MOST_CAST = 0.4
_FOCALITY = 0.7  # how much a light gains by making the paint a good example of some basic colour
_SHARPNESS = 2.0  # a word that applies half as well as the best is said a quarter as often
# How much more readily than of a patch on a screen each basic word is said of a thing.
_READINESS = {
    "red": 1.3, "green": 1.25, "purple": 1.1, "black": 1.25,
    "blue": 0.9, "brown": 0.75, "grey": 0.75, "white": 0.85,
}  # fmt: skip
# Nobody expects "lime" to be exact, and it means the thing that is nearest to lime.
_LENIENCE, _CONTRAST = 0.6, 2.0  # powers of the best fit, and of each fit's share of that
_SHADES = {"dark": -1, "deep": -1, "light": 1, "pale": 1}
_PLAINLY_LIGHTER, _LIGHTNESS_GRAIN = 8.0, 2.5  # in CIELAB
_RELATIVE_SHADE = 0.7  # the naming of "dark blue" for a blue that is only darker than the others
_FLOOR = 1e-5


class Paints:
    """The paints that each object of a scene may have, and how likely each is."""

    def __init__(self, scene: Scene, rgb: np.ndarray) -> None:
        pixels = rgb[None].astype(np.float32) / 255
        hue, saturation, value = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV)[0].T
        self._lightness = cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab)[0, :, 0]
        warmth, coolness, cast = np.interp(hue, *_WARMTH), np.interp(hue, *_COOLNESS), _cast(scene)
        tint = np.minimum(1, saturation / _TINTED)
        dimness = np.interp(value, *_DIMNESS) * (saturation > _PURE)
        drift = np.interp(hue, *_DRIFT) + dimness * np.interp(hue, *_DIM_DRIFT)
        murk = tint * np.interp(value, *_MURK)
        drift += murk * np.interp(hue, *_MURKY_DRIFT)
        lift = 1 + tint * np.interp(hue, *_RED_LIFT)
        paints, chances = [], []
        for choices in product(_EXPOSURES, _SATURATIONS, _TURNS):
            ((gain, least), _), (purity, _), ((warm, per_cast, cool), _) = choices
            turned = hue + (warm + per_cast * cast) * warmth + cool * coolness + drift
            paints.append(
                (turned % 360, saturation * purity, np.maximum(gain * value, least * tint) * lift)
            )
            chance = np.prod([chance for _, chance in choices])
            chances.append(chance * _MURKY_ODDS ** (murk * bool(least)))
        hsv = np.minimum(np.array(paints).transpose(0, 2, 1), (360, 1, 1)).astype(np.float32)
        self._rgb = np.rint(255 * cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)).astype(np.uint8)
        model = lux.load()
        basic = np.array([self._applies(model, name) for name in BASIC_COLORS]) + _FLOOR
        self._best = basic.max(axis=0)
        self._chances = np.array(chances) * self._best**_FOCALITY
        self.basic_names = self._mean(basic, _SHARPNESS)  # basic colours × objects
        self._named: dict[tuple, np.ndarray] = {}
        self._best_name = self.basic_names.max(axis=0)

    def naming(self, model: Any, colors: Mapping[str, float]) -> np.ndarray:
        """For each object, 1 if a mixture of LUX descriptions is as good a name as any."""
        if (key := (model, *colors.items())) not in self._named:
            spelled = {name.replace("gray", "grey"): share for name, share in colors.items()}
            self._named[key] = self._naming(model, spelled)
        return self._named[key]

    def _naming(self, model: Any, colors: Mapping[str, float]) -> np.ndarray:
        applies = np.asarray(sum(share * self._applies(model, n) for n, share in colors.items()))
        if colors.keys() & BASIC_COLORS:
            return np.minimum(1, self._mean(applies, _SHARPNESS) / self._best_name)
        # A narrow description never applies as surely as a basic word does.
        named = np.minimum(1, self._mean(applies, 1) / self._best_name)
        best = named.max() + _FLOOR
        named = best**_LENIENCE * (named / best) ** _CONTRAST
        shade, _, head = max(colors, key=colors.__getitem__).partition(" ")
        if shade in _SHADES and head in BASIC_COLORS:
            members = self.naming(model, {head: 1.0})
            named = np.maximum(named, _RELATIVE_SHADE * self._furthest(members, _SHADES[shade]))
        return named

    def _furthest(self, members: np.ndarray, direction: int) -> np.ndarray:
        """The chance of being a member that is plainly lighter, or darker, than some other, and
        that no other is plainly more so."""
        lead = direction * (self._lightness[:, None] - self._lightness)
        ahead, behind = (
            members * expit((each - _PLAINLY_LIGHTER) / _LIGHTNESS_GRAIN) for each in (lead, -lead)
        )
        return members * ahead.max(axis=1) * (1 - behind).prod(axis=1)

    def _applies(self, model: Any, name: str) -> np.ndarray:
        return _READINESS.get(name, 1.0) * model.applicability(name, self._rgb)

    def _mean(self, applies: np.ndarray, sharpness: float) -> np.ndarray:
        return (self._chances * np.minimum(1, applies / self._best) ** sharpness).sum(axis=-2)


def _cast(scene: Scene) -> float:
    """How warm the light was before it was corrected: the natural log of blue's gain over red's.
    What remains of it is as uncertain as the correction was large. A correction for cool light
    counts half, since a bluish table may have caused it."""
    pairs = [
        (o.rgb, o.raw_rgb) for o in scene.objects if o.rgb is not None and o.raw_rgb is not None
    ]
    if not pairs:
        return 0.0
    corrected, raw = np.sum(pairs, axis=0) + 1.0
    red, _, blue = corrected / raw
    cast = np.log(blue / red)
    return float(min(max(cast, -cast / 2), _MOST_CAST))
