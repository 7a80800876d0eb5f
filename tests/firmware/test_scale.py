"""The shipped sketch, compiled for an Uno and run under simavr, heard by the real reader."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from sensors.devices import SensorPort
from tests.fakes.ports import tty
from tests.fakes.waiting import until, until_state

HERE = Path(__file__).parent
SKETCH = HERE.parent.parent / "firmware" / "scale" / "scale.ino"
ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")
CORE = "main.cpp wiring.c wiring_digital.c hooks.c Print.cpp HardwareSerial.cpp HardwareSerial0.cpp"
COUNTS_PER_GRAM = 420
EMPTY = -50_000  # counts; below zero, so that a load carries the reading across the sign change

needs_tools = pytest.mark.skipif(
    not (shutil.which("avr-gcc") and shutil.which("cc") and ARDUINO.is_dir())
    or not Path("/usr/include/simavr").is_dir(),
    reason="needs Debian's gcc, gcc-avr, avr-libc, arduino-core-avr, libsimavr-dev and libelf-dev",
)
pytestmark = [pytest.mark.slow, needs_tools]


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scale")
    core, elf, uno = ARDUINO / "cores" / "arduino", folder / "scale.elf", folder / "uno"
    (folder / "scale.cpp").write_text(f'#include <Arduino.h>\n#include "{SKETCH}"\n')  # as the IDE
    flags = "-mmcu=atmega328p -DF_CPU=16000000L -Os -w -ffunction-sections -Wl,--gc-sections"
    subprocess.run(
        [
            *("avr-gcc", *flags.split(), "-std=gnu++11", "-fno-exceptions", "-o", elf),
            *(f"-I{core}", f"-I{ARDUINO}/variants/standard"),
            *(core / name for name in CORE.split()),
            *(folder / "scale.cpp", "-lm"),
        ],
        check=True,
    )
    subprocess.run(["cc", HERE / "uno_with_hx711.c", "-o", uno, "-lsimavr"], check=True)
    return uno, elf


@pytest.fixture
def scale(simulator):
    """The reader, and a function that gives the simulator an order. The zero has been taken."""
    master, slave = os.openpty()
    tty.setraw(slave)
    orders, give = os.pipe()
    os.write(give, b"%d\n" % EMPTY)
    with (
        SensorPort(os.ttyname(slave)) as sensor,
        subprocess.Popen([*simulator, str(master)], stdin=orders, pass_fds=[master]) as uno,
    ):
        try:
            until_weight(sensor, 0)
            yield sensor, lambda order: os.write(give, f"{order}\n".encode())
        finally:
            os.close(give)
    for descriptor in master, slave, orders:
        os.close(descriptor)
    assert uno.returncode == 0, "the sketch broke the HX711's protocol"


def until_weight(sensor, grams):
    until(lambda: sensor.reading() == {"weight": (grams,)}, sensor.to_dict)


def test_the_sketch_reports_grams_above_its_zero(scale):
    sensor, order = scale
    for grams in 41.5, 980.0, -12.0:
        order(EMPTY + round(grams * COUNTS_PER_GRAM))
        until_weight(sensor, grams)


def test_a_reset_is_noticed_and_takes_a_new_zero(scale):
    sensor, order = scale
    order(EMPTY + 100 * COUNTS_PER_GRAM)
    until_weight(sensor, 100)
    order("reset")
    until_state(sensor, "reset")
    until_weight(sensor, 0)


@pytest.mark.parametrize(
    ("fault", "mend", "complaint"),
    [("detach", "attach", "no HX711"), (2**23 - 1, EMPTY, "overload")],
)
def test_a_faulty_load_cell_gives_a_complaint_and_no_weight(scale, fault, mend, complaint):
    sensor, order = scale
    order(fault)
    until(lambda: complaint in sensor.status.message, sensor.to_dict)
    assert sensor.reading() == {}
    order(mend)
    until_weight(sensor, 0)
