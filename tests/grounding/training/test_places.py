"""Words for places, learned from the destinations of moves."""

import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.moves import scores
from grounding import InputError, Lexicon, Recording
from grounding._example import Example
from grounding.lexicon import learn_examples
from sensors import Scene
from tests.grounding.drawn import scattered, table

NAMES = ("7", "12", "kora", "belu", "santi mo", "3")
OFFSETS = {"mun": (-48, 0), "tek": (48, 0), "oru": (0, -48), "pa": (0, 0), "du mun": (-96, 0)}
FIRST = table(("red", 100, 300), ("blue", 300, 200), ("green", 500, 100))
SECOND = table(("green", 120, 80), ("yellow", 400, 350), ("red", 550, 120))


def marked_moves(count, seed):
    """In an invented language, with postpositions and with the destination first half the time."""
    rng = np.random.default_rng(seed)
    for number in range(count):
        cells = rng.permutation(9)[: len(NAMES)]
        drawn = table(*(("red", cell % 3 * 190 + 140, cell // 3 * 140 + 100) for cell in cells))
        marks = np.eye(len(NAMES)).tolist()
        objects = [
            replace(o, extra={"mark": tuple(m)}) for o, m in zip(drawn.objects, marks, strict=True)
        ]
        moved, landmark = rng.permutation(len(NAMES))[:2].tolist()
        word = list(OFFSETS)[number % len(OFFSETS)]
        parts = rng.permutation([f"{NAMES[moved]} wo", f"{NAMES[landmark]} no {word} ni"])
        point = tuple(np.add(objects[landmark].centroid, OFFSETS[word]).tolist())
        text = f"{' '.join(parts)} oite"
        yield Example(str(number), Scene(objects, drawn.size), text, moved, destination=point)


@pytest.fixture(scope="module")
def learned():
    return learn_examples(list(marked_moves(150, 0)), language="und", from_scratch=True)


def test_names_word_order_and_places_are_learned_from_scratch(learned, tmp_path):
    learned.save(tmp_path / "moves.json")
    found = scores(Lexicon.load(tmp_path / "moves.json"), list(marked_moves(30, 1)))
    assert found["also put"] == 1
    assert found["ok and right"] > 0.9
    assert {learned.group_of(name) for name in ("7", "kora", "santi")} == {"mark"}


def test_a_learned_word_can_mean_on_and_a_name_alone_is_a_pick(learned):
    scene = next(marked_moves(1, 2)).scene
    assert learned.resolve(scene, "7 wo kora no pa ni oite").destination.object == "c"
    assert [step.action for step in learned.resolve(scene, "kora").steps] == ["pick"]


@pytest.mark.parametrize("landmark", ["12", "kora"])
def test_a_learned_move_is_not_ok_without_its_landmark(learned, landmark):
    scene = next(marked_moves(1, 2)).scene
    without = replace(scene, objects=(scene.objects[0], *scene.objects[3:]))
    assert learned.resolve(without, f"7 wo {landmark} no mun ni oite").status != "ok"


def test_colours_and_a_region_are_learned_from_moves_alone():
    def moves(count, rng):
        for number in range(count):
            scene, (moved, landmark, _) = scattered(rng)
            x, y = scene.objects[1].centroid
            said, point = (f"bajo el {landmark}", (x, y + 50)) if number % 2 else ("allá", (30, 30))
            yield Example(str(number), scene, f"pon el {moved} {said}", 0, destination=point)

    rng = np.random.default_rng(0)
    lexicon = learn_examples(list(moves(80, rng)), language="und", from_scratch=True)
    for move in moves(10, rng):
        answer = lexicon.resolve(move.scene, move.text)
        assert answer.referents == ["a"]
        if answer.status == "ok" or "allá" in move.text:
            assert answer.destination.point == pytest.approx(move.destination, abs=640 / 12)
    free, taken = (
        table(("red", 90, 90), ("blue", 300, 200), ("green", 300, y)) for y in (400, 250)
    )
    assert lexicon.resolve(free, "pon el red bajo el blue").status == "ok"
    assert "no free place" in lexicon.resolve(taken, "pon el red bajo el blue").reason


def test_a_stored_weight_of_an_unknown_feature_is_named(learned, tmp_path):
    learned.save(path := tmp_path / "moves.json")
    stored = json.loads(path.read_text(encoding="utf-8"))
    path.write_text(json.dumps({**stored, "place_weights": {"landmark": {"aslant": 1}}}))
    with pytest.raises(InputError, match="aslant"):
        Lexicon.load(path)


@pytest.mark.parametrize(
    "words, shown, expected",
    [
        ("zorp the {}", (250, 204), (352, 350)),
        ("zorp the {}", (345, 155), (448, 302)),
        ("astride the {}", "b", (400, 350)),
        ("hard aport of the {}", (180, 200), (352, 350)),
        ("yonder", (560, 420), (560, 420)),
        ("in the dock", (560, 420), (560, 420)),
        ("sunward", (100, 200), (120, 20)),
    ],
)
def test_one_move_teaches_a_word_for_a_place(words, shown, expected):
    said = f"put the red one {words.format('blue one')}"
    taught = Lexicon.builtin().teach(FIRST, said, "a", destination=shown)
    answer = taught.resolve(SECOND, f"put the green one {words.format('yellow one')}")
    assert answer.status == "ok"
    assert answer.destination.point == pytest.approx(expected, abs=12)


def test_a_taught_direction_takes_a_distance_widens_to_near_and_can_be_forgotten(tmp_path):
    said = "put the red one zorp the blue one"
    left = Lexicon.builtin().teach(FIRST, said, "a", destination=(250, 200))
    left.save(tmp_path / "taught.json")
    far = Lexicon.load(tmp_path / "taught.json").resolve(
        SECOND, "put the green one three blocks zorp the yellow one"
    )
    assert far.destination.point == pytest.approx((272, 350), abs=5)
    near = left.teach(FIRST, said, "a", destination=(350, 200))
    nearest = near.resolve(SECOND, "put the red one zorp the yellow one").destination.point
    assert nearest == pytest.approx((410, 302), abs=40)
    assert near.forget("zorp").resolve(FIRST, said).status != "ok"


def test_a_move_teaches_nothing_false_of_where_its_target_is_now():
    said = "put the red one to the right of the blue one"
    taught = Lexicon.builtin().teach(FIRST, said, "a", destination=(350, 200))
    assert np.array_equal(
        taught.field("right of", FIRST), Lexicon.builtin().field("right of", FIRST)
    )


def test_a_few_moves_in_a_recording_teach_a_word():
    rng, examples = np.random.default_rng(0), []
    for number in range(5):
        scene, (moved, landmark, _) = scattered(rng)
        text = f"put the {moved} one zorp the {landmark} one"
        point = (scene.objects[1].centroid[0], scene.objects[1].centroid[1] + 50)
        examples.append(Example(str(number), scene, text, 0, destination=point))
    answer = learn_examples(examples).resolve(SECOND, "put the red one zorp the yellow one")
    assert answer.destination.point == pytest.approx((400, 398), abs=5)


@pytest.mark.parametrize("given", [{"destination": (1, 2)}, {"target": "a", "destination": "z"}])
def test_a_destination_needs_a_target_and_a_place(given):
    with pytest.raises(InputError, match="destination"):
        Lexicon.builtin().teach(FIRST, "put it there", **given)


@pytest.mark.slow
def test_a_tenth_of_the_moves_corpus_places_blocks_for_other_speakers(data):
    train, dev = (list(Recording.open(data / "moves" / n).examples()) for n in ("train", "dev"))
    found = scores(learn_examples(train[::10]), dev[::5])
    assert found["right block"] >= 0.96
    assert found["also put"] >= 0.6
