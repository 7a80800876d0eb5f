"""Real sessions on loopback, for tests and benchmarks."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx

from grounding.live import Options, open_session
from grounding.live.web import Server, listen, make_app

PATIENCE = 120  # s; the machine may be very busy


@contextmanager
def serving(source, *, token=None, out=Path(), timing=None, loop=False, **options):
    """A client of a session in this process. `options` are those of `Options`."""
    options = Options(source={"timing": timing, "loop": loop}, **options)
    with listen("127.0.0.1", 0) as socket, open_session(source and str(source), options) as session:
        server = Server(make_app(session, token=token, out=out), socket, session.rig.stop)
        thread = threading.Thread(target=server.serve_forever)
        thread.start()
        try:
            with httpx.Client(base_url=server.url, timeout=PATIENCE, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def running(*arguments, **popen):
    """The process of a `grounding live` command, and a client of it."""
    command = [sys.executable, "-m", "grounding", "live", *map(str, arguments)]
    with subprocess.Popen(
        [*command, "--port", "0", "--json"], stdout=subprocess.PIPE, **popen
    ) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            with httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client:
                yield process, client
        finally:
            process.terminate()


def get(client, route, **query):
    reply = client.get(f"/api/{route}", params=query)
    assert reply.status_code == 200, reply.text
    return reply.json()


def post(client, route, **body):
    reply = client.post(f"/api/{route}", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()
