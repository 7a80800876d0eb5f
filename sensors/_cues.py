"""What speaks for two regions being one thing, and for a region being a whole object.

No cue names a hue: colours are only compared with each other and with the table's.
"""

from dataclasses import dataclass

import numpy as np

from sensors._regions import AREA, FRAME, LENGTH, LOOK, LOOK_SQUARED, PLACE, TABLE, Regions, totals
from sensors._table import TABLE_CUES, log_color

# The rows of Cues.regions. The scorers' weights depend on their order.
REGION_CUES = (
    *("brightness", "saturation", "texture", "brightness spread", "tint spread", "texture spread"),
    *TABLE_CUES[2:],
    *("size", "thickness", "elongation", "raggedness", "looseness", "fill"),
    *("share on frame", "sides touched", "margin", "share of picture"),
    *("most striking tint", "mean tint"),
)


def rows(*names: str) -> list[int]:
    return [REGION_CUES.index(name) for name in names]


# What is worth knowing of the regions that surround an object. Brightness comes first.
_BEYOND = rows(
    *("brightness", "saturation", "texture", "brightness spread", "size", "raggedness", "fill"),
    *("lighter", "tint", "contrast", "lighter nearby", "tint nearby", "share on frame"),
    *("rare color", "rare tint", "rare color at frame", "rare tint at frame", "enclosure"),
)
_SYMMETRIC = 16  # the first rows of Cues.borders are the same from either side
_STRIKING_AREA = 30  # pixels; a smaller patch may owe its colour to noise
_LEAST_CHROMA = 0.04  # log units; below this a colour has no reliable hue


