"""Names for 30 simulated classes in 384 dimensions, learned with no targets.

python -m benchmarks.classes
"""

import numpy as np

from benchmarks._talk import about_classes, accuracy, name_of
from grounding.lexicon import learn_examples

CLASSES, DIMENSIONS, REQUESTS = 30, 384, 200
NAMES = [name_of(each) for each in range(CLASSES)]
RUNS = ((450, 0.5), (600, 1.5))  # remarks, and the noise within a class against that between them


def looks(example):
    return np.array([each.extra["look"] for each in example.scene.objects])


def named(example):
    return next(word for word in example.text.split() if word in NAMES)


def nearest_centroid(taught, tested):
    """The peer, which is given the targets."""
    centroids = {
        name: np.mean([looks(e)[e.target] for e in taught if named(e) == name], axis=0)
        for name in NAMES
    }
    gaps = (np.linalg.norm(looks(each) - centroids[named(each)], axis=1) for each in tested)
    return np.mean([gap.argmin() == each.target for gap, each in zip(gaps, tested, strict=True)])


def run(remarks, noise):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(CLASSES, DIMENSIONS))
    taught, tested = (
        about_classes(rng, count, CLASSES, lambda each: rng.normal(centres[each], noise))
        for count in (remarks, REQUESTS)
    )
    lexicon = learn_examples(taught, targets=False, from_scratch=True)
    grounded = {word for word, row in lexicon.words.items() if row.group}
    print(
        f"{remarks} remarks, noise {noise}: {len(grounded & {*NAMES})} of {CLASSES} names and "
        f"{len(grounded - {*NAMES})} other words are grounded; {accuracy(lexicon, tested):.1%} of "
        f"referents are right; by the nearest centroid, {nearest_centroid(taught, tested):.1%}"
    )


if __name__ == "__main__":
    for settings in RUNS:
        run(*settings)
