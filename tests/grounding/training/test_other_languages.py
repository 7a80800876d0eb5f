"""Learning Spanish, Mandarin and Japanese from simulated teachers."""

from dataclasses import replace
from functools import cache

import pytest

from benchmarks.languages import KINDS, LESSONS, examples, learned, mistakes, tables
from grounding import InputError, Lexicon
from grounding._example import Example
from grounding.association import Corpus
from grounding.lexicon import _splitters, learn_examples
from grounding.parsing import Grammar
from tests.grounding.listener.test_instructions import TABLE, done
from tests.grounding.listener.test_languages import speaking


def stems(language, *texts, splitter=None):
    said = [Example(scene_id="s", scene=TABLE, text=text) for text in texts]
    return Corpus(said, Lexicon.untaught(language)._vocabulary, splitter).stem_of


def test_forms_that_agree_are_one_word_though_none_is_heard_bare():
    found = stems("es", "la roja", "los rojos", "las rojas", "el verde")
    assert found["roja"] == found["rojos"] == found["rojas"] != found["verde"]
    assert done(speaking(Grammar.of("es"), amarillas="yellow").resolve(TABLE, "el amarillo")) == "f"


def test_japanese_words_are_found_without_a_library():
    found = stems(
        "ja", "赤いボールを取って", "赤くない三角形", "大きなはこと赤のやつ", "あかいのを取って"
    )
    assert {"ボール", "三角形", "大きな", "はこ", "あかい"} <= set(found)
    assert found["赤い"] == found["赤く"] == found["赤"]


def test_a_chinese_compound_is_cut_where_its_parts_are_words():
    found = stems("zh", "红球", "红色的球", "小球", "小方块", "小圆锥", "方块", "不是圆锥")
    assert set(found) == {"红", "红色", "的", "球", "小", "方块", "圆锥", "不是"}


def test_the_library_parts_words_that_are_never_heard_alone():
    found = stems("zh", "透明杯子", splitter=_splitters.splitter_for("zh"))
    assert set(found) == {"透明", "杯子"}


def test_a_lexicon_without_a_language_file_still_reads_character_by_character():
    assert Lexicon.empty("ja").units("赤いボール") == list("赤いボール")


def test_only_a_shipped_language_can_be_started_untaught():
    with pytest.raises(InputError, match="only for de, en, es, ja, zh"):
        Lexicon.untaught("fr")


def test_forty_japanese_sentences_teach_colours_and_their_denial():
    colors = {"a": "赤い", "b": "赤色の", "c": "青い", "d": "緑の", "e": "緑色の", "f": "黄色い"}
    lessons = [
        Example(scene_id=str(n), scene=replace(TABLE), text=f"{word}ものを取って", target=at)
        for n in range(7)
        for at, word in enumerate(colors.values())
    ]
    lexicon = learn_examples(lessons, language="ja")
    assert done(lexicon.resolve(TABLE, "青のブロックをください")) == "c"
    assert lexicon.resolve(TABLE, "赤くない緑じゃない青くないもの").referents == ["f"]


@cache
def taught(language):
    return learned(language, tables(1, LESSONS), seed=0)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["es", "ja", "zh"])
def test_a_hundred_sentences_teach_a_language(language, tmp_path):
    taught(language).save(tmp_path / "lexicon.json")
    lexicon = Lexicon.load(tmp_path / "lexicon.json")
    for kind in KINDS:
        wrong = mistakes(lexicon, examples(language, tables(0, LESSONS), [kind], 60, seed=100))
        assert len(wrong) <= 3, wrong
    assert not [
        w for w, row in lexicon.words.items() if row.group and w in ("el", "la", "の", "的")
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    "language, put, prohibition",
    [
        ("es", "pon {} encima de {}, por favor", "no cojas {}"),
        ("zh", "请把{}放在{}上面", "别拿{}"),
        ("ja", "{}を{}の上に置いてください", "{}は取らないで"),
    ],
)
def test_a_learned_language_carries_out_orders_in_its_own_descriptions(language, put, prohibition):
    lexicon, carried_out = taught(language), 0
    for scene, _ in tables(0, LESSONS)[:10]:
        (first, moved), (second, base) = list(lexicon.describe(scene).items())[:2]
        carried_out += done(lexicon.resolve(scene, put.format(moved, base))) == f"{first}>{second}"
        assert lexicon.resolve(scene, prohibition.format(moved)).steps == []
    assert carried_out >= 9
