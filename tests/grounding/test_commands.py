import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from grounding import Recording
from grounding.cli import _COMMANDS
from grounding.listener import Candidate, Destination, Resolution, Step
from sensors import Setup
from tests.grounding.drawn import flat_picture

BLOCKS = Path(__file__).parents[2] / "recordings" / "blocks"


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(flat_picture()[0]).save(tmp_path / "table.png")
    return tmp_path / "table.png"


def test_resolve_ranks_every_object_and_draws_the_referent(cli, photo, tmp_path):
    [answer] = cli(
        "resolve", photo, "the blue ball", "--json", "--draw", tmp_path / "out.png"
    ).lines
    assert answer["status"] == "ok" and len(answer["ranking"]) == 5
    assert answer["ranking"][0]["centroid"] == pytest.approx([360, 320], abs=2)
    assert Image.open(tmp_path / "out.png").tobytes() != Image.open(photo).tobytes()


def test_resolve_explains_itself(cli, photo):
    printed = cli("resolve", photo, "the red zorp left of the ball", "--explain").out
    assert "reading: [red, left of [ball]]" in printed and "unknown words: zorp" in printed


def test_a_word_that_the_terminal_cannot_show_is_escaped(photo):
    command = [sys.executable, "-m", "grounding", "resolve", photo, "the grünliche ball"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, text=True
    )
    assert done.returncode == 0 and r"gr\xfcnliche" in done.stdout


def test_no_such_object_is_a_result(cli, photo):
    outcome = cli("resolve", photo, "the purple one")
    assert outcome.code == 0 and 'fits "purple"' in outcome.out


def test_resolve_will_not_draw_over_its_photo(cli, photo):
    before = photo.read_bytes()
    assert cli("resolve", photo, "the ball", "--draw", photo).code == 2
    assert photo.read_bytes() == before


def test_describe_names_each_object(cli, photo):
    [answer] = cli("describe", photo, "--json").lines
    said = {each["description"] for each in answer["objects"]}
    assert len(said) == 5 and "the blue one" in said


def test_learn_writes_a_lexicon_that_resolve_uses(cli, photo, tmp_path):
    path = tmp_path / "blocks.json"
    [result] = cli("learn", BLOCKS, "-o", path, "--from-scratch", "--no-targets", "--json").lines
    rows = {row["word"]: row for row in result["words"]}
    groups = [rows[word]["group"] for word in ("red", "small", "cone", "left of", "the")]
    assert groups == ["hsi", "area", "shape", "relation", None]
    assert 0 < rows["red"]["p"]["hsi"] <= rows["red"]["q"]["hsi"] < 0.05
    [answer] = cli("resolve", photo, "the green one", "--lexicon", path, "--json").lines
    assert answer["ranking"][0]["centroid"] == pytest.approx([500, 113], abs=4)


def test_a_file_that_is_no_lexicon_exits_2(cli, photo):
    outcome = cli("resolve", photo, "the ball", "--lexicon", photo)
    assert outcome.code == 2 and "table.png: not a lexicon" in outcome.err


@pytest.mark.parametrize("command", _COMMANDS)
def test_every_command_has_an_example(cli, command):
    assert f"grounding {command}" in cli(command, "--help").out.partition("Example")[2]


def test_help_imports_nothing_heavy():
    code = "import sys, json, grounding.cli; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert not {"numpy", "cv2", "scipy", "matplotlib", "pydantic"} & set(loaded)


def test_the_version_is_shown(cli):
    assert cli("--version").out.startswith("lux-grounding 0.")


def test_objects_have_millimetres_only_where_the_table_is_calibrated(cli, photo, tmp_path):
    setup, folder = tmp_path / "setup.json", tmp_path / "recording"
    Setup(table_transform=[[0.5, 0, 0], [0, -0.5, 240], [0, 0, 1]]).save(setup)
    with Recording.create(folder, setup=Setup.load(setup)).writer() as writer:
        writer.add_utterance(writer.add_scene(photo), "the blue ball")
    ball = pytest.approx([180, 80], abs=1)

    [sensed] = cli("sense", photo, "--setup", setup, "--json").lines
    [resolved] = cli("resolve", photo, "the blue ball", "--setup", setup, "--json").lines
    [replayed], [from_cache] = (cli("replay", folder, "--json").lines for _ in range(2))

    assert ball in [each["mm"] for each in sensed["objects"]]
    assert [each["ranking"][0]["mm"] for each in (resolved, replayed, from_cache)] == [ball] * 3
    assert "mm" not in cli("resolve", photo, "the ball", "--json").lines[0]["ranking"][0]


def test_a_put_is_printed_in_millimetres_and_drawn_as_an_arrow(cli, photo, tmp_path, monkeypatch):
    def put_two(_, scene, *__):
        ranking = [Candidate(each.id, each.centroid, each.box, 0.2) for each in scene.objects]
        steps = [
            Step("put", "0", Destination((40, 440))),
            Step("put", "1", Destination((9, 9), "2")),
        ]
        return Resolution("ok", ranking, referents=["0", "1"], steps=steps)

    monkeypatch.setattr("grounding.lexicon._lexicon.resolve", put_two)
    Setup(table_transform=[[0.5, 0, 0], [0, 0.5, 0], [0, 0, 1]]).save(tmp_path / "setup.json")
    drawn = tmp_path / "out.png"

    out = cli("resolve", photo, "…", "--setup", tmp_path / "setup.json", "--draw", drawn).out

    assert "ok: objects 0, 1\n1. put 0 at 40,440 (20,220 mm)\n2. put 1 on 2" in out
    assert Image.open(drawn).getpixel((40, 440)) == (255, 0, 200)
