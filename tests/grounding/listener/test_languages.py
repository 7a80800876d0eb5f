"""Instructions in other languages. English senses stand in for what a recording would teach."""

from dataclasses import replace

import pytest

from grounding import InputError, Lexicon
from grounding.parsing import Grammar
from tests.grounding.listener.test_instructions import TABLE, cases, done


def speaking(grammar, **english):
    known = Lexicon.builtin()._vocabulary
    words = {" ".join(grammar.split(word)): meant for word, meant in english.items()}
    return Lexicon(
        replace(
            known,
            grammar=grammar,
            attributes={w: s for w, meant in words.items() if (s := known.attribute(meant))},
            relations={w: known.relations[m] for w, m in words.items() if m in known.relations},
            fillers=frozenset(),
            names_colors=False,
        )
    )


@pytest.fixture(scope="module")
def german():
    return speaking(
        Grammar.of("de"), rot="red", blau="blue", grün="green", gelb="yellow", groß="big",
        klein="small", links="left", rechts="right", oben="top", neben="next to",
    )  # fmt: skip


@pytest.mark.parametrize(
    "steps, text",
    cases("""
    c           | Kannst du mir bitte mal das blaue Teil geben?
    c           | heb den blauen Stein auf
    c           | ich hätte gerne den blauen
    c           | das Objekt ist blau und liegt rechts oben
    c           | das ist ein blauer Stein
    b           | nimm den roten Stein, der nicht klein ist
    c           | lass den gelben liegen und gib mir den blauen
    c           | nimm nicht den gelben, sondern den blauen
    c           | den gelben, äh nein, den blauen
    c!          | zeig auf den blauen
    c>f         | leg den blauen auf den gelben
    c>f         | nimm den blauen Stein und stell ihn auf den gelben
    c>f         | kannst du den blauen nehmen und auf den gelben legen
    c> f        | schieb den blauen neben den großen grünen, dann nimm den gelben
    c> f>       | den blauen und den gelben in die Mitte schieben
    a>b         | stapel die roten Steine
    a b         | beide roten
    a b         | gib mir die roten
    c f         | den blauen und den gelben
    a b d e f   | alle außer dem blauen
    c f         | sowohl den blauen als auch den gelben
    c           | ich bräuchte den blauen für das Dach
    c           | meine Schwester will den blauen, hol ihn bitte
    b           | den letzten roten rechts
    a           | den winzigen roten
    """),
)
def test_german_instructions(german, steps, text):
    answer = german.resolve(TABLE, text)
    assert (answer.status, sorted(done(answer).split())) == ("ok", steps.split()), answer.reason


@pytest.mark.parametrize(
    "text",
    ["nimm den blauen nicht", "den blauen bitte nicht anfassen", "nicht den blauen nehmen",
     "Finger weg vom blauen", "der blaue bleibt liegen", "mein Hemd ist blau", "ich mag blau",
     "der blaue Schraubenzieher", "nimm den blauen, nein, warte", "warum nimmst du den blauen?",
     "mein Bruder soll den blauen nehmen", "es wäre ein Fehler, den blauen zu nehmen"],
)  # fmt: skip
def test_german_that_moves_nothing(german, text):
    assert german.resolve(TABLE, text).steps == []


def test_german_questions_are_answered_and_asked_in_german(german):
    assert german.resolve(TABLE, "wie viele sind rot?").reason == "Ich sehe 2."
    assert german.resolve(TABLE, "ist der blaue links?").reason == "Nein."
    asked = german.resolve(TABLE, "der blaue Hammer")
    assert asked.question.startswith("Ich kenne „hammer“ nicht.")
    assert done(german.resolve(TABLE, "ja", narrowing=asked)) == "c"


VERB_LAST = {
    "language": "xx",
    "order": {"verb_last": True, "landmark_first": True},
    "classes": {"placeholder": ["もの"], "not": ["くない"], "link": ["の"], "and": ["と"]},
    "ordinals": {"二番目": 2},
    "cues": {
        "pick": ["取って", "取ら"], "dont": ["ないで"], "all": ["全部"], "retract": ["いや"],
        "filler": ["を", "ください"], "then": ["それから"], "except": ["以外"],
    },
}  # fmt: skip


@pytest.mark.parametrize(
    "steps, text",
    cases("""
    c   | 青ものを取ってください
        | 青ものを取らないでください
    f   | 青ものを取らないで黄色ものを取って
    f   | 青もの、いや、黄色ものを取って
    a b | 赤ものを全部取って
    c f | 赤と緑以外の全部を取って
    c f | 青ものを取って、それから黄色ものを取って
    """),
)
def test_a_language_with_no_spaces_and_the_verb_last(steps, text):
    lexicon = speaking(
        Grammar.model_validate(VERB_LAST), 青="blue", 黄色="yellow", 赤="red", 緑="green"
    )
    assert sorted(done(lexicon.resolve(TABLE, text)).split()) == steps.split()


def test_an_entry_of_several_characters_is_one_word():
    grammar = Grammar.model_validate({"classes": {"not": ["不是"]}, "ordinals": {"第二": 2}})
    denial, ordinal, _ = grammar.split("不是第二个")
    assert (grammar.classes_of(denial), grammar.value_of(ordinal)) == ({"not"}, 2)


def test_a_file_with_no_cues_gains_those_of_its_language():
    old = Grammar.model_validate({"language": "de", "classes": {"article": ["den"]}})
    lexicon = speaking(old, blau="blue")
    assert done(lexicon.resolve(TABLE, "nimm den blau")) == "c"
    assert lexicon.resolve(TABLE, "lass den blau").reason.startswith("Ich soll")


def test_an_empty_grammar_resolves_a_bare_description_and_gives_english_reasons():
    lexicon = speaking(Grammar(), azul="blue")
    assert done(lexicon.resolve(TABLE, "azul")) == "c"
    assert lexicon.resolve(TABLE, "verde").reason == 'I do not know "verde".'


def test_a_reason_with_a_slot_that_is_never_filled_is_refused(tmp_path):
    (tmp_path / "grammar.toml").write_text('[reasons]\nhalt = "{colour}"')
    with pytest.raises(InputError, match="halt may have only the slots"):
        Grammar.load(tmp_path / "grammar.toml")
