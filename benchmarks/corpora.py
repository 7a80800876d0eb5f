"""Referent accuracy on what real people said, beside words-as-classifiers and plain kernel fields.

python -m benchmarks.corpora [pentomino] [tabletop] [colors] [mandarin] [--jobs N]
"""

import argparse

from joblib import Parallel, delayed

from benchmarks._corpora import DATA
from benchmarks._plain_fields import PlainFields
from grounding import Lexicon, Recording
from grounding._learn import learner_for
from grounding.evaluation import WordsAsClassifiers, make_folds, score, summarize


def compete(recording, taught, tested):
    lexicon = learner_for([recording])(taught)
    choosers = {
        "lexicon, trained": lexicon,
        "plain kernel fields": PlainFields(taught, lexicon),
        "words-as-classifiers": WordsAsClassifiers.fit(taught),
    }
    if recording.language == "en":
        choosers["built-in, no training"] = Lexicon.builtin()
    return {name: score(chooser, tested) for name, chooser in choosers.items()}


def folded(name, by):
    recording = Recording.open(DATA / name)
    examples = recording.examples()
    for held in map(set, make_folds(examples, by).held_out(examples)):
        taught = [each for index, each in enumerate(examples) if index not in held]
        yield recording, taught, [examples[index] for index in sorted(held)]


def train_to_dev(name):
    train, dev = (Recording.open(DATA / name / part) for part in ("train", "dev"))
    yield train, train.examples(), dev.examples()


PARTS = {
    "pentomino": ("pentomino, folds by speaker", lambda: folded("pentomino", "speaker")),
    "tabletop": ("tabletop from pixels, folds by scene", lambda: folded("tabletop", "scene")),
    "colors": ("colors-in-context, train to dev", lambda: train_to_dev("colors-in-context")),
    "mandarin": ("colors-mandarin, train to dev", lambda: train_to_dev("colors-mandarin")),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    for title, splits in (PARTS[name] for name in options.parts or PARTS):
        results = Parallel(n_jobs=options.jobs)(delayed(compete)(*split) for split in splits())
        print(f"\n{title}")
        print(f"{'':24}{'right':>7}{'95% interval':>16}{'ok':>7}{'right if ok':>13}{'ECE':>7}")
        for name in results[0]:
            found = summarize([outcome for result in results for outcome in result[name]])
            low, high = found.interval
            print(
                f"{name:24}{found.accuracy:7.1%}{f'{low:.1%} to {high:.1%}':>16}"
                f"{found.ok_share:7.1%}{found.ok_accuracy or 0:13.1%}"
                f"{found.calibration_error:7.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
