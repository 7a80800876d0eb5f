"""Options of the commands that listen."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from grounding.speech import Transcriber

Transcribe = Annotated[
    bool, Option("--transcribe", help="Turn audio into text with Whisper (the whisper extra).")
]
WhisperModel = Annotated[
    str | None,
    Option(
        "--whisper-model",
        metavar="NAME|FOLDER",
        help="Transcribe with this model. Default: openai/whisper-base.",
    ),
]


def model_folder(whisper_model: str | None) -> Path | None:
    """Where the model's files are, if it is given as a folder."""
    return Path(whisper_model) if whisper_model else None


def load_transcriber(
    transcribe: bool, whisper_model: str | None, language: str = "en"
) -> "Transcriber | None":
    if not transcribe and whisper_model is None:
        return None
    from grounding.speech import DEFAULT_MODEL, Transcriber

    return Transcriber(whisper_model or DEFAULT_MODEL, language)
