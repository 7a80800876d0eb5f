"""Fit the three scorers on drawn tables, and write them into the sensors package.

No photograph and no corpus is read. It takes about ten minutes of one core, and 2 GB.
"""

from pathlib import Path

import cv2
import numpy as np

import sensors
from benchmarks.perception_fit._lessons import (
    context_examples,
    drawn_lesson,
    joining_examples,
    object_examples,
)
from benchmarks.perception_fit._training import fit_scorer
from sensors._scorer import WEIGHTS, Scorers

PICTURES = 8000
# The borders that come up depend on the scorer that joins, so it is fitted, run on further
# pictures and fitted again. A row holds the first and last picture, and the steps of the fit.
JOINING_PASSES = ((0, 1000, 3000), (1000, 3000, 8000), (3000, 6500, 35_000))


def main() -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(0)
    print(f"Drawing {PICTURES} tables", flush=True)
    lessons = [drawn_lesson(seed) for seed in range(PICTURES)]

    joining, examples = None, []
    for start, stop, steps in JOINING_PASSES:
        print(f"Joining, on {stop} of them", flush=True)
        examples.append(joining_examples(lessons[start:stop], joining, rng))
        joining = fit_scorer(*map(np.concatenate, zip(*examples, strict=True)), (48, 24), steps)
    print("Regions alone", flush=True)
    alone = fit_scorer(*object_examples(lessons[PICTURES // 3 :], joining, rng), (48, 24), 18_000)
    print("Regions in context", flush=True)
    in_context = fit_scorer(*context_examples(lessons, joining, alone), (64, 32), 10_000)

    path = Path(sensors.__file__).parent / WEIGHTS
    with path.open("wb") as file:
        Scorers(joining, alone, in_context).write(file)
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
