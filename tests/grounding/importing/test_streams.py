"""Videos and bags in which frame n is shown at n / 10 s, and has 10 n in its red channel."""

import shutil
import subprocess

import cv2
import numpy as np
import pytest

UNIX_START = 1_700_000_000
SRT = "1\n00:00:01,400 --> 00:00:01,600\nlate\n\n2\n00:00:00,200 --> 00:00:00,400\nearly\n"


def frame(number):
    return np.full((32, 48, 3), (10 * number, 60, 220), np.uint8)


def numbers(recording):
    """Which frame each utterance got."""
    pictures = [recording.image(said.scene) for said in recording.utterances]
    assert all(abs(int(rgb[16, 16, 2]) - 220) < 10 for rgb in pictures)
    return [round(rgb[16, 16, 0] / 10) for rgb in pictures]


@pytest.fixture
def video(tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (48, 32))
    for number in range(20):
        writer.write(frame(number)[..., ::-1].copy())
    writer.release()
    return tmp_path / "a.avi"


def test_a_cue_gets_the_frame_in_its_middle_and_only_such_frames_are_kept(imported, video, saved):
    recording = imported(video, "--transcript", saved("talk.srt", SRT))
    assert numbers(recording) == [15, 3]
    assert [said.time for said in recording.utterances] == [1.4, 0.2]
    assert [scene.time for scene in recording.scenes.values()] == [0.3, 1.5]


def test_a_time_gets_the_frame_on_show(imported, video, saved):
    table = saved("talk.csv", "time,text\n0,a\n0.79,b\n0.7,c\n2.2,d\n")
    recording = imported(video, "--transcript", table)
    assert (numbers(recording), len(recording.scenes)) == ([0, 7, 7, 19], 3)


def test_a_time_outside_the_video_is_refused_until_it_is_shifted(imported, refused, video, saved):
    table = saved("talk.csv", "time,text\n1:00.5,a\n")
    assert "line 2: 60.5 s is after the last frame" in refused(video, "--transcript", table)
    assert "before the first frame" in refused(video, "--transcript", table, "--offset", -70)
    assert numbers(imported(video, "--transcript", table, "--offset", -60)) == [5]


def test_rows_about_other_videos_are_not_taken(imported, refused, video, saved):
    table = saved("all.csv", "video,time,text\nb.avi,0.1,other\nA.avi,0.5,this\n")
    assert numbers(imported(video, "--transcript", table)) == [5]
    assert "not a.avi" in refused(
        video, "--transcript", saved("b.csv", "file,time,text\nb.avi,0,x")
    )


def test_with_no_transcript_frames_are_kept_at_intervals(imported, video):
    assert [s.time for s in imported(video, "--every", 0.5).scenes.values()] == [0, 0.5, 1, 1.5]


def test_what_is_no_video_is_refused(refused, saved):
    assert "a.mp4" in refused(saved("a.mp4", "not a video"))


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_variable_frame_rate_does_not_shift_the_talk(imported, video, saved, tmp_path):
    gap = ["-vf", "select='not(between(n,5,12))'", "-vsync", "vfr", "-pix_fmt", "yuv420p"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, *gap, tmp_path / "phone.mp4"], check=True)
    table = saved("talk.csv", "time,text\n0.3,a\n1.0,b\n1.5,c\n")
    assert numbers(imported(tmp_path / "phone.mp4", "--transcript", table)) == [3, 4, 15]


def test_a_real_video_is_imported(data, imported, saved):
    recording = imported(data / "photos/sliding-bricks.mp4", "--transcript", saved("a.srt", SRT))
    assert [scene.time for scene in recording.scenes.values()] == pytest.approx(
        [0.3, 1.5], abs=0.04
    )
    assert recording.image("s1").shape == (1094, 1024, 3)


def pixels(rgb, encoding):
    """The rows of a sensor_msgs/Image, laid out as the ROS message definitions say."""
    if encoding.endswith("16"):
        return (pixels(rgb, encoding[:-2] + "8") * np.uint16(257)).astype("<u2", "C").view(np.uint8)
    if encoding.startswith("bayer"):
        tile = np.array(["rgb".index(letter) for letter in encoding[6:10]]).reshape(2, 2)
        return np.take_along_axis(rgb, np.tile(tile, (16, 24))[..., None], axis=2)[..., 0]
    if encoding.startswith(("yuv", "nv")):
        red, green, blue = rgb[0, 0].astype(float)
        y = 16 + 0.257 * red + 0.504 * green + 0.098 * blue
        u = 128 - 0.148 * red - 0.291 * green + 0.439 * blue
        v = 128 + 0.439 * red - 0.368 * green - 0.071 * blue
        if encoding.startswith("nv"):
            colour = np.tile((u, v) if encoding == "nv12" else (v, u), (16, 24))
            return np.vstack([np.full((32, 48), y), colour]).round().astype(np.uint8)
        pair = (y, u, y, v) if encoding.endswith("yuy2") else (u, y, v, y)
        return np.tile(np.round(pair).astype(np.uint8), (32, 24))
    channels = ["rgba".index(letter) for letter in encoding if letter in "rgba"]
    return np.dstack([rgb, rgb[..., :1]])[..., channels].reshape(32, -1)


