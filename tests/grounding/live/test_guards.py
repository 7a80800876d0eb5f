import pytest

from tests.grounding.live.serving import get, serving

TOKEN = "correct-horse-battery"
REQUEST = {"text": "the blue one"}


@pytest.fixture(scope="module")
def client(stills):
    with serving(stills) as client:
        yield client


def said(client):
    return len(get(client, "conversation")["exchanges"])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example:8765"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_hosts_and_origins_can_neither_look_nor_talk(client, headers):
    before = said(client)
    assert client.get("/api/frame", headers=headers).status_code == 403
    assert client.post("/api/utterances", json=REQUEST, headers=headers).status_code == 403
    assert said(client) == before


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1:9000", "[::1]:9000", "LOCALHOST"])
def test_a_tunnel_may_have_any_local_name_and_port(client, host):
    headers = {"Host": host, "Origin": f"http://{host.lower()}"}
    assert client.post("/api/utterances", json=REQUEST, headers=headers).status_code == 200


def test_a_link_opens_the_page_but_no_other_page_may_frame_it(client):
    reply = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert reply.status_code == 200
    assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
    assert "default-src 'self'" in reply.headers["content-security-policy"]


@pytest.mark.parametrize(("route", "size"), [("utterances", 200_000), ("speech", 13 << 20)])
def test_a_large_body_is_refused_whether_or_not_it_declares_its_length(client, route, size):
    for content in (b" " * size, (b" " * (size // 8) for _ in range(8))):
        assert client.post(f"/api/{route}", content=content).status_code == 413


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b"the red one", "JSON"),
        (b"\xff\xfe", "JSON"),
        (b"[]", "object"),
        (b"{}", "text"),
        (b'{"text": "  "}', "no words"),
        (b'{"text": "\\ud800"}', "JSON"),
        (b'{"text": "%s"}' % (b"a" * 10_001), "10000"),
        (b'{"text": "red", "tagret": {"point": [1, 2]}}', "tagret"),
        (b'{"text": "red", "target": {}}', "point"),
        (b'{"text": "red", "target": {"point": [1]}}', "target.point"),
        (b'{"text": "red", "target": {"point": [NaN, 1]}}', "target.point"),
        (b'{"text": "red", "reply_to": "u999"}', "u999"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_utterance_is_refused_with_its_cause(client, body, named):
    before = said(client)
    reply = client.post("/api/utterances", content=body)
    assert reply.status_code == 400
    assert named in reply.json()["error"]
    assert said(client) == before


def test_with_a_token_every_route_needs_it(stills):
    with serving(stills, token=TOKEN) as client:
        for path in ("/", "/page/main.js", "/api/state", "/?token=wrong"):
            assert client.get(path).status_code == 401
        assert client.post("/api/stop", headers={"Authorization": "Bearer no"}).status_code == 401
        bearer = {"Authorization": f"Bearer {TOKEN}", "Host": "robot.example:8765"}
        assert client.get("/api/state", headers=bearer).status_code == 200

        page = client.get("/", params={"token": TOKEN}, follow_redirects=True)
        assert page.status_code == 200
        assert TOKEN not in str(page.url)
        assert client.get("/api/state").status_code == 200  # by the cookie
        assert (
            client.post("/api/stop", headers={"Origin": "http://other.example"}).status_code == 403
        )


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--host", "0.0.0.0"], "--token"),
        (["--token", "short"], "16"),
        (["--blank"], "--record"),
        (["--size", "big"], "1280x720"),
        (["--robot-settings", "robot.toml"], "--robot PORT"),
    ],
)
def test_bad_options_exit_2_with_the_fix(cli, options, named):
    outcome = cli("live", "sim", "--port", 0, *options)
    assert outcome.code == 2
    assert named in outcome.err


def test_a_port_in_use_or_a_missing_source_leaves_no_recording_behind(cli, client, tmp_path):
    port = client.base_url.port
    taken = cli("live", "sim", "--port", port, "--record", tmp_path / "session")
    assert taken.code == 2
    assert "--port" in taken.err
    missing = cli("live", tmp_path / "absent.mp4", "--port", 0, "--record", tmp_path / "session")
    assert missing.code == 2
    assert "absent.mp4" in missing.err
    assert not (tmp_path / "session").exists()
