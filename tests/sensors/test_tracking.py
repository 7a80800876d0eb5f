import cv2

from sensors import Scene, SceneObject, Tracker, perceive
from tests.sensors.tables import BLUE, RED, block, photographed, table

SKIN = (215, 160, 130)


def ids(tracker, time, *placed):
    objects = [
        SceneObject(id=str(n), centroid=place, rgb=color, area=1600)
        for n, (place, color) in enumerate(placed)
    ]
    return [each.id for each in tracker.update(Scene(objects, (640, 480)), time).objects]


def test_ids_last_through_a_hand_that_passes_over_for_a_second():
    picture, tracker = table(size=(320, 240)), Tracker()
    places = {(80, 100): RED, (150, 120): RED, (230, 90): BLUE}
    for (x, y), color in places.items():
        block(picture, (x - 15, y - 15, 30, 30), color)
    seen = []
    for frame, hand in enumerate([-99, 20, 70, *[115] * 10, 160, 230, 300, 999]):
        covered = cv2.ellipse(picture.copy(), (hand, 170), (65, 120), 0, 0, 360, SKIN, -1)
        scene = tracker.update(perceive(photographed(covered, seed=frame)), frame / 10)
        found = [scene.object_at(place) for place in places]
        seen.append([each and each.id for each in found])
    assert seen[0] == seen[-1] == ["0", "1", "2"]
    assert not {"0", "1"} & set(seen[7])


def test_twins_that_pass_each_other_keep_their_ids():
    tracker = Tracker()
    for frame in range(30):
        moving = ((100 + 12 * frame, 200), RED), ((450 - 12 * frame, 245), RED)
        assert ids(tracker, frame / 30, *moving) == ["0", "1"]


def test_another_object_in_the_same_place_gets_a_new_id():
    tracker = Tracker()
    assert ids(tracker, 0, ((100, 100), RED)) == ["0"]
    assert ids(tracker, 0.5, ((100, 100), BLUE)) == ["1"]


def test_an_object_that_was_long_gone_is_new():
    tracker = Tracker()
    assert [ids(tracker, time, ((100, 100), RED)) for time in (0, 2, 9)] == [["0"], ["0"], ["1"]]
