"""One evaluation: the answers, how they were obtained, and what they are set against."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from grounding._errors import InputError
from grounding.evaluation._baseline import WordsAsClassifiers
from grounding.evaluation._breakdowns import breakdowns
from grounding.evaluation._corpus import Corpus, Training
from grounding.evaluation._folds import (
    CURVE_SHARES,
    CurvePoint,
    Folds,
    cross_validate,
    learning_curve,
    make_folds,
)
from grounding.evaluation._outcomes import (
    Outcome,
    Progress,
    Statement,
    Unheard,
    is_marked,
    is_unheard,
    ranked,
    score,
)
from grounding.evaluation._paper_measures import PaperMeasures, paper_measures
from grounding.evaluation._rows import rows_of
from grounding.evaluation._statistics import Comparison, Summary, compare, summarize

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon

SPARE_FOLDS = 3  # for the learning curve, and for the baseline beside a fixed lexicon
BUILT_IN = "Built-in lexicon, no training"
BASELINE = "Words-as-classifiers"


@dataclass(frozen=True, slots=True)
class Rival:
    """Other answers to the same utterances."""

    name: str
    outcomes: list[Outcome]
    note: str = ""


@dataclass
class Evaluation:
    """The answers of `fixed`, of lexicons learned for `folds`, or else of a live session.

    What is costly is lazy.
    """

    corpus: Corpus
    name: str
    outcomes: list[Outcome]
    training: Training
    fixed: Lexicon | None = None
    folds: Folds | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    by: Sequence[str] = ()  # keys to break the accuracy down by
    rival: Rival | None = None
    # The report and the charts share these.
    _baselines: list[Rival] | None = field(default=None, init=False)
    _curves: dict[str, list[CurvePoint]] | None = field(default=None, init=False)

    def __repr__(self) -> str:
        return f"<Evaluation of {self.corpus.title}: {self.name}, {len(self.outcomes)} requests>"

    @cached_property
    def summary(self) -> Summary:
        return summarize(self.outcomes, seed=self.training.seed)

    @cached_property
    def lexicon(self) -> Lexicon:
        """The fixed lexicon, or else one learned from every utterance, for showing its words."""
        return self.training(self.corpus.examples) if self.fixed is None else self.fixed

    @cached_property
    def measures(self) -> PaperMeasures | None:
        return paper_measures(self.lexicon, self.corpus) if self.corpus.truth else None

    @property
    def comparison(self) -> Comparison | None:
        if self.rival is None or not self.summary.n:
            return None
        return compare(self.outcomes, self.rival.outcomes, seed=self.training.seed)

    @property
    def left_out(self) -> dict[str, int]:
        """How many utterances were not scored, by the reason."""
        examples, clips = self.corpus.examples, self.corpus.clips_left_out
        said = [each for each in examples if each.text or each.audio]
        requests = [each for each in said if not isinstance(each, Statement)]
        return {
            "statements": len(said) - len(requests),
            "no_target": sum(not is_marked(each) for each in requests),
            "no_text": clips,
        }

    @property
    def provenance(self) -> dict[str, Any]:
        learning = {"targets": self.training.targets, "from_scratch": self.training.from_scratch}
        return {
            "version": version("lux-grounding"),
            "seed": self.training.seed,
            "settings": self.settings | (learning if self.folds else {}),
            "data_hash": self.corpus.fingerprint,
            "simulated": self.corpus.simulated,
            "folds_by": self.folds.by if self.folds else None,
            "folds": [list(fold) for fold in self.folds.members] if self.folds else [],
            "note": self.folds.note if self.folds else None,
        }

    def set_against(self, name: str, lexicon: Lexicon) -> None:
        """Put the same utterances to a second lexicon, for a paired test."""
        self.rival = Rival(name, score(lexicon, self.corpus.examples, self._asked))

    def rivals(self, jobs: int = 1) -> list[Rival]:
        """The second lexicon, if there is one, and the baselines."""
        if self._baselines is None:
            self._baselines = self.baselines(jobs)
        first = [self.rival] if self.rival and self.summary.n else []
        return first + [r for r in self._baselines if r.name not in {each.name for each in first}]

    def baselines(self, jobs: int = 1) -> list[Rival]:
        """Words-as-classifiers, and the built-in lexicon. Neither can hear untranscribed sound."""
        from grounding.lexicon import Lexicon

        examples = self.corpus.examples
        if not self.summary.n or any(map(is_unheard, examples)):
            return []
        rivals = []
        if folds := self._learning_folds:
            where = "the same folds" if self.folds else f"{len(folds.members)} folds of scenes"
            outcomes = cross_validate(examples, folds, WordsAsClassifiers.fit, jobs)
            rivals.append(Rival(BASELINE, outcomes, f"trained with targets, on {where}"))
        if self.name != BUILT_IN and self.training.language.lower().startswith("en"):
            rivals.append(Rival(BUILT_IN, score(Lexicon.builtin(), examples, self._asked)))
        return rivals

    def curves(
        self, jobs: int = 1, progress: Progress | None = None
    ) -> dict[str, list[CurvePoint]]:
        """Held-out accuracy against the amount learned from, for the learner and the baseline."""
        if self._curves is None:
            self._curves = self._learn_curves(jobs, progress)
        return self._curves

    def _learn_curves(self, jobs: int, progress: Progress | None) -> dict[str, list[CurvePoint]]:
        examples, folds, seed = self.corpus.examples, self._learning_folds, self.training.seed
        spoken = any(map(is_unheard, examples))
        if not self.summary.n or folds is None or (spoken and not self.folds):
            return {}
        # The early points hold out several folds at a time, which saves most of the learning.
        early = partial(learning_curve, examples, folds.merged(SPARE_FOLDS), seed=seed, jobs=jobs)
        whole = partial(learning_curve, examples, folds, shares=[1], jobs=jobs)
        own = []
        for shares in [[share] for share in CURVE_SHARES] if spoken else [CURVE_SHARES]:
            with suppress(InputError):  # in a few clips, no sound may recur
                own += early(self.training, shares, progress=progress)
        if self.folds:
            held_out = folds.held_out(examples)
            sizes = [len(examples) - len(held_out[k]) for k in {o.fold or 0 for o in self.outcomes}]
            own.append(CurvePoint(sum(sizes) / len(sizes), self.outcomes))
        else:
            own += whole(self.training, progress=progress)
        curves = {"Learned lexicon": own}
        if not spoken:
            curves[BASELINE] = early(WordsAsClassifiers.fit) + whole(WordsAsClassifiers.fit)
        return curves

    def rows(self) -> list[dict[str, Any]]:
        """A flat row for each scored utterance, as `pandas.DataFrame` takes them."""
        return rows_of(self.outcomes, self.rival.outcomes if self.rival else None)

    def to_dict(self) -> dict[str, Any]:
        result = self.summary.to_dict() | {"left_out": self.left_out}
        if self.measures:
            measures = asdict(self.measures)
            result |= {"content_words": measures.pop("words"), **measures}
        if self.rival and (comparison := self.comparison):
            result["comparison"] = {"other": self.rival.name, **asdict(comparison)}
        if self.by:
            result["by"] = {
                each.key: {label: summary.to_dict() for label, summary in each.rows.items()}
                for each in breakdowns(self.outcomes, self.by, seed=self.training.seed)
            }
        return result | {"provenance": self.provenance}

    @property
    def _asked(self) -> list[int]:
        return [outcome.index for outcome in self.outcomes]

    @cached_property
    def _learning_folds(self) -> Folds | None:
        scenes = len({outcome.example.scene_id for outcome in ranked(self.outcomes)})
        if self.folds or scenes < 2:
            return self.folds
        return make_folds(self.corpus.examples, min(SPARE_FOLDS, scenes), self.training.seed)


def evaluate_lexicon(
    corpus: Corpus,
    lexicon: Lexicon,
    name: str,
    training: Training,
    progress: Progress | None = None,
) -> Evaluation:
    """Score a fixed lexicon. `training` serves the report's learning curve."""
    corpus = corpus.audible_to(lexicon)
    outcomes = score(lexicon, corpus.examples, progress=progress)
    return Evaluation(corpus, name, outcomes, training, fixed=lexicon)


def evaluate_learning(
    corpus: Corpus, by: str, training: Training, jobs: int = 1, progress: Progress | None = None
) -> Evaluation:
    """Learn anew for each fold, and score the utterances that it holds out."""
    folds = make_folds(corpus.examples, by, training.seed)
    try:
        outcomes = cross_validate(corpus.examples, folds, training, jobs, progress)
    except Unheard:  # too few clips to discover words in
        if not corpus.has_text:
            raise
        corpus = corpus.without_clips()
        outcomes = cross_validate(corpus.examples, folds, training, jobs, progress)
    return Evaluation(corpus, f"Learned, held out by {folds.by}", outcomes, training, folds=folds)
