from itertools import count

import numpy as np
import pytest

from grounding import Lexicon, Recording
from grounding.recording import _storage


@pytest.fixture
def study(tmp_path, picture, monkeypatch):
    """All that is the speaker zed's alone holds "secret" or "zed"."""
    monkeypatch.setenv("GROUNDING_CACHE", str(tmp_path / "cache"))
    recording = Recording.create(tmp_path / "study")
    with recording.writer(durable=False) as writer:
        own = writer.add_scene(np.roll(picture, 5, axis=0), note="secret")
        shared = writer.add_scene(picture)
        first = writer.add_utterance(own, "secret", audio=b"secret", speaker="zed")
        writer.add_file(f"{first.audio}.transcript.json", lambda path: path.write_text("secret"))
        writer.amend(writer.add_utterance(shared, "secret", speaker="zed").id, text="corrected")
        writer.add_utterance(
            shared, "the left one", audio=b"hers", speaker="amy", reply_to=first.id
        )
        writer.add_event("start", lexicon=writer.add_file("start.json", lambda path: path.touch()))
        writer.add_event("answer", utterance=first.id, reading="secret")
        writer.add_event("robot", scene=own, note="secret")
        learned = writer.add_file("learned.json", lambda path: path.write_text("secret"))
        writer.add_event("freeze", speaker="zed", lexicon=learned)
        writer.add_event("answer", utterance="u3")
    recording.examples()
    return recording.path


def assert_only_amy_is_left(folder, files):
    recording = Recording.open(folder)
    assert not [name for name, data in files.items() if b"secret" in data or b"zed" in data]
    assert [(u.text, u.reply_to) for u in recording.utterances] == [("the left one", None)]
    assert [event.type for event in recording.events] == ["start", "answer"]
    assert {name for name in files if "/" in name} == {"frames/s2.png", "audio/u3.wav"}
    assert len(recording.examples()[0].scene.objects) == 2


def test_forgetting_removes_all_that_is_theirs_and_nothing_else(cli, study, snapshot, tmp_path):
    (result,) = cli("forget", study, "--speaker", "zed", "--json").lines
    assert len(list((tmp_path / "cache").rglob("*.json"))) == 1
    assert_only_amy_is_left(study, snapshot(study))
    counts = {"utterances": 2, "events": 3, "scenes": 1, "files": 4}
    picture, elsewhere = result.pop("stays")
    assert result == {"speaker": "zed", **counts, "kept": ["start.json"]}
    assert "others also spoke of stay" in picture and "saved elsewhere" in elsewhere


def test_a_frame_that_another_scene_shows_is_kept(cli, by_hand):
    folder = by_hand(
        [{"id": "s1", "image": "a.png"}, {"id": "s2", "image": "./a.png"}],
        [{"scene": "s1", "text": "a", "speaker": "zed"}, {"scene": "s2", "text": "b"}],
    )
    assert cli("forget", folder, "--speaker", "zed").code == 0
    assert list(Recording.open(folder).scenes) == ["s2"]
    assert (folder / "a.png").exists()


def test_nothing_outside_the_folder_and_none_of_its_own_files_is_deleted(cli, by_hand, tmp_path):
    outside = tmp_path / "outside.wav"
    outside.touch()
    folder = by_hand(
        utterances=[
            {"scene": "s1", "audio": name, "speaker": "zed"} for name in ("l", "scenes.jsonl")
        ],
        events=[{"speaker": "zed", "file": "../outside.wav"}],
    )
    (folder / "l").symlink_to(outside)
    assert cli("forget", folder, "--speaker", "zed").code == 0
    assert outside.exists()
    assert (folder / "scenes.jsonl").exists()


def test_an_unknown_speaker_gets_the_list_of_speakers(cli, study, snapshot):
    before = snapshot(study)
    outcome = cli("forget", study, "--speaker", "Zed")
    assert outcome.code == 2
    assert "amy, zed" in outcome.err
    assert snapshot(study) == before


@pytest.fixture(params=range(4))
def interrupted(request, cli, study, monkeypatch):
    steps = count()

    def interrupt(_folder):  # called after each file is swapped in
        if next(steps) == request.param:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(_storage, "sync_folder", interrupt)
        assert cli("forget", study, "--speaker", "zed").code != 0
    return study


def test_an_interrupted_removal_leaves_a_recording_and_can_be_finished(cli, interrupted, snapshot):
    assert "interrupted" in cli("check", interrupted).out
    assert cli("forget", interrupted, "--speaker", "zed", "--json").lines[0]["utterances"] == 2
    assert_only_amy_is_left(interrupted, snapshot(interrupted))


def test_reading_finishes_an_interrupted_removal(interrupted, snapshot):
    assert [each.speaker for each in Recording.open(interrupted).examples()] == ["amy"]
    assert_only_amy_is_left(interrupted, snapshot(interrupted))


def test_learn_refuses_where_it_cannot_finish_a_removal(cli, interrupted, tmp_path):
    with _storage.lock(interrupted):
        outcome = cli("learn", interrupted, "-o", tmp_path / "words.json")
    assert outcome.code == 2 and "removal of a speaker is not finished" in outcome.err
    assert not (tmp_path / "words.json").exists()


def test_private_files_stay_private(cli, study):
    files = list(study.glob("*.jsonl"))
    for path in files:
        path.chmod(0o600)
    assert cli("forget", study, "--speaker", "zed").code == 0
    assert [path.stat().st_mode & 0o777 for path in files] == [0o600] * 3


def test_the_speakers_words_in_a_stored_lexicon_are_said_to_stay(cli, by_hand):
    talk = {"zed": "the red Blicket", "amy": "a dax"}
    folder = by_hand(
        utterances=[{"scene": "s1", "text": text, "speaker": who} for who, text in talk.items()],
        events=[{"type": "start", "lexicon": name} for name in ("taught.json", "english.json")],
    )
    assert cli("learn", folder, "-o", folder.parent / "taught.json", "--from-scratch").code == 0
    (folder.parent / "taught.json").rename(folder / "taught.json")
    Lexicon.builtin().save(folder / "english.json")
    printed = cli("forget", folder, "--speaker", "zed").out
    assert "taught.json stays, with words that this speaker used: blicket, red" in printed
    assert "dax" not in printed and "english.json stays" not in printed
