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
c   | so what I need now is the blue one
c>  | put the blue one along the bottom edge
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
c>  | move the blue one right, no, left
c>f | onto the yellow one, move the blue one
c>f | attach the blue one to the top of the yellow one
c>f | stick blue on yellow
c>f | the blue one needs to go on the yellow one
c>  | shift the blue one to the left, it's too close to the edge
f   | fetch the blue one. Oh, I'm silly, I mean the yellow one
f   | take the blue one. Sorry, my English, the yellow one
c   | the block in the top right corner
b   | the last red one on the right
c   | next I need the blue one
c!  | the blue one, point at it
c!  | take the blue one. Actually, just point at it
f!  | point at the blue one, sorry, at the yellow one
c! f! | point at the blue one. Now the yellow one
f   | get the blue one. No, the one below it
a b | the red pair
c   | I need the blue one for the roof
c   | get the blue one if you can reach it
c   | get the blue one before someone steps on it
c   | get the blue one, I want to check something
c   | my sister wants the blue one, can you get it?
c   | the blue one is hard to reach, so fetch it
c   | the blue one poking in from the right
d   | take the green ones, but leave the big one
c!  | touch the blue one
"""


@pytest.mark.parametrize("steps, text", cases(WORDINGS))
def test_a_wording_becomes_its_steps(steps, text):
    answer = ask(text)
    assert (answer.status, done(answer)) == ("ok", steps), answer.reason


NOT_OK = """
the red ones look nice together
the robot takes the blue one
it would be a mistake to take the blue one
my friend will come and take the blue one
I dreamt you put the blue one on the yellow one
a taller robot would grab the blue one
to pick up the blue one, you need a hand
how long would fetching the blue one take?
give me the blue fish
the blue camera
the blue one with stripes, point at it
the cat next to the blue one is mine, get it
the block on the far left
put the blue one anywhere but on the yellow one
put the blue one somewhere other than next to the yellow one
pick up none of the red ones
pick up half of the red ones
pick up most of the red ones
ask me before you pick up the blue one
take the blue one on my signal
take the blue one at noon
empty the blue one into the yellow one
"""


@pytest.mark.parametrize(
    "text",
    ["don't touch the blue one, take the rest", "take everything but don't touch the blue one",
     "Take everything. Don't move the blue one.", "take everything without touching the blue one"],
)  # fmt: skip
def test_what_may_not_be_touched_or_moved_is_spared(text):
    assert sorted(done(ask(text)).split()) == ["a", "b", "d", "e", "f"]


def test_an_ordinal_past_the_count_is_told_the_count():
    assert ask("the third red one from the left").reason == "I see only 2."


@pytest.mark.parametrize("text", NOT_OK.strip().splitlines())
def test_talk_that_sounds_like_a_request_is_not_acted_on(text):
    assert ask(text).status != "ok"


@pytest.mark.parametrize(
    "steps, text",
    cases("""
    c>f | I'd like the blue one on top of the yellow one
    c>e | blue block on the big green one
    c>  | I want the blue one in the centre
    """),
)
def test_a_wish_for_another_place_is_a_put_once_confirmed(steps, text):
    asked = ask(text)
    assert (asked.status, asked.steps, asked.question) == ("ambiguous", [], "Shall I put it there?")
    assert done(ask("yes please", narrowing=asked)) == steps
    assert ask("no", narrowing=asked).status == "none"


def test_a_wish_for_what_is_there_already_is_a_pick():
    stacked = table(("red", 300, 260), ("green", 300, 300), ("blue", 80, 400))
    assert done(ask("I want the red one on top of the green one", stacked)) == "a"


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


@pytest.mark.parametrize("text", ["the middle red one", "the second red one"])
def test_a_lone_object_has_no_place_among_others(text):
    assert ask(text, table(("red", 60, 80), ("blue", 160, 80))).status != "ok"


def test_between_may_bend_where_nothing_is_on_the_line():
    bent = table(("red", 100, 300), ("blue", 300, 200), ("green", 500, 300), ("yellow", 600, 80))
    assert done(ask("the one between the red one and the green one", bent)) == "b"


def test_a_tower_is_added_to_at_its_top():
    tower = table(("red", 300, 300), ("green", 300, 260), ("yellow", 300, 220), ("blue", 80, 400))
    assert done(ask("put the blue one on the tower", tower)) == "d>c"
