"""What a session leaves on disk, and what replay makes of it."""

import resource
import signal
import subprocess
import threading
from contextlib import suppress

import httpx
import numpy as np
import psutil
import pytest

from grounding import Lexicon, Recording
from grounding.live import replay_as_run
from sensors import Setup, read_image
from tests.fakes.waiting import until
from tests.grounding.live.serving import get, post, running, serving
from tests.grounding.live.tables import LEFT, MIDDLE, RIGHT, at, blicket_table, picks


def gist(answer):
    return answer["status"], answer["ranking"]


def replayed(folder, lexicon=None):
    return [
        gist(each.resolution.to_dict()) for each in replay_as_run(Recording.open(folder), lexicon)
    ]


def words(client):
    return {each["word"] for each in get(client, "lexicon")["words"]}


@pytest.fixture(scope="module")
def eventful(blickets, tmp_path_factory):
    """A recording in which everything happens, and the answers that were given."""
    folder, answers = tmp_path_factory.mktemp("eventful"), []
    with serving(blickets, record=folder) as client:

        def say(text, **more):
            answers.append(post(client, "utterances", text=text, **more))
            return answers[-1]["id"]

        for number in range(7):
            green, other, _ = (at(block.position) for block in blicket_table(number))
            say("the blicket", target=green)
            if number == 2:
                say("a blicket", target=other)
                post(client, "undo")
                say("there is a blicket", kind="statement")
            post(client, "step")
        green, other, _ = (at(block.position) for block in blicket_table(7))
        say("the blicket")
        wrong = say("the teal one")
        post(client, "corrections", utterance=wrong, target=green)
        post(client, "corrections", utterance=wrong, target=other)
        say("the teal one")
        post(client, "undo")
        say("the left one", reply_to=say("the block"))
        assert client.post("/api/utterances", json={"text": "red " * 2400}).status_code == 400
        say("so " * 300 + "green", reply_to=say("so " * 300 + "the block"))
        post(client, "study", frozen=True)
        say("the blicket", target=other)
        post(client, "reset")
        say("the blicket")
        post(client, "study", frozen=False)
        post(client, "reset")
        say("the blicket")
    return folder, answers


def test_replay_gives_the_very_answers_that_were_given(eventful, cli):
    folder, answers = eventful
    assert list(map(gist, cli("replay", folder, "--json").lines)) == list(map(gist, answers))
    green = blicket_table(7)[0].position
    assert picks(answers[-2], green)  # so the teaching mattered,
    assert not picks(answers[-1], green)  # and so did the reset


def test_replay_with_another_lexicon_shows_what_would_have_changed(eventful):
    changed = [
        each.text
        for each in replay_as_run(Recording.open(eventful[0]), Lexicon.empty())
        if each.changed
    ]
    assert "the left one" in changed


def test_utterances_hold_the_targets_that_stand_and_events_the_latencies(eventful, blickets):
    folder, answers = eventful
    recording = Recording.open(folder)
    said = {each.text: each for each in reversed(recording.utterances)}
    assert said["a blicket"].target is None
    assert said["a blicket"].model_extra["withdrawn"]
    assert said["the teal one"].target.point == blicket_table(7)[0].position
    assert np.array_equal(recording.image(answers[0]["scene"]), read_image(blickets / "0.png"))
    logged = [each.model_extra["latency_ms"] for each in recording.events if each.type == "answer"]
    assert logged == [each["latency_ms"] for each in answers]


