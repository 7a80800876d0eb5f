import numpy as np
import pytest

from sensors import (
    GROUPS,
    WAVELET_SHAPE,
    InputError,
    Scene,
    SceneObject,
    SensorGroup,
    from_detections,
)
from tests.sensors.tables import BLUE, RED, block, photographed, polygon, regular, table

FLAT = {"circle": (60, 1), "square": (4, 1), "triangle": (3, 1), "star": (10, 0.45)}


def silhouette(name, centre, radius, turn=0.0):
    corners, inner = FLAT[name]
    mask = polygon(
        np.zeros((480, 640), np.uint8), regular(corners, centre, radius, turn, inner), [1]
    )
    return from_detections(table(), masks=[mask])


def boxes(*given):
    return Scene([SceneObject(id=str(n), box=box) for n, box in enumerate(given)])


def test_each_group_reports_the_drawn_rectangle():
    picture = block(table(), (100, 50, 40, 20), (255, 0, 0))
    scene = from_detections(picture, masks=[picture[..., 1] == 0])
    expected = {"area": [800], "box": [20, 40], "centroid": [119.5, 59.5], "hsi": [0, 1, 1 / 3]}
    for name, values in expected.items():
        assert GROUPS[name].measure(scene)[0] == pytest.approx(values)
    assert GROUPS["shape"].measure(scene)[0, 0] == pytest.approx(1 - 20 / 40)


@pytest.mark.parametrize(
    ("rgb", "hsi"),
    [((0, 255, 0), (120, 1, 1 / 3)), ((0, 255, 255), (180, 1, 2 / 3)), ((0, 0, 0), (0, 0, 0))],
)
def test_hsi_takes_the_mean_for_intensity(rgb, hsi):
    assert SceneObject(id="a", rgb=rgb).hsi == pytest.approx(hsi)


def test_the_hue_of_a_noisy_red_is_red():
    picture = photographed(block(table(), (100, 50, 40, 40), RED))
    hue = from_detections(picture, boxes=[(100, 50, 40, 40)]).objects[0].hsi[0]
    assert min(hue, 360 - hue) < 3


@pytest.mark.parametrize(("radius", "turn"), [(12, 0.3), (40, 1.0), (200, 2.2)])
@pytest.mark.parametrize("name", FLAT)
def test_a_shape_is_nearest_to_its_own_kind_at_any_size_and_angle(name, radius, turn):
    measure = GROUPS["shape"].measure
    asked = measure(silhouette(name, (330, 250), radius, turn))
    apart = {each: np.linalg.norm(measure(silhouette(each, (90, 90), 60)) - asked) for each in FLAT}
    assert min(apart, key=apart.get) == name


def test_the_wavelet_vector_is_free_of_size_and_swaps_its_axes_in_a_quarter_turn():
    def wavelet(*arguments):
        return WAVELET_SHAPE.measure(silhouette("triangle", *arguments))[0]

    upright = wavelet((100, 100), 50)
    assert wavelet((400, 260), 150) == pytest.approx(upright, abs=0.01)
    assert wavelet((100, 100), 50, np.pi / 2) == pytest.approx(upright[[1, 0, 2]], abs=0.01)
    assert abs(upright[0] - upright[1]) > 0.03


def test_proximal_orientation_differs_from_that_of_the_centres_over_a_long_landmark():
    relation = GROUPS["relation"].measure(boxes((180, 50, 20, 20), (0, 100, 200, 20)))
    assert relation[0, 1] == pytest.approx((90, np.degrees(np.arctan2(50, 90)), 30), abs=0.1)
    assert relation[1, 0, 0] == 270
    assert np.isnan(relation[0, 0]).all()


def test_distance_is_between_the_nearest_corners():
    relation = GROUPS["relation"].measure(boxes((40, 0, 10, 10), (0, 50, 10, 10)))
    assert relation[0, 1, [0, 2]] == pytest.approx((np.degrees(np.arctan2(4, 3)), 50), abs=0.5)


def test_an_object_in_a_bay_is_measured_to_the_outline_and_not_the_hull():
    cup = [(0, 0), (20, 0), (20, 80), (80, 80), (80, 0), (100, 0), (100, 100), (0, 100)]
    objects = SceneObject(id="a", box=(28, 20, 10, 10)), SceneObject(id="u", outline=np.array(cup))
    assert GROUPS["relation"].measure(Scene(objects))[0, 1, [0, 2]] == pytest.approx((0, 8))


def test_a_function_becomes_a_group_and_what_is_missing_is_nan():
    aspect = SensorGroup.from_function(
        "aspect", lambda each: each.box and each.box[2] / each.box[3]
    )
    np.testing.assert_array_equal(aspect.measure(boxes((0, 0, 30, 10), None)), [[3], [np.nan]])
    wider = SensorGroup.from_function("wider", lambda a, b: a.box[2] - b.box[2], pairwise=True)
    assert wider.measure(boxes((0, 0, 30, 10), (0, 0, 20, 10)))[0, 1] == 10


def test_a_group_of_the_wrong_width_is_named():
    with pytest.raises(InputError, match="'corner' has 1 dimension"):
        SensorGroup.from_function("corner", lambda each: each.box[:2]).measure(boxes((0, 0, 1, 1)))


def test_a_detectors_box_is_measured_on_the_object_and_not_the_table_around_it():
    picture = photographed(polygon(table((245, 245, 245)), regular(60, (300, 200), 50), BLUE))
    (found,) = from_detections(picture, boxes=[(245, 145, 110, 110)]).objects
    assert found.area == pytest.approx(np.pi * 50**2, rel=0.06)
    assert found.rgb == pytest.approx(BLUE, abs=6)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "masks or boxes"),
        ({"masks": [np.ones((4, 4))]}, r"mask 0 has shape \(4, 4\)"),
        ({"masks": np.zeros((1, 480, 640))}, "mask 0 is empty"),
        ({"boxes": [(700, 0, 10, 10)]}, "box 0: 700,0,10,10 lies outside"),
    ],
)
def test_bad_detections_are_named(given, message):
    with pytest.raises(InputError, match=message):
        from_detections(table(), **given)


def test_a_point_finds_the_smallest_object_that_holds_it():
    scene = boxes((0, 0, 100, 100), (40, 40, 10, 10))
    found = [scene.object_at(point) for point in [(45, 45), (103, 50), (120, 50)]]
    assert [each and each.id for each in found] == ["1", "0", None]
