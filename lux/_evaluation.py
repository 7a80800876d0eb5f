"""The paper's measures of how well a model predicts what people said."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from lux._baselines import GaussianModel, HistogramModel
from lux._colors import SPANS
from lux._errors import InputError
from lux._loading import PathLike, as_model, read_responses
from lux._model import ColorModel
from lux._responses import Responses

_BLOCK = 512  # responses scored at a time
_DENSITY_GRID = (36, 10, 10)  # for P(colour), which only the Gaussian model has of its own


@dataclass(frozen=True)
class Scores:
    """Accuracies are shares from 0 to 1, and negative log likelihoods are in bits."""

    n: int  # responses scored
    unknown: int  # responses left out, because the model lacks their label
    top1: float
    top5: float
    top10: float
    joint_bits: float  # of label and colour, per degree × percent × percent
    label_bits: float  # of the label, given the colour
    aic: float
    perplexity: float
    parameters: int


# McMahan and Stone 2015, on the survey's test split.
PUBLISHED = {
    "LUX": Scores(544_764, 0, 0.3955, 0.6980, 0.8046, 1.13e7, 2.05e6, 4.13e6, 13.61, 15_751),
    "HM": Scores(544_764, 0, 0.3940, 0.7189, 0.8253, 1.13e7, 2.09e6, 4.82e6, 14.41, 315_669),
    "GM": Scores(544_764, 0, 0.3905, 0.6925, 0.7999, 1.34e7, 2.08e6, 4.17e6, 14.14, 5_803),
}

Namer = ColorModel | HistogramModel | GaussianModel


def evaluate(
    models: Mapping[str, ColorModel | PathLike],
    data: PathLike,
    *,
    split: str = "test",
    train: PathLike | None = None,
    encoding: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> dict[str, Scores]:
    """Score each model on a CSV file, or on one split of a folder.

    Given `train`, the histogram and Gaussian baselines are fitted to it and scored as HM and GM.
    """
    if not isinstance(models, Mapping):
        raise InputError('models must give each model a name, such as {"mine": model}')
    namers: dict[str, Namer] = {name: as_model(model) for name, model in models.items()}
    responses = read_responses(data, split, encoding)
    if train is not None:
        training = read_responses(train, "train", encoding)
        namers |= {"HM": HistogramModel(training), "GM": GaussianModel(training)}
    scores = {}
    for name, namer in namers.items():
        if set(namer.labels).isdisjoint(responses.labels):
            raise InputError(f"{data}: has no label that the model {name} has")
        scores[name] = score(namer, responses)
        if progress:
            progress(len(scores), len(namers))
    return scores


def score(namer: Namer, responses: Responses) -> Scores:
    """A tie for a place counts against the model."""
    known = responses.with_labels(namer.labels)
    ranks, bits, own_joint = np.empty(len(known)), 0.0, 0.0
    for start in range(0, len(known), _BLOCK):
        rgb, said = known.rgb[start : start + _BLOCK], known.said[start : start + _BLOCK, None]
        posterior = namer.posterior(rgb)
        given = np.take_along_axis(posterior, said, axis=1)
        ranks[start : start + _BLOCK] = (posterior >= given).sum(axis=1)
        bits -= float(np.log2(given, dtype=float).sum())
        if isinstance(namer, GaussianModel):
            own_joint -= np.take_along_axis(namer.log_joint(rgb), said, axis=1).sum() / np.log(2)
    top1, top5, top10 = (float((ranks <= places).mean()) for places in (1, 5, 10))
    return Scores(
        n=len(known),
        unknown=len(responses) - len(known),
        top1=top1,
        top5=top5,
        top10=top10,
        joint_bits=float(own_joint) or bits + _color_bits(known),
        label_bits=bits,
        aic=2 * (bits + namer.parameter_count),
        perplexity=2 ** (bits / len(known)),
        parameters=namer.parameter_count,
    )


def _color_bits(responses: Responses) -> float:
    """−log₂ of the colours' density under their own histogram."""
    cells = responses.cells(_DENSITY_GRID)
    volume = np.prod(SPANS) / np.prod(_DENSITY_GRID)
    return float(-np.log2(np.bincount(cells)[cells] / (len(cells) * volume)).sum())
