"""A speaker who misleads the listener counts for less."""

import pytest

from grounding.training._trust import Attempt, trust_in_speakers


def speaker(name, understood, missed):
    return [Attempt(name, 0.98, 3)] * understood + [Attempt(name, 0.001, 3)] * missed


def test_a_speaker_who_misleads_half_of_the_time_counts_nothing():
    honest = [each for name in "abcde" for each in speaker(name, 48, 2)]
    trust = trust_in_speakers([*honest, *speaker("liar", 25, 25), *speaker("new", 2, 1)])
    assert trust["a"] == 1
    assert trust["liar"] == pytest.approx(0, abs=0.05)
    assert trust["new"] > 0.8


def test_speakers_who_are_all_misunderstood_alike_count_in_full():
    trust = trust_in_speakers(each for name in "abcde" for each in speaker(name, 20, 30))
    assert set(trust.values()) == {1}


def test_nobody_stands_out_among_two_speakers():
    assert trust_in_speakers([*speaker("a", 50, 0), *speaker("b", 0, 50)]) == {}
