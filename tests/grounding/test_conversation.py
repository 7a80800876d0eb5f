import subprocess
import sys
from dataclasses import replace

import pytest

from grounding import Conversation, InputError, Lexicon
from grounding.simulation import render
from sensors import Scene, SceneObject
from tests.grounding.live.tables import MIDDLE, RIGHT, TWINS


def block(id, x, rgb):
    return SceneObject(id=id, centroid=(x, 200), box=(x - 20, 180, 40, 40), area=1600, rgb=rgb)


RED, BLUE, GREEN = (200, 30, 30), (30, 60, 200), (30, 160, 50)
TABLE = Scene(
    (block("g", 60, GREEN), block("a", 200, RED), block("b", 350, BLUE), block("c", 500, RED)),
    (640, 480),
)


@pytest.fixture
def talk():
    with Conversation() as talk:
        yield talk


def test_a_reply_settles_the_question_and_it_means_that_object(talk):
    asked = talk.ask(TABLE, "the red one")
    assert (asked.status, talk.question) == ("ambiguous", asked.question)
    assert talk.reply("the left one").referents == ["a"]
    assert talk.question is None
    (step,) = talk.ask(TABLE, "put it on the blue one").steps
    assert (step.action, step.object, step.destination.object) == ("put", "a", "b")
    talk.reset()
    assert talk.ask(TABLE, "put it on the blue one").status != "ok"


def test_the_next_request_may_be_the_reply_in_a_frame_with_other_ids(talk):
    talk.ask(TABLE, "the red one")
    renamed = Scene([replace(each, id=n) for n, each in enumerate(TABLE.objects)], TABLE.size)
    assert talk.ask(renamed, "the left one").referents == ["1"]


def test_lessons_and_corrections_are_undone_and_redone(talk):
    talk.teach(TABLE, "this is a blicket", "g")
    assert talk.ask(TABLE, "the blicket").referents == ["g"]
    assert talk.undo() == "this is a blicket"
    assert talk.ask(TABLE, "the blicket").unknown == ["blicket"]
    talk.correct((350, 200))
    assert talk.ask(TABLE, "the blicket").referents == ["b"]
    assert (talk.undo(), talk.redo()) == ("the blicket", "the blicket")
    assert talk.ask(TABLE, "the blicket").referents == ["b"]


def test_a_word_is_forgotten_until_that_is_undone(talk):
    talk.teach(TABLE, "this is a blicket", "b")
    talk.forget("blicket")
    assert talk.ask(TABLE, "the blicket").unknown == ["blicket"]
    talk.undo()
    assert talk.ask(TABLE, "the blicket").referents == ["b"]


def test_a_picture_that_is_refused_leaves_no_old_one_to_answer_from(talk):
    talk.ask(TABLE, "the red one")
    with pytest.raises(InputError, match=r"gone\.png"):
        talk.ask("gone.png", "the left one")
    with pytest.raises(InputError, match=r"gone\.png"):
        talk.reply("the left one")


def test_misuse_is_an_input_error(talk):
    for call, fix in [
        (lambda: talk.reply("the left one"), "call ask"),
        (talk.undo, "nothing to undo"),
        (lambda: talk.ask(TABLE, None), "must be a str"),
        (lambda: talk.ask(None, "the red one"), "expected a picture"),
        (lambda: talk.teach(TABLE, "a blicket", "z"), "whose ids are"),
        (lambda: Conversation(3), "expected a Lexicon"),
        (lambda: (talk.close(), talk.ask(TABLE, "the red one")), "closed"),
    ]:
        with pytest.raises(InputError, match=fix):
            call()


@pytest.mark.slow
def test_a_recorded_conversation_goes_on_and_replays(tmp_path, cli):
    photo = render(TWINS).rgb
    with Conversation(record=tmp_path / "r") as talk:
        talk.teach(photo, "this is a blicket", MIDDLE)
        talk.ask(photo, "the red one")
        settled = talk.reply("the right one")
        assert settled.scene.object_at(RIGHT).id == settled.referents[0]
    with Conversation(record=tmp_path / "r") as talk:
        talk.lexicon.save(tmp_path / "words.json")
    answer = Lexicon.load(tmp_path / "words.json").resolve(photo, "the blicket")
    assert answer.referents == [answer.scene.object_at(MIDDLE).id]
    assert cli("replay", tmp_path / "r", "--json").lines[-1]["referents"] == settled.referents


@pytest.mark.slow
def test_a_plain_script_needs_no_web_server_and_ends_without_closing(tmp_path):
    (tmp_path / "script.py").write_text(
        "import sys, grounding, sensors\n"
        "scene = sensors.Scene([sensors.SceneObject(id='a', rgb=(200, 30, 30))])\n"
        "talk = grounding.Conversation()\n"
        "talk.teach(scene, 'this is a blicket', 'a')\n"
        "print(talk.ask(scene, 'the blicket').status, {'starlette', 'uvicorn'} & {*sys.modules})\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("ok set()\n", "")
