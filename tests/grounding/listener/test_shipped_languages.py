"""Whole instructions in Spanish, Mandarin and Japanese, about the table of test_instructions.

English senses stand in for what a recording would teach. The sentences are model-written.
"""

from functools import cache

import pytest

from grounding import Lexicon
from grounding.parsing import Grammar
from grounding.parsing._frames import REASON_SLOTS
from tests.grounding.listener.test_instructions import TABLE, cases, done
from tests.grounding.listener.test_languages import speaking

ENGLISH = (
    "red",
    "blue",
    "green",
    "yellow",
    "big",
    "small",
    "left",
    "right",
    "above",
    "below",
    "near",
)
WORDS = {
    "es": "rojo azul verde amarillo grande pequeño izquierda derecha encima debajo cerca",
    "zh": "红色 蓝色 绿色 黄色 大 小 左边 右边 上面 下面 近",
    "ja": "赤い 青い 緑 黄色 大きい 小さい 左 右 上 下 近い",
}


@cache
def lexicon(language):
    return speaking(
        Grammar.of(language), **dict(zip(WORDS[language].split(), ENGLISH, strict=True))
    )


INSTRUCTIONS = """
es | c         | ¿Me puedes pasar la pieza azul, por favor?
es | c         | quiero el azul
es | b         | coge la roja que no es pequeña
es | b         | el bloque rojo más grande
es | b         | dame el rojo que está encima del verde grande
es | a         | el rojo de la izquierda
es | b         | el que está entre el rojo pequeño y el azul
es | e         | el verde que es más grande que el azul
es | c         | no cojas el amarillo, dame el azul
es | c         | deja el amarillo y dame el azul
es | c         | el amarillo, no, perdón, el azul
es | c!        | señala el azul
es | c>f       | pon el azul encima del amarillo
es | c>f       | coge el bloque azul y ponlo sobre el amarillo
es | c>        | mueve el azul a la izquierda del amarillo
es | c> f      | pon el azul en el centro y luego coge el amarillo
es | a>b       | apila los bloques rojos
es | a b       | dame las rojas
es | a b       | los dos rojos
es | c f       | el azul y el amarillo
es | a b d e f | todos menos el azul
es | a         | el que es del mismo color que el rojo grande
zh | c         | 请把蓝色的积木递给我，谢谢！
zh | c         | 能帮我拿一下那个蓝的吗？
zh | c         | 請把藍色的給我
zh | b         | 拿起不是小的红色积木
zh | b         | 最大的红色积木
zh | b         | 给我在大的绿色积木上面的红色积木
zh | a         | 左边的红色的
zh | b         | 从左边数第二个红色的
zh | b         | 小红积木和蓝色积木之间的那个
zh | e         | 比蓝色积木大的绿色积木
zh | c         | 离黄色的最近的那个
zh | c         | 别拿黄色的，拿蓝色的
zh | c         | 不要黄色的把蓝色的给我
zh | c         | 黄色的，不对，蓝色的
zh | c!        | 指一下蓝色的
zh | c>f       | 把蓝色的放在黄色的上面
zh | c>f       | 拿起蓝色积木放到黄色积木上
zh | c>f       | 把黄色的上面的蓝色积木放到黄色的上面
zh | c>        | 把蓝色的移到黄色的左边
zh | c>        | 把蓝色的往左移一点
zh | c> f      | 把蓝色的放到中间，然后拿黄色的
zh | c>        | 把蓝色的放到左上角
zh | a>b       | 把红色的都叠起来
zh | a b       | 把所有红色的都给我
zh | a b       | 那两个红色的
zh | c f       | 把蓝色的和黄色的给我
zh | a b d e f | 除了蓝色的以外，全部给我
zh | a         | 和大的红色积木颜色一样的那个
ja | c         | 青いブロックを取ってください。
ja | c         | すみません、青いのを渡してくれますか？
ja | c         | 青のやつがほしい
ja | b         | 小さくない赤いブロックを取って
ja | b         | 緑じゃない大きいのを取って
ja | b         | 一番大きい赤いの
ja | b         | 大きな緑のブロックの上にある赤いものを取って
ja | a         | 左の赤いの
ja | b         | 左から二番目の赤いブロック
ja | b         | 小さい赤いのと青いのの間のブロック
ja | e         | 青いのより大きい緑のブロック
ja | c         | 黄色いのに一番近いブロック
ja | c         | 黄色いのは取らないで、青いのを取って
ja | c         | 黄色いの、いや、青いのを取って
ja | c         | 黄色いのじゃなくて青いのをください
ja | c!        | 青いのを指さして
ja | c>f       | 青いのを黄色いのの上に置いて
ja | c>f       | 黄色いブロックの上に、青いブロックを載せてください
ja | c>f       | 青いのを取って黄色いのの上に置いて
ja | c>        | 青いのを黄色いのの左に動かして
ja | c>        | 青いのを少し左に動かして
ja | c> f      | 青いのを真ん中に置いて、それから黄色いのを取って
ja | c>f       | 青いのを黄色いのに載せて
ja | c>        | 青いのを右下に置いて
ja | e         | 大きいブロックで赤くないもの
ja | a         | 赤いのを一つ取って
ja | a>b       | 赤いのを全部重ねて
ja | a b       | 赤いのを全部取って
ja | a b       | 赤いブロックを二つください
ja | c f       | 青いのと黄色いのを取って
ja | a b d e f | 青いの以外を全部取って
ja | a         | 大きい赤いブロックと同じ色のもの
"""


