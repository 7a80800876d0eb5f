import cv2
import numpy as np
import pytest

from grounding import InputError
from grounding.robot import calibrate_table, fit_table, marker_sheet
from grounding.robot._calibration import to_table
from sensors import read_image

CORNERS = [(0, 0), (300, 0), (300, 200), (0, 200)]
GRID = [*CORNERS, (150, 100), (150, 0), (0, 100), (300, 100), (150, 200)]


def photographed(millimetres):
    """A pinhole camera 450 mm from the table's middle, tilted by 35°."""
    x, y = (np.array(millimetres, float) - (150, 100)).T
    depth = 450 + y * np.sin(np.radians(35))
    return np.column_stack([320 + 600 * x / depth, 240 - 600 * y * np.cos(np.radians(35)) / depth])


def test_four_points_map_the_whole_table_but_claim_no_error():
    fit = fit_table(photographed(CORNERS), CORNERS)
    assert to_table(fit.transform, photographed([(70, 130)]))[0] == pytest.approx(
        [70, 130], abs=0.01
    )
    assert fit.error_mm is None
    assert "fit exactly" in fit.summary


@pytest.mark.parametrize("count", [5, 9])
def test_the_error_matches_the_noise_however_few_the_points(count):
    rng, places = np.random.default_rng(0), np.array(GRID[:count])
    errors = [
        fit_table(photographed(places), places + rng.normal(0, 2, places.shape)).error_mm
        for _ in range(300)
    ]
    assert np.sqrt(np.mean(np.square(errors))) == pytest.approx(2 * np.sqrt(2), rel=0.1)


def test_a_mistyped_point_is_named():
    fit = fit_table(photographed(GRID), [*GRID[:4], (150, 130), *GRID[5:]])
    assert fit.error_mm > 10
    assert "(150, 130)" in fit.summary


@pytest.mark.parametrize(
    ("pixels", "places", "cause"),
    [
        (CORNERS[:3], CORNERS[:3], "four or more"),
        ([], [], "four or more"),
        (GRID, CORNERS, "9 pixels"),
        ([(0, 0), (100, 1), (200, 0), (0, 200)], CORNERS, "in a line in the picture"),
        (CORNERS, [(0, 0), (1, 1), (2, 2), (3, 3)], "in a line on the table"),
        ([*CORNERS, (0, 0)], GRID[:5], "same place"),
        (CORNERS, [CORNERS[i] for i in (0, 1, 3, 2)], "swapped"),
        (CORNERS, [*CORNERS[:3], (0, float("nan"))], "two numbers"),
        (CORNERS, [*CORNERS[:3], (0,)], "two numbers"),
    ],
)
def test_points_that_cannot_fix_a_table_are_refused(pixels, places, cause):
    with pytest.raises(InputError, match=cause):
        fit_table(pixels, places)


@pytest.mark.parametrize("text", ["1,2", "1,2=3", "1,5,2=3,4", "a,b=1,2", "nan,1=1,2", "700,1=0,0"])
def test_a_miswritten_point_is_quoted(text):
    with pytest.raises(InputError, match=f"--point {text}"):
        calibrate_table(np.zeros((480, 640, 3), np.uint8), [text])


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    """The printable sheet, laid on the table as MARKERS says."""
    path = tmp_path_factory.mktemp("markers") / "sheet.png"
    marker_sheet(path)
    sheet = cv2.resize(read_image(path), (450, 600), interpolation=cv2.INTER_AREA)
    corners = np.float32([(0, 0), (450, 0), (450, 600), (0, 600)]) - 0.5
    seen = np.float32(photographed([(0, 300), (300, 300), (300, -100), (0, -100)]))
    return cv2.warpPerspective(sheet, cv2.getPerspectiveTransform(corners, seen), (640, 560))


MARKERS = [f"{n}={50 + 100 * (n % 3)},{250 - 100 * (n // 3)}" for n in range(12)]


def test_printed_markers_seen_at_a_slant_give_the_table(photo):
    fit = calibrate_table(photo, markers=[*MARKERS, "40=0,0"])
    assert to_table(fit.transform, photographed(GRID)) == pytest.approx(np.array(GRID), abs=0.5)
    assert fit.error_mm < 0.5
    assert fit.to_dict()["unseen_markers"] == [40]


def test_markers_whose_cards_touch_the_pictures_edge_are_seen(tmp_path):
    marker_sheet(tmp_path / "sheet.png")
    assert not calibrate_table(read_image(tmp_path / "sheet.png"), markers=MARKERS).unseen_markers


def test_markers_that_are_missing_or_doubled_are_named(photo):
    with pytest.raises(InputError, match=r"not seen: 0, 1, 2, 3; .* none"):
        calibrate_table(np.zeros_like(photo), markers=MARKERS[:4])
    with pytest.raises(InputError, match="more than once"):
        calibrate_table(np.hstack([photo, photo]), markers=MARKERS)
    with pytest.raises(InputError, match="--dictionary"):
        calibrate_table(photo, markers=MARKERS, dictionary="9X9")


def test_the_sheet_can_be_a_pdf(tmp_path):
    marker_sheet(tmp_path / "markers.pdf")
    assert (tmp_path / "markers.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("count", [5, 6, 9])
@pytest.mark.parametrize("wrong", range(5))
def test_a_point_with_a_digit_too_many_is_named_by_its_number(count, wrong):
    places = [(20, 20), (280, 30), (290, 190), (10, 180), (110, 70), (220, 120), *GRID[5:8]][:count]
    typed = np.array(places, float)
    typed[wrong, 0] = 10 * typed[wrong, 0] + 100
    try:
        warning = fit_table(photographed(places), typed).warning()
    except InputError as error:
        warning = str(error)
    assert f"Check point {wrong + 1}," in warning


def test_a_slip_that_the_fit_absorbs_is_named_with_its_true_place():
    fit = fit_table(photographed(GRID), [*GRID[:2], (330, 200), *GRID[3:]])
    assert fit.error_mm < 10
    assert "point 3, given as (330, 200) mm, which the others put near (300, 200)" in fit.warning()


def test_careless_clicks_alone_give_no_warning():
    rng = np.random.default_rng(0)
    for _ in range(30):
        assert fit_table(photographed(GRID) + rng.normal(0, 2, (9, 2)), GRID).warning() is None


def test_the_command_keeps_a_good_calibration_when_a_point_is_mistyped(cli, tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), np.full((480, 640, 3), 200, np.uint8))

    def calibrate(places):
        pairs = zip(photographed(GRID), places, strict=True)
        points = [f"--point={px},{py}={x},{y}" for (px, py), (x, y) in pairs]
        return cli("calibrate", tmp_path / "table.png", "-o", tmp_path / "setup.json", *points)

    calibrate(GRID)
    good = (tmp_path / "setup.json").read_bytes()
    assert "Check point 5," in calibrate([*GRID[:4], (150, 10), *GRID[5:]]).err
    assert (tmp_path / "setup.json").read_bytes() == good


def test_markers_in_a_mirrored_picture_are_said_to_be_mirrored(photo):
    with pytest.raises(InputError, match="the picture is mirrored"):
        calibrate_table(photo[:, ::-1], markers=MARKERS)
