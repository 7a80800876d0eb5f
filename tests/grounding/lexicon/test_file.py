import json
from pathlib import Path

import pytest

from grounding import InputError, Lexicon
from grounding.lexicon import BUILTIN_FILE
from grounding.listener import FEATURES
from tests.grounding.drawn import flat_picture, table

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1" / "lexicon.json"
BIG = ("attributes", "big", "fields")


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


def edited(*keys, to, of=BUILTIN_FILE):
    document = place = json.loads(of.read_text(encoding="utf-8"))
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
        (lambda: edited("format", to=3), "newer"),
        (lambda: edited("groups", "shape", "version", to=9), "version 9 of sensor group 'shape'"),
        (lambda: edited(*BIG, "area", "weights", to="x"), "attributes.big.fields.area.weights"),
        (lambda: edited(*BIG, to={"smell": {}}), "'big' is about an unknown group, 'smell'"),
        (lambda: edited(*BIG, "area", "axis", to=[1]), "'big' does not fit"),
        (lambda: edited("relations", "above", "fields", to={"area": {}}), "'above' does not fit"),
        (lambda: edited("feature_weights", to={"hue": {"plain": {}}}), "unknown group, 'hue'"),
        (lambda: edited("feature_weights", to={"hsi": {"plan": {}}}), "unknown context, 'plan'"),
        (
            lambda: edited("feature_weights", to={"hsi": {"plain": {"thruth": 1}}}),
            "unknown feature, 'thruth'; this group has truth, gist",
        ),
        (lambda: edited("reading_weights", to={"swop": 1}), "unknown feature, 'swop'"),
        (lambda: edited("preferences", to={"hsi|plain|": [1]}, of=FORMAT_1), "needs \\d+ numbers"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content())
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        Lexicon.load(tmp_path / "bad.json")


def test_a_saved_lexicon_keeps_its_answers_when_a_default_changes(tmp_path, monkeypatch):
    Lexicon.builtin().save(tmp_path / "saved.json")
    scene = table(("red", 120, 240), ("blue", 320, 240))
    before = Lexicon.load(tmp_path / "saved.json").resolve(scene, "the red one").ranking
    for feature in FEATURES:
        monkeypatch.setitem(feature.defaults, "color", 0.01)
    assert Lexicon.load(tmp_path / "saved.json").resolve(scene, "the red one").ranking == before
    assert Lexicon.load(BUILTIN_FILE).resolve(scene, "the red one").ranking != before


def test_a_weight_written_by_hand_counts_by_its_name(tmp_path):
    rightmost = {"centroid": {"word left": {"x rank": 20}}}
    (tmp_path / "edited.json").write_bytes(edited("feature_weights", to=rightmost))
    scene = table(("red", 120, 240), ("red", 520, 240))
    assert Lexicon.load(tmp_path / "edited.json").resolve(scene, "left").ranking[0].id == "b"


def test_a_meaning_may_span_groups(tmp_path):
    big = json.loads(BUILTIN_FILE.read_text(encoding="utf-8"))["attributes"]["big"]["fields"]
    tomato = {"fields": {"hsi": {"colors": {"red": 1}}, **big}}
    (tmp_path / "edited.json").write_bytes(edited("attributes", "blicket", to=tomato))
    Lexicon.load(tmp_path / "edited.json").save(tmp_path / "again.json")
    scene = table(("red", 100, 240, 25), ("blue", 300, 240, 90), ("red", 500, 240, 90))
    small_red, big_blue, big_red = Lexicon.load(tmp_path / "again.json").field("blicket", scene)
    assert max(small_red, big_blue) < 0.1 < 0.5 < big_red
