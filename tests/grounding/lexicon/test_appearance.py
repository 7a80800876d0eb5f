"""The groups `appearance` and `label` are learned and stored like any other."""

import numpy as np
import pytest

import sensors
from grounding import Lexicon
from grounding._example import Example
from grounding.lexicon import learn_examples
from sensors import Scene, SceneObject

WORDS = "dax", "wug", "fep", "toma"
LOOKS = np.random.default_rng(0).normal(size=(4, 64))


def table(rng, group, model="a model"):
    kinds = rng.permutation(4)[:3]
    looks = [
        {"appearance": LOOKS[k] + rng.normal(0, 0.3, 64), "appearance_model": model} for k in kinds
    ]
    own = looks if group == "appearance" else [{"label": f"class {k}"} for k in kinds]
    objects = [SceneObject(id=WORDS[k], **each) for k, each in zip(kinds, own, strict=True)]
    return Scene(objects, (640, 480))


@pytest.fixture(scope="module", params=["appearance", "label"])
def learned(request, tmp_path_factory):
    rng = np.random.default_rng(1)
    scenes = [table(rng, request.param) for _ in range(60)]
    examples = [Example("s", scene, f"the {scene.objects[0].id}", target=0) for scene in scenes]
    path = tmp_path_factory.mktemp("lexicon") / "words.json"
    learn_examples(examples).save(path)
    return request.param, Lexicon.load(path)


def test_words_are_grounded_in_the_group_and_survive_saving(learned):
    group, lexicon = learned
    scene = table(np.random.default_rng(2), group)
    for each in scene.objects:
        assert lexicon.group_of(each.id) == group
        assert lexicon.resolve(scene, f"the {each.id}").ranking[0].id == each.id


@pytest.mark.parametrize("learned", ["appearance"], indirect=True)
def test_another_models_embeddings_are_refused(learned):
    scene = table(np.random.default_rng(2), "appearance", model="another")
    with pytest.raises(sensors.InputError, match=r"a model, but this scene has another"):
        learned[1].resolve(scene, "the dax")
