"""The significance tests on real sentences with no targets, and on the same shuffled.

python -m benchmarks.significance [--runs N]
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks._corpora import DATA
from grounding import Recording
from grounding.lexicon import Lexicon, extended

SHOWN = ("blue", "yellow", "black", "the", "is", "of", "least")


def groups_found(examples, seed):
    # The groups are settled before any rereading.
    lexicon = extended(Lexicon.empty("en"), examples, seed=seed, rereadings=0)
    return {word: row.group for word, row in lexicon.words.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    examples = Recording.open(DATA / "shapes").examples()
    found = groups_found(examples, 0)
    print("shapes, from scratch:", ", ".join(f"{word} → {found[word]}" for word in SHOWN))
    print("all with a group:", {word: group for word, group in found.items() if group}, flush=True)

    fooled = 0
    for seed in range(runs):
        texts = np.random.default_rng(seed).permutation([each.text for each in examples])
        shuffled = [replace(e, text=str(text)) for e, text in zip(examples, texts, strict=True)]
        fooled += any(groups_found(shuffled, seed).values())
    print(f"utterances shuffled between scenes: {fooled} of {runs} runs ground any word")


if __name__ == "__main__":
    main()
