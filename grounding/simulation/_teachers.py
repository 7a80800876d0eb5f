"""Simulated teachers of English, who point at an object and say something true of it."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from scipy.special import expit

import lux
from grounding._example import Example
from grounding.meaning import EXTENTS, View
from grounding.simulation._arranging import arrange
from grounding.simulation._look import Look
from grounding.simulation._rendering import render
from grounding.simulation._silhouettes import FORMS, drawn, flawed, redrawn
from sensors import GROUPS, Scene, SceneObject, from_detections

LESSONS: dict[str, Any] = tomllib.loads(Path(__file__).with_name("lessons.toml").read_text("utf-8"))

_FRAME = (640, 480)
_FIRST_SYNONYM = 2.5  # times as often as the others
_MORE_CUBES = 0.25  # the share of blocks that are made cubes, which real tables hold the most of
_DRAWN = 0.3  # the share of blocks that give way to a form that the renderer lacks
_SHARPNESS = 8.0  # log odds of saying "long", for each natural log of length over the mean
_ROUGH_OUTLINE = 0.03  # standard deviation that a real camera adds to each shape value
_LEAST_MODIFIED = 3  # LUX descriptions that a word must begin to be taught as a modifier


def framing_words() -> frozenset[str]:
    """The words around those that are taught."""
    topics = [topic["frames"] for topic in LESSONS.values() if "frames" in topic]
    frames = [
        *LESSONS["nouns"],
        *LESSONS["requests"],
        *(frame for each in topics for frame in each),
    ]
    return frozenset(word for frame in frames for word in frame.split() if word.isalpha())


def synonyms() -> list[list[str]]:
    """The words for each size, shape and region, the plainest first."""
    return [
        words for topic in ("blocks", "shapes", "regions") for words in _concepts(topic).values()
    ]


def _pick(
    rng: Generator, options: Sequence[Any] | np.ndarray, weights: np.ndarray | None = None
) -> Any:
    return options[rng.choice(len(options), p=None if weights is None else weights / weights.sum())]


def _concepts(topic: str) -> dict[str, list[str]]:
    return {k: v for k, v in LESSONS[topic].items() if k != "frames"}


def _synonym(rng: Generator, words: Sequence[str]) -> str:
    return _pick(rng, words, np.array([_FIRST_SYNONYM] + [1.0] * (len(words) - 1)))


def _say(rng: Generator, topic: str, word: str, landmark: str = "", noun: str = "") -> str:
    frame = _pick(rng, LESSONS[topic]["frames"])
    phrase = frame.format(word=word, noun=noun or _pick(rng, LESSONS["nouns"]), landmark=landmark)
    return str(_pick(rng, LESSONS["requests"]).format(phrase))


def block_lessons(rng: Generator, scenes: int) -> Iterator[Example]:
    """Size and shape, under a new camera, light and zoom each time."""
    for number in range(scenes):
        look = Look.random(rng)
        blocks = arrange(rng, look, int(rng.integers(3, 7)))
        blocks = [replace(b, shape="cube") if rng.random() < _MORE_CUBES else b for b in blocks]
        masks = render(blocks, look, seed=number).masks
        forms = [_pick(rng, list(FORMS)) if rng.random() < _DRAWN else b.shape for b in blocks]
        objects = [
            SceneObject(id=str(n), area=float(mask.sum()), shape=_seen_shape(rng, form, mask))
            for n, (form, mask) in enumerate(zip(forms, masks, strict=True))
        ]
        # A word for size must not depend on how near the camera is.
        zoom = np.exp(rng.uniform(-1.2, 1.6))
        scene = Scene(
            tuple(objects), (round(zoom * look.resolution[0]), round(zoom * look.resolution[1]))
        )
        for target, (block, form) in enumerate(zip(blocks, forms, strict=True)):
            names = [words for of, words in _concepts("shapes").items() if form in of.split()]
            said = [_say(rng, "shapes", _synonym(rng, words)) for words in names]
            if len({each.size for each in blocks}) > 1:
                size = _synonym(rng, LESSONS["blocks"][block.size])
                # Now and then with the shape, which shows the order of the two.
                noun = names[0][0] if rng.random() < 0.3 else ""
                said.append(_say(rng, "blocks", size, noun=noun))
            yield from (Example(f"blocks-{number}", scene, text, target) for text in said)


def _seen_shape(rng: Generator, form: str, rendered: np.ndarray) -> tuple[float, ...]:
    mask = drawn(rng, form) if form in FORMS else redrawn(rendered)
    mask = flawed(rng, mask, is_box=form in ("cube", "rectangle"))
    (seen,) = from_detections(np.zeros((*mask.shape, 3), np.uint8), masks=mask[None]).objects
    return tuple(np.abs(rng.normal(seen.shape or (), _ROUGH_OUTLINE)))


def extent_lessons(rng: Generator, scenes: int) -> Iterator[Example]:
    """Length, breadth, height, width and which way a bar lies, among bars at any angle."""
    for number in range(scenes):
        objects = []
        for n in range(rng.integers(2, 7)):
            sides = np.exp(rng.uniform((3.2, 2.2), (5.2, 3.6)))
            angle = rng.choice([0, 90, rng.uniform(0, 180)]) + rng.normal(0, 5)
            corners = cv2.boxPoints(((300, 200), sides.tolist(), angle))
            box = (*corners.min(axis=0), *np.ptp(corners, axis=0))
            objects.append(SceneObject(id=str(n), box=box, outline=corners))
        zoom = np.exp(rng.uniform(-0.8, 1.2))
        scene = Scene(tuple(objects), (round(zoom * _FRAME[0]), round(zoom * _FRAME[1])))
        sizes = {each.name: np.log(each.group.measure(scene)[:, 0]) for each in EXTENTS}
        sizes = {name: each - each.mean() for name, each in sizes.items()}
        sizes["uprightness"] = (
            np.log([each.box[3] / each.box[2] for each in objects if each.box]) / 2
        )
        for concept, words in _concepts("extents").items():
            excess = sizes[concept[1:]] * (1 if concept[0] == "+" else -1)
            for target in np.flatnonzero(
                rng.random(len(excess)) < expit(_SHARPNESS * excess - 1.5)
            ):
                text = _say(rng, "extents", _synonym(rng, words))
                yield Example(f"extents-{number}", scene, text, int(target))


def layout_lessons(rng: Generator, layouts: int) -> Iterator[Example]:
    """Regions and relations, among two to nine objects that are spread out or huddled.

    Each layout is taught alike in its four mirror images, so that chance favours no side.
    """
    for number in range(layouts):
        centres, side, colors = _layout(rng)
        seed = int(rng.integers(2**32))
        for mirror in product((1, -1), repeat=2):
            middle = np.divide(_FRAME, 2)
            scene = _squares(middle + (centres - middle) * mirror, side, colors)
            for text, target, landmark in _remarks(scene, colors[0], seed):
                yield Example(f"layout-{number}-{mirror}", scene, text, target, landmark)


def _remarks(scene: Scene, first_color: str, seed: int) -> Iterator[tuple[str, int, int | None]]:
    view = View(scene)
    positions = 2 * (view.centroids - view.table[0]) / view.table[1]
    from_first = GROUPS["relation"].measure(scene)[:, 0]
    concepts = [(t, *each) for t in ("regions", "relations") for each in _concepts(t).items()]
    for number, (topic, concept, words) in enumerate(concepts):
        rng = np.random.default_rng([seed, number])
        # The first object alone has its colour, so it can always be named as the landmark.
        landmark = 0 if topic == "relations" else None
        target = int(rng.integers(landmark is not None, view.count))
        if landmark is None:
            truth = _region_truth(concept, *positions[target])
        else:
            truth = _relation_truth(concept, from_first, target)
        if rng.random() < truth * min(1, len(words) / 2):
            yield _say(rng, topic, _synonym(rng, words), first_color), target, landmark


def _layout(rng: Generator) -> tuple[np.ndarray, float, list[str]]:
    """The centres, the side and the colours of some squares."""
    side, spread = rng.uniform(15, 55), _pick(rng, (1.0, 1.0, 0.45))
    centres = np.empty((0, 2))
    for _ in range(_pick(rng, (2, 2, 3, 4, 6, 9))):
        while True:
            centre = (0.5 + spread * rng.uniform(-0.47, 0.47, 2)) * _FRAME
            if (np.abs(centres - centre).max(axis=1, initial=0) > side).all():
                break
            side *= 0.98
        centres = np.vstack([centres, centre])
    names = rng.permutation(list(LESSONS["paints"])).tolist()
    return centres, side, [names[0], *(_pick(rng, names[1:]) for _ in centres[1:])]


def _squares(centres: np.ndarray, side: float, colors: Sequence[str]) -> Scene:
    objects = (
        SceneObject(
            id=str(n),
            centroid=(x, y),
            box=(x - side / 2, y - side / 2, side, side),
            rgb=tuple(LESSONS["paints"][color]),
        )
        for n, ((x, y), color) in enumerate(zip(centres, colors, strict=True))
    )
    return Scene(tuple(objects), _FRAME)


def _region_truth(concept: str, x: float, y: float) -> float:
    """Of a position from −1 to 1."""
    if concept == "middle":
        return float(np.exp(-(x * x + y * y) / 0.25))
    if concept in ("corner", "edge"):
        reach = min(abs(x), abs(y)) + 0.2 if concept == "corner" else max(abs(x), abs(y))
        return float(np.clip((reach - 0.5) / 0.35, 0, 1))
    angle = np.radians(float(concept))
    return float(np.clip((x * np.cos(angle) - y * np.sin(angle) + 0.05) / 0.6, 0, 1))


def _relation_truth(concept: str, seen: np.ndarray, target: int) -> float:
    """Of the target, given every object's relation values as seen from the landmark."""
    _, direction, gap = seen[target] / (1, 1, np.sqrt(np.prod(_FRAME)))
    nearest = np.nanmin(seen[:, 2]) / np.sqrt(np.prod(_FRAME))
    unrivalled = (nearest + 0.03) / (gap + 0.03)
    if concept == "far":
        return float(min(1, gap / 0.7) * (seen[target, 2] / np.nanmax(seen[:, 2])) ** 2)
    if concept == "touching":
        return float(np.exp(-gap / 0.04))
    if concept in ("near", "beside"):
        level = 1 - 0.3 * np.sin(np.radians(direction)) ** 2 * (concept == "beside")
        return float(np.exp(-gap / 0.35) * unrivalled * level)
    toward = max(0.0, np.cos(np.radians(direction - float(concept))))
    return float(toward ** (1.3 if int(concept) % 90 == 0 else 3) * unrivalled**0.3)


def modifier_lessons(rng: Generator, each: int) -> Iterator[Example]:
    """ "Dark" is what sets LUX's "dark blue" apart from its "blue", and so for every colour."""
    model = lux.load()
    colors = rng.integers(0, 256, (6000, 3)).astype(np.uint8)
    said = dict(zip(model.labels, model.posterior(colors).astype(float).T, strict=True))
    pairs = [label.split() for label in model.labels if label.count(" ") == 1]
    modified = [(word, head) for word, head in pairs if head in said and not model.knows(word)]
    for word, count in sorted(Counter(word for word, _ in modified).items()):
        heads = [head for modifier, head in modified if modifier == word]
        for number in range(each * min(count, 12) if count >= _LEAST_MODIFIED else 0):
            head = _pick(rng, heads)
            shades = [_pick(rng, colors, said[label]) for label in (f"{word} {head}", head, head)]
            scene = Scene(
                tuple(SceneObject(id=str(n), rgb=tuple(rgb)) for n, rgb in enumerate(shades))
            )
            yield Example(f"{word}-{number}", scene, _say(rng, "modifiers", word), 0)
