"""The calibration and the empty table, while things go wrong."""

import pytest

from grounding.simulation import render
from sensors import Setup
from sensors.devices import Timing
from tests.fakes.streams import MjpegServer
from tests.grounding.live.serving import get, post, serving
from tests.grounding.live.tables import TWINS
from tests.grounding.live.test_device_faults import CALIBRATION, arm, ask, robot_session, shown

PIXELS = [(40, 40), (600, 40), (600, 440), (40, 440), (300, 300), (200, 120)]


def points(pixels_per_mm):
    places = [(x / pixels_per_mm, y / pixels_per_mm) for x, y in PIXELS]
    return {"pixels": PIXELS, "millimetres": places}


def scale(client):
    return 1 / get(client, "state")["setup"]["table_transform"][0][0]


def test_a_mistyped_point_is_named_and_never_replaces_a_good_calibration(twins):
    mistyped = points(2)
    mistyped["millimetres"][4] = (150, 15)
    with serving(twins) as client:
        assert "point 5," in post(client, "calibration", **mistyped)["warning"]
        assert post(client, "calibration", **points(2))["warning"] is None
        assert "point 5," in client.post("/api/calibration", json=mistyped).json()["error"]
        assert scale(client) == pytest.approx(2)


def test_a_continued_recording_has_the_newest_setup_and_its_points(twins, tmp_path):
    with serving(twins, record=tmp_path) as client:
        post(client, "calibration", **points(2))
        ask(client)
        post(client, "calibration", **points(4))
    with serving(twins, record=tmp_path) as client:
        assert scale(client) == pytest.approx(4)
        first = get(client, "state")["calibration"]["points"][0]
        assert first == {"pixel": [40, 40], "mm": [10, 10]}
    with serving(twins, record=tmp_path, setup=Setup(workspace=(0, 0, 400, 400))):
        pass
    with serving(twins, record=tmp_path) as client:
        assert get(client, "state")["setup"]["workspace"] == [0, 0, 400, 400]


def test_a_cut_stream_gives_no_move_and_no_empty_table_however_young_its_last_frame():
    options = {"timing": Timing(retry=0.05)}
    with (
        MjpegServer(render(TWINS).rgb, fps=4) as camera,
        robot_session(camera.url, options=options, max_frame_age=60) as (client, board),
    ):
        post(client, "calibration", **CALIBRATION)
        arm(client)
        camera.unplug()
        shown(client, "source", "disconnected")
        assert ask(client)["action"]["outcome"] == "refused"
        assert "not live" in client.post("/api/setup", json={"empty_table": True}).json()["error"]
        assert not get(client, "state")["setup"]["empty_table"]
        camera.resume()
        shown(client, "source", "ok")
        post(client, "setup", empty_table=True)
        assert get(client, "state")["setup"]["empty_table"]
    assert board.moves == []
