"""The cut-out photos of `kinds`, pasted five to a table."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks._corpora import DATA

_SIZE = 640, 480
_SIDES = 95, 150  # pixels, the range of an object's long side
_TABLES = (200, 195, 185), (150, 115, 80), (120, 125, 130), (225, 225, 230), (70, 90, 80)


@dataclass(frozen=True)
class Pasted:
    kind: str
    individual: int  # which of the kind's five objects
    point: tuple[int, int]  # on it


def tables(
    count: int, data: Path = DATA, seed: int = 0
) -> Iterator[tuple[np.ndarray, list[Pasted]]]:
    """Pictures of five things of different kinds."""
    rng = np.random.default_rng(seed)
    kinds = sorted(path.name for path in (data / "kinds").iterdir() if path.is_dir())
    for _ in range(count):
        grain = cv2.resize(rng.normal(0, 5, (48, 8)), _SIZE)[..., None]
        table = Image.fromarray((rng.choice(_TABLES) + grain).clip(0, 255).astype(np.uint8))
        pasted = []
        for kind, cell in zip(rng.permutation(kinds)[:5], rng.permutation(6), strict=False):
            individual = int(rng.integers(1, 6))
            cutout = Image.open(data / "kinds" / kind / f"{individual}-{rng.integers(6)}.webp")
            cutout = cutout.crop(cutout.getchannel("A").getbbox())
            scale = rng.uniform(*_SIDES) / max(cutout.size)
            cutout = cutout.resize([round(side * scale) for side in cutout.size])
            room = np.floor_divide(_SIZE, (3, 2))
            corner = room * (cell % 3, cell // 3) + rng.integers(5, room - cutout.size - 5)
            table.paste(cutout, tuple(corner.tolist()), cutout)
            solid = (np.pad(cutout.getchannel("A"), 1) > 127).view(np.uint8)
            depth = cv2.distanceTransform(solid, cv2.DIST_L2, 3)
            y, x = np.unravel_index(depth.argmax(), depth.shape)
            pasted.append(Pasted(str(kind), individual, (int(corner[0] + x), int(corner[1] + y))))
        yield np.array(table), pasted
