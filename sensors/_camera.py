"""A camera for a user's own loop."""

import math
import os
from collections.abc import Iterator
from typing import Self

from sensors._errors import InputError
from sensors._files import as_path
from sensors.devices import Frame, open_source

_POLL_S = 0.1  # between looks at the source's state, while no frame comes


class Camera:
    """The newest frame of a camera, stream, video or image. A thread drops the frames that nobody
    reads, so a slow loop never lags, and it reconnects to a source that went away.

    `source` is a camera's index or device, an rtsp:// or http:// address, or a file. `size`,
    `exposure` and `white_balance` are for a local camera, and `loop` is for a video.
    """

    def __init__(
        self,
        source: int | str | os.PathLike[str] = 0,
        *,
        size: tuple[int, int] | None = None,
        exposure: float | None = None,
        white_balance: float | None = None,
        loop: bool = False,
    ) -> None:
        self._frames = open_source(
            source if isinstance(source, int | str) else as_path(source, InputError),
            size=size,
            exposure=exposure,
            white_balance=white_balance,
            loop=loop,
        )
        self._is_closed = False

    def __repr__(self) -> str:
        return f"<Camera {self._frames.name}: {self.state}>"

    @property
    def state(self) -> str:
        """ "ok", or why there is no new picture, such as "stalled", "frozen" or "ended"."""
        return "closed" if self._is_closed else self._frames.status.state

    def read(self, max_age: float | None = 1.0) -> Frame:
        """The newest frame, with its `rgb` and its `age` in seconds. It waits for the first.

        It raises InputError if the source is not delivering, or if the frame is older than
        `max_age`. With None, it gives the last frame that came, however old.
        """
        if max_age is not None and not (isinstance(max_age, int | float) and max_age > 0):
            raise InputError(f"max_age must be a number of seconds above 0, not {max_age!r}")
        while self.state == "connecting" and self._frames.latest() is None:
            self._frames.wait(timeout=_POLL_S)
        frame = self._frames.latest()
        if frame is None or self._is_closed or (max_age is not None and self.state != "ok"):
            raise self._refusal()
        if frame.age > (max_age or math.inf):
            frame = self._frames.wait(frame, _POLL_S) or frame  # the next may be just due
            if frame.age > (max_age or math.inf):
                raise InputError(
                    f"{self._frames.name}: the newest frame is {frame.age:.2f} s old, "
                    f"and max_age is {max_age:g}"
                )
        return frame

    def __iter__(self) -> Iterator[Frame]:
        """The newest frame, each time that there is a new one, until a video ends."""
        yield (frame := self.read(None))
        while not self._is_closed:
            state = self.state  # before the wait, so that a video's last frame is not missed
            if newer := self._frames.wait(frame, _POLL_S):
                yield (frame := newer)
            elif state == "ended":
                return
            elif state != "ok" and self.state not in ("ok", "closed"):
                raise self._refusal()

    def close(self) -> None:
        self._is_closed = True
        self._frames.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _refusal(self) -> InputError:
        if self._is_closed:
            return InputError(f"{self._frames.name} is closed; open another Camera")
        return InputError(self._frames.status.message)
