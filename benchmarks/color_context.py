"""Describing a colour among others, and adapting to a speaker, on Colors in Context."""

import json
from collections import defaultdict

import numpy as np

import lux
from benchmarks._corpora import DATA

TRIALS = 3000


def trials():
    """(speaker, text, the target's colour, the two other colours), in the order they were said."""
    folder = DATA / "colors-in-context" / "dev"
    scenes, utterances = (
        [json.loads(line) for line in (folder / name).read_text(encoding="utf-8").splitlines()]
        for name in ("scenes.jsonl", "utterances.jsonl")
    )
    patches = {s["id"]: {o["id"]: o["rgb"] for o in s["objects"]} for s in scenes}
    for utterance in utterances:
        others = dict(patches[utterance["scene"]])
        target = others.pop(utterance["target"]["object"])
        yield utterance["speaker"], utterance["text"], target, list(others.values())


def credit(listener: lux.ColorModel, text: str, target, others) -> float:
    """1 if the description is truest of the target; shared if it is as true of others."""
    true = listener.applicability(text, [target, *others])
    return float(true[0] == true.max()) / (true == true.max()).sum()


def main() -> None:
    model, rounds = lux.load(), list(trials())
    listener = lux.load(DATA / "munroe" / "authors-lux.json")
    for name, in_view in (("its likeliest name", 0), ("describe, given the others", 2)):
        picked = [
            credit(listener, model.describe(target, others[:in_view]), target, others)
            for _, _, target, others in rounds[:: len(rounds) // TRIALS]
        ]
        print(f"A simulated listener finds the target by {name}: {np.mean(picked):.1%}")

    adapted = defaultdict(lux.load)
    repeated, said = [], set()
    for speaker, text, target, others in rounds:
        if not model.knows(text):
            continue
        if (speaker, text) in said:
            repeated.append(
                [
                    (
                        m.applicability(text, target),
                        m.applicability(text, others).mean(),
                        credit(m, text, target, others),
                    )
                    for m in (model, adapted[speaker])
                ]
            )
        said.add((speaker, text))
        adapted[speaker] = adapted[speaker].heard(text, target)
    print(f"{len(repeated):,} descriptions that the same speaker had used before:")
    for name, row in zip(("shipped", "after heard"), np.mean(repeated, axis=0), strict=True):
        print(
            f"  {name}: true of the target {row[0]:.2f}, of the others {row[1]:.2f}; "
            f"target first {row[2]:.1%}"
        )


if __name__ == "__main__":
    main()