@pytest.mark.parametrize("language, steps, text", cases(INSTRUCTIONS))
def test_instructions(language, steps, text):
    answer = lexicon(language).resolve(TABLE, text)
    assert (answer.status, sorted(done(answer).split())) == ("ok", steps.split()), answer.reason


IDLE = {
    "es": "no cojas el azul|no toques el azul|el azul no lo cojas|deja el azul|me gusta el azul"
    "|el azul es grande|el destornillador azul|coge el azul, no, espera|¿por qué coges el azul?"
    "|tira el azul|coge el azul mañana|¡para!|pon el azul|no quiero el azul|el azul no",
    "zh": "别拿蓝色的|不要碰蓝色的|不要把蓝色的给我|蓝色的不要拿|我喜欢蓝色的|蓝色的在右边"
    "|蓝色的螺丝刀|蓝色的和黄色的都不要拿|你不该拿蓝色的|我不是要蓝色的"
    "|拿蓝色的，算了|你为什么拿蓝色的？|把蓝色的扔掉|明天拿蓝色的|停！|把蓝色的放下|我不想拿蓝色的"
    "|你拿了蓝色的吗|蓝色的很大|不是蓝色的|我没让你拿蓝色的",
    "ja": "青いのを取らないでください|青いのに触るな|青いのはいらない"
    "|青いのが好きです|青いのは右にあります"
    "|青いドライバーを取って|青いのを取って、いや、待って|なぜ青いのを取るの？|青いのを投げて"
    "|あとで青いのを取って|止まって！|青いのを置いて|青いのを取ってはいけません|青いのを取りました"
    "|青いのは大きい|青いのを取っちゃだめ|青いのは取らなくていいです|青いのを取りません",
}


@pytest.mark.parametrize("language", IDLE)
def test_what_asks_for_nothing_moves_nothing(language):
    texts = IDLE[language].split("|")
    assert [text for text in texts if lexicon(language).resolve(TABLE, text).steps] == []


@pytest.mark.parametrize(
    "language, text, reason",
    cases("""
    es | ¿cuántos rojos hay?          | Veo 2.
    es | ¿hay un bloque azul?         | Sí.
    es | ¿está el azul a la izquierda? | No.
    zh | 有几个红色的？               | 我看到2个。
    zh | 有没有蓝色的积木？           | 是的。
    zh | 蓝色的在左边吗？             | 不是。
    zh | 蓝色的锤子                   | 我不懂“锤子”。
    ja | 赤いのはいくつありますか？   | 2個見えます。
    ja | 青いブロックはありますか     | はい。
    ja | 青いのは左にありますか？     | いいえ。
    ja | 青いハンマー                 | 「ハンマー」が分かりません。
    """),
)
def test_reasons_are_in_the_language(language, text, reason):
    assert lexicon(language).resolve(TABLE, text).reason == reason


