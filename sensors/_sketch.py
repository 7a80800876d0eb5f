"""A scene drawn from its measurements alone, since it holds no pixels."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from sensors._draw import draw
from sensors._notebook import html_block, html_line, html_picture, html_table
from sensors._scene import Scene

_SIDE = 480  # pixels, the longer one
_TABLE, _UNKNOWN = (232, 230, 225), (150, 150, 150)
_DOT = 10  # pixels, the radius of an object that has only a centroid
_MARGIN = 1.15  # around the objects of a scene that has no size


def sketch_html(
    scene: Scene,
    referents: Sequence[str] = (),
    arrows: Sequence[tuple[Sequence[float], Sequence[float]]] = (),
) -> str:
    """Each object's region in its colour, marked as `draw` marks it. Empty if none has a place."""
    placed = [(each, polygon) for each in scene.objects if (polygon := each.polygon) is not None]
    if not placed:
        return ""
    reach = np.vstack([polygon for _, polygon in placed]).max(axis=0) * _MARGIN
    size = np.maximum(scene.size or reach, 1)
    zoom = _SIDE / float(size.max())
    width, height = np.ceil(size * zoom).astype(int)
    picture = np.full((height, width, 3), _TABLE, np.uint8)
    for each, polygon in sorted(placed, key=lambda pair: -(pair[0].area or 0)):
        points, color = np.round(polygon * zoom).astype(np.int32), [*map(int, each.rgb or _UNKNOWN)]
        if len(points) == 1:
            cv2.circle(picture, points[0].tolist(), _DOT, color, -1, cv2.LINE_AA)
        else:
            cv2.fillPoly(picture, [points], color, cv2.LINE_AA)
    small = Scene(tuple(replace(each, outline=polygon * zoom) for each, polygon in placed))
    marked = [each.id for each in small.objects if each.id in referents]
    lines = [tuple((np.array(arrow) * zoom).tolist()) for arrow in arrows]
    return html_picture(draw(picture, small, marked, arrows=lines), "The objects, with their ids")


def scene_html(scene: Scene) -> str:
    columns = ("id", "label", "centroid", "mm", "box", "area", "rgb")
    rows = [
        {key: each.get(key) for key in columns}
        | {f"extra.{k}": v for k, v in each["extra"].items()}
        for each in scene.to_dict()["objects"]
    ]
    count = f"{len(rows)} object{'s' * (len(rows) != 1)}"
    return html_block(html_line(f"A scene of {count}"), sketch_html(scene), html_table(rows))
