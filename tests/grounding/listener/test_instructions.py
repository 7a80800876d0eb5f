"""Whole instructions in English. Each expected value can be read off the table below.

a  small red        b  big red          c  blue
                                        f  yellow
d  small green      e  big green
"""

import pytest

from grounding import Lexicon
from tests.grounding.drawn import table

TABLE = table(
    ("red", 100, 120, 30), ("red", 320, 120, 60), ("blue", 540, 120),
    ("green", 100, 360, 30), ("green", 320, 360, 60), ("yellow", 540, 220),
)  # fmt: skip


def ask(text, scene=TABLE, **options):
    return Lexicon.builtin().resolve(scene, text, **options)


def done(answer):
    """As text: "c" picks c, "c!" points at it, "c>f" puts it on f, and "c>" in a free place."""
    marks = {"pick": "", "point": "!", "put": ">"}
    return " ".join(
        step.object + marks[step.action] + ((step.destination and step.destination.object) or "")
        for step in answer.steps
    )


def cases(text):
    return [tuple(map(str.strip, line.split("|"))) for line in text.strip().splitlines()]


ACTIONS = """
c       | the bluuue one pleeease
c>f     | attach the blue one to the yellow one
c       | you can bring for me the block of blue colour?
c       | Would you be so kind as to fetch the blue block?
c       | Hi! Could you pass me the blue one? Thanks a lot
c       | why don't you take the blue one
c       | please, you give me the block blue
c       | pick up teh blue blok plese
c       | I'd like the blue lego, if you don't mind
c       | Right, pick up the blue one right now
c       | give me the blue one back
c       | gently lift the blue one, Robot
c       | i want the blue one i want the blue one
c       | grab the blue one and give it to me
c       | pik up the blue one and wait
c       | mummy says you can get the blue one
c       | never mind the yellow one, get the blue one
c       | I love red. Give me the blue one
c       | the yellow one is too far, get the blue one
c       | where's the blue one? can you get it
c       | which one is closest to the yellow one? pick that up
c       | if there is a blue one, take it
c       | it is the blue one
c       | I think the one I want is blue
c       | leave the yellow one and give me the blue one
c       | don't take the yellow one, take the blue one
c       | do not take the yellow one but the blue one
c       | take the blue one instead of the yellow one
c       | take the blue one but don't drop it
c       | Find the yellow block. Take the one closest to it.
c       | bring me the one closest to the yellow one
c       | the blue one is the one I want
c       | give me the blue one because I like it
c       | rather than the yellow one give me the blue one
c f     | before you take the yellow one, take the blue one
c>f     | blue on top of yellow please
c>f     | on the yellow one, put the blue one
c>f     | put the blue one on the yellow one and leave it there
c>f     | put the blue one not on the big red one but on the yellow one
b       | there are two red blocks, take the big one
c!      | point at the blue one
c! f!   | show me the blue one and the yellow one
c! c    | point to the blue one, then pick it up
c>f     | put the blue one on the yellow one
c>f     | blue onto yellow
c>f     | I'd like you to move the blue one onto the yellow one
c>f     | the blue one goes on top of the yellow one
c>f     | take the blue one and put it on the yellow one
c>f     | pick up the blue one, then put the blue one on the yellow one
c>f     | take the blue one put it on the yellow one
c>f     | I would like that you put the blue one on the yellow one
c>f     | stack the blue one on the yellow one
c>f     | don't put the blue one on the big red one, put it on the yellow one
c>      | bring the blue one over next to the yellow one
c>      | take the blue one to the yellow one
c>      | move the blue one to the left of the yellow one
a>b     | stack the red ones
a>b     | put the small red one on the other one
c>f a>b | put the blue one on the yellow one and the small red one on the big red one
c> f>c  | move the blue one to the middle, then put the yellow one on it
f>c a>f | stack the blue one, the yellow one and the small red one
c f     | take the blue one, then the yellow one
a b     | take the left red one, then the other one
f c     | take the yellow one and then the one closest to it
"""

QUANTITIES = """
a b         | both red ones
a b         | the red ones
a b         | all of the red blocks
a b         | every red block
a b         | the two red blocks
a b         | the reds
a b         | the red blocks, both
a b         | take 2 red blocks
b e         | the two biggest
a d         | the two on the left
b e         | the big ones
a b         | the big and small red blocks
c f         | both the blue one and the yellow one
c f         | the blue one as well as the yellow one
c f         | everything that is not red or green
c f         | blue and yellow
b e         | the big red and green ones
c f         | the blue and the yellow ones
c f         | the blue and yellow blocks
a c f       | the blue one, the yellow one and the small red one
a b d e f   | everything but the blue one
c f         | all the blocks except the red ones and the green ones
c           | everything except the red, green and yellow ones
a           | all the red ones apart from the big one
a b d e f   | take all the blocks, but leave the blue one
a b d e f   | leave the blue one and take the rest
b           | the bigger of the two red blocks
a b c       | the top row
d e         | all the blocks in the bottom row
c f         | the right column
"""

CORRECTIONS = """
e   | the big red one, no wait, the big green one
f   | the blue one sorry i mean the yellow one
f   | pick up the blue no the yellow block
f   | Take the blue. Actually no, take the yellow instead.
f   | get the blue one, er, the yellow one
f   | Blue block. Scratch that, yellow block.
f   | get the blue one wait no not blue the yellow one
f   | not the blue one, I meant the yellow one
f   | not that one, the yellow one
f   | the blue, I mean yellow, piece
f   | the small red one, no, the yellow one
e   | the big red one, I mean green
a   | the big red one, no, the small one
b   | the left red one, er, I mean the right red one
a   | take the big red one. no wait, the other one
d   | the green one right of the big green one, sorry, left of it
c>f | put the blue one next to, no, on the yellow one
c>e | put the blue one on the yellow one, no, on the big green one
c>e | put the blue one on the yellow one, sorry, the big green one
f>e | put the blue one, no, the yellow one on the big green one
a>e | put the blue one on the yellow one, no wait, the small red one on the big green one
c>e | put the blue one on the yellow one. Oops, put it on the big green one
"""

