"""Tables of many kinds, and what lies around them. Images are float32 RGB from 0 to 1."""

import colorsys

import cv2
import numpy as np

from sensors._fitting._solids import fill, float32, ring_of

Size = tuple[int, int]  # width, height


def noise(rng: np.random.Generator, size: Size, grain_x: float, grain_y: float = 0) -> np.ndarray:
    """Smooth noise of unit spread whose blobs measure so many pixels."""
    cells = (int(size[1] / (grain_y or grain_x)) + 2, int(size[0] / grain_x) + 2)
    return cv2.resize(rng.standard_normal(cells, np.float32), size, interpolation=cv2.INTER_CUBIC)


def blurred(image: np.ndarray, sigma: float) -> np.ndarray:
    if sigma < 3:
        return cv2.GaussianBlur(image, (0, 0), max(sigma, 0.1))
    return cv2.blur(cv2.blur(image, (int(sigma * 2.4) | 1,) * 2), (int(sigma * 2.4) | 1,) * 2)


def blend(image: np.ndarray, other: np.ndarray, share: np.ndarray) -> None:
    """Lay a colour or another image over the image, in place."""
    image += (other - image) * share[..., None]


def _color(rng: np.random.Generator, *ranges: tuple[float, float]) -> np.ndarray:
    hue, saturation, value = (rng.uniform(*each) for each in ranges)
    return float32(colorsys.hsv_to_rgb(hue % 1, saturation, value))


def table_color(rng: np.random.Generator) -> np.ndarray:
    white, grey = ((0, 1), (0, 0.08), (0.75, 1)), ((0, 1), (0, 0.12), (0.35, 0.75))
    dark, wood = ((0, 1), (0, 0.25), (0.06, 0.3)), ((0.04, 0.12), (0.15, 0.65), (0.35, 0.9))
    dyed = ((0, 1), (0.25, 0.85), (0.3, 0.8))
    card = ((0.06, 0.13), (0.08, 0.4), (0.55, 0.85))
    kind = rng.choice(6, p=[0.24, 0.21, 0.12, 0.22, 0.11, 0.1])
    return _color(rng, *(white, grey, dark, wood, dyed, card)[kind])


def block_color(rng: np.random.Generator, table: np.ndarray, vivid: bool) -> np.ndarray:
    if not vivid and rng.random() < 0.13:  # the table's own tint, as a shadow or glare has
        lighter = rng.uniform(1.25, 3) if rng.random() > table.max() else rng.uniform(0.2, 0.8)
        return table * float32(min(lighter, 1 / max(table.max(), 0.01)))
    if not vivid and rng.random() < 0.06:  # near the table's hue but stronger, as orange on wood
        own = colorsys.rgb_to_hsv(*table)
        stronger = min(own[1] + rng.uniform(0.2, 0.5), 1)
        return _color(rng, (own[0] - 0.05, own[0] + 0.05), (stronger, stronger), (0.5, 1))
    hue = rng.choice([0, 0, 0.07, 0.14, 0.15, 0.33, 0.4, 0.58, 0.64, 0.78, rng.random()])
    hues, any_hue = (hue - 0.025, hue + 0.025), (0, 1)
    bright, dull = (hues, (0.6, 1), (0.55, 1)), (hues, (0.4, 0.9), (0.18, 0.55))
    pastel, wood = (any_hue, (0.2, 0.5), (0.65, 1)), ((0.04, 0.12), (0.25, 0.7), (0.3, 0.9))
    black, white = (any_hue, (0, 0.3), (0, 0.15)), (any_hue, (0, 0.13), (0.82, 1))
    grey = (any_hue, (0, 0.1), (0.3, 0.75))
    kind = 0 if vivid else rng.choice(7, p=[0.27, 0.2, 0.12, 0.08, 0.11, 0.14, 0.08])
    return _color(rng, *(bright, dull, pastel, wood, black, white, grey)[kind])


