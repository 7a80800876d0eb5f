"""Waiting for a condition, so that no test depends on the machine's speed."""

import time

PATIENCE = 30  # s; spent only when a test is about to fail


def until(condition, describe=lambda: ""):
    """Poll until `condition()` is true, and return its value."""
    deadline, pause = time.monotonic() + PATIENCE, 0.005
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited in vain: {describe()}"
        time.sleep(pause)
        pause = min(2 * pause, 0.05)
    return value


def until_state(device, *states):
    """Wait for a camera, sensor or robot to be in one of `states`, and return its status."""
    return until(
        lambda: (status := device.status).state in states and status, lambda: device.status
    )
