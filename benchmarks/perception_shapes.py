"""How well the shape group tells shapes apart, beside the paper's wavelet vector and Hu's moments.

Each object is given the shape that most of its nearest neighbours have, among other objects.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import cv2
import numpy as np
from scipy.spatial import KDTree

import sensors
from benchmarks import perception_corpora
from grounding.simulation import Look, lessons
from sensors._fitting._solids import PENTOMINOES, fill, footprint, ring_of

NEIGHBOURS = 5
FLAT = {
    "circle": ring_of(48),
    "square": ring_of(4),
    "triangle": ring_of(3),
    "star": ring_of(10, (1, 0.45)),
}

Named = tuple[str, sensors.SceneObject]


def hu_moments(each: sensors.SceneObject) -> np.ndarray:
    """Roots bring the seven to one order; their signs only tell mirror images apart."""
    moments = np.abs(cv2.HuMoments(cv2.moments(each.outline)).ravel())
    return moments ** (1 / np.array([1, 2, 2, 2, 8, 4, 8]))


GROUPS = (
    sensors.GROUPS["shape"],
    sensors.WAVELET_SHAPE,
    sensors.SensorGroup.from_function("Hu", hu_moments, (None,) * 7),
)


def solids(seed: int, scenes: int, varied: bool) -> Iterator[Named]:
    for episode in lessons(scenes, 0, seed=seed, look=Look.random if varied else None):
        scene, found = episode.scene()
        for block, index in zip(episode.blocks, found, strict=True):
            if index is not None:
                yield block.shape, scene.objects[index]


def drawn(seed: int, outlines: dict[str, np.ndarray], count: int, turn: bool) -> Iterator[Named]:
    """Silhouettes at any place, from 20 to 160 pixels across."""
    rng = np.random.default_rng(seed)
    for name in list(outlines) * count:
        points = outlines[name] @ (1, 1j)
        if turn:
            points = rng.choice([points, points.conj()]) * np.exp(2j * np.pi * rng.random())
        points = points / np.abs(points).max() * 10 * 8 ** rng.random()
        points += rng.uniform(85, 115, 2) @ (1, 1j)
        mask = np.zeros((200, 200), np.uint8)
        fill(mask, np.column_stack([points.real, points.imag]), 1)
        yield name, sensors.from_detections(mask, masks=[mask]).objects[0]


def labelled(pictures: Iterator[perception_corpora.Labelled]) -> Iterator[Named]:
    for picture in pictures:
        scene = sensors.perceive(sensors.read_image(picture.path), workspace=picture.workspace)
        for found, true in picture.matches([each.box for each in scene.objects], []):
            yield picture.objects[true]["shape"].removesuffix("-pentomino"), scene.objects[found]


def accuracy(group: sensors.SensorGroup, known: Sequence[Named], asked: Sequence[Named]) -> float:
    def values(objects: Sequence[Named]) -> np.ndarray:
        return np.vstack([group.measure(sensors.Scene((each,))) for _, each in objects])

    examples = values(known)
    spread = examples.std(axis=0)
    spread = spread.clip(spread.max() / 10)  # a value that hardly varies must not rule
    nearest = KDTree(examples / spread).query(values(asked) / spread, NEIGHBOURS)[1]
    votes = ([known[index][0] for index in row] for row in nearest)
    answers = [max(each, key=each.count) for each in votes]
    return float(
        np.mean([answer == name for answer, (name, _) in zip(answers, asked, strict=True)])
    )


def main() -> None:
    pieces = {name: footprint(name, np.random.default_rng(0))[0] for name in PENTOMINOES}
    flat, pentominoes = list(drawn(0, FLAT, 100, True)), list(drawn(0, pieces, 60, True))
    pentoref = (each for each in perception_corpora.photos() if each.group == "pentoref")
    tasks = {
        "four solids, one camera (simulated)": (solids(0, 60, False), solids(1, 60, False)),
        "four solids, any camera (simulated)": (solids(0, 120, True), solids(1, 60, True)),
        "four flat shapes, upright (drawn)": (drawn(0, FLAT, 50, False), drawn(1, FLAT, 50, False)),
        "four flat shapes, turned (drawn)": (flat, drawn(1, FLAT, 50, True)),
        "twelve pentominoes, turned (drawn)": (pentominoes, drawn(1, pieces, 30, True)),
        "shapes corpus, from its other pictures": (
            labelled(islice(perception_corpora.shapes(), 100)),
            labelled(islice(perception_corpora.shapes(), 100, 200)),
        ),
        "pentominoes in a photo, from drawn ones": (pentominoes, labelled(pentoref)),
    }
    print(f"{'Named rightly':<42}" + "".join(f"{group.name:>9}" for group in GROUPS) + "  objects")
    for name, parts in tasks.items():
        known, asked = map(list, parts)
        shares = "".join(f"{accuracy(group, known, asked):9.1%}" for group in GROUPS)
        print(f"{name:<42}{shares}{len(asked):9}", flush=True)


if __name__ == "__main__":
    main()
