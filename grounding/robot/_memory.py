"""Where each machine's tool was left, kept from one run to the next."""

import os
from hashlib import sha256
from pathlib import Path
from typing import Literal

from platformdirs import user_state_path
from pydantic import BaseModel, ConfigDict, ValidationError
from serial.tools.list_ports import comports

from grounding._files import replacing

Point = tuple[float, float, float]  # mm
ZERO: Point = (0.0, 0.0, 0.0)


class Record(BaseModel):
    """The defaults describe a machine that was never used."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal[1] = 1
    tool: Point | None = ZERO  # from the origin; None while it moves, and once it is lost
    origin: Point = ZERO  # in machine coordinates
    stored_offset: Point = ZERO  # the controller's G54 at the time


class Memory:
    """One file for the port's name and one for the USB device, since either may change."""

    def __init__(self, port: str) -> None:
        folder = Path(os.environ.get("GROUNDING_STATE") or user_state_path("grounding"))
        self._paths = [
            folder / "robots" / f"{sha256(os.fsencode(name)).hexdigest()[:16]}.json"
            for name in [port, *_usb_names(port)]
        ]

    def read(self) -> Record:
        """Records that are damaged, or that disagree, say that the tool may be anywhere."""
        records = set()
        for path in self._paths:
            try:
                records.add(Record.model_validate_json(path.read_bytes()))
            except FileNotFoundError:
                continue
            except (OSError, ValidationError):
                return Record(tool=None)
        return Record(tool=None) if len(records) > 1 else next(iter(records), Record())

    def write(self, record: Record) -> None:
        for path in self._paths:
            with replacing(path) as draft:
                draft.write_text(record.model_dump_json(), encoding="utf-8")


def _usb_names(port: str) -> list[str]:
    device = os.path.realpath(port)
    return [
        f"usb {found.vid} {found.pid} {found.serial_number}"
        for found in comports()
        if found.vid is not None and os.path.realpath(found.device) == device
    ]
