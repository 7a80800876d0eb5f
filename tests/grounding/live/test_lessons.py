"""Lessons take effect at once, and the significance tests follow in the background."""

import threading

import pytest

from grounding import Lexicon, Recording
from grounding.lexicon import ExaminerProcess
from grounding.live import replay_as_run
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import blicket_table, record_tables

pytestmark = pytest.mark.slow


def green(client):
    return next(each["id"] for each in get(client, "scene")["objects"] if "green" in each["color"])


def teach(client, text="this is a blicket"):
    post(client, "utterances", text=text, target={"object": green(client)})


def row(client, word, **query):
    return next((e for e in get(client, "lexicon", **query)["words"] if e["word"] == word), None)


def test_no_request_waits_for_the_tests_and_replay_knows_when_they_came(tmp_path, monkeypatch):
    source = record_tables(tmp_path / "tables", map(blicket_table, range(9)))
    released, stage = threading.Event(), ExaminerProcess.stage
    monkeypatch.setattr(ExaminerProcess, "stage", lambda *a: released.wait() and stage(*a))
    with serving(source, record=tmp_path / "session") as client:
        try:
            for _ in range(8):
                teach(client)
                answer = post(client, "utterances", text="the blicket")
                assert (answer["status"], answer["referents"]) == ("ok", [green(client)])
                post(client, "step")
            assert get(client, "state")["learning"]
            assert row(client, "blicket", wait=False)["provisional"]
            assert get(client, "beliefs")["words"][0]["says"] == "a colour"
        finally:
            released.set()
        confirmed = row(client, "blicket")
        assert (confirmed["group"], confirmed["provisional"]) == ("hsi", False)
        assert post(client, "utterances", text="the blicket")["referents"] == [green(client)]
        post(client, "undo")
        post(client, "utterances", text="the blicket")
    recording = Recording.open(tmp_path / "session")
    assert {each.to_dict().get("tested") for each in recording.events} >= {0, 8}
    for each in replay_as_run(recording):
        assert each.resolution.to_dict()["ranking"] == each.answered["ranking"]


def test_a_forgotten_word_stays_forgotten_until_undo(stills, tmp_path):
    with serving(stills, record=tmp_path / "session", out=tmp_path) as client:
        post(client, "step")
        teach(client)
        post(client, "utterances", text="a dax is a red cube", kind="statement")
        refused = post(client, "utterances", text="a wug is red or blue", kind="statement")
        assert refused["lesson"] == "unusable"
        assert post(client, "lexicon/forget", word="Blickets") == {"word": "blicket"}
        assert client.post("/api/lexicon/forget", json={"word": "wug"}).status_code == 400
        assert row(client, "blicket") is None
        assert post(client, "utterances", text="the blicket")["status"] == "none"
    with serving(stills, record=tmp_path / "session", out=tmp_path) as client:
        assert row(client, "blicket") is None
        assert post(client, "undo")["text"] == "forget blicket"
        saved = Lexicon.load(post(client, "save", what="lexicon")["path"])
    assert saved.words["blicket"].provisional
    assert saved.belief("dax")[0].groups == ("hsi", "shape")
    assert not any(each.changed for each in replay_as_run(Recording.open(tmp_path / "session")))
