"""The live side of the `things` perceiver, with the region finder standing in for the models."""

import threading
import time

import numpy as np
import pytest

import sensors
from sensors import InputError, Setup
from sensors.things import Follower

SETUP = Setup(perceiver="things")


def table(red=40, blue=200, hand=None, gain=1.0):
    rgb = np.full((240, 320, 3), 190.0)
    for left, color in ((red, (200, 30, 30)), (blue, (30, 30, 200))):
        if left is not None:
            rgb[60:100, left : left + 40] = color
    if hand is not None:
        rgb[190:230, hand : hand + 30] = 120, 80, 60
    noise = np.random.default_rng(round(time.monotonic() * 1e6)).normal(0, 3, rgb.shape)
    return (rgb * gain + noise).clip(0, 255).astype(np.uint8)


class Bench:
    def __init__(self):
        self.now, self.calls, self.failure = 0.0, [], None
        self.free = threading.Event()
        self.free.set()
        self.follower = Follower(self.find, lambda: self.now)

    def find(self, rgb, setup, area, unmoved):
        self.calls.append(len(unmoved))
        self.free.wait(30)
        if self.failure:
            raise self.failure
        return sensors.perceive(rgb).objects

    def see(self, rgb):
        self.now += 0.1
        return self.follower.see(rgb, SETUP)

    def settled(self, rgb):
        for _ in range(3000):
            if not (scene := self.see(rgb)).is_partial:
                return scene
            time.sleep(0.01)
        raise AssertionError("it never settled")


@pytest.fixture
def bench():
    bench = Bench()
    assert lefts(bench.settled(table())) == [40, 200]
    yield bench
    bench.free.set()


def lefts(scene):
    return [round(each.box[0], -1) for each in scene.objects]


def test_noise_and_exposure_do_not_wake_the_models(bench):
    for gain in (1.0, 0.8, 1.15, 1.0):
        scene = bench.see(table(gain=gain))
        assert lefts(scene) == [40, 200] and not scene.is_partial
    assert bench.calls == [0]


def test_a_moved_object_is_gone_at_once_and_back_when_the_models_end(bench):
    bench.free.clear()
    for _ in range(8):
        scene = bench.see(table(red=50))
        assert lefts(scene) == [200] and scene.is_partial
    bench.free.set()
    assert lefts(bench.settled(table(red=50))) == [50, 200]
    assert bench.calls == [0, 1]  # the blue one needed no second look


def test_what_moves_while_the_models_run_is_not_reported_where_it_was(bench):
    bench.free.clear()
    for _ in range(8):
        bench.see(table(red=80))
    bench.free.set()
    for _ in range(30):
        assert 80 not in lefts(bench.see(table(red=130)))
        time.sleep(0.005)
    assert lefts(bench.settled(table(red=130))) == [130, 200]


def test_a_new_object_makes_the_scene_partial(bench):
    assert bench.see(table(hand=100)).is_partial
    assert lefts(bench.settled(table(hand=100))) == [40, 100, 200]


def test_a_passer_by_is_not_waited_for(bench):
    for step in range(25):
        scene = bench.see(table(hand=35 * (step % 8)))
    assert lefts(scene) == [40, 200] and not scene.is_partial and bench.calls == [0]


def test_a_failure_is_reported_and_tried_again(bench):
    bench.failure = InputError("no model")
    with pytest.raises(InputError, match="no model"):
        bench.settled(table(red=100))
    bench.failure, bench.now = None, bench.now + 10
    assert lefts(bench.settled(table(red=100))) == [100, 200]
