"""Whole lines from a serial port, and one error for all the ways in which it can vanish."""

import errno
import re
import sys
from contextlib import suppress
from typing import Self

import serial

from sensors._errors import InputError
from sensors.devices._status import DeviceLost

if sys.platform == "win32":
    _PORT_ERRORS: tuple[type[Exception], ...] = (OSError,)  # SerialException is one
else:
    import termios

    _PORT_ERRORS = (OSError, termios.error)

_READ_TIMEOUT = 0.02  # s; also the longest that a Stop waits for its turn on the port
_WRITE_TIMEOUT = 1.0  # s; only a hung adapter takes this long over one line
_LONGEST_LINE = 1024  # bytes; noise at the wrong baud rate may never hold a newline


class SerialLines:
    """A port that can be opened again and again: `with lines: lines.read()`."""

    def __init__(self, port: str, baud: int) -> None:
        self.port, self.baud = port, baud
        self.unfinished = b""  # what has come of the next line
        try:
            self._serial = serial.serial_for_url(
                port,
                baud,
                timeout=_READ_TIMEOUT,
                write_timeout=_WRITE_TIMEOUT,
                exclusive=True,
                do_not_open=True,
            )
        except (ValueError, OSError) as error:
            raise InputError(f"{port}: not a serial port: {error}") from error

    def __enter__(self) -> Self:
        self.unfinished = b""
        try:
            self._serial.open()
        except (ValueError, *_PORT_ERRORS) as error:
            raise DeviceLost(self._why_not(error)) from error
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(*_PORT_ERRORS):
            self._serial.close()

    def read(self) -> list[str]:
        """The lines that have been completed, waiting only a moment for one."""
        try:
            # In chunks: `readline` is far slower, and gives half a line when it times out.
            chunk = self._serial.read(max(1, self._serial.in_waiting))
        except _PORT_ERRORS as error:
            raise self._lost() from error
        *lines, self.unfinished = re.split(rb"[\r\n]", self.unfinished + chunk)
        if len(self.unfinished) > _LONGEST_LINE:
            lines.append(b"\xff")  # undecodable, so that no reader takes it for data
            self.unfinished = b"\xff"
        return [line.decode(errors="replace").strip() for line in lines if line.strip()]

    def write(self, data: bytes) -> None:
        try:
            self._serial.write(data)
        except _PORT_ERRORS as error:
            raise self._lost() from error

    def _lost(self) -> DeviceLost:
        return DeviceLost(f"Lost {self.port}. Plug it in again; it will be picked up.")

    def _why_not(self, error: Exception) -> str:
        match getattr(error, "errno", None):
            case errno.ENOENT:
                return f"There is no {self.port}. Plug it in, or see `grounding devices`."
            case errno.EACCES:
                return f"No permission for {self.port}: join the group `dialout`, log in again."
            case errno.EAGAIN | errno.EBUSY:
                return f"{self.port} is in use. Close the other program, such as a serial monitor."
        return f"Cannot open {self.port}: {error}"