def test_a_killed_session_holds_every_answer_and_goes_on_where_it_was(twins, tmp_path):
    answers = []
    with running(twins, "--record", tmp_path, "--workspace", "5,5,630,470") as (process, client):
        answers.append(post(client, "utterances", text="the teal dax", target=at(MIDDLE)))

        def keep_asking():
            with suppress(httpx.TransportError):
                while True:
                    answers.append(post(client, "utterances", text="the teal one"))

        asker = threading.Thread(target=keep_asking)
        asker.start()
        until(lambda: len(answers) > 5)
        children = psutil.Process(process.pid).children()
        process.kill()
        asker.join()

    def is_gone(child):
        with suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    assert children
    until(lambda: all(map(is_gone, children)))
    kept = [each.id for each in Recording.open(tmp_path).utterances]
    assert kept[: len(answers)] == [each["id"] for each in answers]

    with serving(twins, record=tmp_path) as client:
        assert get(client, "scene")["workspace"] == [5, 5, 630, 470]
        later = [post(client, "utterances", text="the teal one")]
        assert gist(later[0]) == gist(answers[-1]) != gist(answers[0])
        assert post(client, "undo")["text"] == "the teal dax"
        later.append(post(client, "utterances", text="the teal one"))
    again = replayed(tmp_path)
    assert again[: len(answers)] + again[len(kept) :] == list(map(gist, answers + later))
    times = [each.time for each in Recording.open(tmp_path).utterances]
    assert times == sorted(times)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux to limit file sizes")
def test_a_full_disk_and_a_second_writer_are_refused_and_damage_nothing(stills, tmp_path, cli):
    with running(stills, "--record", tmp_path, stderr=subprocess.PIPE) as (process, client):
        answers = [post(client, "utterances", text="the blue one")]
        second = cli("live", stills, "--port", 0, "--record", tmp_path)
        assert second.code == 2
        assert str(tmp_path) in second.err

        limits = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (100, limits[1]))
        refused = client.post("/api/utterances", json={"text": "a dax", "target": at(LEFT)})
        assert refused.status_code == 507
        assert str(tmp_path) in get(client, "state")["recording"]["problem"]
        assert "dax" not in words(client)

        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, limits)
        answers.append(post(client, "utterances", text="the red one"))
        assert get(client, "state")["recording"]["problem"] is None
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
        assert process.returncode == 0
    assert replayed(tmp_path) == list(map(gist, answers))
    assert cli("check", tmp_path).code == 0


def test_blanking_stores_no_pixel_from_outside_the_workspace(twins, tmp_path):
    with serving(twins, record=tmp_path, blank=True) as client:
        assert client.post("/api/utterances", json={"text": "red"}).status_code == 409
        post(client, "setup", workspace=[40, 50, 380, 300])
        answers = [post(client, "utterances", text="the red cube")]
        post(client, "setup", empty_table=True)
        answers.append(post(client, "utterances", text="the red cube"))
    with serving(twins, record=tmp_path) as client:  # continued, and not told again
        answers.append(post(client, "utterances", text="the red cube"))
    assert picks(answers[0], LEFT)
    assert replayed(tmp_path) == list(map(gist, answers))
    pictures = [read_image(path) for path in tmp_path.glob("frames/*")]
    tables = (Setup.load(path).empty_table for path in tmp_path.glob("setups/*"))
    pictures += [table for table in tables if table is not None]
    expected = np.zeros((480, 640, 3), np.uint8)
    expected[50:350, 40:420] = read_image(twins / "0.png")[50:350, 40:420]
    assert len(pictures) == 4
    assert all(np.array_equal(picture, expected) for picture in pictures)


def test_a_removed_speaker_leaves_no_word_on_disk_or_in_the_lexicon(stills, tmp_path):
    with serving(stills, record=tmp_path) as client:
        post(client, "utterances", text="a dax", target=at(LEFT), speaker="p1")
        post(client, "study", speaker="leaver")
        post(client, "utterances", text="a wug", target=at(RIGHT))
        request = post(client, "utterances", text="the wug")
        post(client, "corrections", utterance=request["id"], target=at(MIDDLE))
        assert post(client, "forget", speaker="leaver")["utterances"] == 2
        assert "wug" not in words(client)
        assert "dax" in words(client)
        last = post(client, "utterances", text="the dax")
    assert replayed(tmp_path)[1:] == [gist(last)]
    assert len(list(tmp_path.glob("frames/*"))) == 2
    for path in tmp_path.rglob("*.json*"):
        assert "wug" not in path.read_text()
        assert "leaver" not in path.read_text()
