"""How a device is doing."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Status:
    """A word for programs, and a sentence for people that names the fix."""

    state: str
    message: str

    def to_dict(self) -> dict[str, str]:
        return {"state": self.state, "message": self.message}


class DeviceLost(Exception):
    """A device cannot be reached. Whoever reads it shows `status` and opens it again."""

    def __init__(self, message: str, state: str = "disconnected") -> None:
        super().__init__(message)
        self.status = Status(state, message)
