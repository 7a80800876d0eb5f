from contextlib import closing

import numpy as np
import psutil
import pytest

from sensors import InputError, Setup
from sensors.devices import Perceiver


def table(left):
    rgb = np.full((240, 320, 3), 200, np.uint8)
    rgb[100:140, left : left + 40] = 200, 30, 30
    return rgb


def test_it_tracks_and_outlives_both_a_bad_frame_and_its_own_process():
    before, setup = set(psutil.Process().children()), Setup()
    with closing(Perceiver()) as perceiver:
        (first,) = perceiver.see(table(100), 0.0, setup).objects
        held = table(110)
        for time in (2.0, 4.0, 6.0):  # longer in all than a hidden object is remembered
            (later,) = perceiver.see(held, time, setup).objects
            assert (later.id, later.centroid[0]) == (first.id, pytest.approx(130, abs=2))

        wrong = Setup(size=(640, 480))
        for _ in range(2):
            with pytest.raises(InputError, match="640×480"):
                perceiver.see(held, 7.0, wrong)

        for child in set(psutil.Process().children()) - before:
            if "--multiprocessing-fork" in child.cmdline():
                child.kill()
        with pytest.raises(InputError, match="restarted"):
            perceiver.see(held, 8.0, setup)
        assert len(perceiver.see(held, 9.0, setup).objects) == 1


def test_a_glance_keeps_a_still_scene_and_follows_a_moving_object(monkeypatch):
    now, setup, rng = [0.0], Setup(), np.random.default_rng(0)

    def clock():
        now[0] += 0.001
        return now[0]

    def noisy(left):
        return (table(left) + rng.normal(0, 3, (240, 320, 3))).astype(np.uint8)

    monkeypatch.setattr("sensors.devices._perceiver.monotonic", clock)
    with closing(Perceiver()) as perceiver:
        assert perceiver.glance(noisy(100), setup) is None
        scene = perceiver.see(noisy(100), 0.0, setup)
        (moved,) = perceiver.glance(noisy(112), setup).objects
        assert (moved.id, moved.centroid[0]) == (scene.objects[0].id, pytest.approx(132, abs=2))
        now[0] += 0.1
        assert perceiver.glance(noisy(112), setup) is None  # what has moved is soon perceived

        scene = perceiver.see(noisy(112), 0.2, setup)
        now[0] += 1
        assert perceiver.glance(noisy(112), setup) is scene
        assert perceiver.glance(noisy(112), Setup(workspace=(0, 0, 99, 99))) is None
        speck = noisy(112)
        speck[20:26, 20:26] = 30, 30, 200
        assert perceiver.glance(speck, setup) is None
        now[0] += 1
        assert perceiver.glance(noisy(112), setup) is None
