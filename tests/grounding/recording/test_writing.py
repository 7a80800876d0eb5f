import random
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sensors
from grounding import InputError, Recording
from grounding._check import check_recording


@pytest.fixture
def recording(tmp_path):
    return Recording.create(tmp_path / "new", title="Tisch", language="de", room=4)


def test_what_is_written_is_read_back_exactly(recording):
    noise = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8)
    with recording.writer() as writer:
        scene = writer.add_scene(noise, time=1.5)
        said = writer.add_utterance(
            scene, "grün", audio=b"sound", speaker="p1", latency=np.float32(2)
        )
        writer.add_event("answer", utterance=said.id, ranking=np.array([1, 2]))
        writer.declare_group("heading", [360])
    again = Recording.open(recording.path)
    assert np.array_equal(again.image(scene), noise)
    assert list(again.utterances) == list(recording.utterances) == [said]
    assert (said.text, said.model_extra) == ("grün", {"latency": 2})
    assert again.file(said.audio).read_bytes() == b"sound"
    assert again.events[0].to_dict() == {"type": "answer", "utterance": said.id, "ranking": [1, 2]}
    assert (again.title, again.header.model_extra) == ("Tisch", {"room": 4})
    assert again.groups[0].periods == (360,)


def test_stored_objects_come_back_as_they_were(recording, picture):
    scene = sensors.perceive(picture, workspace=(5, 5, 150, 110))
    with recording.writer() as writer:
        name = writer.add_scene(objects=scene)
    assert len(scene.objects) == 2
    assert Recording.open(recording.path).perceive(name) == scene


@settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.text())
def test_any_text_survives_on_one_line(tmp_path_factory, text):
    recording = Recording.create(tmp_path_factory.mktemp("text"))
    with recording.writer(durable=False) as writer:
        writer.add_utterance(writer.add_scene(objects=[]), text)
    assert [said.text for said in Recording.open(recording.path).utterances] == [text]


def test_creating_never_overwrites(recording):
    with pytest.raises(InputError, match="already"):
        Recording.create(recording.path)
    assert Recording.create(recording.path, title="other", exist_ok=True).title == "Tisch"


def test_a_refused_call_changes_nothing(recording, picture, snapshot):
    with recording.writer() as writer:
        scene = writer.add_scene(picture)
        before = snapshot(recording.path)
        for refused in (
            lambda: writer.add_scene(picture, id=scene),
            lambda: writer.add_scene(picture / 255),
            lambda: writer.add_utterance("absent", "red", audio=b"sound"),
            lambda: writer.add_utterance(scene, "red", time=float("nan")),
            lambda: writer.add_event("note", detail=object()),
            lambda: writer.add_file("../outside", lambda path: path.touch()),
            lambda: writer.amend("u9", text="red"),
        ):
            with pytest.raises(InputError):
                refused()
    assert snapshot(recording.path) == before
    with pytest.raises(InputError, match="closed"):
        writer.add_scene(picture)


def test_a_second_writer_is_refused_and_later_sees_the_first_ones_lines(recording):
    other = Recording.open(recording.path)
    with recording.writer() as writer:
        first = writer.add_scene(objects=[])
        with pytest.raises(InputError, match="another program is writing"):
            other.writer()
    with other.writer() as writer:
        second = writer.add_scene(objects=[])
    assert list(Recording.open(recording.path).scenes) == [first, second]


def test_threads_can_share_a_writer(recording):
    with recording.writer(durable=False) as writer, ThreadPoolExecutor(4) as pool:
        say = lambda n: writer.add_utterance(writer.add_scene(objects=[]), str(n))  # noqa: E731
        list(pool.map(say, range(100)))
    assert sorted(int(u.text) for u in Recording.open(recording.path).utterances) == [*range(100)]


@pytest.mark.parametrize(
    ("tail", "texts"),
    [('{"scene": "s1", "te', ["a", "c"]), ('{"scene": "s1", "text": "b"}', ["a", "b", "c"])],
)
def test_writing_continues_after_an_unfinished_last_line(by_hand, tail, texts):
    folder = by_hand(utterances=[{"scene": "s1", "text": "a"}])
    with (folder / "utterances.jsonl").open("a") as file:
        file.write(tail)
    with Recording.open(folder).writer() as writer:
        writer.amend(writer.add_utterance("s1", "x").id, text="c")
    assert [said.text for said in Recording.open(folder).utterances] == texts


def test_amending_keeps_the_first_values_and_every_other_line(by_hand):
    other = '{ "scene":"s1",  "text":"untouched" }'
    said = {"scene": "s1", "text": "teh red", "mood": "calm"}
    folder = by_hand(utterances=[other, "", said])
    with Recording.open(folder).writer() as writer:
        writer.amend(1, text="the rd", target={"point": [1, 2]})
        writer.amend(1, text="the red", target=None)
    assert Recording.open(folder).utterances[1].to_dict() == {
        **said,
        "text": "the red",
        "original": {"text": "teh red", "target": None},
    }
    assert (folder / "utterances.jsonl").read_text().startswith(other + "\n\n")


