"""The commands, on recordings that hold sound and no text."""

import base64
import io
import json
import re

import numpy as np
import pytest
import soundfile
from PIL import Image, ImageDraw

from grounding import Lexicon, Recording, learn
from grounding.speech import Transcriber, transcript_path

COLORS = {"ai": (200, 30, 30), "ua": (30, 170, 50), "iu": (30, 50, 200)}
ENGLISH = {"ai": "red", "ua": "green", "iu": "blue"}
THREE = [{"id": word, "rgb": rgb} for word, rgb in COLORS.items()]


@pytest.fixture(scope="module")
def lessons(speak, tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("lessons"), np.random.default_rng(0)
    with Recording.create(folder / "recording").writer(durable=False) as writer:
        for number, color in enumerate([*COLORS] * 20):
            rgb = (COLORS[color] + rng.integers(-20, 20, 3)).tolist()
            text = " ".join(rng.permutation([color, *["eo"] * (number % 2)]))
            scene = writer.add_scene(objects=[{"id": "1", "rgb": rgb}])
            writer.add_utterance(scene, audio=speak(folder / "said.wav", text, number))
    return folder / "recording"


@pytest.fixture(scope="module")
def lexicon(lessons):
    learn(Recording.open(lessons)).save(lessons.parent / "spoken.json")
    return lessons.parent / "spoken.json"


@pytest.fixture
def requests(speak, tmp_path):
    """One for each colour, then a silence."""
    soundfile.write(tmp_path / "silence.wav", np.zeros(8000), 8000)
    with Recording.create(tmp_path / "requests").writer(durable=False) as writer:
        for color in COLORS:
            audio = speak(tmp_path / "said.flac", f"eo {color}", 999, rate=22050)
            scene = writer.add_scene(objects=THREE)
            writer.add_utterance(scene, audio=audio, target={"object": color})
        writer.add_utterance(scene, audio=tmp_path / "silence.wav")
    return tmp_path / "requests"


@pytest.fixture
def whisper_runs(monkeypatch):
    """Stands in for the model: it hears the requests in English, in their order."""
    runs = []

    def recognize(self, samples, expected):
        runs.append(expected)
        return f"Take the {[*ENGLISH.values()][len(runs) - 1]} one."

    monkeypatch.setattr(Transcriber, "_recognize", recognize)
    return runs


def test_learn_grounds_the_colours_and_not_the_filler(cli, lessons, tmp_path):
    (learned,) = cli("learn", lessons, "-o", tmp_path / "spoken.json", "--json").lines
    words = learned["words"]
    assert [(each["count"], each["group"]) for each in words if each["group"]] == [(20, "hsi")] * 3
    # Of the filler's 30 uses, some are heard as one word with the colour that follows.
    assert 15 <= sum(each["count"] for each in words if not each["group"]) <= 30


def test_resolve_picks_the_block_of_a_spoken_colour(cli, lexicon, speak, tmp_path):
    picture = Image.new("RGB", (640, 480), (200, 200, 195))
    for left, rgb in zip((80, 280, 480), COLORS.values(), strict=True):
        ImageDraw.Draw(picture).rectangle((left, 200, left + 70, 270), fill=rgb)
    picture.save(tmp_path / "table.png")
    audio = speak(tmp_path / "request.mp3", "eo ua", 999, rate=44100)
    asked = ["resolve", tmp_path / "table.png", "--audio", audio, "--json"]
    (answer,) = cli(*asked, "--lexicon", lexicon).lines
    assert answer["status"] == "ok"
    assert answer["ranking"][0]["centroid"] == pytest.approx([315, 235], abs=5)
    refused = cli(*asked)
    assert refused.code == 2
    assert "--transcribe" in refused.err


def test_replay_hears_each_request_and_nothing_in_silence(cli, lexicon, requests):
    *spoken, silent = cli("replay", requests, "--lexicon", lexicon, "--json").lines
    assert [line["ranking"][0]["id"] for line in spoken] == [*COLORS]
    assert (silent["text"], silent["status"]) == ("", "none")


def test_the_report_plays_every_discovered_word(cli, lexicon, requests, tmp_path):
    report = tmp_path / "report.html"
    (scores,) = cli("evaluate", requests, "--lexicon", lexicon, "--report", report, "--json").lines
    assert (scores["accuracy"], scores["n"]) == (1, 3)
    sources = re.findall(r'<audio[^>]* src="data:audio/wav;base64,([^"]+)"', report.read_text())
    assert len(set(sources)) >= 3 * len(COLORS) + 1
    assert all(soundfile.info(io.BytesIO(base64.b64decode(s))).duration > 0.2 for s in sources)


def test_transcription_runs_once_and_passes_over_silence(cli, requests, whisper_runs):
    *spoken, silent = cli("replay", requests, "--transcribe", "--json").lines
    assert [line["ranking"][0]["id"] for line in spoken] == [*COLORS]
    assert (silent["text"], silent["status"]) == ("", "none")
    assert cli("evaluate", requests, "--transcribe", "--json").lines[0]["accuracy"] == 1
    assert len(whisper_runs) == 3
    stored = json.loads(transcript_path(requests / "audio" / "u1.flac").read_text())
    assert stored["text"] == "Take the red one."


def test_learning_from_transcripts_discovers_nothing(cli, requests, whisper_runs, tmp_path):
    assert cli("learn", requests, "-o", tmp_path / "heard.json", "--transcribe").code == 0
    learned = Lexicon.load(tmp_path / "heard.json")
    assert (learned.words["take"].count, learned.sounds) == (3, None)


def test_a_cut_off_file_is_named_and_no_lexicon_is_written(cli, requests, tmp_path):
    audio = requests / "audio" / "u2.flac"
    audio.write_bytes(audio.read_bytes()[:3000])
    outcome = cli("learn", requests, "-o", tmp_path / "spoken.json")
    assert outcome.code == 2
    assert "u2.flac: is cut off" in outcome.err
    assert not (tmp_path / "spoken.json").exists()
