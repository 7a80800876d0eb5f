import pytest


def test_check_lists_every_problem_at_once(cli, by_hand):
    said = {"scene": "s1", "text": "red"}
    folder = by_hand(
        scenes=[
            {"id": "s1", "image": "a.png"},
            {"id": "s2", "image": "absent.png"},
            "{broken",
            {"id": "s3", "image": "absent.png", "objects": [{"id": 1, "rgb": [0.9, 0.1, 0.1]}]},
        ],
        utterances=[
            said | {"target": {"point": [35, 45]}, "speaker": "p1", "human_accuracy": 1},
            said | {"target": {"point": [75, 105]}},
            said | {"landmark": {"point": [900, 10]}},
            said | {"scene": "s9"},
            said | {"taget": {"point": [35, 45]}},
            said | {"audio": "a.png"},
            said | {"speaker": "P1"},
            said | {"reply_to": "u0"},
        ],
        events=[{"type": "undo", "utterance": "u0"}],
        language="English",
    )
    expected = [
        ("events.jsonl", 1, "warning", "unknown utterance"),
        ("recording.json", None, "warning", "no code like en"),
        ("scenes.jsonl", 2, "error", "no such file"),
        ("scenes.jsonl", 3, "error", "broken JSON"),
        ("scenes.jsonl", 4, "error", "no such file"),
        ("scenes.jsonl", 4, "warning", "0 to 1"),
        ("utterances.jsonl", 2, "warning", "no object is found for the target at (75, 105)"),
        ("utterances.jsonl", 3, "warning", "outside the image"),
        ("utterances.jsonl", 4, "error", "unknown scene"),
        ("utterances.jsonl", 5, "warning", 'did you mean "target"'),
        ("utterances.jsonl", 6, "error", "not WAV"),
        ("utterances.jsonl", 7, "warning", "two speakers"),
        ("utterances.jsonl", 8, "warning", "unknown utterance"),
    ]
    outcome = cli("check", folder, "--json")
    assert outcome.code == 2
    for found, (name, line, severity, cause) in zip(outcome.lines, expected, strict=True):
        assert (found["file"], found["line"]) == (str(folder / name), line)
        assert found["severity"] == severity
        assert cause in found["cause"]


def test_warnings_alone_exit_0(cli, by_hand):
    outcome = cli("check", by_hand(utterances=[{"scene": "s1", "text": " "}]))
    assert outcome.code == 0
    assert "0 error(s), 1 warning(s)" in outcome.out


def test_a_sound_recording_has_no_problems(cli, by_hand):
    assert cli("check", by_hand()).out.endswith("no problems\n")


@pytest.mark.parametrize("text", [b"[classes", b"classes = 3", b"\xff\xfe"])
def test_a_grammar_that_learn_would_refuse_is_an_error(cli, by_hand, text):
    folder = by_hand()
    (folder / "grammar.toml").write_bytes(text)
    outcome = cli("check", folder, "--json")
    assert outcome.code == 2
    assert [(each["file"], each["severity"]) for each in outcome.lines] == [
        (str(folder / "grammar.toml"), "error")
    ]
