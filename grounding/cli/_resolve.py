"""`grounding resolve`: what a request refers to, and asks for."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grounding._errors import InputError
from grounding.cli._calculation import print_calculation
from grounding.cli._options import (
    Json,
    LexiconFile,
    PerceiverName,
    SetupFile,
    Workspace,
    load_lexicon,
    load_setup,
)
from grounding.cli._output import print_json, print_table, say
from grounding.cli._pictures import check_outputs, perceive_file, save_picture
from grounding.cli._speech_options import Transcribe, WhisperModel, load_transcriber, model_folder
from grounding.cli._steps import point_text, step_text

if TYPE_CHECKING:
    from grounding.listener import Resolution

_SHOWN = 5  # objects, unless the answer is explained
_NOTABLE_DOUBT = 0.1


def resolve(
    image: Annotated[Path, Argument(help="A photo of a table.")],
    text: Annotated[str | None, Argument(help="The request, unless it is in --audio.")] = None,
    lexicon: LexiconFile = None,
    workspace: Workspace = None,
    setup: SetupFile = None,
    perceiver: PerceiverName = None,
    explain: Annotated[
        bool, Option("--explain", help="Show each word's fit, and every number of the score.")
    ] = False,
    opposite: Annotated[
        bool, Option("--opposite", help='"You" faces the speaker from the top of the picture.')
    ] = False,
    draw: Annotated[
        Path | None, Option(metavar="FILE", help="Write the picture with referents and arrows.")
    ] = None,
    audio: Annotated[Path | None, Option(metavar="FILE", help="A spoken request.")] = None,
    transcribe: Transcribe = False,
    whisper_model: WhisperModel = None,
    as_json: Json = False,
) -> None:
    """Find the objects that a request refers to, and the steps that it asks for.

    Example: grounding resolve table.jpg "the small red cube left of the blue ball" --explain
    """
    if (text is None) == (audio is None):
        raise InputError("give the request either as TEXT or as --audio FILE")
    check_outputs(
        [draw] if draw else [], [image, lexicon, setup, audio, model_folder(whisper_model)]
    )
    words = load_lexicon(lexicon)
    rgb, scene = perceive_file(image, load_setup(setup, perceiver), workspace)
    if audio is not None:
        from grounding.speech import hear

        text = hear(
            audio, words, transcriber=load_transcriber(transcribe, whisper_model, words.language)
        )
    answer = words.resolve(scene, text or "", listener="opposite" if opposite else "beside")
    if draw:
        save_picture(draw, answer.draw(rgb))
    if as_json:
        print_json(
            {"image": str(image), "text": text, **answer.to_dict(explain, calculation=explain)}
        )
        return
    if audio is not None:
        say(f"heard: {text or 'nothing'}")
    _print_answer(answer, explain)


def _print_answer(answer: "Resolution", explain: bool) -> None:
    if answer.status == "ok":
        say(f"ok: object{'s' * (len(answer.referents) > 1)} {', '.join(answer.referents)}")
        if [step.action for step in answer.steps] != ["pick"]:
            for number, step in enumerate(answer.steps, 1):
                say(f"{number}. {step_text(step.to_dict())}")
    elif answer.status == "ambiguous":
        say(f"ambiguous: {answer.question}")
        if answer.reason:
            say(f"reason: {answer.reason}")
    elif answer.reason:
        say(f"none: {answer.reason}")
    elif not answer.ranking:
        say("none: there is no object in view")
    elif answer.unfitting:
        say(f"none: nothing fits {', '.join(answer.unfitting)}")
    else:
        say("none: no object is described" if not answer.evidence else "none")
    if answer.unknown:
        say(f"unknown words: {', '.join(answer.unknown)}")
    if explain and answer.reading:
        say(f"reading: {answer.reading}")
    evidence = answer.evidence if explain else []
    has_mm = any(each.mm for each in answer.ranking)
    if answer.ranking:
        print_table(
            [
                "id",
                "centroid",
                *["mm"] * has_mm,
                "probability",
                *(f"{e.word}\n{e.group or ''}\n{e.role}" for e in evidence),
            ],
            (
                [
                    each.id,
                    point_text(each.centroid),
                    *[point_text(each.mm)] * has_mm,
                    f"{each.probability:.2f}",
                    *(f"{word.scores[each.id]:.2f}" for word in evidence),
                ]
                for each in answer.ranking[
                    : None if explain else max(_SHOWN, len(answer.referents))
                ]
            ),
        )
    if explain and answer.calculation:
        print_calculation(answer.calculation)
    doubt = 1 - sum(each.probability for each in answer.ranking)
    if answer.status != "none" and doubt >= _NOTABLE_DOUBT:
        say(f"The words fit poorly: the probability that none of these is meant is {doubt:.2f}.")