@pytest.fixture
def bag(tmp_path):
    pytest.importorskip("rosbags", reason="needs the ros extra")
    from rosbags import rosbag1, rosbag2
    from rosbags.typesys import Stores, get_typestore

    def write(kind="sqlite3", encoding="bgr8", cameras=("/camera/image",)):
        if kind == "ros1":
            path, store = tmp_path / "run.bag", get_typestore(Stores.ROS1_NOETIC)
            writer, serialize = rosbag1.Writer(path), store.serialize_ros1
        else:
            path, store = tmp_path / "run", get_typestore(Stores.ROS2_HUMBLE)
            plugin = rosbag2.StoragePlugin[kind.upper()]
            writer = rosbag2.Writer(path, version=8, storage_plugin=plugin)
            serialize = store.serialize_cdr
        stamp = store.types["builtin_interfaces/msg/Time"](0, 0)
        header = store.types["std_msgs/msg/Header"](*[0] * (kind == "ros1"), stamp, "camera")

        def picture(rgb, topic):
            if topic == "/range":
                depths = np.ones(32 * 96, np.uint8)
                return store.types["sensor_msgs/msg/Image"](header, 32, 48, "16UC1", 0, 96, depths)
            if "compressed" in encoding:
                png = cv2.imencode(".png", pixels(rgb, encoding))[1].ravel()
                return store.types["sensor_msgs/msg/CompressedImage"](header, encoding, png)
            if encoding == "jpeg":
                jpeg = cv2.imencode(".jpg", rgb[..., ::-1].copy())[1].ravel()
                return store.types["sensor_msgs/msg/CompressedImage"](header, "jpeg", jpeg)
            rows = np.pad(pixels(rgb, encoding), ((0, 0), (0, 4)))
            image = store.types["sensor_msgs/msg/Image"]
            return image(header, 32, 48, encoding, 0, rows.shape[1], rows.ravel())

        messages = [
            (n * 100, topic, picture(frame(n), topic)) for n in range(20) for topic in cameras
        ]
        messages.append((1250, "/speech", store.types["std_msgs/msg/String"]("the red cube")))
        with writer:
            connections = {
                topic: writer.add_connection(topic, message.__msgtype__, typestore=store)
                for topic, message in {topic: message for _, topic, message in messages}.items()
            }
            for milliseconds, topic, message in sorted(messages, key=lambda each: each[0]):
                time = UNIX_START * 10**9 + milliseconds * 10**6
                writer.write(connections[topic], time, serialize(message, message.__msgtype__))
        return path

    return write


@pytest.mark.parametrize("kind", ["ros1", "sqlite3", "mcap"])
def test_a_bag_is_matched_with_subtitles_unix_times_or_its_own_talk(imported, bag, saved, kind):
    path = bag(kind)
    assert numbers(imported(path, "--transcript", saved("talk.srt", SRT))) == [15, 3]
    table = saved("talk.csv", f"time,text\n{UNIX_START}.7,red\n")
    assert numbers(imported(path, "--transcript", table)) == [7]
    recording = imported(path, "--text-topic", "speech")
    assert (numbers(recording), recording.utterances[0].text) == ([12], "the red cube")


@pytest.mark.parametrize(
    "encoding",
    [
        *("rgb8", "rgba8", "bgra8", "jpeg", "yuv422", "yuv422_yuy2"),
        *("bayer_rggb8", "bayer_bggr8", "bayer_gbrg8", "bayer_grbg8"),
        *("nv12", "nv21", "bgr16", "bayer_rggb16", "bayer_grbg8; png compressed mono8"),
    ],
)
def test_each_encoding_gives_the_same_colours(imported, bag, encoding):
    recording = imported(bag("ros1", encoding), "--text-topic", "/speech")
    assert recording.image("s1")[16, 16].tolist() == pytest.approx([120, 60, 220], abs=4)


def test_two_cameras_need_a_choice(imported, refused, bag):
    path = bag(cameras=("/left", "/right"))
    assert "--topic one of /left, /right" in refused(path)
    assert len(imported(path, "--topic", "/right").scenes) == 2


def test_a_cut_off_bag_is_refused(refused, bag):
    path = bag("ros1")
    path.write_bytes(path.read_bytes()[:9000])
    assert "run.bag: not a ROS bag, or damaged" in refused(path)


def test_a_depth_topic_is_told_by_its_encoding_and_not_its_name(refused, bag):
    assert "--topic one of" in refused(bag(cameras=("/depth_camera/color", "/side")))


def test_depths_are_no_second_camera(imported, bag):
    recording = imported(bag(cameras=("/color", "/range")), "--text-topic", "/speech")
    assert numbers(recording) == [12]


@pytest.mark.parametrize("kind", ["sqlite3", "mcap"])
def test_a_bag_without_its_metadata_is_read(imported, bag, kind):
    path = bag(kind)
    (path / "metadata.yaml").unlink()
    assert numbers(imported(path, "--text-topic", "/speech")) == [12]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
@pytest.mark.slow
@pytest.mark.parametrize("name", ["late.mp4", "late.mkv", "late.ts"])
def test_times_count_from_the_sound_if_it_starts_first(imported, video, saved, tmp_path, name):
    inputs = ["-f", "lavfi", "-i", "sine=d=4:r=48000", "-itsoffset", "2", "-i", video]
    coding = ["-vsync", "passthrough", "-c:v", "libx264", "-pix_fmt", "yuv420p"]
    subprocess.run(["ffmpeg", "-v", "error", *inputs, *coding, tmp_path / name], check=True)
    table = saved("talk.csv", "time,text\n0.3,a\n2.55,b\n3.55,c\n")
    assert numbers(imported(tmp_path / name, "--transcript", table)) == [0, 5, 15]


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_wide_pixels_are_made_square(imported, video, tmp_path):
    wide = ["-vf", "setsar=4/3", "-pix_fmt", "yuv420p", tmp_path / "wide.mp4"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, *wide], check=True)
    assert imported(tmp_path / "wide.mp4").image("s1").shape == (32, 64, 3)
