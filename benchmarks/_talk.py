"""Simulated talk about tables of measured objects, in which each word's meaning is known."""

import numpy as np

from grounding._example import Example
from sensors import Scene, SceneObject

PAINTS = {
    "ruza": (205, 35, 35),
    "belo": (35, 70, 205),
    "gwin": (40, 160, 60),
    "yalo": (240, 220, 40),
    "purp": (140, 50, 170),
    "tiel": (20, 150, 150),
}
FILLERS = ("um", "erm", "well", "okay", "so", "hm")
_LAMPS = (
    (1, 1, 1), (1, 0.8, 0.55), (0.65, 0.8, 1), (0.6, 0.6, 0.6), (0.75, 1, 0.75), (1, 0.7, 0.9),
)  # fmt: skip
_FRAMES = ("i see a {}", "there is a {} here", "look at the {}", "a {}", "that {} is nice")


def name_of(number):
    """Invented names that are no misspellings of each other."""
    rng = np.random.default_rng(number)
    return "".join(rng.choice(list(letters)) for letters in ("bdgklmnprstvz", "aeiou") * 3)


def scene_of(rng, count, size=(640, 480), **columns):
    """Objects at random places, with a value from each column."""
    places = rng.uniform(0.05, 0.95, (count, 2)) * size
    objects = (
        SceneObject(
            id=str(at),
            centroid=tuple(places[at].tolist()),
            **{name: column[at] for name, column in columns.items()},
        )
        for at in range(count)
    )
    return Scene(tuple(objects), size)


def painted(rng, names, lamp=(1, 1, 1)):
    colors = np.array([PAINTS[name] for name in names]) * lamp + rng.normal(0, 6, (len(names), 3))
    return [tuple(each) for each in colors.clip(0, 255).round().tolist()]


def about_classes(rng, count, classes, vector):
    """Remarks that name the first of three to five things. `vector(class)` describes one."""
    examples = []
    for number in range(count):
        chosen = rng.permutation(classes)[: rng.integers(3, 6)]
        order = rng.permutation(len(chosen))
        extra = [{"look": tuple(vector(each).tolist())} for each in chosen[order]]
        text = rng.choice(_FRAMES).format(name_of(chosen[0]))
        scene = scene_of(rng, len(chosen), extra=extra)
        examples.append(Example(str(number), scene, text, int(order.argmin())))
    return examples


def under_lamps(rng, scenes):
    """Six speakers, each with a lamp and a filler of their own, name colours. No targets."""
    examples = []
    for filler, lamp in zip(FILLERS, _LAMPS, strict=True):
        for number in range(scenes):
            names = rng.permutation(list(PAINTS))[:3]
            scene = scene_of(rng, 3, rgb=painted(rng, names, lamp))
            text = f"{filler} " * (rng.random() < 0.8) + rng.choice(_FRAMES).format(names[0])
            examples.append(Example(f"{filler}-{number}", scene, text, speaker=filler))
    return examples


def crowded(rng, scenes=12, objects=1000, utterances=20):
    """Pointed descriptions on crowded tables; every other one has a landmark to a side."""
    examples = []
    for number in range(scenes):
        names = rng.choice(list(PAINTS), objects)
        areas = rng.uniform(100, 400, objects).round().tolist()
        scene = scene_of(rng, objects, (4000, 3000), rgb=painted(rng, names), area=areas)
        places = np.array([each.centroid for each in scene.objects])
        for said, target in enumerate(rng.choice(objects, utterances, replace=False).tolist()):
            text, offsets = f"the {names[target]} one", places[target] - places
            beside = np.flatnonzero(np.abs(offsets[:, 0]) > 2 * np.abs(offsets[:, 1]))
            landmark = int(beside[np.abs(offsets[beside, 0]).argmin()]) if said % 2 else None
            if landmark is not None:
                side = "sinis" if offsets[landmark, 0] < 0 else "dexo"
                text += f" {side} the {names[landmark]} one"
            examples.append(Example(str(number), scene, text, target, landmark))
    return examples


def accuracy(lexicon, examples):
    """The share of examples whose target is ranked first."""
    firsts = (lexicon.resolve(each.scene, each.text).ranking[0].id for each in examples)
    return np.mean(
        [first == e.scene.objects[e.target].id for first, e in zip(firsts, examples, strict=True)]
    )