def surface(rng: np.random.Generator, size: Size, color: np.ndarray) -> np.ndarray:
    """Wood, cloth, carpet or paper, sometimes with a pattern, seen at an angle."""
    side = int(max(size) * 1.1)
    square = (side, side)
    relief = noise(rng, square, rng.uniform(15, 80)) * rng.uniform(0, 0.04)
    material = rng.choice(["plain", "wood", "carpet", "cloth"], p=[0.42, 0.3, 0.13, 0.15])
    if material == "wood":
        relief += noise(rng, square, rng.uniform(30, 150), rng.uniform(1.5, 4)) * rng.random() / 12
        relief += noise(rng, square, 200, rng.uniform(6, 25)) * rng.uniform(0, 0.08)
    elif material == "carpet":
        relief += noise(rng, square, rng.uniform(1.5, 6)) * rng.uniform(0.03, 0.15)
    elif material == "cloth":
        folds = noise(rng, square, rng.uniform(40, 90), rng.uniform(10, 40))
        relief += np.tanh(folds * 3) * noise(rng, square, 60).clip(0) * rng.uniform(0.03, 0.2)
        relief += noise(rng, square, 4, 1.5) * rng.uniform(0, 0.06)
    depth = float32([1 - (tint := rng.uniform(0, 0.3)), 1, 1 + tint])
    image = cv2.merge([(1 + relief * k) * c for k, c in zip(depth, color, strict=True)])
    _pattern(rng, image)
    angle = rng.choice([0, 90, rng.uniform(0, 180)]) + rng.normal(0, 2)
    view = np.vstack([cv2.getRotationMatrix2D((side / 2, side / 2), angle, 1), (0, 0, 1)])
    view = view @ [(1, 0, 0), (0, 1, 0), (0, rng.choice([0, rng.uniform(0, 0.6)]) / side, 1)]
    return cv2.warpPerspective(
        image, view, size, flags=cv2.WARP_INVERSE_MAP | 1, borderMode=cv2.BORDER_REFLECT
    )


