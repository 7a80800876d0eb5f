from dataclasses import replace

import numpy as np
import pytest

from grounding import InputError, Lexicon, Recording, learn
from grounding._example import Example
from grounding.lexicon import Learner, learn_examples
from grounding.simulation import Language, lessons, requests, to_examples
from sensors import Scene, SceneObject, SensorGroup
from tests.grounding.drawn import scattered, table

LANGUAGE = Language.invented(3)


@pytest.fixture(scope="module")
def remarks():
    return to_examples(lessons(120, seed=3, language=LANGUAGE), targets=False)


@pytest.fixture(scope="module")
def invented(remarks):
    return learn_examples(remarks, language="und", from_scratch=True)


def accuracy(lexicon, examples):
    return np.mean(
        [
            lexicon.resolve(e.scene, e.text).ranking[0].id == e.scene.objects[e.target].id
            for e in examples
        ]
    )


def pointing(count, say, seed=0, **extras):
    """Lessons about object "a"; `say(scene, paints)` gives the words, or None to stay silent."""
    rng = np.random.default_rng(seed)
    drawn = (scattered(rng, **{k: draw(rng) for k, draw in extras.items()}) for _ in range(count))
    return [
        Example(str(n), s, text, 0)
        for n, (s, paints) in enumerate(drawn)
        if (text := say(s, paints))
    ]


def test_invented_words_find_their_groups_with_no_targets(invented):
    groups = {word: row.group for word, row in invented.words.items()}
    assert {word: groups[word] for word in LANGUAGE.content_words} == LANGUAGE.content_words
    assert [word for word in LANGUAGE.fillers if groups.get(word)] == []


def test_invented_relations_tell_twins_apart(invented):
    assert accuracy(invented, to_examples(requests(40, "twins", seed=3, language=LANGUAGE))) >= 0.9


def test_a_lexicon_learned_at_one_resolution_works_at_another(invented):
    def doubled(each):
        return replace(
            each,
            centroid=tuple(2 * v for v in each.centroid),
            box=tuple(2 * v for v in each.box),
            area=4 * each.area,
            outline=2 * each.outline,
        )

    for each in to_examples(requests(10, "relational", seed=3, language=LANGUAGE)):
        large = Scene(
            tuple(map(doubled, each.scene.objects)), tuple(2 * v for v in each.scene.size)
        )
        small, big = (
            invented.resolve(scene, each.text).ranking[0] for scene in (each.scene, large)
        )
        assert (big.id, big.probability) == (small.id, pytest.approx(small.probability, abs=0.02))


def test_talk_shuffled_between_scenes_grounds_nothing(remarks):
    texts = np.random.default_rng(0).permutation([each.text for each in remarks])
    shuffled = [replace(each, text=str(text)) for each, text in zip(remarks, texts, strict=True)]
    lexicon = learn_examples(shuffled, language="und", from_scratch=True)
    assert [row.word for row in lexicon.words.values() if row.group] == []


def test_the_same_seed_gives_the_same_file(remarks, tmp_path):
    for name in "ab":
        learn_examples(remarks[:160], language="und", seed=5).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_ignored_targets_have_no_effect(tmp_path):
    told = pointing(40, lambda scene, paints: f"ba {paints[0][::-1]}")
    wrong = [replace(each, target=1) for each in told]
    for name, examples in (("told", told), ("wrong", wrong)):
        learn_examples(examples, language="und", targets=False).save(tmp_path / name)
    assert (tmp_path / "told").read_bytes() == (tmp_path / "wrong").read_bytes()


def test_from_scratch_knows_no_word_that_it_has_not_heard():
    taught = pointing(30, lambda scene, paints: f"the {paints[0]} one")
    assert learn_examples(taught).group_of("teal") == "hsi"
    assert learn_examples(taught, from_scratch=True).group_of("teal") is None


def side(scene):
    """Of object "a" from object "b", where that is clear."""
    x, y = np.subtract(scene.objects[0].centroid, scene.objects[1].centroid)
    return None if abs(x) < abs(y) else "links" if x < 0 else "rechts"


def test_targets_show_that_the_referent_follows_the_relation_word():
    def say(scene, paints):
        return f"{paints[1]}ka {side(scene)} {paints[0]}ka" if side(scene) else f"{paints[0]}ka"

    lexicon = learn_examples(pointing(200, say), language="und", from_scratch=True)
    twins = table(("red", 120, 240), ("blue", 320, 240), ("red", 520, 240))
    chosen = [
        lexicon.resolve(twins, f"blueka {w} redka").ranking[0].id for w in ("links", "rechts")
    ]
    assert chosen == ["a", "c"]


@pytest.fixture(scope="module")
def german():
    names = {"red": "rot", "blue": "blau", "green": "grün", "yellow": "gelb"}

    def say(scene, paints):
        if side(scene) and scene.objects[2].centroid[1] < 240:
            return (
                f"der Stein ist {names[paints[0]]} und {side(scene)} von dem {names[paints[1]]}en"
            )
        x = scene.objects[0].centroid[0]
        return f"der {names[paints[0]]}e Stein " + "links" * int(x < 220) + "rechts" * int(x > 420)

    return learn_examples(pointing(260, say), language="de")


def test_one_word_is_a_region_in_one_use_and_a_relation_in_another(german):
    scene = table(("red", 60, 420), ("red", 440, 100), ("blue", 560, 100), ("green", 300, 300))
    assert german.resolve(scene, "der rote Stein links").ranking[0].id == "a"
    scene = table(("red", 300, 420), ("red", 340, 100), ("blue", 460, 100), ("green", 100, 300))
    assert german.resolve(scene, "der rote Stein links von dem blauen").ranking[0].id == "b"
    assert german.words["links von"].group == "relation"


