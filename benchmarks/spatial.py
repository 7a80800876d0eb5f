"""The built-in spatial terms against people's ratings (Logan and Sadler 1996).

    python -m benchmarks.spatial

Each rating is of one small object on a 7×7 grid around a landmark. The peer is the textbook rule:
the cosine to the term's direction, or the distance.
"""

import json
from itertools import product

import numpy as np

from benchmarks._corpora import DATA
from grounding import Lexicon
from sensors import Scene, SceneObject

CELL, SIDE = 70, 24  # pixels
PLACES = [(x, y) for y, x in product(range(-3, 4), repeat=2) if (x, y) != (0, 0)]
TERMS = {  # the words, and their direction or the sign of their distance
    "above": ("above", -1j),
    "below": ("below", 1j),
    "over": ("over", -1j),
    "under": ("under", 1j),
    "left": ("left of", -1 + 0j),
    "right": ("right of", 1 + 0j),
    "next_to": ("next to", -1),
    "near_to": ("near", -1),
    "away_from": ("away from", 1),
    "far_from": ("far from", 1),
}


def block(name, x, y):
    x, y = (x + 3.5) * CELL, (y + 3.5) * CELL
    return SceneObject(id=name, centroid=(x, y), box=(x - SIDE / 2, y - SIDE / 2, SIDE, SIDE))


def main():
    ratings = json.loads((DATA / "spatial-ratings.json").read_text(encoding="utf-8"))
    scenes = [Scene((block("x", *at), block("o", 0, 0)), (7 * CELL, 7 * CELL)) for at in PLACES]
    offsets = np.array([complex(*at) for at in PLACES])
    print(f"{'Pearson r':12}{'built-in':>10}{'textbook':>10}")
    for key, (words, way) in TERMS.items():
        people = [ratings[key][y + 3][x + 3] for x, y in PLACES]
        ours = [Lexicon.builtin().field(words, scene)[0, 1] for scene in scenes]
        cosines = (offsets / abs(offsets) / way).real.clip(0)
        peer = cosines if isinstance(way, complex) else way * abs(offsets)
        print(
            f"{words:12}" + "".join(f"{np.corrcoef(people, v)[0, 1]:10.3f}" for v in (ours, peer))
        )


if __name__ == "__main__":
    main()