def _pattern(rng: np.random.Generator, image: np.ndarray) -> None:
    side = len(image)
    kinds = ["", "grid", "chequer", "dots", "planks", "blotches"]
    kind = rng.choice(kinds, p=[0.6, 0.14, 0.08, 0.05, 0.08, 0.05])
    pitch = rng.uniform(12, 55)
    cell, phase = np.divmod(np.arange(side, dtype=np.float32), pitch)
    light = image[0, 0].mean() > 0.4
    ink = float32(rng.uniform(0, 0.25) if light else rng.uniform(0.6, 1))
    ink = table_color(rng) if rng.random() < 0.2 else ink
    line = (rng.uniform(0.8, 3) - phase).clip(0, 1)
    if kind == "grid":
        blend(image, ink, np.maximum.outer(line, line) * float32(rng.uniform(0.15, 1)))
    elif kind == "chequer":
        margin = rng.choice([0, int(rng.integers(side // 4))]) // pitch
        board = float32((cell >= margin) & (cell <= cell[-1] - margin))
        cells = np.add.outer(cell, cell) % 2 * np.outer(board, board)
        blend(image, ink, cells * float32(rng.uniform(0.6, 1)))
    elif kind == "dots":
        away = np.hypot.outer(*[np.arange(side) % (pitch / 2) - pitch / 4] * 2)
        blend(image, ink, float32(rng.uniform(1, 3) - away).clip(0, 1))
    elif kind == "planks":
        tones = rng.normal(1, 0.13, (50, 1)) + rng.normal(0, 0.03, (50, 3))
        image *= float32(tones[cell.astype(int)] * (1 - line[:, None] * rng.random()))[:, None]
    elif kind == "blotches":
        stains = (noise(rng, (side, side), rng.uniform(4, 18)) * 2 - 2).clip(0, 1)
        blend(image, table_color(rng), stains * float32(rng.uniform(0.15, 0.5)))


def surroundings(rng: np.random.Generator, image: np.ndarray, plain: bool) -> None:
    """Add what is no block: walls, table edges, mats, cables, marks and things off the table."""
    size = image.shape[1], image.shape[0]
    frame = np.array([(0, 0), (0, 1), (1, 1), (1, 0)]) * size

    def lay(polygons: list[np.ndarray], other: np.ndarray, outside: bool = False) -> None:
        share = np.zeros(image.shape[:2], np.float32)
        for polygon in polygons:
            fill(share, polygon, 1)
        blend(image, other, blurred(1 - share if outside else share, 0 if plain else 0.7))

    def other_surface() -> np.ndarray:
        color = table_color(rng) if rng.random() < 0.7 else image[0, 0] * rng.uniform(0.4, 0.8)
        return color if plain or rng.random() < 0.4 else surface(rng, size, color)

    if rng.random() < 0.25:  # a wall behind
        left = rng.uniform(0.05, 0.55) * size[1]
        right = max(0, left + rng.choice([0, rng.normal(0, 0.15)]) * size[1])
        lay([np.array([(0, 0), (0, left), (size[0], right), (size[0], 0)])], other_surface())
    if rng.random() < (0.1 if plain else 0.3):  # the table or mat ends within the picture
        inward = np.sign(frame.mean(axis=0) - frame) * size
        lay([frame + inward * rng.uniform(-0.08, 0.2, (4, 2))], other_surface(), outside=True)
    if rng.random() < (0.25 if plain else 0.05):  # strips across the whole picture
        axis, strips = int(size[0] < 2 * size[1] and rng.random() < 0.4), []
        for start in rng.uniform(0, 0.9, rng.integers(1, 3)):
            strip = frame.astype(float)
            strip[:, axis] = strip[:, axis] * rng.uniform(0.02, 0.2) + start * size[axis]
            strips.append(strip)
        lay(strips, table_color(rng))
    if plain:
        return
    for _ in range(rng.choice([0, 0, 0, 1, 2, 4])):  # things that reach into the picture
        at = rng.random(2) * size
        axis = int(rng.integers(2))
        at[axis] = rng.integers(2) * size[axis]
        corners = int(rng.integers(4, 9))
        outline = ring_of(corners) * rng.uniform(0.5, 1.3, (corners, 1)) * rng.uniform(10, 80, 2)
        lay([at + outline], table_color(rng))
    for _ in range(rng.choice([0, 0, 0, 2, 6])):  # crumbs, screw holes and knots
        at = rng.random(2) * size
        speck = np.round((at + ring_of(8) @ rng.normal(0, 1.3, (2, 2))) * 16).astype(np.int32)
        cv2.fillPoly(image, [speck], (table_color(rng) * rng.random()).tolist(), shift=4)
    if rng.random() < 0.15:
        _clutter(rng, image)
    for _ in range(rng.choice([0, 0, 0, 1, 3, 8])):  # cables, seams and scratches
        step = rng.normal(0, rng.choice([1, 3, 8]), 2) + rng.normal(0, 0.7, (14, 2)).cumsum(axis=0)
        path = (rng.random(2) * size + step.cumsum(axis=0)).astype(np.int32)
        color = table_color(rng) * rng.choice([0.2, 1])
        cv2.polylines(image, [path], False, color.tolist(), int(rng.integers(1, 4)))


def _clutter(rng: np.random.Generator, image: np.ndarray) -> None:
    """A room behind the table: a heap of drab overlapping things."""
    room = image[: int(len(image) * rng.uniform(0.1, 0.45))]
    size = room.shape[1], room.shape[0]
    for reach in np.sort(rng.uniform(1.5, 7, 70) ** 2)[::-1]:
        corners = ring_of(4) @ [(1, 1), (-1, 1)] + rng.normal(0, 0.3, (4, 2))
        outline = rng.random(2) * size + corners * reach * rng.uniform(0.2, 1, 2)
        color = table_color(rng) * rng.choice([0.15, 0.5, 1, 1.5])
        cv2.fillPoly(room, [outline.astype(np.int32)], color.tolist())
    room *= 1 + 0.12 * noise(rng, size, 12)[..., None]
    room[:] = blurred(room, rng.uniform(0.5, 1.5))
