"""Invented words for the `kinds`: taught by example, and learned from remarks with no pointing."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.things_tables import Pasted
from grounding import Lexicon
from grounding._example import Example
from grounding.lexicon import learn_examples
from sensors import Scene

Table = tuple[Scene, list[Pasted]]
WORDS = "blicket", "dax", "wug", "toma", "fep", "zorb", "modi", "tulver"
_FRAMES = "look, a {}", "there is a {}", "I like the {}", "that {} is nice", "do you see the {}"
_TESTS = 5  # tables, for each series of lessons


def after_examples(tables: Sequence[Table], series: int, counts: Sequence[int]) -> dict[int, float]:
    """How often another object of the kind is first, after each number of examples."""
    rng = np.random.default_rng(0)
    kinds = sorted({each.kind for _, pasted in tables for each in pasted})
    firsts: dict[int, list[bool]] = {count: [] for count in counts}
    for number in range(series):
        kind, unseen = kinds[number % len(kinds)], 1 + number // len(kinds) % 5
        uses = [(scene, each) for scene, pasted in tables for each in pasted if each.kind == kind]
        uses = [uses[at] for at in rng.permutation(len(uses))]
        lessons = [use for use in uses if use[1].individual != unseen][: max(counts)]
        tests = [use for use in uses if use[1].individual == unseen][:_TESTS]
        lexicon = Lexicon.builtin()
        for count, (scene, shown) in enumerate(lessons, 1):
            if scene.object_at(shown.point):
                lexicon = lexicon.teach(scene, "this is a blicket", shown.point)
            for other, meant in tests if count in counts else ():
                found = other.object_at(meant.point)
                ranking = lexicon.resolve(other, "the blicket").ranking
                firsts[count].append(found is not None and ranking[0].id == found.id)
    return {count: float(np.mean(each)) for count, each in firsts.items()}


def from_remarks(tables: Sequence[Table], remarks: int, seed: int = 0) -> dict[str, str | None]:
    """The group that the significance tests choose for each kind's word. A remark names one of
    five things, and nobody points. To spare the models, each remark's table is dealt anew from
    the objects that were perceived."""
    rng = np.random.default_rng(seed)
    seen = defaultdict(list)
    for scene, pasted in tables:
        for each in pasted:
            seen[each.kind] += filter(None, [scene.object_at(each.point)])
    word = dict(zip(sorted(seen), WORDS, strict=True))
    examples = []
    for number in range(remarks):
        kinds = rng.permutation(sorted(seen))[:5]
        objects = [seen[kind][rng.integers(len(seen[kind]))] for kind in kinds]
        text = rng.choice(_FRAMES).format(word[rng.choice(kinds)])
        scene = Scene(
            tuple(replace(o, id=str(n)) for n, o in enumerate(objects)), tables[0][0].size
        )
        examples.append(Example(str(number), scene, text))
    found = learn_examples(examples, seed=seed).words
    return {kind: found[name].group for kind, name in word.items()}
