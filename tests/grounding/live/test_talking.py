"""Asking and teaching through the HTTP routes."""

import json
import urllib.request

import pytest

from grounding import Lexicon
from grounding.simulation import render
from sensors import Setup
from tests.fakes.streams import MjpegServer, write_video
from tests.fakes.waiting import until
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import LEFT, MIDDLE, RIGHT, TWINS, at, blicket_table, is_on, picks


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


@pytest.fixture(scope="module")
def shared(twins, out):
    with serving(twins, out=out) as client:
        yield client


@pytest.fixture
def client(shared):
    post(shared, "study", frozen=False, speaker=None, condition=None)
    post(shared, "reset")
    post(shared, "setup", clear=True)
    return shared


def ask(client, text, **more):
    return post(client, "utterances", text=text, **more)


def counts(client):
    return {each["word"]: each["count"] for each in get(client, "lexicon")["words"]}


def chance_of(answer, point):
    return next(each["probability"] for each in answer["ranking"] if is_on(each, point))


def test_the_scene_is_what_sense_gives(client, cli, twins):
    (sensed,) = cli("sense", twins / "0.png", "--json").lines
    scene = get(client, "scene")
    assert scene.keys() == sensed.keys()
    assert scene["size"] == [640, 480]
    assert [each | {"id": 0} for each in scene["objects"]] == [
        each | {"id": 0} for each in sensed["objects"]
    ]


def test_a_plain_client_needs_no_special_header(client):
    address = str(client.base_url.join("/api/utterances"))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(address, b'{"text": "the blue one"}') as reply:
        answer = json.load(reply)
    assert picks(answer, MIDDLE)
    assert len(answer["ranking"]) == 3
    assert counts(client) == {}  # a request teaches nothing


def test_a_target_is_learned_from_only_after_the_answer(client):
    untaught = ask(client, "the dax")
    taught = ask(client, "the dax", target=at(MIDDLE))
    assert taught["ranking"] == untaught["ranking"]
    assert counts(client)["dax"] == 1


def test_the_lexicon_lists_what_was_heard_apart_from_what_was_known(client):
    ask(client, "a large dax", target=at(MIDDLE))
    lexicon = get(client, "lexicon")
    heard = {each["word"]: (each["count"], each["known"]) for each in lexicon["words"]}
    assert heard == {"a": (1, None), "large": (1, "area"), "dax": (1, None)}
    known = {each["word"]: each["field"] for each in lexicon["known"]}
    assert (known["small"], known.get("large")) == ("area", None)
    assert client.get("/api/field", params={"word": "dax"}).status_code == 200
    assert client.get("/api/field", params={"word": "a"}).status_code == 404


def test_a_reply_narrows_an_ambiguous_request(client):
    request = ask(client, "the red cube")
    assert request["status"] == "ambiguous"
    assert request["question"]
    assert picks(ask(client, "the top one", reply_to=request["id"]), LEFT)  # of the two cubes
    assert picks(ask(client, "the top one"), MIDDLE)  # of all
    assert ask(client, "the green one", reply_to=request["id"])["status"] == "none"


def test_colour_words_adapt_in_the_conversation_but_are_saved_as_they_were(client, tmp_path):
    before = chance_of(ask(client, "the teal one"), MIDDLE)
    request = ask(client, "the teal one")
    post(client, "corrections", utterance=request["id"], target=at(MIDDLE))
    adapted = chance_of(ask(client, "the teal one"), MIDDLE)
    post(client, "reset", keep_words=True)
    assert counts(client)["teal"] == 1
    assert chance_of(ask(client, "the teal one"), MIDDLE) < adapted
    assert before < adapted


