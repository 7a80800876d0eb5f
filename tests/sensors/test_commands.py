import cv2
import numpy as np
import pytest
from PIL import Image

from sensors import Setup, read_image
from tests.sensors.tables import BLUE, RED, YELLOW, block, photographed, table

LAMP = (0.9, 0.75, 0.55)
CORNERS = ["0,0=0,0", "640,0=320,0", "640,480=320,240", "0,480=0,240"]


def repeated(option, values):
    return [part for value in values for part in (option, value)]


@pytest.fixture(autouse=True)
def _photos(tmp_path, monkeypatch):
    """An empty table with a sticker, and the same with two blocks."""
    monkeypatch.chdir(tmp_path)
    picture = block(table((245, 245, 245)), (500, 350, 60, 60), YELLOW)
    Image.fromarray(photographed(picture, LAMP)).save("empty.bmp")
    block(block(picture, (100, 100, 60, 60), RED), (300, 200, 80, 50), BLUE)
    Image.fromarray(photographed(picture, LAMP, seed=1)).save("table.bmp")


def test_sense_gives_a_line_an_image_with_every_promised_key(cli):
    full, empty = cli(
        "sense", "table.bmp", "empty.bmp", "--workspace", "0,0,450,400", "--json"
    ).lines
    assert (full["image"], full["size"], empty["objects"]) == ("table.bmp", [640, 480], [])
    assert [each["color"].split()[-1] for each in full["objects"]] == ["red", "blue"]
    assert full["objects"][1]["box"] == pytest.approx([300, 200, 80, 50], abs=1)
    assert {"id", "centroid", "area", "rgb", "raw_rgb", "hsi", "shape"} < full["objects"][0].keys()


def test_sense_draws_each_image_and_its_stages(cli):
    result = cli("sense", "table.bmp", "empty.bmp", "--draw", "seen.bmp", "--debug", "why.bmp")
    assert "table.bmp (640×480): 3 objects" in result.out
    marked = (read_image("seen-1.bmp") != read_image("table.bmp")).any(axis=2)
    assert marked[95:105, 130].any() and not marked[300:, :400].any()
    stages = (read_image(f"why-{n}.bmp").astype(int) for n in (1, 2))
    green = [(each @ (-1, 1, -1) > 100).sum() for each in stages]  # outlines of accepted regions
    assert green[0] > 2 * green[1] > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.png"], "missing.png: cannot be read"),
        (["table.bmp", "--workspace", "0,0,700,100"], "table.bmp: workspace 0,0,700,100 reaches"),
        (["table.bmp", "--draw", "table.bmp"], "would overwrite"),
        (["table.bmp", "--debug", "why.txt"], "must end in .png"),
        (["table.bmp", "--setup", "empty.bmp"], "empty.bmp: not a set-up file"),
    ],
)
def test_sense_names_bad_input(cli, arguments, message):
    result = cli("sense", *arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_calibrated_camera_sees_only_the_blocks_in_their_true_colours(cli):
    made = cli("calibrate", "empty.bmp", "-o", "s.json", "--empty-table", "--white", "10,10,50,50")
    assert made.code == 0
    (seen,) = cli("sense", "table.bmp", "--setup", "s.json", "--debug", "why.bmp", "--json").lines
    colors = np.array([each["rgb"] for each in seen["objects"]])
    assert colors == pytest.approx(np.array([RED, BLUE]), abs=6)


def test_calibrating_again_keeps_the_other_parts_unless_fresh(cli):
    start = "calibrate", "table.bmp", "-o", "s.json"
    cli(*start, "--workspace", "5,5,600,450", *repeated("--ignore", ["90,90,80,80", "0,0,9,9"]))
    (result,) = cli(*start, *repeated("--point", CORNERS), "--draw", "seen.bmp", "--json").lines
    setup = Setup.load("s.json")
    assert (setup.workspace, len(setup.ignore)) == ((5, 5, 600, 450), 2)
    assert setup.table_transform @ (100, 60, 1) == pytest.approx((50, 30, 1))
    assert "error is unknown" in result["fit"]["summary"]
    assert read_image("seen.bmp")[130, 130].tolist() != read_image("table.bmp")[130, 130].tolist()
    cli(*start, "--fresh")
    assert Setup.load("s.json") == Setup(size=(640, 480))


def test_printed_markers_calibrate_the_table(cli):
    assert cli("calibrate", "--print-markers", "sheet.png").code == 0
    cv2.imwrite("photo.png", cv2.resize(cv2.imread("sheet.png"), None, fx=0.5, fy=0.5))
    # Three markers to a row; a cell is 195 pixels of the photo, and here 100 mm.
    markers = [f"{n}={n % 3 * 100},{n // 3 * 100}" for n in range(12)]
    assert cli("calibrate", "photo.png", "-o", "s.json", *repeated("--marker", markers)).code == 0
    setup = Setup.load("s.json")
    x, y, scale = setup.table_transform @ (195, 390, 1)
    assert (x / scale, y / scale) == pytest.approx((50, 150), abs=1)
    assert setup.table_error_mm < 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "s.json"], "give a SOURCE"),
        (["table.bmp", "-o", "s.json", "--workspace", "0,0,700,9"], "outside the 640×480 frame"),
        (["table.bmp", "-o", "s.json", "--ignore", "1,2,3"], "--ignore 1,2,3: expected four"),
        (["table.bmp", "-o", "s.json", "--ignore", "700,0,9,9"], "outside the 640×480 frame"),
        (["table.bmp", "-o", "s.json", "--white", "110,110,20,20"], "too dark or too coloured"),
        (["glare.png", "-o", "s.json", "--fresh", "--white", "0,0,5,5"], "overexposed"),
        (["table.bmp", "-o", "s.json", "--point", "0,0=0,0"], "four or more points"),
        (["glare.png", "-o", "s.json"], "made for 640×480, but the picture is 8×8"),
        (["table.bmp", "-o", "empty.bmp", "--fresh"], "not a set-up file"),
    ],
)
def test_a_failed_calibration_changes_no_file(cli, tmp_path, arguments, message):
    Image.new("RGB", (8, 8), "white").save("glare.png")
    Setup(size=(640, 480), white=(200, 200, 200)).save("s.json")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli("calibrate", *arguments)
    assert result.code == 2
    assert message in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
