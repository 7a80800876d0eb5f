import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from sensors import InputError
from sensors.devices import open_source, snapshot, video_frames
from tests.fakes.streams import write_video
from tests.fakes.waiting import until, until_state


def red(level):
    return np.full((48, 64, 3), (level, 0, 0), np.uint8)


def number(rgb):
    return round(rgb[..., 0].mean() / 20)


@pytest.fixture
def video(tmp_path):
    """One second at 10 fps. Frame n is red at 20 n."""
    return write_video(tmp_path / "clip.avi", [red(20 * n) for n in range(10)], fps=10)


def ffmpeg(*arguments):
    if not shutil.which("ffmpeg"):
        pytest.skip("needs ffmpeg")
    subprocess.run(["ffmpeg", "-v", "error", *map(str, arguments)], check=True)
    return arguments[-1]


def test_every_frame_comes_in_order_as_rgb_with_its_time(video):
    times, pictures = zip(*video_frames(video), strict=True)
    assert times == pytest.approx([n / 10 for n in range(10)])
    assert [number(rgb) for rgb in pictures] == list(range(10))


def test_sampling_takes_the_first_frame_of_each_interval(video):
    assert [number(rgb) for _, rgb in video_frames(video, every=0.25)] == [0, 3, 5, 8]


@pytest.mark.parametrize("name", ["uneven.mp4", "uneven.mkv"])
def test_a_variable_frame_rate_gives_the_real_times(video, tmp_path, name):
    squares = "setpts=N*N"  # in tenths of a second
    uneven = ffmpeg("-i", video, "-vf", squares, "-vsync", "vfr", tmp_path / name)
    times = [time for time, _ in video_frames(uneven)]
    assert times == pytest.approx([n * n / 10 for n in range(10)], abs=0.002)


def test_times_keep_rising_in_a_raw_stream(video, tmp_path):
    times = [time for time, _ in video_frames(ffmpeg("-i", video, tmp_path / "raw.h264"))]
    assert len(times) == 10
    assert (np.diff(times) > 0).all()


def test_a_phones_rotation_tag_is_applied(tmp_path):
    picture = red(0)
    picture[:16, :16] = 255
    flat = write_video(tmp_path / "flat.mp4", [picture] * 2)
    data = bytearray(flat.read_bytes())
    matrix = data.index(b"tkhd") + 44  # ISO 14496-12: this one turns a quarter clockwise
    data[matrix : matrix + 20] = np.array([0, 1 << 16, 0, -(1 << 16), 0], ">i4").tobytes()
    flat.write_bytes(data)
    _, rgb = next(video_frames(flat))
    assert rgb.shape == (64, 48, 3)
    assert rgb[:12, -12:].mean() > 200


def test_any_file_name_opens(video, monkeypatch):
    monkeypatch.chdir(video.parent)
    assert len(list(video_frames(video.rename("12:30 Tür 100%d.avi")))) == 10


def test_a_video_that_is_cut_short_is_reported(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (20, 48, 64, 3), np.uint8)
    video, warnings = write_video(tmp_path / "cut.avi", noise), []
    assert len(list(video_frames(video, warn=warnings.append))) == 20
    assert warnings == []
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    assert 0 < len(list(video_frames(video, warn=warnings.append))) < 20
    assert "cut short" in warnings[0]


@pytest.mark.parametrize("read", [open_source, lambda path: list(video_frames(path))])
@pytest.mark.parametrize(
    ("name", "content"), [("gone.mp4", None), ("empty.mp4", b""), ("notes.txt", b"words\n" * 2000)]
)
def test_what_is_not_a_video_is_refused_by_name(tmp_path, read, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=name):
        read(tmp_path / name)


def test_a_video_shows_no_frame_before_its_time_and_keeps_the_last(video):
    with open_source(video) as source:
        frame = source.wait(timeout=30)
        while source.status.state != "ended":
            assert frame.time >= number(frame.rgb) / 10
            frame = source.wait(frame, 0.1) or frame
        assert number(source.latest().rgb) == 9
        assert source.wait(source.latest(), timeout=0.05) is None


def test_a_looped_video_starts_again(tmp_path):
    with open_source(write_video(tmp_path / "short.avi", [red(0)] * 3), loop=True) as source:
        until(lambda: source.latest() and source.latest().index > 6)
        assert source.status.state == "ok"
        assert source.latest().changed is None  # a still video is not a frozen camera


def test_a_folder_holds_each_image_until_it_is_stepped_in_natural_order(tmp_path):
    for n in 10, 2, 1:
        Image.fromarray(red(20 * n)).save(tmp_path / f"shot{n}.PNG")
    (tmp_path / "._shot1.png").write_bytes(b"a Mac's side file")
    (tmp_path / "notes.txt").write_text("not an image")
    with open_source(tmp_path) as source:
        first = source.wait(timeout=30)
        assert number(source.wait(first, 30).rgb) == 1
        for by, n in (1, 2), (1, 10), (1, 1), (-1, 10):
            source.step(by)
            until(lambda n=n: number(source.latest().rgb) == n)
        assert source.settings == {"size": [64, 48], "image": "shot10.PNG", "number": 3, "of": 3}


def test_a_damaged_image_in_a_folder_is_named_and_can_be_stepped_past(tmp_path):
    (tmp_path / "1.png").write_bytes(b"damaged")
    Image.fromarray(red(40)).save(tmp_path / "2.png")
    with open_source(tmp_path) as source:
        assert "1.png" in until_state(source, "disconnected").message
        source.step()
        assert number(source.wait(timeout=30).rgb) == 2


def test_a_folder_without_images_is_refused(tmp_path):
    with pytest.raises(InputError, match="no images"):
        open_source(tmp_path)


def test_a_snapshot_of_an_image_is_exact(tmp_path):
    Image.fromarray(red(77)).save(tmp_path / "one.png")
    assert (snapshot(tmp_path / "one.png") == red(77)).all()
