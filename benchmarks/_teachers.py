"""Simulated teachers of Spanish, Mandarin and Japanese. The sentences are model-written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from numpy.random import Generator

from grounding.simulation import SHAPES
from grounding.simulation._blocks import pick


def _one_of(rng: Generator, options: str) -> str:
    return pick(rng, options.split("|"))


@dataclass(frozen=True)
class Teacher:
    """Each text lists its alternatives with "|". `words` goes by the simulator's English words."""

    words: Mapping[str, str]
    nouns: str  # for any object
    requests: str
    remarks: str
    related: str  # a noun phrase of {figure}, {relation} and {landmark}
    located: str  # a sentence of the same

    def phrase(self, rng: Generator, words: Sequence[str], denied: str = "") -> str:
        raise NotImplementedError

    def say(self, rng: Generator, frames: str, *phrases: str, **slots: str) -> str:
        return _one_of(rng, frames).format(*phrases, **slots)

    def word(self, rng: Generator, english: str) -> str:
        return _one_of(rng, self.words[english])

    def _noun(self, rng: Generator, words: Sequence[str]) -> str:
        shapes = [word for word in words if word in SHAPES]
        return self.word(rng, shapes[0]) if shapes else _one_of(rng, self.nouns)


class Spanish(Teacher):
    def phrase(self, rng: Generator, words: Sequence[str], denied: str = "") -> str:
        noun = self._noun(rng, words)
        is_feminine = noun.endswith("a")

        def agreeing(english: str) -> str:
            word = self.word(rng, english)
            return word[:-1] + "a" if is_feminine and word.endswith("o") else word

        adjectives = [agreeing(word) for word in rng.permutation(words) if word not in SHAPES]
        said = ["la" if is_feminine else "el", noun, _one_of(rng, " | | y ").join(adjectives)]
        if denied:
            noun = self.word(rng, denied)
            what = f"un{'a' * noun.endswith('a')} {noun}" if denied in SHAPES else agreeing(denied)
            said.append(_one_of(rng, "que no es |que no es |que no sea ") + what)
        return " ".join(filter(None, said))

    def say(self, rng: Generator, frames: str, *phrases: str, **slots: str) -> str:
        return super().say(rng, frames, *phrases, **slots).replace(" de el ", " del ")


class Mandarin(Teacher):
    def phrase(self, rng: Generator, words: Sequence[str], denied: str = "") -> str:
        adjectives = "".join(self.word(rng, word) for word in words if word not in SHAPES)
        noun = self._noun(rng, words)
        said = adjectives + (noun or "的" * (not adjectives.endswith("的")))
        if not denied:
            return _one_of(rng, "||那个|这个") + said
        return f"不是{self.word(rng, denied).removesuffix('的')}的{_one_of(rng, '||那个')}{said}"


class Japanese(Teacher):
    def phrase(self, rng: Generator, words: Sequence[str], denied: str = "") -> str:
        adjectives = "".join(self.word(rng, word) for word in words if word not in SHAPES)
        said = (adjectives + self._noun(rng, words)).replace("のの", "の")
        if not denied:
            return _one_of(rng, "||||その|あの") + said
        word = self.word(rng, denied)
        if word.endswith("い") and denied not in SHAPES:
            return f"{word[:-1]}くない{said}"
        word = word.replace("きな", "きく").replace("さな", "さく").removesuffix("の")
        return word + ("ない" if word.endswith("く") else _one_of(rng, "じゃない|ではない")) + said


TEACHERS = {
    "es": Spanish(
        {
            "small": "pequeño|pequeño|chico", "large": "grande", "red": "rojo", "blue": "azul",
            "green": "verde", "yellow": "amarillo", "cone": "cono", "cube": "cubo",
            "sphere": "bola|bola|esfera", "rectangle": "barra|rectángulo",
            "above": "encima de|por encima de|arriba de", "below": "debajo de|por debajo de",
            "left of": "a la izquierda de", "right of": "a la derecha de",
        },
        nouns="pieza|objeto|bloque|figura",
        requests="{}|dame {}|Coge {}, por favor.|¿Me pasas {}?|quiero {}|¿Puedes darme {}?|toma {}",
        remarks="mira {}|Aquí está {}.|veo {}|es {}",
        related="{figure} {relation} {landmark}|{figure} que está {relation} {landmark}",
        located="{figure} está {relation} {landmark}|{figure} se encuentra {relation} {landmark}",
    ),
    "zh": Mandarin(
        {
            "small": "小|小的", "large": "大|大的", "red": "红色的|红色|红",
            "blue": "蓝色的|蓝色|蓝",
            "green": "绿色的|绿色|绿", "yellow": "黄色的|黄色|黄", "cone": "圆锥|圆锥体",
            "cube": "方块|方块|正方体", "sphere": "球|球|圆球", "rectangle": "长方体|长条",
            "above": "上面|上方|上边", "below": "下面|下方|下边", "left of": "左边|左侧|左面",
            "right of": "右边|右侧|右面",
        },
        nouns="积木|东西|物体|",
        requests="{}|把{}给我|请拿起{}。|给我{}|请把{}递给我，谢谢！|我要{}|能帮我拿一下{}吗？",
        remarks="看，{}|这是{}。|我看到{}|这里有{}",
        related="{landmark}{relation}的{figure}|在{landmark}{relation}的{figure}"
        "|{landmark}的{relation}的{figure}",
        located="{figure}在{landmark}的{relation}。|{landmark}的{relation}是{figure}"
        "|{figure}位于{landmark}{relation}",
    ),
    "ja": Japanese(
        {
            "small": "小さい|小さな", "large": "大きい|大きな", "red": "赤い|赤い|赤の|赤色の",
            "blue": "青い|青い|青の|あおい", "green": "緑の|緑色の|みどりの",
            "yellow": "黄色い|黄色の", "cone": "円錐|コーン", "cube": "立方体|キューブ",
            "sphere": "ボール|ボール|球",
            "rectangle": "長方形|直方体", "above": "上", "below": "下", "left of": "左|左側",
            "right of": "右|右側",
        },
        nouns="もの|ブロック|やつ|の",
        requests="{}|{}を取って|{}を取ってください。|{}をください|{}を渡してくれますか？|{}がほしい",
        remarks="これは{}です。|{}があります|ほら、{}だよ|{}ですね",
        related="{landmark}の{relation}の{figure}|{landmark}の{relation}にある{figure}",
        located="{figure}は{landmark}の{relation}にあります。|{landmark}の{relation}に{figure}がある"
        "|{figure}は、{landmark}の{relation}です",
    ),
}  # fmt: skip
