"""The evaluation as one self-contained HTML page."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from grounding._example import Example
from grounding.charts import field_picture
from grounding.evaluation._breakdowns import breakdowns
from grounding.evaluation._charts import calibration_chart, curve_chart
from grounding.evaluation._corpus import Corpus
from grounding.evaluation._evaluation import Evaluation, Rival
from grounding.evaluation._outcomes import ERROR_KINDS, Outcome, Progress, is_unheard, ranked
from grounding.evaluation._pages import write_page
from grounding.evaluation._pictures import Ring, data_uri, scene_picture
from grounding.evaluation._sheet import Marks
from grounding.evaluation._statistics import calibration, compare, summarize
from sensors import GROUPS, Scene

if TYPE_CHECKING:
    from grounding.lexicon import Lexicon

# Limits that keep the page to a few megabytes. The page says what they left out.
MOST_FIELDS = 120
MOST_UNASSOCIATED_WORDS = 200
OPEN_WORDS = 24  # rows and fields on show; the rest are a click away
CARDS = 12  # of each kind of error
RIGHT_CARDS = 6
WRONG_OK = "wrong ok"
SAMPLE_SCENES, SAMPLE_UTTERANCES = 3, 4
SIGNIFICANT = 0.05  # the learner's false discovery rate


@dataclass(frozen=True, slots=True)
class _Gallery:
    kind: str | None  # of error; None for right answers
    total: int
    cards: list[tuple[Outcome, str]]


@dataclass(frozen=True, slots=True)
class _Field:
    word: str
    group: str | None
    picture: str
    clips: list[str]


def write_report(
    path: Path,
    evaluation: Evaluation,
    *,
    marks: Marks | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> None:
    """Run the baselines and the learning curve, draw the pictures, and write the page."""
    outcomes, seed, corpus = evaluation.outcomes, evaluation.training.seed, evaluation.corpus
    curves = evaluation.curves(jobs, progress)
    single = ranked(outcomes)
    unknown = Counter(word for each in single if not each.correct for word in set(each.unknown))
    write_page(
        path,
        "report.html",
        title=corpus.title,
        corpus=corpus,
        evaluation=evaluation,
        summary=evaluation.summary,
        scenes=len({example.scene_id for example in corpus.examples}),
        speakers=len({example.speaker for example in corpus.examples} - {None}),
        samples=_samples(corpus, seed),
        rivals=[_against(evaluation, rival) for rival in evaluation.rivals(jobs)],
        curve=data_uri(curve_chart(curves), "image/svg+xml") if curves else None,
        calibration=(
            data_uri(calibration_chart(calibration(outcomes)), "image/svg+xml") if single else None
        ),
        breakdowns=breakdowns(outcomes, evaluation.by, others=True, seed=seed),
        galleries=[
            _gallery(corpus, [each for each in single if each.error == kind], kind, seed)
            for kind in (None, *ERROR_KINDS)
        ],
        wrong_ok=_gallery(corpus, [each for each in outcomes if each.wrong_ok], WRONG_OK, seed),
        unknown=sorted(unknown.items(), key=lambda item: (-item[1], item[0]))[:40],
        marks=marks,
        **_words(evaluation.lexicon, corpus),
    )


def _samples(corpus: Corpus, seed: int) -> list[tuple[list[Example], str]]:
    """A few scenes with their talk, drawn from those with several objects and utterances."""
    by_scene = defaultdict(list)
    for example in corpus.examples:
        by_scene[example.scene_id].append(example)
    talks = [examples[:SAMPLE_UTTERANCES] for examples in by_scene.values()]
    talks = [talks[i] for i in np.random.default_rng(seed).permutation(len(talks))]
    talks.sort(key=lambda talk: (len(talk[0].scene.objects) < 2, -len(talk)))
    return [
        (talk, data_uri(scene_picture(corpus, talk[0]), "image/jpeg"))
        for talk in talks[:SAMPLE_SCENES]
    ]


def _against(evaluation: Evaluation, rival: Rival) -> dict[str, Any]:
    seed = evaluation.training.seed
    return {
        "name": rival.name,
        "note": rival.note,
        "summary": summarize(rival.outcomes, seed=seed),
        "test": compare(evaluation.outcomes, rival.outcomes, seed=seed),
    }


def scenes_of(corpus: Corpus) -> list[Scene]:
    return list({example.scene_id: example.scene for example in corpus.examples}.values())


def grounded_words(lexicon: Lexicon, corpus: Corpus) -> list[str]:
    """This corpus's words that have a field, the most used first."""
    uses = _uses(lexicon, corpus)
    candidates = [word for word, _ in uses.most_common()]
    if any(map(is_unheard, corpus.examples)):
        words = sorted(lexicon.words.values(), key=lambda w: (-uses[w.word], -w.count, w.word))
        candidates = list(dict.fromkeys([*(each.word for each in words), *candidates]))
    return [word for word in candidates if lexicon.group_of(word)]


