"""Words over nominal groups and embeddings."""

import json

import numpy as np
import pytest

from benchmarks._talk import about_classes, accuracy, name_of, scene_of
from grounding import InputError, Lexicon, Recording, learn
from grounding._example import Example
from grounding.lexicon import learn_examples


def test_classes_of_an_embedding_are_named_with_no_targets(tmp_path):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(10, 96))
    taught, tested = (
        about_classes(rng, count, 10, lambda each: centres[each] + rng.normal(size=96))
        for count in (220, 40)
    )
    learn_examples(taught, targets=False, from_scratch=True).save(tmp_path / "looks.json")
    lexicon = Lexicon.load(tmp_path / "looks.json")
    grounded = {word: row.group for word, row in lexicon.words.items() if row.group}
    assert grounded == {name_of(each): "look" for each in range(10)}
    assert accuracy(lexicon, tested) >= 0.98
    absent = scene_of(rng, 3, extra=[{"look": tuple(each)} for each in centres[1:4]])
    assert lexicon.resolve(absent, name_of(0)).status == "none"


@pytest.mark.slow
def test_a_name_means_its_own_class_and_not_that_of_its_usual_neighbour():
    rng, names = np.random.default_rng(0), ["1", "2", "koka kola", "pepso", "5", "shel"]
    marks = [{"mark": tuple(each)} for each in np.eye(6).tolist()]
    taught = []
    for number, target in enumerate(rng.integers(6, size=150).tolist()):
        text = f"put {names[target]} by {names[(target + 1 + (number % 4 == 0)) % 6]}"
        taught.append(Example(str(number), scene_of(rng, 6, extra=marks), text, target))
    vocabulary = learn_examples(taught)._vocabulary
    space = vocabulary.spaces["mark"]
    basis = space.basis(space.scaled(np.eye(6)))
    true = np.array([basis @ vocabulary.attributes[name].main.weights > 0 for name in names])
    assert (true == np.eye(6)).all()


def recording(folder, declared, values):
    objects = [{"id": str(at), "extra": {"look": each}} for at, each in enumerate(values)]
    header = {"format": 1, "groups": {"look": declared}}
    (folder / "recording.json").write_text(json.dumps(header))
    (folder / "scenes.jsonl").write_text(json.dumps({"id": "s", "objects": objects}) + "\n")
    (folder / "utterances.jsonl").write_text('{"scene": "s", "text": "a dax"}\n' * 2)
    return Recording.open(folder)


@pytest.mark.parametrize("kind", ["linear", "nominal", "embedding"])
def test_a_recording_declares_a_groups_kind(tmp_path, kind):
    learn(recording(tmp_path, {"kind": kind}, [[1, 0], [0, 1]])).save(tmp_path / "learned.json")
    assert json.loads((tmp_path / "learned.json").read_text())["groups"]["look"]["kind"] == kind


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"kind": "ordinal"}, "groups.look.kind"),
        ({"kind": "circular"}, '"periods" go with'),
        ({"kind": "nominal"}, "from 0 to 1 for each class"),
    ],
)
def test_a_kind_that_does_not_suit_the_values_is_refused(tmp_path, declared, cause):
    with pytest.raises(InputError, match=cause):
        learn(recording(tmp_path, declared, [[3], [7]]))