@pytest.mark.parametrize(
    "language, request_, question, reply, steps",
    cases("""
    es | dame el rojo | ¿ | el grande | b
    es | dame el rojo | ¿ | el segundo | b
    es | el martillo azul | ¿Quieres | sí | c
    es | mueve el azul | ¿Dónde | encima del amarillo | c>f
    zh | 给我红色的 | 还是 | 大的 | b
    zh | 给我红色的 | 还是 | 第二个 | b
    zh | 给我蓝色的锤子 | 吗 | 是的 | c
    zh | 移动蓝色的 | 哪里 | 黄色的上面 | c>f
    ja | 赤いのを取って | ですか | 大きいほう | b
    ja | 赤いのを取って | ですか | 左のです | a
    ja | 青いハンマーを取って | か | はい | c
    ja | 青いのを動かして | どこ | 黄色いのの上に | c>f
    """),
)
def test_a_question_takes_its_reply(language, request_, question, reply, steps):
    asked = lexicon(language).resolve(TABLE, request_)
    assert question in asked.question
    assert done(lexicon(language).resolve(TABLE, reply, narrowing=asked)) == steps


@pytest.mark.parametrize("start", [lexicon, Lexicon.untaught, Lexicon.empty])
@pytest.mark.parametrize(
    "language, lesson, word, request_",
    cases("""
    es | esto es un blicket       | blicket    | el blicket
    zh | 这是布利克               | 布利克     | 布利克
    zh | 这个是一个达克斯。       | 达克斯     | 达克斯
    ja | これはブリケットです     | ブリケット | ブリケット
    ja | これがだっくすだよ       | だっくす   | だっくす
    """),
)
def test_one_example_teaches_one_word(start, language, lesson, word, request_):
    taught = start(language).teach(TABLE, lesson, target="f")
    assert list(taught.words) == [word]
    assert done(taught.resolve(TABLE, request_)) == "f"


@pytest.mark.parametrize(
    "language, definition, request_",
    cases("""
    es | un dax es un bloque verde pequeño | dame el dax
    zh | 把小的绿色积木叫做达克斯          | 把达克斯给我
    zh | 达克斯是小的绿色积木              | 把达克斯给我
    ja | ダックスとは小さい緑のブロックです | ダックスを取って
    ja | 小さい緑のものをダックスと呼びます | ダックスを取って
    """),
)
def test_a_definition_teaches(language, definition, request_):
    assert done(lexicon(language).teach(TABLE, definition).resolve(TABLE, request_)) == "d"


@pytest.mark.parametrize(
    "language, text",
    [("es", "yo cojo el rojo y tú coges el azul"), ("zh", "我拿红色的，你拿蓝色的")],
)
def test_what_the_speaker_will_take_is_left(language, text):
    assert done(lexicon(language).resolve(TABLE, text)) == "c"


@pytest.mark.parametrize("language", ["de", "en", "es", "ja", "zh"])
def test_a_shipped_file_has_every_table_and_reason(language):
    grammar, english = Grammar.of(language), Grammar.of("en")
    assert english.model_fields_set <= grammar.model_fields_set
    assert set(grammar.reasons) == set(REASON_SLOTS)
    assert set(grammar.comparisons) == set(english.comparisons)
    assert set(grammar.places.words) >= set(english.places.words)
    assert grammar.say.model_fields_set >= english.say.model_fields_set
    assert grammar.teach.defines and grammar.teach.describes
    # The rest are needed only by languages that have such words.
    optional = {"goal", "particle", "negation", "before", "after", "instead", "things", "carry"}
    optional |= {"purpose", "nominal", "claim"}
    assert set(english.cues) - set(grammar.cues) <= optional
