from importlib.util import find_spec

import pytest

from grounding._errors import InputError
from grounding.speech import Transcriber


@pytest.fixture(scope="module")
def tiny():
    if not (find_spec("torch") and find_spec("transformers")):
        pytest.skip("the whisper extra is not installed")
    transcriber = Transcriber("openai/whisper-tiny")
    try:
        transcriber.load()
    except InputError as error:
        if not isinstance(error.__cause__, OSError):
            raise
        pytest.skip(f"whisper-tiny cannot be fetched: {error}")
    return transcriber
