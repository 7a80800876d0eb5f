"""The simulated 32-block experiment, over several seeds and looks.

    python -m benchmarks.simulated [invented] [small] [builtin] [describe] [--seeds N] [--jobs N]

Each seed is run with the default look and with a random one. Every scene is perceived from pixels.
"""

import argparse
from collections import defaultdict
from functools import partial

import numpy as np
from joblib import Parallel, delayed

from benchmarks._descriptions import denotation
from grounding._example import Example
from grounding.evaluation import WordsAsClassifiers, score
from grounding.lexicon import Lexicon, learn_examples
from grounding.simulation import REQUEST_KINDS, Language, Look, lessons, requests, to_examples

REQUESTS = 60  # of each kind, in each run
FIRST_SEED = 9300  # no lexicon was learned, and no constant chosen, with seeds from here on


def invented(seed, look, scenes=120, kinds=REQUEST_KINDS):
    """Invented content words, no targets. Only the baseline is told the targets."""
    language = Language.invented(seed)
    world = {"seed": seed, "language": language, "look": look}
    episodes = lessons(scenes, **world)
    told = to_examples(episodes)
    untold = [Example(e.scene_id, e.scene, e.text, speaker=e.speaker) for e in told]
    lexicon = learn_examples(untold, language=language.code, targets=False, seed=seed)

    found = {word: each.group for word, each in lexicon.words.items()}
    missed = [word for word, group in language.content_words.items() if found.get(word) != group]
    grounded = [word for word in language.fillers if found.get(word)]
    english = {word: meaning for meaning, word in language.replacements.items()}
    notes = [f"{english[word]} -> {found.get(word)}" for word in missed]
    notes += [f"filler {word} -> {found[word]}" for word in grounded]
    figures = {"right groups, of 14": 14 - len(missed), "fillers with a group": len(grounded)}
    if kinds:
        choosers = {"lexicon": lexicon, "baseline": WordsAsClassifiers.fit(told)}
        shares, errors = accuracies(choosers, kinds, world)
        figures, notes = figures | shares, notes + errors
    return figures, notes


def builtin(seed, look):
    """English requests. The baseline learns from 120 scenes of the same look, with targets."""
    world = {"seed": seed, "look": look}
    baseline = WordsAsClassifiers.fit(to_examples(lessons(**world)))
    return accuracies({"lexicon": Lexicon.builtin(), "baseline": baseline}, REQUEST_KINDS, world)


def describe(seed, look):
    """Descriptions of every block in scenes of 2 to 10, judged by the simulator's truth."""
    verdicts, named, notes = [], [], []
    for count in range(2, 11):
        for episode in lessons(3, 0, seed=seed * 100 + count, look=look, blocks=count):
            scene, places = episode.scene()
            descriptions = Lexicon.builtin().describe(scene)
            for index, place in enumerate(places):
                text = "(missed)" if place is None else descriptions[scene.objects[place].id]
                block = episode.blocks[index]
                verdicts.append(denotation(text, episode.blocks) == {index})
                named.append(denotation(f"{block.color} {block.shape}", episode.blocks) == {index})
                if not verdicts[-1]:
                    notes.append(f"{episode.id}: {' '.join(block.words)}: {text}")
    return {
        "true of its block alone, %": 100 * np.mean(verdicts),
        "peer (true colour and shape), %": 100 * np.mean(named),
    }, notes


def accuracies(choosers, kinds, world):
    """The figures, and a note of each of the lexicon's errors."""
    figures, notes = {}, []
    for kind in kinds:
        examples = to_examples(requests(REQUESTS, kind, **world))
        for name, chooser in choosers.items():
            wrong = [outcome for outcome in score(chooser, examples) if not outcome.correct]
            figures[f"{kind} requests, {name}, %"] = 100 * (1 - len(wrong) / len(examples))
            notes += [
                f"{o.example.scene_id}: {o.error}: {o.example.text}: {o.reading}, {o.status}"
                for o in wrong
                if name == "lexicon"
            ]
    return figures, notes


PARTS = {
    "invented": ("Invented words, no targets, 120 scenes", invented),
    "small": ("Invented words, no targets, 50 scenes", partial(invented, scenes=50, kinds=())),
    "builtin": ("Built-in lexicon, no training", builtin),
    "describe": ("Descriptions, 2 to 10 blocks", describe),
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument(
        "--looks", nargs="+", choices=("default", "random"), default=("default", "random")
    )
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--errors", action="store_true", help="list what went wrong in each run")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")

    seeds = range(options.first_seed, options.first_seed + options.seeds)
    runs = [(kind, seed) for kind in options.looks for seed in seeds]
    looks = [Look.random(np.random.default_rng(s)) if k == "random" else Look() for k, s in runs]
    for title, part in (PARTS[name] for name in options.parts or PARTS):
        results = Parallel(n_jobs=options.jobs)(
            delayed(part)(seed, look) for (_, seed), look in zip(runs, looks, strict=True)
        )
        table = defaultdict(lambda: defaultdict(list))
        for (kind, _), (figures, _) in zip(runs, results, strict=True):
            for name, value in figures.items():
                table[name][kind].append(value)
        print(f"\n{title} (simulated; mean and range of {options.seeds} seeds)")
        print(" " * 40 + "".join(f"{kind + ' look':>26}" for kind in options.looks))
        for name, columns in table.items():
            cells = (f"{np.mean(v):.1f} ({min(v):.1f} to {max(v):.1f})" for v in columns.values())
            print(f"{name:40}" + "".join(f"{cell:>26}" for cell in cells), flush=True)
        for (kind, seed), (_, notes) in zip(runs, results, strict=True):
            for note in notes if options.errors else ():
                print(f"  {kind} look, seed {seed}: {note}")


if __name__ == "__main__":
    main()
