"""What the server tells a page, so that a reload or a restart changes nothing."""

import mimetypes
import threading

import pytest

from grounding import Lexicon, Recording
from grounding.live import Options, open_session, replay_as_run
from grounding.live._refusals import NotNow
from grounding.live._requests import Circumstances
from tests.fakes.waiting import until
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import LEFT, MIDDLE, RIGHT, at


@pytest.fixture(scope="module")
def shared(stills, tmp_path_factory):
    with serving(stills, record=tmp_path_factory.mktemp("state")) as client:
        yield client


@pytest.fixture
def client(shared):
    post(shared, "reset")
    post(shared, "step", by=-1)
    return shared


def ask(client, text, **more):
    return post(client, "utterances", text=text, **more)


def state(client, *keys):
    return tuple(map(get(client, "state").get, keys))


def test_a_double_click_is_one_lesson(client):
    request = ask(client, "the teal one")
    for _ in range(2):
        post(client, "corrections", utterance=request["id"], target=at(MIDDLE))
    post(client, "undo")
    assert state(client, "lessons", "undo", "redo") == (0, None, "the teal one")


def test_redo_restores_a_lesson_and_replay_follows_it(stills, tmp_path):
    with serving(stills, record=tmp_path) as client:
        untaught = ask(client, "the teal one", target=at(MIDDLE))
        taught = ask(client, "the teal one")
        post(client, "undo")
        assert post(client, "redo")["text"] == "the teal one"
        assert ask(client, "the teal one")["ranking"] == taught["ranking"] != untaught["ranking"]
        assert client.post("/api/redo").status_code == 409
    recording = Recording.open(tmp_path)
    assert recording.utterances[0].target.point == MIDDLE
    assert "withdrawn" not in recording.utterances[0].model_extra
    assert [*replay_as_run(recording)][-1].resolution.to_dict()["ranking"] == taught["ranking"]


def test_a_new_lesson_leaves_nothing_to_redo(client):
    ask(client, "a dax", target=at(LEFT))
    post(client, "undo")
    ask(client, "a wug", target=at(LEFT))
    assert state(client, "undo", "redo") == ("a wug", None)


@pytest.mark.parametrize("route", ["dismiss", "corrections", "utterances", "step", "reset"])
def test_a_question_is_open_until_it_is_settled_dropped_or_left_behind(client, route):
    id = ask(client, "the red cube")["id"]
    assert state(client, "current", "question") == (id, id)
    body = {
        "corrections": {"utterance": id, "target": at(RIGHT)},
        "utterances": {"text": "the left one", "reply_to": id},
    }
    reply = post(client, route, **body.get(route, {}))
    current = id if route == "dismiss" else reply.get("id")
    assert state(client, "current", "question") == (current, None)


def test_a_question_about_the_last_picture_takes_no_reply(client):
    id = ask(client, "the red cube")["id"]
    post(client, "step")
    reply = client.post("/api/utterances", json={"text": "the left one", "reply_to": id})
    assert reply.status_code == 409
    assert "earlier picture" in reply.json()["error"]
    assert state(client, "lessons") == (0,)


def test_a_program_may_correct_an_earlier_answer_in_that_answers_own_picture(client):
    asked = ask(client, "the red cube")
    left = min(asked["ranking"], key=lambda each: each["centroid"][0])
    post(client, "step")
    assert (
        post(client, "corrections", utterance=asked["id"], target=at(LEFT))["target"] == left["id"]
    )
    assert state(client, "lessons") == (1,)


