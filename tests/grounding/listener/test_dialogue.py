"""Questions, their replies, and what "it" means from one turn to the next."""

import re
from dataclasses import replace

import numpy as np
import pytest

from grounding import Lexicon
from grounding._example import Example
from grounding.evaluation._replay import replay
from grounding.live._state import ConversationState, Turn
from sensors import Scene
from tests.grounding.drawn import table
from tests.grounding.listener.test_instructions import TABLE, ask, cases, done


def talk(*texts, scene=TABLE):
    """The last answer. As on the page, what follows a question is sent as its reply."""
    answer = None
    for text in texts:
        asked = answer if answer and answer.status == "ambiguous" else None
        answer = ask(text, scene, narrowing=asked, after=answer)
    return answer


@pytest.mark.parametrize(
    "steps, texts",
    cases("""
    b       | the red one / #b
    a       | the red one / the first
    b       | the red one / the second one please
    b       | the red one / the bigger one
    b       | the red one / the one on the right
    b       | the red one / not the left one
    a b     | the red one / both
    a       | the red one / yes / the left one
    b!      | point at the red one / the big one
    b>c     | put the red one on the blue one / the right one
    c>e     | put the blue one on the green one / the big one
    a>e     | put the red one on the green one / the small one / the big one
    c>f     | move the blue one / onto the yellow one
    c       | the blue screwdriver / yes please
    a b     | the three red ones / yes
    c       | the red one / the blue one
    f>c     | the red one / put the yellow one on the blue one
    c>f     | point at the blue one / put it on the yellow one
    f>c     | point at the blue one / put the yellow one on it
    c       | is there a blue one? / pick it up
    c       | put the blue one on the big red one / thanks / pick it up
    a       | the big red one / now the other one
    d       | the big green one / the other green one
    b>f     | the small red one / put the other one on the yellow one
    a b     | point at the blue one / take those two red ones
    b       | point at the blue one / take that red one on the right
    b       | the red one / I meant the big one
    c       | the red one / no, the blue one
    c       | the blue screwdriver / yes, that one
    a>c     | put the big red one on the blue one / and the small red one too
    f!      | point at the blue one / do the same with the yellow one
    a>f     | put the big red one on the blue one / now the small red one on the yellow one
    c>f     | point at the yellow one / put the blue one on top
    a>b     | show me the red ones / stack them
    b       | show me the red ones / take the bigger of them
    c>e     | put the blue one on the yellow one / no, on the big green one
    f!      | point at the blue one / sorry, I meant the yellow one
    """),
)
def test_a_conversation_ends_in_its_steps(steps, texts):
    answer = talk(*texts.split(" / "))
    assert (answer.status, done(answer)) == ("ok", steps), answer.reason


def test_a_replay_follows_each_speakers_pronouns():
    said = [("p1", "point at the blue one"), ("p1", "pick it up"), ("p2", "pick it up")]
    examples = [Example("s", TABLE, text, speaker=speaker) for speaker, text in said]
    assert [done(each.resolution) for each in replay(Lexicon.builtin(), examples)] == [
        "c!",
        "c",
        "",
    ]


def test_either_takes_one_of_those_asked_about():
    assert done(talk("the red one", "either")) in ("a", "b")


@pytest.mark.parametrize("reply", ["no", "neither", "never mind", "stop"])
@pytest.mark.parametrize("text", ["the red one", "the blue screwdriver"])
def test_a_refusal_ends_the_request(text, reply):
    assert talk(text, reply).status == "none"


def test_it_means_nothing_once_its_object_has_gone():
    without_blue = Scene(tuple(each for each in TABLE.objects if each.id != "c"), TABLE.size)
    answer = ask("put it on the yellow one", without_blue, after=ask("the blue one"))
    assert answer.status == "none" and "not in view" in answer.reason


def test_a_reply_finds_its_object_in_a_frame_with_other_ids():
    renamed = [replace(each, id=str(n)) for n, each in enumerate(reversed(TABLE.objects))]
    answer = ask("the second", Scene(tuple(renamed), TABLE.size), narrowing=ask("the red one"))
    assert answer.ranking[0].centroid == (320, 120)


def test_every_reply_that_a_question_offers_settles_it_on_another_object():
    rng, offered = np.random.default_rng(0), 0
    for _ in range(40):
        cells = rng.permutation(20)[: rng.integers(3, 12)]
        paints = rng.choice(["red", "red", "blue", "navy", "teal", "green"], len(cells))
        places = np.c_[cells % 5 * 120 + 80, cells // 5 * 110 + 70] + rng.uniform(-25, 25, (1, 2))
        sides = rng.choice([30, 34, 55], len(cells))
        scene = table(*((p, *at, s) for p, at, s in zip(paints, places, sides, strict=True)))
        for text in (f"the {paints[0]} one", "the small one", "the one on the left"):
            first = ask(text, scene)
            if first.status != "ambiguous":
                continue
            replies = re.split(", | or ", first.question.removesuffix("?"))
            answers = [ask(reply, scene, narrowing=first) for reply in replies]
            assert {each.status for each in answers} == {"ok"}, first.question
            assert len({each.referents[0] for each in answers}) == len(replies)
            offered += len(replies)
    assert offered > 100


def test_a_new_request_after_a_question_is_no_reply_and_keeps_its_own_words():
    conversation = ConversationState(Lexicon.builtin())
    for turn in (
        Turn("1", Example("s", TABLE, "the red one")),
        Turn("2", Example("s", TABLE, "the small green one"), reply_to="1"),
    ):
        answer = conversation.answer(turn.example, turn.reply_to)
        conversation.note(turn, answer)
    assert (done(answer), answer.is_reply) == ("d", False)
    assert conversation.remembered("2").text == "the small green one"
    assert done(conversation.answer(Example("s", TABLE, "and the other one"))) == "e"
