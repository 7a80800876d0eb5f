import base64
import json
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from sensors import InputError
from sensors.devices import FrameSource, Timing, open_source, snapshot
from sensors.devices._feeds import without_credentials
from tests.fakes.streams import MjpegServer, SilentRtspServer, write_video
from tests.fakes.waiting import until, until_state

RED, BLUE = (np.full((48, 64, 3), rgb, np.uint8) for rgb in [(200, 0, 0), (0, 0, 200)])
QUICK = Timing(stalled=0.3, frozen=0.3, connect=3, read=1, retry=0.05)


def shows(source, picture):
    frame = source.latest()
    return frame is not None and np.allclose(frame.rgb, picture, atol=12)


@pytest.fixture
def camera():
    with MjpegServer(RED) as server:
        yield server


@pytest.fixture
def source(camera):
    with open_source(camera.url, timing=QUICK) as source:
        until(lambda: shows(source, RED))
        yield source


def test_a_reader_that_pauses_gets_the_newest_frame_and_no_backlog(camera, source):
    before = source.latest()
    camera.picture = BLUE
    until(lambda: shows(source, BLUE) and source.latest().index > before.index + 5)
    assert source.wait(before).index > before.index + 5
    assert source.fps > 0
    assert source.to_dict()["settings"] == {"size": [64, 48]}


@pytest.mark.parametrize(
    ("fault", "state"), [("stall", "stalled"), ("freeze", "frozen"), ("unplug", "disconnected")]
)
def test_a_fault_is_shown_and_the_stream_comes_back(camera, source, fault, state):
    getattr(camera, fault)()
    until_state(source, state)
    until(lambda: len(camera.authorizations) > 1)  # it has connected afresh
    camera.picture = BLUE
    camera.resume()
    until(lambda: shows(source, BLUE) and source.status.state == "ok")


def test_a_frozen_picture_grows_old_though_frames_keep_coming(camera, source):
    camera.freeze()
    until_state(source, "frozen")
    frame = source.wait(source.latest(), 30)
    assert frame.picture_age - frame.age > QUICK.frozen


def test_a_noise_free_stream_is_reconnected_only_once():
    timing = Timing(frozen=0.1, retry=0.05)
    with MjpegServer(RED, noise=False) as camera, open_source(camera.url, timing=timing) as source:
        until(lambda: source.latest() and source.latest().index > 40)
        assert len(camera.authorizations) == 2


def test_a_camera_that_is_away_at_the_start_is_picked_up(camera):
    camera.unplug()
    with open_source(camera.url, timing=QUICK) as source:
        until_state(source, "disconnected")
        assert source.latest() is None
        camera.resume()
        until(lambda: shows(source, RED))


def test_a_silent_rtsp_server_is_given_up_on_and_tried_again():
    timing = Timing(connect=0.3, read=0.3, retry=0.05)
    with SilentRtspServer() as server, open_source(server.url, timing=timing) as source:
        assert "does not answer" in until_state(source, "stalled").message
        assert server.next_request().startswith(b"OPTIONS rtsp://")
        assert server.next_request().startswith(b"OPTIONS rtsp://")
        assert source.latest() is None


def test_a_video_on_a_web_server_plays_at_its_own_speed(tmp_path):
    write_video(tmp_path / "clip.avi", [RED] * 9 + [BLUE], fps=10)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        with open_source(f"http://127.0.0.1:{server.server_port}/clip.avi") as source:
            until_state(source, "ended")
        server.shutdown()
    assert shows(source, BLUE)
    assert source.latest().time >= 0.9


def test_a_password_reaches_the_camera_and_nothing_else(camera):
    camera.password = "Basic " + base64.b64encode(b"admin:hunter2").decode()
    with open_source(camera.url.replace("//", "//admin:hunter2@"), timing=QUICK) as source:
        until(lambda: shows(source, RED))
        assert "hunter2" not in json.dumps(source.to_dict())


def test_a_wrong_password_is_printed_nowhere(camera):
    camera.password = "another"
    url = camera.url.replace("//", "//admin:hunter2@") + "?pwd=hunter2"
    program = "from sensors.devices import snapshot; snapshot(input())"
    run = subprocess.run([sys.executable, "-c", program], input=url, capture_output=True, text=True)
    assert "Check the address and password" in run.stderr
    assert "hunter2" not in run.stdout + run.stderr


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://admin:secret@cam:554/live", "rtsp://cam:554"),
        ("rtsp://admin:p@secret@cam/live", "rtsp://cam"),
        ("rtsp://admin:secret/1#@cam/live", "rtsp://…"),
        ("http://cam/video.cgi?user=a&pwd=secret", "http://cam"),
        ("http://cam?pwd=a@secret", "http://…"),
        ("rtsp://cam/user=admin_password=secret_channel=1", "rtsp://cam"),
    ],
)
def test_an_address_is_shown_without_its_secrets(url, shown):
    assert without_credentials(url) == shown


@pytest.mark.parametrize("typed", ["rstp://admin:secret@cam/1", "admin:secret@cam/1"])
def test_a_mistyped_address_is_refused_without_its_password(typed):
    with pytest.raises(InputError, match="rtsp://") as refusal:
        open_source(typed)
    assert "secret" not in str(refusal.value)


def test_a_snapshot_is_one_picture_of_a_stream(camera):
    assert np.allclose(snapshot(camera.url), RED, atol=12)


def test_a_failing_function_is_a_state_and_is_called_again():
    pictures = []
    with FrameSource.from_function("sim", lambda: pictures[0]) as source:
        until_state(source, "disconnected")
        pictures.append(RED)
        until(lambda: shows(source, RED))
    assert RED.flags.writeable
    assert not source.latest().rgb.flags.writeable