@dataclass(frozen=True)
class Cues:
    """Measurements of one division of the picture, a column for each region or border."""

    regions: np.ndarray
    borders: np.ndarray  # of the border itself, and the contrast across it
    sides: np.ndarray  # 2×borders: the smaller region, then the larger
    lengths: np.ndarray
    unions: np.ndarray  # the form of the region that removing the border would make

    def for_joining(self) -> np.ndarray:
        smaller, larger = (self.regions.take(side, axis=1) for side in self.sides)
        return np.concatenate([smaller, larger, self.borders, self.unions])

    def for_objects(self, joins: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The wanted regions' own cues, then the mean along their outline of what lies beyond."""
        owners, others = self.sides.ravel(), self.sides[::-1].ravel()
        kept = wanted[owners].nonzero()[0]
        border, owners, others = kept % max(len(joins), 1), owners[kept], others[kept]
        joins = joins[border]
        beyond = self.regions[_BEYOND].take(others, axis=1)
        brighter = self.regions[0, owners] - beyond[0]
        along = np.concatenate(
            [
                self.borders[:_SYMMETRIC].take(border, axis=1),
                beyond,
                [brighter, np.abs(brighter), joins, joins * joins, np.ones_like(joins)],
            ]
        )
        sums = totals(along * self.lengths[border], owners, len(wanted))[:, wanted]
        likeliest = np.zeros(len(wanted), np.float32)
        np.maximum.at(likeliest, owners, joins)
        means = sums[:-1] / np.maximum(sums[-1], 1)
        return np.concatenate([self.regions[:, wanted], means, likeliest[None, wanted]])


def scene_cues(regions: Regions) -> np.ndarray:
    """How colourful the picture's most striking patches are, and how much of it is not table."""
    area = regions.sums[AREA]
    tint = regions.sums[TABLE][TABLE_CUES.index("tint")] / area
    return np.array([(tint * (area >= _STRIKING_AREA)).max(), tint @ area / area.sum()], np.float32)


def cues_of(regions: Regions, scene: np.ndarray) -> Cues:
    sums, reach, (width, height) = regions.sums, regions.reach, regions.size
    area, lengths = sums[AREA], regions.border_sums[LENGTH]
    means = sums / area
    look, table = means[LOOK], means[TABLE]
    color = log_color(look[:3])
    saturation = np.hypot(color[1], color[2])
    spread = np.sqrt(np.maximum(means[LOOK_SQUARED] - look * look, 0))
    perimeter = sums[FRAME].copy()
    for side in regions.pairs:
        perimeter += np.bincount(side, lengths, regions.count)

    first, second = regions.pairs
    sides = np.where(area[first] > area[second], regions.pairs[::-1], regions.pairs)
    off_table = np.hypot(table[0], table[1])
    compared = np.concatenate([color, table[:2], look[:3], [saturation, off_table, perimeter]])
    smaller, larger = (compared.take(side, axis=1) for side in sides)

    # One call measures both the regions and the unions, since most of its time is overhead.
    moments = sums[: PLACE.stop]
    forms = _form(
        np.hstack([moments, moments.take(first, axis=1) + moments.take(second, axis=1)]),
        np.hstack([reach, np.maximum(reach.take(first, axis=1), reach.take(second, axis=1))]),
        np.concatenate([perimeter, smaller[-1] + larger[-1] - 2 * lengths]),
    )
    margins = np.array([[width], [height]] * 2, np.float32) / 2 - reach[:4]
    own = np.concatenate(
        [
            [color[0], saturation],
            np.log1p([look[3], spread[0], spread[1] + spread[2], spread[3]]),
            table[2:],
            forms[:, : regions.count],
            [
                sums[FRAME] / perimeter,
                (margins < 0.5).sum(axis=0, dtype=np.float32),
                np.log1p(np.maximum(margins.min(axis=0), 0)),
                np.log(area / (width * height)),
            ],
            scene[:, None].repeat(regions.count, axis=1),
        ]
    )
    borders = _across(smaller, larger, regions.border_sums)
    return Cues(own, borders, sides, lengths, forms[:, regions.count :])


def _across(a: np.ndarray, b: np.ndarray, border_sums: np.ndarray) -> np.ndarray:
    """The border's own look, then how its two sides differ. `a` and `b` have `compared`'s rows."""
    lengths, change = border_sums[LENGTH], a - b
    strength, faintness, near, near_tint, far, far_tint, crack = border_sums[1:] / lengths
    step, abrupt = np.abs(change[5:8]), near + near_tint
    # Sheen mixes white into a colour. That moves the log ratios, and not this hue (Shafer 1985).
    a_chroma, b_chroma = ((each[6:8] - 128) / 128 for each in (a, b))
    sizes = [strength, near, near_tint, far, far_tint, crack, step[0], step[1] + step[2]]
    return np.concatenate(
        [
            np.log1p(sizes),
            [
                faintness,
                (abrupt + 0.5) / (far + far_tint + abrupt + 2),  # a shadow's edge is soft
                np.sqrt(np.hypot(change[1], change[2])),
                _turn(a[1:3], b[1:3], a[8], b[8]),  # of hue
                _turn(a[3:5], b[3:5], a[9], b[9]),  # of hue, with the table as grey
                np.abs(change[8]),
                np.log((strength + 1) / (step.max(axis=0) + 1)),
                _turn(a_chroma, b_chroma, np.hypot(*a_chroma), np.hypot(*b_chroma)),
                change[0],
                np.log(lengths),
                lengths / a[-1],
                lengths / b[-1],
            ],
        ]
    )


def _turn(a: np.ndarray, b: np.ndarray, a_length: np.ndarray, b_length: np.ndarray) -> np.ndarray:
    """The distance between two directions, shrunk for vectors too short to have one."""
    apart = a / (a_length + _LEAST_CHROMA) - b / (b_length + _LEAST_CHROMA)
    return np.sqrt(np.hypot(apart[0], apart[1]))


def _form(moments: np.ndarray, reach: np.ndarray, perimeter: np.ndarray) -> np.ndarray:
    """Size, thickness, elongation, and three measures of being compact and convex."""
    area = moments[AREA]
    x, y, xx, yy, xy = moments[PLACE] / area
    xx, yy, xy = xx - x * x, yy - y * y, xy - x * y
    middle, apart = (xx + yy) / 2, np.sqrt((xx - yy) ** 2 / 4 + xy * xy)
    long, short = np.maximum(middle + apart, 1 / 12), np.maximum(middle - apart, 1 / 12)
    width, height = reach[0] + reach[2], reach[1] + reach[3]
    corners = np.maximum(reach[[0, 2, 0, 2]] + reach[[1, 3, 3, 1]] - reach[4:], 0)
    octagon = np.maximum(width * height - (corners * corners).sum(axis=0) / 2, area)
    logs = np.log([area, short, long / short, perimeter / (2 * (width + height))])
    loose = np.maximum(4 * np.pi * np.sqrt(long * short) / area, 1)
    return np.concatenate([logs, [np.sqrt(np.log(loose)), area / octagon]])