@contextmanager
def room_for(size):
    """Make the system stop writes partway, as a full disk does."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_disk_damages_nothing_and_writing_goes_on_when_there_is_room(
    recording, picture, snapshot
):
    with recording.writer() as writer:
        scene = writer.add_scene(objects=[])
        writer.add_utterance(scene, "first")
        before = snapshot(recording.path)
        for too_large in (
            lambda: writer.add_scene(picture),
            lambda: writer.add_utterance(scene, "long " * 50, audio=b"fits"),
            lambda: writer.amend(0, text="long " * 50),
        ):
            with pytest.raises(InputError, match="cannot be written"), room_for(100):
                too_large()
            assert snapshot(recording.path) == before
        writer.add_utterance(scene, "second")
    assert [said.text for said in Recording.open(recording.path).utterances] == ["first", "second"]


SESSION = """
import signal, sys, numpy, grounding
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
with grounding.Recording.create(sys.argv[1], exist_ok=True).writer() as writer:
    while True:
        scene = writer.add_scene(numpy.zeros((48, 64, 3), "uint8"))
        said = writer.add_utterance(scene, ("red" * 7 + " ") * 380)
        print(said.id, flush=True)
        writer.add_event("answer", utterance=said.id)
        writer.amend(said.id, text="blue")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_after_a_kill_or_ctrl_c_every_answered_utterance_is_there(tmp_path):
    folder, answered, rng = tmp_path / "live", set(), random.Random(0)
    for stop in signal.SIGKILL, signal.SIGKILL, signal.SIGINT:
        command = [sys.executable, "-c", SESSION, folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as session:
            try:
                first = session.stdout.readline()
                assert first, session.stderr.read().decode()
                answered.add(first.decode().strip())
                with pytest.raises(InputError, match="another program"):
                    Recording.open(folder).writer()
                time.sleep(rng.uniform(0, 0.05))
                session.send_signal(stop)
                answered.update(session.communicate(timeout=60)[0].decode().split())
            finally:
                session.kill()
        assert answered <= {said.id for said in Recording.open(folder).utterances}
    assert not [problem for problem in check_recording(folder) if problem.error]
    assert {path.name for path in folder.rglob(".*")} <= {".lock"}


def test_a_text_that_learning_would_refuse_is_refused_when_it_is_written(recording):
    with recording.writer() as writer:
        scene = writer.add_scene(objects=[])
        writer.add_utterance(scene, "rot " * 400)
        with pytest.raises(InputError, match=r"401 words .* limit of 400"):
            writer.add_utterance(scene, "rot " * 401)
        with pytest.raises(InputError, match="limit of 400"):
            writer.amend(0, text="rot " * 401)
    assert len(Recording.open(recording.path).examples()) == 1


def test_a_removed_utterance_takes_its_events_and_sound_and_leaves_no_loose_reply(recording):
    with recording.writer() as writer:
        scene = writer.add_scene(objects=[])
        first = writer.add_utterance(scene, "der Würfel")
        second = writer.add_utterance(scene, "äh", audio=b"sound", reply_to=first.id)
        third = writer.add_utterance(scene, "links", reply_to=second.id)
        for said in first, second, third:
            writer.add_event("answer", utterance=said.id)
        assert writer.remove_utterance(1) == second
        writer.amend(third.id, text="der linke")
    again = Recording.open(recording.path)
    replies = [(said.text, said.reply_to) for said in again.utterances]
    assert replies == [("der Würfel", None), ("der linke", first.id)]
    assert [event.utterance for event in again.events] == [first.id, third.id]
    assert not (recording.path / second.audio).exists()


def test_an_id_that_an_event_names_is_not_given_to_another_utterance(by_hand):
    folder = by_hand(events=[{"type": "answer", "utterance": "u1"}])
    with Recording.open(folder).writer() as writer:
        assert writer.add_utterance("s1", "red").id == "u2"


def test_several_targets_and_a_destination_are_written_read_and_hidden(by_hand):
    folder = by_hand()
    red, table, blue = ({"point": point} for point in ([35, 45], [80, 20], [115, 80]))
    with Recording.open(folder).writer() as writer:
        writer.add_utterance("s1", "move both up", targets=[blue, red], destination=table)
        writer.add_utterance("s1", "all red ones", targets=[red])

    both, one = Recording.open(folder).examples()

    assert [round(both.scene.objects[i].centroid[0], -1) for i in both.targets] == [110, 30]
    assert (both.target, both.destination) == (None, (80, 20))
    assert one.target == one.targets[0] == both.targets[1]
    hidden = both.without_targets()
    assert (hidden.targets, hidden.destination, hidden.utterance.pointed()) == ((), None, [])


def test_a_transcripts_own_destination_column_is_kept_as_a_note(by_hand):
    said = {"id": "u1", "scene": "s1", "text": "red", "destination": "bin", "targets": 2}
    folder = by_hand(utterances=[said])
    with Recording.open(folder).writer() as writer:
        writer.amend("u1", text="blue")

    (example,) = Recording.open(folder).examples()

    assert (example.destination, example.targets) == (None, ())
    assert example.utterance.to_dict() == said | {"text": "blue", "original": {"text": "red"}}
