from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from grounding import InputError
from grounding._example import Example
from grounding.evaluation import WordsAsClassifiers, cross_validate, make_folds, score, summarize
from grounding.evaluation._baseline import lasso_logistic
from grounding.evaluation._breakdowns import breakdowns
from grounding.evaluation._folds import learning_curve
from grounding.recording import Recording, Utterance
from sensors import Scene, SceneObject

PAINTS = {"red": (220, 30, 30), "green": (30, 180, 30), "blue": (30, 30, 220)}
SCENE = Scene(tuple(SceneObject(id=name, rgb=rgb) for name, rgb in PAINTS.items()))


class Literal:
    """Ranks first the objects whose id is in the text, among those that a request left open."""

    def resolve(self, scene, text, *, listener="beside", narrowing=None, after=None):
        open_ = narrowing.fitting if narrowing else [thing.id for thing in scene.objects]
        fitting = [name for name in open_ if name in text.split()]
        return SimpleNamespace(
            fitting=fitting,
            ranking=[SimpleNamespace(id=name, probability=1 / len(fitting)) for name in fitting],
            status="ok" if len(fitting) == 1 else "ambiguous",
            unknown=[word for word in text.split() if word not in PAINTS],
            reading="",
        )


def said(text, target=None, scene="s", speaker=None, missed=False, **keys):
    pointed = {"point": (0, 0)} if missed or target else None
    utterance = Utterance(scene=scene, text=text, speaker=speaker, target=pointed, **keys)
    index = list(PAINTS).index(target) if target else None
    return Example(scene, SCENE, text, index, speaker=speaker, utterance=utterance)


def test_a_missed_target_counts_as_wrong_and_no_target_does_not_count():
    examples = [said("red", "red"), said("red", missed=True), said("red")]
    summary = summarize(score(Literal(), examples))
    assert (summary.n, summary.accuracy) == (2, 0.5)


def test_errors_are_split_by_their_first_cause():
    examples = [said("zib", missed=True), said("red zib", "blue"), said("red", "blue")]
    errors = [outcome.error for outcome in score(Literal(), examples)]
    assert errors == ["perception", "unknown word", "wrong choice"]


def test_a_reply_narrows_its_request_even_if_that_is_not_scored():
    examples = [
        said("green blue", id="q"),
        said("red green blue", id="r", reply_to="q"),
        said("red blue", "blue", reply_to="r"),
        said("red blue", "blue"),
    ]
    assert [outcome.correct for outcome in score(Literal(), examples)] == [True, False]


@pytest.mark.parametrize(("by", "count"), [("speaker", 4), ("scene", 10), ("3", 3)])
def test_no_fold_is_scored_by_what_learned_from_it(by, count):
    examples = [said("red", "red", f"s{i % 15}", f"p{i % 4}") for i in range(60)]
    trained = []
    folds = make_folds(examples, by)
    outcomes = cross_validate(examples, folds, lambda part: trained.append(part) or Literal())
    member = (lambda e: e.speaker) if by == "speaker" else (lambda e: e.scene_id)
    assert len(trained) == len(folds.members) == count
    assert [outcome.index for outcome in outcomes] == list(range(60))
    for fold, training in enumerate(trained):
        tested = [outcome.example for outcome in outcomes if outcome.fold == fold]
        assert len(training) + len(tested) == 60
        assert not set(map(member, training)) & set(map(member, tested))
    assert folds.note == ("15 scenes dealt into 10 folds" if by == "scene" else None)


@pytest.mark.parametrize(
    ("by", "cause"),
    [
        ("speaker", "names its speaker"),
        ("1", "from 2 up"),
        ("3", "at least 3"),
        ("day", "expected"),
    ],
)
def test_impossible_folds_are_refused(by, cause):
    with pytest.raises(InputError, match=cause):
        make_folds([said("red", "red", "a"), said("red", "red", "b")], by)


def test_the_learning_curve_learns_from_growing_shares_and_scores_the_same_utterances():
    examples = [said("red", "red", f"s{i}") for i in range(32)]
    points = learning_curve(examples, make_folds(examples, 2), lambda part: Literal(), (0.25, 1))
    assert [(point.utterances, len(point.outcomes)) for point in points] == [(4, 32), (16, 32)]


def test_merged_folds_keep_every_speaker_whole():
    examples = [said("red", "red", f"s{i}", f"p{i % 4}") for i in range(8)]
    folds = make_folds(examples, "speaker")
    assert folds.merged(3).members == (("p0", "p3"), ("p1",), ("p2",))
    assert folds.merged(9) == folds


def test_any_key_breaks_the_accuracy_down_and_many_numbers_fall_into_quarters():
    examples = [
        said("red", "red" if i < 10 else "blue", latency=i, room="ab"[i < 10]) for i in range(40)
    ]
    outcomes = score(Literal(), examples)
    room, latency = (
        {label: row.accuracy for label, row in each.rows.items()}
        for each in breakdowns(outcomes, ["room", "latency"])
    )
    assert room == {"a": 0, "b": 1}
    assert latency == {"0 to 9": 1, "10 to 19": 0, "20 to 29": 0, "30 to 39": 0}
    with pytest.raises(InputError, match="latency, room"):
        breakdowns(outcomes, ["rooms"])


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::UserWarning")
def test_the_baselines_regression_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(600, 6))
    y = x @ [2, -1, 0.5, 0, 0, 0] - 2 + rng.logistic(size=600) > 0
    peer = LogisticRegression(penalty="l1", l1_ratio=1, C=0.1, solver="saga", tol=1e-8).fit(x, y)
    found = lasso_logistic(np.column_stack([x, np.ones(600)]), y, 0.1)
    assert found == pytest.approx([*peer.coef_[0], *peer.intercept_], abs=2e-3)


def test_the_baseline_knows_words_heard_three_times():
    model = WordsAsClassifiers.fit([said("red", "red")] * 3 + [said("blue", "blue")] * 2)
    assert model.resolve(SCENE, "Red, blue!").unknown == ["blue"]


def test_the_baseline_answers_with_nothing_learned_and_on_an_empty_table():
    model = WordsAsClassifiers.fit([])
    assert [each.probability for each in model.resolve(SCENE, "red").ranking] == [1 / 3] * 3
    assert model.resolve(Scene(), "red").status == "none"


@pytest.mark.slow
def test_the_baseline_reaches_its_known_accuracy_on_colors_in_context(data):
    train, dev = (
        Recording.open(data / "colors-in-context" / n).examples() for n in ("train", "dev")
    )
    accuracy = summarize(score(WordsAsClassifiers.fit(train), dev)).accuracy
    assert accuracy == pytest.approx(0.77, abs=0.01)
