import errno
import time

import pytest
import serial

from sensors import InputError
from sensors.devices import DeviceLost, SensorPort, SerialLines
from sensors.devices._plotter import Readings, parse_plotter_line
from tests.fakes.ports import FakeBoard, FakeScale
from tests.fakes.waiting import until, until_state


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("weight:41.5", {"weight": 41.5}),
        ("a:1 b:-2\tc:3e2,d:.5,", {"a": 1, "b": -2, "c": 300, "d": 0.5}),
        ("12 13", {"value1": 12, "value2": 13}),
        ("Weight: 41.5 g, Temp : 21°C", {"Weight": 41.5, "Temp": 21}),
        ("x: 1 y: 2 lux: 3", {"x": 1, "y": 2, "lux": 3}),
        ("größe:3", {"größe": 3}),
        ("a:nan,b:ovf,c:-inf,4", {"value4": 4}),
        ("HX711 reading: 84213", {"HX711_reading": 84213}),
        ("left load: 1 g right load: 2", {"left_load": 1, "right_load": 2}),
        ("left load:1 right load:2", {"left_load": 1, "right_load": 2}),
        ("one reading:\t0.1\t| average:\t0.2", {"one_reading": 0.1, "average": 0.2}),
        ("Sensor 1 = 5 units, Sensor 2 = 6", {"Sensor_1": 5, "Sensor_2": 6}),
        ("Weight (g): 41.5", {"Weight_(g)": 41.5}),
        ("7 a:1", {"value1": 7, "a": 1}),
        ("+   62.250 g", {"weight": 62.25}),
        ("N     -    1,50 g", {"weight": -1.5}),
        ("ST,GS,+0000.062kg", {"kg": 0.062}),
        ("S S     62.250 g", {"weight": 62.25}),
        ("62.25 g ? N", {"weight": 62.25}),
        ("area:5", {"serial_area": 5}),
    ],
)
def test_plotter_lines_give_their_values(line, values):
    assert parse_plotter_line(line) == values


@pytest.mark.parametrize(
    "line",
    [
        "hello",
        "weight:",
        "a:1.2.3",
        "a:4weight:41.5",
        "a:1 a:2",
        "we\ufffdght:4",
        "a:4\ufffd",
        "1k",
        "OL,+9999999 g",
        "scale ready, version: 2",
    ],
)
def test_a_damaged_line_gives_no_value_at_all(line):
    assert parse_plotter_line(line) is None


def heard(*lines, period=0.1):
    """Readings after a partial first line at time 0, and then one line each `period`."""
    readings = Readings("COM3", 9600, opened=0)
    for index, line in enumerate(["1.5", *lines]):
        readings.hear(line, index * period)
    return readings


def test_a_reading_is_the_recent_median():
    readings = heard(*["w:0"] * 20, "w:40", "w:900", "w:42", period=0.125)
    assert readings.current(3) == {"w": (42,)}


def test_the_first_line_may_be_half_of_one_and_is_dropped():
    assert heard("41.5", "41.5", period=0.2).current(0.4) == {"value1": (41.5,)}
    assert heard("41.5").current(0.1) == {}


def test_a_label_that_is_heard_once_is_no_sensor():
    assert heard("version:2", "w:1", "ight:1", "w:1").current(0.4) == {"w": (1,)}


def test_a_reading_expires_according_to_its_sensors_pace():
    fast, slow = heard("w:1", "w:1"), heard("w:1", "w:1", period=2)
    assert (fast.current(2.2), fast.status(2.2).state) == ({}, "silent")
    assert (slow.current(6), slow.status(6).state) == ({"w": (1,)}, "ok")
    assert (slow.current(10), slow.status(10).state) == ({}, "silent")


def test_a_port_that_never_speaks_turns_from_connecting_to_silent():
    assert [heard().status(now).state for now in (1, 10)] == ["connecting", "silent"]


def test_a_banner_is_a_reset_only_after_readings():
    assert heard("scale ready", "w:5", "w:5").status(0.3).state == "ok"
    restarted = heard("w:5", "w:5", "scale ready")
    assert (restarted.status(0.3).state, restarted.current(0.3)) == ("reset", {})


def test_a_sensor_that_only_reports_nan_is_not_well():
    assert heard("w:nan", "w:nan").status(0.2).state == "garbage"


def test_noise_cannot_invent_groups_without_end():
    readings = heard(*[f"n{n // 2}:1" for n in range(1000)], period=0.0001)
    assert len(readings.current(0.1)) == 32


@pytest.fixture
def scale():
    with FakeScale(41.5) as scale:
        yield scale


@pytest.fixture
def sensor(scale):
    with SensorPort(scale.port, clock=lambda: 2 * time.monotonic()) as sensor:
        until(lambda: sensor.reading() == {"weight": (41.5,)})
        yield sensor


@pytest.mark.parametrize(("fault", "state"), [("mute", "silent"), ("garbage", "garbage")])
def test_silence_and_garbage_give_a_state_and_no_reading(scale, sensor, fault, state):
    setattr(scale, fault, True)
    assert until_state(sensor, state).message.isprintable()
    assert sensor.reading() == {}
    scale.grams = 7
    setattr(scale, fault, False)
    until(lambda: sensor.to_dict()["reading"] == {"weight": [7]})


def test_an_unplugged_sensor_is_picked_up_again(scale, sensor):
    scale.unplug()
    until_state(sensor, "disconnected")
    assert sensor.reading() == {}
    scale.plug()
    until(lambda: sensor.reading() == {"weight": (41.5,)})
    assert scale.received == b""


def test_a_reset_is_shown(scale, sensor):
    scale.reset()
    until_state(sensor, "reset")


def test_a_port_that_is_taken_or_missing_names_the_fix(scale, sensor):
    with SensorPort(scale.port) as second, SensorPort(scale.port + "9") as missing:
        assert "in use" in until_state(second, "disconnected").message
        assert "grounding devices" in until_state(missing, "disconnected").message


def test_a_lack_of_permission_names_the_group(monkeypatch):
    def refuse(_):
        raise serial.SerialException(errno.EACCES, "Permission denied")

    monkeypatch.setattr(serial.Serial, "open", refuse)
    with pytest.raises(DeviceLost, match="dialout"), SerialLines("/dev/ttyACM90", 9600):
        pass


def test_an_unknown_kind_of_port_is_bad_input():
    with pytest.raises(InputError, match="not a serial port"):
        SensorPort("nonsense://x")


def test_half_a_line_waits_for_its_other_half():
    with SerialLines("loop://", 115200) as lines:
        lines.write(b"a:1\r\nweight:4")
        assert (lines.read(), lines.read()) == (["a:1"], [])
        lines.write(b"1.5\r\n")
        assert lines.read() == ["weight:41.5"]


def test_noise_without_a_newline_is_garbage():
    with FakeBoard() as board, SensorPort(board.port) as sensor:
        until(lambda: board.send(b"\xf8\x80" * 100) or sensor.status.state == "garbage")
        assert "115200 baud" in sensor.status.message
