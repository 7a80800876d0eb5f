"""Random pictures of blocks on a table, with the exact region of each block."""

from dataclasses import replace

import cv2
import numpy as np

from sensors._fitting._drawings import drawing
from sensors._fitting._solids import KINDS, Style, fill, float32, footprint, paint, ring_of
from sensors._fitting._tables import (
    Size,
    blend,
    block_color,
    blurred,
    noise,
    surface,
    surroundings,
    table_color,
)

_SIZES = [(352, 264)] * 4 + [(400, 225), (264, 352), (300, 300), (224, 224), (440, 130), (160, 120)]


def random_picture(seed: int) -> tuple[np.ndarray, np.ndarray]:
    """An RGB picture, and an image of block numbers in which 0 is no block."""
    rng = np.random.default_rng(seed)
    size = _SIZES[rng.integers(len(_SIZES))]
    if rng.random() < 0.12:
        return drawing(rng, size)
    plain = rng.random() < 0.26  # a simple rendering, not a photograph
    style = _style(rng, plain)
    color = table_color(rng)
    image = np.full((size[1], size[0], 3), color) if plain else surface(rng, size, color)
    surroundings(rng, image, plain)
    blocks = _arrange(rng, size, style)
    if not style.flat or rng.random() < 0.55:
        for _ in range(1 if plain else rng.choice([1, 1, 2])):
            _cast_shadows(rng, image, blocks, style, plain)
    numbers = _paint_blocks(rng, image, blocks, style, plain)
    if not plain or rng.random() < 0.5:
        _light(rng, image, plain)
    return _camera(rng, image, plain), numbers


def _style(rng: np.random.Generator, plain: bool) -> Style:
    light = np.array([*rng.normal(0, 0.7, 2), 1])
    style = Style(
        tilt=rng.choice([rng.uniform(0, 0.3), rng.uniform(0.3, 1.1), rng.uniform(0.6, 1.5)]),
        light=light / np.linalg.norm(light),
        ambient=rng.uniform(0.3, 0.9),
        gloss=rng.choice([0, rng.uniform(0.2, 1)]),
    )
    if not plain and rng.random() < 0.06:  # tiles, or blocks seen from straight above
        return replace(style, tilt=0, flat=True)
    if not plain:
        return replace(
            style, detail=rng.choice(["", "", "", "studs", "studs", "holes", "print", "grain"])
        )
    if rng.random() < 0.4:
        return replace(style, tilt=0, ambient=1, flat=True, gloss=0, inked=rng.random() < 0.1)
    return replace(style, inked=True, ambient=1, gloss=0) if rng.random() < 0.3 else style


Block = tuple[str, np.ndarray, np.ndarray, float]  # kind, footprint, rise, height in pixels


def _arrange(rng: np.random.Generator, size: Size, style: Style) -> list[Block]:
    """Blocks from back to front, some touching and some stacked."""
    radius = np.sqrt(np.prod(size)) * np.exp(rng.uniform(np.log(0.016), np.log(0.18)))
    room = np.prod(size) / (4.2 * radius) ** 2
    count = int(min(room + 1, rng.choice([0, 1, 2, 3, 3, 4, 5, 6, 8, 10, 12, 16, 30])))
    kinds = rng.choice(list(KINDS), rng.choice([1, 3, 30]), p=list(KINDS.values()))
    crowding, variety = rng.choice([0, 0, 0.3, 0.7]), rng.choice([0.03, 0.2, 0.3, 0.5])
    crowding = max(crowding, 0.5 * style.inked)  # there the outline must part them
    aligned, lean = rng.random() < 0.35, 0 if style.flat else rng.uniform(0, 0.7)
    placed: list[tuple[np.ndarray, float]] = []
    blocks: list[Block] = []
    for _ in range(count * 4):
        if len(blocks) == count:
            break
        kind = rng.choice(kinds)
        base, height = footprint(kind, rng)
        scale = np.clip(radius * np.exp(rng.normal(0, variety)), 3.5, min(size) / 3.2)
        turn = rng.normal(0, 0.03) if aligned else rng.uniform(0, 2 * np.pi)
        base = base @ [(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))] * scale
        reach = np.abs(base).mean() * 1.35
        at = rng.uniform(0.04, 0.96, 2) * size if rng.random() < 0.3 else None
        at = rng.uniform(0.14, 0.86, 2) * size if at is None else at
        if rng.random() < 0.12:  # at the frame, or cut by it
            axis, inset = rng.integers(2), reach * rng.uniform(0.6, 1.5)
            at[axis] = rng.choice([inset, size[axis] - inset])
        if placed and rng.random() < crowding:
            other, other_reach = placed[rng.integers(len(placed))]
            way = ring_of(4 if aligned else 24)[rng.integers(4 if aligned else 24)]
            at = other + way * (reach + other_reach) * rng.uniform(0.88, 1.15)
        crowded = any(
            np.hypot(*(at - p)) < (reach + r) * (0.87 if crowding else 1.5) for p, r in placed
        )
        if crowded or (at < reach / 2).any() or (at > np.subtract(size, reach / 2)).any():
            continue
        placed.append((at, reach))
        height *= scale
        rise = height * ((at / size - 0.5) * lean - (0, np.sin(style.tilt))) * (not style.flat)
        blocks.append((kind, at - rise / 2 + base * (1, np.cos(style.tilt)), rise, height))
    return sorted(blocks, key=lambda block: block[1][:, 1].mean())


