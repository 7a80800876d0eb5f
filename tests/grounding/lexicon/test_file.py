import json
from pathlib import Path

import pytest

from grounding import InputError, Lexicon
from grounding.lexicon import BUILTIN_FILE
from tests.grounding.drawn import flat_picture, table

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1" / "lexicon.json"


def test_the_format_1_lexicon_opens_with_its_meanings():
    lexicon = Lexicon.load(FORMAT_1)
    scene = table(("red", 120, 240), ("blue", 320, 240), ("red", 520, 240), weight=[20, 30, 190])
    asked = (
        "der blaue",
        "der rote links von dem blauen",
        "der rote rechts von dem blauen",
        "schwer",
    )
    assert [lexicon.resolve(scene, text).ranking[0].id for text in asked] == ["b", "a", "c", "c"]
    assert (lexicon.language, lexicon.words["schwer"].group) == ("de", "weight")


def test_saving_and_loading_changes_no_answer(tmp_path):
    Lexicon.builtin().save(tmp_path / "copy.json")
    _, scene = flat_picture()
    text = "the small red cube left of the blue ball"
    copy = Lexicon.load(tmp_path / "copy.json")
    assert copy.resolve(scene, text) == Lexicon.builtin().resolve(scene, text)
    assert copy.words == Lexicon.builtin().words


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "words.json"
    path.write_text("old")
    with pytest.raises(ValueError, match="JSON"):
        Lexicon.empty().with_sounds({"broken": float("nan")}).save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def edited(*keys, to):
    document = place = json.loads(BUILTIN_FILE.read_text(encoding="utf-8"))
    for key in keys[:-1]:
        place = place[key]
    place[keys[-1]] = to
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "line 1: not a lexicon"),
        (lambda: b"\x80\x04pickle", "not a lexicon"),
        (lambda: b'{"format": 1}', "not a lexicon"),
        (lambda: BUILTIN_FILE.read_bytes()[:5000], "line 1: not a lexicon"),
        (lambda: edited("format", to=2), "newer"),
        (lambda: edited("groups", "shape", "version", to=9), "version 9 of sensor group 'shape'"),
        (lambda: edited("attributes", "big", "weights", to="x"), "attributes.big.weights"),
        (lambda: edited("attributes", "big", "group", to="smell"), "'big' does not fit"),
        (lambda: edited("attributes", "big", "axis", to=[1]), "'big' does not fit"),
        (lambda: edited("relations", "above", "group", to="area"), "'above' does not fit"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content())
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        Lexicon.load(tmp_path / "bad.json")