def test_a_restart_keeps_the_conversation_the_study_undo_and_redo(stills, tmp_path):
    keys = ("speaker", "condition", "undo", "redo", "lessons")
    with serving(stills, record=tmp_path) as client:
        post(client, "study", speaker="p1", condition="quiet")
        post(client, "corrections", utterance=ask(client, "the red cube")["id"], target=at(LEFT))
        ask(client, "a dax", target=at(MIDDLE))
        post(client, "undo")
        conversation, instance = get(client, "conversation"), state(client, "instance")
    with serving(stills, record=tmp_path) as client:
        assert get(client, "conversation") == conversation
        assert state(client, *keys) == ("p1", "quiet", "the red cube", "a dax", 1)
        assert state(client, "instance") != instance
        ask(client, "the blue one")
    last = Recording.open(tmp_path).utterances[-1]
    assert (last.speaker, last.condition) == ("p1", "quiet")


def test_removing_the_speaker_says_what_stays_and_brings_back_no_earlier_one(stills, tmp_path):
    with serving(stills, record=tmp_path, speaker="p1", condition="quiet") as client:
        post(client, "study", speaker="p2")
        ask(client, "the blue one")
        assert post(client, "forget", speaker="p2")["stays"]
    with serving(stills, record=tmp_path) as client:
        assert state(client, "speaker", "condition") == (None, "quiet")


def test_a_review_learns_lessons_and_says_that_it_is_not_recording(stills):
    with serving(stills) as client:
        post(client, "corrections", utterance=ask(client, "the red cube")["id"], target=at(LEFT))
        post(client, "utterances", text="a dax", target=at(LEFT))
        assert state(client, "lessons", "recording") == (2, None)
    assert not Recording.open(stills).utterances


def test_words_that_were_taught_saved_and_loaded_are_listed(client, stills, tmp_path):
    for _ in range(3):
        ask(client, "a large dax", target=at(MIDDLE))
    ask(client, "a wug", target=at(LEFT))
    (tmp_path / "saved.json").write_bytes(client.get("/api/lexicon.json").content)
    with serving(stills, lexicon=Lexicon.load(tmp_path / "saved.json")) as later:
        lexicon = get(later, "lexicon")
    listed = {each["word"]: each["field"] for each in lexicon["words"] + lexicon["known"]}
    assert {"dax", "wug"} <= listed.keys()
    assert listed["large"] == "area"


def test_any_word_with_a_meaning_can_be_found(client):
    found = get(client, "lexicon", find=" Blu")["found"]
    assert found[0] == {"word": "blue", "field": "hsi"}
    assert {"word": "small", "field": "area"} in get(client, "lexicon", find="smal")["found"]
    assert get(client, "lexicon", find="zzq")["found"] == get(client, "lexicon")["found"] == []


@pytest.mark.parametrize(("name", "kind"), [("main.js", "javascript"), ("base.css", "css")])
def test_the_pages_files_have_their_types_whatever_the_system_says(client, monkeypatch, name, kind):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, name[name.index(".") :], "text/plain")
    assert mimetypes.guess_type(name)[0] == "text/plain"
    assert client.get(f"/page/{name}").headers["content-type"].startswith(f"text/{kind}")


def test_stop_halts_without_waiting_and_never_starts_a_move(stills, monkeypatch):
    calls, busy, released = [], threading.Event(), threading.Event()
    with open_session(str(stills), Options()) as session:
        sight = session.rig.sight

        def held_up():
            busy.set()
            released.wait(60)
            return sight()

        def no_picture():
            raise NotNow("there is no picture yet")

        monkeypatch.setattr(session.rig, "stop", lambda: calls.append("halt"))
        monkeypatch.setattr(session.rig, "act", lambda *_: calls.append("move"))
        monkeypatch.setattr(session.rig, "sight", held_up)
        request, order = (
            threading.Thread(target=session.say, args=(text, Circumstances()))
            for text in ("the red one", "Stop! the blue one")
        )
        request.start()
        assert busy.wait(60)
        order.start()
        try:
            until(lambda: calls)
        finally:
            released.set()
            request.join()
            order.join()
        monkeypatch.setattr(session.rig, "sight", no_picture)
        with pytest.raises(NotNow):
            session.say("stop", Circumstances())
    assert calls == ["halt", "move", "halt"]  # the one move is the earlier request's
