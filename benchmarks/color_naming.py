"""The colour models beside the paper's baselines and its authors' own parameters."""

import numpy as np

import lux
from benchmarks._corpora import DATA
from lux._evaluation import PUBLISHED
from lux._loading import read_responses

SURVEY = DATA / "munroe"


def truthfulness(model: lux.ColorModel, responses) -> float:
    """The mean applicability of what people said."""
    true = [
        model.applicability(label, responses.rgb[responses.said == index][::4])
        for index, label in enumerate(responses.labels)
    ]
    return float(np.concatenate(true).mean())


def main() -> None:
    models = {name: lux.load(name) for name in ("paper", "lux", "best")}
    models["authors' parameters"] = lux.load(SURVEY / "authors-lux.json")
    rows = lux.evaluate(models, SURVEY, train=SURVEY)
    rows |= {f"{name}, published": scores for name, scores in PUBLISHED.items()}
    responses = read_responses(SURVEY, "test")
    print(
        f"{'model':22} top 1  top 5  top 10  -LL joint  -LL labels       AIC"
        "  perplexity  parameters  true"
    )
    for name, s in rows.items():
        true = f"{truthfulness(models[name], responses):6.2f}" if name in models else ""
        print(
            f"{name:22}{100 * s.top1:6.2f}{100 * s.top5:7.2f}{100 * s.top10:8.2f}"
            f"{s.joint_bits:11.2e}{s.label_bits:12.2e}{s.aic:10.2e}{s.perplexity:12.2f}"
            f"{s.parameters:12,}{true}"
        )
    unconverged = models["paper"].unconverged
    print(f"Not converged in the paper's fit ({len(unconverged)}): {', '.join(unconverged)}")


if __name__ == "__main__":
    main()
