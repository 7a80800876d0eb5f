"""A program with a camera of its own, and the description of the routes."""

import json
import subprocess
import sys

import numpy as np
import pytest
from openapi_spec_validator import validate
from starlette.routing import Route

from grounding.live import Options, open_session
from grounding.live.web import make_app
from sensors import Setup
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import LEFT, MIDDLE, RIGHT, at, picks

TOKEN = "correct-horse-battery"
HALVES = Setup(size=(640, 480), table_transform=np.diag([0.5, 0.5, 1]))


@pytest.fixture(scope="module")
def client():
    with serving(None, token=TOKEN, setup=HALVES) as client:
        client.headers["Authorization"] = f"Bearer {TOKEN}"
        yield client


@pytest.fixture(scope="module")
def photo(twins):
    return (twins / "0.png").read_bytes()


def resolve(client, picture, text, **query):
    return client.post("/api/resolve", params={"text": text, **query}, content=picture)


def test_a_picture_and_a_text_give_millimetres_and_leave_no_trace(client, photo):
    before = get(client, "conversation")
    answer = resolve(client, photo, "the blue one").json()
    assert picks(answer, MIDDLE)
    assert answer["ranking"][0]["mm"] == pytest.approx(np.divide(MIDDLE, 2), abs=5)
    assert "mm" not in resolve(client, photo, "blue", use_setup=False).json()["ranking"][0]
    assert get(client, "conversation") == before


def test_uploaded_pictures_carry_a_conversation(client, photo):
    assert len(client.post("/api/picture", content=photo).json()["objects"]) == 3
    asked = post(client, "utterances", text="the red one")
    client.post("/api/picture", content=photo)
    assert picks(post(client, "utterances", text="the right one", reply_to=asked["id"]), RIGHT)
    post(client, "corrections", utterance=asked["id"], target=at(LEFT))
    post(client, "undo")
    assert get(client, "frame")["jpeg"]

    assert client.post("/api/picture", content=photo[:99]).status_code == 400
    assert client.post("/api/utterances", json={"text": "the blue one"}).status_code == 409


def test_uploads_have_the_guards_and_limits_of_the_rest(client, photo):
    for path in ("/api/resolve?text=red", "/api/picture"):
        assert client.post(path, content=bytes(13 << 20)).status_code == 413
        assert "not an image" in client.post(path, content=b"photo.png").json()["error"]
        assert "not a form" in client.post(path, files={"file": photo}).json()["error"]
    assert "text" in client.post("/api/resolve", content=photo).json()["error"]
    assert "tagret" in resolve(client, photo, "red", tagret="1").json()["error"]
    assert resolve(client, photo, "red " * 401).status_code == 400


def test_every_described_route_is_guarded(client):
    for path, operations in client.get("/openapi.json").json()["paths"].items():
        for method in operations:
            for headers, status in ({"Authorization": ""}, 401), ({"Origin": "null"}, 403):
                assert client.request(method, path, headers=headers).status_code == status


def test_the_description_is_valid_and_misses_no_route(client):
    document = client.get("/openapi.json").json()
    validate(document)
    with open_session(None, Options()) as session:
        routes = make_app(session)._app.routes
    served = {
        (each.path, method.lower())
        for each in routes
        if isinstance(each, Route) and each.path != "/"
        for method in each.methods - {"HEAD"}
    }
    assert served == {(path, each) for path, ways in document["paths"].items() for each in ways}
    assert {"steps", "status"} <= set(document["components"]["schemas"]["Answer"]["required"])


def test_a_robot_needs_a_source(cli, tmp_path):
    outcome = cli("live", "--port", 0, "--robot", tmp_path / "port")
    assert outcome.code == 2
    assert "never moves" in outcome.err


_PROGRAM = """
import sys
from made import AuthenticatedClient
from made.api.default import get_state, post_resolve
from made.types import File

url, token, photo = sys.argv[1:]
client = AuthenticatedClient(url, token, httpx_args={"trust_env": False})
answer = post_resolve.sync(client=client, body=File(open(photo, "rb")), text="the blue one")
print(answer.status, *answer.ranking[0].centroid, get_state.sync(client=client).source.kind)
"""


@pytest.mark.slow
def test_a_generated_client_resolves_a_picture(client, twins, tmp_path):
    pytest.importorskip("openapi_python_client")
    (tmp_path / "openapi.json").write_text(client.get("/openapi.json").text)
    as_file = {"image/png": "application/octet-stream"}
    settings = {"post_hooks": [], "content_type_overrides": as_file}
    (tmp_path / "settings.json").write_text(json.dumps(settings))
    generate = "-m openapi_python_client generate --path openapi.json --config settings.json"
    generate += " --meta none --output-path made --fail-on-warning"
    subprocess.run([sys.executable, *generate.split()], cwd=tmp_path, check=True)
    program = [sys.executable, "-c", _PROGRAM, str(client.base_url), TOKEN, twins / "0.png"]
    status, x, y, kind = subprocess.check_output(program, cwd=tmp_path, text=True).split()
    assert (status, kind) == ("ok", "uploads")
    assert (float(x), float(y)) == pytest.approx(MIDDLE, abs=10)


@pytest.mark.slow
def test_the_page_shows_an_uploaded_picture_and_asks_about_it(photo):
    from tests.grounding.live.browsing import chromium, expect, opened, say

    with serving(None) as client, chromium() as browser:
        client.post("/api/picture", content=photo)
        with opened(browser, client) as page:
            say(page, "the red one")
            expect(page.locator("#question")).to_be_visible()
            expect(page.locator("#devices")).to_contain_text("Uploads")