def test_a_second_correction_replaces_the_first_and_undo_walks_back(client):
    untaught = ask(client, "the teal one")
    post(client, "corrections", utterance=untaught["id"], target=at(MIDDLE))
    once = ask(client, "the teal one")
    post(client, "corrections", utterance=untaught["id"], target=at(RIGHT))
    assert counts(client)["teal"] == 1
    post(client, "undo")
    assert ask(client, "the teal one")["ranking"] == once["ranking"] != untaught["ranking"]
    post(client, "undo")
    assert ask(client, "the teal one")["ranking"] == untaught["ranking"]
    assert client.post("/api/undo").status_code == 409


def test_a_frozen_lexicon_neither_learns_nor_adapts_and_outlasts_a_reset(client):
    ask(client, "a dax", target=at(MIDDLE))
    post(client, "study", frozen=True)
    before = ask(client, "the teal one")
    assert ask(client, "the teal one", target=at(MIDDLE))["lesson"] == "frozen"
    assert ask(client, "the teal one")["ranking"] == before["ranking"]
    post(client, "reset")
    assert counts(client)["dax"] == 1
    assert "teal" not in counts(client)
    post(client, "study", frozen=False)
    post(client, "reset")
    assert counts(client) == {}


def test_a_point_on_no_object_is_answered_and_teaches_nothing(client):
    assert ask(client, "a dax", target=at((5, 5)))["lesson"] == "missed"
    assert counts(client) == {}


def test_the_studys_speaker_is_the_default_for_each_utterance(client):
    post(client, "study", speaker="p1", condition="quiet")
    answer = ask(client, "the blue one", speaker="p2")
    assert (answer["speaker"], answer["condition"]) == ("p2", "quiet")
    assert ask(client, "the blue one")["speaker"] == "p1"


def test_each_description_picks_its_own_object(client):
    for each in get(client, "descriptions")["objects"]:
        assert ask(client, each["description"])["ranking"][0]["id"] == each["id"]


def test_a_workspace_hides_what_is_outside_and_a_bad_one_changes_nothing(client):
    post(client, "setup", workspace=[0, 0, 420, 480])
    assert client.post("/api/setup", json={"workspace": [600, 0, 100, 100]}).status_code == 400
    assert picks(ask(client, "the red cube"), LEFT)


def test_saving_never_writes_over_a_file(client, out):
    ask(client, "a dax", target=at(MIDDLE))
    post(client, "setup", workspace=[10, 20, 600, 400], empty_table=True)
    first, second = (post(client, "save", what="lexicon")["path"] for _ in range(2))
    assert first != second
    assert "dax" in Lexicon.load(second).words
    setup = Setup.load(post(client, "save", what="setup")["path"])
    assert setup.workspace == (10, 20, 600, 400)
    assert setup.empty_table.shape == (480, 640, 3)
    assert client.get("/api/setup.json").content == (out / "setup-1.json").read_bytes()


def test_a_setup_for_another_camera_is_reported_and_can_be_cleared(twins):
    with serving(twins, setup=Setup(size=(320, 240), workspace=(0, 0, 100, 100))) as client:
        reply = client.post("/api/utterances", json={"text": "the blue one"})
        assert reply.status_code == 409
        assert "320" in get(client, "state")["source"]["problem"]
        post(client, "setup", clear=True)
        assert picks(ask(client, "the blue one"), MIDDLE)


def test_answers_follow_a_stream_as_the_table_changes():
    later = blicket_table(0)
    with MjpegServer(render(TWINS).rgb) as camera, serving(camera.url) as client:
        assert ask(client, "the green one")["status"] == "none"
        camera.picture = render(later).rgb
        until(lambda: picks(ask(client, "the green one"), later[0].position))


def test_a_video_that_has_ended_still_answers_and_says_that_its_picture_is_old(tmp_path):
    video = write_video(tmp_path / "table.avi", [render(TWINS).rgb] * 3)
    with serving(video) as client:
        until(lambda: ask(client, "the blue one")["stale"])
        assert get(client, "state")["source"]["state"] == "ended"
        assert picks(ask(client, "the blue one"), MIDDLE)
