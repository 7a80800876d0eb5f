"""From simulated pixels and English words to where the machine truly leaves the blocks."""

import pytest

from benchmarks.carrying_out import attempt, tables


@pytest.mark.slow
def test_instructions_end_with_the_block_in_place_and_other_talk_moves_nothing():
    trials = [attempt(*each) for each in tables(14, seed=1, random_looks=False)]

    assert [each.order.text for each in trials if each.moved and not each.is_right] == []
    assert sum(each.is_right for each in trials if each.order.checks) >= 12