NO_ACTION = """
leave the blue one alone
the blue one, don't take it
avoid the blue one
do not touch the blue one
never pick up the blue one or the yellow one
no need to move the blue one
I don't want the blue one
you must not take the blue one
keep your hands off the blue one
the blue block stays put, okay?
whatever you do, leave the blue one
hang on, don't grab the blue one yet
take the blue one, no wait
take the blue one. Never mind.
take the blue one later
stop right now
wait
hold on a second
all right
thank you, that's all
I left my keys at home
my shirt is blue
the sky is blue
my son has blue blocks just like these at home
That's a lovely shade of blue.
that's a blue block
the blue one is my favourite
the blue one is above the yellow one
careful, the blue one might fall
I put the blue one on the yellow one
why did you take the blue one?
thanks for the blue one
is there a blue one?
throw the blue one
never mind the blue one
oh look, a blue block
the blue one and the yellow one are mine
anything but the blue one is off limits
I'm going to take the blue one
my brother wants to take the blue one
when I say go, take the blue one
swap the blue one and the yellow one
"""


@pytest.mark.parametrize("steps, text", cases(ACTIONS) + cases(CORRECTIONS))
def test_an_instruction_becomes_its_steps(steps, text):
    answer = ask(text)
    assert (answer.status, done(answer)) == ("ok", steps), answer.reason
    assert [each.id for each in answer.ranking[: len(answer.referents)]] == answer.referents


@pytest.mark.parametrize("objects, text", cases(QUANTITIES))
def test_a_quantity_selects_exactly_its_objects(objects, text):
    answer = ask(text)
    assert (answer.status, sorted(done(answer).split())) == ("ok", objects.split()), answer.reason
    assert {each.id for each in answer.ranking[: len(answer.referents)]} == set(objects.split())
    assert sum(each.probability for each in answer.ranking) <= 1


@pytest.mark.parametrize(
    "text",
    ["any red block", "give me a red one", "one of the red ones", "either red one",
     "the red one, doesn't matter which"],
)  # fmt: skip
def test_any_takes_one_without_asking(text):
    assert done(ask(text)) in ("a", "b")


@pytest.mark.parametrize("text", ["the three red ones", "both blue ones", "any two yellow blocks"])
def test_a_count_that_the_table_does_not_match_is_not_ok(text):
    answer = ask(text)
    assert answer.status == "ambiguous" and "and I see" in answer.reason


@pytest.mark.parametrize("text", NO_ACTION.strip().splitlines())
def test_prohibitions_chat_and_statements_ask_for_no_action(text):
    answer = ask(text)
    assert (answer.status, answer.steps, len(answer.ranking)) == ("none", [], 6)
    assert answer.reason


def test_a_statement_still_ranks_what_it_is_about():
    assert ask("the blue one is above the yellow one").ranking[0].id == "c"


@pytest.mark.parametrize(
    "reason, text",
    cases("""
    Yes.                  | is there a blue one?
    No.                   | are there any purple blocks?
    No.                   | are there three red ones?
    I see 2.              | how many are green?
    I see 6.              | how many blocks are there
    Yes.                  | is the blue one above the yellow one?
    No.                   | is the blue one on the left?
    No.                   | is the blue one the biggest?
    Yes.                  | is the right red one bigger than the blue one
    It is blue.           | what colour is the one closest to the yellow one?
    That is the blue one. | which one is closest to the yellow one?
    I do not know "mug".  | is there a red mug?
    """),
)
def test_a_question_about_the_table_is_answered_in_the_reason(reason, text):
    answer = ask(text)
    assert (answer.status, answer.reason) == ("none", reason)


@pytest.mark.parametrize(
    "word, text",
    cases("""
    screwdriver | the blue screwdriver
    forbid      | I forbid you to take the blue one
    shiny       | the shiny one
    curly       | the curly blue one
    butterfly   | the blue butterfly
    stripes     | the blue one with stripes
    wooden      | the blue one, wooden
    scissors    | the blue one and the scissors
    banana      | the yellow banana
    lemon       | pass me the lemon
    bluebird    | the bluebird
    saucer      | put the blue one on the yellow saucer
    """),
)
def test_a_word_that_may_name_something_else_blocks_ok(word, text):
    answer = ask(text)
    assert answer.status != "ok" and word in answer.reason


def test_a_second_object_that_is_tied_to_nothing_is_not_passed_over():
    assert ask("the blue one / the yellow one").status != "ok"


@pytest.mark.parametrize("text", ["the lemon one", "the yellow", "Wilma, fetch the yellow thingy"])
def test_a_harmless_word_does_not(text):
    assert done(ask(text)) == "f"


@pytest.mark.parametrize(
    "text",
    ["move the blue one", "put the blue one down", "put the blue one on the purple one",
     "put the blue one on the red one", "take the blue one and put it on the shelf",
     "take the blue one, then put the yellow one on the purple one"],
)  # fmt: skip
def test_a_put_without_a_sure_destination_does_nothing_at_all(text):
    answer = ask(text)
    assert (answer.status != "ok", answer.steps, answer.referents[0]) == (True, [], "c")


def test_the_second_step_sees_the_table_as_the_first_leaves_it():
    row = table(("red", 100, 240), ("blue", 300, 240), ("green", 420, 240))
    answer = ask("move the red one to the right of the green one, then take the leftmost one", row)
    assert done(answer) == "a> b"
