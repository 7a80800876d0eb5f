import cv2
import numpy as np
import pytest

import sensors
from sensors import InputError, Setup, perceive
from tests.sensors import bricks
from tests.sensors.tables import (
    BLUE,
    GREEN,
    RED,
    YELLOW,
    block,
    centroids,
    cube,
    photographed,
    polygon,
    regular,
    table,
)

PLACES = np.array([(130, 140), (310, 330), (490, 170)])


def with_cubes(picture, colors=(RED, GREEN, BLUE)):
    for place, color in zip(PLACES, colors, strict=True):
        cube(picture, place, 45, color)
    return picture


def wood():
    streaks = np.random.default_rng(1).normal(1, 0.06, (160, 6)).astype(np.float32)
    return (table((185, 140, 95)) * cv2.resize(streaks, (640, 480))[..., None]).astype(np.uint8)


def carpet():
    tufts = np.random.default_rng(1).normal(1, 0.1, (120, 160)).astype(np.float32)
    return (table((150, 140, 125)) * cv2.resize(tufts, (640, 480))[..., None]).astype(np.uint8)


def grid():
    picture = table()
    picture[np.arange(480) % 40 < 2] = picture[:, np.arange(640) % 40 < 2] = 40
    return picture


def chequerboard():
    picture = table((230, 230, 225))
    picture[np.add.outer(np.arange(480) // 55, np.arange(640) // 55) % 2 == 0] = 45
    return picture


def uneven():
    return (table() * np.linspace(0.45, 1.2, 640)[:, None]).astype(np.uint8)


SURFACES = [table, wood, carpet, grid, chequerboard, uneven]


@pytest.mark.parametrize("surface", SURFACES)
def test_a_shaded_cube_is_one_object_and_its_shadow_is_none(surface):
    scene = perceive(photographed(with_cubes(surface())))
    assert centroids(scene) == pytest.approx(PLACES, abs=4)
    hexagon = 1.5 * 3**0.5 * 45**2
    assert [each.area for each in scene.objects] == pytest.approx([hexagon] * 3, rel=0.1)


@pytest.mark.parametrize("surface", SURFACES)
def test_an_empty_table_has_no_objects(surface):
    assert perceive(photographed(surface())).objects == ()


@pytest.mark.parametrize("light", [(1.1, 0.8, 0.5), (0.3, 0.3, 0.3), (0.8, 0.95, 1.2)])
def test_cubes_are_found_in_warm_dim_and_cold_light(light):
    scene = perceive(photographed(with_cubes(table()), light))
    assert centroids(scene) == pytest.approx(PLACES, abs=4)


def test_black_white_and_pastel_cubes_are_found():
    picture = with_cubes(table((140, 140, 140)), [(25, 25, 25), (250, 250, 250), (240, 190, 200)])
    assert centroids(perceive(photographed(picture))) == pytest.approx(PLACES, abs=8)


def test_a_greyscale_picture_is_enough():
    picture = with_cubes(table((60, 60, 60)), [(240,) * 3, (200,) * 3, (170,) * 3])
    scene = perceive(photographed(picture)[..., 0])
    # With no colour to part them, a grey cube may take its shadow along.
    assert [scene.object_at(place) for place in PLACES] == list(scene.objects)


def test_a_ball_with_a_highlight_is_one_object_of_its_own_colour():
    y, x = (np.indices((480, 640)) - np.reshape([240, 320], (2, 1, 1))) / 60
    depth = np.sqrt((1 - x * x - y * y).clip(0))[..., None]
    shine = np.exp(-((x + 0.3) ** 2 + (y + 0.3) ** 2) / 0.02)[..., None]
    ball = (0.5 + 0.5 * depth) * RED * (1 - shine) + 255 * shine
    (found,) = perceive(photographed(np.where(depth > 0, ball, table()).astype(np.uint8))).objects
    assert found.box == pytest.approx((260, 180, 120, 120), abs=3)
    assert found.raw_rgb == pytest.approx(np.multiply(RED, 0.92), abs=10)


@pytest.mark.parametrize("kind", bricks.KINDS)
def test_sheen_splits_no_brick_and_white_is_told_from_card_and_glare(kind):
    assert bricks.share_seen_right(kind, 10) >= 0.7


def test_a_block_whose_colour_is_smeared_into_the_tables_is_found():
    picture = block(table((195, 115, 85)), (260, 180, 100, 100), (215, 135, 60))
    found = centroids(perceive(photographed(cv2.GaussianBlur(picture, (0, 0), 3))))
    np.testing.assert_allclose(found, [(310, 230)], atol=5)


def test_thin_grid_lines_that_run_into_a_dark_block_are_no_part_of_it():
    picture = table((130, 130, 125), (1280, 720))
    picture[np.arange(720) % 48 < 2] = picture[:, np.arange(1280) % 48 < 2] = 0
    (found,) = perceive(photographed(block(picture, (611, 371, 28, 28), (40, 95, 45)))).objects
    np.testing.assert_allclose(found.box, (611, 371, 28, 28), atol=4)


def test_a_drawing_is_measured_to_the_pixel():
    (found,) = perceive(block(table(), (101, 203, 61, 35), BLUE)).objects
    assert (found.box, found.area, found.rgb) == ((101, 203, 61, 35), 61 * 35, BLUE)
    assert found.centroid == pytest.approx((131, 220))


def test_touching_objects_of_different_colours_are_separate():
    boxes = [(200, 200, 60, 60), (260, 200, 60, 60), (320, 200, 60, 60)]
    picture = table()
    for box, color in zip(boxes, (RED, YELLOW, GREEN), strict=True):
        block(picture, box, color)
    found = [each.box for each in perceive(photographed(picture)).objects]
    assert np.array(found) == pytest.approx(np.array(boxes), abs=2)


def test_touching_objects_of_one_colour_are_split_at_their_notches():
    centres = np.array([(250, 240), (325, 250)])
    picture = table()
    for centre in centres:
        polygon(picture, regular(40, centre, 40), RED)
    assert centroids(perceive(photographed(picture))) == pytest.approx(centres, abs=3)


def test_touching_objects_of_one_colour_are_split_at_a_crack():
    picture = block(block(table(), (240, 200, 142, 70), GREEN), (310, 200, 2, 70), (15, 50, 25))
    expected = np.array([(275, 235), (347, 235)])
    assert centroids(perceive(photographed(picture))) == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("rows", [".#./###/.#.", "#.#/###", "#../##./.##", "##./.#./.##"])
def test_a_pentomino_stays_whole(rows):
    cells = np.array([[cell == "#" for cell in row] for row in rows.split("/")])
    picture = table()
    for row, column in np.argwhere(cells):
        block(picture, (250 + 30 * column, 180 + 30 * row, 30, 30), BLUE)
    (found,) = perceive(photographed(picture)).objects
    assert found.area == pytest.approx(5 * 30 * 30, rel=0.05)


@pytest.mark.parametrize("zoom", [0.35, 3, 6.3])
def test_coordinates_are_those_of_the_picture_at_any_size(zoom):
    picture = cv2.resize(photographed(with_cubes(table())), None, fx=zoom, fy=zoom)
    assert centroids(perceive(picture)) / zoom == pytest.approx(PLACES, abs=4)


def test_a_workspace_limits_the_search_and_keeps_the_coordinates():
    scene = perceive(photographed(with_cubes(table())), workspace=(220, 60, 400, 380))
    assert centroids(scene) == pytest.approx(PLACES[1:], abs=4)
    assert (scene.size, scene.workspace) == ((640, 480), (220, 60, 400, 380))


def test_an_object_centred_in_an_ignored_region_is_dropped():
    scene = perceive(photographed(with_cubes(table())), Setup(ignore=[(300, 320, 30, 30)]))
    assert centroids(scene) == pytest.approx(PLACES[[0, 2]], abs=4)
    assert [each.id for each in scene.objects] == ["0", "1"]


def test_what_lay_on_the_empty_table_is_no_object_even_in_other_light():
    sticker = block(table(), (100, 330, 70, 70), YELLOW)
    setup = Setup(empty_table=photographed(sticker, seed=1))
    later = photographed(with_cubes(sticker), light=(0.8, 0.72, 0.6))
    assert len(perceive(later).objects) == 4
    assert centroids(perceive(later, setup)) == pytest.approx(PLACES, abs=4)


@pytest.mark.parametrize("grain", [1, 4, 12])
def test_a_frame_of_noise_yields_a_bounded_number_of_objects(grain):
    noise = np.random.default_rng(0).integers(0, 256, (480 // grain, 640 // grain, 3), np.uint8)
    assert len(perceive(noise.repeat(grain, 0).repeat(grain, 1)).objects) <= 100


@pytest.mark.parametrize("shape", [(1, 1), (1, 700), (3, 2), (9000, 2), (2, 200_000), (17, 23)])
def test_a_picture_of_any_shape_gives_a_scene(shape):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    for picture in (noise, noise * 0):
        assert perceive(picture, Setup(empty_table=noise)).size == shape[::-1]


def test_the_picture_is_left_alone_and_gives_the_same_scene_again():
    picture = photographed(with_cubes(wood()))
    picture.flags.writeable = False
    assert perceive(picture) == perceive(np.asfortranarray(picture))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"workspace": (600, 0, 100, 100)}, "outside the 640×480 frame"),
        ({"workspace": (0, 0, 0, 10)}, "above 0"),
        ({"setup": Setup(size=(320, 240))}, "made for 320×240"),
        ({"rgb": np.zeros((4, 4, 3))}, "not float64"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        perceive(**{"rgb": table(), **arguments})


def test_drawing_rings_the_referent_on_a_copy():
    picture = with_cubes(table())
    scene = perceive(picture)
    drawn = sensors.draw(picture, scene, "1")
    ring = np.argwhere((drawn == (255, 0, 200)).all(axis=2))[:, ::-1]
    assert np.linalg.norm(ring - PLACES[1], axis=1).max() < 80
    assert np.array_equal(picture, with_cubes(table()))
    with pytest.raises(InputError, match="no object '7'"):
        sensors.draw(picture, scene, "7")
