"""Small pictures of a scene with some of its objects ringed."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from grounding._errors import InputError
from grounding._example import Example
from grounding.evaluation._corpus import Corpus
from sensors import Scene

WIDTH, TALLEST = 480, 400  # pixels
MARGIN = 0.08  # around the part of the picture that is shown, as a share of its longer side
MOST_ZOOM = 2  # of a close view, which must still show where on the table things are
SWATCH = 100  # pixels for each object of a scene that has no positions

Color = tuple[int, int, int]
Point = tuple[float, float]

# Okabe and Ito's colours, which colour-blind readers can tell apart. Each ring is labelled too.
_RINGS: dict[str, Color] = {
    "meant": (0, 114, 178),
    "chosen": (213, 94, 0),
    "meant place": (0, 114, 178),
    "chosen place": (213, 94, 0),
    "landmark": (70, 70, 70),
    "correct": (0, 132, 96),
}
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_PAPER: Color = (255, 255, 255)
_TABLE: Color = (238, 236, 231)


@dataclass(frozen=True, slots=True)
class Ring:
    """Around an object, by index, or around a point where perception found none."""

    label: str
    at: int | Point


def scene_picture(
    corpus: Corpus, example: Example, rings: Sequence[Ring] = (), *, close: bool = False
) -> bytes:
    """A JPEG of the example's frame, or of shapes that stand for its objects if it has none.

    A `close` view leaves out the empty edges of the table.
    """
    scene = example.scene
    try:
        frame = corpus.image(example.scene_id)
    except InputError:  # given objects need no frame, which may not have been passed on
        frame = None
    placed, (centres, radii) = _is_placed(scene), _places(scene)
    low, high = _shown_part(scene, frame, centres, radii)
    if close and frame is not None and len(centres):
        missed = np.reshape([ring.at for ring in rings if not isinstance(ring.at, int)], (-1, 2))
        points = np.vstack([centres - radii[:, None], centres + radii[:, None], missed])
        low, high = _closer(low, high, points)
    scale = float(min(WIDTH / (high - low)[0], TALLEST / (high - low)[1]))
    width, height = np.maximum(np.round((high - low) * scale), 1).astype(int).tolist()
    centres, radii = (centres - low) * scale, np.minimum(radii * scale, WIDTH)

    picture: np.ndarray = np.full((height, width, 3), _TABLE, np.uint8)
    if frame is not None:
        crop = frame[int(low[1]) : int(high[1]), int(low[0]) : int(high[0])]
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        picture = cv2.resize(crop, (width, height), interpolation=method)
    for thing, centre, radius in zip(scene.objects, centres, radii, strict=True):
        paint = thing.rgb or (170, 170, 170)
        if thing.outline is not None and placed:
            outline = np.round((thing.outline - low) * scale).astype(np.int32)
            if frame is None:
                cv2.fillPoly(picture, [outline], paint, cv2.LINE_AA)
            cv2.polylines(picture, [outline], True, _PAPER, 1, cv2.LINE_AA)
        elif frame is None:
            cv2.circle(picture, _pixel(centre), int(radius), paint, -1, cv2.LINE_AA)
    circles = {
        ring: (*_pixel(centres[ring.at]), int(radii[ring.at]) + 5)
        if isinstance(ring.at, int)
        else (*_pixel((np.array(ring.at) - low) * scale), 14)
        for ring in rings
    }
    _draw_rings(picture, circles)
    encoded = io.BytesIO()
    Image.fromarray(picture).save(encoded, "JPEG", quality=85, subsampling=0)
    return encoded.getvalue()


def data_uri(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _is_placed(scene: Scene) -> bool:
    return all(thing.polygon is not None for thing in scene.objects)


def _places(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """A circle around each object. Objects with no position stand in a row."""
    polygons = [polygon for thing in scene.objects if (polygon := thing.polygon) is not None]
    count = len(scene.objects)
    if not _is_placed(scene):
        columns = max(3, int(np.ceil(np.sqrt(2 * count))))
        grid = np.column_stack(np.divmod(np.arange(count), columns)[::-1])
        return (grid + 0.5) * SWATCH, np.full(count, 0.36 * SWATCH)
    circles = [cv2.minEnclosingCircle(polygon) for polygon in polygons]
    centres = np.reshape([centre for centre, _ in circles], (-1, 2))
    span = max(scene.size) if scene.size else np.ptp(centres, axis=0).max() if count else 0
    point_radius = 0.022 * (span or SWATCH)
    radii = [r if len(p) > 1 else point_radius for (_, r), p in zip(circles, polygons, strict=True)]
    return centres, np.array(radii)


def _shown_part(
    scene: Scene, frame: np.ndarray | None, centres: np.ndarray, radii: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    if frame is not None:
        size = np.array(frame.shape[1::-1])
        x, y, width, height = scene.workspace or (0, 0, *size)
        margin = round(MARGIN * max(width, height) / 2)
        low = np.clip([x - margin, y - margin], 0, size - 1)
        return low, np.clip([x + width + margin, y + height + margin], low + 1, size)
    if not len(centres):
        return np.zeros(2), np.array([WIDTH, TALLEST / 2])
    low, high = (centres - radii[:, None]).min(axis=0), (centres + radii[:, None]).max(axis=0)
    border = max(MARGIN * (high - low).max(), 1e-6)
    return low - border, high + border


def _closer(low: np.ndarray, high: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The part of a rectangle that holds the points, with a margin."""
    extent = np.ptp(points, axis=0)
    size = np.clip(extent + 3 * MARGIN * extent.max(), (high - low) / MOST_ZOOM, high - low)
    corner = np.clip(points.min(axis=0) + (extent - size) / 2, low, high - size)
    return np.floor(corner), np.ceil(corner + size)


def _draw_rings(picture: np.ndarray, circles: dict[Ring, tuple[int, int, int]]) -> None:
    """Each label goes on the side of its ring where it hides least of the others."""
    taken = np.zeros(picture.shape[:2], np.uint8)
    for ring, (x, y, radius) in circles.items():
        cv2.circle(picture, (x, y), radius, _PAPER, 5, cv2.LINE_AA)
        cv2.circle(picture, (x, y), radius, _RINGS[ring.label], 2, cv2.LINE_AA)
        cv2.circle(taken, (x, y), radius, (1,), -1)
    for ring, (x, y, radius) in circles.items():
        label = ring.label
        width, height = np.add(cv2.getTextSize(label, _FONT, 0.5, 1)[0], 8).tolist()
        sides = [
            (x - width // 2, y + radius + 1),
            (x - width // 2, y - radius - height),
            (x + radius + 1, y - height // 2),
            (x - radius - width, y - height // 2),
        ]
        room = np.maximum(np.subtract(taken.shape[::-1], (width, height)), 0)
        corners = np.clip(sides, 0, room).tolist()
        windows = [np.s_[top : top + height, left : left + width] for left, top in corners]
        best = int(np.argmin([taken[window].sum() for window in windows]))
        picture[windows[best]], taken[windows[best]] = _RINGS[label], 1
        origin = corners[best][0] + 4, corners[best][1] + height - 5
        cv2.putText(picture, label, origin, _FONT, 0.5, _PAPER, 1, cv2.LINE_AA)


def _pixel(point: np.ndarray) -> tuple[int, int]:
    x, y = np.clip(np.round(point), -10 * WIDTH, 10 * WIDTH)
    return int(x), int(y)