def _uses(lexicon: Lexicon, corpus: Corpus) -> Counter[str]:
    uses: Counter[str] = Counter()
    for text, count in Counter(example.text for example in corpus.examples).items():
        uses.update(dict.fromkeys(lexicon.units(text), count))
    return uses


def _words(lexicon: Lexicon, corpus: Corpus) -> dict[str, Any]:
    """The words × groups table and the fields, of this corpus's words, the most used first."""
    uses = _uses(lexicon, corpus)
    spoken = any(map(is_unheard, corpus.examples))  # which words a clip holds is not known here
    words = [each for each in lexicon.words.values() if spoken or uses[each.word]]
    words.sort(key=lambda w: (-uses[w.word], -w.count, w.word))
    others = [each for each in words if not each.group]
    tested = dict.fromkeys(group for each in words for group in each.p)

    grounded, scenes = grounded_words(lexicon, corpus), scenes_of(corpus)
    fields = [
        _Field(word, lexicon.group_of(word), data_uri(picture, "image/png"), _clips(lexicon, word))
        for word in grounded[:MOST_FIELDS]
        if (picture := field_picture(lexicon, word, scenes))
    ]
    return {
        "groups": [group for group in {**GROUPS, **tested} if group in tested],
        "associated": _open_and_rest([each for each in words if each.group]),
        "unassociated": others[:MOST_UNASSOCIATED_WORDS],
        "unassociated_total": len(others),
        "sounds": {w.word: _clips(lexicon, w.word)[:1] for w in others[:MOST_UNASSOCIATED_WORDS]},
        "unsaid": len(lexicon.words) - len(words),
        "significant": SIGNIFICANT,
        "fields": _open_and_rest(fields),
        "fields_left_out": len(grounded) - len(fields),
    }


def _open_and_rest(words: Sequence[Any]) -> list[list[Any]]:
    """The first words and the others, each in order of group."""
    parts = words[:OPEN_WORDS], words[OPEN_WORDS:]
    return [sorted(part, key=lambda each: each.group) for part in parts]


def _clips(lexicon: Lexicon, word: str) -> list[str]:
    if lexicon.sounds is None:
        return []
    from grounding.speech import clips

    return [data_uri(clip, "audio/wav") for clip in clips(lexicon, word)]


def _gallery(corpus: Corpus, members: Sequence[Outcome], kind: str | None, seed: int) -> _Gallery:
    """A random sample, so that the gallery flatters nobody."""
    rings = _instruction_rings if kind == WRONG_OK else _rings
    drawn = np.random.default_rng(seed).permutation(len(members))[: CARDS if kind else RIGHT_CARDS]
    cards = [
        (
            each,
            data_uri(scene_picture(corpus, each.example, rings(each), close=True), "image/jpeg"),
        )
        for each in (members[i] for i in sorted(drawn))
    ]
    return _Gallery(kind, len(members), cards)


def _instruction_rings(outcome: Outcome) -> list[Ring]:
    meant, chosen = set(outcome.meant), set(outcome.referents)
    labelled = {"correct": meant & chosen, "chosen": chosen - meant, "meant": meant - chosen}
    rings = [Ring(label, index) for label in labelled for index in sorted(labelled[label])]
    places = {"meant place": outcome.example.destination, "chosen place": outcome.destination}
    return rings + [Ring(label, point) for label, point in places.items() if point]


def _rings(outcome: Outcome) -> list[Ring]:
    example, said = outcome.example, outcome.example.utterance
    rings = []
    if outcome.correct and outcome.chosen is not None:
        return [Ring("correct", outcome.chosen)]
    for label, index, pointed in (
        ("landmark", example.landmark, said and said.landmark),
        ("chosen", outcome.chosen, None),
        ("meant", example.target, said and said.target),
    ):
        if index is not None:
            rings.append(Ring(label, index))
        elif pointed and pointed.point:
            rings.append(Ring(label, pointed.point))
    return rings
