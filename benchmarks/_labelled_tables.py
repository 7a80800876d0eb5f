"""Tables of five objects with the colour and shape of each: simulated, drawn or photographed."""

import colorsys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

import sensors
from benchmarks.perception_corpora import photos
from grounding.simulation import Look, arrange, render
from sensors import Scene

BLOCKS = 5
Labels = dict[str, str]  # {"color": "red", "shape": "cone"}
_HUES = {"red": 0, "orange": 28, "yellow": 55, "green": 125, "blue": 220, "purple": 280}
_CORNERS = {"triangle": 3, "square": 4, "bar": 4, "disc": 40, "star": 10}


class Table(NamedTuple):
    scene: Scene
    labels: list[Labels]  # of each of the scene's objects


def simulated(rng: np.random.Generator, count: int) -> list[Table]:
    """Under one random camera, lamp and set of paints."""
    look = Look.random(rng).at_width(640)
    tables = []
    for seed in range(count):
        blocks = arrange(rng, look, BLOCKS)
        truth = [(each.position, {"color": each.color, "shape": each.shape}) for each in blocks]
        tables.append(_labelled(sensors.perceive(render(blocks, look, seed=seed).rgb), truth))
    return tables


def drawn(rng: np.random.Generator, count: int) -> list[Table]:
    """Flat figures of any size and turn, in six uneven paints. The simulator has no part in it."""
    tables = []
    for _ in range(count):
        rgb, truth = np.full((480, 640, 3), 215, np.uint8), []
        for cell in rng.permutation(12)[:BLOCKS]:
            color, shape = str(rng.choice(list(_HUES))), str(rng.choice(list(_CORNERS)))
            centre = np.array([cell % 4, cell // 4]) * 150 + (95, 90) + rng.uniform(-15, 15, 2)
            angles = (np.arange(_CORNERS[shape]) + 0.5) * 2 * np.pi / _CORNERS[shape]
            corners = np.exp(1j * angles) * rng.uniform(26, 52)
            corners[::2] *= 0.45 if shape == "star" else 1
            corners.imag *= 0.35 if shape == "bar" else 1
            corners *= np.exp(1j * rng.uniform(0, 2 * np.pi))
            hue = (_HUES[color] + rng.uniform(-5, 5)) / 360 % 1
            paint = 255 * np.array(colorsys.hsv_to_rgb(hue, *rng.uniform(0.75, 0.95, 2)))
            outline = (centre + np.c_[corners.real, corners.imag]).astype(np.int32)
            cv2.fillPoly(rgb, [outline], paint.tolist(), cv2.LINE_AA)
            truth.append((centre, {"color": color, "shape": shape}))
        tables.append(_labelled(sensors.perceive(rgb), truth))
    return tables


def boxed(tables: Iterable[Table]) -> list[Table]:
    """As a detector would store them: with no outline or shape."""
    return [
        table._replace(
            scene=replace(
                table.scene,
                objects=tuple(replace(o, shape=None, outline=None) for o in table.scene.objects),
            )
        )
        for table in tables
    ]


def photographed() -> dict[str, list[Table]]:
    """By set-up: the objects found in each photo, with their model-labelled colours and shapes."""
    setups = defaultdict(list)
    for photo in photos():
        setup = sensors.Setup(workspace=photo.workspace and tuple(photo.workspace))
        truth = [(o["point"], {k: o.get(k) for k in ("color", "shape")}) for o in photo.objects]
        scene = sensors.perceive(sensors.read_image(photo.path), setup)
        setups[photo.group].append(_labelled(scene, truth))
    return setups


def dealt(rng: np.random.Generator, pictures: Sequence[Table], count: int) -> list[Table]:
    """Five of a photo's objects at a time."""
    tables = []
    full = [each for each in pictures if len(each.labels) >= BLOCKS]
    for index in rng.integers(len(full), size=count) if full else ():
        scene, labels = full[index]
        kept = rng.permutation(len(labels))[:BLOCKS]
        objects = tuple(scene.objects[each] for each in kept)
        tables.append(Table(replace(scene, objects=objects), [labels[each] for each in kept]))
    return tables


def _labelled(scene: Scene, truth: Sequence[tuple[Sequence[float], Labels]]) -> Table:
    found = {each: labels for point, labels in truth if (each := scene.object_at(point))}
    return Table(replace(scene, objects=tuple(found)), list(found.values()))
