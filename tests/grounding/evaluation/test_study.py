"""Scoring a live session, from a recording in the form in which it is stored."""

import numpy as np
import pytest
import soundfile

from grounding import Lexicon, Recording

OBJECTS = [
    {"id": "red", "rgb": [220, 30, 30], "centroid": [100, 240]},
    {"id": "blue", "rgb": [30, 50, 220], "centroid": [500, 240]},
]
# Text, kind, target, and the object that the session answered with.
TURNS = [
    ("the blicket", "request", "blue", "red"),
    ("this is a blicket", "statement", "blue", "red"),
    ("the blicket", "request", "blue", "blue"),
    (None, "request", "blue", "red"),
    ("a blicket please", "request", "blue", "blue"),
    ("the red one", "request", "red", "red"),
    ("the red one", "request", None, "red"),
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    soundfile.write(folder / "hum.wav", np.sin(np.arange(8000) / 9) / 2, 16000)
    recording = Recording.create(folder / "session")
    with recording.writer(durable=False) as writer:
        writer.add_event("start", lexicon=writer.add_file("start.json", Lexicon.builtin().save))
        for text, kind, meant, chosen in TURNS:
            said = writer.add_utterance(
                writer.add_scene(objects=OBJECTS, size=(640, 480)),
                text,
                audio=None if text else folder / "hum.wav",
                target=meant and {"object": meant},
            )
            taught = {"target": {"object": meant}, "object": meant} if kind == "statement" else {}
            answer = {"status": "ok", "ranking": [{"id": chosen, "probability": 0.9}]}
            writer.add_event("answer", utterance=said.id, kind=kind, **answer, **taught)
    return recording.path


def test_requests_are_scored_as_they_were_answered(cli, study):
    outcome = cli("evaluate", study, "--json")
    (result,) = outcome.lines
    assert (result["n"], result["accuracy"]) == (4, 0.75)
    assert result["errors"]["unknown word"] == 1  # asked before the word was taught
    assert result["left_out"] == {"statements": 1, "no_target": 1, "no_text": 1}
    assert "--transcribe" in outcome.err and "no target" in outcome.err


@pytest.mark.parametrize("options", [["--fixed"], ["--folds", 2]])
def test_new_answers_leave_out_statements_and_a_clip_too(cli, study, options):
    outcome = cli("evaluate", study, "--json", *options)
    assert outcome.lines[0]["n"] == 4
    assert "For the session's own" in outcome.err


def test_statements_are_scored_when_asked_for(cli, study):
    (result,) = cli("evaluate", study, "--statements", "--json").lines
    assert (result["n"], result["accuracy"]) == (5, 0.6)


def test_a_study_gets_a_report(cli, study, tmp_path):
    assert cli("evaluate", study, "--report", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "As answered in the session" in page and "75.0%" in page and "blicket" in page


def test_replay_keeps_an_answer_stored_without_steps_and_says_where_todays_differs(cli, study):
    first, *_, last = cli("replay", study, "--json").lines
    assert first["answered"]["steps"] == [{"action": "pick", "object": "red", "destination": None}]
    assert first["changed"] and {"status", "steps"} <= set(first["differs"])
    assert (last["changed"], last["differs"]) == (False, [])
