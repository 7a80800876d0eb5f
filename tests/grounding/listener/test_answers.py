import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding import InputError, Lexicon
from sensors import Scene, SceneObject
from tests.grounding.drawn import flat_picture, table

PAIR = table(("red", 120, 240), ("red", 520, 240), ("teal", 320, 100))


def ask(text, scene=PAIR, **options):
    return Lexicon.builtin().resolve(scene, text, **options)


def test_a_colour_that_nobody_taught_comes_from_lux():
    answer = ask("the teal one")
    assert (answer.status, answer.ranking[0].id) == ("ok", "c")


def test_an_ambiguous_request_gets_a_question_whose_answer_settles_it():
    first = ask("the red one")
    assert (first.status, first.question) == ("ambiguous", "the left one or the right one?")
    second = ask("the right one", narrowing=first)
    assert (second.status, second.ranking[0].id) == ("ok", "b")


def test_none_names_the_word_that_fits_nothing():
    answer = ask("the yellow one on the left")
    assert (answer.status, answer.unfitting) == ("none", ["yellow"])
    assert sum(each.probability for each in answer.ranking) < 0.5
    assert len(answer.ranking) == 3


def test_a_missing_landmark_is_named():
    answer = ask("the red one left of the yellow one")
    assert (answer.status, answer.unfitting) == ("none", ["yellow"])


def test_unknown_words_are_listed_and_alone_pick_nothing():
    assert ask("the teal zorp").unknown == ["zorp"]
    assert ask("zorp blick").status == "none"


@pytest.mark.parametrize("word", ["stand", "start", "being", "around", "past", "block"])
def test_an_ordinary_word_is_not_taken_for_a_misspelling(word):
    assert Lexicon.builtin().group_of(word) is None


def test_an_empty_table_is_an_answer():
    answer = ask("the red one", Scene((), (640, 480)))
    assert (answer.status, answer.ranking) == ("none", [])


def test_the_explanation_gives_each_words_group_role_and_scores():
    answer = ask("the red one left of the teal one")
    assert answer.reading == "[red, left of [teal]]"
    assert [(each.word, each.group, each.role) for each in answer.evidence] == [
        ("red", "hsi", "target"),
        ("left of", "relation", "relation"),
        ("teal", "hsi", "landmark"),
    ]
    assert answer.evidence[0].scores["a"] > 0.5 > answer.evidence[0].scores["c"]


def test_an_utterance_past_the_limit_is_refused():
    with pytest.raises(InputError, match="past the limit of 400"):
        ask("red " * 401)


def test_the_deepest_nesting_that_fits_the_limit_is_answered():
    assert len(ask("the red one " + "left of the teal one " * 79).ranking) == 3


def test_descriptions_use_a_place_or_relation_only_where_qualities_fail():
    said = Lexicon.builtin().describe(PAIR)
    assert said["c"] in ("the teal one", "the blue one")
    assert "left" in said["a"] and "right" in said["b"]


def test_each_description_leads_back_to_its_object():
    _, scene = flat_picture()
    for name, text in Lexicon.builtin().describe(scene).items():
        answer = ask(text, scene)
        assert (answer.status, answer.ranking[0].id) == ("ok", name), text
        assert len(text.split()) <= 4


TEXT = """the a one red teal darker biggest small ball left right top middle of to from above
between and or not than second last three 0 99 your my you me it its is that with closest far next
more less most almost . , zorp"""
WORDS = TEXT.split()
SCENES = [
    PAIR,
    table(("red", 320, 240)),
    table(("red", 320, 240), ("red", 320, 240)),
    Scene((SceneObject(id="a"), SceneObject(id="b", rgb=(0, 0, 0)), *PAIR.objects[2:])),
    Scene((SceneObject(id="a"), SceneObject(id="b"))),
]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join) | st.text(max_size=40),
    st.sampled_from(SCENES),
    st.sampled_from(["beside", "opposite"]),
)
def test_any_utterance_ranks_every_object_with_sound_probabilities(text, scene, listener):
    answer = ask(text, scene, listener=listener)
    chances = [each.probability for each in answer.ranking]
    assert sorted(each.id for each in answer.ranking) == [each.id for each in scene.objects]
    assert chances == sorted(chances, reverse=True)
    assert min(chances) >= 0 and sum(chances) <= 1
    assert (answer.question is not None) == (answer.status == "ambiguous")


@pytest.mark.parametrize("scene", SCENES)
def test_every_object_is_described_however_little_is_measured(scene):
    assert list(Lexicon.builtin().describe(scene)) == [each.id for each in scene.objects]


def test_a_landmark_with_nothing_on_that_side_is_not_taken_for_the_target():
    answer = ask("the one left of the teal one", table(("teal", 80, 240), ("red", 400, 240)))
    assert (answer.status, answer.unfitting) == ("none", ["left of"])


def test_places_are_named_by_their_commonest_words():
    grid = table(*(("red", 60 + 110 * n, 90 + 75 * (n * 3 % 5)) for n in range(5)))
    said = " ".join(Lexicon.builtin().describe(grid).values()).split()
    assert not {"east", "west", "north", "south", "upper", "low", "rear"} & set(said)
