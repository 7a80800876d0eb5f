"""Each chart of the report as a file of its own."""

import re
from collections.abc import Iterator
from itertools import count

from grounding.charts import Kind, field_picture
from grounding.evaluation._breakdowns import breakdowns
from grounding.evaluation._charts import COLUMN, bar_chart, calibration_chart, curve_chart
from grounding.evaluation._evaluation import Evaluation
from grounding.evaluation._outcomes import Progress
from grounding.evaluation._report import MOST_FIELDS, grounded_words, scenes_of
from grounding.evaluation._statistics import calibration, summarize

_LONGEST_NAME = 50  # characters, which is within any disk's limit in bytes


def charts(
    evaluation: Evaluation, kind: Kind, jobs: int = 1, progress: Progress | None = None
) -> dict[str, bytes]:
    """The charts by file name. A word or key in a name keeps only its letters and digits."""
    files: dict[str, bytes] = {}
    for title, content in _drawn(evaluation, kind, jobs, progress):
        stem = re.sub(r"\W+", "-", title.casefold())[:_LONGEST_NAME]
        names = (f"{stem}{f'-{n}' * (n > 1)}.{kind}" for n in count(1))
        files[next(name for name in names if name not in files)] = content
    return files


def _drawn(
    evaluation: Evaluation, kind: Kind, jobs: int, progress: Progress | None
) -> Iterator[tuple[str, bytes]]:
    own, outcomes, seed = evaluation.summary, evaluation.outcomes, evaluation.training.seed
    if own.n:
        rivals = {r.name: summarize(r.outcomes, seed=seed) for r in evaluation.rivals(jobs)}
        bars = {
            "People": (own.human_accuracy, None),
            evaluation.name: (own.accuracy, own.interval),
            **{name: (each.accuracy, each.interval) for name, each in rivals.items()},
            "Chance": (own.chance, None),
        }
        yield "accuracy", bar_chart(bars, "accuracy", kind)
        yield "calibration", calibration_chart(calibration(outcomes), kind, COLUMN)
    if curves := evaluation.curves(jobs, progress):
        yield "learning curve", curve_chart(curves, kind, COLUMN)
    if own.requests:
        bars = {
            "Right objects": (own.set_accuracy, None),
            "Right objects and place": (own.destination_accuracy, None),
            "Carried out": (own.carried_out, own.carried_out_interval),
            "Wrong ok": (own.wrong_ok, own.wrong_ok_interval),
        }
        yield "instructions", bar_chart(bars, "share of requests", kind)
    for each in breakdowns(outcomes, evaluation.by, others=True, seed=seed) if own.n else ():
        bars = {label: (row.accuracy, row.interval) for label, row in each.rows.items()}
        yield f"by {each.key}", bar_chart(bars, "accuracy", kind)
    lexicon, scenes = evaluation.lexicon, scenes_of(evaluation.corpus)
    for word in grounded_words(lexicon, evaluation.corpus)[:MOST_FIELDS]:
        if picture := field_picture(lexicon, word, scenes, kind):
            yield f"field {word}", picture
