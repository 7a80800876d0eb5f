"""`grounding resolve`: the object that a request refers to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from grounding._errors import InputError
from grounding.cli._calculation import print_calculation
from grounding.cli._options import Json, LexiconFile, SetupFile, Workspace, load_lexicon
from grounding.cli._output import print_json, print_table, say
from grounding.cli._pictures import check_outputs, perceive_file, save_picture
from grounding.cli._speech_options import Transcribe, WhisperModel, load_transcriber, model_folder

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
    explain: Annotated[
        bool, Option("--explain", help="Show each word's fit, and every number of the score.")
    ] = False,
    opposite: Annotated[
        bool, Option("--opposite", help='"You" faces the speaker from the top of the picture.')
    ] = False,
    draw: Annotated[
        Path | None, Option(metavar="FILE", help="Write the picture with the referent marked.")
    ] = None,
    audio: Annotated[Path | None, Option(metavar="FILE", help="A spoken request.")] = None,
    transcribe: Transcribe = False,
    whisper_model: WhisperModel = None,
    as_json: Json = False,
) -> None:
    """Pick the object that a request refers to.

    Example: grounding resolve table.jpg "the small red cube left of the blue ball" --explain
    """
    import sensors

    if (text is None) == (audio is None):
        raise InputError("give the request either as TEXT or as --audio FILE")
    check_outputs(
        [draw] if draw else [], [image, lexicon, setup, audio, model_folder(whisper_model)]
    )
    words = load_lexicon(lexicon)
    rgb, scene = perceive_file(image, setup, workspace)
    if audio is not None:
        from grounding.speech import hear

        text = hear(
            audio, words, transcriber=load_transcriber(transcribe, whisper_model, words.language)
        )
    answer = words.resolve(scene, text or "", listener="opposite" if opposite else "beside")
    if draw:
        save_picture(
            draw,
            sensors.draw(rgb, scene, None if answer.status == "none" else answer.ranking[0].id),
        )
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
        say(f"ok: object {answer.ranking[0].id}")
    elif answer.status == "ambiguous":
        say(f"ambiguous: {answer.question}")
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
    if answer.ranking:
        print_table(
            [
                "id",
                "centroid",
                "probability",
                *(f"{e.word}\n{e.group or ''}\n{e.role}" for e in evidence),
            ],
            (
                [
                    each.id,
                    ",".join(f"{value:.0f}" for value in each.centroid or ()),
                    f"{each.probability:.2f}",
                    *(f"{word.scores[each.id]:.2f}" for word in evidence),
                ]
                for each in answer.ranking[: None if explain else _SHOWN]
            ),
        )
    if explain and answer.calculation:
        print_calculation(answer.calculation)
    doubt = 1 - sum(each.probability for each in answer.ranking)
    if answer.status != "none" and doubt >= _NOTABLE_DOUBT:
        say(f"The words fit poorly: the probability that none of these is meant is {doubt:.2f}.")
