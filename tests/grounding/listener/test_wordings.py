"""Other ways to say what test_instructions.py says, on the same table."""

import pytest

from grounding import Lexicon
from tests.grounding.drawn import table
from tests.grounding.listener.test_instructions import TABLE, ask, cases, done

WORDINGS = """
c f | the blue one & the yellow one
c f | blue + yellow
c f | I need two things, the blue one and the yellow one
c f | the blue one and the yellow one, both of them
c f | take the blue one, the yellow one too
c   | what I need is the blue one
a   | of the two red ones, the one on the left
b   | of the two red ones, the bigger one
b   | the right one of the two red ones
b   | the rightmost of the red blocks
a   | top row, left end
a   | the wee red one
b   | the bulkiest red one
f   | the blue one, no, not blue, yellow
f   | the blue one, the yellow one I mean
f   | the blue... hmm, no... the yellow one
c>f | blue block on yellow block
c>  | blue block to the center
c>  | blue down a bit
c>  | nudge blue left
c>  | take the blue one and leave it by the big green one
c>  | next to the big green one, put the blue one
c>  | put the blue one to the yellow one's left
"""


@pytest.mark.parametrize("steps, text", cases(WORDINGS))
def test_a_wording_becomes_its_steps(steps, text):
    answer = ask(text)
    assert (answer.status, done(answer)) == ("ok", steps), answer.reason


def test_a_denial_with_no_correction_withdraws_the_request():
    assert ask("the blue one, no, not blue").status == "none"


def test_a_synonym_gives_way_to_a_meaning_of_its_own():
    assert ask("the wee one").status == "ambiguous"
    taught = Lexicon.builtin().teach(TABLE, "this is the wee one", "c")
    assert done(taught.resolve(TABLE, "the wee one")) == "c"


def test_medium_is_between_the_other_sizes():
    three = table(("red", 100, 240, 30), ("red", 300, 240, 70), ("red", 500, 240, 48))
    assert done(ask("the medium-sized one", three)) == "c"
    assert ask("the medium-sized one", table(("red", 100, 240), ("red", 300, 240))).status != "ok"


def test_two_objects_have_no_middle_one():
    assert ask("the middle red one", table(("red", 60, 80), ("red", 160, 80))).status != "ok"


def test_between_may_bend_where_nothing_is_on_the_line():
    bent = table(("red", 100, 300), ("blue", 300, 200), ("green", 500, 300), ("yellow", 600, 80))
    assert done(ask("the one between the red one and the green one", bent)) == "b"


def test_a_tower_is_added_to_at_its_top():
    tower = table(("red", 300, 300), ("green", 300, 260), ("yellow", 300, 220), ("blue", 80, 400))
    assert done(ask("put the blue one on the tower", tower)) == "d>c"
