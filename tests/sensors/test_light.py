import numpy as np
import pytest

from sensors import Setup, perceive
from tests.sensors.tables import BLUE, GREEN, RED, block, photographed, table

GREY = (128, 128, 128)
LAMP = (1.0, 0.82, 0.62)


def seen(table_color, colors, light=(1, 1, 1), setup=None):
    picture = table(table_color)
    for number, color in enumerate(colors):
        block(picture, (90 + 170 * number, 200, 80, 80), color)
    objects = perceive(photographed(picture, light), setup).objects
    assert len(objects) == len(colors)
    return objects


def cast(rgb):
    return np.ptp(rgb) / max(rgb)


def test_a_grey_block_under_a_lamp_is_grey_and_keeps_its_raw_colour():
    grey, *_ = seen((235, 235, 235), [GREY, RED, BLUE], LAMP)
    assert grey.raw_rgb == pytest.approx(np.multiply(GREY, LAMP), abs=3)
    assert cast(grey.rgb) < 0.1 < 0.35 < cast(grey.raw_rgb)


@pytest.mark.parametrize("color", [(40, 120, 60), (40, 70, 160), (170, 45, 45), (190, 145, 95)])
def test_a_really_coloured_table_tints_nothing(color):
    grey, _ = seen(color, [(200, 200, 200), (250, 220, 30)])
    assert cast(grey.rgb) < 0.1


def test_a_dyed_mat_is_no_cast_even_with_nothing_grey_on_it():
    for each in seen((40, 120, 60), [RED, BLUE]):
        assert np.divide(each.rgb, max(each.rgb)) == pytest.approx(
            np.divide(each.raw_rgb, max(each.raw_rgb)), abs=0.05
        )


def test_a_dim_picture_is_brightened_but_black_stays_black():
    red, black = seen((240, 240, 240), [RED, (20, 20, 20)], (0.7, 0.7, 0.7))
    assert red.rgb == pytest.approx(RED, abs=12)
    assert max(black.rgb) < 30


def test_a_white_reference_undoes_any_light():
    light = np.array([0.5, 0.7, 0.35])
    objects = seen((190, 145, 95), [GREEN, BLUE], light, Setup(white=245 * light))
    assert np.array([each.rgb for each in objects]) == pytest.approx(np.array([GREEN, BLUE]), abs=8)


def test_a_drawing_keeps_its_colours_exactly():
    picture = block(table((150, 130, 100)), (200, 200, 80, 80), (20, 40, 110))
    assert perceive(picture).objects[0].rgb == (20, 40, 110)


def test_a_small_white_block_shows_that_a_dark_table_is_not_dim():
    picture = table((40, 40, 40))
    block(picture, (100, 200, 36, 36), (245, 245, 245))
    block(picture, (300, 200, 36, 36), (120, 120, 120))
    _, grey = sorted(perceive(photographed(picture, (1, 1, 1))).objects, key=lambda o: o.box[0])
    assert grey.rgb == pytest.approx((120, 120, 120), abs=12)
