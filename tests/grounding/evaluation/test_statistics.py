import numpy as np
import pytest
from scipy import stats

from grounding._example import Example
from grounding.evaluation import Outcome, compare, summarize
from grounding.evaluation._statistics import bootstrap, calibration, sign_flip_p, wilson
from sensors import Scene, SceneObject

FOUR = Scene(tuple(SceneObject(id=name) for name in "abcd"))


def outcomes(right, speakers=None, scenes=None, probability=0.5):
    count = len(right)
    speakers, scenes = speakers or [None] * count, scenes or [str(i) for i in range(count)]
    return [
        Outcome(
            i, Example(scenes[i], FOUR, "", 0, speaker=speakers[i]), int(not ok), probability, "ok"
        )
        for i, ok in enumerate(right)
    ]


@pytest.mark.parametrize(("successes", "n"), [(0, 10), (7, 20), (50, 50)])
def test_wilsons_interval_agrees_with_scipy(successes, n):
    expected = stats.binomtest(successes, n).proportion_ci(method="wilson")
    assert wilson(successes, n) == pytest.approx(tuple(expected), abs=1e-6)


def test_the_cluster_bootstrap_agrees_with_scipy():
    rng = np.random.default_rng(0)
    sizes = rng.integers(5, 30, 25)
    right = [rng.random(size) < rng.random() for size in sizes]
    expected = stats.bootstrap(
        ([each.sum() for each in right], sizes),
        lambda sums, sizes, axis: sums.sum(axis) / sizes.sum(axis),
        paired=True,
        method="percentile",
        random_state=1,
    ).confidence_interval
    found = bootstrap(np.concatenate(right), np.repeat(np.arange(25), sizes).tolist())
    assert found == pytest.approx(tuple(expected), abs=0.01)


@pytest.mark.parametrize("unit", ["speakers", "scenes"])
def test_the_interval_is_wide_when_whole_speakers_or_scenes_fail_together(unit):
    right = [True] * 300 + [False] * 300
    together, across = [str(i // 100) for i in range(600)], [str(i % 20) for i in range(600)]
    speakers, scenes = (together, across) if unit == "speakers" else (across, together)
    # Of six clusters drawn from three good and three bad, 1 to 5 are good 97% of the time.
    assert summarize(outcomes(right, speakers, scenes)).interval == pytest.approx((1 / 6, 5 / 6))
    assert summarize(outcomes(right)).interval == pytest.approx((0.46, 0.54), abs=0.005)


def test_a_few_right_answers_do_not_give_certainty():
    low, high = summarize(outcomes([True] * 5)).interval
    assert low < 0.6 and high == 1


def test_nothing_scored_gives_no_accuracy():
    summary = summarize([])
    assert (summary.n, summary.accuracy, summary.interval) == (0, None, None)


def test_chance_is_one_in_the_number_of_objects():
    assert summarize(outcomes([True, False])).chance == 0.25


def test_independent_utterances_give_mcnemars_exact_test():
    first = [True] * 15 + [False] * 4 + [True] * 30
    second = [False] * 15 + [True] * 4 + [True] * 30
    test = compare(outcomes(first), outcomes(second))
    assert (test.only_first, test.only_second) == (15, 4)
    assert test.difference == pytest.approx(11 / 49)
    assert test.p == pytest.approx(stats.binomtest(4, 19).pvalue)


def test_sign_flipping_agrees_with_scipys_enumeration():
    differences = np.array([5, -2, 3, 3, 0, 7, -1, 2])
    expected = stats.permutation_test((differences,), np.sum, permutation_type="samples").pvalue
    assert sign_flip_p(differences) == pytest.approx(expected)


def test_a_lead_that_comes_from_one_speaker_is_not_significant():
    speakers = [str(i // 50) for i in range(400)]
    test = compare(
        outcomes([True] * 400, speakers), outcomes([False] * 50 + [True] * 350, speakers)
    )
    assert (test.over, test.p) == ("speakers", pytest.approx(1))


def test_calibration_sets_probability_against_accuracy():
    answers = outcomes([True] * 3 + [False], probability=1.0) + outcomes(
        [False] * 4, probability=0.25
    )
    bins = [(each.probability, each.accuracy, each.n) for each in calibration(answers)]
    assert bins == [(0.25, 0, 4), (1, 0.75, 4)]
    assert summarize(answers).calibration_error == 0.25
