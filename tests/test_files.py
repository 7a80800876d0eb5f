"""Every way of saving a file behaves alike."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import lux
import sensors
from grounding import InputError, Lexicon
from grounding._files import replacing

SAVED = {
    "lexicon.json": (Lexicon.empty, Lexicon.load),
    "setup.json": (sensors.Setup, sensors.Setup.load),
    "colors.npz": (lux.load, lux.load),
}
each_kind = pytest.mark.parametrize("name", SAVED)


def test_the_packages_that_stand_alone_have_the_same_writer():
    first, second = (Path(each.__file__).with_name("_files.py") for each in (sensors, lux))
    assert first.read_bytes() == second.read_bytes()


@each_kind
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_link_stays_and_its_file_keeps_its_mode(tmp_path, name, mode):
    make, load = SAVED[name]
    file, link = tmp_path / f"real-{name}", tmp_path / name
    file.touch()
    file.chmod(mode)
    link.symlink_to(file.name)
    make().save(link)
    assert link.is_symlink() and stat.S_IMODE(file.stat().st_mode) == mode
    assert type(load(file)) is type(make())
    assert set(tmp_path.iterdir()) == {file, link}


@each_kind
def test_a_pipe_is_written_into(tmp_path, name):
    make, load = SAVED[name]
    pipe, copy = tmp_path / name, tmp_path / f"copy-{name}"
    os.mkfifo(pipe)
    held = os.open(pipe, os.O_RDWR)  # so that the reader ends even if nothing is written
    with pipe.open("rb") as end, ThreadPoolExecutor() as pool:
        received = pool.submit(end.read)
        try:
            make().save(pipe)
        finally:
            os.close(held)
        copy.write_bytes(received.result())
    assert pipe.is_fifo() and type(load(copy)) is type(make())


def test_the_draft_of_a_private_file_is_private(tmp_path):
    (tmp_path / "talk").touch(0o600)
    with replacing(tmp_path / "talk") as draft:
        draft.write_text("secret")
        assert stat.S_IMODE(draft.stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["old", "new/folder/file"])
def test_a_failed_write_changes_nothing(tmp_path, name):
    (tmp_path / "old").write_text("earlier")
    with pytest.raises(InputError, match="No space"), replacing(tmp_path / name) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "earlier"}
