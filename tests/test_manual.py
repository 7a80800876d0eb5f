"""Runs each page's `sh` and `python` blocks in order, in a folder that holds the recordings."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "recordings", tmp_path / "recordings")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    steps = []
    for language, code in examples(page):
        if language == "python" and steps and steps[-1][0] == sys.executable:
            steps[-1][-1] += code  # neighbouring blocks share their variables
        else:
            steps.append(
                ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
            )
    for step in steps:
        done = subprocess.run(
            step, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{step[-1]}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text("utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.slow
def test_the_camera_loop_is_short_and_ends_in_millimetres(tmp_path, monkeypatch, capsys, cli):
    blocks = [code for _, code in examples(ROOT / "docs" / "python.md")]
    calibration = next(code for code in blocks if code.startswith("grounding calibrate"))
    loop = next(code for code in blocks if "sensors.Camera" in code)
    assert len(loop.splitlines()) <= 20
    shutil.copytree(ROOT / "recordings", tmp_path / "recordings")
    monkeypatch.chdir(tmp_path)
    assert cli(*calibration.replace("\\", "").split()[1:]).code == 0
    exec(loop, {})
    last = capsys.readouterr().out.splitlines()[-1]
    x, y, to_x, _ = map(float, re.findall(r"[\d.]+", last))
    # By the scene's truth, the red cube is at (132.5, 169.3) and the blue block at x = 183.8.
    assert last.startswith("put")
    assert (x, y) == pytest.approx((132.5 * 1.25, (240 - 169.3) * 1.25), abs=3)
    assert to_x > 183.8 * 1.25
