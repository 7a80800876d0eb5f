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
