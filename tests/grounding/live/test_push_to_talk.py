"""Talking to the page, with a file as Chromium's microphone."""

import json
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import soundfile

from grounding import InputError, Lexicon, Recording
from grounding.live import replay_as_run
from grounding.speech import Transcriber, read_audio
from tests.grounding.live.browsing import chromium, click, expect, opened
from tests.grounding.live.serving import get, serving
from tests.grounding.live.tables import MIDDLE, at, picks
from tests.grounding.speech import conftest as invented

pytestmark = pytest.mark.slow

speak = invented.speak  # a fixture, which says words that the stored models below know
SOUNDS = Path(invented.__file__).with_name("sounds-format-1.json")
SPARE_S = 1.5  # that the button stays down after the file's end, for a busy machine


@pytest.fixture(scope="module")
def microphone(tmp_path_factory):
    """The file that is played from its start whenever the page opens the microphone."""
    return tmp_path_factory.mktemp("microphone") / "microphone.wav"


@pytest.fixture(scope="module")
def browser(microphone):
    with chromium(
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={microphone}%noloop",
    ) as browser:
        yield browser


def talk(page, microphone, samples, channels=(1,)):
    """Hold the button while 16 kHz samples play, and give the session's reply."""
    soundfile.write(microphone, np.pad(samples, 8000)[:, None] * channels, 16000)
    page.hover("#talk-button")
    page.mouse.down()
    expect(page.locator("#talk-button")).to_contain_text("Listening")
    page.wait_for_timeout(1000 * (soundfile.info(microphone).duration + SPARE_S))
    with page.expect_response("**/api/speech?*") as reply:
        page.mouse.up()
    expect(page.locator("#talk-button")).to_have_text("Hold to talk")
    return reply.value.json()


def replays_as_it_ran(folder):
    return not any(each.changed for each in replay_as_run(Recording.open(folder)))


def test_with_no_way_to_hear_the_sound_is_kept_with_its_target(
    browser, microphone, twins, tmp_path
):
    tone = 0.3 * np.sin(2 * np.pi * 440 * np.arange(8000) / 16000)
    with serving(twins, record=tmp_path) as client, opened(browser, client) as page:
        click(page, MIDDLE)
        talk(page, microphone, tone, channels=(0, 1))  # as on an interface's second input
        expect(page.locator("#answer")).to_contain_text("✓ Kept")
    recording = Recording.open(tmp_path)
    (said,) = recording.utterances
    assert said.text is None
    assert said.target.point == pytest.approx(MIDDLE, abs=8)
    kept = read_audio(recording.file(said.audio))
    loudest = np.fft.rfftfreq(len(kept), 1 / 16000)[np.abs(np.fft.rfft(kept)).argmax()]
    assert loudest == pytest.approx(440, abs=10)
    assert (kept**2).sum() == pytest.approx((tone**2).sum(), rel=0.3)


def test_a_discovered_word_is_taught_and_asked_for_and_silence_is_no_request(
    browser, microphone, twins, speak, tmp_path
):
    lexicon = Lexicon.empty().with_sounds(json.loads(SOUNDS.read_text()))
    takes = [speak(tmp_path / f"{seed}.wav", "iu", seed, rate=16000) for seed in range(4)]
    folder = tmp_path / "session"
    with serving(twins, record=folder, lexicon=lexicon) as client, opened(browser, client) as page:
        for take in takes[:3]:
            lesson = {"with": json.dumps({"target": at(MIDDLE)})}
            taught = client.post("/api/speech", params=lesson, content=take.read_bytes()).json()
            assert (taught["text"], taught["lesson"]) == ("iu", "learned")
        assert picks(talk(page, microphone, read_audio(takes[3])), MIDDLE)
        expect(page.locator("#answer h2")).to_contain_text("iu")
        assert talk(page, microphone, np.zeros(1600))["status"] == "none"
        expect(page.locator("#answer h2")).to_have_text("(no words were made out)")

        for sound, cause in (b"", "empty"), (takes[0].read_bytes()[:2000], "cut off"):
            assert cause in client.post("/api/speech", content=sound).json()["error"]
    assert [(bool(u.audio), u.text) for u in Recording.open(folder).utterances] == [
        (True, None)
    ] * 5
    assert replays_as_it_ran(folder)


@pytest.mark.skipif(
    not (find_spec("transformers") and shutil.which("espeak-ng")),
    reason="needs the whisper extra and espeak-ng",
)
def test_whisper_transcribes_a_request_and_with_shift_a_lesson(
    browser, microphone, twins, tmp_path
):
    whisper = Transcriber("openai/whisper-tiny")
    try:
        whisper.load()
    except InputError as error:
        pytest.skip(f"whisper-tiny cannot be fetched: {error}")
    spoken, folder = tmp_path / "spoken.wav", tmp_path / "session"
    command = ["espeak-ng", "-v", "en-us", "-s", "140", "-w", spoken, "give me the blue one"]
    subprocess.run(command, check=True)
    with (
        serving(twins, record=folder, transcriber=whisper) as client,
        opened(browser, client) as page,
    ):
        assert picks(talk(page, microphone, read_audio(spoken)), MIDDLE)
        click(page, MIDDLE)
        page.keyboard.down("Shift")
        assert talk(page, microphone, read_audio(spoken))["lesson"] == "learned"
        assert "blue" in {each["word"] for each in get(client, "lexicon")["words"]}
    for said in Recording.open(folder).utterances:
        assert said.audio
        assert "blue" in said.text.lower()
    assert replays_as_it_ran(folder)
