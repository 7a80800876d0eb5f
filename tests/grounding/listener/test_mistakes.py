"""Requests on which a listener that half listens would do the wrong thing.

Turns are parted by ">>". The table is that of test_instructions.py.
"""

import pytest

from tests.grounding.drawn import table
from tests.grounding.listener.test_instructions import ask, cases, done


def last_answer(turns):
    answer = None
    for text in turns.split(">>"):
        is_question = answer is not None and answer.status == "ambiguous"
        answer = ask(text, **{"narrowing" if is_question else "after": answer})
    return answer


DONE = """
f c       | take the blue one, but first take the yellow one
f c       | before picking up the blue one, pick up the yellow one
f c       | take the blue one, and before that the yellow one
c>        | move blue up >> a bit to the left
c>        | move blue up >> now left
c>f       | take the blue one >> on the yellow one
f>e       | put blue on the big green one >> not the blue one, the yellow one
f!        | point at the blue one >> now the yellow one
e>c       | put the green one on blue >> put the big one on blue
e!        | take the green one >> point at the big one
e         | point at the green ones >> take the bigger one
d! e! e   | point at the green ones and take the bigger one
a b       | the first and second red ones from the left
c         | the blue one, if it's no trouble
c         | take the yellow one and the blue one, no, only the blue one
a>d       | put the small red one on the big green one, no the small one
c         | take the blue one, I need the yellow one for myself
c a       | the top row except the middle one
a         | the red one furthest from the right
b e       | everything bigger than the blue one
c         | I'll take the yellow one and you take the blue one
c         | can you get the blue one? I'll take the yellow one
c         | I'll take the blue one, give it to me
c>f e>b   | put blue on yellow, the big green one on the big red one
f>c       | take blue and put yellow on it
c         | don't touch blue >> take the blue one
a b       | don't touch the red ones >> take the red ones
c>f f!    | put blue on yellow, then point at yellow
c>f c> f  | put blue on yellow, then move blue down, then take yellow
f c       | I'll take the yellow one, and give me the blue one too
"""

NOT_DONE = """
put the red one on the green one >> the big green one
move blue >> the yellow one
move blue >> not on the yellow one
move blue >> anywhere but on the yellow one
put blue on the green one >> next to the big one
take everything, the blue one is mine
take all the blocks, the blue one first
if there's a purple block, take the blue one
take the blue one if there is no yellow one
take the leftmost red block if it's green
take the blue one, if not, the yellow one
move the blue one away from the edge
move the blue one away from the left edge
take all but one of the red ones
take one of each colour
take every other block
take the block off the blue one
take the block before the blue one
put blue next to the big green one, but not on the left
put blue in a corner but not the top left
put blue on the far side of the big green one
take a look at the blue one
take a picture of the blue one
I'll take the blue one myself
it's too early to take the blue one
it is costly to take the blue one
put blue on yellow, then take yellow
put blue on yellow >> not there
put blue on yellow, then take the big red one. Actually, skip the first part
take the red ones, but skip the first one
take blue and put it on yellow, then take yellow
give me blue, then put yellow to the left of blue
put blue on yellow, then move them left
stack blue and yellow with yellow at the bottom
stack blue and yellow from top to bottom
stack blue and yellow, top to bottom
put blue on yellow and yellow on blue
"""


@pytest.mark.parametrize("steps, turns", cases(DONE))
def test_what_is_done(steps, turns):
    answer = last_answer(turns)
    assert (answer.status, done(answer)) == ("ok", steps), answer.reason


@pytest.mark.parametrize("turns", NOT_DONE.strip().splitlines())
def test_what_is_not(turns):
    assert last_answer(turns).status != "ok"


@pytest.mark.parametrize(
    "turns",
    ["take a red one and another red one", "take one red one, no two",
     "put a red block on blue and a red block on yellow",
     "put one red block on blue and the other one on yellow"],
)  # fmt: skip
def test_a_second_red_one_is_another(turns):
    assert sorted(step.object for step in last_answer(turns).steps) == ["a", "b"]


@pytest.mark.parametrize("second", ["then down", "and then down a bit"])
def test_each_leg_of_a_move_starts_where_the_last_ended(second):
    there, back = last_answer(f"move blue up, {second}").steps
    assert (there.object, back.object) == ("c", "c")
    assert there.destination.point[0] == back.destination.point[0]
    assert 0 < back.destination.point[1] - there.destination.point[1] <= 60


@pytest.mark.parametrize("third", ["green", "red", "blue"])
def test_a_tower_grows_at_its_top(third):
    scene = table(("blue", 80, 90), ("red", 300, 90), ("green", 500, 90), ("yellow", 300, 380))
    answer = ask(f"put red on blue and green on red and yellow on {third}", scene)
    assert done(answer) == "b>a c>b d>c"


def test_nothing_is_put_on_what_has_been_taken():
    scene = table(("red", 80, 90), ("blue", 300, 90), ("green", 500, 90))
    answer = ask("take red, then put green on the leftmost one", scene)
    assert (answer.status, "taken away" in answer.reason) == ("none", True)


@pytest.mark.parametrize("between", ["", "how many are red? >>"])
def test_what_was_just_forbidden_is_not_among_everything(between):
    answer = last_answer(f"don't touch the blue one >> {between} take everything")
    assert (answer.status, sorted(answer.referents)) == ("ok", list("abdef"))


def test_the_top_one_is_in_doubt_once_there_is_a_pile():
    scene = table(("red", 80, 400), ("blue", 300, 380), ("green", 500, 60))
    put = ask("put red on blue", scene)
    assert ask("remove the top one", scene).status == "ok"
    assert ask("remove the top one", scene, after=put).status == "ambiguous"


def test_but_only_narrows():
    assert last_answer("take the red ones, but only the small one").referents == ["a"]


def test_the_closest_to_an_object_does_not_go_there():
    assert ">" not in done(last_answer("take the second closest block to the yellow one"))


def test_the_middle_of_an_edge():
    x, y = last_answer("put blue in the middle of the bottom edge").destination.point
    assert abs(x - 320) < 30 and y > 420


def test_the_top_of_a_tower_is_in_the_tower():
    scene = table(("red", 300, 300), ("green", 300, 260), ("blue", 80, 60))
    assert done(ask("take the top one from the stack", scene)) in ("", "b")
