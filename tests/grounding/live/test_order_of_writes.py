"""A request that is refused, or cut short by a kill, has no effect."""

import errno
import shutil

import pytest

from grounding import Recording
from grounding._check import check_recording
from grounding.recording import _storage
from tests.fakes.waiting import until
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import LEFT, MIDDLE, at

REQUESTS = {
    "utterances": {"text": "a wug", "target": at(LEFT)},
    "corrections": {"utterance": "u1", "target": at(LEFT)},
    "undo": {},
    "redo": {},
}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def shown(client):
    state = get(client, "state")
    keys = ("undo", "redo", "lessons", "speaker", "frozen")
    return get(client, "conversation"), [state[key] for key in keys]


def prepare(client, folder):
    """Leave something to correct, to undo and to redo."""
    post(client, "study", frozen=True)  # lessons are stored all the same, and none is waited for
    post(client, "utterances", text="the red one")
    post(client, "corrections", utterance="u1", target=at(MIDDLE))
    post(client, "utterances", text="a dax", target=at(MIDDLE))
    post(client, "undo")
    until(lambda: any(event.type == "device" for event in Recording.open(folder).events))


def before_writing(patch, name, happening):
    """Call `happening` before each change to the file of this name."""
    for function in ("append", "rewrite"):

        def write(path, *more, real=getattr(_storage, function)):  # noqa: B008
            if path.name == name:
                with _storage.writing_to(path):
                    happening()
            real(path, *more)

        patch.setattr(_storage, function, write)


def no_room():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("route", REQUESTS)
def test_a_request_that_cannot_be_stored_changes_nothing_and_can_be_retried(
    stills, tmp_path, route
):
    with serving(stills, record=tmp_path) as client:
        prepare(client, tmp_path)
        before = files(tmp_path), shown(client)
        for name in ("events.jsonl", "utterances.jsonl"):
            with pytest.MonkeyPatch.context() as patch:
                before_writing(patch, name, no_room)
                assert client.post(f"/api/{route}", json=REQUESTS[route]).status_code == 507
            assert (files(tmp_path), shown(client)) == before
        post(client, route, **REQUESTS[route])
        assert shown(client) != before[1]
    texts = [said.text for said in Recording.open(tmp_path).utterances]
    assert texts == ["the red one", "a dax", *["a wug"] * (route == "utterances")]


@pytest.mark.parametrize("route", REQUESTS)
def test_a_kill_between_the_event_and_the_utterance_leaves_no_effect(stills, tmp_path, route):
    folder, killed = tmp_path / "running", tmp_path / "killed"
    with serving(stills, record=folder) as client, pytest.MonkeyPatch.context() as patch:
        prepare(client, folder)
        before, said = shown(client), Recording.open(folder).utterances
        before_writing(patch, "utterances.jsonl", lambda: shutil.copytree(folder, killed))
        post(client, route, **REQUESTS[route])
    assert Recording.open(killed).utterances == said
    with serving(stills, record=killed) as client:
        assert shown(client) == before
    assert not [each for each in check_recording(killed) if each.file.name == "events.jsonl"]


def test_an_utterance_sent_again_under_its_key_is_stored_once(stills, tmp_path):
    said = {"text": "the blue one", "key": "k1"}
    with serving(stills, record=tmp_path) as client:
        first = post(client, "utterances", **said)
        assert post(client, "utterances", **said) == first
    with serving(stills, record=tmp_path) as client:
        assert post(client, "utterances", **said) == first
        assert client.post("/api/utterances", json=said | {"text": "red"}).status_code == 400
    assert len(Recording.open(tmp_path).utterances) == 1
