"""No command writes over what it reads, or leaves a draft behind."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from grounding import Lexicon, Recording
from grounding.recording import Writer
from sensors import Setup

FRAME = "study/frames/s1.png"


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rgb = np.full((60, 80, 3), 200, np.uint8)
    rgb[20:40, 20:40] = 200, 30, 30
    Path("photos").mkdir()
    Image.fromarray(rgb).save("photos/a.png")
    Setup().save("setup.json")
    Lexicon.empty().save("words.json")
    Path("colors.csv").write_text("label,hex\nred,#ff0000\n")
    with Recording.create("study", setup=Setup()).writer(durable=False) as writer:
        writer.add_utterance(writer.add_scene(rgb), "the red one", audio=b"sound")
        writer.add_event("note", lexicon=writer.add_file("start.json", Lexicon.empty().save))
    Path("study/grammar.toml").touch()


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("command", ["learn study -o", "evaluate study --csv"])
def test_no_file_of_a_recording_is_written_over(cli, command, link):
    files = [path for path in Path("study").rglob("*") if path.is_file()]
    assert len(files) >= 9
    for number, file in enumerate(files):
        output = f"link{number}" if link else file
        if link:
            link(file, output)
        before = contents()
        outcome = cli(*command.split(), output)
        assert outcome.code == 2 and "part of the recording" in outcome.err
        assert contents() == before


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    ("command", "read"),
    [
        ("learn study --setup setup.json -o out.json", "setup.json"),
        ("evaluate study --lexicon words.json --report out.html", "words.json"),
        ("evaluate study --compare words.json --csv out.csv", "words.json"),
        ("sense photos/a.png --draw out.png", "photos/a.png"),
        ("sense photos/a.png --setup setup.json --debug out.png", "setup.json"),
        ("resolve photos/a.png red --lexicon words.json --draw out.png", "words.json"),
        ("lux fit colors.csv -o out.npz", "colors.csv"),
        ("lux fit . -o out.npz", "colors.csv"),
        ("lux plot red --data colors.csv -o out.png", "colors.csv"),
    ],
)
def test_no_input_is_written_over_under_another_name(cli, command, read, link):
    link(read, command.split()[-1])
    before = contents()
    outcome = cli(*command.split())
    assert outcome.code == 2 and "would overwrite an input" in outcome.err
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        f"sense photos/a.png --draw {FRAME}",
        "rebuild -o study/start.json",
        "learn study -o absent/../study/events.jsonl",
        "learn study -o study/audio/u1.wav.transcript.json",
    ],
)
def test_a_recording_is_safe_however_it_is_reached(cli, command):
    before = contents()
    outcome = cli(*command.split())
    assert outcome.code == 2 and "part of the recording" in outcome.err
    assert contents() == before


def test_an_earlier_result_beside_a_recordings_files_is_replaced(cli):
    Path("study/rows.csv").write_text("earlier")
    assert cli("evaluate", "study", "--csv", "study/rows.csv").code == 0
    assert "utterance" in Path("study/rows.csv").read_text()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("command", ["import photos", "simulate --scenes 1 --requests 0"])
def test_a_command_that_is_told_to_end_leaves_nothing(cli, monkeypatch, command, number):
    add_scene = Writer.add_scene

    def add_and_signal(*arguments, **keywords):
        add_scene(*arguments, **keywords)
        assert callable(signal.getsignal(number))  # or it would end the tests themselves
        signal.raise_signal(number)

    monkeypatch.setattr(Writer, "add_scene", add_and_signal)
    before, handler = contents(), signal.signal(number, signal.SIG_DFL)  # not ignored, as by nohup
    try:
        assert cli(*command.split(), "-o", "new/recording").code == 128 + number
        assert signal.getsignal(number) == signal.SIG_DFL
    finally:
        signal.signal(number, handler)
    assert contents() == before
