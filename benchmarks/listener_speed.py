"""Resolving beside perceiving, the significance tests beside scikit-learn, and a live update.

python -m benchmarks.listener_speed
"""

import time
from statistics import median

import numpy as np
from sklearn.feature_selection import mutual_info_classif
from threadpoolctl import threadpool_limits

import sensors
from benchmarks._corpora import DATA
from grounding import Lexicon, Recording
from grounding.association import Corpus, WordTests, attribute_evidence
from grounding.lexicon import Learner
from grounding.parsing import Vocabulary
from grounding.simulation import Language, lessons, to_examples
from grounding.training._backgrounds import fitter_for

TIMED_PERMUTATIONS = 40  # of scikit-learn's loop, whose cost for each is constant


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def resolving():
    lexicon, perceiving, times = Lexicon.builtin(), [], []
    examples = Recording.open(DATA / "tabletop").examples()
    for path in sorted((DATA / "tabletop" / "frames").iterdir()):
        rgb = sensors.read_image(path)
        perceiving += [seconds(lambda rgb=rgb: sensors.perceive(rgb)) for _ in range(5)]
    for each in examples:
        # A new scene each time, so that no measurement is left over from the last request.
        scene = sensors.Scene(each.scene.objects, each.scene.size)
        times.append(
            seconds(lambda e=each, s=scene: lexicon.resolve(s, e.text, listener=e.listener))
        )
    frame = median(perceiving)
    print(
        f"tabletop, 15 cubes: perceive {frame * 1e3:.1f} ms; resolve takes "
        f"{median(times) / frame:.2f} of that at the median, "
        f"{np.mean(times) / frame:.2f} on average "
        f"and {np.quantile(times, 0.9) / frame:.2f} at the 90th percentile"
    )


def testing(examples):
    corpus, rng = Corpus(examples, Vocabulary()), np.random.default_rng(0)
    space = fitter_for(sensors.GROUPS["hsi"], corpus.views, Vocabulary(), rng).space
    start = time.perf_counter()
    evidence = {"hsi": attribute_evidence(corpus, space, rng)}
    result = (
        WordTests(corpus, {}, {}).extended(evidence, groups=6, rng_for=lambda _: rng).results["hsi"]
    )
    ours = time.perf_counter() - start

    values = np.array([sensors.GROUPS["hsi"].measure(e.scene).mean(axis=0) for e in examples])
    said = np.array([corpus.counts.argmax() in held for held in corpus.held])
    each = median(
        seconds(lambda: mutual_info_classif(values, rng.permutation(said)))
        for _ in range(TIMED_PERMUTATIONS)
    )
    count = int(result.permutations.sum())
    print(
        f"significance, {len(corpus.entries)} words and units, {count:,} permutations in all: "
        f"{ours:.2f} s, {each * count / ours:,.0f} times as fast as mutual_info_classif would be"
    )


def updating(examples):
    learner = Learner(Lexicon.builtin())
    times = [seconds(lambda e=each: learner.add(e)) for each in examples[:130]]
    print(f"live update, 130 lessons: median {median(times):.2f} s, longest {max(times):.2f} s")


def main():
    with threadpool_limits(1):
        resolving()
        episodes = lessons(120, language=Language.invented(0))
        testing(to_examples(episodes, targets=False))
        updating(to_examples(episodes))


if __name__ == "__main__":
    main()
