import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile

from grounding._errors import InputError
from grounding.speech import Transcriber, hear, read_audio, transcript_path
from grounding.speech._whisper import _windows


class Counting(Transcriber):
    """Stands in for the model, and says how often it has been run."""

    runs = 0

    def _recognize(self, samples, expected):
        self.runs += 1
        return f"run {self.runs}"


@pytest.fixture
def audio(speak, tmp_path):
    return speak(tmp_path / "u1.wav", "ai ua")


def test_a_stored_transcript_is_used_as_corrected_and_needs_no_model(audio):
    Counting("no-such-folder/model").transcribe(audio)
    stored = transcript_path(audio)
    assert stored.name == "u1.wav.transcript.json"
    corrected = stored.read_text().replace('"text": "run 1"', '"text": "der grüne Würfel"')
    stored.write_text(corrected, encoding="utf-8-sig", newline="\r\n")
    for model in ("no-such-folder/model", "no-such-folder/another"):
        assert Transcriber(model).transcribe(audio) == "der grüne Würfel"


def test_other_sound_or_another_model_is_transcribed_again(audio, speak):
    transcriber = Counting()
    assert [transcriber.transcribe(audio) for _ in range(2)] == ["run 1", "run 1"]
    speak(audio, "iu")
    assert transcriber.transcribe(audio) == "run 2"
    transcriber.model = "another"
    assert transcriber.transcribe(audio) == "run 3"


def test_a_read_only_recording_is_still_transcribed(audio, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("pathlib.Path.replace", refuse)
    assert Counting().transcribe(audio) == "run 1"
    assert list(audio.parent.iterdir()) == [audio]


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"text": "the red', "not JSON"), ("[]", 'no "text"'), ('{"format": 2}', "upgrade")],
)
def test_a_transcript_that_cannot_be_read_is_reported_and_kept(audio, content, message):
    transcript_path(audio).write_text(content)
    with pytest.raises(InputError, match=rf"u1\.wav\.transcript\.json: .*{message}"):
        Counting().transcribe(audio)
    assert transcript_path(audio).read_text() == content


def test_silence_never_reaches_the_model(tmp_path):
    soundfile.write(tmp_path / "room.wav", np.random.default_rng(0).normal(0, 0.01, 32000), 16000)
    assert Counting().transcribe(tmp_path / "room.wav") == ""


def test_long_sound_is_cut_in_a_pause(audio):
    words = np.resize(read_audio(audio), 25 * 16000)
    first, second = _windows(np.r_[words, np.zeros(4000, np.float32), words])
    assert 25 * 16000 < len(first) < 25.25 * 16000
    assert len(first) + len(second) == 50.25 * 16000


def test_a_missing_extra_names_its_install_command(audio, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"pip install .*\[whisper\]"):
        Transcriber().transcribe(audio)


def test_importing_speech_does_not_import_torch():
    program = "import sys, grounding.speech; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.slow
def test_whisper_hears_a_synthetic_request(tiny, tmp_path):
    path, sentence = tmp_path / "request.wav", "give me the small yellow rectangle"
    subprocess.run(["espeak-ng", "-v", "en-us", "-s", "140", "-w", path, sentence], check=True)
    text = hear(path, None, transcriber=tiny)
    assert re.findall(r"\w+", text.lower())[-3:] == ["small", "yellow", "rectangle"]
    assert json.loads(transcript_path(path).read_text())["text"] == text


@pytest.mark.slow
def test_whisper_makes_no_words_of_a_beep(tiny, tmp_path):
    beep = 0.3 * np.sin(2 * np.pi * 440 * np.arange(8000) / 16000)
    soundfile.write(tmp_path / "beep.wav", np.pad(beep, 8000), 16000)
    assert hear(tmp_path / "beep.wav", None, transcriber=tiny) == ""


@pytest.mark.slow
def test_a_folder_without_a_model_is_named(tiny, tmp_path):
    with pytest.raises(InputError, match=f"{tmp_path.name}: cannot be loaded as Whisper"):
        Transcriber(tmp_path).load()


def made_to_say(tiny, texts, monkeypatch):
    """The model, made to pick the tokens of the next of these texts each time that it runs."""
    import torch

    tokenizer, generate = tiny._processor.tokenizer, tiny._network.generate

    def scripted(**options):
        tokens = iter(
            [*tokenizer.encode(texts.pop(0), add_special_tokens=False), tokenizer.eos_token_id]
        )

        def dictate(_, scores):
            return torch.full_like(scores, -1e9).index_fill(1, torch.tensor(next(tokens)), 0)

        return generate(logits_processor=[dictate], **options)

    monkeypatch.setattr(tiny._network, "generate", scripted)
    return tiny


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.slow
def test_talk_of_many_tokens_is_whole_but_a_repeating_model_is_stopped(tiny, tmp_path, monkeypatch):
    subprocess.run(
        ["espeak-ng", "-s", "100", "-w", tmp_path / "a.wav", "give me the red cube"], check=True
    )
    sound, telugu = (tmp_path / "a.wav").read_bytes(), "ఎర్రని బంతిని నాకు ఇవ్వండి"
    with monkeypatch.context() as patch:
        assert made_to_say(tiny, [telugu], patch).transcribe(sound) == telugu
    with monkeypatch.context() as patch:  # more than the model has room for, so it hears each half
        patch.setattr(tiny._network.config, "max_target_positions", 110)
        assert made_to_say(tiny, [telugu * 3, "one", "two"], patch).transcribe(sound) == "one two"
    assert len(made_to_say(tiny, ["again " * 200], monkeypatch).transcribe(sound).split()) < 40
