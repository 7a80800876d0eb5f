"""Composed meanings beside the head word alone, for 50 labels left out of a new fit."""

import numpy as np

import lux
from benchmarks._corpora import DATA
from lux._joint import fit_jointly
from lux._loading import read_responses
from lux._vocabulary import Vocabulary

LEFT_OUT = 50
FLOOR = 1e-3  # of applicability, so that a stray response decides nothing


def leave_out(labels: tuple[str, ...], rng: np.random.Generator) -> list[str]:
    """Random labels of several words that the other labels can still express."""
    chosen: list[str] = []
    for label in map(str, rng.permutation([k for k in labels if " " in k or "-" in k])):
        rest = Vocabulary([k for k in labels if k != label and k not in chosen])
        if all((phrase := rest.parse(k)) and phrase.steps for k in [*chosen, label]):
            chosen.append(label)
        if len(chosen) == LEFT_OUT:
            break
    return chosen


def fit_of(model: lux.ColorModel, description: str, own: np.ndarray, shown: np.ndarray):
    """Bits gained about each colour by hearing the description; and the area under the ROC."""
    true, background = (model.applicability(description, rgb) for rgb in (own, shown))
    bits = np.log2(true + FLOOR).mean() - np.log2(background.mean() + FLOOR)
    ranks = [np.searchsorted(np.sort(background), true, side) for side in ("left", "right")]
    return bits, np.mean(ranks) / len(background)


def main() -> None:
    rng = np.random.default_rng(0)
    train, test = (read_responses(DATA / "munroe", split) for split in ("train", "test"))
    left_out = leave_out(train.labels, rng)
    kept = train.with_labels(tuple(label for label in train.labels if label not in left_out))
    model = lux.ColorModel(fit_jointly(kept, lambda done, total: None))
    shown = rng.choice(test.rgb, 10_000)

    fits = {"head word alone": [], "composed": [], "fitted to its own responses": []}
    for label in left_out:
        own = test.with_labels((label,)).rgb
        head = model.labels[model._phrase(label).head]
        meanings = [(model, head), (model, label), (lux.load(), label)]
        for scores, meaning in zip(fits.values(), meanings, strict=True):
            scores.append(fit_of(*meaning, own, shown))
    print(f"Left out: {', '.join(left_out)}")
    heads = np.array(fits["head word alone"])[:, 0]
    for name, scores in fits.items():
        bits, area = np.transpose(scores)
        print(
            f"{name:28} {bits.mean():.2f} bits a response, ROC area {area.mean():.3f}, "
            f"better than the head for {(bits > heads).sum()} of {len(heads)}"
        )


if __name__ == "__main__":
    main()
