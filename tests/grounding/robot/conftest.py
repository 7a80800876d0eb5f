import pytest

from tests.grounding.robot.bench import Bench


@pytest.fixture
def bench():
    with Bench() as bench:
        yield bench


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr("grounding.robot._controller._PROBE_PERIOD", 0.03)
    monkeypatch.setattr("grounding.robot._robot._RETRY", 0.05)
    monkeypatch.setattr("grounding.robot._state._GARBAGE_NOTICE", 0.5)
