"""Local cameras, with OpenCV's capture replaced, since there is no virtual camera to open."""

import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from serial.tools.list_ports_common import ListPortInfo

from sensors import InputError
from sensors.devices import Timing, _feeds, _listing, open_source
from tests.fakes.waiting import until, until_state


class Webcam:
    """It has 640×480 alone, exposures in steps of 10, and no white balance control."""

    def __init__(self, unsupported=-1):
        self.is_plugged_in, self._unsupported, self._frames = True, unsupported, 0

    def open(self, *_):
        self._settings = {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480}
        self._settings |= {cv2.CAP_PROP_EXPOSURE: 150, cv2.CAP_PROP_AUTO_EXPOSURE: 3}
        self._is_open = self.is_plugged_in
        return self

    def isOpened(self):
        return self._is_open

    def getBackendName(self):
        return "V4L2"

    def get(self, setting):
        return self._settings.get(setting, self._unsupported)

    def set(self, setting, value):
        if setting == cv2.CAP_PROP_AUTO_EXPOSURE:
            self._settings[setting] = value
        if setting == cv2.CAP_PROP_EXPOSURE and self.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1:
            self._settings[setting] = round(value, -1)

    def grab(self):
        time.sleep(0.01)
        self._frames += self.is_plugged_in  # once unplugged it repeats itself, and stays "open"
        return True

    def retrieve(self):
        return True, np.full((480, 640, 3), (self._frames % 2, 0, 200), np.uint8)

    read = retrieve

    def release(self):
        pass


@pytest.fixture(params=[0, -1], ids=["OpenCV 4", "OpenCV 5"])
def webcam(request, monkeypatch):
    webcam = Webcam(request.param)
    monkeypatch.setattr(cv2, "VideoCapture", webcam.open)
    monkeypatch.setattr(_feeds, "sys", SimpleNamespace(platform="darwin"))  # no device node
    monkeypatch.setattr(_feeds, "_WARM_UP", 0.02)
    return webcam


def test_settings_are_read_back_and_what_did_not_take_is_said(webcam):
    with open_source("0", size=(1280, 480), exposure=83, white_balance=4500) as source:
        message = until_state(source, "ok").message
        assert source.latest().rgb[0, 0, 0] == 200
    assert source.settings["size"] == [640, 480]
    assert source.settings["exposure"] == 80
    assert source.settings["white_balance"] is None
    assert "width 1280, but the camera reports 640" in message
    assert "exposure 83, but the camera reports 80" in message
    assert "white balance 4500, but the camera reports none" in message
    assert "height" not in message


def test_an_unplugged_camera_that_repeats_itself_is_found_out_and_set_up_again(webcam):
    with open_source(0, exposure=80, timing=Timing(frozen=0.1, retry=0.02)) as source:
        until_state(source, "ok")
        webcam.is_plugged_in = False
        until_state(source, "disconnected")
        last = source.latest()
        webcam.is_plugged_in = True
        until(lambda: source.latest().index > last.index + 2)
        assert webcam.get(cv2.CAP_PROP_EXPOSURE) == 80


def test_a_missing_camera_is_a_state_that_names_the_fix(monkeypatch):
    monkeypatch.setattr(_feeds, "sys", SimpleNamespace(platform="linux"))
    with open_source("/dev/video-of-nobody") as source:
        assert "grounding devices" in until_state(source, "disconnected").message


def test_only_a_camera_takes_an_exposure(tmp_path):
    (tmp_path / "a.png").touch()
    with pytest.raises(InputError, match="only a local camera"):
        open_source(tmp_path, exposure=80)


@pytest.fixture
def attached(monkeypatch, tmp_path):
    """The list of serial ports. Cameras are folders in `tmp_path`, as in Linux's sysfs."""
    ports = []
    monkeypatch.setattr(_listing, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(_listing, "_LINUX_CAMERAS", tmp_path)
    monkeypatch.setattr(_listing, "comports", lambda: ports)
    monkeypatch.setattr(
        _listing, "_picture_size", lambda node, _: {"/dev/video90": [640, 480]}.get(node)
    )
    return ports


def test_devices_lists_cameras_once_each_and_ports(cli, attached, tmp_path):
    for node, index, name in (90, 0, "[bold]C270"), (91, 1, "[bold]C270"), (92, 0, "Busy"):
        (tmp_path / f"video{node}").mkdir()
        (tmp_path / f"video{node}" / "index").write_text(f"{index}\n")
        (tmp_path / f"video{node}" / "name").write_text(f"{name}\n")
    attached.append(uno := ListPortInfo("/dev/ttyACM90"))
    uno.description, uno.vid, uno.pid = "Arduino Uno", 0x2341, 0x43

    (found,) = cli("devices", "--json").lines
    assert [(c["source"], c["size"]) for c in found["cameras"]] == [
        ("/dev/video90", [640, 480]),
        ("/dev/video92", None),
    ]
    assert found["ports"] == [
        {"port": "/dev/ttyACM90", "name": "Arduino Uno", "usb": "2341:0043", "problem": None}
    ]
    printed = cli("devices").out
    assert all(text in printed for text in ["[bold]C270", "640×480", "in use", "Arduino Uno"])


def test_devices_points_to_the_simulator_when_there_is_no_camera(cli, attached):
    outcome = cli("devices")
    assert outcome.code == 0
    assert "grounding live sim" in outcome.out
