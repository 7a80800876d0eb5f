"""Object F1 of sensors.perceive beside both peers, and how well the objects' colours are named."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from unittest.mock import patch

import numpy as np

import lux
import sensors
from benchmarks.perception_corpora import Box, Labelled, f1_by_group, photos, shapes, tabletop
from benchmarks.perception_peers import felzenszwalb, hsv_bands
from tests.sensors import bricks

PEERS = {"HSV bands": hsv_bands, "felzenszwalb": felzenszwalb}
BASIC_TERMS = (
    *("black", "white", "red", "green", "yellow", "blue"),
    *("brown", "orange", "pink", "purple", "grey"),
)
GREYSCALE_SETUP = "mono-cloth"
SHAPES_STRIDE = 10  # felzenszwalb would take minutes on all 1,103 pictures
DRAWN_TABLES = 40  # of each kind
THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)

Seen = tuple[Labelled, sensors.Scene]


def perceived(pictures: Iterable[Labelled]) -> list[Seen]:
    return [
        (each, sensors.perceive(sensors.read_image(each.path), workspace=each.workspace))
        for each in pictures
    ]


def own_f1(seen: Iterable[Seen]) -> dict[str, float]:
    return f1_by_group((picture, *_places(scene)) for picture, scene in seen)


def color_ranks(seen: Iterable[Seen], measurement: str = "rgb") -> np.ndarray:
    """For each found object of a colour photo, how many basic terms LUX prefers to its label."""
    model, ranks = lux.load(), []
    columns = [list(model.labels).index(term) for term in BASIC_TERMS]
    for picture, scene in seen:
        if picture.group == GREYSCALE_SETUP:
            continue
        for found, true in picture.matches(*_places(scene)):
            rgb = np.array([getattr(scene.objects[found], measurement)], np.uint8)
            posterior = model.posterior(rgb)[0, columns]
            labelled = posterior[BASIC_TERMS.index(picture.objects[true]["color"])]
            ranks.append((posterior > labelled).sum())
    return np.array(ranks)


def left_out_f1(pictures: Iterable[Labelled]) -> list[float]:
    """Each set-up's F1 at the threshold that suits the other set-ups best.

    The weights have seen no photo, so the least score of an object is all there is to fit.
    """
    seen = defaultdict(list)
    for each in pictures:
        rgb = sensors.read_image(each.path)
        for least in THRESHOLDS:
            with patch("sensors._region_finder.LEAST_SCORE", least):
                seen[least].append((each, sensors.perceive(rgb, workspace=each.workspace)))
    f1 = np.array([list(own_f1(each).values()) for each in seen.values()])
    best = (f1.sum(axis=1, keepdims=True) - f1).argmax(axis=0)
    return [f1[threshold, setup] for setup, threshold in enumerate(best)]


def _places(scene: sensors.Scene) -> tuple[list, list]:
    return [each.box for each in scene.objects], [each.centroid for each in scene.objects]


def _peer_f1(peer: Callable, pictures: Iterable[Labelled]) -> dict[str, float]:
    def found(picture: Labelled) -> tuple[Labelled, Sequence[Box], Sequence[Box]]:
        rgb = sensors.read_image(picture.path)
        x, y, width, height = picture.workspace or (0, 0, rgb.shape[1], rgb.shape[0])
        boxes = [np.add(box, (x, y, 0, 0)) for box in peer(rgb[y : y + height, x : x + width])]
        return picture, boxes, [box[:2] + box[2:] / 2 for box in boxes]

    return f1_by_group(map(found, pictures))


def _compare(seen: list[Seen], note: str = "") -> None:
    pictures = [picture for picture, _ in seen]
    columns = [own_f1(seen), *(_peer_f1(peer, pictures) for peer in PEERS.values())]
    for group in columns[0]:
        _row(group + note, *(f"{column[group]:.3f}" for column in columns))
    if len(columns[0]) > 1:
        _row("mean over set-ups", *(f"{np.mean([*column.values()]):.3f}" for column in columns))


def _row(name: str, *cells: str) -> None:
    print(f"{name:<22}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


def main() -> None:
    _row("Object F1", "perceive", *PEERS)
    real, flat = perceived(photos()), perceived(shapes())
    _compare(real)
    left_out = left_out_f1(photos())
    error = np.std(left_out, ddof=1) / len(left_out) ** 0.5
    _row("each left out, ± s.e.", f"{np.mean(left_out):.3f} ± {error:.3f}")
    _compare(perceived(tabletop()))
    _compare(flat[::SHAPES_STRIDE], f", 1 in {SHAPES_STRIDE}")
    _row("shapes, all", f"{own_f1(flat)['shapes']:.3f}")

    print()
    _row("Drawn tables", "seen right")
    for kind in bricks.KINDS:
        _row(kind.__name__, f"{bricks.share_seen_right(kind, DRAWN_TABLES):.0%}")

    print()
    _row("Labelled colour is", "best", "best or second", "objects")
    for measurement in ("rgb", "raw_rgb"):
        ranks = color_ranks(real, measurement)
        _row(measurement, f"{(ranks < 1).mean():.1%}", f"{(ranks < 2).mean():.1%}", str(len(ranks)))


if __name__ == "__main__":
    main()
