"""From simulated pixels and English words to where the machine truly leaves the blocks."""

import pytest

from benchmarks._orders import Order
from benchmarks.carrying_out import attempt, tables
from grounding.simulation import Block, Look


@pytest.mark.slow
def test_instructions_end_with_the_block_in_place_and_other_talk_moves_nothing():
    trials = [attempt(*each) for each in tables(14, seed=1, random_looks=False)]

    assert [each.order.text for each in trials if each.moved and not each.is_right] == []
    assert sum(each.is_right for each in trials if each.order.checks) >= 12


def test_a_bar_does_not_become_a_half_hidden_cube_by_a_step_that_is_only_planned():
    blocks = [
        Block("large", "yellow", "rectangle", (130, 120)),
        Block("small", "red", "sphere", (130, 360)),
        Block("small", "blue", "rectangle", (500, 360)),
        Block("large", "green", "cube", (500, 120)),
    ]
    text = "put the ball on the yellow bar, then put the cube on the blue block"
    checks = {1: lambda after: after[1].foot == (130, 120), 3: lambda after: after[3].level == 1}
    assert attempt(Order("two steps", text, checks), blocks, Look()).is_right


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("take the cube and set it down 5 cm to the left", (220, 200)),
        ("put the cube down 5cm to the right", (420, 200)),
        ("put the cube down 5 cm", (320, 277)),
    ],
)
def test_down_is_no_direction_where_the_distance_has_another(text, place):
    check = {0: lambda after: after[0].position == pytest.approx(place, abs=2)}
    blocks = [Block("small", "red", "cube", (320, 200))]
    assert attempt(Order("a distance", text, check), blocks, Look()).is_right
