"""Fitting a colour model to a file of responses."""

from collections.abc import Callable
from itertools import compress

from lux._bayesian import fit_bayesian
from lux._errors import InputError
from lux._joint import fit_jointly
from lux._loading import SHIPPED, PathLike, read_responses
from lux._model import ColorModel
from lux._training import train_network

_MOST_LABELS = 3000  # the look-up tables grow with the square of this: about 300 MB
_BOXES_SHARE = 20  # percent of the time for "best" that goes to its boxes


def fit(
    data: PathLike,
    method: str = "lux",
    *,
    min_count: int = 1,
    seed: int = 0,
    jobs: int = 1,
    encoding: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> ColorModel:
    """Fit labels in any language to the colours that they were said of.

    `data` is a CSV file of label,r,g,b or label,hex, or a folder as in `grounding lux fit`.
    `method` names the shipped model whose method to use. Labels said fewer than `min_count`
    times are left out. The file's `encoding` is detected unless given.
    `progress` is called with (done, total).
    """
    if method not in SHIPPED:
        raise InputError(f"{method!r} is not a method; choose from {', '.join(SHIPPED)}")
    responses = read_responses(data, "train", encoding)
    labels = tuple(sorted(compress(responses.labels, responses.counts >= min_count)))
    if not labels:
        raise InputError(f"{data}: no label is said {min_count} times")
    if len(labels) > _MOST_LABELS:
        raise InputError(
            f"{data}: has {len(labels):,} labels, and the limit is {_MOST_LABELS:,}; "
            "leave out the rare ones with --min-count"
        )
    responses = responses.with_labels(labels)

    def between(start: int, end: int) -> Callable[[int, int], None]:
        report = progress or (lambda done, total: None)
        return lambda done, total: report(start + (end - start) * done // total, 100)

    if method == "paper":
        return ColorModel(fit_bayesian(responses, between(0, 100), seed=seed, jobs=jobs))
    if method == "lux":
        return ColorModel(fit_jointly(responses, between(0, 100)))
    boxed = fit_jointly(responses, between(0, _BOXES_SHARE))
    return ColorModel(train_network(responses, boxed, between(_BOXES_SHARE, 100), seed=seed))
