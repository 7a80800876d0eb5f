"""A session in a language of the user's choice."""

import pytest

from grounding import Lexicon, Recording
from tests.grounding.live.serving import get, post, running


@pytest.mark.slow
def test_a_session_in_japanese_is_recorded_and_replayed_as_one(stills, tmp_path, cli):
    with running(stills, "--record", tmp_path, "--language", "ja-JP") as (_, client):
        pointed = get(client, "scene")["objects"][0]["id"]
        post(client, "utterances", text="これはブリケットです", target={"object": pointed})
        texts = ("ブリケットを取ってください", "ブリケットは取らないで")
        answers = [post(client, "utterances", text=text) for text in texts]
    assert [step["object"] for step in answers[0]["steps"]] == [pointed]
    assert answers[1]["reason"] == "触らないように言われたので、何もしません。"
    assert Recording.open(tmp_path).language == "ja"
    replayed = cli("replay", tmp_path, "--json").lines[1:]
    for key in ("status", "steps", "ranking"):
        assert [each[key] for each in replayed] == [each[key] for each in answers]
    other = cli("live", stills, "--port", 0, "--record", tmp_path, "--language", "es")
    assert (other.code, 'its language is "ja"' in other.err) == (2, True)


def test_a_language_must_be_a_code_and_the_lexicons_own(tmp_path, cli):
    Lexicon.untaught("es").save(tmp_path / "es.json")
    assert "a code such as es" in cli("live", "sim", "--language", "Spanish").err
    refused = cli("live", "sim", "--language", "zh", "--lexicon", tmp_path / "es.json")
    assert (refused.code, "not 'zh'" in refused.err) == (2, True)
