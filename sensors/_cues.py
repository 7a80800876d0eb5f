"""What speaks for two regions being one thing, and for a region being a whole object.

No cue names a hue: colours are only compared with each other and with the table's.
"""

from dataclasses import dataclass

import numpy as np

from sensors._regions import AREA, FRAME, LENGTH, LOOK, LOOK_SQUARED, PLACE, TABLE, Regions, totals
from sensors._table import log_color


@dataclass(frozen=True)
class Cues:
    """Measurements of one division of the picture, a column for each region or border."""

    regions: np.ndarray
    borders: np.ndarray  # of the border itself, and the contrast across it
    sides: np.ndarray  # 2×borders: the smaller region, then the larger
    lengths: np.ndarray
    perimeters: np.ndarray
    unions: np.ndarray  # of the region that removing the border would make

    def for_joining(self) -> np.ndarray:
        smaller, larger = (self.regions.take(side, axis=1) for side in self.sides)
        return np.concatenate([smaller, larger, self.borders, self.unions])

    def for_objects(self, joins: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The wanted regions' own cues, then the mean along their outline of what lies beyond."""
        owners, others = self.sides.ravel(), self.sides[::-1].ravel()
        kept = np.flatnonzero(wanted[owners])
        border, owners, others = kept % len(joins), owners[kept], others[kept]
        joins = joins[border]
        beyond = self.regions.take(others, axis=1)
        brighter = self.regions[_BRIGHTNESS, owners] - beyond[_BRIGHTNESS]
        along = np.concatenate([self.borders[:_UNSIGNED].take(border, axis=1), beyond[_BEYOND], [brighter, np.abs(brighter), joins, joins * joins, np.ones_like(joins)]])
        sums = totals(along * self.lengths[border], owners, len(wanted))[:, wanted]
        likeliest = np.zeros(len(wanted), np.float32)
        np.maximum.at(likeliest, owners, joins)
        return np.concatenate([self.regions[:, wanted], sums[:-1] / np.maximum(sums[-1], 1), [likeliest[wanted]]])


_BRIGHTNESS = 0
_UNSIGNED = 15
_BEYOND = [0, 1, 2, 3, 6, 7, 8, 9, 10, 11, 13, 15, 16, 17, 18, 19, 22, 24, 25]


def cues_of(regions: Regions, scene: np.ndarray) -> Cues:
    sums, count = regions.sums, regions.count
    area = sums[AREA]
    means = sums / area
    look, table = means[LOOK], means[TABLE]
    color = log_color(look[:3])
    spread = np.sqrt(np.maximum(means[LOOK_SQUARED] - look * look, 0))
    lengths = regions.border_sums[LENGTH]
    perimeter = np.bincount(regions.pairs.ravel(), np.concatenate([lengths, lengths]), count).astype(np.float32) + sums[FRAME]
    form = _form(sums[: PLACE.stop], regions.reach, perimeter, regions.size)
    saturation = np.hypot(color[1], color[2])
    reach = regions.reach
    width, height = regions.size
    margins = np.float32([[width], [height], [width], [height]]) / 2 - reach[:4]
    own = np.concatenate(
        [
            [color[0], saturation, np.log1p(look[3]), np.log1p(spread[0]), np.log1p(spread[1] + spread[2]), np.log1p(spread[3])],
            table[:1],
            table[3:],
            form,
            [
                sums[FRAME] / perimeter,
                (margins < 0.5).sum(axis=0),
                np.log1p(np.maximum(margins.min(axis=0), 0)),
                np.log(area / (width * height)),
            ],
            np.broadcast_to(scene[:, None], (len(scene), count)),
        ],
        dtype=np.float32,
    )

    first, second = regions.pairs
    swap = area[first] > area[second]
    sides = np.where(swap, regions.pairs[::-1], regions.pairs)
    compared = np.concatenate([color, table[1:3], look[:3], [saturation, np.hypot(table[1], table[2]), perimeter]])
    a, b = (compared.take(side, axis=1) for side in sides)
    change = a - b
    along = regions.border_sums[1:] / lengths
    strength, _, near, near_tint, far, far_tint, _ = along
    step = np.abs(change[5:8])
    borders = np.concatenate(
        [
            np.log1p(along[[0, 2, 3, 4, 5, 6]]),
            [
                along[1],
                (near + near_tint + 0.5) / (far + far_tint + near + near_tint + 2),  # sharpness
                np.log1p(step[0]),
                np.log1p(step[1] + step[2]),
                np.sqrt(np.hypot(change[1], change[2])),
                _turn(a[1:3], b[1:3], a[8], b[8]),  # of hue
                _turn(a[3:5], b[3:5], a[9], b[9]),  # of hue, with the table as grey
                np.abs(change[8]),
                np.log((strength + 1) / (step.max(axis=0) + 1)),
                change[0],
                np.log(lengths),
                lengths / a[10],
                lengths / b[10],
            ],
        ]
    )
    moments = sums[: PLACE.stop]
    unions = _form(
        moments.take(first, axis=1) + moments.take(second, axis=1),
        np.maximum(reach.take(first, axis=1), reach.take(second, axis=1)),
        a[10] + b[10] - 2 * lengths,
        regions.size,
    )
    return Cues(own, borders, sides, lengths, perimeter, unions)


def scene_cues(regions: Regions) -> np.ndarray:
    """How colourful the picture's most striking patches are, and how much of it is not table."""
    area = regions.sums[AREA]
    tint = regions.sums[TABLE][3] / area
    return np.float32([(tint * (area >= 30)).max(), (tint @ area) / area.sum()])


def _turn(a: np.ndarray, b: np.ndarray, a_length: np.ndarray, b_length: np.ndarray) -> np.ndarray:
    """The distance between two directions, shrunk for vectors too short to have one."""
    apart = a / (a_length + 0.04) - b / (b_length + 0.04)
    return np.sqrt(np.hypot(apart[0], apart[1]))


def _form(
    moments: np.ndarray, reach: np.ndarray, perimeter: np.ndarray, size: tuple[int, int]
) -> np.ndarray:
    """Size, thickness, elongation, and three measures of being compact and convex."""
    area = moments[AREA]
    x, y, xx, yy, xy = moments[PLACE] / area
    xx, yy, xy = xx - x * x, yy - y * y, xy - x * y
    middle, apart = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    long, short = np.maximum(middle + apart, 1 / 12), np.maximum(middle - apart, 1 / 12)
    width, height = reach[0] + reach[2], reach[1] + reach[3]
    corners = np.maximum(reach[[0, 2, 0, 2]] + reach[[1, 3, 3, 1]] - reach[4:], 0)
    octagon = np.maximum(width * height - (corners * corners).sum(axis=0) / 2, area)
    logs = np.log([area, short, long / short, perimeter / (2 * (width + height))])
    loose = np.maximum(4 * np.pi * np.sqrt(long * short) / area, 1)
    return np.concatenate([logs, [np.sqrt(np.log(loose)), area / octagon]])