def _cast_shadows(
    rng: np.random.Generator, image: np.ndarray, blocks: list[Block], style: Style, plain: bool
) -> None:
    shadow = np.zeros(image.shape[:2], np.float32)
    way = rng.normal(0, 0.45, 2) * (1, np.cos(style.tilt)) * (0.4 if style.flat else 1)
    pool = plain and rng.random() < 0.5  # simple renderers put an ellipse under a block
    for kind, base, _, height in blocks:
        centre = base.mean(axis=0)
        if pool:
            fill(shadow, centre + way * height / 2 + ring_of(24) * np.ptp(base, axis=0) * 0.65, 1)
            continue
        for step in np.linspace(0.3 if kind == "sphere" else 0, 0.7 if kind == "sphere" else 1, 12):
            taper = 1.05 - step * (kind == "cone")
            fill(shadow, centre + (base - centre) * taper + way * height * step, 1)
    softness = np.mean([block[3] for block in blocks] or [0]) * rng.choice([0.01, 0.03, 0.06, 0.15])
    left = np.full(3, rng.uniform(0.4 if plain else 0.17, 0.9))
    if not plain:  # what light remains is bluer or warmer, and has bounced off the table
        warmth, table = rng.normal(0, 0.12), image[len(image) // 2].mean(axis=0) + 0.05
        left **= np.exp([-warmth, 0, warmth]) * (table / table.mean()) ** -rng.uniform(-0.1, 0.5)
    image *= 1 - blurred(shadow, softness)[..., None] * float32(1 - left)


def _paint_blocks(
    rng: np.random.Generator, image: np.ndarray, blocks: list[Block], style: Style, plain: bool
) -> np.ndarray:
    numbers = np.zeros(image.shape[:2], np.uint8)
    vivid, table = rng.random() < 0.35, np.median(image[::16, ::16], axis=(0, 1))
    # Even a set of bright bricks has a few white, grey and black ones.
    palette = [block_color(rng, table, vivid and rng.random() < 0.8) for _ in range(40)]
    palette = [each for each in palette if np.abs(each - table).max() > 0.12]
    palette = palette[: rng.choice([2, 4, 6, 30, 30])]
    bounce = 0 if plain else rng.uniform(0, 0.3)  # shaded faces take on the table's colour
    mirror = 0 if plain else rng.choice([0, 0, 0, rng.uniform(0.05, 0.3)])
    glossy = rng.choice([0, 0, 0.3, 0.7])  # the share of blocks with a sheen
    lamp = np.exp(rng.normal(0, 0.04, 3))
    colors = [palette[rng.integers(len(palette))] for _ in blocks]
    if mirror:  # a glossy table reflects the blocks, and any table takes on some of their colour
        glow = np.zeros_like(image)
        share = np.zeros(image.shape[:2], np.float32)
        for (_, base, rise, _), color in zip(blocks, colors, strict=True):
            outline = cv2.convexHull(np.vstack([base, base - rise * 0.8]).astype(np.int32))
            cv2.fillPoly(glow, [outline], (color * mirror).tolist())
            cv2.fillPoly(share, [outline], mirror)
        softness = rng.uniform(1, 5)
        image += blurred(glow, softness) - image * blurred(share, softness)[..., None]
    for number, ((kind, base, rise, _), color) in enumerate(zip(blocks, colors, strict=True), 1):
        (x, y), *layers = paint(kind, base, rise, style, rng)
        window = np.s_[
            max(y, 0) : max(y + len(layers[0]), 0), max(x, 0) : max(x + layers[0].shape[1], 0)
        ]
        view = image[window]
        has_sheen = rng.random() < glossy
        layers.append(_sheen(rng, *layers[:2]) if has_sheen else np.zeros_like(layers[0]))
        cover, shade, shine, sheen = (
            each[max(-y, 0) :, max(-x, 0) :][: view.shape[0], : view.shape[1], None]
            for each in layers
        )
        if not plain:  # little light reaches the crack under and between blocks
            view *= 1 - np.atleast_3d(blurred(cover, 1.0)) * rng.uniform(0, 0.6) if view.size else 1
        body = color * shade + (cover - shade).clip(0) * table * bounce * (0.3 + color)
        body += (rng.uniform(0.35, 1) * lamp - body) * sheen
        view[:] = view * (1 - cover) + body + (1 - body) * shine
        numbers[window][cover[..., 0] > 0.5] = number
    return numbers


def _sheen(rng: np.random.Generator, cover: np.ndarray, shade: np.ndarray) -> np.ndarray:
    """How much of each pixel of a block mirrors a window or a lamp, and hides its own colour.

    It is one face, or one end, or a band across the block.
    """
    inside = cover > 0.5
    if not inside.any():
        return np.zeros_like(cover)
    if np.ptp(shade[cover > 0.99] if (cover > 0.99).any() else 0) > 0.1 and rng.random() < 0.4:
        where = float32(np.abs(shade - rng.choice(shade[inside])) < 0.04)
    else:
        # Along one of the block's sides, since a flat face mirrors a straight window.
        side = np.radians(cv2.minAreaRect(cv2.findNonZero(inside.view(np.uint8)))[2])
        turn = side + rng.integers(4) * np.pi / 2 + rng.choice([0, 0, rng.normal(0, 0.5)])
        y, x = np.indices(cover.shape)
        along = x * np.cos(turn) + y * np.sin(turn)
        start = rng.choice([0, 0, 0, rng.uniform(0.15, 0.45)])
        low, high = np.quantile(along[inside], [start, start + rng.uniform(0.15, 0.55)])
        where = float32(((along >= low) | (start == 0)) & (along <= high))
    softness = rng.choice([0.1, 0.1, 0.5, 0.08 * np.sqrt(inside.sum())])
    return blurred(where, softness) * cover * float32(rng.uniform(0.15, 0.6))


def _light(rng: np.random.Generator, image: np.ndarray, plain: bool) -> None:
    size = image.shape[1], image.shape[0]
    x, y = (np.linspace(-1, 1, n, dtype=np.float32) + float32(rng.normal(0, 0.4)) for n in size)
    gain = np.exp(noise(rng, size, 250) * rng.uniform(0, 0.2))
    gain /= 1 + np.add.outer(y * y, x * x) * rng.uniform(0, 0.6) ** 2
    if not plain and rng.random() < 0.3:  # the shadow of someone or something out of view
        edge = (noise(rng, size, rng.uniform(80, 200)) - 0.7) * rng.uniform(2, 20)
        gain *= 1 - edge.clip(0, 1) * rng.uniform(0.15, 0.6)
    tint = rng.normal(0, 0.01 if plain else 0.04, 3)
    drift = noise(rng, size, 200)
    image *= cv2.merge([gain * (1 + drift * float(each)) for each in tint])
    if not plain and rng.random() < 0.25:  # glare
        glare = np.zeros(image.shape[:2], np.float32)
        for _ in range(rng.integers(1, 4)):
            outline = ring_of(rng.choice([4, 16])) @ rng.normal(0, 28, (2, 2))
            fill(glare, rng.random(2) * size + outline, rng.uniform(0.15, 0.7))
        glare *= 1 + 0.2 * noise(rng, size, 30)
        blend(image, float32(1), blurred(glare, rng.uniform(1.1, 4) ** 2))


def _camera(rng: np.random.Generator, image: np.ndarray, plain: bool) -> np.ndarray:
    size = image.shape[1], image.shape[0]
    if not plain:
        warmth = rng.choice([0.03, 0.12, 0.25]) * rng.normal(0.3, 1)
        cast = np.exp([warmth, rng.normal(0, 0.04), -warmth])
        exposure = rng.uniform(0.6, 1.3) / max(np.percentile(image[::8, ::8], 98), 0.4)
        vividness = rng.uniform(0.65, 1.25) * (rng.random() > 0.08)
        mixing = (vividness * np.eye(3) + (1 - vividness) / 3) * cast / cast.max() * exposure
        image = blurred(cv2.transform(image, mixing), rng.choice([0.3, 0.5, 0.7, 1.2]))
        image = cv2.pow(image.clip(1e-4, 1), rng.uniform(0.75, 1.45)) + float32(rng.random() / 20)
        if rng.random() < 0.35:  # video carries colour at a lower resolution than brightness
            grey = cv2.transform(image, np.full((3, 3), 1 / 3))
            image = grey + blurred(image - grey, rng.uniform(0.7, 2))
        if rng.random() < 0.3:
            image += (image - blurred(image, 1.5)) * rng.uniform(0.3, 1)
    if not plain or rng.random() < 0.6:
        level = rng.uniform(0.02, 0.17 if plain else 0.15) ** 2
        image += rng.standard_normal((*image.shape[:2], 1), np.float32) * level
        if plain or vividness:
            grain = rng.uniform(1, 3)
            image += cv2.merge([noise(rng, size, grain) for _ in range(3)]) * level * rng.random()
    picture = (image * 255).clip(0, 255).astype(np.uint8)
    if not plain and rng.random() < 0.5:
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))])
        picture = cv2.imdecode(jpeg[1], cv2.IMREAD_COLOR)
    return picture
