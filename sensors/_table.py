"""How much each patch looks like the table, which is whatever fills the picture and its frame."""

import cv2
import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

# Opponent channels (less their offsets) back to R, G and B, and log RGB to three new axes.
_TO_RGB = np.array([[2, 1, 2 / 3], [2, -1, 2 / 3], [2, 0, -4 / 3]], np.float32)
_LOG_AXES = np.array(
    [[1 / 3, 1 / 3, 1 / 3], [0.707, -0.707, 0], [0.408, 0.408, -0.816]], np.float32
)
_DARK_LEVEL = 20  # added before the logarithm, so that noise in the darks is not a colour

# The rows that compare_with_table gives. The first three are log colour less the table's.
TABLE_CUES = (
    *("redder", "yellower", "lighter", "tint", "contrast", "lighter nearby", "tint nearby"),
    *("table's saturation", "table's texture", "texture nearby"),
    *("rare color", "rare tint", "rare color at frame", "rare tint at frame", "enclosure"),
)

_SAMPLES, _FRAME_SAMPLES = 128, 48  # colours drawn from the whole picture, and from its frame
_SAME_COLOR = np.array(
    [[0.2], [0.07], [0.07]], np.float32
)  # log units within which colours are alike
_SAME_TINT = np.array([[1.0], [0.05], [0.05]], np.float32)  # the same for a surface in other light
_COARSE_SIDE = 32  # the table's local colour is a median over a picture this small,
_WIDE, _NARROW = 21, 7  # in a window that outvotes a large block, and one that follows the light
_FREE_STEP = 0.06  # log units; smaller changes between patches are texture or uneven light


def log_color(opponent: np.ndarray) -> np.ndarray:
    """3×n log brightness and two log colour ratios. Shade moves only the first."""
    rgb = _TO_RGB @ (opponent - np.array([[0], [128], [128]], np.float32))
    return _LOG_AXES @ np.log((np.maximum(rgb, 0) + _DARK_LEVEL) / 128)


def compare_with_table(
    pixels: np.ndarray,
    looks: np.ndarray,
    centres: np.ndarray,
    areas: np.ndarray,
    frame: np.ndarray,
    pairs: np.ndarray,
) -> np.ndarray:
    """A row for each of TABLE_CUES, and a column for each patch."""
    height, width = pixels.shape[:2]
    colors = log_color(looks[:3])
    coarse = cv2.resize(pixels, (_COARSE_SIDE, _COARSE_SIDE), interpolation=cv2.INTER_NEAREST_EXACT)
    column, row = (centres * [[_COARSE_SIDE / width], [_COARSE_SIDE / height]]).astype(int)
    column, row = column.clip(0, _COARSE_SIDE - 1), row.clip(0, _COARSE_SIDE - 1)
    wide, narrow = (
        local_median(coarse, side)[row, column].T.astype(np.float32) for side in (_WIDE, _NARROW)
    )
    table = log_color(wide[:3])
    from_wide, from_narrow = colors - table, colors - log_color(narrow[:3])
    tint = np.hypot(from_wide[1], from_wide[2])

    everywhere, at_frame = (
        colors[:, _in_proportion(each, n)]
        for each, n in ((areas, _SAMPLES), (frame, _FRAME_SAMPLES))
    )
    rarity = [
        -np.log(_share_alike(colors / scale, samples / scale) + 0.005) / 3
        for samples in (everywhere, at_frame)
        for scale in (_SAME_COLOR, _SAME_TINT)
    ]
    return np.array(
        [
            *from_wide[[1, 2, 0]],
            np.sqrt(tint),
            np.abs(from_wide[0]),
            from_narrow[0],
            np.sqrt(np.hypot(from_narrow[1], from_narrow[2])),
            np.hypot(table[1], table[2]),
            np.log1p(wide[3]),
            np.log1p(narrow[3]),
            *rarity,
            np.sqrt(_distance_from_frame(colors, frame, pairs)),
        ]
    )


def local_median(coarse: np.ndarray, side: int) -> np.ndarray:
    half = side // 2  # mirrored, or a block at the frame would be repeated until it is the table
    padded = cv2.copyMakeBorder(coarse, half, half, half, half, cv2.BORDER_REFLECT)
    return cv2.medianBlur(padded, side)[half:-half, half:-half]


def _in_proportion(weights: np.ndarray, count: int) -> np.ndarray:
    """Indices in which each comes about as often as its weight deserves."""
    running = np.cumsum(weights)
    return np.searchsorted(running, (np.arange(count) + 0.5) * running[-1] / count)


def _share_alike(colors: np.ndarray, samples: np.ndarray) -> np.ndarray:
    closeness = samples.T @ colors
    closeness -= (samples * samples).sum(axis=0)[:, None] / 2
    closeness -= (colors * colors).sum(axis=0) / 2
    return np.exp(np.maximum(closeness, -20, out=closeness), out=closeness).mean(axis=0)


def _distance_from_frame(colors: np.ndarray, frame: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The least change of colour that must be crossed to reach each patch (Wei et al. 2012)."""
    change = (colors[:, pairs[0]] - colors[:, pairs[1]]) * np.array([[0.5], [1], [1]], np.float32)
    cost = np.maximum(np.sqrt((change * change).sum(axis=0)) - _FREE_STEP, 1e-4).astype(float)
    count = colors.shape[1]
    starts = np.searchsorted(pairs[0], np.arange(count + 1))
    graph = csr_matrix(
        (cost, pairs[1].astype(np.int32), starts.astype(np.int32)), shape=(count, count)
    )
    return dijkstra(graph, directed=False, indices=np.flatnonzero(frame), min_only=True)
