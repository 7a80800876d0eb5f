"""The significance tests on real sentences with no targets, on the same shuffled, and on simulated
speakers who each have a lamp and a filler of their own.

python -m benchmarks.significance [--runs N]
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks._corpora import DATA
from benchmarks._talk import FILLERS, PAINTS, under_lamps
from grounding import Recording
from grounding.lexicon import Lexicon, extended

SHOWN = ("blue", "yellow", "black", "the", "is", "of", "least")
SPEAKER_RUNS, SCENES_A_SPEAKER = 10, 40


def groups_found(examples, seed):
    # The groups are settled before EM.
    lexicon = extended(Lexicon.empty("en"), examples, seed=seed, iterations=0, weighs=False)
    return {word: row.group for word, row in lexicon.words.items() if row.group}


def shuffled(examples, runs):
    """The number of runs in which any word is grounded."""
    fooled = 0
    for seed in range(runs):
        texts = np.random.default_rng(seed).permutation([each.text for each in examples])
        mixed = [replace(e, text=str(text)) for e, text in zip(examples, texts, strict=True)]
        fooled += bool(groups_found(mixed, seed))
    return f"{fooled} of {runs} runs ground any word"


def speakers(runs):
    talks = [under_lamps(np.random.default_rng(n), SCENES_A_SPEAKER) for n in range(SPEAKER_RUNS)]
    unnamed = [[replace(each, speaker=None) for each in talk] for talk in talks]
    for name, corpora in (("speakers named", talks), ("speakers unnamed", unnamed)):
        found = [groups_found(talk, seed) for seed, talk in enumerate(corpora)]
        colors = sum(each.get(word) == "hsi" for each in found for word in PAINTS)
        fillers = sum(word in each for each in found for word in FILLERS)
        print(
            f"six lamps, {name}: {colors} of {len(PAINTS) * SPEAKER_RUNS} colour words and "
            f"{fillers} of {len(FILLERS) * SPEAKER_RUNS} fillers are grounded"
        )
    print("six lamps, shuffled:", shuffled(talks[0], runs), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    speakers(runs)
    examples = Recording.open(DATA / "shapes").examples()
    found = groups_found(examples, 0)
    print("shapes, from scratch:", ", ".join(f"{word} → {found.get(word)}" for word in SHOWN))
    print("all with a group:", found, flush=True)
    print("shapes, shuffled:", shuffled(examples, runs))


if __name__ == "__main__":
    main()
