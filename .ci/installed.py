"""Checks an installed copy. Run it with that copy's Python, from an empty folder.

The copy must hold every file of the packages and do the main job. The job of each extra must run
if the extra is installed, and otherwise say how to install it.
"""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from PIL import Image

import grounding

PROJECT = Path(__file__).resolve().parent.parent
BLOCKS = PROJECT / "recordings" / "blocks"
PHOTO = BLOCKS / "frames" / "s1.jpg"


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [Path(sys.executable).parent / "grounding", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def check_files() -> None:
    installed = Path(grounding.__file__).parent.parent
    assert not installed.samefile(PROJECT), "this Python imports the checkout"
    listing = ["git", "-C", PROJECT, "ls-files", "sensors", "lux", "grounding"]
    names = subprocess.check_output(listing, text=True).splitlines()
    missing = [name for name in names if not (installed / name).is_file()]
    assert names and not missing, f"not installed: {missing}"


def check_main_job() -> None:
    done = run("resolve", PHOTO, "the green one", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["status"] == "ok"


def heic(is_installed: bool) -> list[object]:
    if is_installed:
        import pillow_heif

        pillow_heif.from_pillow(Image.open(PHOTO)).save("photo.heic")
    else:
        Path("photo.heic").write_bytes(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")
    return ["sense", "photo.heic"]


def ros(is_installed: bool) -> list[object]:
    bag = Path(f"camera-{is_installed}.bag")
    if is_installed:
        import numpy as np
        from rosbags.rosbag1 import Writer
        from rosbags.typesys import Stores, get_typestore

        store, kind = get_typestore(Stores.ROS1_NOETIC), "sensor_msgs/msg/CompressedImage"
        stamp = store.types["builtin_interfaces/msg/Time"](1, 0)
        header = store.types["std_msgs/msg/Header"](0, stamp, "camera")
        message = store.types[kind](header, "jpeg", np.fromfile(PHOTO, np.uint8))
        with Writer(bag) as writer:
            topic = writer.add_connection("/camera/compressed", kind, typestore=store)
            writer.write(topic, 10**9, store.serialize_ros1(message, kind))
    else:
        bag.write_bytes(b"#ROSBAG V2.0\n")
    return ["import", bag, "-o", bag.stem]


def check_extra(extra: str, is_installed: bool, arguments: list[object]) -> None:
    done = run(*arguments)
    if is_installed:
        assert done.returncode == 0, done.stderr
    else:
        assert done.returncode == 2 and f"[{extra}]" in done.stderr, done.stderr
    print(f"{extra}: {'runs' if is_installed else ' '.join(done.stderr.split())}", flush=True)


def check_extras() -> None:
    for extra, module, job in ("heic", "pillow_heif", heic), ("ros", "rosbags", ros):
        is_installed = find_spec(module) is not None
        check_extra(extra, is_installed, job(is_installed))
    learning = ["learn", PROJECT / "tests/fixtures/release-0.1.0/objects", "-o", "words.json"]
    if find_spec("distributed"):
        from distributed import LocalCluster

        with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
            check_extra("dask", True, [*learning, "--scheduler", cluster.scheduler_address])
    else:
        check_extra("dask", False, [*learning, "--scheduler", "tcp://127.0.0.1:0"])
    has_models = find_spec("transformers") is not None
    sound = "request.wav"
    subprocess.run(["espeak-ng", "-w", sound, "the green one"], check=True)
    check_extra("whisper", has_models, ["resolve", PHOTO, "--audio", sound, "--transcribe"])
    check_extra("vision", has_models, ["sense", PHOTO, "--perceiver", "things"])


if __name__ == "__main__":
    check_files()
    check_main_job()
    check_extras()
