"""Typed commands to move a block: learning on `moves/train`, and scoring on `moves/dev`.

The peer is the same lexicon without its learned weights for places, so that the rules read them.

    python -m benchmarks.moves [--every N] [--from-scratch] [--lexicon FILE] [--errors]
"""

import argparse
import math
import resource
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks._corpora import DATA
from grounding import Lexicon, Recording
from grounding._example import Example
from grounding.lexicon import learn_examples

WITHIN = 24  # pixels: half a block


def scores(lexicon: Lexicon, examples: Sequence[Example], errors: bool = False) -> dict[str, float]:
    rows = []
    for example in examples:
        answer = lexicon.resolve(example.scene, example.text)
        assert example.target is not None
        assert example.destination is not None
        is_block = answer.ranking[0].id == example.scene.objects[example.target].id
        off = answer.destination and math.dist(answer.destination.point, example.destination)
        is_put = is_block and off is not None and off <= WITHIN
        is_ok = answer.status == "ok"
        rows.append((is_block, is_put, is_ok and is_put, is_ok and not is_put))
        if errors and not is_put:
            print(f"{is_block=} off={off and round(off)} {answer.reason}: {example.text}")
    names = ("right block", "also put", "ok and right", "ok and wrong")
    return dict(zip(names, np.mean(rows, axis=0).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, help="learn from every Nth utterance")
    parser.add_argument("--from-scratch", action="store_true")
    parser.add_argument("--lexicon", type=Path, help="read if it exists, and else written")
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    if options.lexicon and options.lexicon.exists():
        lexicon = Lexicon.load(options.lexicon)
    else:
        train = list(Recording.open(DATA / "moves/train").examples())[:: options.every]
        lexicon = learn_examples(train, from_scratch=options.from_scratch)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"learning from {len(train)}: {time.process_time():.0f} s of CPU, {peak:.0f} MB")
        if options.lexicon:
            lexicon.save(options.lexicon)
    dev = list(Recording.open(DATA / "moves/dev").examples())
    rules = Lexicon(replace(lexicon._vocabulary, place_weights={}))
    for name, each in (("learned", lexicon), ("rules alone", rules)):
        found = scores(each, dev, options.errors and each is lexicon)
        print(f"{name:12}", ", ".join(f"{key} {value:.1%}" for key, value in found.items()))


if __name__ == "__main__":
    main()