@pytest.mark.parametrize("form", ["blaues", "dunkelblauer", "blaufarben"])
def test_an_unheard_form_borrows_from_its_stem(german, form):
    scene = table(("red", 100, 240), ("blue", 300, 240), ("green", 500, 240))
    assert german.resolve(scene, f"ein {form} Stein").ranking[0].id == "b"


def test_a_known_colour_word_adapts_to_these_speakers():
    taught = pointing(80, lambda scene, paints: f"the {paints[0].replace('green', 'teal')} one")
    green = table(("green", 100, 240), ("red", 300, 240))
    before, after = (
        each.field("teal", green)[0] for each in (Lexicon.builtin(), learn_examples(taught))
    )
    assert before < 0.2 and after > 2 * before


def test_a_circular_extra_has_no_seam():
    def say(scene, paints):
        return "nord" if np.cos(np.radians(scene.objects[0].extra["heading"][0])) > 0.7 else "ding"

    taught = pointing(120, say, heading=lambda rng: rng.uniform(0, 360, 3))
    lexicon = learn_examples(
        taught, language="und", groups=[SensorGroup.from_extra("heading", [360])]
    )
    scene = table(("red", 100, 240), ("red", 300, 240), ("red", 500, 240), heading=[359, 1, 180])
    before, after, south = lexicon.field("nord", scene)
    assert lexicon.words["nord"].group == "heading"
    assert before == pytest.approx(after, abs=0.05) and south < 0.2 * before


def test_a_users_own_group_is_learned_and_must_be_given_again_on_loading(tmp_path):
    rng = np.random.default_rng(0)
    parity = SensorGroup.from_function("parity", lambda each: int(each.id) % 2)
    scenes = [
        Scene(tuple(SceneObject(id=str(n)) for n in rng.permutation(99)[:3])) for _ in range(60)
    ]
    taught = [
        Example(str(n), s, ["even", "odd"][int(s.objects[0].id) % 2], 0)
        for n, s in enumerate(scenes)
    ]
    learn_examples(taught, groups=[parity]).save(tmp_path / "own.json")
    with pytest.raises(InputError, match="need your sensor group 'parity'"):
        Lexicon.load(tmp_path / "own.json")
    scene = Scene(tuple(SceneObject(id=name) for name in ("2", "7", "4")))
    assert (
        Lexicon.load(tmp_path / "own.json", groups=[parity]).resolve(scene, "odd").ranking[0].id
        == "7"
    )


def test_objects_without_measurements_teach_nothing():
    scene = Scene((SceneObject(id="1"), SceneObject(id="2")))
    lexicon = learn_examples([Example("s", scene, "the red one on the left", 0)] * 3)
    assert lexicon.words["red"].group is None


def test_a_few_lessons_teach_a_word_and_undo_takes_them_back():
    taught = pointing(
        40, lambda scene, paints: "this is a blicket" if paints[0] == "green" else None
    )[:5]
    learner, scene = Learner(Lexicon.builtin()), table(("red", 100, 240), ("green", 300, 240))
    assert learner.extend(taught).resolve(scene, "the blicket").ranking[0].id == "b"
    assert learner.lexicon.resolve(scene, "this is a dax").status == "none"
    for _ in taught:
        learner.undo()
    assert learner.lexicon.group_of("blicket") is None


def test_a_third_language_brings_its_closed_classes_in_the_recording(tmp_path):
    folder = tmp_path / "talk"
    folder.mkdir()
    (folder / "recording.json").write_text('{"format": 1, "language": "es"}')
    (folder / "Grammar.TOML").write_text('[classes]\nnot = ["no"]\n')
    (folder / "scenes.jsonl").write_text(
        "".join(
            f'{{"id": "{n}", "objects": [{{"id": "a", "rgb": [{200 + n}, 30, 30]}}, '
            f'{{"id": "b", "rgb": [30, 60, 200]}}]}}\n'
            for n in range(12)
        )
    )
    (folder / "utterances.jsonl").write_text(
        "".join(
            f'{{"scene": "{n}", "text": "{text}", "target": {{"object": "{name}"}}}}\n'
            for n in range(12)
            for text, name in (("rojo", "a"), ("azul", "b"))
        )
    )
    scene = table(("red", 100, 240), ("blue", 300, 240))
    lexicon = learn(Recording.open(folder))
    assert [lexicon.resolve(scene, text).ranking[0].id for text in ("rojo", "no rojo")] == [
        "a",
        "b",
    ]

    (folder / "Grammar.TOML").write_text('[classes]\nnever = ["no"]\n')
    with pytest.raises(InputError, match=r"Grammar\.TOML: classes\.never"):
        learn(Recording.open(folder))


def test_a_word_on_trial_tips_a_choice_but_is_neither_claimed_nor_said(tmp_path):
    common = pointing(60, lambda scene, paints: f"{paints[0]}ka")
    rare = pointing(40, lambda scene, paints: "zorp" if paints[0] == "green" else None, seed=1)[:3]
    rare = [replace(each, scene_id=f"rare {each.scene_id}") for each in rare]
    learn_examples(common + rare, language="und", from_scratch=True).save(tmp_path / "rare.json")
    lexicon = Lexicon.load(tmp_path / "rare.json")
    scene = table(("red", 100, 240), ("green", 300, 240), ("blue", 500, 240))
    assert lexicon.words["zorp"].group is None
    assert lexicon.resolve(scene, "zorp").ranking[0].id == "b"
    assert "zorp" not in lexicon.describe(scene)["b"]
