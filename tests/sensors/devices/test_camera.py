import numpy as np
import pytest

from sensors import Camera, InputError
from tests.fakes.streams import MjpegServer, write_video
from tests.fakes.waiting import until

RED, BLUE = (np.full((48, 64, 3), rgb, np.uint8) for rgb in [(200, 0, 0), (0, 0, 200)])
PATIENCE = 60  # s


def test_it_gives_the_newest_frame_and_refuses_an_old_one():
    with MjpegServer(RED) as server, Camera(server.url) as camera:
        first = camera.read(None)
        assert np.allclose(first.rgb, RED, atol=12)
        server.picture = BLUE
        until(lambda: np.allclose(camera.read(None), BLUE, atol=12))
        assert 0 <= camera.read(None).age < first.age

        server.unplug()
        until(lambda: camera.state == "disconnected")
        with pytest.raises(InputError, match=r"127\.0\.0\.1"):
            camera.read(PATIENCE)
        with pytest.raises(InputError):
            list(camera)
        assert np.allclose(camera.read(None), BLUE, atol=12)
        server.resume()
        until(lambda: camera.state == "ok")
    with pytest.raises(InputError, match="closed"):
        camera.read(None)


def test_a_loop_over_a_video_ends_with_its_last_frame(tmp_path):
    with Camera(write_video(tmp_path / "clip.avi", [RED, RED, BLUE], fps=20)) as camera:
        frames = list(camera)
    assert [frame.index for frame in frames] == sorted({frame.index for frame in frames})
    assert np.allclose(frames[-1].rgb, BLUE, atol=12)


def test_a_source_that_never_delivers_says_why():
    with MjpegServer(RED) as server:
        server.unplug()
        with Camera(server.url) as camera, pytest.raises(InputError, match=r"127\.0\.0\.1"):
            camera.read()
